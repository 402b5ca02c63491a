//! Listing a picture's sprites while the last picture shows.

use core::marker::PhantomData;

use super::backdrop::Backdrop;
use super::{Frame, Renderer};
use crate::gfx::canvas::OWNER;
use crate::gfx::display::FIRST_BANK;
use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::gfx::kernels::address::TARGET;
use crate::gfx::kernels::ring;
use crate::gfx::scroll::{Scenery, ScrollView};
use crate::gfx::sprite::erase::{Sealed, Way};
use crate::gfx::sprite::held::{self, Stamp};
use crate::gfx::sprite::tables::{MASKS, Pages};
use crate::gfx::sprite::{Erase, Sprite};
use crate::rt::In;

/// A backdrop of pen 0, for sprites of the method `stamp`: the way to draw most sprites on one buffer.
///
/// A frame only lists its sprites, which it may do while the beam draws the last picture. That leaves
/// just the erasing and drawing, by [`Renderer::show`], for when the beam is away. The view must be
/// 64 bytes wide, and not scroll sideways. A program has one such renderer, of up to 22 sprites.
///
/// A stamp is clipped at the top and bottom, by pairs of lines. One that passes a side is left out,
/// and the harness warns.
///
/// ```no_run
/// # use rustrad::gfx::{Mode0, Picture, Renderer, Screen, Sprite, Stamped, sprite};
/// # use rustrad::{frame, interrupt::Band};
/// static DART: Sprite<Mode0<64>, Stamped> = sprite!(Mode0<64>, stamp, Picture::from_art(&[".11.", "1221"]));
///
/// let mut screen = Screen::<Mode0<64>>::single();
/// let mut renderer = Renderer::<_, Stamped, 14, 1>::new(Stamped);
/// for y in -2..200 {
///     renderer.begin(&mut screen.canvas()).draw(&DART, 60, y);
///     frame::wait_for(Band::Line190);
///     renderer.show();
/// }
/// ```
///
/// Like a view, such a renderer cannot reach the interrupt:
///
/// ```compile_fail,E0277
/// # use rustrad::gfx::{Mode0, Renderer, Stamped};
/// fn share(_: impl Send) {}
/// share(Renderer::<Mode0<64>, Stamped, 14, 1>::new(Stamped));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Stamped;

/// `put.asm` cuts a stamp at the top or at the bottom, and not at both.
const LEAST_HEIGHT: u8 = 34;

/// How often a renderer has taken over the lists, which all such renderers share.
static TAKEOVERS: Global<u16> = Global::new(0);

/// Once their renderer is gone, stamps are part of the picture, and loading a pack leaves them. It has
/// the number of that renderer's last takeover.
pub struct Guard(u16);

impl Guard {
    fn leave_stamps(&self) {
        // On the host, threads could race to it.
        if cfg!(cpc) && self.0 == TAKEOVERS.get() {
            ring::SHOWN_IN.set(0);
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.leave_stamps();
    }
}

impl Sealed for Stamped {}

impl Erase for Stamped {
    type Body = Stamp;
    const WAY: Way = Way::Own;
}

impl<F: Format> Backdrop<F> for Stamped {
    type Erase = Self;
    /// The lists are statics, so the pointer keeps a renderer, which can `show` them, from the interrupt.
    type List<const N: usize> = PhantomData<*const ()>;
    type Cursor<'a> = ();
    type Guard = Guard;

    const GUARD: Guard = Guard(0);
    const AHEAD: bool = true;

    fn take_over(guard: &mut Guard) {
        guard.0 = TAKEOVERS.get().wrapping_add(1);
        TAKEOVERS.set(guard.0);
    }

    fn leave(guard: &Guard) {
        guard.leave_stamps();
    }

    unsafe fn empty<const N: usize>(_: *mut Self::List<N>) {
        ring::forget();
    }

    unsafe fn erase<const N: usize>(&self, _: &mut Self::List<N>) {}

    unsafe fn open<'a, const N: usize>(&'a self, _: &'a mut Self::List<N>) {
        let column = ring::WIDTH_BYTES as u16 - 1;
        assert!(
            TARGET.origin.read() & (FIRST_BANK | column) == FIRST_BANK
                && TARGET.height.read() >= LEAST_HEIGHT,
            "stamps need a playfield of one buffer and 34 lines or more, which has not scrolled sideways"
        );
        ring::open::<N>();
    }

    unsafe fn draw(_: &mut (), sprite: &Sprite<F, Self>, x: i16, y: i16) {
        // SAFETY: the list has been emptied, and opened.
        unsafe { held::put::<F>(&sprite.body, x, y) }
    }
}

impl<F: Format> Frame<'_, F, Stamped> {
    /// As [`draw`](Self::draw), but earlier stamps show where this one has pen 0. It then takes over
    /// twice as long to draw, so keep this for those that may overlap another.
    ///
    /// The sprite's method must be `maskable_stamp`. A plain `stamp` is drawn solid, and the harness warns.
    pub fn draw_masked(&mut self, sprite: &Sprite<F, Stamped, In<'_>>, x: i16, y: i16) {
        let end = ring::end_of_list();
        self.draw(sprite, x, y);
        if ring::end_of_list() != end {
            // SAFETY: the stamp has been added, and `Pages` start a page.
            unsafe { ring::mask(&const { &Pages(MASKS[F::MODE as usize]) }.0) }
        }
    }
}

impl<F: Format, const N: usize, const BUFFERS: usize> Renderer<F, Stamped, N, BUFFERS> {
    /// Erases the last picture's sprites to pen 0, and draws those of the frame that has been begun
    /// since, if any. Call it as the beam leaves the playfield.
    pub fn show(&mut self) {
        if self.turn != 0 && self.is_up_to_date() {
            // SAFETY: the lists were emptied as this turn was noted.
            unsafe { ring::redraw() };
            ring::SHOWN_IN.set(OWNER.turn.get());
        }
    }

    /// As [`show`](Self::show), on a view that scrolls: it also clears the lines that have left the playfield,
    /// and draws those that have come at its bottom.
    pub fn show_scrolled<S: Scenery<Format = F>>(&mut self, view: &mut ScrollView<S>) {
        if view.scenery().tidies_playfield() {
            view.tidy();
        }
        self.show();
        view.tidy();
    }
}
