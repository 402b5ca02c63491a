//! The art and the rules of the menagerie, which its test also runs on the host.

use rustrad::gfx::{CLEAR, Picture};

pub const READY: u8 = 1;
pub const WIDTH: i16 = 160;
pub const HEIGHT: i16 = 200;
pub const ACTORS: usize = 7;
/// The pass in which the scenery is drawn again, and the second song starts.
pub const SECOND_ACT: u16 = 90;

include!("../../noise.rs");

/// Noise. Each line has a stripe of clear pixels, `gap` eighths of its width.
const fn striped<const N: usize>(width: usize, gap: usize) -> [u8; N] {
    let (mut pens, mut at, mut state) = ([0; N], 0, N as u32);
    while at < N {
        state = next_noise(state);
        let is_clear = (at + at / width) % width < width * gap / 8;
        pens[at] = if is_clear {
            CLEAR
        } else {
            1 + (state >> 24) as u8 % 15
        };
        at += 1;
    }
    pens
}

macro_rules! sheet {
    ($name:ident: $count:literal, $width:literal, $height:literal, $gap:literal) => {
        #[allow(long_running_const_eval)]
        pub const $name: [Picture; $count] = {
            const PENS: &[u8] = &striped::<{ $count * $width * $height }>($width, $gap);
            let sheet = Picture::new($width, $count * $height, PENS);
            let (mut frames, mut nth) = ([sheet; $count], 0);
            while nth < $count {
                frames[nth] = sheet.frame($width, $height, nth);
                nth += 1;
            }
            frames
        };
    };
}

sheet!(OXEN: 37, 24, 32, 3);
sheet!(APES: 12, 16, 24, 2);
sheet!(MICE: 10, 8, 16, 2);
sheet!(GNATS: 10, 8, 12, 6);
sheet!(TREES: 8, 32, 40, 0);

/// How many frames each species has: oxen, the same facing left, apes, mice and gnats.
pub const FRAMES: [u8; 5] = [37, 37, 12, 10, 10];

/// Each tree's number, x and y. Those at the right and the bottom are clipped.
pub fn trees(act: u8) -> impl Iterator<Item = (usize, i16, i16)> {
    (0..25u8).map(move |nth| {
        let (x, y) = (i16::from(nth % 5) * 34, 20 + i16::from(nth / 5) * 37);
        (usize::from(nth + 3 * act) % TREES.len(), x, y)
    })
}

/// Beasts that are part of the scenery, and so are drawn with no renderer.
pub fn statues(act: u8) -> impl Iterator<Item = Actor> {
    (0..ACTORS).map(move |nth| {
        let mut statue = Actor::new(nth);
        (statue.x, statue.y) = (statue.x - 9, statue.y - 19 * i16::from(act));
        statue
    })
}

#[derive(Clone, Copy)]
pub struct Actor {
    pub species: u8,
    pub frame: u8,
    pub x: i16,
    pub y: i16,
    across: i16,
    down: i16,
}

impl Actor {
    pub fn new(nth: usize) -> Self {
        let species = [0, 1, 2, 2, 3, 4, 4][nth];
        let nth = nth as i16;
        Self {
            species,
            frame: nth as u8,
            x: 21 * nth,
            y: 190 - 29 * nth,
            across: 3 + nth,
            down: 11 - 3 * nth,
        }
    }

    /// It turns back once it is out of sight.
    pub fn step(&mut self) {
        self.frame = (self.frame + 1) % FRAMES[usize::from(self.species)];
        (self.x, self.y) = (self.x + self.across, self.y + self.down);
        if !(-24..WIDTH).contains(&self.x) {
            self.across = -self.across;
        }
        if !(-32..HEIGHT).contains(&self.y) {
            self.down = -self.down;
        }
    }
}
