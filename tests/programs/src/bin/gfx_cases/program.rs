//! Does whatever drawing its test writes into `COMMAND`, through the public API alone.

use rustrad::gfx::{
    self, Background, Buffer, Flat, Font, Format, Map, Picture, Renderer, Saved, Scroller, Sprite,
    TileFont, Tiled, Tiles,
};
use rustrad::interrupt::{self, Shared};

use crate::script::*;
use crate::{TILE_BYTES, Video};

#[unsafe(no_mangle)]
static COMMAND: Shared<Command> = Shared::new([0; 12]);
#[unsafe(no_mangle)]
static ANSWER: Shared<[i16; 4]> = Shared::new([0; 4]);

const PENS: u8 = 1 << (8 / Video::PIXELS_PER_BYTE);

macro_rules! picture {
    ($width:expr, $height:expr) => {
        Picture::new($width, $height, &noisy_pens::<{ $width * $height }>(PENS))
    };
}

macro_rules! sprite {
    ($method:ident, $width:literal, $height:literal, recolour $(, $option:ident)?) => {
        gfx::sprite!(Video, $method, picture!($width, $height), recolour = recolouring(PENS) $(, $option)?)
    };
    ($method:ident, $width:literal, $height:literal $(, $option:ident)?) => {
        gfx::sprite!(Video, $method, picture!($width, $height) $(, $option)?)
    };
}

macro_rules! statics {
    (($($first:tt)*) ($($second:tt)*) $(($($rest:tt)*))*) => {
        static SPRITES: &[Sprite<Video>] = &[sprite!($($first)*), sprite!($($second)*), $(sprite!($($rest)*)),*];
        static ON_FLAT: [Sprite<Video, Flat>; 2] = [sprite!($($first)*), sprite!($($second)*)];
        static ON_SAVED: [Sprite<Video, Saved<40>>; 2] = [sprite!($($first)*), sprite!($($second)*)];
    };
}

with_sprites!(statics);

const TILE_PIXELS: usize = TILE_BYTES * Video::PIXELS_PER_BYTE;
static SET: Tiles<Video, TILE_BYTES, 8> =
    gfx::tiles!(Video, TILE_BYTES, 8, picture!(TILE_PIXELS, 8 * TILES));
static CELLS: [u8; MAP_WIDTH * MAP_HEIGHT] = {
    let mut cells = [0; _];
    let mut at = 0;
    while at < MAP_WIDTH * MAP_HEIGHT {
        cells[at] = cell(at % MAP_WIDTH, at / MAP_WIDTH);
        at += 1;
    }
    cells
};
static MAP: Map<Video, TILE_BYTES> = Map::new(&SET, MAP_WIDTH, &CELLS);

static LETTERS: TileFont<Video> = gfx::tile_font!(
    Video,
    picture!(GLYPH.0, GLYPH.1 * GLYPHS),
    GLYPH.0,
    GLYPH.1,
    b'A'
);
static FONT: Font<7> = gfx::font!(picture!(7, 8 * GLYPHS), 7, b'A');

/// Draws the three sprites that follow the verb.
macro_rules! render {
    ($renderer:ident, $scroller:ident, $sprites:ident, $arguments:ident) => {{
        let mut frame = $renderer.begin_scrolled(&mut $scroller);
        for &[index, x, y] in $arguments.as_chunks().0 {
            if let Some(sprite) = $sprites.get(index as usize) {
                frame.draw(sprite, x, y);
            }
        }
    }};
}

pub fn run() -> ! {
    let mut scroller = Scroller::with_panel(MAP, ROWS, 1);
    interrupt::start(gfx::tick);
    let mut background = Background::<{ BACKGROUND.0 }, { BACKGROUND.1 }>::new();
    let mut buffer = Buffer::<Video, { BUFFER.0 }, { BUFFER.1 }>::new();
    let mut flat = Renderer::<Video, _, 3, 1>::new(Flat(!FLAT_PEN));
    flat.set_backdrop(Flat(FLAT_PEN));
    let mut saved = Renderer::<Video, _, 3, 1>::new(Saved::<40>);
    let mut tiled = Renderer::<Video, _, 3, 1>::new(Tiled(MAP));
    loop {
        rustrad::debug::mark(READY);
        let [top, height, verb, arguments @ ..] = COMMAND.get();
        let [a, b, c, d, e, f, ..] = arguments;
        let sprite = |index: i16| &SPRITES[index as usize];
        let text = [c as u8, d as u8];
        let verb = Verb::ALL[verb as usize];
        match verb {
            // The next command's canvas brings it into effect.
            Verb::Scroll => scroller.scroll_to(a as u16, b as u16),
            Verb::RenderFlat => render!(flat, scroller, ON_FLAT, arguments),
            Verb::RenderSaved => render!(saved, scroller, ON_SAVED, arguments),
            Verb::RenderTiled => render!(tiled, scroller, SPRITES, arguments),
            Verb::Unsplit => {
                drop(scroller);
                scroller = Scroller::single(MAP, ROWS);
                scroller.scroll_to(a as u16, b as u16);
                scroller.canvas();
                rustrad::frame::wait();
            }
            _ => {
                let mut canvas = scroller.canvas().window(top as u8, height as u8);
                let mut answer = [0; 4];
                match verb {
                    Verb::Clear => canvas.clear(a as u8),
                    Verb::Draw => {
                        canvas.draw(sprite(c), a, b);
                        answer[0] = canvas.touched().into();
                    }
                    Verb::Fill => canvas.fill(a, b, c, d, e as u8),
                    Verb::FillBox => canvas.fill_box::<{ BOX.0 }, { BOX.1 }>(a, b, c as u8),
                    Verb::Plot => canvas.plot(a, b, c as u8),
                    Verb::PenAt => answer[0] = canvas.pen_at(a, b).map_or(-1, i16::from),
                    Verb::Line => canvas.line((a, b), (c, d), e as u8),
                    Verb::Save => canvas.save(&mut background, a, b),
                    Verb::Restore => canvas.restore(&background),
                    Verb::Text => answer[0] = canvas.text(&FONT, a, b, e as u8, f as u8, text),
                    Verb::Write => answer[0] = canvas.write(&LETTERS, a, b, text),
                    Verb::Tile => canvas.tile(&SET, c as u8, a as u8, b as u8),
                    Verb::Map => canvas.map(&MAP.at(a as u16, b as u16)),
                    Verb::DrawInBuffer => buffer.draw(sprite(c), a, b),
                    Verb::DrawBuffer => canvas.draw_buffer(&buffer, a, b),
                    _ => {
                        answer = match sprite(c).overlap((a, b), sprite(f), (d, e)) {
                            Some(at) => [at.x, at.y, at.pen.into(), at.other_pen.into()],
                            None => [-1; 4],
                        };
                    }
                }
                ANSWER.set(answer);
            }
        }
    }
}
