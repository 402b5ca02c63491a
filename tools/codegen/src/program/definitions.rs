//! Where a value comes from, and what it is a multiple of, which tells a table's columns apart.

use crate::ir::{Binary, Cast, Function, Op, Operand, Phi};

/// Expressions are looked into no deeper than this.
const DEEPEST: u32 = 6;

pub fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The operation that defines each value of a function.
pub struct Definitions<'f> {
    function: &'f Function,
    ops: Vec<Option<&'f Op>>,
    phis: Vec<Option<&'f Phi>>,
}

/// A value that is `factor` times `of`, or times something unknown.
#[derive(Clone, Copy)]
struct Multiple {
    of: Option<Operand>,
    factor: u32,
}

impl<'f> Definitions<'f> {
    pub fn new(function: &'f Function) -> Self {
        let mut ops = vec![None; function.widths.len()];
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            if let [result] = instruction.results[..] {
                ops[result] = Some(&instruction.op);
            }
        }
        let mut phis = vec![None; function.widths.len()];
        for phi in function.blocks.iter().flat_map(|block| &block.phis) {
            phis[phi.result] = Some(phi);
        }
        Self {
            function,
            ops,
            phis,
        }
    }

    pub fn op(&self, operand: Operand) -> Option<&'f Op> {
        self.ops[operand.as_value()?]
    }

    pub fn phi(&self, operand: Operand) -> Option<&'f Phi> {
        self.phis[operand.as_value()?]
    }

    /// A number that `index` is a multiple of.
    pub fn stride(&self, index: Operand) -> u16 {
        self.multiple(index, 0).factor as u16
    }

    fn multiple(&self, value: Operand, depth: u32) -> Multiple {
        let itself = Multiple {
            of: Some(value),
            factor: 1,
        };
        // All that survives wrapping round, or a mask.
        let low_zeroes = |number: u32| match number.trailing_zeros().min(7) {
            0 => itself,
            zeroes => Multiple {
                of: None,
                factor: 1 << zeroes,
            },
        };
        let (op, left, right, facts) = match self.op(value) {
            _ if depth == DEEPEST => return itself,
            Some(&Op::Binary(op, left, right, facts)) => (op, left, right, facts),
            Some(&Op::Cast(Cast::ZeroExtend, narrow)) => return self.multiple(narrow, depth + 1),
            _ => return itself,
        };
        let Multiple { mut of, factor } = self.multiple(left, depth + 1);
        let factor = match (op, right.as_int()) {
            (Binary::Shl, Some(bits @ ..8)) => factor << bits,
            (Binary::Mul, Some(number @ 1..256)) => factor * number as u32,
            (Binary::And, Some(mask)) => return low_zeroes(mask as u32),
            (Binary::Add | Binary::Sub, None) => {
                let right = self.multiple(right, depth + 1);
                match op {
                    Binary::Add if of.is_some() && of == right.of => factor + right.factor,
                    Binary::Sub if of.is_some() && of == right.of && factor > right.factor => {
                        factor - right.factor
                    }
                    _ => {
                        of = None;
                        gcd(factor, right.factor)
                    }
                }
            }
            _ => return itself,
        };
        let has_room = of.is_some_and(|of| self.function.width(of) < self.function.width(value));
        if factor < 256 && (has_room || facts.no_unsigned_wrap) {
            Multiple { of, factor }
        } else {
            low_zeroes(factor)
        }
    }
}
