//! Regroups the sums that make addresses, so that constants end in an offset or in a symbol and
//! small indices are added to each other before they are added to the pointer.

use super::Context;
use super::edit::{Editor, homes, rewrite_values};
use super::range::Ranges;
use crate::ir::Binary::Add;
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

pub fn regroup(function: &mut Function, context: &mut Context) {
    let grouper = Grouper {
        ranges: Ranges::new(function, context.globals),
        uses: function.use_counts(),
        homes: homes(function),
    };
    let bases = bases(function);
    rewrite_values(function, |editor, op, result| match *op {
        Op::Binary(Add, pointer, index @ Operand::Value(_), facts) if facts.in_bounds => {
            let only_accessed = bases[result].0 == grouper.uses[result];
            let moved = only_accessed.then(|| grouper.move_constant(editor, pointer, index));
            moved
                .flatten()
                .or_else(|| grouper.join_indices(editor, pointer, index))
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
    /// `(p + c) + i` and `p + (i + c)` become `(p + i) + c`.
    fn move_constant(&self, e: &mut Editor, pointer: Operand, index: Operand) -> Option<Operand> {
        let (pointer, index, constant) = match (self.ranges.op(pointer), self.ranges.op(index)) {
            (Some(&Op::Binary(Add, pointer, Int(constant, _), facts)), _) if facts.in_bounds => {
                (pointer, index, constant)
            }
            (_, Some(&Op::Binary(Add, index, Int(constant, _), _))) => (pointer, index, constant),
            _ => return None,
        };
        let constant_fits = i8::try_from(constant as i16).is_ok_and(|offset| offset < 112);
        let stays_inside = constant < 0x8000 && self.ranges.at(index, e.block).least >= 0;
        (constant_fits || matches!(pointer, Address(..))).then(|| {
            let base = e.binary_with(Add, pointer, index, in_bounds(stays_inside));
            e.binary_with(Add, base, Int(constant, 2), in_bounds(stays_inside))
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
