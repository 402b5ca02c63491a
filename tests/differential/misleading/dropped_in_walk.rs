// The first store of each round is dropped. Its pointer is at the start of `v2` in the last round alone.
static G6: [u8; 7] = [255, 121, 206, 143, 251, 3, 36];
#[inline(never)]
fn body() {
    let mut v1: u16 = u16::draw();
    let mut v2: [u16; 3] = black_box([48737, 27647, 9]);
    for v4 in v2[..].iter_mut().rev() {
        (*v4) -= v1;
        v1 -= 1;
        (*v4) = (*v4).rotate_left(1) ^ G6[..].iter().copied().enumerate().map(|(n, a)| (n as u8, a)).fold(v1, |v8, v7| v8);
    }
    v1.show();
    v2.show();
}
pub fn run() {
    begin(36139, 5);
    body();
}
