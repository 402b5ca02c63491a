//! The still view.

use super::canvas::Canvas;
use super::display::{Buffers, Display, most_rows};
use super::format::{Format, solid};
use super::kernels::ring;
use crate::packed::Packed;
use crate::rt::In;

/// A still view, in the mode and width of `F`.
///
/// ```no_run
/// use rustrad::gfx::{Mode0, Screen};
///
/// let mut screen = Screen::<Mode0>::double();
/// loop {
///     let mut canvas = screen.canvas();
///     canvas.fill(10, 10, 20, 30, 1);
///     rustrad::frame::wait();
///     screen.flip();
/// }
/// ```
#[derive(Debug)]
pub struct Screen<F: Format> {
    display: Display<F>,
}

impl<F: Format> Screen<F> {
    /// Sets up one buffer, cleared to pen 0, which is drawn on while it shows. It has 25 character
    /// rows, or as many as fit.
    ///
    /// # Panics
    /// In the interrupt or a critical section, or if 8 views exist already.
    pub fn single() -> Self {
        Self::new(Buffers::One, most_rows::<F>().min(25), None)
    }

    /// As [`single`](Self::single), with two buffers: one shows while the other is drawn on.
    ///
    /// # Panics
    /// Also without `screens = 2` in `[package.metadata.cpc]`.
    pub fn double() -> Self {
        Self::new(Buffers::Two, most_rows::<F>().min(25), None)
    }

    /// Sets up one buffer of `rows` character rows, with a panel of `panel_rows` nine lines below it.
    /// The interrupt handler must call [`gfx::tick`](super::tick). Those nine lines are in pen 0.
    ///
    /// # Panics
    /// As [`ScrollView::with_panel`](super::ScrollView::with_panel).
    pub fn with_panel(rows: u8, panel_rows: u8) -> Self {
        Self::new(Buffers::One, rows, Some(panel_rows))
    }

    /// As [`with_panel`](Self::with_panel), with two buffers, which share the panel.
    ///
    /// # Panics
    /// As [`ScrollView::double_with_panel`](super::ScrollView::double_with_panel).
    pub fn double_with_panel(rows: u8, panel_rows: u8) -> Self {
        Self::new(Buffers::Two, rows, Some(panel_rows))
    }

    fn new(buffers: Buffers, rows: u8, panel_rows: Option<u8>) -> Self {
        let mut display = Display::new(buffers, rows, panel_rows);
        display.clear(0);
        if panel_rows.is_some() {
            display.copy_to_panel();
        }
        display.take();
        Self { display }
    }

    /// Shows `rows` character rows of eight lines, in the middle of the monitor.
    ///
    /// # Panics
    /// Unless there are 1 to 31, and rows times the width in bytes is at most 2,048.
    #[must_use]
    pub fn with_rows(mut self, rows: u8) -> Self {
        self.display.set_rows(rows);
        self.display.take();
        self
    }

    /// The display, with the screen taken back if another view had it.
    fn claim(&mut self) -> &mut Display<F> {
        if !self.display.has_screen() {
            self.display.take();
        }
        &mut self.display
    }

    /// The buffer to draw on.
    pub fn canvas(&mut self) -> Canvas<'_, F> {
        self.claim().playfield(0, 0)
    }

    /// The panel, which has no lines if the view has none.
    pub fn panel(&mut self) -> Canvas<'_, F> {
        self.claim().panel()
    }

    /// Draws on each buffer in turn, for things that stay.
    pub fn on_both(&mut self, mut draw: impl FnMut(&mut Canvas<'_, F>)) {
        let first = self.display.bank();
        loop {
            draw(&mut self.canvas());
            self.display.swap();
            if self.display.bank() == first {
                break;
            }
        }
    }

    /// Fills every buffer with a pen, in under two frames each.
    pub fn clear(&mut self, pen: u8) {
        if self.display.has_panel() {
            ring::SHOWN_IN.set(0);
            // The lines below the playfield show too, and stay in pen 0.
            return self.on_both(|canvas| canvas.clear(pen));
        }
        self.claim().clear(solid::<F>(pen));
    }

    /// Replaces the buffer that is drawn on with a picture from
    /// [`include_screen!`](crate::assets::include_screen), in 5 to 20 frames.
    pub fn unpack(&mut self, picture: &Packed<0x4000, In<'_>>) {
        self.claim().unpack(picture);
    }

    /// Fills the panel with the top of such a picture. It passes through the buffers, which are left
    /// in pen 0.
    pub fn unpack_panel(&mut self, picture: &Packed<0x4000, In<'_>>) {
        self.unpack(picture);
        self.display.copy_to_panel();
        self.display.clear(0);
    }

    /// Shows what was drawn, from the top of the next picture, and makes the other buffer the one
    /// to draw on. That one shows until this picture ends, so flip just after the wait for the
    /// frame. That also keeps the pace steady at 25 Hz, however early a pass is done.
    ///
    /// With interrupts on and no [`gfx::tick`](super::tick), it waits while the beam is near the top
    /// of the picture, where CRTC types disagree on the effect.
    pub fn flip(&mut self) {
        let display = self.claim();
        display.show(0, 0, false);
        display.swap();
    }
}
