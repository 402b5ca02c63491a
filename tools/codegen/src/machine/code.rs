//! Z80 code in blocks, before it is put in order.

use rustrad_z80::isa::{Byte, Cond, Instruction, Pair, Plain, Reg};

use crate::bytes::{Call, Slot, Target, Val, Values, Word};
use crate::ir::PlaceId;
use crate::registers::RegSet;
use crate::sort::Sort;

/// A number in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Imm {
    Number(i16),
    /// A constant byte.
    Byte(Val),
    /// Two bytes that make a constant.
    Word(Word),
    /// The contents of a slot, or for a pair of two slots. Gone once spills have their homes.
    Slot(Slot),
    /// An operand that the program overwrites, and its number.
    Patched(u16),
    /// The address that lies this many bytes before the end of a [`Imm::Patched`] operand.
    Site(u16, u8),
    /// The address of a byte of the function's static frame.
    Frame(u16),
}

/// An instruction of the search.
pub type Z80 = Instruction<Imm>;

/// An instruction, or something that will become instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Z80(Z80),
    /// Puts a register or an immediate in a slot, and changes no register or flag.
    Spill(Slot, Byte<Imm>),
    /// Puts a pair in a slot and the next.
    SpillPair(Slot, Pair),
    /// Jumps to the next [`Code::Land`].
    Skip(Cond),
    Land,
    /// An entry of [`Function::calls`].
    Call(u32),
    /// A call to lines that several places share.
    Repeat(u32),
}

/// Code and where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub code: Code,
    pub place: Option<PlaceId>,
}

/// How a jump table is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    /// `a` holds three times the index, which becomes the distance of a `jr` into a list of `jp`.
    PatchedJump,
    /// `a` holds twice the index into a list of addresses; `a` and `hl` are destroyed.
    Addresses,
}

/// How a block ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump(usize),
    Branch {
        condition: Cond,
        taken: usize,
        otherwise: usize,
    },
    Table(Dispatch, Vec<usize>),
    /// With the registers that hold results.
    Return(RegSet),
    Trap(Option<String>),
    Unreachable,
}

/// Straight-line code.
#[derive(Clone, Debug)]
pub struct Block {
    pub lines: Vec<Line>,
    pub exit: Exit,
    pub exit_place: Option<PlaceId>,
    pub frequency: f32,
    /// The share of runs in which a branch is taken.
    pub taken_share: f32,
}

/// However hot the code, a byte must save this many NOPs each time that it runs.
const LEAST_BYTE_WORTH: f32 = 0.15;

/// What one NOP at frequency 1, and one byte, are worth in a function.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub nop: f32,
    pub byte: f32,
}

impl Weights {
    /// The weights in a block of this frequency.
    pub fn at(self, frequency: f32) -> Self {
        Self {
            nop: self.nop * frequency,
            ..self
        }
    }

    pub fn of(self, nops: f32, bytes: f32) -> f32 {
        self.nop * (nops + LEAST_BYTE_WORTH * bytes) + self.byte * bytes
    }
}

/// Where a function may put values aside, besides their homes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stashes {
    /// On the stack, from one block to another.
    pub stack: bool,
    /// In the shadow registers.
    pub shadows: bool,
}

/// A function's code; block 0 is its entry.
#[derive(Clone, Debug)]
pub struct Function {
    pub values: Values,
    pub calls: Vec<Call>,
    pub blocks: Vec<Block>,
    pub weights: Weights,
    /// It may write to its own code.
    pub may_patch: bool,
    pub stashes: Stashes,
    /// The slots of phis that some jump leaves undefined.
    pub partly_undefined: Vec<Slot>,
    /// The shadow registers that its own lines change.
    pub shadows: RegSet,
    /// The bytes of static memory that its spills take.
    pub frame_size: u16,
    /// For the checker: where the byte-level code's paths meet.
    pub joins: Vec<Join>,
    /// For the checker: the addresses at which the contents of slots are kept.
    pub homes: Vec<(Slot, Imm)>,
}

/// The start of a byte-level block that has several predecessors. It stays the start of a block,
/// and no pass relies there on more than this says of the registers.
#[derive(Clone, Debug)]
pub struct Join {
    pub source: usize,
    pub block: usize,
    /// What each register holds, but for `walks`.
    pub registers: [Val; 11],
    pub walks: Vec<Walk>,
}

/// A pair that has walked away from the pointer that it is said to hold.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    pub pair: Pair,
    pub word: Word,
    pub distance: i8,
    /// Only its low half has moved.
    pub in_page: bool,
}

impl Block {
    /// The share of runs that go on to `target`, which is an arm of its branch.
    pub fn share_to(&self, target: usize) -> f32 {
        if matches!(self.exit, Exit::Branch { taken, .. } if taken == target) {
            self.taken_share
        } else {
            1.0 - self.taken_share
        }
    }
}

impl Exit {
    pub fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Exit::Jump(target) => vec![target],
            Exit::Branch {
                taken, otherwise, ..
            } => vec![taken, otherwise],
            Exit::Table(_, targets) => targets.iter_mut().collect(),
            Exit::Return(_) | Exit::Trap(_) | Exit::Unreachable => Vec::new(),
        }
    }

    /// Each block that it may go to, once.
    pub fn successors(&self) -> Vec<usize> {
        match self {
            Exit::Jump(target) => vec![*target],
            Exit::Branch {
                taken, otherwise, ..
            } if taken == otherwise => vec![*taken],
            Exit::Branch {
                taken, otherwise, ..
            } => vec![*taken, *otherwise],
            Exit::Table(_, targets) => {
                let mut distinct = targets.clone();
                distinct.order();
                distinct.dedup();
                distinct
            }
            Exit::Return(_) | Exit::Trap(_) | Exit::Unreachable => Vec::new(),
        }
    }
}

impl Function {
    pub fn cfg(&self) -> crate::flow::Cfg {
        crate::flow::Cfg::new(
            self.blocks
                .iter()
                .map(|block| block.exit.successors())
                .collect(),
        )
    }

    /// The registers that it may have changed when it returns.
    pub fn clobbers(&self) -> RegSet {
        let exits = self.blocks.iter().map(|block| block.exit.effects());
        let effects = self
            .codes()
            .map(|code| code.effects(&self.calls))
            .chain(exits);
        // `exx` puts back what it takes, but the checker cannot follow a dead value past a join.
        let swapped = self.shadows & RegSet::MAIN_PAIRS;
        effects.fold(swapped, |all, effects| all | effects.writes) & RegSet::ALL
    }

    pub fn modifies_itself(&self) -> bool {
        let patches_jump = self
            .blocks
            .iter()
            .any(|block| matches!(block.exit, Exit::Table(Dispatch::PatchedJump, _)));
        let has_asm = self
            .calls
            .iter()
            .any(|call| matches!(&call.target, Target::Asm(asm) if asm.self_modifying));
        patches_jump || has_asm || self.codes().any(Code::is_home)
    }

    /// For each block, whether a [`Join`] starts there.
    pub fn join_blocks(&self) -> Vec<bool> {
        let mut is_join = vec![false; self.blocks.len()];
        (self.joins.iter()).for_each(|join| is_join[join.block] = true);
        is_join
    }

    /// Whether a block does nothing but return.
    pub fn is_bare_return(&self, block: usize) -> bool {
        self.blocks[block].lines.is_empty() && matches!(self.blocks[block].exit, Exit::Return(_))
    }

    /// Whether the function returns after a block's lines.
    pub fn returns_after(&self, block: usize) -> bool {
        match self.blocks[block].exit {
            Exit::Jump(to) => self.is_bare_return(to),
            ref exit => matches!(exit, Exit::Return(_)),
        }
    }

    pub fn codes(&self) -> impl Iterator<Item = Code> {
        self.blocks
            .iter()
            .flat_map(|block| &block.lines)
            .map(|line| line.code)
    }
}

impl Code {
    /// Whether its operand is the home of a spilled value.
    pub fn is_home(self) -> bool {
        let mut found = false;
        if let Code::Z80(instruction) = self {
            instruction.map(|imm| found |= matches!(imm, Imm::Patched(_)));
        }
        found
    }

    /// The bytes that it leaves on the stack.
    pub fn pushed(self) -> i32 {
        match self {
            Code::Z80(Instruction::Push(_)) => 2,
            Code::Z80(Instruction::Pop(_)) => -2,
            _ => 0,
        }
    }

    /// The NOPs and bytes of a spill to one home. Only `a` can store a byte, so it is borrowed if it
    /// is not free.
    pub fn spill_cost(self, a_is_free: bool) -> (f32, f32) {
        match self {
            Code::SpillPair(_, Pair::Hl) => (5.0, 3.0),
            Code::SpillPair(..) => (6.0, 4.0),
            Code::Spill(_, Byte::Reg(Reg::A)) => (4.0, 3.0),
            Code::Spill(_, Byte::Reg(from)) if a_is_free && RegSet::MAIN.has(from) => (5.0, 4.0),
            Code::Spill(..) if a_is_free => (6.0, 5.0),
            _ => (12.0, 6.0),
        }
    }

    /// The shadow registers that it may change.
    pub fn shadows(self, calls: &[Call]) -> RegSet {
        match self {
            Code::Z80(Instruction::Plain(Plain::Exx)) => RegSet::MAIN_PAIRS,
            Code::Z80(Instruction::Plain(Plain::ExAf)) => RegSet::A,
            Code::Call(call) => calls[call as usize].shadows,
            _ => RegSet::EMPTY,
        }
    }

    /// The slot that it reads, and how many bytes.
    pub fn reloaded(self) -> Option<(Slot, u32)> {
        match self {
            Code::Z80(
                Instruction::Ld(_, Byte::Imm(Imm::Slot(slot)))
                | Instruction::Alu(_, Byte::Imm(Imm::Slot(slot))),
            )
            | Code::Spill(_, Byte::Imm(Imm::Slot(slot))) => Some((slot, 1)),
            Code::Z80(Instruction::LdPair(_, Imm::Slot(slot))) => Some((slot, 2)),
            _ => None,
        }
    }

    /// The slot that it writes, and how many bytes.
    pub fn spilled(self) -> Option<(Slot, u32)> {
        match self {
            Code::Spill(slot, _) => Some((slot, 1)),
            Code::SpillPair(slot, _) => Some((slot, 2)),
            _ => None,
        }
    }
}
