// Stores to statics and through references, which LLVM drops, merges or keeps for a loop's end.
static TOTAL: Global<u16> = Global(Cell::new(0));
static LAST: Global<u8> = Global(Cell::new(0));
static ROW: Global<[u8; 8]> = Global(Cell::new([1; 8]));
#[inline(never)]
fn add_up(sum: &mut u16, count: u8) {
    for _ in 0..count {
        let more = noise();
        *sum += more as u16;
        TOTAL.0.set(TOTAL.0.get() ^ more as u16);
        put(more);
    }
}
#[inline(never)]
fn overwrite(pair: &mut (u8, u8), first: u8) {
    pair.0 = first;
    LAST.0.set(first);
    let second = noise();
    put(second);
    pair.0 = second;
    LAST.0.set(second);
    put(first);
}
#[inline(never)]
fn either_way(pair: &mut (u8, u8), key: u8) {
    if key & 1 == 0 {
        pair.1 = key >> 1;
        put(noise());
    } else {
        pair.1 = key ^ 0x55;
        put(7);
    }
    put(pair.1);
}
#[inline(never)]
fn clear(key: u8) {
    for at in 0..8 {
        ROW.0.as_array_of_cells()[at].set(key);
        put(key ^ at as u8);
    }
}
pub fn run() {
    begin(4321, 0);
    let mut sum = 0u16;
    let mut pair = (0u8, 0u8);
    for _ in 0..black_box(3u8) {
        add_up(&mut sum, black_box(4));
        overwrite(&mut pair, noise());
        either_way(&mut pair, noise());
        clear(noise());
        sum.show();
        pair.show();
        black_box(&TOTAL).0.get().show();
        LAST.0.get().show();
        ROW.0.get().show();
    }
}
