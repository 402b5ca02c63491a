// Seed 5881: an argument that is passed on twice was expected in two registers, and passed in one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum T1 { V0(u8), V1(), V2(u8), V3(u8), }
impl Show for T1 { fn show(self) { match self { Self::V0(a) => { put(0); a.show(); } Self::V1() => { put(1); } Self::V2(a) => { put(2); a.show(); } Self::V3(a) => { put(3); a.show(); } } } }
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct T13(u8, u8);
impl Show for T13 { fn show(self) { self.0.show(); self.1.show(); } }
#[inline(never)]
fn p14(v15: &u8, mut v16: u8, v17: &mut [T13], mut v18: bool, v19: &mut u8) -> u8 {
    if ((*v19) > 251u8) {
        (*v19) = (v16 - 1u8);
    }
    (*v15).show();
    (*v19).show();
    ((*v19) | (*v17)[((*v19) as u16) as usize % (*v17).len()].1)
}
#[inline(never)]
fn p6(mut v7: u8, mut v8: T1, v9: &mut u8) -> u8 {
    v7.show();
    p14(&v7, v7, &mut ({ black_box([T13(251u8, 32u8), T13(0u8, 127u8), T13(220u8, 175u8), T13(255u8, 255u8), T13(32u8, 0u8), T13(255u8, 0u8), T13(133u8, 0u8), T13(253u8, 85u8), T13(0u8, 48u8), T13(0u8, 64u8), T13(33u8, 127u8), T13(253u8, 5u8), T13(58u8, 192u8)]) },).0, true, &mut ({ ((*v9) as u8) },).0)
}
#[inline(never)]
fn body() {
    let mut v2: T1 = black_box(T1::V2(16u8));
    let mut v3: u8 = black_box(93u8);
    p6(black_box(93u8), v2, &mut ({ (v3 as u8) },).0).show();
}
pub fn run() {
    loop {
        body();
        if black_box(true) { break }
    }
}
