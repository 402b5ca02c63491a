//! A living map under sprites, scrolled every way: each frame that the beam draws, against a plain model.

#[path = "../programs/src/bin/scene/script.rs"]
mod script;

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, CrtcType, Program, build_bin};

use crate::far::{model_for, scattered_bin};
use crate::random::Draw;
use script::*;

const HEIGHT: i32 = ROWS as i32 * 8;
const CLEAR: u8 = 255;

/// A program's screen, in pixels.
#[derive(Clone, Copy)]
struct Shape {
    name: &'static str,
    width: i32,
    tile: i32,
    step: i32,
}

const SHAPES: [Shape; 5] = [
    Shape {
        name: "scene_narrow",
        width: 128,
        tile: 4,
        step: 4,
    },
    Shape {
        name: "scene_wide",
        width: 160,
        tile: 8,
        step: 8,
    },
    Shape {
        name: "scene_fine",
        width: 144,
        tile: 4,
        step: 2,
    },
    Shape {
        name: "scene_compiled",
        width: 160,
        tile: 8,
        step: 8,
    },
    Shape {
        name: "scene_tiled",
        width: 128,
        tile: 4,
        step: 4,
    },
];

macro_rules! list {
    ($(($method:ident, $width:literal, $height:literal $(, $option:ident)?))*) => {
        /// Each one's method, size, and option if any.
        const SPRITES: &[(&str, i32, i32, &str)] =
            &[$((stringify!($method), $width, $height, stringify!($($option)?))),*];
    };
}

script::with_sprites!(list);

struct Scene {
    shape: Shape,
    layout: u8,
    cells: Vec<u8>,
    random: Rng,
}

impl Scene {
    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.random.usize(0..=(high - low) as usize) as i32
    }

    fn rows(&self) -> i32 {
        if self.layout & FLAT == 0 {
            MAP_HEIGHT as i32
        } else {
            ROWS.into()
        }
    }

    fn camera(&self, pass: &Pass) -> (i32, i32) {
        let Shape {
            width, tile, step, ..
        } = self.shape;
        let down = if self.layout & PANEL != 0 && step == tile {
            1
        } else {
            8
        };
        (
            i32::from(pass[1]).min(MAP_WIDTH as i32 * tile - width) / step * step,
            i32::from(pass[2]).min(self.rows() * 8 - HEIGHT) / down * down,
        )
    }

    /// Often on an edge, a page's end or the 2 KB wrap.
    fn place(&mut self, (x, y): (i32, i32)) -> [i32; 2] {
        let (width, stride) = (self.shape.width, self.shape.width / 2);
        match self.between(0, 5) {
            0 => [
                self.random.pick(&[0, width]) - self.between(0, 14),
                self.between(-20, HEIGHT),
            ],
            1 => [
                self.between(-10, width),
                self.random.pick(&[0, HEIGHT]) - self.between(0, 20),
            ],
            2 => [self.between(0, width), self.between(0, HEIGHT)],
            _ => {
                let start = y / 8 * stride + x / 4 * 2;
                let page = (-start).rem_euclid(256) + 256 * self.between(0, 3);
                let distance = self.random.pick(&[page, (-start).rem_euclid(2048)]);
                let (left, top) = (distance % stride * 2, distance / stride * 8);
                [left - self.between(1, 9), top - self.between(-4, 16)]
            }
        }
    }

    fn next_pass(&mut self, last: &Pass) -> Pass {
        let (x, y) = self.camera(last);
        let reach = self.random.pick(&[0, 1, 1, 1, 2, 2, 4, 12, 12, 150]);
        let across = self.between(-reach, reach) * self.shape.step;
        let down = self.between(-reach, reach) * self.random.pick(&[1, 1, 8]);
        let mut pass = vec![
            i32::from(last[0]) + 1,
            (x + across).max(0),
            (y + down).max(0),
        ];
        let run = self.random.pick(&[0, 0, 0, 1, 1, 11]);
        let column = self.between(0, MAP_WIDTH as i32 - 11);
        let row = (y / 8 + self.between(0, ROWS.into())).min(self.rows() - 1);
        let tile = self.between(0, TILES as i32 - 1);
        self.cells[row as usize * MAP_WIDTH + column as usize..][..run as usize].fill(tile as u8);
        pass.extend([column, row, tile, run]);
        let size = if self.random.usize(..5) == 0 { 40 } else { 0 };
        pass.extend([self.between(-20, 130), self.between(-20, 130), size, size]);
        let mut head = [0; _];
        (head[1], head[2]) = (pass[1] as i16, pass[2] as i16);
        let camera = self.camera(&head);
        for _ in 0..SPRITES_A_PASS {
            pass.push(self.between(0, SPRITES.len() as i32 - 1));
            pass.extend(self.place(camera));
        }
        std::array::from_fn(|nth| pass[nth] as i16)
    }

    /// The pens of the monitor's standard area, 160 by 200, for a pass drawn in this frame.
    fn picture(&self, pass: &Pass, frame: u16) -> Vec<u8> {
        let (width, tile, camera) = (self.shape.width, self.shape.tile, self.camera(pass));
        // The tile at a pixel of the playfield, and the place in it.
        let scenery = |x: i32, y: i32| {
            let (x, y) = (x + camera.0, y + camera.1);
            let mut cell = self.cells[(y / 8) as usize * MAP_WIDTH + (x / tile) as usize];
            if let Some((_, steps)) = ANIMATIONS.iter().find(|it| it.0 == cell) {
                let each_frame = steps
                    .iter()
                    .flat_map(|&(tile, time)| vec![tile; time.into()]);
                let each_frame = Vec::from_iter(each_frame);
                cell = each_frame[usize::from(frame) % each_frame.len()];
            }
            (usize::from(cell), (x % tile) as usize, (y % 8) as usize)
        };
        let top = if self.layout & PANEL != 0 { 7 } else { 24 };
        let at = |x: i32, y: i32| ((top + y) * 160 + (160 - width) / 2 + x) as usize;
        let inside = |left: i32, top: i32, across: i32, down: i32| {
            let lines = top.max(0)..(top + down).min(HEIGHT);
            lines.flat_map(move |y| (left.max(0)..(left + across).min(width)).map(move |x| (x, y)))
        };

        let mut pens = vec![0; 160 * 200];
        for (x, y) in inside(0, 0, width, HEIGHT) {
            let (tile, x_in, y_in) = scenery(x, y);
            pens[at(x, y)] = tile_pen(tile, x_in, y_in);
        }
        let pass = pass.map(i32::from);
        for (nth, &[sprite, left, top]) in pass[11..].as_chunks().0.iter().enumerate() {
            let ((method, across, down, option), left) = (SPRITES[sprite as usize], left & !1);
            for (x, y) in inside(left, top, across, down) {
                let (tile, x_in, y_in) = scenery(x, y);
                if is_front(tile, x_in, y_in) && nth + 1 < SPRITES_A_PASS {
                    continue;
                }
                let column = if option.is_empty() {
                    x - left
                } else {
                    left + across - 1 - x
                };
                let new = sprite_pen(
                    SPRITES[sprite as usize],
                    column as usize,
                    (y - top) as usize,
                );
                let old = pens[at(x, y)];
                pens[at(x, y)] = match (method, new) {
                    ("opaque", CLEAR) => 0,
                    (_, CLEAR) | ("table", 0) => old,
                    ("xor", pen) => old ^ pen,
                    (_, pen) => pen,
                };
            }
        }
        for (x, y) in inside(pass[7], pass[8], pass[9], pass[10]) {
            pens[at(x, y)] = BOX_PEN;
        }
        if self.layout & PANEL != 0 {
            for y in 0..i32::from(PANEL_ROWS) * 8 {
                pens[at(0, HEIGHT + 9 + y)..][..width as usize].fill(PANEL_PEN);
            }
        }
        pens
    }
}

fn shown(cpc: &Cpc) -> Vec<u8> {
    let (screen, palette) = (cpc.screen().standard_area(), cpc.palette());
    let mut pens = [CLEAR; 32];
    (0..16).for_each(|pen| pens[usize::from(palette[pen])] = pen as u8);
    let pen = |at: usize| pens[usize::from(screen.colour(at % 160 * 4 + 2, at / 160))];
    (0..160 * 200).map(pen).collect()
}

fn check(program: &Program, shape: Shape, layout: u8, crtc: CrtcType, passes: usize, seed: u64) {
    let mut cpc = Cpc::boot(program, Config::new(model_for(program)).crtc(crtc)).unwrap();
    cpc.set_picture(false).run_until_mark(0).unwrap();
    cpc.write("LAYOUT", layout).unwrap();
    // The monitor takes a few frames to lock.
    cpc.run_frames(20).unwrap();
    cpc.set_picture(true).run_frames(4).unwrap();
    let cells = (0..MAP_WIDTH * MAP_HEIGHT).map(|at| cell(at % MAP_WIDTH, at / MAP_WIDTH));
    let mut scene = Scene {
        shape,
        layout,
        cells: cells.collect(),
        random: Rng::with_seed(seed),
    };
    let (mut pass, mut old): (Pass, _) = ([0; _], None);
    // From here the wrap is in view.
    pass[2] = 130;
    for _ in 0..passes {
        let last = pass;
        pass = scene.next_pass(&last);
        let case = format!(
            "{}, layout {layout}, {crtc:?}, seed {seed}: {pass:?} after {last:?}",
            shape.name
        );
        cpc.write("PASS", pass).unwrap();
        let mut frames = Vec::new();
        let mut run_frame = |cpc: &mut Cpc| {
            cpc.run_frames(1)
                .unwrap_or_else(|fault| panic!("{case}: {fault}"));
            frames.push(shown(cpc));
        };
        let done = |cpc: &Cpc| cpc.read::<[u16; 3]>("DONE").unwrap();
        while done(&cpc)[0] != pass[0] as u16 {
            run_frame(&mut cpc);
        }
        // A flip that just misses a VSYNC waits for the next.
        run_frame(&mut cpc);
        run_frame(&mut cpc);
        let ([_, before, after], new) = (done(&cpc), frames.pop().unwrap());
        let models = Vec::from_iter((before..=after).map(|frame| scene.picture(&pass, frame)));
        if !models.contains(&new) {
            let wrong =
                |model: &Vec<u8>| Vec::from_iter((0..new.len()).filter(|&at| new[at] != model[at]));
            let wrong = models.iter().map(wrong).min_by_key(Vec::len).unwrap();
            let places = Vec::from_iter(wrong.iter().take(12).map(|at| (at % 160, at / 160)));
            panic!("{case}: {} pixels are wrong, from {places:?}", wrong.len());
        }
        if let Some(old) = old.filter(|_| layout & DOUBLE != 0) {
            let rest = frames.iter().skip_while(|&frame| *frame == old);
            assert!(
                rest.eq(frames.iter().filter(|&frame| *frame == new && new != old)),
                "{case}: a frame is half done"
            );
        }
        old = Some(new);
    }
    if layout & DOUBLE != 0 {
        assert_eq!(cpc.warnings(), [], "{}, layout {layout}", shape.name);
    }
}

/// Every layout, and on every CRTC that with two buffers and a panel.
fn check_all(shape: Shape, passes: usize) {
    let program = build_bin("tests/programs", shape.name).unwrap();
    for (seed, crtc) in (0..).zip(CrtcType::ALL) {
        check(&program, shape, DOUBLE | PANEL, crtc, passes, seed);
        check(&program, shape, seed as u8 % 3, crtc, passes / 2, 10 + seed);
    }
    check(
        &program,
        shape,
        DOUBLE | PANEL | FLAT,
        CrtcType::Type0,
        passes,
        20,
    );
}

#[test]
fn a_narrow_screen_equals_the_model() {
    check_all(SHAPES[0], 40);
}

#[test]
fn a_wide_screen_equals_the_model() {
    check_all(SHAPES[1], 30);
}

#[test]
fn steps_of_two_pixels_equal_the_model() {
    check_all(SHAPES[2], 16);
}

#[test]
fn wide_compiled_tiles_equal_the_model() {
    check_all(SHAPES[3], 10);
}

#[test]
fn erasing_by_tiles_equals_the_model() {
    check_all(SHAPES[4], 20);
}

#[test]
#[ignore = "takes a minute"]
fn they_all_do_over_many_passes() {
    SHAPES.into_iter().for_each(|shape| check_all(shape, 400));
}

#[test]
#[ignore = "builds the programs again"]
fn they_do_when_spread_over_the_banks() {
    for (seed, shape) in (0..).zip(&SHAPES) {
        let program = scattered_bin(shape.name, seed);
        for layout in [DOUBLE | PANEL, 0] {
            check(&program, *shape, layout, CrtcType::Type0, 150, seed);
        }
    }
}
