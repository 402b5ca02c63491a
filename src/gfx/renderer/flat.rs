//! Erasing by filling.

use core::mem::MaybeUninit;

use super::backdrop::{Backdrop, Patches, Room};
use crate::gfx::format::{Format, column_of, solid};
use crate::gfx::kernels::address::find;
use crate::gfx::kernels::{Fill, memory, twice};
use crate::gfx::sprite::erase::{Filler, Sealed, Way};
use crate::gfx::sprite::{Blit, Erase, Sprite};

/// A backdrop of one pen. Sprites are erased by filling their rectangles, which is the fastest way.
#[derive(Clone, Copy, Debug)]
pub struct Flat(pub u8);

/// A rectangle to fill, if any.
pub struct FlatPatch {
    fill: Option<Fill>,
    address: u16,
    /// Set only for the kernel that takes any size.
    size: u16,
}

impl Sealed for Flat {}

impl Erase for Flat {
    type Body = Filler;
    const WAY: Way = Way::Filled;
}

impl<F: Format> Backdrop<F> for Flat {
    type Erase = Self;
    type List<const N: usize> = Patches<FlatPatch, N>;
    type Cursor<'a> = Room<'a, FlatPatch>;
    type Guard = ();

    const GUARD: () = ();

    unsafe fn empty<const N: usize>(list: *mut Self::List<N>) {
        // SAFETY: the caller's promise.
        unsafe { Patches::empty(list) }
    }

    unsafe fn erase<const N: usize>(&self, list: &mut Self::List<N>) {
        let bytes = twice(solid::<F>(self.0));
        for patch in list.used() {
            if let Some(fill) = patch.fill {
                // SAFETY: the address is on a screen, and the size is not 0 where it matters.
                unsafe { fill(patch.size, patch.address, bytes) }
            }
        }
    }

    unsafe fn open<'a, const N: usize>(&'a self, list: &'a mut Self::List<N>) -> Self::Cursor<'a> {
        list.open()
    }

    unsafe fn draw(room: &mut Self::Cursor<'_>, sprite: &Sprite<F, Self>, x: i16, y: i16) {
        // SAFETY: it fills in the patch.
        unsafe { room.add(|patch| draw_flat(patch, sprite, x, y)) }
    }
}

fn draw_flat<F: Format>(
    patch: &mut MaybeUninit<FlatPatch>,
    sprite: &Sprite<F, Flat>,
    x: i16,
    y: i16,
) {
    let address = find::<F, false>(&sprite.body.blit.extent, x, y);
    if address == 0 {
        return draw_flat_cut::<F>(patch, &sprite.body.blit, x, y);
    }
    patch.write(FlatPatch {
        fill: Some(sprite.body.fill),
        address,
        size: 0,
    });
    // SAFETY: the address is on the screen.
    unsafe { sprite.body.blit.run(address) }
}

fn draw_flat_cut<F: Format>(patch: &mut MaybeUninit<FlatPatch>, blit: &Blit, x: i16, y: i16) {
    let patch = patch.write(FlatPatch {
        fill: None,
        address: 0,
        size: 0,
    });
    if let Some(area) = blit.area::<F>(column_of::<F>(x), y) {
        *patch = FlatPatch {
            fill: Some(memory::fill::<F>),
            address: area.address,
            size: area.size(),
        };
        // SAFETY: the area was just clipped from this sprite.
        unsafe { blit.draw_part::<F>(&area) }
    }
}
