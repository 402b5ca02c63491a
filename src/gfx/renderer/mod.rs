//! Erasing and drawing a frame's sprites.

pub(super) mod backdrop;
mod flat;
mod loads;
mod saved;
mod stamped;
mod tiled;

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

use super::canvas::{Canvas, OWNER, Ticket};
use super::format::{Format, column_of};
use super::kernels::address::TARGET;
use super::scroll::{Scenery, ScrollView};
use super::sprite::{Sprite, fine};
use super::tiles::grid::GRID;
use crate::interrupt;
use crate::rt::In;
pub use backdrop::Backdrop;
pub use flat::Flat;
use loads::Outlook;
pub(crate) use loads::prepare_for_load;
pub use saved::Saved;
pub use stamped::Stamped;
pub use tiled::Tiled;

/// Draws up to `N` sprites a frame, and erases them when their buffer is next drawn on.
///
/// The backdrop `B` says how: [`Flat`], [`Saved`], [`Tiled`] or [`Stamped`]. With two buffers nothing flickers or
/// tears, however long a frame takes. With one, set `BUFFERS` to 1 to save memory, and begin when the
/// beam leaves the picture: all drawing must be done before it comes back.
///
/// ```no_run
/// use rustrad::gfx::{Flat, Mode0, Picture, Renderer, Screen, Sprite, sprite};
///
/// static BALL: Sprite<Mode0, Flat> = sprite!(Mode0, compiled, Picture::from_art(&["11", "11"]));
///
/// let mut screen = Screen::<Mode0>::double();
/// let mut renderer = Renderer::<Mode0, Flat, 8>::new(Flat(0));
/// for x in 0.. {
///     let mut canvas = screen.canvas();
///     let mut frame = renderer.begin(&mut canvas);
///     frame.draw(&BALL, x, 100);
///     rustrad::frame::wait();
///     screen.flip();
/// }
/// ```
pub struct Renderer<F: Format, B: Backdrop<F>, const N: usize, const BUFFERS: usize = 2> {
    backdrop: B,
    /// The owner's turn that the lists are from. While it is 0, they hold nothing.
    turn: u16,
    /// If `turn` is `AFTER_LOADS`: the owner's turn, and the count of loads.
    loaded_turn: MaybeUninit<(u16, u32)>,
    outlooks: [Outlook; BUFFERS],
    lists: MaybeUninit<[B::List<N>; BUFFERS]>,
    guard: B::Guard,
}

impl<F: Format, B: Backdrop<F>, const N: usize, const BUFFERS: usize> Renderer<F, B, N, BUFFERS> {
    /// A renderer with nothing to erase yet.
    pub const fn new(backdrop: B) -> Self {
        const {
            assert!(N <= 255, "a renderer draws 255 sprites at most");
            assert!(matches!(BUFFERS, 1 | 2), "a screen has 1 or 2 buffers");
        }
        Self {
            backdrop,
            turn: 0,
            loaded_turn: MaybeUninit::uninit(),
            outlooks: [Outlook::Doomed; BUFFERS],
            lists: MaybeUninit::uninit(),
            guard: B::GUARD,
        }
    }

    /// Erases the sprites that were last drawn on the canvas's buffer, and starts its next frame.
    /// Those that were drawn on another view are forgotten.
    pub fn begin<'a>(&'a mut self, canvas: &'a mut Canvas<'_, F>) -> Frame<'a, F, B> {
        canvas.check();
        let is_second = self.erase_still(TARGET.origin.read());
        // SAFETY: it is this renderer's.
        unsafe { self.frame(is_second, canvas.ticket) }
    }

    /// As [`begin`](Self::begin), on a view that scrolls: it erases, and only then lets the view draw
    /// its new edges and the cells that have changed, which may lie under the old sprites.
    pub fn begin_scrolled<'a, S: Scenery<Format = F>>(
        &'a mut self,
        view: &'a mut ScrollView<S>,
    ) -> Frame<'a, F, B> {
        const {
            assert!(
                !(B::NEEDS_GRID && S::SKEWS),
                "a view that moves by two pixels needs the backdrop `Saved`"
            );
        }
        self.start_scrolled(view);
        if B::AHEAD {
            interrupt::wait_for_picture();
        }
        let is_second = self.erase(view.announce());
        let (position, ticket) = view.catch_up_for_sprites();
        if !B::AHEAD {
            view.tidy();
        }
        self.backdrop.follow(position);
        // SAFETY: it is this renderer's.
        unsafe { self.frame(is_second, ticket) }
    }

    /// Forgets what was drawn, for when the screen has been cleared or painted over.
    pub fn forget(&mut self) {
        B::leave(&self.guard);
        self.turn = 0;
    }

    /// Changes the backdrop, and forgets what was drawn on the old one.
    pub fn set_backdrop(&mut self, backdrop: B) {
        self.forget();
        self.backdrop = backdrop;
    }

    fn is_second(address: u16) -> bool {
        BUFFERS == 2 && address & 0x4000 == 0
    }

    /// Erases the sprites of the buffer that holds `address`, and says whether its list is the second.
    fn erase(&mut self, address: u16) -> bool {
        let is_second = Self::is_second(address);
        // SAFETY: the lists are this renderer's, and are emptied before their first use in a turn.
        unsafe {
            if !self.is_up_to_date() {
                self.note_turn();
                B::take_over(&mut self.guard);
                B::empty(self.list(false));
                if BUFFERS == 2 {
                    B::empty(self.list(true));
                }
            }
            let list = self.list(is_second);
            self.backdrop.erase(&mut *list);
        }
        is_second
    }

    fn list(&mut self, is_second: bool) -> *mut B::List<N> {
        let first = self.lists.as_mut_ptr().cast::<B::List<N>>();
        if BUFFERS == 2 && is_second {
            first.wrapping_add(1)
        } else {
            first
        }
    }

    /// # Safety
    /// The list must have just been erased, and the view with this ticket have the screen.
    unsafe fn frame(&mut self, is_second: bool, ticket: Ticket) -> Frame<'_, F, B> {
        let has_front = GRID.front.get().is_some() && OWNER.is_playfield(TARGET.origin.read());
        OWNER.front_ticket.set(if has_front { ticket } else { 0 });
        let list = self.list(is_second);
        Frame {
            // SAFETY: the caller's promise.
            cursor: ManuallyDrop::new(unsafe { self.backdrop.open(&mut *list) }),
            ticket,
            format: PhantomData,
        }
    }
}

/// One frame of a [`Renderer`]. Later sprites cover earlier ones.
pub struct Frame<'a, F: Format, B: Backdrop<F> + 'a> {
    /// With nothing to drop, a frame's borrow ends at its last use.
    cursor: ManuallyDrop<B::Cursor<'a>>,
    ticket: Ticket,
    format: PhantomData<*const F>,
}

impl<F: Format, B: Backdrop<F>> Frame<'_, F, B> {
    /// As [`Canvas::draw`], and behind the foreground of the view's map. Once the renderer is full,
    /// further sprites are left out, since they could not be erased, and the harness warns.
    #[allow(clippy::collapsible_match, reason = "that would test the ticket twice")]
    pub fn draw(&mut self, sprite: &Sprite<F, B::Erase, In<'_>>, x: i16, y: i16) {
        let sprite = sprite.unbound();
        // SAFETY: the frame borrows its view, which is first seen to have kept the screen, and so to have
        // set the grid. A backdrop of its own way only makes a list, which is not drawn if the screen
        // changes hands. A ticket has a bit set, which lets a program with no foreground drop that part.
        unsafe {
            core::hint::assert_unchecked(self.ticket != 0);
            match sprite.any_blit() {
                None => {}
                Some(blit) if OWNER.front_ticket.get() == self.ticket => {
                    if GRID.is_near_front::<F>(&blit.extent, x) {
                        return Self::draw_and_cover(sprite, x, y, &mut self.cursor);
                    }
                }
                Some(_) => OWNER.check(self.ticket),
            }
            B::draw(&mut self.cursor, sprite, x, y);
        }
    }

    /// As [`draw`](Self::draw), but over the foreground.
    pub fn draw_in_front(&mut self, sprite: &Sprite<F, B::Erase, In<'_>>, x: i16, y: i16) {
        OWNER.check(self.ticket);
        // SAFETY: the frame borrows its view, which has kept the screen.
        unsafe { B::draw(&mut self.cursor, sprite.unbound(), x, y) }
    }

    /// As [`Canvas::draw_fine`].
    pub fn draw_fine<const N: usize>(
        &mut self,
        shifts: &[Sprite<F, B::Erase, In<'_>>; N],
        x: i16,
        y: i16,
    ) {
        self.draw(fine(shifts, x), x, y);
    }

    /// # Safety
    /// The frame's view must have the screen, and its playfield be the canvas.
    #[inline(never)] // Other sprites then need nothing kept while they are drawn.
    unsafe fn draw_and_cover(
        sprite: &Sprite<F, B::Erase>,
        x: i16,
        y: i16,
        cursor: &mut B::Cursor<'_>,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            B::draw(cursor, sprite, x, y);
            if let (Some(cover), Some(blit)) = (GRID.front.get(), sprite.any_blit()) {
                cover(&blit.extent, column_of::<F>(x), y);
            }
        }
    }
}
