//! The values of a loop that change by a constant in each round.

use std::collections::BTreeMap;

use super::induction::Induction;
use crate::ir::Binary::*;
use crate::ir::Operand::Int;
use crate::ir::*;
use crate::opt::edit::Editor;
use crate::opt::range::Ranges;

/// The longest chain of operations that is followed from a variable.
const LONGEST_CHAIN: u32 = 8;

/// A value that is one induction variable, scaled and with invariants added.
#[derive(Clone, Copy, Debug)]
pub struct Affine {
    /// The phi that it is made from.
    pub variable: Value,
    /// The value before it in the chain; the phi has none.
    pub source: Option<Value>,
    pub step: i128,
    /// The NOPs of its own operation.
    pub cost: f32,
    /// It is its source plus a number.
    pub is_offset: bool,
    depth: u32,
}

/// The affine values of one loop, leaving out its inner loops.
pub struct Affines<'a> {
    pub values: BTreeMap<Value, Affine>,
    ranges: &'a Ranges,
    homes: &'a [usize],
    id: usize,
}

impl<'a> Affines<'a> {
    pub fn new(
        function: &Function,
        ranges: &'a Ranges,
        homes: &'a [usize],
        id: usize,
        induction: &Induction,
    ) -> Self {
        let basic = induction.variables.iter().map(|variable| {
            let affine = Affine {
                variable: variable.phi,
                source: None,
                step: variable.step,
                cost: 0.0,
                is_offset: false,
                depth: 0,
            };
            (variable.phi, affine)
        });
        let mut found = Self {
            values: basic.collect(),
            ranges,
            homes,
            id,
        };
        let own = ranges.loops.loops[id]
            .blocks
            .iter()
            .filter(|&&at| ranges.loops.innermost[at] == Some(id));
        for each in own.flat_map(|&at| &function.blocks[at].instructions) {
            if let [result] = each.results[..]
                && result.index() < homes.len()
                && let Some(affine) = found.derive(&each.op, function.widths[result])
            {
                found.values.insert(result, affine);
            }
        }
        found
    }

    pub fn get(&self, operand: Operand) -> Option<&Affine> {
        self.values.get(&operand.as_value()?)
    }

    pub fn is_invariant(&self, operand: Operand) -> bool {
        let varies = |value: Value| {
            self.ranges
                .loops
                .contains(self.id, self.homes[value.index()])
        };
        !operand.as_value().is_some_and(varies)
    }

    fn derive(&self, op: &Op, width: u8) -> Option<Affine> {
        let mut varying = op.operands().filter(|&operand| !self.is_invariant(operand));
        let (source, None) = (varying.next()?, varying.next()) else {
            return None;
        };
        let from = self
            .get(source)
            .filter(|from| from.depth < LONGEST_CHAIN && width <= 4)?;
        let (step, cost) = match *op {
            Op::Binary(Add, _, Int(..), _) => (from.step, 0.0),
            Op::Binary(Sub, _, b, _) if b == source => (-from.step, 3.5),
            Op::Binary(Add | Sub, ..) => (from.step, 3.0),
            Op::Binary(Shl, _, Int(bits @ ..32, _), _) => {
                (from.step << bits, 1.5 * (bits % 8) as f32)
            }
            Op::Binary(Mul, _, Int(factor, _), _) => {
                let steps = factor.checked_ilog2()? + factor.count_ones();
                (from.step * signed(factor, width), 1.5 * steps as f32)
            }
            Op::Cast(Cast::Truncate, _) => (from.step, 0.0),
            Op::Cast(cast, _) if self.never_wraps(source, cast) => (from.step, 1.0),
            _ => return None,
        };
        let step = signed(step as u128, width);
        (step != 0).then_some(Affine {
            variable: from.variable,
            source: source.as_value(),
            cost: cost * f32::from(width),
            is_offset: matches!(op, Op::Binary(Add, _, Int(..), _)),
            depth: from.depth + 1,
            step,
        })
    }

    /// Whether a variable, or one plus a number, stays too close together to wrap in any round.
    fn never_wraps(&self, operand: Operand, extension: Cast) -> bool {
        let Some(affine) = self.get(operand) else {
            return false;
        };
        let own = self.ranges.of(affine.variable.into());
        let known = match self.ranges.op(operand) {
            None => own,
            Some(&Op::Binary(Add, _, Int(number, _), _)) if affine.depth == 1 => own.plus(number),
            _ => return false,
        };
        let spread = match extension {
            Cast::SignExtend => known.most.abs_diff(known.least),
            _ => known.high - known.low,
        };
        spread + affine.step.unsigned_abs() <= mask(known.width)
    }

    /// Computes a value for the round in which its variable is `variable`.
    pub fn evaluate(
        &self,
        editor: &mut Editor,
        value: Value,
        variable: Operand,
        in_bounds: bool,
    ) -> Operand {
        let (Some(source), Some(op)) = (self.values[&value].source, self.ranges.op(value.into()))
        else {
            return variable;
        };
        let mut op = op.clone();
        let mut stays_inside = false;
        if let Op::Binary(_, left, _, facts) = &mut op {
            *facts = Facts {
                in_bounds: in_bounds && facts.in_bounds,
                ..Facts::default()
            };
            stays_inside = facts.in_bounds && *left == source.into();
        }
        let earlier = self.evaluate(editor, source, variable, stays_inside);
        (op.operands_mut()
            .filter(|operand| **operand == source.into()))
        .for_each(|operand| *operand = earlier);
        editor.emit(op, editor.width(value.into()))
    }
}
