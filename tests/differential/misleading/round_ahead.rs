// LLVM subtracts from `v39` before the loop's test, and leaves the record on the way out.
#[inline(never)]
fn p11(mut v12: i32, mut v13: i32, mut v14: i16, mut v17: i32) -> i32 {
    let mut v15: i16 = (v14 >> 8);
    let mut v16: u16 = ((v15 as u16) << 8);
    v17 = v17 + v13;
    {
        let mut v18 = ((v17 as u8) as usize & 3) as u8 + 0;
        'l19: while v18 != 0 {
            v18 -= 1;
            {
                let mut v20 = ((v16 as u8) as usize & 3) as u8 + 0;
                'l21: while v20 != 0 {
                    v20 -= 1;
                    v15 -= v14;
                }
            }
        }
    }
    v13.show();
    v14.show();
    v15.show();
    v16.show();
    v12 ^ v17 ^ 0i32
}
static G29: Global<[i32; 40]> = Global(Cell::new(const { let some = [255i32, (-445252950i32), 1i32, 0i32, 3i32, 6i32, 7i32]; let (mut all, mut n) = ([some[0]; 40], 0); while n < 40 { all[n] = some[(n + n / 5 + n / 31) % 7]; n += 1; } all }));
#[inline(never)]
fn p22(mut v23: u8, mut v24: u16, mut v25: i32, mut v26: i16, mut v28: u8) -> i32 {
    let mut v27: i32 = v25;
    G29.0.as_array_of_cells()[((v28 as u8) as usize & 31)].set(v27);
    G29.0.as_array_of_cells()[((v27 as u16) as usize).min(39)].get().show();
    v24 = v24.swap_bytes() - v24;
    v25 ^= v25;
    v23.show();
    v24.show();
    v26.show();
    v27.show();
    (v28 as u8 as u8 * (u8::MAX / 127)).show();
    v25 ^ 0i32
}
#[inline(never)]
fn p30(mut v31: i16, mut v32: i16, mut v33: i16, mut v35: i16, mut v37: u8, mut v39: u8) -> i32 {
    let mut v34: i16 = v32.swap_bytes();
    let mut v36: u16 = ((((v35 as u16) & 7) + 3) as u8 as u16 * (u16::MAX / 127));
    let mut v38: i16 = v33;
    let mut v40: i32 = ((v31 as i32) as u8 as i32 * (i32::MAX / 127));
    {
        let mut v41 = 1usize as u8 + 0;
        'l42: while v41 != 0 {
            v41 -= 1;
            v39 = v37 - v39;
        }
    }
    v34 += v34;
    (v31 as u8 as i16 * (i16::MAX / 127)).show();
    v32.show();
    v33.show();
    v34.show();
    v35.show();
    v36.show();
    v37.show();
    v38.show();
    v39.show();
    v40 ^ 0i32
}
#[inline(never)]
fn p1(mut v2: i16, mut v3: u8, mut v5: i32, mut v8: i32) -> u8 {
    let mut v4: i16 = (v2 >> 16 - 1);
    let mut v6: i16 = (v4 as i8 as i16);
    let mut v7: i32 = v5;
    {
        let mut v9 = ((v6 as u16 - 0) as usize & 3) as u8 + 0;
        'l10: while v9 != 0 {
            v9 -= 1;
            match 38usize {
                13 | 25 | 27 | 28 | 29 | 31 | 35 => {
                    v4 = v6;
                }
                0 | 1 | 4 | 5 | 9 | 11 | 14 | 22 | 37 | 38 | 40 | 41 => {
                    v8 = v7;
                }
                19 | 24 | 32 | 39 => {
                    v3 = v3;
                }
                2 | 8 | 10 | 12 | 16 | 17 | 18 | 21 | 23 | 26 | 33 | 36 => {
                    v6 = (v4 as i8 as i16);
                }
                _ => {}
            }
            match noise() % 32 {
                1 | 2 | 20 | 27 => {
                    v7 += v5;
                }
                5 | 11 | 14 | 18 | 28 | 29 => {
                    v3 = v3.rotate_left(0) + (v4 as u8);
                }
                4 | 6 | 12 | 24 | 26 | 30 | 31 => {
                    v8 = v8 + v7;
                }
                0 | 3 | 8 | 9 | 13 | 15 | 16 | 22 => {
                    v5 = v8 ^ v7;
                }
                _ => {}
            }
            v6 += v6;
        }
    }
    v7 ^= p11(i32::draw(), i32::draw(), i16::draw(), i32::draw());
    v7 ^= v7.swap_bytes();
    v8 += v8;
    v5 ^= p22(u8::draw(), u16::draw(), i32::draw(), i16::draw(), u8::draw());
    v8 ^= p30(i16::draw(), i16::draw(), i16::draw(), i16::draw(), u8::draw(), u8::draw());
    if (v3 == 0) {
        {
            v7 += v8;
            v7 = v7.rotate_left(1) ^ v8;
        }
    } else {
        {
            v5 = v5 + v8;
            if ((v6 as i8) < 0) {
                {
                    v5 += (v8 as u8 as i32 * (i32::MAX / 127));
                }
            } else {
                {
                    v6 += (v4 as u8 as i16 * (i16::MAX / 127));
                }
            }
        }
    }
    v2.show();
    (v3 << 1).show();
    v4.show();
    v5.show();
    (v6 << 8 | 116u8 as i16).show();
    v7.show();
    v8.show();
    0u8
}
#[inline(never)]
fn body() {
    p1(i16::draw(), u8::draw(), i32::draw(), i32::draw()).show();
}
pub fn run() {
    begin(33400, 16);
    body();
}
