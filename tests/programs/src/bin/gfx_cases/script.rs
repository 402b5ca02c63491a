//! What the graphics test programs and their tests agree on: the commands, and the pictures.

/// The program makes this mark when it wants a command.
pub const READY: u8 = 1;

pub const ROWS: u8 = 17;
pub const MAP_WIDTH: usize = 50;
pub const MAP_HEIGHT: usize = 40;
pub const TILES: usize = 11;
pub const FLAT_PEN: u8 = 1;
/// In bytes and lines.
pub const BOX: (usize, usize) = (7, 5);
pub const BACKGROUND: (usize, usize) = (3, 11);
pub const BUFFER: (usize, usize) = (9, 14);
/// In pixels: a glyph of the font of pictures, whose characters are the capitals from `A`.
pub const GLYPH: (usize, usize) = (8, 5);
pub const GLYPHS: usize = 3;
pub const RECOLOUR: [u8; 16] = [1, 0, 1, 2, 9, 8, 7, 6, 5, 4, 3, 15, 14, 13, 12, 11];

/// A command is a window's top and height, one of these, and its arguments.
pub type Command = [i16; 12];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i16)]
pub enum Verb {
    Scroll,
    Clear,
    Draw,
    Fill,
    FillBox,
    Plot,
    PenAt,
    Line,
    Save,
    Restore,
    Text,
    Write,
    Tile,
    Map,
    DrawInBuffer,
    DrawBuffer,
    Overlap,
    RenderFlat,
    RenderSaved,
    RenderTiled,
    /// Ends the split, and scrolls a whole screen of `ROWS` to a place instead.
    Unsplit,
}

impl Verb {
    pub const ALL: [Self; 21] = [
        Self::Scroll,
        Self::Clear,
        Self::Draw,
        Self::Fill,
        Self::FillBox,
        Self::Plot,
        Self::PenAt,
        Self::Line,
        Self::Save,
        Self::Restore,
        Self::Text,
        Self::Write,
        Self::Tile,
        Self::Map,
        Self::DrawInBuffer,
        Self::DrawBuffer,
        Self::Overlap,
        Self::RenderFlat,
        Self::RenderSaved,
        Self::RenderTiled,
        Self::Unsplit,
    ];
}

/// Calls a macro with every sprite: its method, its width and height in pixels, and its options.
/// The first two are also made for the renderers.
macro_rules! with_sprites {
    ($callback:ident) => {
        $callback! {
            (compiled, 7, 10)
            (masked, 9, 7)
            (compiled, 8, 9, mirrored)
            (masked, 9, 7, mirrored)
            (masked_no_stack, 3, 4, recolour)
            (table, 5, 9)
            (table, 5, 9, mirrored)
            (table, 5, 9, recolour, mirrored)
            (opaque, 6, 12)
            (opaque, 6, 12, mirrored)
            (opaque, 6, 12, recolour)
            (ldi, 5, 3)
            (compact, 30, 9)
            (xor, 4, 3)
            (or, 4, 3)
            (and, 4, 3)
            (sensing, 4, 3)
        }
    };
}
pub(crate) use with_sprites;

/// Noise in `pens` pens, with about a quarter of it clear. A length that is a multiple of 8
/// has no pen 0, so that compiled sprites come with both forms of data.
pub const fn noisy_pens<const N: usize>(pens: u8) -> [u8; N] {
    let mut pixels = [0; N];
    fill_with_noise(&mut pixels, pens);
    pixels
}

include!("../../noise.rs");

pub const fn fill_with_noise(pixels: &mut [u8], pens: u8) {
    let mut state = pixels.len() as u32;
    let mut at = 0;
    while at < pixels.len() {
        state = next_noise(state);
        let pen = (state >> 24) as u8 % pens;
        let is_clear = state & 0x3_0000 == 0 || (pen == 0 && pixels.len().is_multiple_of(8));
        pixels[at] = if is_clear { 255 } else { pen };
        at += 1;
    }
}

pub const fn cell(column: usize, row: usize) -> u8 {
    ((column * column + 3 * row + row * column) % TILES) as u8
}

/// `RECOLOUR` for a mode that has this many pens.
pub const fn recolouring(pens: u8) -> [u8; 16] {
    let mut map = RECOLOUR;
    let mut pen = 0;
    while pen < 16 {
        map[pen] %= pens;
        pen += 1;
    }
    map
}
