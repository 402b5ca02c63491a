// LLVM leaves a record of `v2` on the choice. Only small inputs take its rare way, and for them it is `v2`.
#[inline(never)]
fn body() {
    let mut v1: u16 = u16::draw();
    let mut v2: u16 = u16::draw();
    let mut v4: f64 = special_f64(black_box((-19044.770137701376f64)));
    (v2 & 7).checked_sub((v1 >> 8)).unwrap_or(v2).show();
    ((-128.9f64) * v4).show();
    u16::from_be_bytes(((v2 & 7) + 2).to_le_bytes()).show();
}
pub fn run() {
    begin(64543, 9);
    loop {
        body();
        if is_done() { break }
    }
}
