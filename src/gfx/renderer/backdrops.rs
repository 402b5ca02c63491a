//! What lies behind the sprites, and so how they are erased.

use core::mem::MaybeUninit;

use crate::gfx::background::{Place, Saver, Store};
use crate::gfx::canvas::Span;
use crate::gfx::format::{Format, column_of, solid};
use crate::gfx::kernels::address::{TARGET, find};
use crate::gfx::kernels::{Fill, Kernel, memory, twice};
use crate::gfx::sprite::{Blit, Sprite};
use crate::gfx::tiles::{Block, Map};

/// What a [`Sprite`] carries so that it can be erased: [`Flat`], [`Saved`], or `()` for nothing.
pub trait Erase: sealed::Sealed + 'static {
    #[doc(hidden)]
    type Kernels: Copy;
}

/// An eraser's kernels for one size.
pub trait KernelsFor<F: Format, const W: usize, const H: usize>: Erase {
    const KERNELS: Self::Kernels;
}

/// How a [`Renderer`](super::Renderer) erases: [`Flat`], [`Saved`] or [`Tiled`].
pub trait Backdrop<F: Format>: sealed::Sealed {
    /// The second parameter of the sprites that it draws.
    type Erase: Erase;

    /// What is remembered of each sprite.
    #[doc(hidden)]
    type Patch;

    /// Draws on the current canvas, and fills in the patch.
    #[doc(hidden)]
    fn draw(
        &self,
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

mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for () {}

impl Erase for () {
    type Kernels = ();
}

impl<F: Format, const W: usize, const H: usize> KernelsFor<F, W, H> for () {
    const KERNELS: () = ();
}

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

impl sealed::Sealed for Flat {}

impl Erase for Flat {
    type Kernels = Fill;
}

impl<F: Format, const W: usize, const H: usize> KernelsFor<F, W, H> for Flat {
    const KERNELS: Fill = memory::solid_box::<F, W, H>;
}

impl<F: Format> Backdrop<F> for Flat {
    type Erase = Self;
    type Patch = FlatPatch;

    #[inline(always)]
    fn draw(&self, patch: &mut MaybeUninit<FlatPatch>, sprite: &Sprite<F, Self>, x: i16, y: i16) {
        draw_flat(patch, sprite, x, y);
    }

    #[inline(always)]
    unsafe fn erase(&self, patches: &[FlatPatch]) {
        let bytes = twice(solid::<F>(self.0));
        for patch in patches {
            if let Some(fill) = patch.fill {
                // SAFETY: the address is on a screen, and the size is not 0 where it matters.
                unsafe { fill(patch.size, patch.address, bytes) }
            }
        }
    }
}

#[inline(never)]
fn draw_flat<F: Format>(
    patch: &mut MaybeUninit<FlatPatch>,
    sprite: &Sprite<F, Flat>,
    x: i16,
    y: i16,
) {
    let address = find::<F, false>(&sprite.blit.extent, x, y);
    if address == 0 {
        return draw_flat_cut::<F>(patch, &sprite.blit, x, y);
    }
    patch.write(FlatPatch {
        fill: Some(sprite.eraser),
        address,
        size: 0,
    });
    // SAFETY: the address is on the screen.
    unsafe { sprite.blit.stub.run(address) }
}

#[inline(never)]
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

/// Any backdrop at all. What lies under each sprite is saved, in `BYTES` bytes, and put back.
///
/// A sprite that is larger than that stops the build:
///
/// ```compile_fail,E0080
/// use rustrad::gfx::{Mode0, Picture, Saved, Sprite, sprite};
///
/// static BAR: Sprite<Mode0, Saved<2>> = sprite!(Mode0, masked, Picture::from_art(&["111111"]));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Saved<const BYTES: usize = 64>;

/// What lay under a sprite.
pub struct SavedPatch<const BYTES: usize> {
    restore: Kernel,
    store: Store<[u8; BYTES]>,
}

impl<const BYTES: usize> sealed::Sealed for Saved<BYTES> {}

impl<const BYTES: usize> Erase for Saved<BYTES> {
    type Kernels = Saver;
}

impl<F: Format, const W: usize, const H: usize, const BYTES: usize> KernelsFor<F, W, H>
    for Saved<BYTES>
{
    const KERNELS: Saver = {
        assert!(
            W * H <= BYTES,
            "this sprite has more bytes than its `Saved<BYTES>` has room for"
        );
        Saver::new::<F, W, H>()
    };
}

impl<F: Format, const BYTES: usize> Backdrop<F> for Saved<BYTES> {
    type Erase = Self;
    type Patch = SavedPatch<BYTES>;

    #[inline(never)]
    fn draw(&self, patch: &mut MaybeUninit<Self::Patch>, sprite: &Sprite<F, Self>, x: i16, y: i16) {
        let Sprite { blit, eraser, .. } = sprite;
        let store = &mut patch
            .write(SavedPatch {
                restore: eraser.restore,
                store: Store {
                    place: Place::Nowhere,
                    room: MaybeUninit::uninit(),
                },
            })
            .store;
        // SAFETY: the sprite's saver is for its size, which was checked against `BYTES`. The place
        // that it gives is the sprite's, on the screen.
        unsafe {
            store.place = eraser.save::<F>(store.bytes_mut(), &blit.extent, x, y);
            match &store.place {
                Place::Nowhere => {}
                Place::Whole(address) => blit.stub.run(*address),
                Place::Cut(area) => blit.draw_part::<F>(area),
            }
        }
    }

    #[inline(always)]
    unsafe fn erase(&self, patches: &[Self::Patch]) {
        // Last first, since a later sprite saved parts of the earlier ones.
        for patch in patches.iter().rev() {
            // SAFETY: `draw` filled the store for this kernel's size.
            unsafe { patch.store.restore::<F>(patch.restore) }
        }
    }
}

/// A backdrop that is a map. The tiles under each sprite are drawn again, so nothing is saved, and
/// it takes plain `Sprite<F>`s. Under a [`Scroller`](crate::gfx::Scroller) it follows the view.
#[derive(Debug)]
pub struct Tiled<'a, F: Format, const W: usize = 4>(pub Map<'a, F, W>);

impl<F: Format, const W: usize> sealed::Sealed for Tiled<'_, F, W> {}

impl<F: Format, const W: usize> Backdrop<F> for Tiled<'_, F, W> {
    type Erase = ();
    type Patch = Option<Block>;

    #[inline(never)]
    fn draw(&self, patch: &mut MaybeUninit<Option<Block>>, sprite: &Sprite<F>, x: i16, y: i16) {
        patch.write(cells_under(&self.0, &sprite.blit, x, y));
        sprite.blit.draw::<F>(x, y);
    }

    #[inline(always)]
    unsafe fn erase(&self, patches: &[Option<Block>]) {
        for block in patches.iter().flatten() {
            // SAFETY: the block is from this map.
            unsafe { self.0.draw_block(block) }
        }
    }

    fn follow(&mut self, column: u16, row: u16) {
        self.0 = self.0.at(column, row);
    }
}

/// Whole tiles are the fastest to draw, so the block grows to those, as far as the canvas goes.
#[inline(always)]
fn cells_under<F: Format, const W: usize>(
    map: &Map<'_, F, W>,
    blit: &Blit,
    x: i16,
    y: i16,
) -> Option<Block> {
    let (height, phase) = (TARGET.height.read(), TARGET.top.read() % 8);
    let width = blit.extent.width::<F>();
    let across = Span::clip(column_of::<F>(x), width, F::WIDTH_BYTES as u8)?;
    let down = Span::clip(y, blit.extent.height(), height)?;
    let first = across.start / W as u8;
    let last = (across.start + across.length - 1) / W as u8;
    let top = ((down.start + phase) & !7).saturating_sub(phase);
    let bottom = (((down.start + down.length - 1 + phase) | 7) - phase).min(height - 1);
    map.block(first, last - first + 1, top, bottom - top + 1)
}
