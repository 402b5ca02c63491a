//! The cases that `tests/runtime` runs on the start-up code, the interrupt and the drivers. A test
//! picks one by writing to `CASE` before the program starts.

#![no_std]
#![no_main]

mod basics;
mod case;
mod devices;
mod timing;

use case::Case;
use rustrad::interrupt::Shared;

#[unsafe(no_mangle)]
static CASE: Shared<Case> = Shared::new(Case::Debug);

#[rustrad::entry]
fn main() -> ! {
    match CASE.get() {
        Case::Debug => basics::debug_output(),
        Case::InlineAsm => basics::inline_asm(),
        Case::Panic => basics::panic_amid_chaos(),
        Case::Bands => timing::bands(),
        Case::Clock => timing::clock(),
        Case::ClockWithoutInterrupts => timing::clock_without_interrupts(),
        Case::StartInCriticalSection => timing::start_in_critical_section(),
        Case::SharedCounter => timing::shared_counter(),
        Case::SwitchHandler => timing::switch_handler(),
        Case::Cycles => timing::cycles(),
        Case::Input => devices::input(),
        Case::Mouse => devices::mouse(),
        Case::Drivers => devices::drivers(),
        Case::DriversOnBothSides => devices::drivers_on_both_sides(),
        Case::Effects => devices::effects(),
    }
    rustrad::debug::exit(0)
}
