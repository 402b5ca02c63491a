//! 90 KB in three functions, each larger than a bank: a long run, an interpreter and a chain of tests.
//!
//! What is assigned hundreds of times lies in an array, which LLVM takes apart. With a plain variable, rustc describes
//! each inlined `self` again at every store, and the IR has 700 MB.

#![no_std]
#![no_main]

#[macro_use]
mod each;
mod noise;

use core::hint::black_box;

use compiler_tests::show;
use noise::noise;
use rustrad::debug;

macro_rules! round {
    ($number:expr, ($a:ident, $b:ident, $cells:ident)) => {{
        const N: u32 = $number;
        $a[0] = ($a[0] ^ N.wrapping_mul(0x9E37_79B9)).wrapping_add($b[0].into());
        $b[0] = $b[0].rotate_left(N % 3 + 1) ^ ($a[0] >> 16) as u16;
        $cells[usize::from($b[0] as u8 % 64)] ^= $a[0] as u8;
    }};
}

#[inline(never)]
fn scramble(a: u32, b: u16, cells: &mut [u8; 64]) -> (u32, u16) {
    let (mut a, mut b) = ([a], [b]);
    each!(round: 0 1 2 3 4 5 6 7 8 9; (a, b, cells));
    (a[0], b[0])
}

macro_rules! orders {
    (($order:ident, $x:ident, $y:ident, $cells:ident) $($number:expr,)*) => {
        match $order {
            $(order if order == $number => {
                const N: u16 = $number;
                for cell in &mut $cells[N as usize % 50..][..N as usize % 7 + 3] {
                    *cell = cell.wrapping_add($x as u8) ^ N as u8;
                    $y = $y.wrapping_mul(N % 5 * 2 + 3).wrapping_add(u16::from(*cell));
                }
                if $y > N.wrapping_mul(251) {
                    $x = ($x ^ u32::from($y) << (N % 11)).wrapping_sub(u32::from(N) * 77_777);
                } else if $cells[N as usize % 64] == 0 {
                    continue;
                }
            })*
            _ => $y ^= 1,
        }
    };
}

#[inline(never)]
fn interpret(script: &[u8], cells: &mut [u8; 64]) -> (u32, u16) {
    let (mut x, mut y) = (1u32, 2u16);
    for &order in script {
        all!(orders (order, x, y, cells): 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
        y = y.swap_bytes();
    }
    (x, y)
}

macro_rules! test {
    ($number:expr, ($goal:ident, $luck:ident, $cells:ident)) => {{
        const N: u16 = $number;
        if $cells[N as usize % 64] > N as u8 {
            $luck[0] = $luck[0].wrapping_mul(3) ^ N;
            $cells[usize::from($luck[0] as u8 % 64)] =
                $cells[(N as usize * 7) % 64].wrapping_add(N as u8);
        }
        if $goal == N ^ ($luck[0] & 1) {
            return Some($luck[0] ^ N.wrapping_mul(911));
        }
    }};
}

#[inline(never)]
fn quest(goal: u16, cells: &mut [u8; 64]) -> Option<u16> {
    let mut luck = [goal];
    each!(test: 0 1 2 3 4 5 6 7; (goal, luck, cells));
    None
}

#[rustrad::entry]
fn main() -> ! {
    static SCRIPT: [u8; 900] = noise(2);
    let mut cells = black_box(const { noise(1) });
    for turn in 0..black_box(6) {
        show!(scramble(turn.into(), !turn, &mut cells));
        show!(interpret(&SCRIPT[usize::from(turn) * 100..], &mut cells));
        show!(quest(turn * 90, &mut cells), cells);
    }
    debug::exit(0)
}
