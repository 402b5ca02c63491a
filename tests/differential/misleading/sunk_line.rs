// LLVM puts the sums of the first lines behind the output of later ones.
#[inline(never)]
fn p12(mut v13: u32, mut v14: u16, mut v17: u8, mut v18: u16, mut v19: u32, mut v22: u32) -> u32 {
    let mut v15: u16 = (v14 >> 8);
    let mut v16: u8 = ((v13 as u8) as u8 as u8 * (u8::MAX / 127));
    let mut v20: u8 = ((v16 as u8) >> 0);
    let mut v21: u8 = (v20 as i16 as u8);
    v15 = (v15 >> 8) ^ v18;
    v20 = (v21 >> 0) ^ v20;
    v21 += (v21 as i16 as u8);
    v13.show();
    v14.show();
    v15.show();
    v16.show();
    v17.show();
    v18.show();
    (v20 >> 8 - 1).show();
    v21.show();
    v22.show();
    (v19 << 8) ^ 0u32
}
#[inline(never)]
fn p1(mut v2: u8, mut v3: u32, mut v4: u8, mut v5: u32, mut v6: u16, mut v7: u8, mut v8: u32, mut v11: u16) -> u16 {
    let mut v9: u32 = (v8 >> 16);
    let mut v10: u8 = (v7 << 0);
    if (v11 & 1 << 8 != 0) {
        {
            v8 <<= 1;
        }
    }
    v10 = (v4 << 0) + 252u8;
    v6 = v11 - (v6 << 8);
    v9 ^= p12(u32::draw(), u16::draw(), u8::draw(), u16::draw(), u32::draw(), u32::draw());
    v8 = (v5 << 16);
    v2.show();
    v3.show();
    v4.show();
    v5.show();
    v7.show();
    (v8 << 16).show();
    v9.show();
    v10.show();
    v6 ^ v11 ^ 0u16
}
#[inline(never)]
fn body() {
    p1(u8::draw(), u32::draw(), u8::draw(), u32::draw(), u16::draw(), u8::draw(), u32::draw(), u16::draw()).show();
}
pub fn run() {
    begin(24170, 31);
    for _ in 0..black_box(1u8) {
        loop {
            body();
            if is_done() { break }
        }
    }
}
