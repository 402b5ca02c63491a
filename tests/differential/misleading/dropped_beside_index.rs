// The store to `v1.1` is dropped, and the one at an index looks as if it might stand for it.
#[derive(Clone, Copy)]
struct T1([i16; 8], u16);
#[inline(never)]
fn body() {
    let mut v1: T1 = black_box(T1([0, 2, 1, 4, 6, 3, 8, 10], 700));
    for v2 in 0..9u8 {
        if v1.0[v2 as usize & 7] & 1 == 0 {
            v1.0[(v2 as usize).min(7)] += v1.1 as i16;
        } else {
            v1.1 >>= 1;
        }
    }
    v1.0[3].show();
    v1.0[7].show();
    v1.1.show();
}
pub fn run() {
    begin(1, 0);
    body();
}
