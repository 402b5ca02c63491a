//! Scrolling by the CRTC, which moves the picture so that only its new edges need drawing.
//!
//! A byte of the scenery always has the same place in a buffer: its row times the screen's width, plus
//! its column, wrapped at 2 KB. Scrolling changes only which part of that is shown.

mod maps;
mod scenery;
mod walls;

use super::canvas::{Canvas, Ticket};
use super::display::{Buffers, Display};
use super::format::{Format, Packed as _};
use super::global::Global;
use super::tiles::changes::{self, Run};
use super::tiles::{Map, life};
use crate::interrupt;
use crate::packed::Packed;
use crate::rt::In;
pub use maps::Fine;
pub use scenery::{Position, Scenery};
pub use walls::{PackedWalls, Walls, WallsRoom};

/// What a blank buffer holds. No pixel that a `u16` can name is in this byte.
const NOWHERE: Position = Position {
    byte: u16::MAX,
    line: 0,
};

/// Of the view that has the screen: what the bank that is drawn on holds, and with two buffers the other.
static DRAWN: Global<Position> = Global::new(NOWHERE);
static OTHER_DRAWN: Global<Position> = Global::new(NOWHERE);
/// The frame in which the first was last brought up to date.
static BEGUN: Global<u8> = Global::new(0);

/// A pack has been loaded since the buffers were blank. In a program that has none, it costs nothing.
static MAY_HAVE_STRAYS: Global<bool> = Global::new(false);

/// For when renderers can no longer erase the sprites that they have drawn.
pub(super) fn note_stray_sprites() {
    MAY_HAVE_STRAYS.set(true);
}

/// A view that is a window on a [`Map`]. [`ScrollView`] has its methods.
///
/// It moves sideways by a tile's width, so tiles 2 bytes wide give the CRTC's finest step. It moves
/// up and down by single lines if it has a panel, and by rows of eight if not.
///
/// ```no_run
/// # use rustrad::gfx::{self, Map, Mode0, Renderer, Saved, Scroller, Sprite};
/// # use rustrad::{frame::{Clock, Rate}, interrupt};
/// # fn run(map: Map<'_, Mode0<64>, 2>, hero: &Sprite<Mode0<64>, Saved>) {
/// interrupt::start(gfx::tick);
/// let mut scroller = Scroller::double_with_panel(map, 20, 3);
/// let mut renderer = Renderer::<_, Saved, 10>::new(Saved);
/// scroller.panel().fill(0, 0, 128, 24, 1);
/// scroller.prepare();
/// let mut clock = Clock::new(Rate::Hz25);
/// for step in 0..400 {
///     scroller.scroll_to(4 * step, step);
///     renderer.begin_scrolled(&mut scroller).draw(hero, 60, 80);
///     clock.wait();
///     scroller.flip();
/// }
/// # }
/// ```
pub type Scroller<'a, F, const W: usize = 4> = ScrollView<Map<'a, F, W>>;

/// A view that scrolls over some [`Scenery`].
///
/// With one buffer, take the canvas after the beam has left the playfield and before VSYNC: start
/// each pass at [`Band::Line190`](crate::interrupt::Band::Line190).
#[derive(Debug)]
pub struct ScrollView<S: Scenery> {
    scenery: S,
    display: Display<S::Format>,
    goal: Position,
    by_lines: bool,
    /// A renderer's sprites may lie on the buffers, so only it may have cells drawn again.
    has_sprites: bool,
}

impl<S: Scenery> ScrollView<S> {
    /// Sets up one buffer of `rows` character rows.
    ///
    /// # Panics
    /// If the scenery is smaller than the screen, or as [`Screen::single`](super::Screen::single) and
    /// [`Screen::with_rows`](super::Screen::with_rows).
    pub fn single(scenery: S, rows: u8) -> Self {
        Self::new(scenery, Buffers::One, rows, None)
    }

    /// As [`single`](Self::single), with two buffers and a [`flip`](Self::flip) between them.
    ///
    /// # Panics
    /// Also without `screens = 2` in `[package.metadata.cpc]`.
    pub fn double(scenery: S, rows: u8) -> Self {
        Self::new(scenery, Buffers::Two, rows, None)
    }

    /// Sets up one buffer of `rows` character rows that scrolls by single lines, with a still panel
    /// of `panel_rows` nine lines below it. The interrupt handler must call [`gfx::tick`](super::tick).
    /// Give the border the colour of pen 0, since a few lines of that pen keep the playfield's edges steady.
    ///
    /// # Panics
    /// Unless `[package.metadata.cpc]` has `panel` with room for it (its width in bytes times its
    /// lines) or `screens = 2`; or unless the playfield has 16 to 25 rows (23 at a width of 80 bytes),
    /// the panel 1 to 8, and both together at most 27; or as [`single`](Self::single).
    pub fn with_panel(scenery: S, rows: u8, panel_rows: u8) -> Self {
        Self::new(scenery, Buffers::One, rows, Some(panel_rows))
    }

    /// As [`with_panel`](Self::with_panel), with two buffers, which share the panel.
    ///
    /// # Panics
    /// Also unless `[package.metadata.cpc]` has both `panel` and `screens = 2`.
    pub fn double_with_panel(scenery: S, rows: u8, panel_rows: u8) -> Self {
        Self::new(scenery, Buffers::Two, rows, Some(panel_rows))
    }

    fn new(scenery: S, buffers: Buffers, rows: u8, panel_rows: Option<u8>) -> Self {
        let display = Display::new(buffers, rows, panel_rows);
        let mut view = Self {
            by_lines: panel_rows.is_some() && scenery.moves_by_lines(display.height()),
            scenery,
            display,
            goal: Position { byte: 0, line: 0 },
            has_sprites: false,
        };
        view.take();
        view
    }

    /// Takes the screen, in pen 0.
    #[cold] // It runs seldom, and is smaller so.
    fn take(&mut self) {
        self.blank();
        self.display.copy_to_panel();
        self.display.take();
        self.scenery
            .enter(self.display.height(), self.display.has_panel());
    }

    /// Takes the screen back, if another view has had it.
    pub(super) fn claim(&mut self) {
        if !self.display.has_screen() {
            self.take();
        }
    }

    fn blank(&mut self) {
        DRAWN.set(NOWHERE);
        OTHER_DRAWN.set(NOWHERE);
        MAY_HAVE_STRAYS.set(false);
        self.display.clear(0);
    }

    /// What it shows.
    pub const fn scenery(&self) -> &S {
        &self.scenery
    }

    /// Chooses the pixel of the scenery to have at the top left, rounded down to a step and kept
    /// within the scenery. It takes effect with the next [`canvas`](Self::canvas).
    pub fn scroll_to(&mut self, x: u16, y: u16) {
        self.goal = (self.scenery).settle(x, y, self.display.height(), self.by_lines);
    }

    /// The pixel that [`scroll_to`](Self::scroll_to) settled on. Subtract it from a position in the
    /// scenery to get one on the canvas.
    pub fn position(&self) -> (u16, u16) {
        (
            self.goal.byte << S::Format::PACKING.shift,
            self.scenery.line_at(self.goal),
        )
    }

    /// Moves to the chosen position, draws what that brings into view, and gives the playfield to
    /// draw on. Erase sprites first; [`Renderer::begin_scrolled`](super::Renderer::begin_scrolled)
    /// does both. Once that has been used, changed and animated cells are left to it.
    pub fn canvas(&mut self) -> Canvas<'_, S::Format> {
        self.announce();
        self.catch_up(!self.has_sprites);
        self.tidy();
        Canvas::current(self.display.ticket())
    }

    /// The panel, which has no lines if the view has none.
    pub fn panel(&mut self) -> Canvas<'_, S::Format> {
        self.claim();
        self.display.panel()
    }

    /// With two buffers, shows the one that was drawn from the next picture on, and makes the other
    /// the one to draw on after that. Flip just after the wait for the frame to keep the pace steady,
    /// however long a pass takes.
    pub fn flip(&mut self) {
        self.claim();
        let drawn = DRAWN.get();
        if self.display.is_double() && drawn.byte != NOWHERE.byte {
            DRAWN.set(OTHER_DRAWN.get());
            OTHER_DRAWN.set(drawn);
            // A short pass must not show a frame sooner than a longer one.
            let is_short = BEGUN.get() == interrupt::frame_number();
            (self.display).show(drawn.offset::<S::Format>(), drawn.top(), is_short);
            self.display.swap();
        }
    }

    /// Draws the scenery at the chosen position on each buffer, and shows it. A buffer's first pass would
    /// otherwise take several frames for that. Call it before any sprites are drawn, or after [`clear`](Self::clear).
    pub fn prepare(&mut self) {
        for _ in 0..2u8 {
            self.canvas();
            self.flip();
        }
    }

    /// Empties the playfield, in under two frames a buffer. Each buffer's next pass draws the scenery
    /// whole. Have any renderer [`forget`](super::Renderer::forget) its sprites.
    pub fn clear(&mut self) {
        self.claim();
        self.blank();
    }

    /// Fills the panel with the top of a picture from [`include_screen!`](crate::assets::include_screen).
    /// It passes through the playfield, which is left [clear](Self::clear).
    pub fn unpack_panel(&mut self, picture: &Packed<0x4000, In<'_>>) {
        self.claim();
        self.display.unpack(picture);
        self.display.copy_to_panel();
        self.blank();
    }

    /// With one buffer, says where the next picture starts. That must not wait for any drawing, or it
    /// could miss VSYNC. Returns the bank that is drawn on.
    pub(super) fn announce(&mut self) -> u16 {
        self.claim();
        if !self.display.is_double() && DRAWN.get() != self.goal {
            (self.display).show(self.goal.offset::<S::Format>(), self.goal.top(), false);
        }
        self.display.bank()
    }

    /// Finishes a move. A renderer that works ahead of the beam calls it once the beam has left.
    pub(super) fn tidy(&mut self) {
        if self.display.has_screen() {
            // SAFETY: it has the screen.
            unsafe { self.scenery.tidy() }
        }
    }

    /// Has the scenery drawn afresh if there may be sprites on it that nothing can erase, and says so.
    pub(super) fn clear_stray_sprites(&mut self) -> bool {
        if MAY_HAVE_STRAYS.get() {
            MAY_HAVE_STRAYS.set(false);
            if self.has_sprites {
                self.clear();
                return true;
            }
        }
        false
    }

    /// For a renderer that has called [`announce`](Self::announce), and erased its sprites.
    pub(super) fn catch_up_for_sprites(&mut self) -> (Position, Ticket) {
        self.has_sprites = true;
        self.catch_up(true);
        (self.goal, self.display.ticket())
    }

    /// Draws the new edges, and makes the playfield the current canvas. The view must have the screen.
    fn catch_up(&mut self, is_bare: bool) {
        let goal = self.goal;
        (self.display).playfield(goal.offset::<S::Format>(), goal.top());
        if self.display.is_double() {
            BEGUN.set(interrupt::frame_number());
        }
        self.scenery.follow(goal);
        let drawn = DRAWN.get();
        DRAWN.set(goal);
        // SAFETY: the canvas is the playfield at the goal, and the scenery settled both positions.
        unsafe {
            if drawn != goal {
                let from = (drawn.byte != NOWHERE.byte).then_some(drawn);
                self.scenery.catch_up(from, goal, self.by_lines);
            }
            if is_bare {
                self.scenery.live();
            }
        }
    }

    /// Notes the cells of `W` bytes under a rectangle of the playfield.
    fn repaint_cells<const W: usize>(&mut self, x: i16, y: i16, width: i16, height: i16) {
        self.claim();
        let (left, top) = self.position();
        let cell_width = (W * S::Format::PIXELS_PER_BYTE).ilog2() as u8;
        if let (Some(columns), Some(rows)) = (
            cells_under(left, x, width, cell_width),
            cells_under(top, y, height, 3),
        ) {
            changes::note(columns, rows);
        }
    }
}

/// The cells of `1 << shift` pixels under a run of a playfield that starts at pixel `origin`.
fn cells_under(origin: u16, start: i16, length: i16, shift: u8) -> Option<Run> {
    let (start, end) = (start.max(0), start.saturating_add(length));
    (start < end).then(|| Run {
        start: origin.saturating_add(start as u16) >> shift,
        end: (origin.saturating_add(end as u16 - 1) >> shift) + 1,
    })
}

impl<F: Format, const W: usize> Scroller<'_, F, W> {
    /// Puts the map back where a rectangle of the playfield was drawn over, by a dialogue box say.
    /// Each buffer draws the cells that it touches in its next pass.
    /// More than 8 changes in two passes are merged into one larger rectangle.
    pub fn repaint(&mut self, x: i16, y: i16, width: i16, height: i16) {
        self.repaint_cells::<W>(x, y, width, height);
    }

    /// Stops the map's animations where they are, or lets them go on: for a pause, or to spare their
    /// time in a crowded pass. A step that one buffer has shown is still drawn on the other.
    pub fn hold_animations(&mut self, is_held: bool) {
        self.claim();
        life::IS_HELD.set(is_held);
    }
}

impl<F: Format> ScrollView<Fine<'_, F>> {
    /// As a [`Scroller`]'s.
    pub fn repaint(&mut self, x: i16, y: i16, width: i16, height: i16) {
        self.repaint_cells::<2>(x, y, width, height);
    }
}
