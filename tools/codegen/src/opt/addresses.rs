//! Regroups the sums that make addresses, so that constants end in an offset or in a symbol and
//! small indices are added to each other before they are added to the pointer.

use super::Context;
use super::edit::{Editor, homes, rewrite_values};
use super::range::Ranges;
use crate::ir::Binary::{Add, Mul, Shl};
use crate::ir::Operand::{Address, Int};
use crate::ir::*;

/// How often each value is the base of an access, and the lowest offset from it.
fn bases(function: &Function) -> Vec<(u32, i16)> {
    let mut bases = vec![(0, i16::MAX); function.widths.len()];
    for each in function.blocks.iter().flat_map(|block| &block.instructions) {
        if let Op::Load(access) | Op::Store(access, _) = each.op
            && let Some(base) = access.base.as_value()
        {
            bases[base] = (bases[base].0 + 1, bases[base].1.min(access.offset));
        }
    }
    bases
}

/// The values that are only accessed, or added to on the way to an access.
fn addresses(function: &Function, uses: &[u32]) -> Vec<bool> {
    let mut counts: Vec<_> = bases(function).into_iter().map(|base| base.0).collect();
    for each in function
        .blocks
        .iter()
        .flat_map(|block| &block.instructions)
        .rev()
    {
        if let Op::Binary(Add, Operand::Value(pointer), ..) = each.op
            && counts[each.results[0]] == uses[each.results[0].index()]
        {
            counts[pointer] += 1;
        }
    }
    counts
        .iter()
        .zip(uses)
        .map(|(count, uses)| count == uses)
        .collect()
}

pub fn regroup(function: &mut Function, context: &mut Context) {
    let grouper = Grouper {
        ranges: Ranges::new(function, context.globals),
        uses: function.use_counts(),
        homes: homes(function),
    };
    let is_address = addresses(function, &grouper.uses);
    rewrite_values(function, |editor, op, result| match *op {
        Op::Binary(Add, pointer, index @ Operand::Value(_), facts)
            if is_address[result] && editor.width(pointer) == 2 =>
        {
            let moved = grouper.move_constant(editor, pointer, index, facts);
            moved.or_else(|| {
                grouper
                    .join_indices(editor, pointer, index)
                    .filter(|_| facts.in_bounds)
            })
        }
        // Merges with a constant that has just moved out of the pointer.
        Op::Binary(Add, pointer, Int(..), _) if editor.resolve(pointer) != pointer => {
            Some(editor.emit(op.clone(), editor.width(pointer)))
        }
        _ => None,
    });
}

struct Grouper {
    ranges: Ranges,
    uses: Vec<u32>,
    homes: Vec<usize>,
}

fn in_bounds(in_bounds: bool) -> Facts {
    Facts {
        in_bounds,
        ..Facts::default()
    }
}

impl Grouper {
    /// `(p + c) + i`, `p + (i + c)` and `p + (i + c) * n` all get their constant last.
    fn move_constant(
        &self,
        e: &mut Editor,
        pointer: Operand,
        index: Operand,
        facts: Facts,
    ) -> Option<Operand> {
        let (base, before, was_inside) = match e.op(pointer) {
            Some(&Op::Binary(Add, base, Int(number, _), facts)) => {
                (base, number as i16, facts.in_bounds)
            }
            _ => (pointer, 0, true),
        };
        let (scaled, scale) = match self.ranges.op(index) {
            Some(&Op::Binary(Shl, x, Int(bits @ ..8, _), _)) => (x, 1 << bits),
            Some(&Op::Binary(Mul, x, Int(factor @ ..256, _), _)) => (x, factor),
            _ => (index, 1),
        };
        let (rest, after) = match self.ranges.op(scaled) {
            Some(&Op::Binary(Add, rest, Int(number, _), _)) => (rest, (number * scale) as i16),
            _ => (scaled, 0),
        };
        let total = before.checked_add(after)?;
        let fits = (-128..112).contains(&total) || matches!(base, Address(..));
        let never_wraps =
            |a| matches!(self.ranges.op(a), Some(Op::Binary(.., facts)) if facts.no_unsigned_wrap);
        let is_natural = self.ranges.at(rest, e.block).high * scale < 0x8000
            || facts.no_unsigned_wrap
                && (rest == scaled || never_wraps(scaled) && never_wraps(index));
        // One byte past what is accessed is still in bounds.
        let is_forward = before >= 0 && after >= 0 || total == -1;
        let inside = in_bounds(facts.in_bounds && was_inside && is_forward && is_natural);
        (fits && (before != 0 || rest != scaled)).then(|| {
            let index = if rest == scaled {
                index
            } else {
                e.by(Mul, rest, scale)
            };
            let base = e.binary_with(Add, base, index, inside);
            e.binary_with(Add, base, Operand::int(total as u128, 2), inside)
        })
    }

    /// `(p + i) + j` becomes `p + (i + j)` if that sum needs no carry into its high byte.
    fn join_indices(&self, e: &mut Editor, row: Operand, column: Operand) -> Option<Operand> {
        let (value, &Op::Binary(Add, pointer, first @ Operand::Value(_), facts)) =
            (row.as_value()?, self.ranges.op(row)?)
        else {
            return None;
        };
        let (a, b) = (
            self.ranges.at(first, e.block),
            self.ranges.at(column, e.block),
        );
        let is_cheap = a.possible() & b.possible() == 0 || a.high + b.high <= 255;
        let innermost = &self.ranges.loops.innermost;
        let is_own =
            self.uses[value] == 1 && innermost[self.homes[value]] == innermost[e.block.index()];
        (facts.in_bounds && is_cheap && is_own).then(|| {
            let index = e.binary(Add, first, column);
            e.binary_with(Add, pointer, index, in_bounds(true))
        })
    }
}

/// Where `symbol + i` is only accessed, moves the lowest offset into the symbol.
pub fn absorb_offsets(function: &mut Function) {
    let (bases, uses) = (bases(function), function.use_counts());
    let mut absorbed = vec![0; function.widths.len()];
    for each in function
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.instructions)
    {
        match &mut each.op {
            Op::Binary(Add, Address(_, at), _, facts) => {
                let result = each.results[0];
                let (count, lowest) = bases[result];
                if count == uses[result] && lowest != 0 && count > 0 {
                    *at = at.wrapping_add_signed(lowest);
                    *facts = in_bounds(facts.in_bounds && lowest > 0);
                    absorbed[result] = lowest;
                }
            }
            Op::Load(access) | Op::Store(access, _) => {
                let taken = access.base.as_value().map_or(0, |base| absorbed[base]);
                access.offset = access.offset.wrapping_sub(taken);
            }
            _ => {}
        }
    }
}
