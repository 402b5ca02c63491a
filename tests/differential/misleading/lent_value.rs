// LLVM passes each value in place of its reference. `v2` and `v3` then change, unlike `v1`.
#[inline(never)]
fn p1(v4: &u8) {
    (*v4).show();
}
#[inline(never)]
fn body() {
    let mut v1: u8 = u8::draw();
    let mut v2: u8 = u8::draw();
    let mut v3: u8 = u8::draw();
    p1(&v1);
    p1(&v2);
    p1(&v3);
    (*either(v1 > 99, &mut v2, &mut v3)) ^= 5;
    v1.show();
    v3 += 1;
    v1.show();
}
pub fn run() {
    begin(7, 5);
    loop {
        body();
        if is_done() { break }
    }
}
