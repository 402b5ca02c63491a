//! Instructions and their parts as Zilog's text, in lower case.

use super::{Alu, Byte, Cond, Instruction, PLAIN, Pair, Reg, Shift};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

/// The error of parsing a register, condition or operation from a name that it does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName;

impl Display for UnknownName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the Z80 has nothing of that name")
    }
}

impl std::error::Error for UnknownName {}

/// An enum whose variants each have a name.
pub(super) trait Named: Sized {
    fn all() -> impl Iterator<Item = Self>;
}

macro_rules! names {
    ($type:ident: $($variant:ident $name:literal)*) => {
        impl Named for $type {
            fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }
        }

        impl Display for $type {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),* })
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, UnknownName> {
                $(if name.eq_ignore_ascii_case($name) {
                    return Ok(Self::$variant);
                })*
                Err(UnknownName)
            }
        }
    };
}

names!(Reg: A "a" B "b" C "c" D "d" E "e" H "h" L "l" Ixh "ixh" Ixl "ixl" Iyh "iyh" Iyl "iyl");
names!(Pair: Bc "bc" De "de" Hl "hl" Ix "ix" Iy "iy" Sp "sp" Af "af");
names!(Cond: Nz "nz" Z "z" Nc "nc" C "c" Po "po" Pe "pe" P "p" M "m");
names!(Alu: Add "add" Adc "adc" Sub "sub" Sbc "sbc" And "and" Xor "xor" Or "or" Cp "cp");
names!(Shift: Rlc "rlc" Rrc "rrc" Rl "rl" Rr "rr" Sla "sla" Sra "sra" Sll "sll" Srl "srl");

/// A number used as a constant, which must not read as an address in brackets.
struct Constant<'a, E>(&'a E);

impl<E: Display> Display for Constant<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.0.to_string();
        let sign = if text.starts_with('(') && text.ends_with(')') {
            "+"
        } else {
            ""
        };
        write!(f, "{sign}{text}")
    }
}

impl<E: Display> Display for Byte<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reg(reg) => write!(f, "{reg}"),
            Self::Imm(n) => write!(f, "{}", Constant(n)),
            Self::At(pair) => write!(f, "({pair})"),
            Self::Indexed(pair, n) => {
                let n = n.to_string();
                let sign = if n.starts_with('-') { "" } else { "+" };
                write!(f, "({pair}{sign}{n})")
            }
            Self::Absolute(n) => write!(f, "({n})"),
        }
    }
}

/// The assembler reads this text back as the same instruction.
impl<E: Display> Display for Instruction<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(op) => f.write_str(PLAIN[*op as usize].1),
            Self::Ld(to, from) => write!(f, "ld {to},{from}"),
            Self::LdPair(pair, n) => write!(f, "ld {pair},{}", Constant(n)),
            Self::LoadPair(pair, n) => write!(f, "ld {pair},({n})"),
            Self::StorePair(n, pair) => write!(f, "ld ({n}),{pair}"),
            Self::LdSp(pair) => write!(f, "ld sp,{pair}"),
            Self::ExSp(pair) => write!(f, "ex (sp),{pair}"),
            Self::Push(pair) => write!(f, "push {pair}"),
            Self::Pop(pair) => write!(f, "pop {pair}"),
            Self::Alu(op @ (Alu::Add | Alu::Adc | Alu::Sbc), x) => write!(f, "{op} a,{x}"),
            Self::Alu(op, x) => write!(f, "{op} {x}"),
            Self::Inc(x) => write!(f, "inc {x}"),
            Self::Dec(x) => write!(f, "dec {x}"),
            Self::IncPair(pair) => write!(f, "inc {pair}"),
            Self::DecPair(pair) => write!(f, "dec {pair}"),
            Self::AddPair(to, from) => write!(f, "add {to},{from}"),
            Self::AdcHl(pair) => write!(f, "adc hl,{pair}"),
            Self::SbcHl(pair) => write!(f, "sbc hl,{pair}"),
            Self::Shift(op, x) => write!(f, "{op} {x}"),
            Self::Bit(bit, x) => write!(f, "bit {bit},{x}"),
            Self::Res(bit, x) => write!(f, "res {bit},{x}"),
            Self::Set(bit, x) => write!(f, "set {bit},{x}"),
            Self::Jp(None, n) => write!(f, "jp {}", Constant(n)),
            Self::Jp(Some(cond), n) => write!(f, "jp {cond},{}", Constant(n)),
            Self::JpPair(pair) => write!(f, "jp ({pair})"),
            Self::Jr(None, n) => write!(f, "jr {}", Constant(n)),
            Self::Jr(Some(cond), n) => write!(f, "jr {cond},{}", Constant(n)),
            Self::Djnz(n) => write!(f, "djnz {}", Constant(n)),
            Self::Call(None, n) => write!(f, "call {}", Constant(n)),
            Self::Call(Some(cond), n) => write!(f, "call {cond},{}", Constant(n)),
            Self::Ret(None) => f.write_str("ret"),
            Self::Ret(Some(cond)) => write!(f, "ret {cond}"),
            Self::Rst(to) => write!(f, "rst {to}"),
            Self::InA(n) => write!(f, "in a,({n})"),
            Self::OutA(n) => write!(f, "out ({n}),a"),
            Self::In(reg) => write!(f, "in {reg},(c)"),
            Self::Out(reg) => write!(f, "out (c),{reg}"),
        }
    }
}
