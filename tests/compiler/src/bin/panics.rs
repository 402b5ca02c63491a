//! Panics of many kinds in one function. The comment on each line is the reason to be reported.

#![no_std]
#![no_main]

use core::cell::RefCell;
use core::hint::black_box;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The test sets this. At zero, the start-up code would clear it again.
#[unsafe(no_mangle)]
static CASE: AtomicU8 = AtomicU8::new(u8::MAX);

#[cold]
#[inline(never)]
fn give_up(code: u8) -> ! {
    panic!("gave up with {code}") // 12: gave up with {}
}

#[inline(never)]
fn try_all(case: u8, bytes: &[u8], text: &str, cell: &RefCell<u8>) -> u8 {
    let when = |wanted: u8| usize::from(case == wanted);
    let mut sum = bytes[9 * when(0)]; // 0: index out of bounds
    sum ^= bytes[9 * when(1)]; // 1: index out of bounds
    sum ^= 100 / (case ^ 2); // 2: attempt to divide by zero
    sum ^= bytes[..9 * when(3)].len() as u8; // 3: range out of bounds for a slice
    sum ^= text[when(4)..].len() as u8; // 4: range out of bounds for a string, or inside a character
    sum ^= bytes.get(9 * when(5)).unwrap(); // 5: called `Option::unwrap()` on a `None` value
    sum ^= u8::try_from(256 * when(6)).expect("a byte"); // 6: a byte
    assert!(case != 7); // 7: assertion failed: case != 7
    assert_ne!(case, 8); // 8: assertion failed
    let reader = (case == 9).then(|| cell.borrow());
    *black_box(cell).borrow_mut() = sum; // 9: RefCell already borrowed
    drop(reader);
    match case {
        10 => panic!("sum {sum:>4} is \"wrong\""), // 10: sum {} is "wrong"
        11 => unreachable!(),                      // 11: internal error: entered unreachable code
        12 => give_up(sum),
        _ => sum,
    }
}

#[rustrad::entry]
fn main() -> ! {
    let (case, cell) = (black_box(&CASE).load(Relaxed), RefCell::new(0));
    rustrad::debug::exit(try_all(case, black_box(&[1, 2]), black_box("é"), &cell))
}
