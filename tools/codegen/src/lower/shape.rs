//! Decides which blocks and instructions of a function are lowered, and in what order.
//!
//! A panic's arguments are dropped. What only fed them goes too, locals included, before it can
//! bring formatting code into the program.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::memory::{Distance, distances};
use super::traps::local_under;
use super::{Lowering, Unit};
use crate::flow::Cfg;
use crate::ir::BlockId;
use crate::llvm::{Body, Call, Instruction, Kind, Ordering, Result, Type, Typed, Value};

/// The blocks that can run, each after those that dominate it.
pub struct Shape<'b, 'a> {
    /// Ranges of `steps`. The last step of each is its exit.
    pub blocks: Vec<Range<usize>>,
    pub steps: Vec<Step<'b, 'a>>,
    /// A phi names an entry that has no label by a number that is not here.
    pub labels: FxHashMap<&'a str, Option<BlockId>>,
}

pub struct Step<'b, 'a> {
    pub instruction: &'b Instruction<'a>,
    /// Its position among the function's steps.
    pub number: usize,
    pub is_panic: bool,
    pub is_needed: bool,
    /// It feeds a `freeze`, so its result must mean something even if a promise is broken.
    pub is_frozen: bool,
    /// It loads a method from this far into a vtable.
    pub vtable_slot: Option<u8>,
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn shape<'b>(&mut self, unit: Unit, body: &'b Body<'a>) -> Result<Shape<'b, 'a>> {
        let mut shape = Shape::new(body, |call| self.is_panic(unit, call))?;
        shape.mark();
        Ok(shape)
    }
}

impl<'b, 'a> Shape<'b, 'a> {
    /// Its steps are numbered, and nothing else is known of them yet.
    pub fn new(
        body: &'b Body<'a>,
        mut is_panic: impl FnMut(&Call<'a>) -> Result<bool>,
    ) -> Result<Self> {
        let labels = body.blocks.iter().enumerate();
        let labels: FxHashMap<_, _> = labels
            .filter_map(|(at, it)| Some((it.label?, at)))
            .collect();
        let (mut blocks, mut successors) = (Vec::new(), Vec::new());
        for block in &body.blocks {
            let steps = Self::steps_to_exit(&block.instructions, &mut is_panic)?;
            let exit = steps.last().ok_or("a block has no instructions")?;
            let targets = exit.instruction.kind.successors().into_iter().map(|label| {
                let target = labels.get(label).copied().filter(|&target| target > 0);
                target.ok_or_else(|| format!("there is no block `%{label}` to go to"))
            });
            let mut targets = targets.collect::<Result<Vec<_>>>()?;
            let mut seen = rustc_hash::FxHashSet::default();
            targets.retain(|&target| seen.insert(target));
            successors.push(targets);
            blocks.push(steps);
        }
        let mut shape = Shape {
            blocks: Vec::new(),
            steps: Vec::new(),
            labels: labels.keys().map(|&label| (label, None)).collect(),
        };
        for (position, &block) in Cfg::new(successors).order.iter().enumerate() {
            let start = shape.steps.len();
            shape.steps.append(&mut blocks[block]);
            shape.blocks.push(start..shape.steps.len());
            if let Some(label) = body.blocks[block].label {
                shape.labels.insert(label, Some(BlockId::at(position)));
            }
        }
        for (number, step) in shape.steps.iter_mut().enumerate() {
            step.number = number;
        }
        Ok(shape)
    }

    fn steps_to_exit(
        block: &'b [Instruction<'a>],
        mut is_panic: impl FnMut(&Call<'a>) -> Result<bool>,
    ) -> Result<Vec<Step<'b, 'a>>> {
        let mut steps = Vec::with_capacity(block.len());
        for instruction in block {
            let is_panic = match &instruction.kind {
                Kind::Call(call) => is_panic(call)?,
                _ => false,
            };
            steps.push(Step {
                instruction,
                number: 0,
                is_panic,
                is_needed: false,
                is_frozen: false,
                vtable_slot: None,
            });
            if is_panic {
                break;
            }
        }
        Ok(steps)
    }
}

/// Why an instruction would be kept.
enum Role<'k, 'a> {
    ItsResult,
    /// It only changes what this points to.
    Writes(&'k Typed<'a>),
    Always,
}

fn role<'k, 'a>(kind: &'k Kind<'a>) -> Role<'k, 'a> {
    match kind {
        Kind::Store(flags, Ordering::NotAtomic, _, pointer) if !flags.volatile => {
            Role::Writes(pointer)
        }
        Kind::Load(flags, Ordering::NotAtomic, ..) if !flags.volatile => Role::ItsResult,
        Kind::Call(call) => {
            let Some(name) = call.callee().and_then(|it| it.strip_prefix("llvm.")) else {
                return Role::Always;
            };
            match &call.arguments[..] {
                [.., pointer] if name.starts_with("lifetime.") => Role::Writes(pointer),
                [to, _, _, volatile]
                    if name.starts_with("mem") && volatile.value == Value::Bits(0) =>
                {
                    Role::Writes(to)
                }
                _ if name == "assume" || call.result.size() > 0 => Role::ItsResult,
                _ => Role::Always,
            }
        }
        Kind::Binary(..)
        | Kind::Compare(..)
        | Kind::Cast(..)
        | Kind::Negate(_)
        | Kind::Freeze(_)
        | Kind::Select(_)
        | Kind::ElementPointer(..)
        | Kind::Extract(..)
        | Kind::Insert(..)
        | Kind::Alloca(..)
        | Kind::Phi(..) => Role::ItsResult,
        _ => Role::Always,
    }
}

/// rustc marks its loads from vtables, and no others of a pointer, as invariant.
fn vtable_slot<'k, 'a: 'k>(
    load: &Instruction<'a>,
    definition: impl Fn(&'a str) -> Option<&'k Kind<'a>>,
) -> Option<u8> {
    let defining = |pointer: &Typed<'a>| match pointer.value {
        Value::Local(name) => definition(name),
        _ => None,
    };
    let Kind::Load(_, _, Type::Pointer, pointer) = &load.kind else {
        return None;
    };
    load.attachment("invariant.load")?;
    match defining(pointer) {
        None | Some(Kind::Load(..) | Kind::Extract(..))
            if matches!(pointer.value, Value::Local(_)) =>
        {
            Some(0)
        }
        Some(Kind::ElementPointer(_, element, vtable, indices)) => {
            match (defining(vtable), &distances(element, indices).ok()?[..]) {
                (Some(Kind::ElementPointer(..)), _) => None,
                (_, &[Distance::Fixed(slot)]) => slot.try_into().ok(),
                _ => None,
            }
        }
        _ => None,
    }
}

impl Shape<'_, '_> {
    fn mark(&mut self) {
        let instructions: Vec<_> = self.steps.iter().map(|step| step.instruction).collect();
        let results = instructions.iter().enumerate();
        let definitions: FxHashMap<_, _> = results
            .filter_map(|(at, it)| Some((it.result?, at)))
            .collect();
        let kind_of = |name| definitions.get(name).map(|&at| &instructions[at].kind);
        let feed = |at: usize, work: &mut Vec<usize>| {
            instructions[at].kind.for_each_operand(|operand| {
                if let Value::Local(name) = operand.value {
                    work.extend(definitions.get(name));
                }
            });
        };

        for step in &mut self.steps {
            step.vtable_slot = vtable_slot(step.instruction, kind_of);
        }

        // A write to a local is needed once something else needs the local's address.
        let mut writes: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut work = Vec::new();
        for (at, instruction) in instructions.iter().enumerate() {
            match role(&instruction.kind) {
                Role::ItsResult => {}
                Role::Always => work.push(at),
                Role::Writes(pointer) => match local_under(pointer, kind_of) {
                    Some(local) => writes.entry(definitions[local]).or_default().push(at),
                    None => work.push(at),
                },
            }
        }
        while let Some(at) = work.pop() {
            if !std::mem::replace(&mut self.steps[at].is_needed, true) && !self.steps[at].is_panic {
                feed(at, &mut work);
                work.extend(writes.remove(&at).unwrap_or_default());
            }
        }

        let is_freeze = |&at: &usize| matches!(instructions[at].kind, Kind::Freeze(_));
        work.extend((0..instructions.len()).filter(is_freeze));
        while let Some(at) = work.pop() {
            let passes_poison_on = matches!(role(&instructions[at].kind), Role::ItsResult)
                && !matches!(instructions[at].kind, Kind::Load(..));
            if passes_poison_on && !std::mem::replace(&mut self.steps[at].is_frozen, true) {
                feed(at, &mut work);
            }
        }
    }
}
