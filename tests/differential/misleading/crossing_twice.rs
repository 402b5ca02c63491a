// In banks, the interrupt crosses just as a stub is about to read which map its caller has.
static G1: [fn(u8) -> u8; 5] = [p1, p2, p3, p4, p5];
#[inline(never)]
fn p1(v1: u8) -> u8 {
    v1 ^ 5
}
#[inline(never)]
fn p2(v2: u8) -> u8 {
    G1[black_box(0)](v2) + 1
}
#[inline(never)]
fn p3(v3: u8) -> u8 {
    G1[black_box(1)](v3) + 2
}
#[inline(never)]
fn p4(v4: u8) -> u8 {
    G1[black_box(2)](v4) + 3
}
#[inline(never)]
fn p5(v5: u8) -> u8 {
    G1[black_box(3)](v5) + 4
}
pub fn run() {
    begin(1, 0);
    G1[black_box(4)](7).show();
}
