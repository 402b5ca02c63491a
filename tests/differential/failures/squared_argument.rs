// Seed 3519: an argument that is both factors was expected in two registers, and passed in one.
static G14: Global<[u16; 3]> = Global(Cell::new([170u16, 61981u16, 0u16]));
#[inline(never)]
fn p15(mut v16: i32, mut v17: u8) -> u16 {
    ((v17 as u16) * (v17 as u16))
}
#[inline(never)]
fn body() {
    let mut v5: i32 = 1i32;
    let mut v12: u8 = black_box(93u8);
    G14.0.as_array_of_cells()[1usize].set(p15(v5, v12));
    G14.0.as_array_of_cells()[(1u8 as usize & 1)].get().show();
}
pub fn run() {
    body();
}
