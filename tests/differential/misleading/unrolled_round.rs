// The loop has one round. Its test is left with `v3` from after that round and `v5` from before it.
#[inline(never)]
fn p1(v1: u8, v2: i8, mut v3: i8) {
    let v4: i16 = (v3 as i16) & !0 << 8;
    if v1 == 0 {
        let mut v5 = (v4 as u8 & 3) + 1;
        while v5 != 0 {
            v5 -= 1;
            v3 -= v2;
        }
    } else {
        v1.show();
    }
    v2.show();
    v3.show();
}
pub fn run() {
    begin(1, 0);
    p1(black_box(0), black_box(118), black_box(-66));
}
