// The store of the loop's line comes after the loop, and is made even if that has no round.
#[inline(never)]
fn p1(v4: u16) {
    let mut v2: [u16; 8] = [0; _];
    scatter(&mut v2);
    v2[v4 as usize & 3] = v4;
    for v5 in (0..(((v4 as u8) as usize & 7) as u16)).step_by(3) {
        v2[1usize] += v5;
    }
    v4.show();
    v2.show();
}
pub fn run() {
    begin(1, 0);
    p1(black_box(7));
    p1(black_box(8));
}
