//! What `z80_asm!` calls on the host: functions that check each operand's type and cannot run.

#![allow(missing_docs, reason = "only the macro names these")]

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit an 8-bit Z80 register",
    note = "a, b, c, d, e, h and l take `u8` or `i8`; cast the value, or name a pair"
)]
pub trait Byte {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not fit a Z80 register pair",
    note = "bc, de, hl, ix and iy take 16-bit integers, `usize` and thin pointers"
)]
pub trait Word {}

#[diagnostic::on_unimplemented(message = "a `const` operand must be an integer, not `{Self}`")]
pub trait Integer: Copy {}

macro_rules! implement {
    ($marker:ident: $($integer:ty),*) => { $(impl $marker for $integer {})* };
}

implement!(Byte: u8, i8);
implement!(Word: u16, i16, usize, isize);
implement!(Integer: u8, i8, u16, i16, u32, i32, u64, i64, usize, isize);
impl<T> Word for *const T {}
impl<T> Word for *mut T {}
impl<T> Word for &T {}
impl<T> Word for &mut T {}

pub const fn constant(_: impl Integer) {}

pub fn byte_in(_: impl Byte) {}

pub fn word_in(_: impl Word) {}

#[track_caller]
pub fn byte_out<T: Byte>() -> T {
    refuse()
}

#[track_caller]
pub fn word_out<T: Word>() -> T {
    refuse()
}

/// # Safety
/// Always safe; it is `unsafe` so that the host asks for the block that the CPC build needs.
#[track_caller]
pub unsafe fn run() {
    refuse()
}

/// # Safety
/// As for [`run`].
#[track_caller]
pub unsafe fn run_forever() -> ! {
    refuse()
}

#[track_caller]
fn refuse() -> ! {
    panic!("Z80 code cannot run on the host; use `cargo cpc run`")
}
