//! Works out a variable, byte by byte, from what the machine is proven to hold at one instruction.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use rustrad_z80::debug::{Expression, Location, Operator, Piece};

use super::describe::Labels;
use super::{Binding, Doubt, Form, GhostId, Moment, Span, Trail};
use crate::bytes::{self, Drift, Origins, Val, Word};
use crate::check::{Holder, Scene, Time};
use crate::emit;
use crate::ir::{Binary, Cast, FunctionId, GlobalId, Op, Operand, Predicate, Storage, Symbol};

/// The most operators and operands in one expression, and the most forms that are followed in a row.
const LARGEST: usize = 100;
const DEEPEST: usize = 48;
/// The bytes of an [`Expression`].
const WIDEST: usize = 4;

pub type Number = Arc<Expression>;
/// A number, and which of its bytes is meant.
type Byte = Option<(Number, u8)>;

/// One function at one instruction.
pub struct Locator<'a, 'p, 's> {
    pub labels: &'a Labels<'a>,
    pub id: FunctionId,
    /// The bytes that its locals take on the stack.
    pub locals: u16,
    pub trail: &'a Trail,
    pub origins: &'a Origins,
    /// The bytes of each ghost that is a value.
    pub values: &'a FxHashMap<GhostId, &'a [Val]>,
    pub scene: &'a mut Scene<'p, 's>,
    pub moment: &'a Moment,
    /// `None` if the machine is not sure to be at the moment, so that only constants are known.
    pub time: Option<Time>,
    pub alive: &'a [GlobalId],
    pub found: FxHashMap<GhostId, Vec<Byte>>,
}

pub fn number(number: u32) -> Number {
    Arc::new(Expression::Number(number))
}

pub fn apply(operator: Operator, left: Number, right: Number) -> Number {
    use {Expression as E, Operator::*};
    if let (&E::Number(a), &E::Number(b)) = (&*left, &*right)
        && let Some(result) = operator.apply(a, b)
    {
        return number(result);
    }
    match (operator, &*left, &*right) {
        (Add | Subtract | Or | ShiftLeft | ShiftRight, _, E::Number(0)) => left,
        (Multiply | Divide, _, E::Number(1)) => left,
        (Add | Or, E::Number(0), _) => right,
        (And, E::Register(_) | E::Load(_), E::Number(255)) => left,
        _ => Arc::new(E::Binary(operator, left, right)),
    }
}

fn size(expression: &Expression) -> usize {
    match expression {
        Expression::Load(address) => 1 + size(address),
        Expression::Binary(_, left, right) => 1 + size(left) + size(right),
        _ => 1,
    }
}

fn by(operator: Operator, left: Number, right: usize) -> Number {
    apply(operator, left, number(right as u32))
}

/// The low `count` bytes of a number.
fn split(whole: Option<Number>, count: usize) -> Vec<Byte> {
    let whole = whole.filter(|it| size(it) <= LARGEST);
    Vec::from_iter((0..count as u8).map(|at| Some((whole.clone()?, at))))
}

fn are_neighbours(a: &Byte, b: &Byte) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => Arc::ptr_eq(&a.0, &b.0) && a.1 + 1 == b.1,
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// The unsigned number that some bytes make.
fn join(bytes: &[Byte]) -> Option<Number> {
    let (mut whole, mut done) = (number(0), 0);
    for run in bytes.chunk_by(are_neighbours) {
        let (source, first) = run[0].clone().filter(|_| bytes.len() <= WIDEST)?;
        let mask = number(u32::MAX >> (32 - 8 * run.len()));
        let part = apply(
            Operator::And,
            by(Operator::ShiftRight, source, 8 * usize::from(first)),
            mask,
        );
        whole = apply(Operator::Or, whole, by(Operator::ShiftLeft, part, 8 * done));
        done += run.len();
    }
    Some(whole)
}

fn join_signed(bytes: &[Byte]) -> Option<Number> {
    let (whole, spare) = (join(bytes)?, 32 - 8 * bytes.len());
    Some(by(
        Operator::ShiftRightSigned,
        by(Operator::ShiftLeft, whole, spare),
        spare,
    ))
}

/// An address, which keeps its space if it is a constant.
fn pointer(bytes: &[Byte]) -> Option<Number> {
    match bytes {
        [low @ Some((whole, 0)), high]
            if are_neighbours(low, high) && matches!(**whole, Expression::Address(..)) =>
        {
            Some(whole.clone())
        }
        _ => join(bytes),
    }
}

impl Locator<'_, '_, '_> {
    /// `bindings` are in order, and do not overlap.
    pub fn variable(&mut self, bindings: &[Binding], size: u16) -> Location {
        let (mut pieces, mut done) = (Location::new(), 0);
        for binding in bindings.iter().filter(|it| it.offset < size) {
            pieces.push((Piece::Gone, binding.offset - done));
            let length = binding.size.min(size - binding.offset);
            done = binding.offset + length;
            let mut bytes = self.operand(binding.to, 0);
            if binding.in_memory {
                pieces.push((pointer(&bytes).map_or(Piece::Gone, Piece::Memory), length));
                continue;
            }
            bytes.resize(length.into(), None);
            pieces.extend(bytes.chunk_by(are_neighbours).map(|run| {
                let shifted =
                    |(whole, first)| by(Operator::ShiftRight, whole, 8 * usize::from(first));
                let value = run[0].clone().map(shifted);
                (value.map_or(Piece::Gone, Piece::Value), run.len() as u16)
            }));
        }
        pieces.retain(|it| it.1 > 0);
        while pieces.pop_if(|it| it.0 == Piece::Gone).is_some() {}
        pieces
    }

    /// The pieces of memory that some spans are.
    pub fn spans<'s>(&self, spans: impl Iterator<Item = &'s Span>) -> Location {
        let piece = |(local, bytes): &Span| {
            let address = self.address(Symbol::Global(*local), bytes.start)?;
            Some((Piece::Memory(address), bytes.end - bytes.start))
        };
        spans.filter_map(piece).filter(|it| it.1 > 0).collect()
    }

    /// The memory that is in doubt. A piece that is gone stands for all of it.
    pub fn doubt(&mut self, doubt: Doubt) -> Location {
        if let Some((base, offset, size)) = doubt.bytes
            && let Some(base) = pointer(&self.operand(base, 0))
        {
            return vec![(Piece::Memory(further(base, offset)), size)];
        }
        let named = |ghost: GhostId| match self.trail.ghosts[ghost].forms[..] {
            [Form::Same(address)] => Some(address),
            _ => None,
        };
        match doubt.object.map(|it| it.as_value().map_or(Some(it), named)) {
            Some(Some(Operand::Address(Symbol::Global(id), _))) => {
                let whole = (id, 0..self.labels.module.globals[id].size);
                self.spans([&whole].into_iter())
            }
            Some(None) => Location::new(),
            _ => vec![(Piece::Gone, 1)],
        }
    }

    /// The same for what a step of the byte-level code stores to.
    pub fn target(&mut self, op: bytes::Op) -> Option<(Piece, u16)> {
        let (base, offset, size) = match op {
            bytes::Op::Store { to: at, .. } | bytes::Op::Modify { at, .. } => {
                (self.word(at.base), i16::from(at.offset), 1)
            }
            bytes::Op::StoreWord { to, .. } => (self.word(to), 0, 2),
            bytes::Op::Call(_) => (None, 0, 1),
            _ => return None,
        };
        let address = base.map(|it| further(it, offset.cast_unsigned()));
        Some((address.map_or(Piece::Gone, Piece::Memory), size))
    }

    fn address(&self, symbol: Symbol, offset: u16) -> Option<Number> {
        if let Symbol::Global(id) = symbol
            && self.labels.module.globals[id].storage == Storage::Frame(self.id)
        {
            if !self.alive.contains(&id) {
                return None;
            }
            if let Some((_, start)) = self.trail.stack.iter().find(|it| it.0 == id) {
                let depth = (self.locals + 2).wrapping_sub(start.wrapping_add(offset));
                return Some(below_frame(depth.into()));
            }
        }
        self.labels.symbol(symbol, offset)
    }

    fn operand(&mut self, operand: Operand, depth: usize) -> Vec<Byte> {
        match operand {
            Operand::Value(ghost) => self.ghost(ghost, depth),
            Operand::Undefined(width) => vec![None; width.into()],
            Operand::Address(symbol, offset) => split(self.address(symbol, offset), 2),
            Operand::Int(bits, width) => {
                let part = |at: usize| split(Some(number((bits >> (32 * at)) as u32)), WIDEST);
                (0..4).flat_map(part).take(width.into()).collect()
            }
        }
    }

    fn ghost(&mut self, id: GhostId, depth: usize) -> Vec<Byte> {
        let aliases = self.moment.aliases.iter();
        let id = aliases.fold(id, |id, aliases| *aliases.get(&id).unwrap_or(&id));
        let (trail, values) = (self.trail, self.values);
        let ghost = &trail.ghosts[id];
        if let Some(bytes) = self.found.get(&id) {
            return bytes.clone();
        }
        let mut bytes = values.get(&id).map_or(Vec::new(), |it| self.held(it));
        bytes.resize(ghost.width.into(), None);
        if depth == DEEPEST {
            return bytes;
        }
        // A form may lead back here.
        self.found.insert(id, bytes.clone());
        for form in ghost.forms.iter().rev() {
            if bytes.iter().all(Option::is_some) {
                break;
            }
            let more = match *form {
                Form::Same(other) => self.operand(other, depth + 1),
                Form::Low(other, count) => {
                    Vec::from_iter(self.ghost(other, depth + 1).into_iter().take(count.into()))
                }
                Form::Made(ref op) => self.computed(op, bytes.len(), depth + 1),
            };
            for (byte, found) in bytes.iter_mut().zip(more) {
                *byte = byte.take().or(found);
            }
        }
        self.found.insert(id, bytes.clone());
        bytes
    }

    fn held(&mut self, values: &[Val]) -> Vec<Byte> {
        let values = Vec::from_iter(values.iter().map(|&it| self.origins.resolve(it)));
        let mut bytes = Vec::from_iter(values.iter().map(|&it| self.byte(it)));
        if let [low, high] = values[..]
            && bytes[1].is_none()
            && !(self.origins.is_changed(low) || self.origins.is_changed(high))
        {
            let word = self.word(Word::new(low, high));
            bytes = word.map_or(bytes, |it| split(Some(it), 2));
        }
        bytes
    }

    /// A byte as it was when the function was split.
    fn byte(&mut self, value: Val) -> Byte {
        match self.origins.change_of(value) {
            None => Some((self.present(value)?, 0)),
            Some(Drift::Moved { word, distance, .. }) => {
                let is_high = value != word.low;
                let now = match is_high {
                    true => self.word(word)?,
                    false => self.present(value)?,
                };
                Some((
                    apply(Operator::Subtract, now, number(distance as u32)),
                    is_high.into(),
                ))
            }
            Some(_) => None,
        }
    }

    fn present(&mut self, value: Val) -> Option<Number> {
        let (holder, more) = self.scene.byte(value, self.time?)?;
        Some(by(Operator::Add, self.holder(holder)?, more.into()))
    }

    fn word(&mut self, word: Word) -> Option<Number> {
        let halves = word.bytes().map(|it| Some((self.present(it)?, 0)));
        join(&halves).or_else(|| {
            let (holders, more) = self.scene.word(word, self.time?)?;
            let halves = holders.map(|it| Some((self.holder(it)?, 0)));
            Some(apply(Operator::Add, join(&halves)?, number(more as u32)))
        })
    }

    fn holder(&self, holder: Holder) -> Option<Number> {
        let label = |it: emit::Address| self.labels.address(self.id, it);
        Some(match holder {
            Holder::Register(index) => Arc::new(Expression::Register(index)),
            Holder::Stack(depth) => Arc::new(Expression::Load(below_frame(depth.into()))),
            Holder::Home(address) => Arc::new(Expression::Load(label(address)?)),
            Holder::Constant(emit::Operand::Number(constant)) => number(constant as u32 & 255),
            Holder::Constant(emit::Operand::High(it)) => by(Operator::ShiftRight, label(it)?, 8),
            Holder::Constant(constant) => label(constant.address()?)?,
        })
    }

    fn computed(&mut self, op: &Op, width: usize, depth: usize) -> Vec<Byte> {
        let operands = Vec::from_iter(op.operands().map(|it| self.operand(it, depth)));
        match (op, &operands[..]) {
            (Op::Concat(_), _) => operands.concat(),
            (Op::Cast(cast, _), [bytes]) => {
                let fill = match cast {
                    Cast::SignExtend => join_signed(&bytes[bytes.len() - 1..]).map(|it| (it, 1)),
                    _ => Some((number(0), 0)),
                };
                bytes
                    .iter()
                    .cloned()
                    .chain(std::iter::repeat(fill))
                    .take(width)
                    .collect()
            }
            (Op::Select(..), [condition, yes, no]) => {
                let one = |at| chosen(join(condition)?, join(&yes[at..=at])?, join(&no[at..=at])?);
                (0..width).flat_map(|at| split(one(at), 1)).collect()
            }
            (&Op::Compare(predicate, ..), [a, b]) => split(comparison(predicate, a, b), 1),
            (&Op::Binary(binary, _, right, _), [a, b]) => arithmetic(binary, a, b, right.as_int()),
            _ => Vec::new(),
        }
    }
}

fn further(address: Number, offset: u16) -> Number {
    let offset = i32::from(offset.cast_signed());
    apply(Operator::Add, address, number(offset.cast_unsigned()))
}

fn below_frame(depth: usize) -> Number {
    by(Operator::Subtract, Arc::new(Expression::Frame), depth)
}

fn chosen(truth: Number, yes: Number, no: Number) -> Option<Number> {
    let more = apply(Operator::Subtract, yes, no.clone());
    Some(apply(
        Operator::Add,
        no,
        apply(Operator::Multiply, truth, more),
    ))
}

fn comparison(predicate: Predicate, a: &[Byte], b: &[Byte]) -> Option<Number> {
    let ordered = |bytes| match predicate {
        Predicate::SLt | Predicate::SLe => join_signed(bytes),
        _ => Some(apply(Operator::Xor, join(bytes)?, number(1 << 31))),
    };
    let (a, b, not) = (ordered(a)?, ordered(b)?, |it| by(Operator::Xor, it, 1));
    Some(match predicate {
        Predicate::Eq => apply(Operator::Equal, a, b),
        Predicate::Ne => not(apply(Operator::Equal, a, b)),
        Predicate::ULt | Predicate::SLt => apply(Operator::Less, a, b),
        Predicate::ULe | Predicate::SLe => not(apply(Operator::Less, b, a)),
    })
}

/// As many low bytes of the result as can be had.
fn arithmetic(binary: Binary, a: &[Byte], b: &[Byte], constant: Option<u128>) -> Vec<Byte> {
    let whole = |operator, a: Option<Number>, b: Option<Number>| Some(apply(operator, a?, b?));
    let bytewise = |operator| {
        let one = |at| whole(operator, join(&a[at..=at]), join(&b[at..=at]));
        (0..a.len()).flat_map(|at| split(one(at), 1)).collect()
    };
    let low = |operator| {
        let known = a
            .iter()
            .zip(b)
            .take_while(|it| it.0.is_some() && it.1.is_some());
        let count = known.count().min(WIDEST);
        split(whole(operator, join(&a[..count]), join(&b[..count])), count)
    };
    let zeros = std::iter::repeat(Some((number(0), 0)));
    let bytes = constant
        .filter(|it| it % 8 == 0)
        .map(|it| it.min(128) as usize / 8);
    let result = match (binary, bytes) {
        (Binary::Add, _) => return low(Operator::Add),
        (Binary::Sub, _) => return low(Operator::Subtract),
        (Binary::Mul, _) => return low(Operator::Multiply),
        (Binary::And, _) => return bytewise(Operator::And),
        (Binary::Or, _) => return bytewise(Operator::Or),
        (Binary::Xor, _) => return bytewise(Operator::Xor),
        (Binary::Shl, Some(bytes)) => return zeros.take(bytes).chain(a.iter().cloned()).collect(),
        (Binary::LShr, Some(bytes)) => {
            return a
                .iter()
                .skip(bytes)
                .cloned()
                .chain(zeros)
                .take(a.len())
                .collect();
        }
        (Binary::Shl, None) => whole(Operator::ShiftLeft, join(a), join(b)),
        (Binary::LShr, None) => whole(Operator::ShiftRight, join(a), join(b)),
        (Binary::AShr, _) => whole(Operator::ShiftRightSigned, join_signed(a), join(b)),
        (Binary::SDiv, _) => whole(Operator::Divide, join_signed(a), join_signed(b)),
        (Binary::UDiv, _) if a.len() < WIDEST => whole(Operator::Divide, join(a), join(b)),
        (Binary::URem, _) => whole(Operator::Remainder, join(a), join(b)),
        (Binary::UDiv | Binary::SRem, _) => None,
    };
    split(result, a.len())
}
