//! What each operation reads, and where each exit goes.

use super::{Access, Block, BlockId, Callee, Exit, Function, Op, Operand, Phi, Value};

/// Lists the operands of an `&Op` or, given `mut`, of an `&mut Op`.
macro_rules! operands {
    ($op:expr $(, $mutable:tt)?) => {{
        let none = || [None, None, None];
        let (fixed, list, inputs) = match $op {
            Op::Unary(_, a)
            | Op::Cast(_, a)
            | Op::Load(Access { base: a, .. }) => ([Some(a), None, None], None, None),
            Op::Binary(_, a, b, _)
            | Op::Compare(_, a, b)
            | Op::Funnel { high: a, low: b, .. }
            | Op::Store(Access { base: a, .. }, b) => ([Some(a), Some(b), None], None, None),
            Op::Select(a, b, c)
            | Op::Copy { to: a, from: b, length: c, .. }
            | Op::Fill { to: a, byte: b, length: c } => ([Some(a), Some(b), Some(c)], None, None),
            Op::Call(Callee::Indirect(a), list) => ([Some(a), None, None], Some(list), None),
            Op::Concat(list) | Op::Call(_, list) => (none(), Some(list), None),
            Op::Asm(asm) => (none(), None, Some(&$($mutable)? asm.inputs)),
            Op::StackAddress(_) | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => (none(), None, None),
        };
        // Each user gets a copy of this, and `flatten` would be several times the code.
        let list = list.map_or_else(Default::default, IntoIterator::into_iter);
        let inputs = inputs.map_or_else(Default::default, IntoIterator::into_iter);
        let inputs = inputs.map(|(_, operand)| operand);
        fixed.into_iter().map_while(|operand| operand).chain(list).chain(inputs)
    }};
}

impl Op {
    /// What the operation reads, but for the addresses in assembly text.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        operands!(self).copied()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        operands!(self, mut)
    }

    /// Whether the results depend on the operands alone, and nothing else happens.
    pub fn is_pure(&self) -> bool {
        match self {
            Op::Load(_) | Op::Store(..) | Op::Copy { .. } | Op::Fill { .. } => false,
            Op::Asm(_) | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => false,
            Op::Call(Callee::Routine(name), _) => {
                !(name.starts_with("__mem") || name.ends_with("_wide") || reads_memory(name))
            }
            Op::Call(..) => false,
            _ => true,
        }
    }

    /// Whether the operation must stay even if its results are unused.
    pub fn has_effect(&self) -> bool {
        match self {
            Op::Load(access) => access.volatile,
            Op::Call(Callee::Routine(name), _) if reads_memory(name) => false,
            _ => !self.is_pure(),
        }
    }
}

fn reads_memory(routine: &str) -> bool {
    matches!(routine, "__memcmp" | "__mul32" | "__udiv32" | "__urem32")
}

impl Exit {
    /// Where control may go, each block once: `[if_true, if_false]` for a branch.
    pub fn successors(&self) -> Vec<BlockId> {
        let mut blocks: Vec<BlockId> = match self {
            Exit::Jump(to) => vec![*to],
            Exit::Branch {
                if_true, if_false, ..
            } => vec![*if_true, *if_false],
            Exit::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Exit::Table { targets, .. } => targets.clone(),
            Exit::Return(_) | Exit::Trap(_) | Exit::Unreachable => Vec::new(),
        };
        if blocks.len() > 2 {
            let mut seen = std::collections::BTreeSet::new();
            blocks.retain(|&block| seen.insert(block));
        }
        blocks.dedup();
        blocks
    }

    /// Every mention of a block.
    pub fn targets_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Exit::Jump(to) => vec![to],
            Exit::Branch {
                if_true, if_false, ..
            } => vec![if_true, if_false],
            Exit::Switch { cases, default, .. } => {
                let targets = cases.iter_mut().map(|case| &mut case.1);
                targets.chain([default]).collect()
            }
            Exit::Table { targets, .. } => targets.iter_mut().collect(),
            Exit::Return(_) | Exit::Trap(_) | Exit::Unreachable => Vec::new(),
        }
    }

    /// Sends what went to `old` to `new`. The phis are left to the caller.
    pub fn retarget(&mut self, old: BlockId, new: BlockId) {
        for target in self.targets_mut() {
            if *target == old {
                *target = new;
            }
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let operands = match self {
            Exit::Branch { condition: a, .. }
            | Exit::Switch { value: a, .. }
            | Exit::Table { index: a, .. } => std::slice::from_ref(a),
            Exit::Return(values) => values,
            Exit::Jump(_) | Exit::Trap(_) | Exit::Unreachable => &[],
        };
        operands.iter().copied()
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let operands = match self {
            Exit::Branch { condition: a, .. }
            | Exit::Switch { value: a, .. }
            | Exit::Table { index: a, .. } => std::slice::from_mut(a),
            Exit::Return(values) => values,
            Exit::Jump(_) | Exit::Trap(_) | Exit::Unreachable => &mut [],
        };
        operands.iter_mut()
    }
}

impl Operand {
    /// A number, cut to `width` bytes.
    pub fn int(bits: u128, width: u8) -> Self {
        Self::Int(bits & mask(width), width)
    }

    pub fn as_value(self) -> Option<Value> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<u128> {
        match self {
            Self::Int(bits, _) => Some(bits),
            _ => None,
        }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// All the bits of `width` bytes.
pub fn mask(width: u8) -> u128 {
    u128::MAX >> (128 - 8 * u32::from(width))
}

/// The low `width` bytes, read as two's complement.
pub fn signed(bits: u128, width: u8) -> i128 {
    let spare = 128 - 8 * u32::from(width);
    ((bits << spare) as i128) >> spare
}

impl Access {
    /// An ordinary access.
    pub fn new(base: Operand, offset: i16) -> Self {
        Self {
            base,
            offset,
            volatile: false,
            same_page: false,
            in_row: false,
            vtable_slot: None,
            holds: Default::default(),
        }
    }
}

impl Phi {
    /// The operand for the edge from a predecessor.
    pub fn from(&self, predecessor: BlockId) -> Operand {
        let entry = self.incoming.iter().find(|entry| entry.0 == predecessor);
        entry.expect("a phi has an entry for each predecessor").1
    }
}

impl Block {
    /// An empty block.
    pub fn new(exit: Exit) -> Self {
        Self {
            phis: Vec::new(),
            instructions: Vec::new(),
            exit,
            exit_place: None,
        }
    }

    /// What the phis, the instructions and the exit read.
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let incoming = self.phis.iter().flat_map(|phi| &phi.incoming);
        let body = self.instructions.iter().flat_map(|each| each.op.operands());
        (incoming.map(|entry| entry.1).chain(body)).chain(self.exit.operands())
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let incoming = self.phis.iter_mut().flat_map(|phi| &mut phi.incoming);
        let body = (self.instructions.iter_mut()).flat_map(|each| each.op.operands_mut());
        (incoming.map(|entry| &mut entry.1).chain(body)).chain(self.exit.operands_mut())
    }

    /// The values that the phis and the instructions define.
    pub fn results(&self) -> impl Iterator<Item = Value> {
        let body = self.instructions.iter().flat_map(|each| &each.results);
        self.phis.iter().map(|phi| phi.result).chain(body.copied())
    }

    /// Tells the phis that the edge from `old` now comes from `new`.
    pub fn rename_predecessor(&mut self, old: BlockId, new: BlockId) {
        for entry in self.phis.iter_mut().flat_map(|phi| &mut phi.incoming) {
            if entry.0 == old {
                entry.0 = new;
            }
        }
    }
}

impl Function {
    pub fn add_block(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId::at(self.blocks.len() - 1)
    }

    /// Puts an empty block on an edge.
    pub fn split_edge(&mut self, from: BlockId, to: BlockId) -> BlockId {
        let between = self.add_block(Block::new(Exit::Jump(to)));
        self.blocks[between].exit_place = self.blocks[from].exit_place;
        self.blocks[from].exit.retarget(to, between);
        self.blocks[to].rename_predecessor(from, between);
        between
    }

    /// Promises of `new` what is promised of `old`.
    pub fn promise_alike(&mut self, old: Value, new: Value) {
        for at in 0..self.promised.len() {
            let (value, low, high) = self.promised[at];
            self.promised
                .extend((value == old).then_some((new, low, high)));
        }
    }

    /// How often each value is read.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.widths.len()];
        let operands = self.blocks.iter().flat_map(Block::operands);
        for value in operands.filter_map(Operand::as_value) {
            counts[value] += 1;
        }
        counts
    }
}
