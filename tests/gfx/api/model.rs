//! Drawing as its documentation describes it, a pixel at a time.

use super::script::{self, fill_with_noise, recolouring, with_sprites};

pub const CLEAR: u8 = 255;

#[derive(Clone, Copy)]
pub struct Video {
    pub per_byte: i32,
    pub stride: i32,
    pub tile_bytes: i32,
}

impl Video {
    pub fn pens(self) -> u8 {
        1 << (8 / self.per_byte)
    }

    pub fn width(self) -> i32 {
        self.stride * self.per_byte
    }

    pub fn tile_width(self) -> i32 {
        self.tile_bytes * self.per_byte
    }

    /// Down to the start of its byte.
    pub fn round(self, x: i32) -> i32 {
        x - x.rem_euclid(self.per_byte)
    }

    /// The byte that holds these pens, from the Gate Array's table of bits.
    pub fn byte(self, pens: &[u8]) -> u8 {
        let planes = &[7, 3, 5, 1][..8 / pens.len()];
        let bits = |(pixel, pen): (usize, &u8)| -> u8 {
            let planes = planes.iter().enumerate();
            planes
                .map(|(plane, bit)| (pen >> plane & 1) << (bit - pixel))
                .sum()
        };
        pens.iter().enumerate().map(bits).sum()
    }

    /// The programs' picture of this size, widened to whole bytes.
    pub fn picture(self, width: usize, height: usize) -> Grid {
        let mut pens = vec![0; width * height];
        fill_with_noise(&mut pens, self.pens());
        let padded = width.next_multiple_of(self.per_byte as usize);
        Grid::from_fn(padded as i32, height as i32, |x, y| match x as usize {
            x if x < width => pens[y as usize * width + x],
            _ => CLEAR,
        })
    }

    /// The whole map.
    pub fn world(self) -> Grid {
        let width = self.tile_width();
        let sheet = self.picture(width as usize, 8 * script::TILES).opaque();
        let size = (
            script::MAP_WIDTH as i32 * width,
            script::MAP_HEIGHT as i32 * 8,
        );
        Grid::from_fn(size.0, size.1, |x, y| {
            let tile = script::cell((x / width) as usize, y as usize / 8);
            sheet.get(x % width, i32::from(tile) * 8 + y % 8).unwrap()
        })
    }

    pub fn sprites(self) -> Vec<Sprite> {
        macro_rules! list {
            ($(($method:ident, $width:literal, $height:literal $(, $option:ident)*))*) => {
                vec![$(self.sprite(stringify!($method), $width, $height, &[$(stringify!($option)),*])),*]
            };
        }
        with_sprites!(list)
    }

    fn sprite(self, method: &'static str, width: usize, height: usize, options: &[&str]) -> Sprite {
        let mut pens = self.picture(width, height);
        match method {
            "table" => pens = pens.map(|pen| if pen == 0 { CLEAR } else { pen }),
            "opaque" | "ldi" | "compact" => pens = pens.opaque(),
            _ => {}
        }
        if options.contains(&"mirrored") {
            pens.pens
                .chunks_mut(pens.width as usize)
                .for_each(<[u8]>::reverse);
        }
        if options.contains(&"recolour") {
            let map = recolouring(self.pens());
            pens = pens.map(|pen| *map.get(usize::from(pen)).unwrap_or(&CLEAR));
        }
        Sprite { method, pens }
    }
}

pub struct Sprite {
    pub method: &'static str,
    pub pens: Grid,
}

impl Sprite {
    pub fn is_blended(&self) -> bool {
        matches!(self.method, "xor" | "or" | "and")
    }

    /// Returns whether it sensed anything.
    pub fn draw(&self, canvas: &mut Grid, x: i32, y: i32) -> bool {
        let mut touched = false;
        canvas.combine(&self.pens, x, y, |under, pen| {
            touched |= self.method == "sensing" && under != 0;
            match self.method {
                "xor" => under ^ pen,
                "or" => under | pen,
                "and" => under & pen,
                _ => pen,
            }
        });
        touched
    }
}

#[derive(Clone)]
pub struct Grid {
    pub width: i32,
    pub height: i32,
    pub pens: Vec<u8>,
}

impl Grid {
    pub fn from_fn(width: i32, height: i32, pen: impl Fn(i32, i32) -> u8) -> Self {
        Self {
            width,
            height,
            pens: (0..width * height)
                .map(|at| pen(at % width, at / width))
                .collect(),
        }
    }

    pub fn solid(width: i32, height: i32, pen: u8) -> Self {
        Self::from_fn(width, height, |_, _| pen)
    }

    pub fn map(mut self, change: impl Fn(u8) -> u8) -> Self {
        self.pens.iter_mut().for_each(|pen| *pen = change(*pen));
        self
    }

    pub fn opaque(self) -> Self {
        self.map(|pen| if pen == CLEAR { 0 } else { pen })
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let is_inside = 0 <= x && x < self.width && 0 <= y && y < self.height;
        is_inside.then(|| (y * self.width + x) as usize)
    }

    pub fn get(&self, x: i32, y: i32) -> Option<u8> {
        Some(self.pens[self.index(x, y)?])
    }

    pub fn set(&mut self, x: i32, y: i32, pen: u8) {
        if let Some(index) = self.index(x, y) {
            self.pens[index] = pen;
        }
    }

    /// Clear where it reaches outside.
    pub fn part(&self, x: i32, y: i32, width: i32, height: i32) -> Self {
        Self::from_fn(width, height, |dx, dy| {
            self.get(x + dx, y + dy).unwrap_or(CLEAR)
        })
    }

    pub fn combine(&mut self, other: &Self, x: i32, y: i32, mut rule: impl FnMut(u8, u8) -> u8) {
        for (at, &pen) in (0..).zip(&other.pens).filter(|(_, pen)| **pen != CLEAR) {
            if let Some(index) = self.index(x + at % other.width, y + at / other.width) {
                self.pens[index] = rule(self.pens[index], pen);
            }
        }
    }

    pub fn paste(&mut self, other: &Self, x: i32, y: i32) {
        self.combine(other, x, y, |_, pen| pen);
    }

    pub fn fill(&mut self, x: i32, y: i32, width: i32, height: i32, pen: u8) {
        for y in y.max(0)..(y + height).min(self.height) {
            for x in x.max(0)..(x + width).min(self.width) {
                self.set(x, y, pen);
            }
        }
    }

    /// Each step along the longer axis takes the nearest pixel; a tie stays nearer the upper end.
    pub fn line(&mut self, from: (i32, i32), to: (i32, i32), pen: u8) {
        let (from, to) = if (from.1, from.0) <= (to.1, to.0) {
            (from, to)
        } else {
            (to, from)
        };
        let (across, down) = (i64::from(to.0 - from.0), i64::from(to.1 - from.1));
        let steps = across.abs().max(down);
        for step in 0..=steps {
            let along = |distance: i64| {
                let nearest = (2 * step * distance.abs() + steps - 1).max(0) / (2 * steps).max(1);
                (nearest * distance.signum()) as i32
            };
            self.set(from.0 + along(across), from.1 + along(down), pen);
        }
    }
}
