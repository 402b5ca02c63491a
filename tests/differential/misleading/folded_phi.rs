// LLVM folds the last `^` into the phi of `v8`, and leaves `v8`'s record on the result.
#[inline(never)]
fn p1(mut v2: u16, mut v3: u16, mut v4: u16, mut v5: u16, mut v6: u16) -> u16 {
    let mut v7: u16 = v4;
    let mut v8: u16 = v6;
    v7 -= v2;
    match noise() % 48 {
        5 | 7 | 8 | 10 | 13 | 14 | 16 | 17 | 21 | 24 | 28 | 30 | 31 | 38 | 39 | 40 => {
            v6 = (v6 >> 8);
        }
        6 | 9 | 11 | 12 | 18 | 26 | 27 | 33 | 34 | 37 | 42 | 46 => {
            v5 += (v5 as i8 as u16);
        }
        1 | 2 | 15 | 20 | 25 | 32 | 41 | 45 | 47 => {
            v3 -= v3.rotate_left(8);
        }
        _ => {}
    }
    v5 += 255u16;
    {
        let mut v9 = 1usize as u8 + 0;
        'l10: while v9 != 0 {
            v9 -= 1;
            if (v7 != v5) {
                {
                    v8 = v8.swap_bytes() + v4;
                }
            } else {
                {
                    v5 -= v5;
                }
            }
        }
    }
    v3.show();
    v4.show();
    v6.show();
    v7.show();
    v2 ^ v5 ^ v8 ^ 0u16
}
#[inline(never)]
fn body() {
    p1(u16::draw(), u16::draw(), u16::draw(), u16::draw(), u16::draw()).show();
}
pub fn run() {
    begin(33725, 31);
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
