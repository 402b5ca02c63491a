// LLVM leaves a record of `v1` on the choice, which is `v1` for nearly every value of `v3`.
#[inline(never)]
fn p5(v6: i8) {
    v6.show();
}
#[inline(never)]
fn p4(mut v1: i8, mut v2: i8, v3: u32) {
    p5(if v3 > 4278219008u32 { v2 } else { v1 });
    v2.show();
    v3.show();
}
pub fn run() {
    begin(1, 0);
    p4(black_box(10), black_box(1), black_box(u32::MAX));
}
