// Seed 9979: LLVM loaded two fields as one vector.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct T2(u64, u64, u64);
impl Show for T2 { fn show(self) { self.0.show(); self.1.show(); self.2.show(); } }
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct T4(u64, u16, u16, u64, u16);
impl Show for T4 { fn show(self) { self.0.show(); self.1.show(); self.2.show(); self.3.show(); self.4.show(); } }
static G17: Global<[u16; 40]> = Global(Cell::new(const { let some = [0u16, 48527u16, 1u16, 15835u16, 32768u16, 40592u16, 10u16]; let (mut all, mut n) = ([some[0]; 40], 0); while n < 40 { all[n] = some[(n + n / 5 + n / 31) % 7]; n += 1; } all }));
#[inline(never)]
fn p12(v13: &mut T4, v14: &T2) -> bool {
    match ((*v13).1 & 7) + 0 {
        0 => {
            G17.0.as_array_of_cells()[(1u16 as usize & 31)].set(1u16);
            G17.0.as_array_of_cells()[(1u8 as usize & 31)].get().show();
        },
        1 => {
        },
        46495 => {
        },
        2 => {
            (*v13).4 = ((*v14).2 as u16).midpoint(((*v14).1 as u16));
        },
        3..=5 => {
        },
        6 => {
        },
        _ => {
            (*v13).1 += (if ((*v14).2 > 72057594037927935u64) { (((*v14).0 as u8) as u16) } else { 1u16 });
        }
    }
    true
}
#[inline(never)]
fn body() {
    let mut v1: u16 = 1u16;
    let mut v5: T4 = black_box(T4(13924166958573975191u64, 196u16, 2u16, 1u64, 8u16));
    let mut v6: T2 = black_box(T2(2147483647u64, 127u64, 11u64));
    {
        let v18 = if p12(&mut ({ black_box(T4(3u64, 34u16, 4097u16, 3974504096024822490u64, 65532u16)) },).0, &v6) { &mut v5.4 } else { &mut v1 };
    }
}
pub fn run() {
    body();
}
