// `v6` is recorded as 0 throughout, which is right only on the way into the loop.
#[inline(never)]
fn p1(mut v2: i32, mut v3: u32, mut v5: u32, mut v7: i32) -> u32 {
    let mut v4: i32 = (v2 << 8);
    let mut v6: i32 = i32::from_le_bytes([v4 as u8; _]);
    if (v6 & 1 << 1 != 0) {
        return ((v5 & !(!0 << 16)) >> 27);
    }
    v5 = (v3 << 8 | (v4 as u8) as u32) ^ (v6 as u32);
    {
        let mut v8 = ((v7 as u16) as usize & 3) as u8 + 1;
        'l9: while v8 != 0 {
            v8 -= 1;
            if (v2 < 0) {
                {
                    v6 = (v2 << 8 | (v4 as u8) as i32) + v6;
                }
            } else {
                {
                    v2 += 1;
                }
            }
        }
    }
    v2.show();
    v4.show();
    (v6 << 24).show();
    v7.show();
    v3 ^ v5 ^ 0u32
}
#[inline(never)]
fn body() {
    p1(i32::draw(), u32::draw(), u32::draw(), i32::draw()).show();
}
pub fn run() {
    begin(3849, 31);
    body();
}
