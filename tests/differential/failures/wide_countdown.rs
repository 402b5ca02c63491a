// Seed 1086: strength reduction panicked on a counter of more than four bytes.
#[inline(never)]
fn body() {
    for round in (0..7u64).rev() {
        black_box(93f32);
    }
    put(1);
}
pub fn run() {
    body();
}
