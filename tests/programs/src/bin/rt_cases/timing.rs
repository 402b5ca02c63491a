//! The interrupt, critical sections and the frame clock.

use rustrad::frame::{self, Clock, Rate};
use rustrad::interrupt::{self, Band, Shared};
use rustrad::{debug, z80_asm};

#[unsafe(no_mangle)]
static RATE: Shared<Rate> = Shared::new(Rate::Hz50);
#[unsafe(no_mangle)]
static BAND: Shared<Band> = Shared::new(Band::Line294);
/// How long to be busy, in units of 1,024 NOPs.
#[unsafe(no_mangle)]
static WORK: Shared<u8> = Shared::new(0);
#[unsafe(no_mangle)]
static RESTART: Shared<bool> = Shared::new(false);

fn work() {
    for _ in 0..WORK.replace(0) {
        // SAFETY: only counts B down.
        unsafe { z80_asm!("ld b,254", "again: djnz again", out("b") _) };
    }
}

/// The handler marks its band. Work is done with interrupts off, just before VSYNC's.
pub fn bands() {
    interrupt::start(|tick| debug::mark(tick.band().index() as u8));
    loop {
        frame::wait_for(Band::Line190);
        let units = WORK.replace(0);
        WORK.set(units / 2);
        work();
        WORK.set(units / 2);
        interrupt::free(work);
    }
}

/// Marks 1 at the start of each pass, or 0 if the pass before was late.
pub fn clock() {
    interrupt::start(|_| {});
    let mut clock = Clock::new(RATE.get()).at(BAND.get());
    loop {
        debug::mark(clock.wait().into());
        work();
        if RESTART.replace(false) {
            clock.restart();
        }
    }
}

pub fn clock_without_interrupts() {
    for _ in 0..3 {
        frame::wait();
        debug::mark(1);
    }
    Clock::new(Rate::Hz50).wait();
}

pub fn start_in_critical_section() {
    interrupt::free(|| interrupt::start(|_| {}));
}

/// Both sides add to both halves of a pair, so a torn or lost update shows.
pub fn shared_counter() {
    static PAIR: Shared<[u16; 2]> = Shared::new([0, 0]);
    static TICKS: Shared<u16> = Shared::new(0);

    #[inline(never)]
    fn add_one() {
        PAIR.update(|[first, second]| [first.wrapping_add(1), second.wrapping_add(1)]);
    }

    interrupt::start(|_| {
        add_one();
        TICKS.update(|ticks| ticks.wrapping_add(1));
    });
    debug::mark(1);
    for round in 1..=20 {
        add_one();
        let [first, second] = PAIR.get();
        assert!(first == second);
        interrupt::free(|| {
            // Each of these opens and closes a section of its own inside this one.
            let ticks = TICKS.get();
            assert!(PAIR.get()[0] == ticks.wrapping_add(round));
        });
    }
    debug::write_decimal(TICKS.get());
}

pub fn switch_handler() {
    interrupt::start(|_| debug::write_byte(b'a'));
    frame::wait_for(Band::Line86);
    interrupt::start(|_| debug::write_byte(b'b'));
    frame::wait();
    frame::wait();
    debug::write_decimal(frame::count());
}

/// Writes the place in three cycles, for each of the frames round the one in which the count wraps.
pub fn cycles() {
    interrupt::start(|_| {});
    frame::cycle(3);
    while frame::count() != u16::MAX - 2 {
        frame::wait();
    }
    for _ in 0..6u8 {
        for place in [frame::cycle(4), frame::cycle(15), frame::cycle(1000)] {
            debug::write_decimal(place as u16);
            debug::write_byte(b' ');
        }
        frame::wait();
    }
}
