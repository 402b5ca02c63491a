//! Unpacking, then the interrupt's work and the handing over of input while keys are pressed.
//!
//! Each span of time starts at mark 0, and ends at the mark that names it.

#![no_std]
#![no_main]

use rustrad::assets::{Packed, include_screen};
use rustrad::audio::{self, Channel, Effect, Song, Step};
use rustrad::gfx::{Mode0, Screen};
use rustrad::hw::ppi;
use rustrad::input::{self, Controls};
use rustrad::interrupt::{self, Band};
use rustrad::{debug, frame};

static TEST_SCREEN: Packed<0x4000> = include_screen!("test-screen.png");
static SONG: Song = rustrad::assets::include_song!("../../examples/sound/lanterns.tune");
static ZAP: Effect = Effect::new(0, &[Step::tone(100, 15).slide(9).fade(-8).frames(20)]);

fn wait(frames: u16) {
    for _ in 0..frames {
        frame::wait();
    }
}

/// Times `audio::tick` in the one interrupt where it has work.
fn start_timing_audio<const MARK: u8>() {
    interrupt::start(|tick| {
        if tick.band() == Band::Line86 {
            debug::mark(0);
            audio::tick(tick);
            debug::mark(MARK);
        }
    });
}

#[rustrad::entry]
fn main() -> ! {
    let mut screen = Screen::<Mode0>::single();
    debug::mark(0);
    screen.unpack(&TEST_SCREEN);
    debug::mark(5);

    let mut rows = [0; ppi::KEYBOARD_ROWS];
    ppi::scan_keyboard(&mut rows);
    debug::write_bytes(&rows);

    // The benchmark times a frame of this by what it takes from a loop that is never idle.
    interrupt::start(|tick| {
        input::scan(tick);
        audio::tick(tick);
    });
    frame::wait();
    debug::mark(0);
    // SAFETY: only counts down, for 100,001 NOPs in all.
    unsafe {
        rustrad::z80_asm!(
            "       ld c,100",
            "outer: ld b,248",
            "inner: djnz inner",
            "       inc de",
            "       nop",
            "       dec c",
            "       jp nz,outer",
            out("bc") _, out("de") _,
        );
    }
    debug::mark(1);

    for _ in 0..50 {
        frame::wait();
        debug::mark(0);
        input::poll();
        let pad = core::hint::black_box(&Controls::KEYS).read();
        debug::mark(2);
        debug::write_byte(pad.dx() as u8);
    }

    start_timing_audio::<3>();
    audio::play(Channel::A, &ZAP);
    wait(20);
    interrupt::start(audio::tick);
    wait(2);

    audio::play_music(&SONG);
    start_timing_audio::<4>();
    wait(7000);
    debug::exit(0)
}
