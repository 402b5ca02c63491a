//! Cancels the terms that both sides of a subtraction share.

use crate::ir::Binary::*;
use crate::ir::*;
use crate::opt::edit::Editor;
use crate::sort::Sort;

/// How many operations back terms are collected from.
const DEPTH: u32 = 4;

/// Terms and a number, all to be cut to one width.
#[derive(Default)]
pub struct Sum {
    /// Each with whether it is subtracted.
    pub terms: Vec<(Operand, bool)>,
    pub number: u128,
    has_cancelled: bool,
}

impl Sum {
    /// `a - b`, if cancelling leaves no more than `most` terms. `op` finds definitions.
    pub fn difference<'a>(
        a: Operand,
        b: Operand,
        op: impl Fn(Operand) -> Option<&'a Op>,
        most: usize,
    ) -> Option<Self> {
        (0..=DEPTH).find_map(|depth| {
            let mut sum = Self::default();
            sum.add(&op, a, false, depth);
            sum.add(&op, b, true, depth);
            (sum.terms.is_empty() || sum.has_cancelled && sum.terms.len() <= most).then_some(sum)
        })
    }

    fn add<'a>(
        &mut self,
        op: &impl Fn(Operand) -> Option<&'a Op>,
        operand: Operand,
        negated: bool,
        depth: u32,
    ) {
        let mut add_number = |number: u128| {
            self.number = self.number.wrapping_add(if negated {
                number.wrapping_neg()
            } else {
                number
            });
        };
        let term = match (operand, op(operand)) {
            (Operand::Int(number, _), _) => return add_number(number),
            (Operand::Undefined(_), _) => return,
            (Operand::Address(symbol, offset), _) => {
                add_number(offset.into());
                Operand::Address(symbol, 0)
            }
            (_, Some(&Op::Cast(Cast::Truncate, wide))) => {
                return self.add(op, wide, negated, depth);
            }
            (_, Some(&Op::Binary(binary @ (Add | Sub), a, b, _))) if depth > 0 => {
                self.add(op, a, negated, depth - 1);
                return self.add(op, b, negated != (binary == Sub), depth - 1);
            }
            _ => operand,
        };
        if let Some(at) = self
            .terms
            .iter()
            .position(|&other| other == (term, !negated))
        {
            self.terms.remove(at);
            self.has_cancelled = true;
        } else {
            self.terms.push((term, negated));
        }
    }
}

/// `a - b`, if all but two of their terms cancel.
pub fn difference(e: &mut Editor, a: Operand, b: Operand) -> Option<Operand> {
    let mut sum = Sum::difference(a, b, |operand| e.op(operand), 2)?;
    sum.terms.order_by_key(|term| term.1);
    let width = e.width(a);
    let total = sum
        .terms
        .into_iter()
        .fold(Operand::Int(0, width), |total, (term, negated)| {
            let term = e.resize(term, width);
            e.binary(if negated { Sub } else { Add }, total, term)
        });
    Some(e.by(Add, total, sum.number))
}
