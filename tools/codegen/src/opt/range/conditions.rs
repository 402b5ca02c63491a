//! What the branches on the way to a block say about a value.

use super::Known;
use crate::flow::Cfg;
use crate::ir::*;
use crate::opt::simplify::inverse;

/// More would make a value that is tested all over a large function costly to look up.
const MOST_FOR_A_VALUE: usize = 64;

/// A comparison that holds on an edge, seen from one of the values that it is made of.
#[derive(Clone, Copy)]
pub struct Condition {
    pub edge: (usize, usize),
    /// Whether the edge is the only way in, so that it holds in all that the target dominates.
    pub lasts: bool,
    pub predicate: Predicate,
    pub on_left: bool,
    pub through: Through,
    pub other: Operand,
}

/// What was done to the value before it was compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Through {
    Nothing,
    Plus(u128),
    Masked(u128),
    Extended(Cast),
}

impl Condition {
    /// The part of `known` that meets the condition.
    pub fn restrict(&self, known: Known, other: Known) -> Option<Known> {
        let width = known.width;
        let compared = match self.through {
            Through::Nothing => known,
            Through::Plus(number) => known.plus(number),
            Through::Masked(bits) => {
                known.apply(Binary::And, Known::exactly(bits, width), Facts::default())
            }
            Through::Extended(cast) => known.cast(cast, other.width),
        };
        let left = if self.on_left {
            Known::satisfying(self.predicate, compared, other)?.0
        } else {
            Known::satisfying(self.predicate, other, compared)?.1
        };
        match self.through {
            Through::Nothing => Some(left),
            Through::Plus(number) => known.meet(left.plus(number.wrapping_neg())),
            Through::Masked(bits) => known.meet(Known::bits(left.zeroes & bits, left.ones, width)),
            Through::Extended(_) => known.meet(left.cast(Cast::Truncate, width)),
        }
    }
}

/// The conditions on each value, those of dominating branches first.
pub fn collect(function: &Function, cfg: &Cfg, definitions: &[Option<Op>]) -> Vec<Vec<Condition>> {
    let op = |operand: Operand| definitions[operand.as_value()?.index()].as_ref();
    let doomed = function.doomed(cfg);
    let mut conditions = vec![Vec::new(); function.widths.len()];
    for &from in &cfg.order {
        let Exit::Branch { condition, .. } = function.blocks[from].exit else {
            continue;
        };
        let (predicate, a, b) = match op(condition) {
            Some(&Op::Compare(predicate, a, b)) => (predicate, a, b),
            _ => (Predicate::Ne, condition, Operand::Int(0, 1)),
        };
        let outcomes = [(predicate, a, b), inverse(predicate, a, b)];
        for (&to, (predicate, a, b)) in cfg.successors[from].iter().zip(outcomes) {
            let lasts = cfg.predecessors[to]
                .iter()
                .all(|&p| p == from || cfg.dominates(to, p));
            let mut note = |operand: Operand, predicate, on_left, through, other| {
                if let Operand::Value(value) = operand
                    && conditions[value].len() < MOST_FOR_A_VALUE
                    && !doomed[to]
                {
                    conditions[value].push(Condition {
                        edge: (from, to),
                        lasts: lasts && !cfg.dominates(to, from),
                        predicate,
                        on_left,
                        through,
                        other,
                    });
                }
            };
            for (own, on_left, other) in [(a, true, b), (b, false, a)] {
                note(own, predicate, on_left, Through::Nothing, other);
                let (source, through) = match op(own) {
                    Some(&Op::Binary(Binary::Add, x, Operand::Int(n, _), _)) => {
                        (x, Through::Plus(n))
                    }
                    Some(&Op::Binary(Binary::And, x, Operand::Int(n, _), _)) => {
                        (x, Through::Masked(n))
                    }
                    Some(&Op::Cast(cast, x)) if cast != Cast::Truncate => {
                        (x, Through::Extended(cast))
                    }
                    // `x < x + y` is how a range is found not to be empty.
                    Some(&Op::Binary(Binary::Add, x, y, _))
                        if matches!(predicate, Predicate::ULt | Predicate::SLt)
                            && (x == other || y == other) =>
                    {
                        let length = if x == other { y } else { x };
                        let zero = Operand::Int(0, function.width(x));
                        note(length, Predicate::Ne, true, Through::Nothing, zero);
                        continue;
                    }
                    _ => continue,
                };
                note(source, predicate, on_left, through, other);
            }
        }
    }
    conditions
}
