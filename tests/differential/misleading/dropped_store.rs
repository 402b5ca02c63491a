// The last assignment to `v2`, which is in memory, has no store.
#[inline(never)]
fn p4(depth: u8, mut v6: i16, mut v7: i16, v8: &i16, mut v9: i16, v10: &i16) -> i16 {
    v7 |= 1 << 15;
    if depth == 0 { return v9 }
    let mut v11: i16 = G3[(((*v8) as u8) as usize & 1)](depth - 1, (if (v6 > 4i16) { 255i16 } else { v9 }), (v6 ^ (*v8)), &v7, ((*v10) ^ (v9 as i16)), &(*v8));
    v6.show();
    v7.show();
    (*v8).show();
    v9.show();
    v9
}
fn p5(depth: u8, mut v12: i16, mut v13: i16, v14: &i16, mut v15: i16, v16: &i16) -> i16 {
    v13 <<= 1;
    if depth == 0 { return (*v16) }
    let mut v17: i16 = G3[((v15 as u16) as usize % 2)](depth - 1, (v15 as i16), ((1 as i16) << (((*v14) as u8) & 7)), &v15, (v12 | (-1i16)), &v13);
    v12.show();
    v13.show();
    (*v14).show();
    v15.show();
    (*v16).show();
    v17.show();
    (*v16)
}
static G3: [fn(u8, i16, i16, &i16, i16, &i16) -> i16; 2] = [p4, p5];
#[inline(never)]
fn body() {
    let mut v1: i16 = i16::draw();
    let mut v2: i16 = i16::draw();
    v2 &= !(1 << 15);
    v1 = G3[((v1 as u16 - 2) as usize).min(1)](3usize as u8, (v1 | v2), (v1 << 0), &v2, v1, &v2);
    {
        let mut p18 = |v19: i16| { v2 += v19; v1 };
        p18(v1).show();
        twice(&mut p18, v1).show();
    }
    v2 &= !(1 << 15);
    v1.show();
    v2.show();
}
pub fn run() {
    begin(52355, 26);
    for _ in 0..black_box(1u8) {
        loop {
            body();
            if is_done() { break }
        }
    }
}
