//! The byte IR: SSA in which every value is one byte, with operations that the Z80 nearly has.
//!
//! The carry flag is not a value. An operation that reads it directly follows the one that sets it.

use rustrad_z80::isa::{Alu, Reg, Shift};
use smallvec::{SmallVec, smallvec};

use super::{Origins, Val, Values, Word};
use crate::ir::{Asm, FunctionId, PlaceId, Symbol};
use crate::registers::RegSet;
use crate::sort::Sort;

/// A few values.
pub type Vals = SmallVec<[Val; 8]>;

/// A function in bytes.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub values: Values,
    /// The arguments that arrive in registers; `None` leaves the choice to the search.
    pub params: Vec<(Option<Reg>, Val)>,
    pub blocks: Vec<Block>,
    pub calls: Vec<Call>,
    /// The words that the parameters were split from, which callers like to pass in pairs.
    pub words: Vec<Word>,
    pub origins: Origins,
}

/// Straight-line code.
#[derive(Clone, Debug)]
pub struct Block {
    pub phis: Vec<Val>,
    pub steps: Vec<Step>,
    pub exit: Exit,
    pub exit_place: Option<PlaceId>,
    /// Runs for each run of the function.
    pub frequency: f32,
}

/// An operation and where it came from.
#[derive(Clone, Debug)]
pub struct Step {
    pub op: Op,
    pub place: Option<PlaceId>,
}

/// The byte at `base + offset`. A constant base has no offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Word,
    pub offset: i8,
    pub same_page: bool,
    /// It is in the same page even on paths that do not come here.
    pub in_row: bool,
    pub volatile: bool,
}

/// `to = left op right`; `to` is [`Val::NONE`] if only the carry is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Arithmetic {
    pub op: Alu,
    pub to: Val,
    pub left: Val,
    pub right: Val,
    /// Where `right` is loaded from, for this operation alone.
    pub memory: Option<Address>,
    pub carry_out: bool,
}

/// `to = left op right` for `Add`, `Adc`, `Sub` or `Sbc`.
#[derive(Clone, Copy, Debug)]
pub struct WordSum {
    pub op: Alu,
    pub to: Word,
    pub left: Word,
    pub right: Word,
    pub carry_out: bool,
}

/// A change made to a byte where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Increment,
    Decrement,
    Set(u8),
    Reset(u8),
}

/// An operation.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    Load {
        to: Val,
        from: Address,
    },
    Store {
        to: Address,
        value: Val,
    },
    /// From a constant address.
    LoadWord {
        to: Word,
        from: Word,
        volatile: bool,
    },
    /// To a constant address.
    StoreWord {
        to: Word,
        value: Word,
    },
    Modify {
        at: Address,
        change: Change,
    },
    Arithmetic(Arithmetic),
    WordSum(WordSum),
    /// To the right, or a rotation, `count` times.
    Shift {
        kind: Shift,
        to: Val,
        from: Val,
        count: u8,
        carry_out: bool,
    },
    /// The top bytes of a signed comparison: sets the carry if the left operand is the less.
    SignedLess {
        left: Val,
        right: Val,
        carry_in: bool,
    },
    /// 255 if the carry is set, else 0.
    CarryMask {
        to: Val,
    },
    /// An entry of [`Function::calls`].
    Call(usize),
    /// Pushes values that a recursive call would overwrite.
    Save(Word),
    /// Pops them, which defines them anew.
    Restore(Word),
    StackAddress {
        to: Word,
        offset: u16,
    },
}

/// Code with operands in fixed registers.
#[derive(Clone, Debug)]
pub struct Call {
    pub target: Target,
    pub inputs: Vec<(Reg, Val)>,
    pub outputs: Vec<(Reg, Val)>,
    pub clobbers: RegSet,
    /// The bytes of the transfer area that it uses.
    pub transfer: u16,
    /// The functions that it may enter.
    pub enters: Vec<FunctionId>,
    /// It may enter the calling function again.
    pub recursive: bool,
    /// It runs assembly that uses the shadow registers; the functions that it enters are not counted.
    pub uses_shadow: bool,
    /// It runs code that cannot be seen, which may use them too.
    pub is_opaque: bool,
    /// The shadow registers that it may change, those of the functions that it enters included.
    pub shadows: RegSet,
    /// It leaves the zero and sign flags as `or a` would.
    pub tests_result: bool,
    /// In a banked module, the place that tells it from other calls of the same function.
    pub site: Option<crate::ir::PlaceId>,
    /// It may go through a stub that changes the map.
    pub crosses: bool,
}

/// What a [`Call`] runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Direct(Symbol),
    /// The address in `hl`, or in `iy` if `hl` holds an argument.
    Indirect {
        through_hl: bool,
    },
    Routine(&'static str),
    Asm(Box<Asm>),
}

/// What a branch asks.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    Zero(Val),
    /// `left == right` or, unsigned, `left < right`.
    Compare {
        less: bool,
        left: Val,
        right: Val,
        memory: Option<Address>,
    },
    BitSet {
        bit: u8,
        value: Val,
        memory: Option<Address>,
    },
    EqualWords(Word, Word),
    /// The carry of the block's last operation.
    Carry,
    /// The block's last operation, an [`Op::Modify`], left zero.
    ModifiedToZero,
}

/// How a block ends. Only a jump may lead to a block that has other predecessors.
#[derive(Clone, Debug)]
pub enum Exit {
    /// With a value for each phi of the target.
    Jump(usize, Vec<Val>),
    Branch {
        test: Test,
        if_true: usize,
        if_false: usize,
    },
    Table {
        index: Val,
        targets: Vec<usize>,
    },
    Return(Vec<(Reg, Val)>),
    Trap(Option<String>),
    Unreachable,
}

impl WordSum {
    /// The same sum as two, the low bytes first.
    pub fn by_bytes(self) -> [Arithmetic; 2] {
        let carried = match self.op {
            Alu::Add | Alu::Adc => Alu::Adc,
            _ => Alu::Sbc,
        };
        [(0, self.op, true), (1, carried, self.carry_out)].map(|(half, op, carry_out)| Arithmetic {
            op,
            to: self.to.bytes()[half],
            left: self.left.bytes()[half],
            right: self.right.bytes()[half],
            memory: None,
            carry_out,
        })
    }
}

impl Op {
    /// Visits each byte that is read, but for those of calls.
    pub fn for_each_use(&mut self, mut visit: impl FnMut(&mut Val)) {
        let mut word = |word: &mut Word| {
            [&mut word.low, &mut word.high]
                .into_iter()
                .for_each(&mut visit)
        };
        match self {
            Op::Load { from: at, .. } | Op::Modify { at, .. } => word(&mut at.base),
            Op::Store { to, value } => {
                word(&mut to.base);
                visit(value);
            }
            Op::StoreWord { value, .. } | Op::Save(value) => word(value),
            Op::Arithmetic(Arithmetic {
                left,
                right,
                memory,
                ..
            }) => {
                match memory {
                    Some(address) => word(&mut address.base),
                    None => visit(right),
                }
                visit(left);
            }
            Op::WordSum(sum) => {
                word(&mut sum.left);
                word(&mut sum.right);
            }
            Op::Shift { from, .. } => visit(from),
            Op::SignedLess { left, right, .. } => [left, right].into_iter().for_each(visit),
            Op::LoadWord { .. }
            | Op::CarryMask { .. }
            | Op::Call(_)
            | Op::Restore(_)
            | Op::StackAddress { .. } => {}
        }
    }

    /// The bytes that it reads.
    pub fn uses(mut self, calls: &[Call]) -> Vals {
        let mut uses = Vals::new();
        match self {
            Op::Call(call) => uses.extend(calls[call].inputs.iter().map(|input| input.1)),
            _ => self.for_each_use(|value| uses.push(*value)),
        }
        uses
    }

    /// The bytes that it defines.
    pub fn definitions(&self, calls: &[Call]) -> Vals {
        let mut defined: Vals = match *self {
            Op::Load { to, .. }
            | Op::Arithmetic(Arithmetic { to, .. })
            | Op::Shift { to, .. }
            | Op::CarryMask { to } => smallvec![to],
            Op::LoadWord { to, .. }
            | Op::WordSum(WordSum { to, .. })
            | Op::Restore(to)
            | Op::StackAddress { to, .. } => smallvec![to.low, to.high],
            Op::Call(call) => calls[call].outputs.iter().map(|output| output.1).collect(),
            Op::Store { .. }
            | Op::StoreWord { .. }
            | Op::Modify { .. }
            | Op::Save(_)
            | Op::SignedLess { .. } => Vals::new(),
        };
        defined.retain(|value| *value != Val::NONE);
        defined
    }

    /// The words that it would like to find, or leave, in a pair.
    pub fn words(&self, calls: &[Call]) -> SmallVec<[Word; 3]> {
        match *self {
            Op::Load { from: at, .. } | Op::Store { to: at, .. } | Op::Modify { at, .. } => {
                smallvec![at.base]
            }
            Op::Arithmetic(Arithmetic {
                memory: Some(at), ..
            }) => smallvec![at.base],
            Op::WordSum(sum) => smallvec![sum.left, sum.right, sum.to],
            Op::LoadWord { to: word, .. }
            | Op::StoreWord { value: word, .. }
            | Op::Save(word)
            | Op::Restore(word)
            | Op::StackAddress { to: word, .. } => smallvec![word],
            Op::Call(call) => {
                let Call {
                    inputs, outputs, ..
                } = &calls[call];
                paired(inputs).chain(paired(outputs)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The byte of memory that it reads or writes through a pointer or an address.
    pub fn address(&self) -> Option<Address> {
        match *self {
            Op::Load { from: at, .. } | Op::Store { to: at, .. } | Op::Modify { at, .. } => {
                Some(at)
            }
            Op::Arithmetic(arithmetic) => arithmetic.memory,
            _ => None,
        }
    }

    /// Whether it loads, stores or calls.
    pub fn touches_memory(&self) -> bool {
        self.address().is_some()
            || matches!(
                self,
                Op::LoadWord { .. } | Op::StoreWord { .. } | Op::Call(_)
            )
    }

    pub fn reads_carry(&self) -> bool {
        match self {
            Op::Arithmetic(Arithmetic { op, .. }) | Op::WordSum(WordSum { op, .. }) => {
                matches!(op, Alu::Adc | Alu::Sbc)
            }
            Op::Shift { kind, .. } => *kind == Shift::Rr,
            Op::SignedLess { carry_in, .. } => *carry_in,
            Op::CarryMask { .. } => true,
            _ => false,
        }
    }

    /// Whether the carry that it leaves is wanted, for the operations that leave one.
    pub fn carry_out_mut(&mut self) -> Option<&mut bool> {
        match self {
            Op::Arithmetic(Arithmetic { carry_out, .. })
            | Op::WordSum(WordSum { carry_out, .. })
            | Op::Shift { carry_out, .. } => Some(carry_out),
            _ => None,
        }
    }

    /// Whether it must run even if nothing reads its results.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Load { from, .. } => from.volatile,
            Op::LoadWord { volatile, .. } => *volatile,
            Op::Arithmetic(_)
            | Op::WordSum(_)
            | Op::Shift { .. }
            | Op::SignedLess { .. }
            | Op::CarryMask { .. }
            | Op::StackAddress { .. } => false,
            _ => true,
        }
    }
}

/// The words among values in fixed registers.
pub fn paired(registers: &[(Reg, Val)]) -> impl Iterator<Item = Word> {
    let value = |reg: Reg| {
        registers
            .iter()
            .find(|entry| entry.0 == reg)
            .map(|entry| entry.1)
    };
    crate::registers::PAIRS.into_iter().filter_map(move |pair| {
        Some(Word::new(
            value(crate::registers::low(pair))?,
            value(crate::registers::high(pair))?,
        ))
    })
}

impl Test {
    pub fn address(&self) -> Option<Address> {
        match self {
            Test::Compare { memory, .. } | Test::BitSet { memory, .. } => *memory,
            _ => None,
        }
    }
}

impl Exit {
    /// Each block that it may go to, once.
    pub fn successors(&self) -> Vec<usize> {
        match self {
            Exit::Jump(target, _) => vec![*target],
            Exit::Branch {
                if_true, if_false, ..
            } => vec![*if_true, *if_false],
            Exit::Table { targets, .. } => {
                let mut distinct = targets.clone();
                distinct.order();
                distinct.dedup();
                distinct
            }
            Exit::Return(_) | Exit::Trap(_) | Exit::Unreachable => Vec::new(),
        }
    }

    /// Visits each byte that is read.
    pub fn for_each_use(&mut self, mut visit: impl FnMut(&mut Val)) {
        match self {
            Exit::Jump(_, arguments) => arguments.iter_mut().for_each(visit),
            Exit::Branch { test, .. } => {
                let (operand, memory) = match test {
                    Test::Zero(value) => return visit(value),
                    Test::EqualWords(a, b) => {
                        return [&mut a.low, &mut a.high, &mut b.low, &mut b.high]
                            .into_iter()
                            .for_each(visit);
                    }
                    Test::Carry | Test::ModifiedToZero => return,
                    Test::BitSet { value, memory, .. } => (value, memory),
                    Test::Compare {
                        left,
                        right,
                        memory,
                        ..
                    } => {
                        visit(left);
                        (right, memory)
                    }
                };
                match memory {
                    Some(at) => [&mut at.base.low, &mut at.base.high]
                        .into_iter()
                        .for_each(visit),
                    None => visit(operand),
                }
            }
            Exit::Table { index, .. } => visit(index),
            Exit::Return(results) => results.iter_mut().for_each(|result| visit(&mut result.1)),
            Exit::Trap(_) | Exit::Unreachable => {}
        }
    }

    /// The bytes that it reads.
    pub fn uses(&self) -> Vals {
        let mut uses = Vals::new();
        self.clone().for_each_use(|value| uses.push(*value));
        uses
    }
}

impl Function {
    /// How often each value is read.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.values.count()];
        for block in &self.blocks {
            let steps = block
                .steps
                .iter()
                .flat_map(|step| step.op.uses(&self.calls));
            steps
                .chain(block.exit.uses())
                .for_each(|value| counts[value] += 1);
        }
        counts
    }

    /// The phis that some jump gives no value.
    pub fn partly_undefined(&self) -> impl Iterator<Item = Val> {
        let jumps = self.blocks.iter().filter_map(|block| match &block.exit {
            Exit::Jump(to, arguments) => Some(self.blocks[*to].phis.iter().zip(arguments)),
            _ => None,
        });
        (jumps.flatten()).filter_map(|(&phi, &argument)| (argument == Val::NONE).then_some(phi))
    }

    /// Whether all that is left from a block on is to return or to panic.
    pub fn ends_at(&self, first: usize) -> bool {
        let next = |block: &&Block| match block.exit {
            Exit::Jump(next, _) => Some(&self.blocks[next]),
            _ => None,
        };
        let blocks = std::iter::successors(Some(&self.blocks[first]), next);
        let mut empty = blocks
            .take(self.blocks.len())
            .take_while(|it| it.steps.is_empty());
        empty.any(|block| matches!(block.exit, Exit::Return(_) | Exit::Trap(_)))
    }

    pub fn cfg(&self) -> crate::flow::Cfg {
        crate::flow::Cfg::new(
            self.blocks
                .iter()
                .map(|block| block.exit.successors())
                .collect(),
        )
    }
}
