// LLVM stores `v4` after the loop, with the line of the assignment in it.
#[inline(never)]
fn p15(v17: &mut u8) -> u16 {
    (*v17) = (*v17).rotate_right(1);
    (*v17) += (*v17);
    (*v17).show();
    (((*v17) as u16) << 15)
}
#[inline(never)]
fn p16(v18: &mut u8) -> u16 {
    (*v18) >>= 7;
    ((*v18) as u16).rotate_left(7)
}
static G14: [fn(&mut u8) -> u16; 2] = [p15, p16];
#[inline(never)]
fn p3(mut v4: u16, mut v5: Option<u16>) -> u16 {
    'l7: for v6 in (0..black_box(9u8)).rev() {
        let mut v8: u8 = (if (v6 > 129u8) { v6 } else { v6 });
        v4 = (v4 + v4);
        v8.show();
    }
    {
        let v9 = black_box(&mut v5);
        {
            let v10 = black_box(&mut v4);
            (*v9) = (if ((*v10) > 65535u16) { (*v9) } else { (*v9) });
            let mut v11: u16 = (if ((*v10) > 255u16) { (*v10) } else { 61439u16 });
            v11 &= v11;
        }
        {
            let mut p12 = |v13: u8| { v4 += (if (v13 > 254u8) { v4 } else { v4 }); (if (v4 > 129u16) { v4 } else { v4 }) };
            p12(black_box(0u8)).show();
            twice(&mut p12, black_box(190u8)).show();
        }
    }
    G14[((v4 as u8) as usize & 1)](&mut ({ (v4 as u8) },).0)
}
#[inline(never)]
fn body() {
    let mut v1: u8 = u8::draw();
    let mut v2: u8 = u8::draw();
    let mut v19: u16 = p3(((v2 as u16) * 2u16), (if (v1 > 255u8) { black_box(None::<u16>) } else { black_box(Some(32767u16)) }));
    v1.show();
    v2.show();
    v19.show();
}
pub fn run() {
    begin(62636, 30);
    loop {
        body();
        if is_done() { break }
    }
}
