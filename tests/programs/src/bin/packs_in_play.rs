//! Loads packs of 16 KB in the midst of a sound, on a split screen in mode 0, with a disc open.
//! It first tries to clear the banks, which hold packs.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use rustrad::audio::{self, Channel, Effect, Step};
use rustrad::gfx::{self, Mode0, Screen};
use rustrad::pack::{Contents, Pack, Packs, pack};
use rustrad::storage::{Banks, Disc, Drive, FileName};
use rustrad::{debug, frame, interrupt};

const FILE: FileName = FileName::new("file.dat");
static SIREN: Effect = Effect::new(1, &[Step::tone(200, 13).slide(1).frames(250)]);

#[derive(Contents)]
struct Level<'a> {
    bytes: &'a [u8],
}

include!("../noise.rs");

/// Starts with `number`, and does not pack.
const fn level(number: u8) -> [u8; 16_000] {
    let mut bytes = noise(number as u16);
    bytes[0] = number;
    bytes
}

static LEVELS: [Pack<Level>; 5] = [
    pack!(one: Level = Level { bytes: &const { level(1) } }),
    pack!(two: Level = Level { bytes: &const { level(2) } }),
    pack!(three: Level = Level { bytes: &const { level(3) } }),
    pack!(four: Level = Level { bytes: &const { level(4) } }),
    pack!(five: Level = Level { bytes: &const { level(5) } }),
];

#[rustrad::entry]
fn main() -> ! {
    let mut packs = Packs::take();
    let mut screen = Screen::<Mode0<64>>::with_panel(22, 3);
    screen.canvas().fill(8, 8, 60, 100, 1);
    screen.panel().fill(8, 2, 100, 5, 2);
    interrupt::start(|tick| {
        gfx::tick(tick);
        audio::tick(tick);
    });
    #[allow(deprecated)]
    if let Some(banks) = Banks::detect() {
        (0..=u8::MAX).for_each(|page| banks.write(u16::from(page) << 8, &[0; 256]));
    }
    let disc = Disc::open(Drive::A);
    for (level, mark) in [(0, 1), (4, 3)] {
        audio::play(Channel::B, &SIREN);
        (0..5).for_each(|_| frame::wait());
        debug::mark(mark);
        let loaded = packs.load(&LEVELS[core::hint::black_box(level)]);
        debug::mark(mark + 1);
        match loaded {
            Ok(level) => debug::write_decimal(level.bytes[0]),
            Err(error) => debug::write_str(error.message()),
        }
    }
    if disc.and_then(|mut it| it.save(&FILE, b"whole")).is_ok() {
        debug::write_str(" saved");
    }
    debug::exit(0)
}
