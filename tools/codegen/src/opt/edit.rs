//! Rewrites a function instruction by instruction, simplifying whatever is added.

use super::simplify::simplify;
use crate::debug::{Timing, follow};
use crate::ir::*;

/// Rules may call on further rules, but not without end.
const DEEPEST_RULE: u32 = 24;

/// Adds instructions at one point of a function, and knows how earlier values were made.
pub struct Editor<'a> {
    pub function: &'a mut Function,
    pub block: BlockId,
    pub place: Option<PlaceId>,
    definitions: Vec<Option<Op>>,
    replacements: Replacements,
    output: Vec<Instruction>,
    depth: u32,
}

/// Values that are to be replaced wherever they are read.
#[derive(Default)]
pub struct Replacements(Vec<Option<Operand>>);

impl Replacements {
    pub fn insert(&mut self, value: Value, by: Operand) {
        if self.0.len() <= value.index() {
            self.0.resize(value.index() + 1, None);
        }
        self.0[value] = Some(by);
    }

    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while let Some(&Some(by)) = operand.as_value().and_then(|v| self.0.get(v.index())) {
            operand = by;
        }
        operand
    }

    /// Returns whether there was anything to replace.
    pub fn apply(&self, function: &mut Function) -> bool {
        if !self.0.is_empty() {
            for operand in function.blocks.iter_mut().flat_map(Block::operands_mut) {
                *operand = self.resolve(*operand);
            }
        }
        if function.trail.is_some() {
            for (at, by) in self.0.iter().enumerate() {
                by.iter()
                    .for_each(|&by| follow::replaced(function, Value::at(at), self.resolve(by)));
            }
        }
        !self.0.is_empty()
    }
}

/// The pure operation that defines each value, where there is one.
pub fn definitions(function: &Function) -> Vec<Option<Op>> {
    let mut definitions = vec![None; function.widths.len()];
    for each in function.blocks.iter().flat_map(|block| &block.instructions) {
        if let ([result], true) = (each.results.as_slice(), each.op.is_pure()) {
            definitions[*result] = Some(each.op.clone());
        }
    }
    definitions
}

/// The block that defines each value.
pub fn homes(function: &Function) -> Vec<usize> {
    let mut homes = vec![0; function.widths.len()];
    for (at, block) in function.blocks.iter().enumerate() {
        block.results().for_each(|value| homes[value] = at);
    }
    homes
}

/// Shows `visit` each instruction as it was before the pass, definitions before uses. If it
/// returns operands for the results, what it has added takes the instruction's place.
pub fn rewrite(
    function: &mut Function,
    mut visit: impl FnMut(&mut Editor, &Instruction) -> Option<Vec<Operand>>,
) -> bool {
    let order = function.cfg().order;
    let mut editor = Editor::blank(function);
    let mut changed = false;
    for block in order.into_iter().map(BlockId::at) {
        editor.block = block;
        for each in std::mem::take(&mut editor.function.blocks[block].instructions) {
            editor.place = each.place;
            if let Some(operands) = visit(&mut editor, &each) {
                changed = true;
                for (&result, operand) in each.results.iter().zip(operands) {
                    editor.replace(result, operand);
                }
            } else {
                editor.push(each.results, each.op);
            }
        }
        editor.flush();
    }
    editor.finish();
    changed
}

/// As [`rewrite`], for instructions of one result.
pub fn rewrite_values(
    function: &mut Function,
    mut visit: impl FnMut(&mut Editor, &Op, Value) -> Option<Operand>,
) -> bool {
    rewrite(function, |editor, each| match each.results[..] {
        [result] => visit(editor, &each.op, result).map(|operand| vec![operand]),
        _ => None,
    })
}

impl<'a> Editor<'a> {
    fn blank(function: &'a mut Function) -> Self {
        Self {
            function,
            block: BlockId(0),
            place: None,
            definitions: Vec::new(),
            replacements: Replacements::default(),
            output: Vec::new(),
            depth: 0,
        }
    }

    /// An editor that adds to the ends of blocks. It must be [finished](Self::finish).
    pub fn new(function: &'a mut Function) -> Self {
        Self {
            definitions: definitions(function),
            ..Self::blank(function)
        }
    }

    /// Goes to the end of a block.
    pub fn move_to(&mut self, block: BlockId) {
        self.flush();
        self.block = block;
        self.place = self.function.blocks[block].exit_place;
    }

    /// Puts what has been added into its block.
    pub fn flush(&mut self) {
        let instructions = &mut self.function.blocks[self.block].instructions;
        instructions.append(&mut self.output);
    }

    /// Puts what has been added at the start of its block.
    pub fn flush_to_start(&mut self) {
        for each in &mut self.output {
            follow::moved(self.function, &mut each.place, Timing::Earlier);
        }
        let instructions = &mut self.function.blocks[self.block].instructions;
        instructions.splice(..0, self.output.drain(..));
    }

    pub fn finish(mut self) {
        self.flush();
        self.replacements.apply(self.function);
    }

    pub fn replace(&mut self, value: Value, by: Operand) {
        self.replacements.insert(value, by);
    }

    pub fn resolve(&self, operand: Operand) -> Operand {
        self.replacements.resolve(operand)
    }

    pub fn resolved(&self, op: &Op) -> Op {
        let mut op = op.clone();
        op.operands_mut().for_each(|a| *a = self.resolve(*a));
        op
    }

    /// The pure operation that made an operand.
    pub fn op(&self, operand: Operand) -> Option<&Op> {
        let value = self.resolve(operand).as_value()?;
        self.definitions.get(value.index())?.as_ref()
    }

    pub fn width(&self, operand: Operand) -> u8 {
        self.function.width(operand)
    }

    fn push(&mut self, results: Vec<Value>, mut op: Op) {
        op.operands_mut().for_each(|a| *a = self.resolve(*a));
        if let ([result], true) = (results.as_slice(), op.is_pure()) {
            self.definitions.resize(self.function.widths.len(), None);
            self.definitions[*result] = Some(op.clone());
        }
        let place = self.place;
        self.output.push(Instruction { results, op, place });
    }

    /// Adds an operation as it stands, with results of these widths.
    pub fn add(&mut self, op: Op, widths: &[u8]) -> Vec<Operand> {
        let results: Vec<_> = widths.iter().map(|&w| self.function.new_value(w)).collect();
        self.push(results.clone(), op);
        results.into_iter().map(Operand::Value).collect()
    }

    /// Adds the simplest form of an operation of one result.
    pub fn emit(&mut self, op: Op, width: u8) -> Operand {
        let op = self.resolved(&op);
        self.depth += 1;
        let simpler = (self.depth < DEEPEST_RULE).then(|| simplify(self, &op, width));
        self.depth -= 1;
        (simpler.flatten()).unwrap_or_else(|| self.add(op, &[width])[0])
    }

    pub fn binary(&mut self, binary: Binary, a: Operand, b: Operand) -> Operand {
        self.binary_with(binary, a, b, Facts::default())
    }

    pub fn binary_with(&mut self, binary: Binary, a: Operand, b: Operand, facts: Facts) -> Operand {
        self.emit(Op::Binary(binary, a, b, facts), self.width(a))
    }

    /// An operation with a number on the right.
    pub fn by(&mut self, binary: Binary, a: Operand, number: impl Into<u128>) -> Operand {
        self.binary(binary, a, Operand::int(number.into(), self.width(a)))
    }

    pub fn negate(&mut self, a: Operand) -> Operand {
        self.binary(Binary::Sub, Operand::Int(0, self.width(a)), a)
    }

    pub fn compare(&mut self, predicate: Predicate, a: Operand, b: Operand) -> Operand {
        self.emit(Op::Compare(predicate, a, b), 1)
    }

    /// A comparison with a number on the right.
    pub fn test(&mut self, predicate: Predicate, a: Operand, number: u128) -> Operand {
        self.compare(predicate, a, Operand::int(number, self.width(a)))
    }

    pub fn select(&mut self, condition: Operand, a: Operand, b: Operand) -> Operand {
        self.emit(Op::Select(condition, a, b), self.width(a))
    }

    /// Cuts an operand to `width`, or extends it in the given way.
    pub fn convert(&mut self, extension: Cast, a: Operand, width: u8) -> Operand {
        let narrower = width < self.width(a);
        let cast = if narrower { Cast::Truncate } else { extension };
        self.emit(Op::Cast(cast, a), width)
    }

    /// Cuts an operand to `width`, or extends it with zeroes.
    pub fn resize(&mut self, a: Operand, width: u8) -> Operand {
        self.convert(Cast::ZeroExtend, a, width)
    }

    /// Byte number `index`, from the least significant.
    pub fn byte(&mut self, a: Operand, index: u8) -> Operand {
        let shifted = self.by(Binary::LShr, a, 8 * index);
        self.resize(shifted, 1)
    }

    pub fn call(&mut self, routine: &'static str, with: &[Operand], widths: &[u8]) -> Vec<Operand> {
        self.add(Op::Call(Callee::Routine(routine), with.to_vec()), widths)
    }
}

/// Moves a block's instructions from `step` on, and its exit, to a new block that it jumps to.
pub fn split_block(function: &mut Function, at: BlockId, step: usize) -> BlockId {
    let id = BlockId::at(function.blocks.len());
    let block = &mut function.blocks[at];
    let rest = Block {
        phis: Vec::new(),
        instructions: block.instructions.split_off(step),
        exit: std::mem::replace(&mut block.exit, Exit::Jump(id)),
        exit_place: block.exit_place,
    };
    let mut place = rest.exit_place;
    follow::moved(function, &mut place, Timing::Earlier);
    function.blocks[at].exit_place = place;
    for successor in rest.exit.successors() {
        function.blocks[successor].rename_predecessor(at, id);
    }
    function.add_block(rest)
}
