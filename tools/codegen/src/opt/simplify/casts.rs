//! Changes of width that undo or continue each other.

use crate::ir::Cast::*;
use crate::ir::*;
use crate::opt::edit::Editor;

pub fn cast(e: &mut Editor, cast: Cast, a: Operand, width: u8) -> Option<Operand> {
    if e.width(a) == width {
        return Some(a);
    }
    match (cast, e.op(a)?) {
        (Truncate, &Op::Cast(inner, x))
        | (ZeroExtend | SignExtend, &Op::Cast(inner @ ZeroExtend, x))
        | (SignExtend, &Op::Cast(inner @ SignExtend, x)) => Some(e.convert(inner, x, width)),
        (Truncate, Op::Concat(_)) => part(e, a, 0, width),
        (Truncate, &Op::Binary(Binary::LShr, x, Operand::Int(bits, _), _)) if bits % 8 == 0 => {
            part(e, x, (bits / 8) as u8, width)
        }
        _ => None,
    }
}

/// The bytes from `start` on, if they lie within one part of a concatenation.
fn part(e: &mut Editor, whole: Operand, mut start: u8, width: u8) -> Option<Operand> {
    let Op::Concat(parts) = e.op(whole)?.clone() else {
        return None;
    };
    for part in parts {
        if start + width <= e.width(part) {
            let shifted = e.by(Binary::LShr, part, 8 * start);
            return Some(e.resize(shifted, width));
        }
        start = start.checked_sub(e.width(part))?;
    }
    None
}

pub fn concat(e: &mut Editor, parts: &[Operand], width: u8) -> Option<Operand> {
    let (&first, rest) = parts.split_first()?;
    let zeroes = rest.iter().all(|part| part.as_int() == Some(0));
    zeroes.then(|| e.resize(first, width))
}
