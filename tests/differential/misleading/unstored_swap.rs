// The swap has no stores, and one of its values is the same as an earlier store's.
static G5: Global<[u16; 40]> = Global(Cell::new(const { let some = [60u16, 12220u16, 47269u16, 56874u16, 145u16, 16383u16, 8635u16]; let (mut all, mut n) = ([some[0]; 40], 0); while n < 40 { all[n] = some[(n + n / 5 + n / 31) % 7]; n += 1; } all }));
#[inline(never)]
fn body() {
    let mut v1: Option<u16> = black_box(Some(32767u16));
    let mut v2: Option<u16> = black_box(None::<u16>);
    {
        let mut v3: u16 = 0 - 7u16;
        'l4: while v3 != 0 {
            v3 += 1;
            (v2, v1, v2) = (v1, v2, v2);
            G5.0.as_array_of_cells()[((v3 as u8 + 4) as usize & 31)].set(((v3 * 32767u16).leading_zeros() as u16));
            G5.0.as_array_of_cells()[((v3 as u8) as usize & 31)].get().show();
            v2 = Some((v3.abs_diff(v3) as u16));
        }
        v3.show();
    }
    v1.show();
    v2.show();
}
pub fn run() {
    begin(29338, 31);
    loop {
        body();
        if is_done() { break }
    }
}
