// Nothing reads the high byte of the first `v6`, so LLVM drops it from the record too.
#[inline(never)]
fn p1(mut v2: u16, mut v3: u16, mut v5: i32, mut v6: u16, mut v7: u16) -> i32 {
    let mut v4: u16 = (v3 & !0 << 8);
    v6 = (v6 << 8) + (v7 as u16);
    v5 += (v7 as i32);
    { let (b, a) = (u16::draw(), u16::draw()); if a != b { v6 ^= (a >> 8) as u16; } }
    { let (b, a) = (u16::draw(), u16::draw()); if a != b { v7 ^= (a >> 8) as u16; } }
    v6 = (v6 << 8 | (v7 as u8) as u16) + v4;
    (v7, v3) = (v3, v7);
    v4 = (v2 << 1) + 31u16;
    v5 = 1249613705i32.swap_bytes() + v5;
    { let (b, a) = (u16::draw(), u16::draw()); if a == b { v3 += 1; } v3 ^= (a >> 8) as u16; }
    v7 = (v3 as u16).swap_bytes() + v3;
    {
        let mut v8 = ((v7 as u8 + 3) as usize % 4) as u8 + 0;
        'l9: while v8 != 0 {
            v8 -= 1;
            { let (b, a) = (u16::draw(), u16::draw()); if a == b { v5 += 1; } v5 ^= (a >> 8) as i32; }
        }
    }
    if (v5 != v5) {
        {
            match noise() % 42 {
                9 | 13 | 18 | 24 | 26 | 27 | 28 | 32 => {
                    v7 = v6;
                }
                0 | 1 | 2 | 3 | 4 | 11 | 16 | 17 | 20 | 31 | 33 | 34 | 35 | 37 => {
                    v4 = v6;
                }
                7 | 10 | 12 | 23 | 25 | 29 | 30 | 38 | 40 => {
                    v7 = (v6 << 8) + v4;
                }
                _ => {}
            }
        }
    }
    v2.show();
    v3.show();
    v4.show();
    v6.show();
    (v7 as i16 as u16).show();
    v5 ^ 0i32
}
#[inline(never)]
fn body() {
    p1(u16::draw(), u16::draw(), i32::draw(), u16::draw(), u16::draw()).show();
}
pub fn run() {
    begin(30529, 31);
    for _ in 0..black_box(1u8) {
        for _ in 0..black_box(1u8) {
            for _ in 0..black_box(1u8) {
                loop {
                    body();
                    if is_done() { break }
                }
            }
        }
    }
}
