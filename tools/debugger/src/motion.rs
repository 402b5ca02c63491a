//! Ways to move through a run, and reasons to stop.

use rustrad_harness::{Cpc, Fault};
use rustrad_z80::{Address, Frame};

use crate::program::Program;
use crate::statements::{self, Statement};

/// How far to go. Breakpoints and watches stop all of them sooner, but for frames and instructions
/// backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// As far as possible.
    Run,
    /// To the next line, in whichever function.
    Into,
    /// To the next line of this function or of a caller.
    Over,
    /// To a line of a caller.
    Out,
    /// One instruction.
    Instruction,
    /// One instruction, with all that it calls.
    InstructionOver,
    /// So many starts of a frame.
    Frames(u64),
}

/// A stride, and its direction in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Towards the future.
    Forward(Stride),
    /// Towards the past.
    Backward(Stride),
}

/// Why the program stands still.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The stride is done.
    Step,
    /// The user asked.
    Pause,
    /// The breakpoints with these numbers, and a note if a condition could not be told.
    Breakpoint(Vec<u32>, Option<String>),
    /// The watch with this number, and what happened to it.
    Watch(u32, String),
    /// The next instruction panics, or is a fault.
    Fault(Box<Fault>),
    /// The program is proved to loop for ever.
    Hang(&'static str),
    /// The program has exited with this code.
    Exit(u8),
    /// Nothing earlier is kept.
    StartOfHistory,
}

/// A moment, and which of the statements that start at its instruction has been reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub nops: u64,
    pub depth: usize,
}

/// How deep a statement runs: in real calls, and then in inlined ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level {
    pub calls: usize,
    pub depth: usize,
}

/// Which statements end a step by lines.
#[derive(Clone)]
pub struct LineStep {
    /// Only those that are less deep.
    pub limit: Level,
    /// The step began in Rustrad's own code, and so does not pass over it.
    pub enters_engine: bool,
    pub enters_interrupt: bool,
    /// The real function that it began in, which tells a tail call from a loop.
    pub function: String,
    /// The line that it began on, and the part of the real function, if it was in one.
    pub line: Option<Frame>,
    pub part: Option<Address>,
    pub is_out: bool,
    /// Once it has come out into Rustrad's code, the least deep statement that it has passed there.
    pub engine: Option<Level>,
}

impl Level {
    pub const DEEPEST: Self = Self {
        calls: usize::MAX,
        depth: 0,
    };

    /// Of the next instruction, seen so many inlined calls deep.
    pub fn of(program: &Program, cpc: &Cpc, depth: usize) -> Self {
        let calls = statements::calls(program.info.image(), cpc);
        Self { calls, depth }
    }

    /// The limit that lets this level pass, and none deeper.
    pub fn included(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }
}

impl LineStep {
    pub fn is_into(&self) -> bool {
        self.limit == Level::DEEPEST
    }

    /// Whether a statement ends the step.
    ///
    /// Rustrad may call the game for a whole level before it returns. So a step that comes out into
    /// its code ends at whichever of the game's lines is next, though not in a function that it leaves.
    pub fn ends_at(&mut self, level: Level, statement: &Statement, in_interrupt: bool) -> bool {
        if level >= self.limit || in_interrupt && !self.enters_interrupt {
            return false;
        }
        if !statement.is_own && !self.enters_engine {
            if !self.is_into() || self.engine.is_some() {
                self.engine = Some(self.engine.map_or(level, |it| it.min(level)));
            }
            self.limit = Level::DEEPEST;
            return false;
        }
        let source = &statement.source;
        let Some(first) = self
            .line
            .as_ref()
            .filter(|it| it.function == source.function)
        else {
            return true;
        };
        if self.is_out && self.is_into() {
            self.limit = level;
            return false;
        }
        // A line that goes on in another part has not started again.
        first.line != source.line || std::mem::replace(&mut self.part, statement.part) == self.part
    }
}
