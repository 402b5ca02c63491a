//! Sprites: pictures laid out for a kernel, and drawing them.

pub(super) mod blit;
pub(super) mod compile;
pub(super) mod erase;
mod form;
#[cfg_attr(cpc_banks, path = "far.rs")]
#[cfg_attr(not(cpc_banks), path = "near.rs")]
pub(super) mod held;
mod macros;
pub(super) mod noted;
mod overlap;
pub(super) mod plan;
pub(super) mod saver;
pub(super) mod stamp;
pub(super) mod tables;

use core::marker::PhantomData;

use super::canvas::Canvas;
use super::format::Format;
use super::kernels::sprites::TOUCHED;
use crate::rt::In;
pub use erase::Erase;
use erase::Way;
pub(super) use form::Form;
pub use held::Blit;
use held::Saver;
pub use overlap::Overlap;

/// A picture that is ready to draw, made by [`sprite!`](super::sprite).
///
/// Sprites of every size and method share this type, so an array of them can hold a game's frames.
/// `E` adds what a [`Renderer`](super::Renderer) needs to erase one: [`Flat`](super::Flat) or
/// [`Saved`](super::Saved). The last parameter is for one that lies [`In`] a pack.
#[repr(C)]
pub struct Sprite<F: Format, E: Erase = (), L = In<'static>> {
    pub(super) body: E::Body,
    format: PhantomData<(F, L)>,
}

// SAFETY: its pointers lead only to code and constants.
unsafe impl<F: Format, E: Erase> Sync for Sprite<F, E, In<'_>> {}
// SAFETY: as above.
unsafe impl<F: Format, E: Erase> Send for Sprite<F, E, In<'_>> {}

impl<F: Format, E: Erase> Clone for Sprite<F, E, In<'_>> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Format, E: Erase> Copy for Sprite<F, E, In<'_>> {}

impl<F: Format, E: Erase> core::fmt::Debug for Sprite<F, E, In<'_>> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Sprite({}x{})", self.width(), self.height())
    }
}

impl<F: Format, E: Erase> Sprite<F, E, In<'_>> {
    /// For the backdrops. Once a pack is loaded, no renderer uses a sprite's code or data to erase it: see
    /// `renderer/loads.rs`.
    pub(super) const fn unbound(&self) -> &Sprite<F, E> {
        // SAFETY: the two differ only in a lifetime.
        unsafe { &*(&raw const *self).cast() }
    }

    pub(super) const fn from_body(body: E::Body) -> Self {
        Self {
            body,
            format: PhantomData,
        }
    }

    pub(super) const fn any_blit(&self) -> Option<&Blit> {
        let offset = match E::WAY {
            Way::Plain | Way::Filled => 0,
            Way::Saved { .. } => core::mem::offset_of!(Saver, blit),
            Way::Own => return None,
        };
        // SAFETY: that is where each way's body has it.
        Some(unsafe { &*(&raw const self.body).byte_add(offset).cast() })
    }

    pub(super) const fn blit(&self) -> &Blit {
        const {
            assert!(
                !matches!(E::WAY, Way::Own),
                "this kind of sprite is only for its own renderer"
            );
        }
        self.any_blit().unwrap()
    }

    /// The width in pixels, rounded up to whole bytes.
    pub const fn width(&self) -> i16 {
        self.blit().extent.width::<F>() as i16 * F::PIXELS_PER_BYTE as i16
    }

    /// The height in lines.
    pub const fn height(&self) -> u8 {
        self.blit().extent.height()
    }
}

/// Which of a sprite's shifted frames puts it exactly at `x`.
pub(super) fn fine<F: Format, E: Erase, L, const N: usize>(
    shifts: &[Sprite<F, E, L>; N],
    x: i16,
) -> &Sprite<F, E, L> {
    const {
        assert!(
            N.is_power_of_two() && N <= F::PIXELS_PER_BYTE,
            "give one shifted frame for each pixel of a byte, or for each 2 or 4"
        );
    }
    let pixel = x as usize % F::PIXELS_PER_BYTE;
    &shifts[pixel / (F::PIXELS_PER_BYTE / N)]
}

impl<F: Format> Canvas<'_, F> {
    /// Draws a sprite with its top left corner at `x`, rounded down to a byte, and `y`.
    pub fn draw<E: Erase>(&mut self, sprite: &Sprite<F, E, In<'_>>, x: i16, y: i16) {
        self.check();
        match E::WAY {
            // SAFETY: that way has this body, and no frame is open on a canvas that is free to draw on.
            Way::Saved { .. } => unsafe {
                saver::draw_unsaved::<F>(&*(&raw const sprite.body).cast(), x, y)
            },
            _ => sprite.blit().draw::<F>(x, y),
        }
    }

    /// Draws a sprite exactly at `x`, from frames that are [`shifted`](super::Picture::shifted) by
    /// each pixel of a byte in turn. With half as many frames, it moves in steps of two pixels.
    pub fn draw_fine<E: Erase, const N: usize>(
        &mut self,
        shifts: &[Sprite<F, E, In<'_>>; N],
        x: i16,
        y: i16,
    ) {
        self.draw(fine(shifts, x), x, y);
    }

    /// Whether any sprite of the `sensing` method has covered a pixel other than pen 0 since this
    /// was last asked.
    pub fn touched(&mut self) -> bool {
        let touched = TOUCHED.read() != 0;
        TOUCHED.write(0);
        touched
    }
}
