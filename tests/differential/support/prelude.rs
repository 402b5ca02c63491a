// What every generated program may use, on both sides. `put` outputs one byte.

use core::cell::Cell;
use core::hint::black_box;
use core::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

trait Show: Copy {
    fn show(self);
}

macro_rules! show_integers {
    ($($whole:ty: $half:ty),*) => {$(
        impl Show for $whole {
            #[inline(never)]
            fn show(self) {
                (self as $half).show();
                ((self >> <$half>::BITS) as $half).show();
            }
        }
    )*};
}
show_integers!(u16: u8, u32: u16, u64: u32, u128: u64);

macro_rules! show_as {
    ($($from:ty: $to:ty),*) => {$(
        impl Show for $from {
            #[inline]
            fn show(self) {
                (self as $to).show();
            }
        }
    )*};
}
show_as!(bool: u8, i8: u8, i16: u16, i32: u32, i64: u64, i128: u128);

impl Show for u8 {
    #[inline]
    fn show(self) {
        put(self);
    }
}

/// The sign and payload of a NaN differ between machines.
trait Tame {
    fn tame(self) -> Self;
}

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Tame for $float {
            fn tame(self) -> Self {
                if self.is_nan() { 12.34 } else { self }
            }
        }
        impl Show for $float {
            #[inline(never)]
            fn show(self) {
                self.tame().to_bits().show();
            }
        }
    )*};
}
floats!(f32, f64);

impl<T: Show, const N: usize> Show for [T; N] {
    #[inline]
    fn show(self) {
        show_all(&self);
    }
}

#[inline(never)]
fn show_all<T: Show>(items: &[T]) {
    for item in items {
        item.show();
    }
}

impl<T: Show> Show for Option<T> {
    fn show(self) {
        match self {
            Some(value) => value.show(),
            None => put(0xA5),
        }
    }
}

impl<A: Show, B: Show> Show for (A, B) {
    fn show(self) {
        self.0.show();
        self.1.show();
    }
}

/// A variable in static memory.
struct Global<T>(Cell<T>);

// SAFETY: the programs have one thread and no interrupts.
unsafe impl<T> Sync for Global<T> {}

fn either<T>(first: bool, a: T, b: T) -> T {
    if first { a } else { b }
}

#[inline(never)]
fn apply<A, R>(function: &mut dyn FnMut(A) -> R, argument: A) -> R {
    function(argument)
}

#[inline(never)]
fn twice<A: Copy, R>(mut function: impl FnMut(A) -> R, argument: A) -> R {
    function(argument);
    function(argument)
}
