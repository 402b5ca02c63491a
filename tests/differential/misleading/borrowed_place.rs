// A jump of LLVM's own has the place of a later line.
#[inline(never)]
fn body() {
    let mut v1: u16 = u16::draw();
    let mut v2: bool = (noise() > 127);
    match (v1 << 15) {
        0 => {
            {
                v1 &= (if (v1 < v1) { (v2 as u16) } else { (v1 + 65531u16) });
                v1 += 1;
            }
        },
        1 => {
            {
                v1 ^= ((v1 + v1) | (v1 as u16));
                let mut v3: u16 = ((v1 as u8) as i8 as u16 * (v1 as u8) as i8 as u16);
            }
        },
        2 => {
            {
                let mut v4: u16 = (!v1);
            }
        },
        3 => {
            {
                v2 = (((v1 as u16) as u16) != 0);
            }
        },
        _ => {
            {
                v2 = (v1 != (v1 & v1));
            }
        }
    }
    v1.show();
    v2.show();
}
pub fn run() {
    begin(37338, 31);
    loop {
        body();
        if is_done() { break }
    }
}
