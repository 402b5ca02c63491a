// Nothing reads the bits that the last `if` of `p8` changes, so it goes, and a record of `v12` sinks past it.
#[inline(never)]
fn p8(mut v9: i16, mut v10: u32, mut v13: u32, mut v16: i16) -> u16 {
    let mut v11: u32 = (v9 as u32).rotate_left(24);
    let mut v12: u16 = ((v11 as u16) << 1);
    let mut v14: u16 = v12;
    let mut v15: i16 = (v9 << 8 | (v11 as u8) as i16);
    match noise() % 42 {
        1 | 15 | 19 | 20 | 21 | 35 => {
            v14 = v14;
        }
        9 | 22 | 23 | 24 | 36 | 37 | 38 | 40 => {
            v13 = v11;
        }
        3 | 5 | 7 | 8 | 11 | 12 | 16 | 18 | 25 | 26 | 27 | 28 | 30 | 31 | 39 => {
            v16 = v15;
        }
        _ => {}
    }
    v13 = v13 + v10;
    { let (b, a) = (u16::draw(), u16::draw()); if a != b { v12 ^= (a >> 8) as u16; } }
    v9.show();
    v10.show();
    v11.show();
    v13.show();
    v15.show();
    v16.show();
    (v12 >> 16 - 1) ^ v14 ^ 0u16
}
#[inline(never)]
fn p1(mut v2: u16, mut v3: u16, mut v4: i16, mut v5: u16) -> u16 {
    let mut v6: i16 = (v4 >> 8);
    let mut v7: u16 = v5;
    v7 ^= p8(i16::draw(), u32::draw(), u32::draw(), i16::draw());
    (v3, v2, v7, v5) = (v2, v7, v5, v3);
    { let (a, b) = ((v3 as u32) as u16 + v7 as u16, v6 as u16); if a != b { v6 ^= (a >> 8) as i16; } }
    (v3, v7) = (v7, v3);
    v2 = v2.rotate_left(1) ^ v7;
    if (v4 < 0) {
        {
            match noise() % 32 {
                1 | 9 | 10 | 13 | 14 | 16 | 17 | 22 | 27 | 29 => {
                    v2 = v3;
                }
                3 | 4 | 6 | 7 | 21 | 28 | 30 | 31 => {
                    v7 = v3;
                }
                _ => {}
            }
            { let (a, b) = (v2 as u16 + v3 as u16, v7 as u16); if a != b { v5 ^= (a >> 8) as u16; } }
        }
    }
    (v4, v4) = (v4, v4);
    v2.show();
    v4.show();
    v6.show();
    (v3 << 8 | (v7 as u8) as u16) ^ (v5 as i8 as u16) ^ v7 ^ 0u16
}
#[inline(never)]
fn body() {
    p1(u16::draw(), u16::draw(), i16::draw(), u16::draw()).show();
}
pub fn run() {
    begin(25192, 31);
    loop {
        body();
        if is_done() { break }
    }
}
