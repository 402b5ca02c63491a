// A call builds the next value of `v2` in its place.
#[inline(never)]
fn p9(mut v10: f64, mut v11: f64, mut v12: u8, mut v13: i8, mut v14: u8) -> u16 {
    (v10.max((-16793.497087828022f64)) + 0.0).show();
    v10.show();
    v12.show();
    ((v13 as u8) as u16)
}
#[inline(never)]
fn p5(mut v7: u8, mut v8: i8) -> f64 {
    p9((v8 as f64), ((v7 as f64) * (v8 as f64)), ((v7 as f64) as u8), (v8 >> 1), ((v7 as u16 + v7 as u16 >> 1) as u8)).show();
    v8.show();
    (v8 as f64)
}
#[inline(never)]
fn p6(mut v15: u8, mut v16: i8) -> f64 {
    v16 = ((v15 as i8) as i8);
    (if (v16 > 0i8) { f64::EPSILON } else { (v15 as f64) })
}
static G4: [fn(u8, i8) -> f64; 2] = [p5, p6];
#[inline(never)]
fn body() {
    let mut v1: f64 = special_f64(black_box((16777217.0f64)));
    let mut v2: f64 = special_f64(black_box((3073.8523470948994f64)));
    let mut v3: u16 = u16::draw();
    v2 = G4[((v3 as u16 - 1) as usize & 1)](((v3 as u8) << 1 | (v3 as u8) >> 0), 1i8);
    v1.show();
    v2.show();
    v3.show();
}
pub fn run() {
    begin(12817, 11);
    loop {
        body();
        if is_done() { break }
    }
}
