// A function took its parameter to arrive in two registers, and callers loaded one.
#[inline(never)]
fn square(value: u8) -> u16 {
    u16::from(value) * u16::from(value)
}
#[inline(never)]
fn spread(value: bool) -> u16 {
    u16::from(value) * 771
}
pub fn run() {
    for value in 0..black_box(40u8) {
        let sum = square(value) + spread(value & 1 != 0);
        put(sum as u8);
        put((sum >> 8) as u8);
    }
}
