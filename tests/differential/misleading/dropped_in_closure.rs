// The closure's last store to `v5` is dropped.
#[inline(never)]
fn p3(depth: u8, mut v4: i16, mut v5: i8) -> i16 {
    let mut v6: [u8; 1] = [(v4 as u8); _];
    scatter(&mut v6);
    {
        let mut p7 = |v8: i16| { v5 += v5; v5 };
        twice(&mut p7, v4).show();
        p7(v4).show();
    }
    if depth == 0 { return v4 }
    let mut v9: i16 = p3(depth - 1, v4, v5);
    v4.show();
    show_all(&v6);
    (v4 as i16)
}
#[inline(never)]
fn p10(mut v11: i8, mut v12: i16, mut v13: i8) -> i16 {
    v13 -= v11;
    v12 ^= v12;
    v11.show();
    (v13 as i16)
}
#[inline(never)]
fn body() {
    let mut v1: i8 = i8::draw();
    let mut v2: u32 = u32::draw();
    p3(((v2 as u16) as usize % 4) as u8, (v2 as i16).saturating_add((v1 as i16)), (match black_box(((v2 as i16).wrapping_div((v1 as i16) | 1) & 7) + 0) {
        12826 => v1,
        0 => v1,
        3 => v1,
        _ => v1
    })).show();
    p3(0usize as u8, (v2 as i16), (v1 & 0x3FF_u16 as i8)).show();
    p10((v1 - v1), ((v1 as u8) as i16), (v1 | v1)).show();
    v1.show();
    v2.show();
}
pub fn run() {
    begin(7930, 5);
    loop {
        body();
        if is_done() { break }
    }
}
