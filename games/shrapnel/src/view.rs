//! The screen: the playfield, its lights, and text on it.

use rustrad::engine::Objects;
use rustrad::frame;
use rustrad::gfx::{Frame, Renderer, ScrollView, Stamped, Walls, WallsRoom};
use rustrad::hw::{Colour, gate_array};

use crate::art::{self, Narrow};
use crate::cave::Cave;
use crate::foes::Guardian;
use crate::lane::Edges;
use crate::levels::LEVELS;
use crate::overlaps;
use crate::panel::Panel;
use crate::spot::{HEIGHT, Spot, WIDTH};

pub const LINE_PITCH: u8 = 12;
/// The weight of the dust, and the spare time that it must leave for masks.
const DUST_WEIGHT: u8 = 7;
const DUST_LEAVES: u8 = 5;

/// The palette with `steps` taken off each of red, green and blue.
const fn dimmed(steps: u8) -> [Colour; 16] {
    let (mut palette, mut pen) = (art::PALETTE, 0);
    while pen < palette.len() {
        let [red, green, blue] = palette[pen].levels();
        let levels = [
            red.saturating_sub(steps),
            green.saturating_sub(steps),
            blue.saturating_sub(steps),
        ];
        palette[pen] = Colour::from_levels(levels);
        pen += 1;
    }
    palette
}

static BRIGHT: [Colour; 16] = art::PALETTE;
static DIM: [Colour; 16] = dimmed(1);
static DARK: [Colour; 16] = dimmed(2);

/// As many rows as fit in 4 KB.
type Room = WallsRoom<639>;
pub type Playfield = ScrollView<Walls<'static, Narrow>>;

pub struct View {
    pub playfield: Playfield,
    renderer: Renderer<Narrow, Stamped, 22, 1>,
    /// The level's lines that have come into view: those on the playfield and those below it.
    pub seen: u16,
    pub panel: Panel,
    /// The level that the playfield holds.
    loaded: Option<u8>,
    is_lit: bool,
}

impl View {
    /// Starts with the lights out, so that nothing shows until the first picture is whole.
    pub fn new() -> View {
        gate_array::set_border(Colour::Black);
        set_palette(&DARK);
        let walls = Walls::new(rustrad::singleton!(Room = Room::new()));
        let mut playfield = ScrollView::with_panel(walls, HEIGHT / 8, 3);
        playfield.unpack_panel(&art::PANEL);
        View {
            playfield,
            renderer: Renderer::new(Stamped),
            seen: 0,
            panel: Panel::BLANK,
            loaded: None,
            is_lit: false,
        }
    }

    /// Fades in or out.
    pub fn light(&mut self, on: bool) {
        self.panel.catch_up(&mut self.playfield);
        if on != self.is_lit {
            self.is_lit = on;
            for palette in [&DIM, if on { &BRIGHT } else { &DARK }] {
                (0..3u8).for_each(|_| frame::wait());
                set_palette(palette);
            }
        }
    }

    /// Fades out, and draws a level from one of its lines, with the logo or without.
    pub fn set_scene(&mut self, level: u8, bottom: u16, has_logo: bool) {
        self.light(false);
        if self.loaded.replace(level) != Some(level) {
            self.playfield.load(&LEVELS[usize::from(level % 4)].walls);
        } else if !has_logo {
            self.playfield.clear();
        }
        self.scroll_to(bottom + u16::from(HEIGHT));
        if has_logo {
            self.playfield.unpack(&art::LOGO);
        }
        self.renderer.forget();
        self.playfield.canvas();
    }

    /// The level's height.
    pub fn lines(&self) -> u16 {
        self.playfield.scenery().lines()
    }

    pub fn scroll_to(&mut self, seen: u16) {
        self.seen = seen;
        self.playfield.scroll_to(0, self.lines() - seen);
    }

    /// The room between the walls in a row of 8 lines, which counts from the level's bottom.
    pub fn gap(&self, row: u16) -> Edges {
        let y = self.lines().wrapping_sub(8 * row + 8);
        let (left, right) = self.playfield.scenery().gap(y.cast_signed());
        Edges {
            left: left as u8,
            right: right as u8,
        }
    }

    pub fn write(&mut self, x: u8, y: u8, text: &[u8]) {
        art::write(&mut self.playfield.canvas(), x, y, text);
    }

    /// Writes lines of up to 18 letters, each in the middle.
    pub fn say(&mut self, mut y: u8, text: &[u8]) {
        for line in text.split(|&letter| letter == b'\n') {
            self.write(
                WIDTH / 2 - line.len() as u8 * (art::LETTER_WIDTH / 2),
                y,
                line,
            );
            y += LINE_PITCH;
        }
    }

    pub fn wipe(&mut self, y: u8) {
        self.say(y, &[b' '; 18]);
    }

    /// Starts to list the next picture's sprites.
    pub fn frame(&mut self) -> Frame<'_, Narrow, Stamped> {
        self.renderer.begin_scrolled(&mut self.playfield)
    }

    /// Puts the sprites that have been listed in place of the last picture's.
    pub fn show(&mut self) {
        self.renderer.show_scrolled(&mut self.playfield);
    }

    /// Lists a picture that has one sprite.
    pub fn put(&mut self, picture: u8, at: Spot) {
        art::put(&mut self.frame(), picture, at);
    }

    /// Lists every object for the next picture, over dust if there is time for that.
    pub fn put_objects(&mut self, objects: &Objects<Cave>, has_dust: bool) {
        let fallen = (self.seen / 2) as u8;
        let frame = &mut self.frame();
        let mut spare = if overlaps::is_pressed() {
            0
        } else {
            objects.time_for_masks()
        };
        if has_dust && objects.scroll != 0 && spare >= DUST_WEIGHT + DUST_LEAVES {
            put_dust(frame, objects, fallen);
            spare -= DUST_WEIGHT;
        }
        overlaps::put_objects(frame, objects, spare);
        if Guardian::is_eye_shut(objects) {
            art::put(frame, art::LID, objects.guardian.moved(8, 12));
        }
    }
}

/// Motes fall slower than the walls, and so seem far off.
fn put_dust(frame: &mut Frame<Narrow, Stamped>, cave: &Cave, fallen: u8) {
    static MOTES: [(u8, u8); 6] = [
        (44, 0),
        (86, 38),
        (26, 90),
        (70, 124),
        (102, 170),
        (54, 212),
    ];
    for &(x, start) in &MOTES {
        let y = start.wrapping_add(fallen);
        if y < HEIGHT && cave.lane.at(y).holds(x, 4) {
            art::put(frame, art::MOTE + start / 2 % 2, Spot { x, y });
        }
    }
}

fn set_palette(palette: &[Colour; 16]) {
    gate_array::set_palette(palette);
}

pub fn flash(on: bool) {
    let usual = art::PALETTE[usize::from(art::FLASH_PEN)];
    gate_array::set_pen(art::FLASH_PEN, if on { Colour::BrightWhite } else { usual });
}
