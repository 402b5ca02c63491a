// The statement's first line has no code before the inner call of `p3`.
#[inline(never)]
fn p3(mut v4: u16, mut v5: u16, mut v6: u16) -> u16 {
    {
        let mut v7: [u8; 7] = [(v6 as u8); _];
        scatter(&mut v7);
        v4 = v6 + v5;
        show_all(&v7);
    }
    v6
}
#[inline(never)]
fn body() {
    let mut v1: u16 = u16::draw();
    let mut v2: u16 = u16::draw();
    if (v2 != v1) {
        {
            v2 = p3(((v2 as u16) - 3), (match ((v1 & !(!0 << 15)) + 55639u16) {
                0 => v2,
                1 => v1,
                _ => v1
            }), p3((v2 as u16).min(v1), v2, (match black_box(((v1 >> 15) & 7) + 63) {
                63..=65 => v2,
                66 | 69 => v1,
                67 => v2,
                68 => v1,
                _ => v2
            })));
        }
    }
    v1.show();
    v2.show();
}
pub fn run() {
    begin(23077, 31);
    loop {
        body();
        if is_done() { break }
    }
}
