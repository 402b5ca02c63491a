//! Runs DWARF's expressions, each piece by itself, so that what is lost of one spoils no other.

use gimli::{Encoding, EndianSlice, Format, LittleEndian, Operation};
use rustrad_z80::debug::{Operator, TypeId};
use rustrad_z80::{Address, Space};

use crate::View;
use crate::read::FIRST_ADDRESS;
use crate::unwind::Activation;
use crate::value::{Cell, Content};

const ENCODING: Encoding = Encoding {
    format: Format::Dwarf32,
    version: 4,
    address_size: 4,
};

#[derive(Clone, Copy)]
struct Number {
    bits: u32,
    /// It is an address from the linker, and so has its space.
    is_placed: bool,
}

/// Where some bytes of a value are.
#[derive(Clone, Copy)]
pub(crate) enum Piece {
    Gone,
    /// If it is a constant address, with the space of that.
    Number(u32, Option<Space>),
    At(Address),
}

fn plain(bits: u32) -> Number {
    Number {
        bits,
        is_placed: false,
    }
}

fn operator(operation: &Operation<EndianSlice<LittleEndian>>) -> Option<Operator> {
    Some(match operation {
        Operation::Plus => Operator::Add,
        Operation::Minus => Operator::Subtract,
        Operation::Mul => Operator::Multiply,
        Operation::Div => Operator::Divide,
        Operation::Mod => Operator::Remainder,
        Operation::And => Operator::And,
        Operation::Or => Operator::Or,
        Operation::Xor => Operator::Xor,
        Operation::Shl => Operator::ShiftLeft,
        Operation::Shr => Operator::ShiftRight,
        Operation::Shra => Operator::ShiftRightSigned,
        Operation::Eq => Operator::Equal,
        Operation::Lt => Operator::Less,
        _ => return None,
    })
}

impl View<'_> {
    /// The bytes that a location gives for a type. A static's needs no activation.
    pub(crate) fn content(
        &self,
        ty: TypeId,
        location: &[u8],
        activation: Option<&Activation>,
    ) -> Content {
        let pieces = self.pieces(location, activation);
        if let [(Piece::At(start), size)] = pieces[..]
            && size == self.info.types[ty.0].size
            && size > 0
        {
            return Content::Memory(start);
        }
        let cells = pieces.into_iter().flat_map(|(piece, size)| {
            (0..size).map(move |at| match piece {
                Piece::At(start) => Cell::At(start.plus(at)),
                Piece::Number(bits, space) if at < 4 => Cell::Byte((bits >> (8 * at)) as u8, space),
                _ => Cell::Gone,
            })
        });
        Content::Cells(cells.collect())
    }

    /// Each with its size.
    pub(crate) fn pieces(
        &self,
        location: &[u8],
        activation: Option<&Activation>,
    ) -> Vec<(Piece, u16)> {
        let mut operations =
            gimli::Expression(EndianSlice::new(location, LittleEndian)).operations(ENCODING);
        let map = activation.map_or(0xC0, |it| it.state.map);
        let address = |it: Number| match it.is_placed {
            true => Address::from_elf(it.bits),
            false => self.follow(it.bits as u16, None, map),
        };
        let (mut pieces, mut stack, mut is_value) =
            (Vec::new(), Vec::<Option<Number>>::new(), false);
        while let Ok(Some(operation)) = operations.next() {
            let result = match operation {
                Operation::UnsignedConstant { value } => Some(plain(value as u32)),
                Operation::Address { address } => Some(Number {
                    bits: address as u32,
                    is_placed: true,
                })
                .filter(|it| it.bits >= FIRST_ADDRESS),
                Operation::RegisterOffset { register, .. } => activation
                    .and_then(|it| *it.state.registers.get(usize::from(register.0))?)
                    .map(|it| plain(it.into())),
                Operation::CallFrameCFA => activation.and_then(|it| it.stack).map(|it| Number {
                    bits: it.into(),
                    is_placed: true,
                }),
                Operation::Deref { .. } => {
                    let byte = stack
                        .pop()
                        .flatten()
                        .and_then(address)
                        .and_then(|it| self.read(it));
                    byte.map(|it| plain(it.into()))
                }
                Operation::StackValue => {
                    is_value = true;
                    continue;
                }
                Operation::Piece { size_in_bits, .. } => {
                    let (top, size) = (stack.pop().flatten(), (size_in_bits / 8) as u16);
                    let start = top.filter(|_| !is_value).and_then(address);
                    let piece = match (start, top) {
                        (Some(start), _) => Piece::At(start),
                        (None, Some(it)) if is_value => {
                            let target =
                                Address::from_elf(it.bits).filter(|_| it.is_placed && size == 2);
                            Piece::Number(it.bits, target.map(|it| it.space))
                        }
                        _ => Piece::Gone,
                    };
                    pieces.push((piece, size));
                    stack.clear();
                    is_value = false;
                    continue;
                }
                ref other => {
                    let (right, left) = (stack.pop().flatten(), stack.pop().flatten());
                    let combine = |((operator, left), right): ((Operator, Number), Number)| {
                        let is_moved = matches!(operator, Operator::Add | Operator::Subtract);
                        Some(Number {
                            bits: operator.apply(left.bits, right.bits)?,
                            is_placed: is_moved && left.is_placed && !right.is_placed,
                        })
                    };
                    operator(other).zip(left).zip(right).and_then(combine)
                }
            };
            stack.push(result);
        }
        pieces
    }
}
