//! The public API, compiled for the CPC, against the model: in every mode, on a scrolled screen, in
//! windows, with interrupts on, and at any position that an `i16` can hold.

mod model;
#[allow(dead_code, reason = "some of it is only for the programs")]
#[path = "../../programs/src/bin/gfx_cases/script.rs"]
mod script;
mod session;

use fastrand::Rng;
use rustrad_harness::{Program, build_bin};

use crate::far::scattered_bin;
use crate::random::Draw;
use model::Video;
use script::Verb;
use session::{HEIGHT, Session};

const WHOLE: (i32, i32) = (0, 255);

struct Tester {
    session: Session,
    random: Rng,
}

impl Tester {
    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.random.usize(0..=(high - low) as usize) as i32
    }

    /// Mostly near the canvas, and often on one of its edges.
    fn coordinate(&mut self, size: i32) -> i32 {
        match self.between(0, 19) {
            0 => self
                .random
                .pick(&[-32768, -512, -257, -256, -255, 255, 256, 512, 32767]),
            1..=4 => self.between(-20, 2),
            5..=8 => self.between(size - 20, size + 2),
            _ => self.between(0, size),
        }
    }

    fn point(&mut self, height: i32) -> [i32; 2] {
        let video = self.session.video;
        if self.random.usize(..5) == 0 {
            // On a page's end or the 2 KB wrap, if that is in view.
            let (x, y) = self.session.position;
            let start = y / 8 * video.stride + x / video.per_byte;
            let distance = (-start).rem_euclid(self.random.pick(&[2048, 2048, 256]));
            let x = distance % video.stride * video.per_byte - self.between(0, 9);
            return [x, distance / video.stride * 8 - self.between(0, 9)];
        }
        [self.coordinate(video.width()), self.coordinate(height)]
    }

    fn scroll(&mut self) {
        let (x, y) = self.session.position;
        let reach = self.random.pick(&[1, 1, 3, 12, 200]);
        let step = self.session.video.tile_width();
        let x = x + self.between(-reach, reach) * step / 2;
        let y = y + self.between(-reach, reach);
        self.session.run(WHOLE, Verb::Scroll, &[x.max(0), y.max(0)]);
    }

    fn sprite(&mut self) -> i32 {
        self.between(0, self.session.sprites.len() as i32 - 1)
    }

    fn draw_something(&mut self) {
        let window = match self.random.usize(..3) == 0 {
            true => (self.between(0, HEIGHT + 5), self.between(0, HEIGHT)),
            false => WHOLE,
        };
        let height = window.1.min(HEIGHT);
        let [x, y] = self.point(height);
        let [to_x, to_y] = self.point(height);
        let (pen, paper, sprite) = (self.between(0, 255), self.between(0, 15), self.sprite());
        let mut letter = || self.random.pick(b"ABCabcD \0\xFF").into();
        let text = [x, y, letter(), letter(), pen, paper];
        let (verb, arguments): (_, &[i32]) = match self.between(0, 23) {
            0 => (Verb::Fill, &[x, y, to_x, to_y, pen]),
            1 => (
                Verb::Fill,
                &[x, y, self.between(0, 12), self.between(0, 12), pen],
            ),
            2 => (Verb::FillBox, &[x, y, pen]),
            3 => (Verb::Plot, &[x, y, pen]),
            4 => (Verb::PenAt, &[x, y]),
            5 | 6 => (Verb::Line, &[x, y, to_x, to_y, pen]),
            7 | 8 => (Verb::Text, &text),
            9 => (Verb::Write, &text),
            10 => (
                Verb::Tile,
                &[self.between(0, 41), self.between(0, 18), paper % 11],
            ),
            11 if self.random.usize(..4) == 0 => (Verb::Clear, &[pen]),
            11 => (Verb::Map, &[self.between(0, 52), self.between(0, 42)]),
            12 => {
                // `sensing` would report what it covers in the buffer to the next draw.
                let inside = [self.between(-8, 20), self.between(-8, 16), sprite % 16];
                self.session.run(window, Verb::DrawInBuffer, &inside);
                (Verb::DrawBuffer, &[x, y])
            }
            13 | 14 => {
                self.session.run(window, Verb::Save, &[x, y]);
                self.session.run(
                    WHOLE,
                    Verb::Fill,
                    &[x.max(-99) - 9, (y + window.0).min(999), 60, 20, pen],
                );
                (Verb::Restore, &[])
            }
            _ => (Verb::Draw, &[x, y, sprite]),
        };
        self.session.run(window, verb, arguments);
    }

    /// Frames of sprites that often cover each other, between scrolls; then one of none.
    fn render(&mut self, verb: Verb, sprites: i32) {
        for _ in 0..20 {
            let [x, y] = self.point(HEIGHT);
            let near = [(x + 2).min(999), (y + 3).min(999)];
            let places = [[x, y], near, self.point(HEIGHT)];
            let frame = places.map(|[x, y]| [self.between(-1, sprites - 1), x, y]);
            self.session.run(WHOLE, verb, frame.as_flattened());
            if self.random.usize(..2) == 0 {
                self.scroll();
            }
        }
        self.session.run(WHOLE, verb, &[-1; 9]);
    }

    fn overlap(&mut self) {
        let mut hits = 0;
        for _ in 0..60 {
            let (first, second) = (self.sprite(), self.sprite());
            let sprites = &self.session.sprites;
            if sprites[first as usize].is_blended() || sprites[second as usize].is_blended() {
                continue;
            }
            let (x, y) = (self.between(-300, 300), self.between(-300, 300));
            let far = if self.random.usize(..10) == 0 { 256 } else { 0 };
            let other = [x + self.between(-8, 8), y + self.between(-9, 9) + far];
            let arguments = [x, y, first, other[0], other[1], second];
            hits += i32::from(self.session.run(WHOLE, Verb::Overlap, &arguments)[2] >= 0);
        }
        assert!(hits >= 10);
    }
}

fn check(name: &str, per_byte: i32, stride: i32, tile_bytes: i32) {
    let program = build_bin("tests/programs", name).unwrap();
    check_program(&program, per_byte, stride, tile_bytes);
}

fn check_program(program: &Program, per_byte: i32, stride: i32, tile_bytes: i32) {
    let video = Video {
        per_byte,
        stride,
        tile_bytes,
    };
    let mut tester = Tester {
        session: Session::new(program, video),
        random: Rng::with_seed(stride as u64),
    };
    // This one needs the screen to show nothing but the map.
    tester.render(Verb::RenderTiled, 16);
    tester.render(Verb::RenderSaved, 2);
    tester.render(Verb::RenderFlat, 2);
    tester.overlap();
    for _ in 0..600 {
        if tester.random.usize(..8) == 0 {
            tester.scroll();
        }
        tester.draw_something();
    }
    tester
        .session
        .run(WHOLE, Verb::Unsplit, &[3 * video.tile_width(), 99]);
}

#[test]
fn mode_0_equals_the_model() {
    check("gfx_mode0", 2, 80, 2);
}

#[test]
fn mode_1_equals_the_model() {
    check("gfx_mode1", 4, 64, 4);
}

#[test]
fn mode_2_equals_the_model() {
    check("gfx_mode2", 8, 72, 8);
}

#[test]
#[ignore = "builds the program again"]
fn every_method_does_when_spread_over_the_banks() {
    check_program(&scattered_bin("gfx_mode0", 1), 2, 80, 2);
}
