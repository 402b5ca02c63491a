// LLVM stores the last round's constant after the loop, with the line of the assignment in it.
static G6: [u8; 5] = [8u8, 10u8, 14u8, 2u8, 253u8];
static G7: [u8; 8] = [181u8, 255u8, 126u8, 8u8, 2u8, 72u8, 253u8, 1u8];
#[inline(never)]
fn body() {
    let mut v1: u8 = u8::draw();
    let mut v2: u16 = u16::draw();
    let mut v3: [u8; 8] = black_box([93u8, 255u8, 127u8, 31u8, 2u8, 255u8, 147u8, 157u8]);
    v3[((v2 as u8) as usize).min(7)] = v1;
    'l5: for v4 in (1..7u16) {
        v3[1usize] = (128u8 - (v4 as u8));
        (G7[((v2 as u8) as usize % 8)] as i16).show();
    }
    v1.show();
    v2.show();
    v3.show();
}
pub fn run() {
    begin(38800, 31);
    for _ in 0..black_box(1u8) {
        loop {
            body();
            if is_done() { break }
        }
    }
}
