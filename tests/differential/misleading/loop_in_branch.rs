// LLVM unrolls the loop and leaves the record of `v5` from before it, which is right only on the other way.
#[inline(never)]
fn p1(mut v2: u16, mut v3: u16, mut v4: u16) -> u16 {
    let mut v5: u16 = (v2 << 8) + 36465u16;
    if (v4 & 1 == 0) {
        let mut v6 = (v5 as usize % 4) as u8;
        while v6 != 0 {
            v6 -= 1;
            v3 = (v3 & !0 << 8) + v5;
            v4 ^= (v4 << 8);
            v5 ^= (v3 >> 8);
        }
        v4 = v4.rotate_left(8) + v3;
    }
    v3.show();
    v2 ^ v4 ^ (v5 >> 8)
}
pub fn run() {
    begin(1, 0);
    p1(black_box(700), black_box(9000), black_box(2)).show();
}
