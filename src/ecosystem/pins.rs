//! `embedded-hal`'s pins: keys as inputs, and the printer port as outputs.

use core::convert::Infallible;

use embedded_hal::digital::{ErrorType, InputPin, OutputPin, StatefulOutputPin};

use crate::hw::ppi::{KEYBOARD_ROWS, scan_keyboard};
use crate::input::Key;
use crate::interrupt::without_handler;
use crate::rt::Volatile;
use crate::z80_asm;

/// A key or a joystick's switch, as a button with a pull-up: low while it is down.
///
/// Each reading scans the keyboard, so it needs neither interrupts nor a poll.
///
/// ```no_run
/// use embedded_hal::digital::InputPin;
/// use rustrad::{ecosystem::KeyPin, input::Key};
///
/// let mut fire = KeyPin::new(Key::JoyFire);
/// while fire.is_high() == Ok(true) {}
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KeyPin(Key);

impl KeyPin {
    /// The pin of `key`.
    pub const fn new(key: Key) -> Self {
        Self(key)
    }
}

impl ErrorType for KeyPin {
    type Error = Infallible;
}

impl InputPin for KeyPin {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        let mut rows = [0; KEYBOARD_ROWS];
        scan_keyboard(&mut rows);
        Ok(rows[usize::from(self.0.row())] & self.0.mask() != 0)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        self.is_high().map(|high| !high)
    }
}

/// The CPC inverts this bit on its way to the pin.
const STROBE: u8 = 0x80;

/// The byte last sent to the printer port, which cannot be read back.
static LATCH: Volatile<u8> = Volatile::new(0);

/// An output of the printer port. The data pins start low, and the strobe high.
///
/// ```no_run
/// use embedded_hal::digital::OutputPin;
/// use rustrad::ecosystem::PrinterPin;
///
/// let Ok(()) = PrinterPin::D0.set_high();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum PrinterPin {
    /// Pin 2.
    D0 = 0x01,
    /// Pin 3.
    D1 = 0x02,
    /// Pin 4.
    D2 = 0x04,
    /// Pin 5.
    D3 = 0x08,
    /// Pin 6.
    D4 = 0x10,
    /// Pin 7.
    D5 = 0x20,
    /// Pin 8. The CPC has no D7.
    D6 = 0x40,
    /// Pin 1.
    Strobe = STROBE,
}

fn drive(mask: u8, levels: u8) {
    without_handler(|| {
        let byte = LATCH.read() & !mask | (levels ^ STROBE) & mask;
        LATCH.write(byte);
        // SAFETY: the port selects only the printer's latch.
        unsafe { z80_asm!("ld b,&EF", "out (c),a", in("a") byte, out("b") _) }
    });
}

impl ErrorType for PrinterPin {
    type Error = Infallible;
}

impl OutputPin for PrinterPin {
    fn set_low(&mut self) -> Result<(), Infallible> {
        drive(*self as u8, 0);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        drive(*self as u8, 0xFF);
        Ok(())
    }
}

impl StatefulOutputPin for PrinterPin {
    fn is_set_high(&mut self) -> Result<bool, Infallible> {
        Ok((LATCH.read() ^ STROBE) & *self as u8 != 0)
    }

    fn is_set_low(&mut self) -> Result<bool, Infallible> {
        self.is_set_high().map(|high| !high)
    }
}
