// The first of each two stores is dropped. It hides an array or a field of the static, which must be the right one.
#[derive(Clone, Copy)]
#[repr(C)]
struct T1([u8; 2], u16);
#[derive(Clone, Copy)]
#[repr(C)]
struct T2([u16; 4], [u16; 3], T1, u16, T1);
static G1: Global<T2> = Global(Cell::new(T2([1, 2, 3, 4], [5, 6, 7], T1([8, 9], 10), 11, T1([12, 13], 14))));
static G2: Global<(u16, u16)> = Global(Cell::new((1, 2)));
fn g1() -> &'static mut T2 {
    unsafe { &mut *G1.0.as_ptr() }
}
#[inline(never)]
fn at_index(v1: u8, mut v2: u16) {
    g1().1[v1 as usize & 1] = v2;
    v2 = v2.rotate_left(3) ^ 77;
    g1().1[v1 as usize & 1] = v2 + 1;
    v1.show();
}
#[inline(never)]
fn backwards(mut v1: u16, v2: u8) {
    for v3 in g1().0[v2 as usize & 1..].iter_mut().rev() {
        (*v3) = v1;
        v1 = v1.rotate_left(3) ^ 77;
        (*v3) = v1 + 5;
    }
    v1.show();
}
#[inline(never)]
fn chosen(v1: bool, mut v2: u16) {
    let v3: &mut T1 = if v1 { &mut g1().2 } else { &mut g1().4 };
    v3.1 = v2;
    v2 = v2.rotate_left(3) ^ 77;
    v3.1 = v2 + 1;
    v2.show();
}
#[inline(never)]
fn lone(v1: u8, mut v2: u16) {
    let v3: &mut T1 = &mut core::slice::from_mut(&mut g1().2)[v1 as usize];
    v3.1 = v2;
    v2 = v2.rotate_left(3) ^ 77;
    v3.1 = v2 + 1;
    v2.show();
}
#[inline(never)]
fn split(mut v1: u16) {
    unsafe { (*G2.0.as_ptr()).1 += v1 };
    v1 = v1.rotate_left(3) ^ 77;
    unsafe { (*G2.0.as_ptr()).0 += v1 };
    unsafe { (*G2.0.as_ptr()).1 ^= v1 };
    v1.show();
}
#[inline(never)]
fn split_for_good(mut v1: u16) {
    unsafe { (*G2.0.as_ptr()).1 = v1 };
    v1 = v1.rotate_left(3) ^ 77;
    if v1 == 9 {
        v1.show();
        unsafe { (*G2.0.as_ptr()).1 = 1 };
    } else {
        unsafe { (*G2.0.as_ptr()).1 = v1 };
    }
    v1.show();
}
pub fn run() {
    begin(1, 0);
    at_index(black_box(1), black_box(100));
    backwards(black_box(200), black_box(1));
    chosen(black_box(true), black_box(300));
    chosen(black_box(false), black_box(400));
    lone(black_box(0), black_box(500));
    split(black_box(600));
    split_for_good(black_box(700));
    split(black_box(800));
    black_box(g1());
}
