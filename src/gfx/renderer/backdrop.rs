//! What lies behind the sprites, and so how they are erased.

use core::mem::MaybeUninit;

use crate::gfx::format::Format;
use crate::gfx::sprite::Sprite;

/// What a [`Sprite`] carries so that it can be erased: [`Flat`](super::Flat), [`Saved`](super::Saved), or `()` for nothing.
pub trait Erase: sealed::Sealed + 'static {
    #[doc(hidden)]
    type Kernels: Copy;
}

/// An eraser's kernels for one size.
pub trait KernelsFor<F: Format, const W: usize, const H: usize>: Erase {
    const KERNELS: Self::Kernels;
}

/// How a [`Renderer`](super::Renderer) erases: [`Flat`](super::Flat), [`Saved`](super::Saved) or [`Tiled`](super::Tiled).
pub trait Backdrop<F: Format>: sealed::Sealed {
    /// The second parameter of the sprites that it draws.
    type Erase: Erase;

    /// What is remembered of each sprite.
    #[doc(hidden)]
    type Patch;

    /// What is worked out once for all the sprites of a frame.
    #[doc(hidden)]
    type Setting;

    /// For a frame on the current canvas.
    #[doc(hidden)]
    fn setting(&self) -> Self::Setting;

    /// Draws on the current canvas, and fills in the patch.
    ///
    /// # Safety
    /// The setting must be this backdrop's.
    #[doc(hidden)]
    unsafe fn draw(
        &self,
        setting: &Self::Setting,
        patch: &mut MaybeUninit<Self::Patch>,
        sprite: &Sprite<F, Self::Erase>,
        x: i16,
        y: i16,
    );

    /// # Safety
    /// This backdrop must have filled in the patches.
    #[doc(hidden)]
    unsafe fn erase(&self, patches: &[Self::Patch]);

    /// Told the cell of a scroller's map that is now at the top left.
    #[doc(hidden)]
    fn follow(&mut self, _column: u16, _row: u16) {}
}

pub(super) mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for () {}

impl Erase for () {
    type Kernels = ();
}

impl<F: Format, const W: usize, const H: usize> KernelsFor<F, W, H> for () {
    const KERNELS: () = ();
}
