// Seed 901801: `exx` took the place of the only `pop de`, so the function promised to keep E.
#[inline(never)]
fn p3(mut v4: u16, mut v5: u16) -> u16 {
    {
        #[derive(Clone, Copy)]
        struct Big { tag: u8, cells: [u8; 8], step: u8 }
        #[inline(never)]
        fn make(x: u8) -> Big { Big { tag: x, cells: core::array::from_fn(|n| n as u8 ^ x), step: 3 } }
        #[inline(never)]
        fn grown(x: u8) -> Big { let mut new = make(x); change(&mut new); new.cells[1] = x; new }
        #[inline(never)]
        fn from(old: &Big) -> Big { let mut new = make(old.step); new.cells[0] = old.cells[8 - 1]; new }
        #[inline(never)]
        fn renew(it: &mut Big) { let mut new = make(it.cells[1]); change(&mut new); new.tag += it.tag; *it = new; }
        #[inline(never)]
        fn change(it: &mut Big) { it.cells[it.tag as usize & 7] += it.step; it.tag += 1; }
        #[inline(never)]
        fn peek(it: &Big, x: u8) -> u8 { (it.cells[x as usize & 7] as u16 * 40 / 7) as u8 + it.step + it.tag }
        #[inline(never)]
        fn look(it: &Big) { it.tag.show(); it.cells[..8].iter().for_each(|c| c.show()); it.cells[8 - 1].show(); }
        let (x, mut sum) = (noise(), 0u8);
        let mut a = make(x); if (v5 < v4) { a = make(a.tag + (v5 as u8)); } look(&a);
        sum.show();
    }
    v4.show();
    (v4 - v5)
}
#[inline(never)]
fn body() {
    let mut v1: u16 = u16::draw();
    let mut v2: u8 = u8::draw();
    v1 = p3((v1 & v1), 61439u16.min(114u16));
    {
        let mut v6: [u8; 5] = [v2; _];
        scatter(&mut v6);
        v1 = p3((v1.checked_next_power_of_two().unwrap_or(0) as u16), v1);
        show_all(&v6);
    }
    v1.show();
    v2.show();
}
pub fn run() {
    begin(34475, 24);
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
