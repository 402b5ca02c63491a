// LLVM puts a sum of the inner block before the loop, with that block's line.
#[inline(never)]
fn p1(mut v2: i32, mut v3: u16, mut v5: u16, mut v6: u16, mut v7: i32, depth: u8) -> i32 {
    let mut v4: i32 = i32::from_le_bytes([v2 as u8; _]);
    {
        let mut v8 = ((v7 as u16 - 2) as usize & 3) as u8 + 1;
        'l9: while v8 != 0 {
            v8 -= 1;
            {
                let mut v10 = ((v6 as u8 + 0) as usize & 3) as u8 + 1;
                'l11: while v10 != 0 {
                    v10 -= 1;
                    v5 = (v6 >> 8) + v5;
                }
            }
            {
                let mut v12 = ((v7 as u16 - 0) as usize & 3) as u8 + 1;
                'l13: while v12 != 0 {
                    v12 -= 1;
                    v7 = v7 - v7;
                    v6 = (v6 << 8 | (v7 as u8) as u16) - v6;
                    v6 = (v6 as u8 as u16 * (u16::MAX / 127)) - v6;
                }
            }
        }
    }
    put(noise());
    if depth != 0 {
        p1(v4, v5, v6, 7u16, 624740456i32, depth - 1).show();
    }
    if (v7 & 1 == 0) {
        {
            if (v2 > 2147483647i32) {
                {
                    v3 = v3.rotate_left(1) + v6;
                    v5 = v5 + v6;
                }
            }
            { let (a, b) = (v4 as u16 + v6 as u16, (((v7 as u16) & 15) - 2) as u16); if a != b { v7 ^= (a >> 8) as i32; } }
        }
    } else {
        {
            if ((v6 as u16) != 0) {
                {
                    v4 = v4 - v4;
                }
            }
        }
    }
    v3.show();
    v4.show();
    v5.show();
    v6.show();
    v2 ^ v7 ^ 0i32
}
#[inline(never)]
fn body() {
    p1(i32::draw(), u16::draw(), u16::draw(), u16::draw(), i32::draw(), black_box(1)).show();
}
pub fn run() {
    begin(44594, 5);
    for _ in 0..black_box(1u8) {
        for _ in 0..black_box(1u8) {
            for _ in 0..black_box(1u8) {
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
        }
    }
}
