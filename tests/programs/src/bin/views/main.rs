//! Makes, drops and draws on two views of different widths, in any order that its test asks for.

#![no_std]
#![no_main]

mod script;

use rustrad::gfx::{
    self, Background, Canvas, Font, Format, Map, Mode0, Mode1, Picture, Renderer, Saved, Screen,
    Scroller, Sprite, Tiles,
};
use rustrad::interrupt::{self, Shared};
use rustrad::{debug, frame};
use script::*;

#[unsafe(no_mangle)]
static COMMAND: Shared<Command> = Shared::new([0; 5]);
#[unsafe(no_mangle)]
static STARTS_INTERRUPTS: Shared<bool> = Shared::new(true);

type Narrow = Mode0<64>;
type Wide = Mode1<80>;

const ART: Picture = Picture::from_art(&["12312312312312312312"; 9]);
const SHEET: Picture = Picture::from_art(&["11231123"; 8]);
static NARROW_TILES: Tiles<Narrow, 2, 8> = gfx::tiles!(Narrow, 2, 8, SHEET);
static WIDE_TILES: Tiles<Wide, 2, 8> = gfx::tiles!(Wide, 2, 8, SHEET);
static CELLS: [u8; 50 * 40] = [0; _];
static NARROW_SPRITE: Sprite<Narrow, Saved<90>> = gfx::sprite!(Narrow, masked, ART);
static WIDE_SPRITE: Sprite<Wide, Saved<90>> = gfx::sprite!(Wide, masked, ART);

enum View<F: Format> {
    Still(Screen<F>),
    Scrolling(Scroller<'static, F, 2>),
}

impl<F: Format> View<F> {
    fn new(map: Map<'static, F, 2>, kind: i16, rows: u8) -> Self {
        match (kind & SCROLLS != 0, kind & DOUBLE != 0, kind & PANEL != 0) {
            (false, false, false) => Self::Still(Screen::single().with_rows(rows)),
            (false, true, false) => Self::Still(Screen::double().with_rows(rows)),
            (false, false, true) => Self::Still(Screen::with_panel(rows, 3)),
            (false, true, true) => Self::Still(Screen::double_with_panel(rows, 3)),
            (true, false, false) => Self::Scrolling(Scroller::single(map, rows)),
            (true, true, false) => Self::Scrolling(Scroller::double(map, rows)),
            (true, false, true) => Self::Scrolling(Scroller::with_panel(map, rows, 3)),
            (true, true, true) => Self::Scrolling(Scroller::double_with_panel(map, rows, 3)),
        }
    }

    fn canvas(&mut self, is_panel: bool) -> Canvas<'_, F> {
        match (self, is_panel) {
            (Self::Still(screen), false) => screen.canvas(),
            (Self::Still(screen), true) => screen.panel(),
            (Self::Scrolling(scroller), false) => scroller.canvas(),
            (Self::Scrolling(scroller), true) => scroller.panel(),
        }
    }
}

struct Side<F: Format> {
    view: Option<View<F>>,
    renderer: Renderer<F, Saved<90>, 2>,
    spare: Renderer<F, Saved<90>, 2>,
    map: Map<'static, F, 2>,
    sprite: &'static Sprite<F, Saved<90>>,
}

impl<F: Format> Side<F> {
    fn new(tiles: &'static Tiles<F, 2, 8>, sprite: &'static Sprite<F, Saved<90>>) -> Self {
        Self {
            view: None,
            renderer: Renderer::new(Saved),
            spare: Renderer::new(Saved),
            map: Map::new(tiles, 50, &CELLS),
            sprite,
        }
    }

    fn run<O: Format>(&mut self, other: &mut Side<O>, under: &mut Background<6, 20>) {
        let [_, verb, x, y, more] = COMMAND.get();
        let mut disturb = || {
            if let Some(view) = &mut other.view {
                view.canvas(false).clear(1);
            }
        };
        match (verb, &mut self.view) {
            (MAKE, _) => self.view = Some(View::new(self.map, x, y as u8)),
            (DROP, _) => self.view = None,
            (LEAK, _) => core::mem::forget(self.view.take()),
            (SWAP, _) => core::mem::swap(&mut self.renderer, &mut self.spare),
            (WAIT, _) => {
                (0..x).for_each(|_| frame::wait());
                (0..y).for_each(|step| _ = core::hint::black_box(step));
            }
            (TICK, _) if x == 0 => interrupt::start(|_| {}),
            (TICK, _) => interrupt::start(gfx::tick),
            (_, None) => {}
            (SHOW, Some(View::Still(screen))) => screen.flip(),
            (SHOW, Some(View::Scrolling(scroller))) => {
                scroller.scroll_to(x as u16, y as u16);
                scroller.canvas();
                scroller.flip();
            }
            (_, Some(view)) => {
                let mut canvas = view.canvas(more % 2 == 1);
                match verb {
                    CLEAR => canvas.clear(x as u8),
                    SAVE => canvas.save(under, x, y),
                    RESTORE => canvas.restore(under),
                    SCRIBBLE => {
                        canvas.fill(x, y, 37, 9, 1);
                        canvas.fill_box::<8, 5>(x, y, 2);
                        canvas.line((x, y), (y, x), 3);
                        canvas.text(&Font::NARROW, x, y, 1, 2, "AB");
                        canvas.text(&Font::NARROW, x, y, 1, gfx::CLEAR, "AB");
                        canvas.draw(self.sprite, x, y);
                        canvas
                            .window(y as u8 % 16, 21)
                            .map(&self.map.at(x as u16 % 60, 0));
                    }
                    STALE_CANVAS => {
                        disturb();
                        canvas.clear(2);
                    }
                    RENDER | STALE_FRAME => {
                        let mut frame = self.renderer.begin(&mut canvas);
                        if verb == STALE_FRAME {
                            disturb();
                        }
                        (0..more / 2).for_each(|nth| frame.draw(self.sprite, x ^ nth, y));
                    }
                    _ => {}
                }
            }
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    let mut narrow = Side::new(&NARROW_TILES, &NARROW_SPRITE);
    let mut wide = Side::new(&WIDE_TILES, &WIDE_SPRITE);
    let mut under = Background::new();
    if STARTS_INTERRUPTS.get() {
        interrupt::start(gfx::tick);
    }
    loop {
        debug::mark(READY);
        match COMMAND.get()[0] {
            0 => narrow.run(&mut wide, &mut under),
            _ => wide.run(&mut narrow, &mut under),
        }
    }
}
