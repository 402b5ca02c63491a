//! One case for each feature, each through a crate that knows nothing of the CPC.

#![no_std]
#![no_main]

use ecosystem_tests::{case, chance, scene};
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::channel::Channel;
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::StatefulOutputPin;
use rotary_encoder_hal::{Direction, Rotary};
use rustrad::debug::{self, Output};
use rustrad::ecosystem::{Delay, KeyPin, PrinterPin};
use rustrad::gfx::{Mode1, Screen};
use rustrad::input::Key;
use rustrad::interrupt::{self, Shared};
use ufmt::derive::uDebug;
use ufmt::{uwrite, uwriteln};
use uln2003::{StepperMotor, ULN2003};

static CASE: Shared<u8> = Shared::new(0xFF);
static AMOUNT: Shared<u32> = Shared::new(u32::MAX);

fn timed(delay: impl FnOnce(u32)) {
    let amount = AMOUNT.get();
    debug::mark(1);
    delay(amount);
    debug::mark(2);
}

fn stepper() {
    use PrinterPin::{D0, D1, D2, D6};
    let turned = ULN2003::new(D0, D1, D2, D6, Some(Delay)).step_for(8, 2);
    assert!(turned.is_ok());
    let (Ok(()), Ok(())) = (PrinterPin::Strobe.toggle(), PrinterPin::Strobe.toggle());
}

fn encoder() -> ! {
    let mut knob = Rotary::new(KeyPin::new(Key::Z), KeyPin::new(Key::JoyFire));
    loop {
        match knob.update() {
            Ok(Direction::Clockwise) => debug::write_byte(b'>'),
            Ok(Direction::CounterClockwise) => debug::write_byte(b'<'),
            _ => {}
        }
    }
}

/// The handler sends rising numbers whenever there is room; the main program prints 100 of them.
fn channel() {
    static NUMBERS: Channel<CriticalSectionRawMutex, u8, 3> = Channel::new();
    static NEXT: Shared<u8> = Shared::new(0);
    // Before `start`, a critical section must leave interrupts off.
    assert!(NUMBERS.is_empty());
    interrupt::start(|_| {
        if NUMBERS.try_send(NEXT.get()).is_ok() {
            NEXT.set(NEXT.get() + 1);
        }
    });
    debug::mark(1);
    for _ in 0..100 {
        let number = loop {
            if let Ok(number) = NUMBERS.try_receive() {
                break number;
            }
        };
        debug::write_byte(number);
    }
    interrupt::free(|| {
        assert!(NUMBERS.len() <= 3);
        debug::mark(2);
    });
}

fn text() {
    #[derive(uDebug)]
    struct Ship {
        x: i16,
        shield: Option<u8>,
    }
    let mut line = heapless::String::<16>::new();
    assert!(uwrite!(line, "score {}", AMOUNT.get()).is_ok());
    let Ok(()) = uwriteln!(
        Output,
        "{} {:?}",
        line.as_str(),
        Ship {
            x: -3,
            shield: Some(2)
        }
    );
}

#[rustrad::entry]
fn main() -> ! {
    match CASE.get() {
        case::DELAY_NS => timed(|ns| Delay.delay_ns(ns)),
        case::DELAY_US => timed(|us| Delay.delay_us(us)),
        case::DELAY_MS => timed(|ms| Delay.delay_ms(ms)),
        case::STEPPER => stepper(),
        case::ENCODER => encoder(),
        case::CHANNEL => channel(),
        case::GRAPHICS => {
            let Ok(()) = scene(&mut Screen::<Mode1>::single().canvas());
        }
        case::TEXT => text(),
        case::RANDOM => debug::write_bytes(&chance()),
        _ => debug::exit(1),
    }
    debug::exit(0)
}
