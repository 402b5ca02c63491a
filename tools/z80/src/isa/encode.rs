//! Instructions to machine code.

use super::{Byte, Instruction, PLAIN, Pair, Reg};
use std::ops::Deref;

/// How a number is stored in machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// One byte, signed or not.
    Byte,
    /// Two bytes, low first.
    Word,
    /// The signed byte of `(ix+d)`.
    Displacement,
    /// A signed byte that counts from the byte after it.
    Relative,
}

/// The machine code of one instruction: a slice of 1 to 4 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoded {
    bytes: [u8; 4],
    length: u8,
}

impl Deref for Encoded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

/// Machine code with zeros in place of its numbers, and where those belong.
pub(crate) struct Template<'a, E> {
    pub code: Encoded,
    pub fields: [Option<(usize, Field, &'a E)>; 2],
}

impl<'a, E> Template<'a, E> {
    fn byte(mut self, byte: u8) -> Self {
        self.code.bytes[usize::from(self.code.length)] = byte;
        self.code.length += 1;
        self
    }

    fn field(mut self, field: Field, number: &'a E) -> Self {
        let slot = usize::from(self.fields[0].is_some());
        self.fields[slot] = Some((self.code.len(), field, number));
        self.code.length += if field == Field::Word { 2 } else { 1 };
        self
    }

    fn prefix(self, pair: Pair) -> Self {
        match pair {
            Pair::Ix => self.byte(0xDD),
            Pair::Iy => self.byte(0xFD),
            _ => self,
        }
    }

    /// The displacement or constant of an 8-bit operand, if it has one.
    fn operand(self, operand: &'a Byte<E>) -> Self {
        match operand {
            Byte::Imm(n) => self.field(Field::Byte, n),
            Byte::Indexed(_, n) => self.field(Field::Displacement, n),
            Byte::Absolute(n) => self.field(Field::Word, n),
            Byte::Reg(_) | Byte::At(_) => self,
        }
    }

    fn on_byte(self, opcode: u8, x: &'a Byte<E>) -> Self {
        self.prefix(index_of(x)).byte(opcode).operand(x)
    }

    fn on_pair(self, opcode: u8, pair: Pair) -> Self {
        self.prefix(pair).byte(opcode | pair_code(pair))
    }

    fn on_bits(self, opcode: u8, x: &'a Byte<E>) -> Self {
        self.on_byte(0xCB, x).byte(opcode | byte_code(x))
    }

    fn load(self, to: &'a Byte<E>, from: &'a Byte<E>) -> Self {
        let opcode = match (to, from) {
            (Byte::At(Pair::Bc), _) => 0x02,
            (Byte::At(Pair::De), _) => 0x12,
            (Byte::Absolute(_), _) => 0x32,
            (_, Byte::At(Pair::Bc)) => 0x0A,
            (_, Byte::At(Pair::De)) => 0x1A,
            (_, Byte::Absolute(_)) => 0x3A,
            (_, Byte::Imm(_)) => 0x06 | byte_code(to) << 3,
            _ => 0x40 | byte_code(to) << 3 | byte_code(from),
        };
        let index = match index_of(to) {
            Pair::Hl => index_of(from),
            index => index,
        };
        self.prefix(index).byte(opcode).operand(to).operand(from)
    }
}

/// The pair whose prefix an operand needs; HL if it needs none.
fn index_of<E>(operand: &Byte<E>) -> Pair {
    match operand {
        Byte::Reg(Reg::Ixh | Reg::Ixl) => Pair::Ix,
        Byte::Reg(Reg::Iyh | Reg::Iyl) => Pair::Iy,
        Byte::Indexed(pair, _) => *pair,
        _ => Pair::Hl,
    }
}

fn reg_code(reg: Reg) -> u8 {
    match reg {
        Reg::B => 0,
        Reg::C => 1,
        Reg::D => 2,
        Reg::E => 3,
        Reg::H | Reg::Ixh | Reg::Iyh => 4,
        Reg::L | Reg::Ixl | Reg::Iyl => 5,
        Reg::A => 7,
    }
}

fn byte_code<E>(operand: &Byte<E>) -> u8 {
    match operand {
        Byte::Reg(reg) => reg_code(*reg),
        _ => 6,
    }
}

fn pair_code(pair: Pair) -> u8 {
    match pair {
        Pair::Bc => 0x00,
        Pair::De => 0x10,
        Pair::Hl | Pair::Ix | Pair::Iy => 0x20,
        Pair::Sp | Pair::Af => 0x30,
    }
}

impl<E> Instruction<E> {
    /// `None` if the Z80 has no such form.
    pub(crate) fn template(&self) -> Option<Template<'_, E>> {
        use Field::{Relative, Word};
        use Pair::{Bc, De, Sp};
        self.cost()?;
        let t = Template {
            code: Encoded::default(),
            fields: [None, None],
        };
        // `Cond`, `Alu` and `Shift` list their variants in the order of their opcodes.
        Some(match self {
            Self::Plain(op) => match PLAIN[*op as usize].2.to_be_bytes() {
                [0, opcode] => t.byte(opcode),
                [prefix, opcode] => t.byte(prefix).byte(opcode),
            },
            Self::Ld(to, from) => t.load(to, from),
            Self::LdPair(pair, n) => t.on_pair(0x01, *pair).field(Word, n),
            Self::LoadPair(pair @ (Bc | De | Sp), n) => {
                t.byte(0xED).on_pair(0x4B, *pair).field(Word, n)
            }
            Self::LoadPair(pair, n) => t.on_pair(0x0A, *pair).field(Word, n),
            Self::StorePair(n, pair @ (Bc | De | Sp)) => {
                t.byte(0xED).on_pair(0x43, *pair).field(Word, n)
            }
            Self::StorePair(n, pair) => t.on_pair(0x02, *pair).field(Word, n),
            Self::LdSp(pair) => t.prefix(*pair).byte(0xF9),
            Self::ExSp(pair) => t.prefix(*pair).byte(0xE3),
            Self::Push(pair) => t.on_pair(0xC5, *pair),
            Self::Pop(pair) => t.on_pair(0xC1, *pair),
            Self::Alu(op, x @ Byte::Imm(_)) => t.on_byte(0xC6 | (*op as u8) << 3, x),
            Self::Alu(op, x) => t.on_byte(0x80 | (*op as u8) << 3 | byte_code(x), x),
            Self::Inc(x) => t.on_byte(0x04 | byte_code(x) << 3, x),
            Self::Dec(x) => t.on_byte(0x05 | byte_code(x) << 3, x),
            Self::IncPair(pair) => t.on_pair(0x03, *pair),
            Self::DecPair(pair) => t.on_pair(0x0B, *pair),
            Self::AddPair(to, from) => t.prefix(*to).byte(0x09 | pair_code(*from)),
            Self::AdcHl(pair) => t.byte(0xED).on_pair(0x4A, *pair),
            Self::SbcHl(pair) => t.byte(0xED).on_pair(0x42, *pair),
            Self::Shift(op, x) => t.on_bits((*op as u8) << 3, x),
            Self::Bit(bit, x) => t.on_bits(0x40 | bit << 3, x),
            Self::Res(bit, x) => t.on_bits(0x80 | bit << 3, x),
            Self::Set(bit, x) => t.on_bits(0xC0 | bit << 3, x),
            Self::Jp(None, n) => t.byte(0xC3).field(Word, n),
            Self::Jp(Some(cond), n) => t.byte(0xC2 | (*cond as u8) << 3).field(Word, n),
            Self::JpPair(pair) => t.prefix(*pair).byte(0xE9),
            Self::Jr(None, n) => t.byte(0x18).field(Relative, n),
            Self::Jr(Some(cond), n) => t.byte(0x20 | (*cond as u8) << 3).field(Relative, n),
            Self::Djnz(n) => t.byte(0x10).field(Relative, n),
            Self::Call(None, n) => t.byte(0xCD).field(Word, n),
            Self::Call(Some(cond), n) => t.byte(0xC4 | (*cond as u8) << 3).field(Word, n),
            Self::Ret(None) => t.byte(0xC9),
            Self::Ret(Some(cond)) => t.byte(0xC0 | (*cond as u8) << 3),
            Self::Rst(to) => t.byte(0xC7 | to),
            Self::InA(n) => t.byte(0xDB).field(Field::Byte, n),
            Self::OutA(n) => t.byte(0xD3).field(Field::Byte, n),
            Self::In(reg) => t.byte(0xED).byte(0x40 | reg_code(*reg) << 3),
            Self::Out(reg) => t.byte(0xED).byte(0x41 | reg_code(*reg) << 3),
        })
    }
}

impl Instruction<u16> {
    /// The machine code for this instruction at `address`. Bytes and displacements are the low
    /// 8 bits of their numbers; `jr` and `djnz` hold the address of their target.
    ///
    /// `None` if the Z80 has no such form or a relative jump does not reach.
    pub fn encode(&self, address: u16) -> Option<Encoded> {
        let Template { mut code, fields } = self.template()?;
        for (at, field, &number) in fields.into_iter().flatten() {
            match field {
                Field::Byte | Field::Displacement => code.bytes[at] = number as u8,
                Field::Word => code.bytes[at..at + 2].copy_from_slice(&number.to_le_bytes()),
                Field::Relative => {
                    let distance = number.wrapping_sub(address).wrapping_sub(2) as i16;
                    code.bytes[at] = i8::try_from(distance).ok()? as u8;
                }
            }
        }
        Some(code)
    }
}
