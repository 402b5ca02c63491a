//! Erasing by putting back what was saved. `asm/gfx/saving/records.asm` explains the records.

use core::mem::{MaybeUninit, offset_of};

use super::backdrop::Backdrop;
use super::loads;
use crate::gfx::format::Format;
use crate::gfx::kernels::address::TARGET;
use crate::gfx::kernels::saving;
use crate::gfx::sprite::erase::{Sealed, Way};
use crate::gfx::sprite::held::Saver;
use crate::gfx::sprite::saver::LEFT;
use crate::gfx::sprite::{Erase, Sprite};
use crate::rt::far::{self, Restore};
use crate::z80_asm;

/// Any backdrop at all. What lies under each sprite is saved as it is drawn, and put back.
///
/// Each of the renderer's `N` places has room for a sprite of `BYTES` bytes. A larger one takes
/// several places, and one that is wholly off the canvas takes none.
///
/// A place takes `BYTES + 16` bytes in each buffer. Give the sprites' type the same `BYTES`. Outside a
/// renderer use a plain `Sprite<F>`, since a canvas draws this type as slowly as a clipped sprite.
#[derive(Clone, Copy, Debug)]
pub struct Saved<const BYTES: usize = 64>;

#[repr(C, align(2))]
struct Place<const BYTES: usize>([u8; BYTES], [u8; saving::OVERHEAD]);

/// One buffer's records, which grow down from `end`. `erase` and `open` know the order of the fields.
#[repr(C)]
pub struct Records<const BYTES: usize, const N: usize> {
    /// The newest, and `end`, at the addresses that they had then: a renderer may move between frames.
    top: *mut u16,
    bottom: *mut u16,
    /// The high byte of the canvas's bank.
    bank: u8,
    spare: MaybeUninit<[u16; saving::SPARE / 2]>,
    places: [MaybeUninit<Place<BYTES>>; N],
    end: MaybeUninit<u16>,
}

// SAFETY: its pointers are used only for the distance between them.
unsafe impl<const BYTES: usize, const N: usize> Send for Records<BYTES, N> {}
// SAFETY: as above.
unsafe impl<const BYTES: usize, const N: usize> Sync for Records<BYTES, N> {}

impl<const BYTES: usize> Sealed for Saved<BYTES> {}

impl<const BYTES: usize> Erase for Saved<BYTES> {
    type Body = Saver;
    const WAY: Way = Way::Saved {
        place_bytes: size_of::<Place<BYTES>>(),
    };
}

impl<F: Format, const BYTES: usize> Backdrop<F> for Saved<BYTES> {
    type Erase = Self;
    type List<const N: usize> = Records<BYTES, N>;
    type Cursor<'a> = ();
    type Guard = ();

    const GUARD: () = ();

    unsafe fn empty<const N: usize>(list: *mut Records<BYTES, N>) {
        // SAFETY: the caller's promise.
        unsafe {
            (&raw mut (*list).top).write(core::ptr::null_mut());
            (&raw mut (*list).bottom).write(core::ptr::null_mut());
            (&raw mut (*list).bank).write(0);
        }
    }

    unsafe fn erase<const N: usize>(&self, list: &mut Records<BYTES, N>) {
        let list = &raw mut *list;
        // SAFETY: the caller's promise.
        unsafe { run_records(list.cast(), end_of(list)) }
    }

    fn bank_of<const N: usize>(list: &Records<BYTES, N>) -> u16 {
        u16::from(list.bank) << 8
    }

    unsafe fn open<const N: usize>(&self, list: &mut Records<BYTES, N>) {
        let list = &raw mut *list;
        LEFT.set(N as u8);
        // SAFETY: the frame borrows the list for as long as these addresses are used.
        unsafe {
            z80_asm!(
                ";banks resident offscreen shallow no-calls no-stores", "ld (__saving_from+2),hl",
                "ld (__saving_to+2),hl",
                "ld (hl),e : inc l : ld (hl),d : inc hl",
                "ld (hl),e : inc l : ld (hl),d : inc hl",
                "ld a,({target}+1) : and &C0 : ld (hl),a",
                inout("hl") list => _,
                in("de") end_of(list),
                out("a") _,
                target = sym TARGET,
            );
        }
    }

    unsafe fn draw((): &mut (), sprite: &Sprite<F, Self>, x: i16, y: i16) {
        // SAFETY: the caller's promise.
        unsafe {
            match loads::records_must_last() {
                true => sprite.body.draw_lasting::<F>(x, y),
                false => sprite.body.draw::<F>(x, y),
            }
        }
    }
}

fn end_of<const BYTES: usize, const N: usize>(list: *mut Records<BYTES, N>) -> *mut u16 {
    list.wrapping_byte_add(offset_of!(Records<BYTES, N>, end))
        .cast()
}

far::scope! {
    /// # Safety
    /// These must be the start and the `end` of some whole [`Records`].
    #[cfg_attr(not(cpc_banks), inline(always))]
    unsafe fn run_records(list: *mut u8, end: *mut u16) {
        let _restore = Restore::with_screen();
        // SAFETY: the records are whole, and restore only what they saved.
        unsafe {
            z80_asm!(
                "ld c,(hl) : inc l : ld b,(hl) : inc hl",
                "ld a,c : sub (hl) : ld c,a : inc l",
                "ld a,b : sbc a,(hl) : ld b,a : inc hl",
                "ld a,(hl) : add a,8 : ld ixl,a",
                "ex de,hl",
                "ld (hl),lo(__saving_erased)",
                "inc l",
                "ld (hl),hi(__saving_erased)",
                "dec l",
                "add hl,bc",
                "call __saving_erase",
                inout("hl") list => _,
                inout("de") end => _,
                out("a") _,
                out("bc") _,
                out("ix") _,
                out("iy") _,
            );
        }
    }
}
