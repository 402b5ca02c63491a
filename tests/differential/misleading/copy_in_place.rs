// `v5` is a copy of `v1`, and is changed in the memory of `v1`.
fn p1(mut v5: [u8; 12]) {
    for v6 in v5.iter_mut() {
        *v6 += noise();
    }
    show_all(&v5);
    show_all(&v5);
}
#[inline(never)]
fn body() {
    let mut v1: [u8; 12] = black_box([u8::draw(); 12]);
    p1(v1);
    let mut v2: (u16, u8, u32) = black_box((u16::draw(), 1, 2));
    let mut v3: (u16, u8, u32) = v2;
    v3.1 += noise();
    black_box(&mut v3);
    v3.0.show();
    v3.1.show();
    let mut v4: [u8; 12] = [noise(); 12];
    scatter(&mut v4);
    scatter(&mut { v4 });
    noise().show();
}
pub fn run() {
    begin(2468, 5);
    loop {
        body();
        if is_done() { break }
    }
}
