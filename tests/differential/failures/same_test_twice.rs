// Seed 1115: of two branches on one condition only the second is emitted, which the checker took for the first.
#[derive(Clone, Copy)]
struct T3(u16, u16, u16, u16);
fn p8(v9: u16, v10: &[T3]) -> u16 {
    v9.checked_sub((v10[(v9 as u8) as usize % v10.len()].3 - 4) << 9).unwrap_or(32767u16 - (v10[(v9 as u8) as usize % v10.len()].1 & 32767u16))
}
#[inline(never)]
fn body(v9: u16) {
    let v5 = black_box([T3(6u16, 34854u16, 30u16, 4u16); 8]);
    black_box(p8((black_box(v9) & 15) - 2, &v5[..=6usize]) & 7).show();
}
pub fn run() {
    body(black_box(1));
    body(black_box(9));
}
