//! The whole machine, and the API that tests use. Each file here adds one subject to [`Cpc`].

mod banks;
mod boot;
mod call;
mod controls;
mod engine;
mod inspect;
mod media;
mod memory;
mod outputs;
mod passes;
mod run;
mod trace;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use self::call::{Interrupts, Returned};
pub use self::media::Drive;
pub use self::memory::{Place, Value};
pub use self::passes::{Pass, Passes};
use crate::board::Board;
use crate::calls::CallStack;
use crate::checks::{FlickerWatch, HangDetector, StackGuard, Strict};
use crate::cpu::Cpu;
use crate::overlays::Overlays;
use crate::symbols::Symbols;
use crate::warning::Warnings;
use crate::{Config, Fault, Mark, PortWrite, Profile, Script, Write};

/// An emulated CPC with a program in it.
///
/// A clone is a saved state: it is cheap, and goes on exactly as the original would.
///
/// ```
/// # use rustrad_harness::{Cpc, Model};
/// let source = "
///     di
///     ld a,42
///     ld (answer),a
///     ld bc,&FFF2     ; the exit port
///     out (c),a
/// answer: .byte 0";
/// let mut cpc = Cpc::from_asm(source, 0x4000, Model::Cpc464)?;
/// assert_eq!(cpc.run_to_exit()?, 42);
/// assert_eq!(cpc.read::<u8>("answer")?, 42);
/// assert_eq!(cpc.nops(), 14);
/// # rustrad_harness::Result::<()>::Ok(())
/// ```
#[derive(Clone)]
pub struct Cpc {
    cpu: Cpu,
    board: Board,
    config: Config,
    symbols: Arc<Symbols>,
    /// When the next frame starts.
    next_frame: u64,
    script: Script,
    /// How many of the script's changes have been made.
    played: usize,
    interrupts: Interrupts,
    /// An interrupt has been taken since the main program's last instruction.
    just_interrupted: bool,
    counts: Counts,
    calls: CallStack,
    /// False in a repeat of a run, where the next four have nothing new to find.
    is_checked: bool,
    hang: HangDetector,
    stack: StackGuard,
    flicker: FlickerWatch,
    strict: Option<Strict>,
    overlays: Option<Box<Overlays>>,
    report: Report,
    watches: Watches,
    profile: Option<Profile>,
}

/// Totals since the start.
#[derive(Clone, Copy, Default)]
struct Counts {
    main_instructions: u64,
    interrupts: u64,
    interrupt_nops: u64,
}

/// What the program has told the debug ports, and how it ended.
#[derive(Clone, Default)]
struct Report {
    output: Vec<u8>,
    marks: Vec<Mark>,
    late_frames: u64,
    /// The frames that the last late pass was allowed.
    frames_allowed: u8,
    warnings: Warnings,
    exit_code: Option<u8>,
    fault: Option<Box<Fault>>,
    /// It has exited, and the test has not asked it to go on.
    stopped: bool,
}

#[derive(Clone, Default)]
struct Watches {
    ranges: Vec<RangeInclusive<u16>>,
    writes: Vec<Write>,
    port_writes: Option<Vec<PortWrite>>,
    input: Option<Script>,
}

impl fmt::Debug for Cpc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Cpc({}, in {} after {} NOPs)",
            self.config.model,
            self.location(),
            self.nops()
        )
    }
}
