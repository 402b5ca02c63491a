//! What lies behind the sprites, and so how they are erased.

use core::mem::MaybeUninit;
use core::slice::IterMut;

use crate::debug;
use crate::gfx::format::Format;
use crate::gfx::scroll::Position;
use crate::gfx::sprite::erase::Sealed;
use crate::gfx::sprite::{Erase, Sprite};

/// How a [`Renderer`](super::Renderer) erases: [`Flat`](super::Flat), [`Saved`](super::Saved) or [`Tiled`](super::Tiled).
pub trait Backdrop<F: Format>: Sealed {
    /// The second parameter of the sprites that it draws.
    type Erase: Erase;

    /// What is remembered of up to `N` sprites on one buffer.
    #[doc(hidden)]
    type List<const N: usize>;

    /// What a frame needs to add to a list.
    #[doc(hidden)]
    type Cursor<'a>
    where
        Self: 'a;

    /// What a renderer drops as it ends. A `Drop` of the renderer's own would prolong its backdrop's borrows.
    #[doc(hidden)]
    type Guard;
    #[doc(hidden)]
    const GUARD: Self::Guard;

    /// Told that its renderer starts afresh on a view.
    #[doc(hidden)]
    fn take_over(_guard: &mut Self::Guard) {}

    /// Told that its renderer forgets what it drew.
    #[doc(hidden)]
    fn leave(_guard: &Self::Guard) {}

    /// Its frames are made while the last picture shows, and drawn later.
    #[doc(hidden)]
    const AHEAD: bool = false;

    /// It needs the scenery's tiles on the canvas's own grid.
    #[doc(hidden)]
    const NEEDS_GRID: bool = false;

    /// # Safety
    /// `list` must be writable. It may be uninitialised.
    #[doc(hidden)]
    unsafe fn empty<const N: usize>(list: *mut Self::List<N>);

    /// # Safety
    /// This backdrop must have made the list, since the screen last changed hands.
    #[doc(hidden)]
    unsafe fn erase<const N: usize>(&self, list: &mut Self::List<N>);

    /// The screen's bank that the list's records are for, if they keep one.
    #[doc(hidden)]
    fn bank_of<const N: usize>(_list: &Self::List<N>) -> u16 {
        0
    }

    /// Starts the list again, for a frame on the current canvas.
    ///
    /// # Safety
    /// As for `erase`.
    #[doc(hidden)]
    unsafe fn open<'a, const N: usize>(&'a self, list: &'a mut Self::List<N>) -> Self::Cursor<'a>;

    /// # Safety
    /// The cursor's canvas must still be the current one, and no other have been opened since.
    #[doc(hidden)]
    unsafe fn draw(cursor: &mut Self::Cursor<'_>, sprite: &Sprite<F, Self::Erase>, x: i16, y: i16);

    /// Told what is now at the top left of a view that scrolls.
    #[doc(hidden)]
    fn follow(&mut self, _position: Position) {}
}

pub fn report_full() {
    debug::misuse!("the renderer is full, so a sprite is left out; raise its N");
}

/// A list with a `P` for each sprite.
pub struct Patches<P, const N: usize> {
    used: u8,
    patches: [MaybeUninit<P>; N],
}

impl<P, const N: usize> Patches<P, N> {
    /// # Safety
    /// `list` must be writable.
    pub(super) unsafe fn empty(list: *mut Self) {
        // SAFETY: the caller's promise.
        unsafe { (&raw mut (*list).used).write(0) }
    }

    pub(super) fn used(&self) -> &[P] {
        // SAFETY: `Room::add` counts only the patches that have been filled in.
        unsafe {
            let patches = self.patches.get_unchecked(..self.used.into());
            patches.assume_init_ref()
        }
    }

    pub(super) fn open(&mut self) -> Room<'_, P> {
        self.used = 0;
        Room {
            used: &mut self.used,
            free: self.patches.iter_mut(),
        }
    }
}

/// The patches that a frame has not used yet.
pub struct Room<'a, P> {
    used: &'a mut u8,
    free: IterMut<'a, MaybeUninit<P>>,
}

impl<P> Room<'_, P> {
    /// # Safety
    /// `draw` must fill in the patch.
    pub(super) unsafe fn add(&mut self, draw: impl FnOnce(&mut MaybeUninit<P>)) {
        match self.free.next() {
            Some(patch) => {
                draw(patch);
                *self.used += 1;
            }
            None => report_full(),
        }
    }
}
