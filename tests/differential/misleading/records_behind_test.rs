// The records of the swaps lie between the loop's test and its branch.
static G9: Global<[i16; 40]> = Global(Cell::new(const { let some = [27446i16, 127i16, 9492i16, (-5i16), (-4i16), 257i16, (-11675i16)]; let (mut all, mut n) = ([some[0]; 40], 0); while n < 40 { all[n] = some[(n + n / 5 + n / 31) % 7]; n += 1; } all }));
static G14: Global<[i8; 3]> = Global(Cell::new([0i8, 104i8, (-128i8)]));
#[inline(never)]
fn p15(mut v16: u32, mut v17: i16, mut v18: i16, mut v19: i8, mut v20: i16, mut v24: i16, mut v25: i16) -> i8 {
    let mut v21: i8 = v19;
    let mut v22: u32 = (v16 << 8);
    let mut v23: i8 = (v19 >> 1);
    {
        let mut v26 = ((v23 as u8) as usize).min(3) as u8 + 1;
        'l27: while v26 != 0 {
            v26 -= 1;
            v24 = v25.swap_bytes() + v20;
            (v24, v18) = (v18, v24);
        }
    }
    v16.show();
    v17.show();
    v18.show();
    v19.show();
    v20.show();
    v21.show();
    v22.show();
    v24.show();
    v25.show();
    v23 ^ 0i8
}
#[inline(never)]
fn p1(mut v2: i8, mut v3: i16, mut v4: i8, mut v5: i8, mut v6: i8, mut v7: i8, mut v8: i8) -> i8 {
    v7 <<= 0;
    G9.0.as_array_of_cells()[((v8 as u16 - 3) as usize & 31)].set((v3.min(7i16) + v3));
    G9.0.as_array_of_cells()[((v6 as u16) as usize & 31)].get().show();
    {
        let mut v10 = ((v4 as u8 + 0) as usize & 3) as u8 + 1;
        'l11: while v10 != 0 {
            v10 -= 1;
            (v8, v5, v8, v6) = (v5, v8, v6, v8);
        }
    }
    {
        let mut v12 = ((v7 as u16) as usize % 4) as u8 + 0;
        'l13: while v12 != 0 {
            v12 -= 1;
            match noise() % 48 {
                1 | 3 | 4 | 7 | 9 | 11 | 17 | 18 | 19 | 25 | 26 | 27 | 28 | 29 | 43 => {
                    v5 = (v5 << 0) + v8;
                }
                5 | 6 | 13 | 14 | 16 | 21 | 32 | 33 | 34 | 39 | 40 | 42 | 44 | 46 => {
                    v8 = G14.0.as_array_of_cells()[((v8 as u16) as usize & 1)].get();
                }
                _ => {}
            }
        }
    }
    if (v3 & 1 == 0) {
        {
            (v7, v5, v6, v7) = (v5, v6, v7, v7);
            v6 ^= p15(u32::draw(), i16::draw(), i16::draw(), i8::draw(), i16::draw(), i16::draw(), i16::draw());
        }
    }
    v3.show();
    (v4 << 0).show();
    v2 ^ (v5 << 0) ^ v6 ^ v7 ^ v8 ^ 0i8
}
#[inline(never)]
fn body() {
    p1(i8::draw(), i16::draw(), i8::draw(), i8::draw(), i8::draw(), i8::draw(), i8::draw()).show();
}
pub fn run() {
    begin(31855, 31);
    loop {
        body();
        if is_done() { break }
    }
}
