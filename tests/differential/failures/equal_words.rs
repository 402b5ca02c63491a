// The checker refused `sbc hl,de` with `add hl,de` after it, which compares words that both live on.
#[inline(never)]
fn differ(a: u16, b: u16) -> u16 {
    let (a, b) = (a.wrapping_add(b), black_box(b));
    if a == b { a.wrapping_add(b) } else { a.wrapping_sub(b) }
}

pub fn run() {
    for (a, b) in [(0, 700), (256, 700), (1, 700)] {
        let [low, high] = differ(black_box(a), black_box(b)).to_le_bytes();
        put(low);
        put(high);
    }
}
