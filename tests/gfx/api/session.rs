//! A test program and the model, given the same commands.

use rustrad_harness::{Cpc, Program};

use super::model::{CLEAR, Grid, Sprite, Video};
use super::script::{self, Command, READY, Verb};

pub const HEIGHT: i32 = script::ROWS as i32 * 8;

pub struct Session {
    cpc: Cpc,
    pub video: Video,
    pub sprites: Vec<Sprite>,
    world: Grid,
    /// The playfield, and the pixel of the map that is, and that should be, at its top left.
    screen: Grid,
    pub position: (i32, i32),
    goal: (i32, i32),
    buffer: Grid,
    /// What to paste, and where on the playfield, to restore the background or erase a renderer's sprites.
    background: Option<(Grid, i32, i32)>,
    patches: Vec<(Grid, i32, i32)>,
    /// As the program set it up. No command may change it.
    panel_bank: Vec<u8>,
}

impl Session {
    pub fn new(program: &Program, video: Video) -> Self {
        let mut cpc = Cpc::boot(program, crate::far::model_for(program)).unwrap();
        cpc.set_picture(false);
        cpc.run_until_mark(READY).unwrap();
        let world = video.world();
        let buffer = (
            script::BUFFER.0 as i32 * video.per_byte,
            script::BUFFER.1 as i32,
        );
        let panel_bank = cpc.ram()[0x8000..0xC000].to_vec();
        let is_blank = |line: &[u8]| line[..video.stride as usize].iter().all(|&byte| byte == 0);
        assert!(panel_bank.chunks(2048).all(is_blank));
        Self {
            panel_bank,
            cpc,
            video,
            sprites: video.sprites(),
            screen: world.part(0, 0, video.width(), HEIGHT),
            world,
            position: (0, 0),
            goal: (0, 0),
            buffer: Grid::solid(buffer.0, buffer.1, 0),
            background: None,
            patches: Vec::new(),
        }
    }

    /// Runs one command on a window of the playfield, and checks its answer and the whole bank.
    pub fn run(&mut self, (top, height): (i32, i32), verb: Verb, arguments: &[i32]) -> [i32; 4] {
        let mut all = [0; 9];
        all[..arguments.len()].copy_from_slice(arguments);
        let mut command: Command = [0; 12];
        for (word, value) in command
            .iter_mut()
            .zip([top, height, verb as i32].iter().chain(&all))
        {
            *word = i16::try_from(*value).unwrap();
        }
        let case = format!(
            "{verb:?} {command:?} from {:?} to {:?}",
            self.position, self.goal
        );
        self.cpc.write("COMMAND", command).unwrap();
        (self.cpc.run_until_mark(READY)).unwrap_or_else(|fault| panic!("{case}: {fault}"));

        let mut answer = [0; 4];
        match verb {
            Verb::Scroll => {
                let step = self.video.tile_width();
                let x = (all[0] / step * step).min(self.world.width - self.screen.width);
                self.goal = (x, all[1].min(self.world.height - HEIGHT));
                return answer;
            }
            Verb::RenderFlat | Verb::RenderSaved | Verb::RenderTiled => self.render(verb, all),
            Verb::Unsplit => {
                self.position = (all[0], all[1] / 8 * 8);
                self.screen = self
                    .world
                    .part(all[0], self.position.1, self.screen.width, HEIGHT);
                let start = all[1] / 8 * self.video.stride + all[0] / self.video.per_byte;
                let [low, high] = (0x3000 + start as u16 % 2048 / 2).to_le_bytes();
                let registers = self.cpc.crtc_registers();
                assert_eq!(registers[4..=7], [38, 0, script::ROWS, 26]);
                assert_eq!(registers[12..=13], [high, low]);
            }
            _ => {
                self.scroll();
                let top = top.min(HEIGHT);
                let mut canvas =
                    self.screen
                        .part(0, top, self.screen.width, height.min(HEIGHT - top));
                answer = self.draw(&mut canvas, top, verb, all);
                self.screen.paste(&canvas, 0, top);
                if let (Verb::Restore, Some((pens, x, y))) = (verb, &self.background) {
                    self.screen.paste(pens, *x, *y);
                }
                let given: [i16; 4] = self.cpc.read("ANSWER").unwrap();
                assert_eq!(given.map(i32::from), answer, "{case}");
            }
        }
        self.compare(&case);
        answer
    }

    fn scroll(&mut self) {
        let (dx, dy) = (self.goal.0 - self.position.0, self.goal.1 - self.position.1);
        if (dx, dy) != (0, 0) {
            let mut moved = self
                .world
                .part(self.goal.0, self.goal.1, self.screen.width, HEIGHT);
            moved.paste(&self.screen, -dx, -dy);
            (self.screen, self.position) = (moved, self.goal);
        }
    }

    fn render(&mut self, verb: Verb, arguments: [i32; 9]) {
        while let Some((pens, x, y)) = self.patches.pop() {
            self.screen.paste(&pens, x, y);
        }
        self.scroll();
        for &[index, x, y] in arguments.as_chunks().0.iter().filter(|it| it[0] >= 0) {
            let (sprite, x) = (&self.sprites[index as usize], self.video.round(x));
            let (width, height) = (sprite.pens.width, sprite.pens.height);
            let under = match verb {
                Verb::RenderFlat => Grid::solid(width, height, script::FLAT_PEN),
                Verb::RenderSaved => self.screen.part(x, y, width, height),
                _ => self
                    .world
                    .part(self.position.0 + x, self.position.1 + y, width, height),
            };
            self.patches.push((under, x, y));
            sprite.draw(&mut self.screen, x, y);
        }
    }

    fn draw(&mut self, canvas: &mut Grid, top: i32, verb: Verb, arguments: [i32; 9]) -> [i32; 4] {
        let video = self.video;
        let [a, b, c, d, e, f, ..] = arguments;
        let x = video.round(a);
        let pen = |pen: i32| pen as u8 % video.pens();
        let in_pixels =
            |(bytes, lines): (usize, usize)| (bytes as i32 * video.per_byte, lines as i32);
        // How far the canvas's first line is below the grid of tiles.
        let phase = (self.position.1 + top) % 8;
        let mut answer = 0;
        match verb {
            Verb::Clear => canvas.pens.fill(pen(a)),
            Verb::Draw => answer = self.sprites[c as usize].draw(canvas, x, b).into(),
            Verb::Fill => canvas.fill(a, b, c, d, pen(e)),
            Verb::FillBox => {
                let (width, height) = in_pixels(script::BOX);
                canvas.fill(x, b, width, height, pen(c));
            }
            Verb::Plot => canvas.set(a, b, pen(c)),
            Verb::PenAt => answer = canvas.get(a, b).map_or(-1, i32::from),
            Verb::Line => canvas.line((a, b), (c, d), pen(e)),
            Verb::Save => {
                let (width, height) = in_pixels(script::BACKGROUND);
                self.background = Some((canvas.part(x, b, width, height), x, b + top));
            }
            Verb::Text | Verb::Write => {
                let (width, height) = if verb == Verb::Text {
                    (7, 8)
                } else {
                    script::GLYPH
                };
                let sheet = video.picture(width, height * script::GLYPHS);
                for (nth, character) in (0..).zip([c, d]) {
                    let index = i32::from((character as u8).to_ascii_uppercase()) - 65;
                    let glyph = sheet.part(0, index * height as i32, 8, height as i32);
                    let glyph = match verb {
                        Verb::Text
                            if character > 32 && !(0..script::GLYPHS as i32).contains(&index) =>
                        {
                            let mut stand_in = glyph.map(|_| pen(f));
                            for (x, y) in (0..6).flat_map(|x| (1..7).map(move |y| (x, y))) {
                                if x == 0 || x == 5 || y == 1 || y == 6 {
                                    stand_in.set(x, y, pen(e));
                                }
                            }
                            stand_in
                        }
                        Verb::Text => {
                            glyph.map(|it| pen(if matches!(it, 0 | CLEAR) { f } else { e }))
                        }
                        _ if (0..script::GLYPHS as i32).contains(&index) => glyph.opaque(),
                        _ => continue,
                    };
                    canvas.paste(&glyph, x + 8 * nth, b);
                }
                answer = (a + 16).min(i16::MAX.into());
            }
            Verb::Tile => {
                let width = video.tile_width();
                let sheet = video.picture(width as usize, 8 * script::TILES).opaque();
                let y = b * 8 - phase;
                canvas.paste(&sheet.part(0, c * 8, width, 8), a * width, y);
            }
            Verb::Map => {
                let (x, y) = (a * video.tile_width(), b * 8 + phase);
                canvas.paste(&self.world.part(x, y, canvas.width, canvas.height), 0, 0);
            }
            Verb::DrawInBuffer => drop(self.sprites[c as usize].draw(&mut self.buffer, x, b)),
            Verb::DrawBuffer => canvas.paste(&self.buffer, x, b),
            Verb::Overlap => {
                let (first, second) = (
                    &self.sprites[c as usize].pens,
                    &self.sprites[f as usize].pens,
                );
                let hit = (0..).zip(&first.pens).find_map(|(at, &pen)| {
                    let (x, y) = (x + at % first.width, b + at / first.width);
                    let other = second.get(x - video.round(d), y - e)?;
                    (pen != CLEAR && other != CLEAR).then_some([x, y, pen.into(), other.into()])
                });
                return hit.unwrap_or([-1; 4]);
            }
            _ => {}
        }
        [answer, 0, 0, 0]
    }

    /// The playfield must be where the CRTC will look for it, the rest of its bank pen 0, and the panel's unchanged.
    fn compare(&self, case: &str) {
        let Video {
            per_byte, stride, ..
        } = self.video;
        let mut expected = [&self.panel_bank[..], &[0; 0x4000]].concat();
        for (at, pens) in (0..).zip(self.screen.pens.chunks(per_byte as usize)) {
            let (column, line) = (
                self.position.0 / per_byte + at % stride,
                self.position.1 + at / stride,
            );
            let address = 0x4000 + line % 8 * 2048 + (line / 8 * stride + column) % 2048;
            expected[address as usize] = self.video.byte(pens);
        }
        let actual = &self.cpc.ram()[0x8000..0x10000];
        if actual != expected {
            let wrong: Vec<_> = (0..0x8000)
                .filter(|&at| actual[at] != expected[at])
                .collect();
            let first = wrong[0];
            panic!(
                "{case}: {} bytes are wrong; &{:04X} is &{:02X}, not &{:02X}",
                wrong.len(),
                0x8000 + first,
                actual[first],
                expected[first]
            );
        }
    }
}
