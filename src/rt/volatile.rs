//! Memory that the interrupt and the main program both use.

use core::mem::transmute_copy;
use core::sync::atomic::{Ordering::SeqCst, compiler_fence};

use volatile_register::RW;

use super::interrupt::without_handler;
use crate::z80_asm;

/// A cell of which every access really reaches memory. A value of more than one byte can be torn
/// by the interrupt, so access those with interrupts off.
#[repr(transparent)]
pub(crate) struct Volatile<T: Copy>(RW<T>);

// SAFETY: there is one CPU, and this crate accesses cells wider than a byte only while the handler is held.
unsafe impl<T: Copy + Send> Sync for Volatile<T> {}

impl<T: Copy> Volatile<T> {
    pub const fn new(value: T) -> Self {
        // SAFETY: `RW<T>` is transparent over `T`; it only lacks a constructor.
        Self(unsafe { transmute_copy(&value) })
    }

    /// LLVM takes a volatile value apart, which is slow to build if it has thousands of parts, and
    /// may pass it through a second copy.
    const IS_LARGE: bool = cfg!(cpc) && size_of::<T>() > 8;

    /// Runs a plain access that the optimiser can neither foresee, move nor drop.
    fn exposed<R>(&self, access: impl FnOnce(*mut T) -> R) -> R {
        let value: *mut T = (&raw const self.0).cast_mut().cast();
        // SAFETY: it has no instructions.
        unsafe { z80_asm!("", in("hl") value) };
        let result = access(value);
        compiler_fence(SeqCst);
        result
    }

    pub fn read(&self) -> T {
        if Self::IS_LARGE {
            // SAFETY: `RW<T>` is a cell that is transparent over `T`.
            return self.exposed(|cell| unsafe { cell.read() });
        }
        self.0.read()
    }

    pub fn write(&self, value: T) {
        if Self::IS_LARGE {
            // SAFETY: as in `read`.
            return self.exposed(|cell| unsafe { cell.write(value) });
        }
        // SAFETY: this is plain RAM, so a write has no effect but its own.
        unsafe { self.0.write(value) }
    }
}

/// A value shared between the interrupt and the main program. Neither ever sees it half written.
///
/// ```
/// use rustrad::interrupt::Shared;
///
/// static TICKS: Shared<u16> = Shared::new(0);
///
/// TICKS.update(|ticks| ticks + 1); // in the handler
/// assert_eq!(TICKS.replace(0), 1); // in the main program
/// ```
pub struct Shared<T: Copy>(Volatile<T>);

impl<T: Copy> Shared<T> {
    /// One instruction moves a byte, so nothing can come between.
    const IS_ATOMIC: bool = cfg!(cpc) && size_of::<T>() == 1;

    /// A cell that holds `value`.
    pub const fn new(value: T) -> Self {
        Self(Volatile::new(value))
    }

    /// The value.
    pub fn get(&self) -> T {
        if Self::IS_ATOMIC {
            self.0.read()
        } else {
            without_handler(|| self.0.read())
        }
    }

    /// Stores a value.
    pub fn set(&self, value: T) {
        if Self::IS_ATOMIC {
            self.0.write(value);
        } else {
            without_handler(|| self.0.write(value));
        }
    }

    /// Stores a value and returns the old one, with no interrupt between.
    pub fn replace(&self, value: T) -> T {
        without_handler(|| {
            let old = self.0.read();
            self.0.write(value);
            old
        })
    }

    /// Changes the value, with no interrupt between reading and writing it.
    pub fn update(&self, change: impl FnOnce(T) -> T) {
        without_handler(|| self.0.write(change(self.0.read())));
    }
}
