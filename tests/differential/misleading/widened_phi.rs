// The back end widens a narrow phi at the start of its block, with the place of the block's end.
#[inline(never)]
fn body() {
    let mut v1: i8 = i8::draw();
    let mut v2: i8 = i8::draw();
    let mut v3: i8 = (round() as i8);
    ((v3 as u64) / 3u64).show();
    v2.checked_rem(v3).unwrap_or((-110i8)).midpoint((v2 | (-128i8)).checked_rem(v3).unwrap_or(85i8)).show();
    (((v2 as i8 as i8) + v1) << 7 | (((v3 as i8) > 0i8) as i8) >> 3).show();
    ((v2 as u8) - (v3 as u8)).wrapping_pow((((v1 as u8) & 7) + 4).saturating_sub(((255u8 & 7) + 3)) as u32 & 3).show();
    ({ let k = 18446744073709551612u64; (u64::MIN + k).near().saturating_sub(k) }).show();
    ((v3 as u64) - ((v2 as u64) | 2147483647u64)).checked_sub((((v1 as u64) as i8 as u64) << 62)).unwrap_or(0u64).show();
    (v2.wrapping_abs() as u8).saturating_sub(7u8).show();
    (((v1 as u8).cmp(&(v2 as u8)) as u8) as i8).wrapping_rem((((v3 as u8) as i8 as u8) as i8 as u8).wrapping_div(127u8 as i8 as u8 | 1) as i8 | 1).show();
}
pub fn run() {
    begin(60657, 14);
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
