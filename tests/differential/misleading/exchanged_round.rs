// A loop has only records left, which exchange three variables before its test.
static G17: Global<[u32; 8]> = Global(Cell::new([2689084095u32, 2u32, 860142927u32, 3050091850u32, 3758096383u32, 3u32, 2u32, 4290772991u32]));
#[inline(never)]
fn p13(mut v14: u32, mut v15: i16, mut v16: i8) -> i8 {
    G17.0.as_array_of_cells()[((v16 as u16) as usize & 7)].set(v14);
    G17.0.as_array_of_cells()[((v15 as u8) as usize & 7)].get().show();
    {
        let mut v18 = ((v16 as u8) as usize & 3) as u8 + 0;
        'l19: while v18 != 0 {
            v18 -= 1;
            v15 = (7386i16 << 8 | (v16 as u8) as i16);
        }
    }
    v14.show();
    v15.show();
    v16 ^ 0i8
}
static G24: Global<[i16; 3]> = Global(Cell::new([8i16, 211i16, 1i16]));
#[inline(never)]
fn p1(mut v2: i16, mut v3: i8, mut v4: i8, mut v6: i8, mut v8: u32, mut v9: i16, mut v11: i8) -> u32 {
    let mut v5: i16 = v2.rotate_left(8);
    let mut v7: i8 = v6.rotate_left(0);
    let mut v10: i8 = (v4 as i8 as i8);
    let mut v12: i16 = v9.rotate_left(8);
    v3 ^= p13(u32::draw(), i16::draw(), i8::draw());
    {
        let mut v20 = 0usize as u8 + 1;
        'l21: while v20 != 0 {
            v20 -= 1;
            v6 = (v6 >> 0) + v11;
            (v12, v5, v2) = (v5, v2, v12);
        }
    }
    v6 = v6.rotate_left(0) + v4;
    v8 = (v8 >> 8) - v8;
    {
        let mut v22 = 3usize as u8 + 0;
        'l23: while v22 != 0 {
            v22 -= 1;
            if (v4 < 0) {
                {
                    v7 = v7.rotate_left(0) ^ (v5 as i8);
                    v11 = v3.rotate_left(0) + 80i8;
                }
            } else {
                {
                    v5 += v9.swap_bytes();
                    v4 = (41i8 & !0 << 0) + 3i8;
                }
            }
            (v10, v11) = (v11, v10);
        }
    }
    G24.0.as_array_of_cells()[((v4 as u8) as usize & 1)].set(v2);
    G24.0.as_array_of_cells()[0usize].get().show();
    v2.show();
    v3.show();
    v4.show();
    v5.show();
    v6.show();
    v7.show();
    v8.show();
    (v9 >> 8).show();
    v10.show();
    v11.show();
    v12.show();
    0u32
}
#[inline(never)]
fn body() {
    p1(i16::draw(), i8::draw(), i8::draw(), i8::draw(), u32::draw(), i16::draw(), i8::draw()).show();
}
pub fn run() {
    begin(20746, 21);
    loop {
        body();
        if is_done() { break }
    }
}
