// LLVM moves the calls of `p10`, which change nothing, behind the output.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum T1 { V0(), V1(i8), V2(), V3(i8), V4(), }
impl Show for T1 { fn show(self) { match self { Self::V0() => { put(0); } Self::V1(a) => { put(1); a.show(); } Self::V2() => { put(2); } Self::V3(a) => { put(3); a.show(); } Self::V4() => { put(4); } } } }
#[inline(never)]
fn p10(mut v11: i8) -> i8 {
    (v11 >> 4)
}
#[inline(never)]
fn body() {
    let mut v2: T1 = black_box(T1::V0());
    let mut v3: (i8, i8) = black_box((10i8, (-32i8)));
    let mut v4: f64 = special_f64(f64::from_bits(u64::draw()).tame());
    let mut v5: i8 = i8::draw();
    let mut v6: i8 = i8::draw();
    let mut v7: f64 = v4;
    v5 |= (v3.0 << 1);
    let mut v8: i8 = (v6 | v3.1);
    let mut v9: f64 = (-12262.90602620312f64).abs();
    v9 = (v4 * v9);
    v5 *= p10(p10(v6));
    v8 += (-106i8);
    v2.show();
    v3.show();
    v4.show();
    v5.show();
    v6.show();
    v7.show();
    v8.show();
    v9.show();
}
pub fn run() {
    begin(25757, 5);
    for _ in 0..black_box(1u8) {
        loop {
            body();
            if is_done() { break }
        }
    }
}
