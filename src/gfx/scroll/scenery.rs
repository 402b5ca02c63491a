//! What a view that scrolls is a window on.

use crate::gfx::format::Format;
use crate::gfx::sprite::erase::Sealed;

/// The scenery's column of bytes and line at the playfield's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub byte: u16,
    pub line: u16,
}

impl Position {
    /// Where the first line of its row starts in a bank. The CRTC counts in pairs of bytes.
    pub fn offset<F: Format>(self) -> u16 {
        let row = (self.line / 8).wrapping_mul(F::WIDTH_BYTES as u16);
        row.wrapping_add(self.byte) & 0x07FE
    }

    /// Its line in that row.
    pub fn top(self) -> u8 {
        self.line as u8 % 8
    }
}

/// What a [`ScrollView`](super::ScrollView) can show: a [`Map`](crate::gfx::Map), one that is
/// [`Fine`](super::Fine), or [`Walls`](super::Walls).
pub trait Scenery: Sealed {
    /// The format of the view.
    type Format: Format;

    /// A position's byte may be odd.
    #[doc(hidden)]
    const SKEWS: bool = false;

    /// Whether it moves by single lines, given a panel.
    #[doc(hidden)]
    fn moves_by_lines(&self, height: u8) -> bool;

    /// Told that its view has taken the screen. A view with a panel shows some lines above and below
    /// the playfield, so all of a buffer that is outside that must then be kept in pen 0.
    #[doc(hidden)]
    fn enter(&mut self, _height: u8, _has_panel: bool) {}

    /// The nearest position to a pixel that it can show.
    #[doc(hidden)]
    fn settle(&self, x: u16, y: u16, height: u8, by_lines: bool) -> Position;

    /// The line of the scenery that a position has at its top.
    #[doc(hidden)]
    fn line_at(&self, position: Position) -> u16 {
        position.line
    }

    /// Told the position of each pass, before anything is drawn.
    #[doc(hidden)]
    fn follow(&mut self, _position: Position) {}

    /// Draws what a buffer lacks. `from` is the other position that it last held, if any.
    ///
    /// # Safety
    /// The current canvas must be the playfield at `to`, which it has just been told to follow. Both
    /// positions must be from `settle`, and its view have kept the screen since `enter`.
    #[doc(hidden)]
    unsafe fn catch_up(&mut self, from: Option<Position>, to: Position, by_lines: bool);

    /// Blanks what has left the playfield and draws what has come, if `catch_up` has put that off.
    ///
    /// # Safety
    /// Its view must have kept the screen since `enter`.
    #[doc(hidden)]
    unsafe fn tidy(&mut self) {}

    /// Whether `tidy` would draw on the playfield, and so must come before the sprites.
    #[doc(hidden)]
    fn tidies_playfield(&self) -> bool {
        false
    }

    /// Draws what has changed by itself.
    ///
    /// # Safety
    /// As for `catch_up`.
    #[doc(hidden)]
    unsafe fn live(&mut self) {}
}
