// Seed 6475: as in `squared_argument.rs`, for a product of one byte.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum T3 { V0(), V1(i8), V2([i8; 2]), V3(i8), }
impl Show for T3 { fn show(self) { match self { Self::V0() => { put(0); } Self::V1(a) => { put(1); a.show(); } Self::V2(a) => { put(2); a.show(); } Self::V3(a) => { put(3); a.show(); } } } }
#[inline(never)]
fn p5(mut v6: T3, v7: &mut [i8; 2], mut v8: T3, mut v9: i8, mut v10: bool) -> T3 {
    v9 = ((v9 as u8) as i8 as i8 * (v9 as u8) as i8 as i8);
    T3::V1(v9)
}
#[inline(never)]
fn body() {
    let mut v1: [i8; 2] = black_box([(-68i8), 70i8]);
    let mut v2: i8 = black_box(93i8);
    let mut v4: T3 = black_box(T3::V0());
    v4 = p5(v4, &mut ({ v1 },).0, v4, v2, true);
    v4.show();
}
pub fn run() {
    body();
}
