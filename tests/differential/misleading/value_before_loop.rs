// A record with the value of `v15` from before the loop comes after it.
#[inline(never)]
fn p1(mut v2: u8, mut v3: i16, mut v4: i16, mut v12: i16, mut v16: i16) -> u8 {
    let mut v5: u8 = (v2 as u8);
    let mut v6: i16 = (v4 << 8 | v2 as i16);
    let mut v7: i16 = ((v6 as u8 as i16) & !0 << 8);
    let mut v8: u8 = (v5 as i16 as u8);
    let mut v9: u8 = (v5 << 1);
    let mut v10: u8 = v9;
    let mut v11: u8 = (v10 << 0);
    let mut v13: i16 = (v7 as i8 as i16);
    let mut v14: u8 = (v11 << 0);
    let mut v15: i16 = v12;
    v10 = v11 + v14;
    v5 = (v5 as i16 as u8) ^ v10;
    v15 += v16.swap_bytes();
    {
        let mut v17 = 3usize as u8 + 0;
        'l18: while v17 != 0 {
            v17 -= 1;
            v11 -= (v11 << 1);
            v15 &= !(1 << 10);
        }
    }
    v12 = v12 - ((v8 as i16) << 8);
    v9 += v10;
    v12 += (v12 << 8);
    v3.rotate_left(8).show();
    v4.show();
    v6.show();
    v7.show();
    v8.show();
    v12.show();
    v13.show();
    v15.show();
    v16.show();
    v2 ^ v5 ^ v9 ^ v10 ^ v11 ^ v14 ^ 0u8
}
#[inline(never)]
fn body() {
    p1(u8::draw(), i16::draw(), i16::draw(), i16::draw(), i16::draw()).show();
}
pub fn run() {
    begin(60851, 31);
    loop {
        body();
        if is_done() { break }
    }
}
