// What the first loop's `if` does is seldom done, and the records after the loop are exchanged.
#[inline(never)]
fn p1(mut v2: i64, mut v3: i64) -> u16 {
    {
        let mut v4 = ((v3 as u8) as usize % 4) as u8 + 0;
        'l5: while v4 != 0 {
            v4 -= 1;
            (v2, v3, v3) = (v3, v3, v2);
            if (65504u16 < (v2 as u16)) {
                {
                    v3 += v3.rotate_left(56);
                    v2 += (v2 >> 27);
                }
            }
        }
    }
    (v3, v3, v2) = (v3, v2, v3);
    {
        let mut v6 = ((v2 as u16 - 3) as usize & 3) as u8 + 0;
        'l7: while v6 != 0 {
            v6 -= 1;
            (v3 as u16).show();
            if (v3 < 0) {
                {
                    v3 += (v3 as i8 as i64);
                }
            } else {
                {
                    v3 ^= v3.rotate_left(8);
                }
            }
        }
    }
    v2.show();
    v3.show();
    0u16
}
#[inline(never)]
fn body() {
    p1(i64::draw(), i64::draw()).show();
}
pub fn run() {
    begin(40447, 27);
    loop {
        body();
        if is_done() { break }
    }
}
