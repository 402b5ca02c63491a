// The store through `v6` is dropped, and its target is no variable.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct T4(u16, i16);
impl Show for T4 { fn show(self) { self.0.show(); self.1.show(); } }
fn p7(depth: u8, v8: &mut [T4], mut v9: u16) -> [T4; 8] {
    {
        let mut v10: [u8; 1] = [((*v8)[(v9 as u16) as usize % (*v8).len()].0 as u8); _];
        scatter(&mut v10);
        v10[((v9 as u8 + 0) as usize & 0)] += (v10[((v9 as u8 + 0) as usize & 0)] << 0);
        v10[((v9 as u16 - 0) as usize % 1)] += v10[((v9 as u16 - 0) as usize % 1)];
        show_all(&v10);
    }
    if depth == 0 { return black_box([T4(1u16, 0i16), T4(49152u16, (-19407i16)), T4(5u16, 62i16), T4(129u16, 129i16), T4(10u16, 1i16), T4(31480u16, 16383i16), T4(65533u16, 26944i16), T4(62887u16, 4095i16)]) }
    let mut v11: [T4; 8] = p7(depth - 1, &mut (*v8)[..], v9);
    (if (v11[((v9 as u16 - 3) as usize % 8)].1 > 3i16) { v11 } else { v11 })
}
fn p3(mut v5: i8, v6: &mut [T4]) -> i8 {
    p7(((v5 as u8) as usize % 4) as u8, &mut (*v6)[..], (v5 as u16)).show();
    (*v6)[(v5 as u16) as usize % (*v6).len()].1 += (*v6)[(v5 as u16) as usize % (*v6).len()].1.swap_bytes();
    ((*v6)[(v5 as u16 - 0) as usize % (*v6).len()].0 as i8)
}
#[inline(never)]
fn body() {
    let mut v1: i8 = i8::draw();
    let mut v2: i8 = i8::draw();
    v1 = p3((v1 as i8), &mut ({ black_box([T4(15583u16, 5i16), T4(38155u16, 8i16), T4(5u16, 2i16), T4(32768u16, 1023i16), T4(5u16, 21610i16), T4(129u16, (-17i16)), T4(7u16, 0i16), T4(1025u16, (-1i16))]) },).0);
    v1.show();
    v2.show();
}
pub fn run() {
    begin(24400, 13);
    loop {
        body();
        if is_done() { break }
    }
}
