//! `embedded-hal`'s delays, by counting NOPs.

use embedded_hal::delay::DelayNs;

use crate::z80_asm;

/// Waits by counting NOPs, each a microsecond. It is never short; interrupts add their own time.
/// `delay_us` is within 80 µs of the time asked for, `delay_ms` within 800 µs, and `delay_ns` within
/// 300 µs and 1%.
///
/// ```no_run
/// use embedded_hal::delay::DelayNs;
///
/// rustrad::ecosystem::Delay.delay_ms(20);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Delay;

impl DelayNs for Delay {
    fn delay_ns(&mut self, ns: u32) {
        // 1/1024 + 1/32768 is 0.7% over a thousandth, and far quicker than dividing.
        let kibi = ns >> 10;
        self.delay_us(kibi + (kibi >> 5));
    }

    #[inline(never)] // LLVM would copy assembly of any size.
    fn delay_us(&mut self, us: u32) {
        // SAFETY: it only counts, in the registers named.
        unsafe {
            z80_asm!(
                include_str!("../../asm/delay.asm"),
                inout("de") (us >> 16) as u16 => _,
                inout("hl") us as u16 => _,
                out("a") _, out("b") _,
            );
        }
    }
}
