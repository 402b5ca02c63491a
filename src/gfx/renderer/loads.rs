//! What a pack's load does to the sprites that have been drawn, whose code may be in the last pack.
//!
//! Stamps are erased at once. Saved backgrounds cannot be: they lie in their renderers, which may have moved
//! since. So a view that scrolls forgets them and is drawn afresh, and on a still canvas their records
//! are made to last. In a program that has no packs, no code is left of this.

use super::{Backdrop, Renderer};
use crate::gfx::canvas::OWNER;
use crate::gfx::format::Format;
use crate::gfx::global::Global;
use crate::gfx::kernels::ring;
use crate::gfx::scroll::{self, Scenery, ScrollView};
use crate::gfx::sprite::Erase;
use crate::gfx::sprite::erase::Way;
use crate::gfx::sprite::saver::HAVE_CODE;

/// The packs that have been loaded.
static LOADS: Global<u32> = Global::new(0);
/// What a renderer has for its turn once it must count loads too. No view's turn is even.
const AFTER_LOADS: u16 = 2;

/// The latest frame of saved backgrounds is on a still canvas; and so was that before the first load.
static IS_STILL: Global<bool> = Global::new(false);
static WAS_STILL: Global<bool> = Global::new(false);
/// Some list has been made to last. A program that only scrolls is spared the code.
static ANY_LASTS: Global<bool> = Global::new(false);

/// What a load means to one buffer's list of saved backgrounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlook {
    /// It must be forgotten.
    Doomed,
    /// It can be erased without its sprites' code, though more slowly.
    Lasting,
    /// There has been one, so it must be.
    Outlasted,
}

/// # Safety
/// Only the main program may call it, before each load.
pub(crate) unsafe fn prepare_for_load() {
    // SAFETY: no pack has been loaded since they were drawn.
    unsafe { ring::erase_shown(OWNER.turn.get()) };
    if LOADS.get() == 0 {
        WAS_STILL.set(IS_STILL.get());
    }
    LOADS.set(LOADS.get().wrapping_add(1));
    scroll::note_stray_sprites();
}

/// Whether the open frame's records may not depend on their sprites' code.
pub(super) fn records_must_last() -> bool {
    IS_STILL.get() && LOADS.get() != 0
}

impl<F: Format, B: Backdrop<F>, const N: usize, const BUFFERS: usize> Renderer<F, B, N, BUFFERS> {
    const SAVES: bool = matches!(B::Erase::WAY, Way::Saved { .. });

    /// Whether the lists lead to their sprites' code, which may be in a pack.
    const KEEPS_CODE: bool = matches!(B::Erase::WAY, Way::Saved { .. } | Way::Own);

    fn minds_loads() -> bool {
        Self::KEEPS_CODE && LOADS.get() != 0
    }

    /// Whether the lists are from this turn, with no pack loaded since. Some view must have had the screen.
    pub(super) fn is_up_to_date(&self) -> bool {
        match Self::minds_loads() {
            true if self.turn != AFTER_LOADS => false,
            // SAFETY: it was written with that turn.
            true => (unsafe { self.loaded_turn.assume_init() }) == (OWNER.turn.get(), LOADS.get()),
            false => self.turn == OWNER.turn.get(),
        }
    }

    pub(super) fn note_turn(&mut self) {
        self.turn = OWNER.turn.get();
        if Self::minds_loads() {
            self.loaded_turn.write((self.turn, LOADS.get()));
            self.turn = AFTER_LOADS;
        }
    }

    /// As `erase`, for a frame on a still canvas.
    pub(super) fn erase_still(&mut self, address: u16) -> bool {
        if Self::SAVES {
            IS_STILL.set(true);
        }
        let lasts = Self::SAVES && LOADS.get() != 0;
        if lasts {
            ANY_LASTS.set(true);
            self.outlast_loads();
            let outlook = &mut self.outlooks[usize::from(Self::is_second(address))];
            HAVE_CODE.set(core::mem::replace(outlook, Outlook::Lasting) == Outlook::Lasting);
        }
        let is_second = self.erase(address);
        if lasts {
            HAVE_CODE.set(false);
        }
        is_second
    }

    /// Brings the lists up to date, if nothing but loads has happened to them.
    fn outlast_loads(&mut self) {
        let is_early = self.turn == OWNER.turn.get();
        if !is_early {
            if self.turn != AFTER_LOADS {
                return;
            }
            // SAFETY: it was written with that turn.
            let (turn, loads) = unsafe { self.loaded_turn.assume_init() };
            if turn != OWNER.turn.get() || loads == LOADS.get() {
                return;
            }
        }
        for index in 0..BUFFERS {
            let outlook = core::mem::replace(&mut self.outlooks[index], Outlook::Outlasted);
            let list = self.list(index == 1);
            // SAFETY: it is this renderer's, and was emptied as its turn was noted.
            unsafe {
                // Sprites from before the first load stay in memory, unless that came within a scrolled frame.
                let is_doomed = match is_early {
                    true => !WAS_STILL.get() && OWNER.is_playfield(B::bank_of(&*list)),
                    false => outlook == Outlook::Doomed,
                };
                if is_doomed {
                    B::empty(list);
                }
            }
        }
        self.note_turn();
    }

    /// Before a frame on a view that scrolls.
    pub(super) fn start_scrolled<S: Scenery>(&mut self, view: &mut ScrollView<S>) {
        let is_cleared = Self::KEEPS_CODE && view.clear_stray_sprites();
        if Self::SAVES {
            IS_STILL.set(false);
            if ANY_LASTS.get() {
                self.outlooks = [Outlook::Doomed; BUFFERS];
                if is_cleared {
                    self.forget();
                }
            }
        }
    }
}
