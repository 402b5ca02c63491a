// While a static is lent, no call can read it. So the first store is dropped, though its address has got out.
static G1: Global<[u16; 3]> = Global(Cell::new([1, 2, 3]));
#[inline(never)]
fn p2(v3: u16) {
    black_box(v3).show();
}
#[inline]
fn p1(v1: &mut u16, mut v2: u16) {
    (*v1) = v2;
    p2(v2);
    v2 = v2.rotate_left(3) ^ 77;
    p2(v2);
    (*v1) = v2;
    p2(v2);
}
pub fn run() {
    begin(1, 0);
    black_box(&G1);
    p1(unsafe { &mut (*G1.0.as_ptr())[black_box(1) & 1] }, black_box(500));
    p2(9);
}
