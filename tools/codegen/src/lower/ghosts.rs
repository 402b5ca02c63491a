//! Makes ghosts of the values that debug records name. Unlike operands, they add nothing to the program.

use rustc_hash::FxHashMap;

use super::builder::{Builder, low_bits};
use super::reference::{Form, Node, NodeId};
use crate::debug::Trail;
use crate::ir::{Binary, Cast, Facts, Op, Operand, Predicate};

/// A function's trail, with the ghost or the constant for each node that has been asked for.
#[derive(Default)]
pub struct Ghosts {
    pub trail: Trail,
    of_node: FxHashMap<NodeId, Option<Operand>>,
}

impl<'a> Builder<'_, '_, 'a> {
    /// Its spare bits are zero.
    pub fn ghost(
        &mut self,
        ghosts: &mut Ghosts,
        nodes: &[Node<'a>],
        id: NodeId,
    ) -> Option<Operand> {
        if let Some(&known) = ghosts.of_node.get(&id) {
            return known;
        }
        let (node, width) = (&nodes[id], nodes[id].bits.div_ceil(8) as u8);
        let lowered = node.name.and_then(|it| self.locals.get(it));
        let ghost = match (lowered.map(Vec::as_slice), &node.form) {
            (Some(&[it]), _) if self.width(it) == width => {
                Some(ghosts.trail.ghost(it, &self.function.widths))
            }
            (_, &Form::Number(number)) => Some(Operand::Int(number, width)),
            (_, Form::Global(name)) => Some(self.ghost_of_global(&mut ghosts.trail, name)),
            (None, Form::Made(operator, operands)) if node.name.is_none() => {
                let made = operands.iter().map(|&it| self.ghost(ghosts, nodes, it));
                made.collect::<Option<Vec<_>>>().and_then(|it| {
                    let op = operation(operator, &it, nodes[*operands.first()?].bits, node.bits)?;
                    Some(clear_spare(&mut ghosts.trail, op, node.bits))
                })
            }
            _ => None,
        };
        ghosts.of_node.insert(id, ghost);
        ghost
    }

    /// It has no form if the program turns out not to have that global.
    pub fn ghost_of_global(&mut self, trail: &mut Trail, name: &'a str) -> Operand {
        let ghost = trail.add_ghost(2, Vec::new());
        self.lowering.named_ghosts.push((self.id, ghost, name));
        ghost.into()
    }
}

fn clear_spare(trail: &mut Trail, op: Op, bits: u32) -> Operand {
    let width = bits.div_ceil(8) as u8;
    let (result, mask) = (trail.made(op, width), Operand::Int(low_bits(bits), width));
    let cleared = Op::Binary(Binary::And, result, mask, Facts::default());
    match bits.is_multiple_of(8) {
        true => result,
        false => trail.made(cleared, width),
    }
}

/// The first operand has `from` bits, and the result `to`.
fn operation(operator: &str, operands: &[Operand], from: u32, to: u32) -> Option<Op> {
    let (&a, b, has_sign) = (operands.first()?, operands.get(1), from.is_multiple_of(8));
    let binary = match operator {
        "sext" if to > from => return has_sign.then_some(Op::Cast(Cast::SignExtend, a)),
        "sext" | "zext" | "trunc" | "ptrtoint" | "inttoptr" | "addrspacecast" => {
            return Some(Op::Cast(Cast::ZeroExtend, a));
        }
        "eq" => return Some(Op::Compare(Predicate::Eq, a, *b?)),
        "ne" => return Some(Op::Compare(Predicate::Ne, a, *b?)),
        "add" | "offset" => Binary::Add,
        "sub" => Binary::Sub,
        "mul" => Binary::Mul,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        "shl" => Binary::Shl,
        "lshr" => Binary::LShr,
        "ashr" if has_sign => Binary::AShr,
        "sdiv" if has_sign => Binary::SDiv,
        _ => return None,
    };
    Some(Op::Binary(binary, a, *b?, Facts::default()))
}
