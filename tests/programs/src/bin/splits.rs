//! Splits that the test chooses, with music and keys, on a still screen or over a panel; and fades.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use rustrad::assets::include_song;
use rustrad::audio::{self, Channel, Effect, Song, Step};
use rustrad::frame::{self, Clock, Rate};
use rustrad::gfx::{
    self, Fade, LineSplits, Look, Map, Mode0, Picture, Renderer, Screen, Scroller, Splits, Sprite,
    Tiled, Tiles, sprite, tiles,
};
use rustrad::hw::{Colour, Mode, crtc, gate_array, ppi, psg};
use rustrad::interrupt::{self, Band, Shared};
use rustrad::storage::Banks;
use rustrad::{debug, input, z80_asm};

/// The test writes these: what to do, and the top's mode or the kind of work.
static CASE: Shared<[u8; 2]> = Shared::new([0xFF; 2]);
/// For each split: its line, mode, border, first pen, number of pens, and first colour.
static PLAN: Shared<[[u8; 6]; 5]> = Shared::new([[0; 6]; 5]);
static mut CHOSEN: MaybeUninit<LineSplits<5>> = MaybeUninit::uninit();

type Narrow = Mode0<64>;
static COLOURS: [Colour; 27] = Colour::ALL;
static TUNE: Song = include_song!("../../examples/sound/lanterns.tune");
static TILES: Tiles<Narrow, 4, 8> = tiles!(
    Narrow,
    4,
    8,
    Picture::from_art(&[
        "0123456789ABCDEF",
        "123456789ABCDEF0",
        "23456789ABCDEF01",
        "3456789ABCDEF012",
        "456789ABCDEF0123",
        "56789ABCDEF01234",
        "6789ABCDEF012345",
        "789ABCDEF0123456",
    ])
);
static CELLS: [u8; 16 * 40] = {
    let mut cells = [0; _];
    let mut at = 0;
    while at < cells.len() {
        cells[at] = (at % 3 % 2) as u8;
        at += 1;
    }
    cells
};

fn with_mode(look: Look, mode: u8) -> Look {
    let mode = [Mode::Zero, Mode::One, Mode::Two]
        .get(usize::from(mode))
        .copied();
    mode.map_or(look, |mode| look.mode(mode))
}

fn start_chosen_splits() {
    debug::mark(9);
    let [_, top_mode] = CASE.get();
    let top = Look::new().palette(&COLOURS).border(COLOURS[16]);
    let splits = PLAN.get().map(|[line, mode, border, first, count, from]| {
        let colours = &COLOURS[from.into()..][..count.into()];
        let look = with_mode(Look::new(), mode).pens(first, colours);
        let border = Colour::from_number(border);
        (line, border.map_or(look, |colour| look.border(colour)))
    });
    let splits = LineSplits::new(with_mode(top, top_mode), splits);
    debug::write_decimal(splits.nops());
    // SAFETY: the handler that reads it has not started.
    unsafe { (&raw mut CHOSEN).write(MaybeUninit::new(splits)) };
    interrupt::start(|tick| {
        debug::mark(tick.band() as u8);
        gfx::tick(tick);
        input::scan(tick);
        audio::tick(tick);
        // SAFETY: it was written above, and never is again.
        unsafe { &*(&raw const CHOSEN).cast::<LineSplits<5>>() }.apply(tick);
    });
    audio::play_music(&TUNE);
}

/// Keeps the Z80 in its longest instructions, which an interrupt must wait for.
fn be_busy() -> ! {
    loop {
        // SAFETY: the second exchange undoes the first.
        unsafe { z80_asm!("ex (sp),ix", "ex (sp),ix", "nop") };
    }
}

fn stripes() -> Screen<Mode0> {
    let mut screen = Screen::<Mode0>::single();
    for stripe in 0..32 {
        (screen.canvas()).fill(i16::from(stripe) * 5, 0, 5, 200, stripe % 16);
    }
    screen
}

/// Marks each state of the picture, once it has been shown.
fn fades() -> ! {
    const LIT: [Colour; 2] = [Colour::Red, Colour::Orange];
    let shown = |id| {
        (0..2).for_each(|_| frame::wait());
        debug::mark(id);
    };
    gate_array::set_palette(&LIT);
    shown(10);
    Fade::new(LIT, [Colour::Black; 2]).play(2);
    shown(11);
    Fade::new([Colour::Black; 2], LIT).play(2);
    shown(12);
    let mut fade = Fade::new(LIT, [Colour::BrightWhite; 2]);
    while fade.show_next() {
        shown(13);
    }
    shown(14);
    gate_array::set_palette(&LIT);
    shown(15);
    interrupt::start(|_| {});
    Fade::new(LIT, [Colour::Black; 2]).play(1);
    start_band_splits();
    shown(16);
    debug::exit(0)
}

const TOP: Look = Look::new().palette(&[Colour::Red]);
const LOWER: Look = Look::new().palette(&[Colour::PastelCyan]);

fn start_band_splits() {
    static SPLITS: Splits = Splits::new().at(Band::Vsync, TOP).at(Band::Line138, LOWER);
    interrupt::start(|tick| SPLITS.apply(tick));
}

const DAY: Look = Look::new().border(Colour::Blue).pens(1, &[Colour::Red]);
const NIGHT: Look = Look::new().border(Colour::Green).pens(1, &[Colour::Pink]);
static SKY: LineSplits<4> =
    LineSplits::new(DAY, [(37, NIGHT), (89, DAY), (141, NIGHT), (193, DAY)]);

/// Flips a screen of pen 1, just after the wait for the frame or at all times.
fn flip_under_splits(kind: u8) -> ! {
    static HIGH: LineSplits<2> = LineSplits::new(DAY, [(12, NIGHT), (141, DAY)]);
    static IS_LATE: Shared<bool> = Shared::new(false);

    let [flips, has_panel, is_late] = [1, 2, 4].map(|bit| kind & bit != 0);
    let mut screen = match has_panel {
        true => Screen::<Narrow>::with_panel(20, 4),
        false => Screen::<Narrow>::single(),
    };
    screen.clear(1);
    IS_LATE.set(is_late);
    interrupt::start(|tick| {
        debug::mark(tick.band() as u8);
        gfx::tick(tick);
        match IS_LATE.get() {
            true => SKY.apply(tick),
            false => HIGH.apply(tick),
        }
    });
    frame::wait();
    debug::mark(9);
    let mut pause = 0u8;
    loop {
        if is_late {
            // So that flips do not fall into step with the interrupts.
            pause = pause.wrapping_mul(5).wrapping_add(1);
            (0..pause / 32).for_each(|it| _ = core::hint::black_box(it));
        } else {
            frame::wait();
        }
        if flips {
            screen.flip();
        }
    }
}

/// A CRTC of type 0 lets it be read.
fn read_start() -> u16 {
    u16::from_be_bytes([12u8, 13].map(|number| {
        let value: u8;
        // SAFETY: the ports select only the CRTC.
        unsafe {
            z80_asm!(
                "ld b,&BC", "out (c),c", "ld b,&BF", "in a,(c)",
                in("c") number, out("a") value, out("b") _,
            );
        }
        value
    }))
}

/// Reads back each start that it sets, under splits that are low enough to write to the CRTC as they wait.
fn set_starts_under_splits() -> ! {
    static LOW: LineSplits<2> = LineSplits::new(DAY, [(60, NIGHT), (160, DAY)]);
    let _screen = Screen::<Mode0>::single();
    interrupt::start(|tick| LOW.apply(tick));
    debug::mark(9);
    let mut step = 0u8;
    loop {
        step = step.wrapping_mul(5).wrapping_add(1);
        (0..step / 32).for_each(|it| _ = core::hint::black_box(it));
        // CRTC types disagree on a start that changes near the top of the picture.
        if interrupt::last_band() != Some(Band::Line294) {
            let start = u16::from_le_bytes([step, 0x30 | (step % 4)]);
            crtc::set_start(start);
            debug::mark((interrupt::free(read_start) == start).into());
        }
    }
}

/// Does one kind of the library's work without end. All that it draws is in pen 1, so the picture stays the same.
fn work_under_splits(kind: u8) -> ! {
    static PLAIN: Tiles<Mode0, 2, 8> = tiles!(Mode0, 2, 8, Picture::from_art(&["1111"; 8]));
    static MAP: Map<Mode0, 2> = Map::new(&PLAIN, 44, &[0; 44 * 25]);
    static BLOCK: Sprite<Mode0> = sprite!(Mode0, masked, Picture::from_art(&["11111111"; 14]));
    static BEEP: Effect = Effect::new(1, &[Step::tone(70, 11).frames(2)]);
    /// The handler adds 1 to each byte.
    static TALLY: Shared<[u8; 40]> = Shared::new([0; _]);

    let mut view = Scroller::single(MAP, 25);
    let mut renderer = Renderer::<_, _, 1, 1>::new(Tiled(MAP));
    view.canvas();
    interrupt::start(|tick| {
        debug::mark(tick.band() as u8);
        SKY.apply(tick);
        input::scan(tick);
        audio::tick(tick);
        if tick.band() == Band::Vsync {
            TALLY.update(|tally| tally.map(|it| it.wrapping_add(1)));
        }
    });
    frame::wait();
    debug::mark(9);
    let mut step = 0u8;
    loop {
        step = step.wrapping_add(1);
        match kind {
            0 => frame::wait(),
            1 => view.canvas().map(&MAP),
            2 => {
                view.scroll_to((step % 2 * 4).into(), 0);
                view.canvas();
            }
            3 => (renderer.begin_scrolled(&mut view)).draw(&BLOCK, 40, (step % 128).into()),
            4 => view.canvas().fill_box::<8, 24>(32, (step % 128).into(), 1),
            5 => {
                input::poll();
                input::take_mouse_steps();
                ppi::scan_keyboard(&mut [0; _]);
            }
            6 => {
                if !audio::is_music_playing() {
                    audio::play_music(&TUNE);
                }
                audio::play(Channel::B, &BEEP);
                audio::stop(Channel::C);
            }
            7 => {
                let [first, .., last] = TALLY.get();
                assert!(first == last);
            }
            8 => psg::set_volume(Channel::A, step % 16),
            9 => _ = Fade::new([Colour::Red], [Colour::Blue]).show_next(),
            10 => crtc::write(crtc::Register::VerticalDisplayed, 25),
            11 => {
                let banks = Banks::detect().unwrap();
                let bytes: [u8; 70] = core::array::from_fn(|at| step ^ at as u8);
                let (mut back, address) = ([0; 70], 0x3FC0 + u16::from(step));
                banks.write(address, &bytes);
                banks.read(address, &mut back);
                assert!(back == bytes);
            }
            _ => gate_array::set_pen(step | 2, Colour::Lime),
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    match CASE.get()[0] {
        0 => {
            let _screen = stripes();
            start_chosen_splits();
            be_busy()
        }
        1 => {
            let mut scroller = Scroller::with_panel(Map::<Narrow>::new(&TILES, 16, &CELLS), 20, 4);
            scroller.panel().clear(7);
            scroller.scroll_to(0, 13);
            scroller.canvas();
            start_chosen_splits();
            let mut clock = Clock::new(Rate::Hz50);
            loop {
                clock.wait();
            }
        }
        2 => {
            let _screen = Screen::<Mode0>::single();
            start_band_splits();
            fades()
        }
        4 => work_under_splits(CASE.get()[1]),
        5 => flip_under_splits(CASE.get()[1]),
        6 => set_starts_under_splits(),
        _ => {
            static SPLITS: LineSplits<1> = LineSplits::new(TOP, [(120, LOWER)]);
            let _screen = Screen::<Mode0>::single();
            interrupt::start(|tick| SPLITS.apply(tick));
            fades()
        }
    }
}
