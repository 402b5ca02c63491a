//! The instruction set as types. `E` is whatever stands for a number: an expression in the
//! assembler, a constant or symbol in the code generator.

mod cost;
mod decode;
mod encode;
mod plain;
mod text;

pub use cost::Cost;
pub use decode::forms;
pub use encode::Encoded;
pub(crate) use encode::Field;
pub(crate) use plain::PLAIN;
pub use text::UnknownName;

/// An 8-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Reg {
    A,
    B,
    C,
    D,
    E,
    H,
    L,
    Ixh,
    Ixl,
    Iyh,
    Iyl,
}

/// A 16-bit register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Pair {
    Bc,
    De,
    Hl,
    Ix,
    Iy,
    Sp,
    Af,
}

/// The condition of a jump, call or return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Cond {
    Nz,
    Z,
    Nc,
    C,
    Po,
    Pe,
    P,
    M,
}

/// An operation on the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Alu {
    Add,
    Adc,
    Sub,
    Sbc,
    And,
    Xor,
    Or,
    Cp,
}

/// A shift or rotation of any byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Shift {
    Rlc,
    Rrc,
    Rl,
    Rr,
    Sla,
    Sra,
    Sll,
    Srl,
}

/// An instruction with no operand to choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Plain {
    Nop,
    Halt,
    Di,
    Ei,
    Daa,
    Cpl,
    Neg,
    Scf,
    Ccf,
    Rlca,
    Rrca,
    Rla,
    Rra,
    Rld,
    Rrd,
    Exx,
    ExAf,
    ExDeHl,
    Reti,
    Retn,
    Im0,
    Im1,
    Im2,
    LdAI,
    LdAR,
    LdIA,
    LdRA,
    Ldi,
    Ldd,
    Ldir,
    Lddr,
    Cpi,
    Cpd,
    Cpir,
    Cpdr,
    Ini,
    Ind,
    Inir,
    Indr,
    Outi,
    Outd,
    Otir,
    Otdr,
    /// `in f,(c)`
    InFlags,
    /// `out (c),0`
    OutZero,
}

/// An 8-bit operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Byte<E> {
    /// A register.
    Reg(Reg),
    /// A constant.
    Imm(E),
    /// `(bc)`, `(de)` or `(hl)`.
    At(Pair),
    /// `(ix+d)` or `(iy+d)`.
    Indexed(Pair, E),
    /// `(nn)`.
    Absolute(E),
}

/// One instruction. Some combinations of operands do not exist; see [`Instruction::cost`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction<E> {
    /// An instruction with no operand to choose.
    Plain(Plain),
    /// `ld to,from`
    Ld(Byte<E>, Byte<E>),
    /// `ld rr,nn`
    LdPair(Pair, E),
    /// `ld rr,(nn)`
    LoadPair(Pair, E),
    /// `ld (nn),rr`
    StorePair(E, Pair),
    /// `ld sp,rr`
    LdSp(Pair),
    /// `ex (sp),rr`
    ExSp(Pair),
    /// `push rr`
    Push(Pair),
    /// `pop rr`
    Pop(Pair),
    /// `add a,x` and its kin.
    Alu(Alu, Byte<E>),
    /// `inc x`
    Inc(Byte<E>),
    /// `dec x`
    Dec(Byte<E>),
    /// `inc rr`
    IncPair(Pair),
    /// `dec rr`
    DecPair(Pair),
    /// `add rr,rr`
    AddPair(Pair, Pair),
    /// `adc hl,rr`
    AdcHl(Pair),
    /// `sbc hl,rr`
    SbcHl(Pair),
    /// `rlc x` and its kin.
    Shift(Shift, Byte<E>),
    /// `bit n,x`
    Bit(u8, Byte<E>),
    /// `res n,x`
    Res(u8, Byte<E>),
    /// `set n,x`
    Set(u8, Byte<E>),
    /// `jp cc,nn`
    Jp(Option<Cond>, E),
    /// `jp (rr)`
    JpPair(Pair),
    /// `jr cc,target`
    Jr(Option<Cond>, E),
    /// `djnz target`
    Djnz(E),
    /// `call cc,nn`
    Call(Option<Cond>, E),
    /// `ret cc`
    Ret(Option<Cond>),
    /// `rst n`
    Rst(u8),
    /// `in a,(n)`
    InA(E),
    /// `out (n),a`
    OutA(E),
    /// `in r,(c)`
    In(Reg),
    /// `out (c),r`
    Out(Reg),
}

impl Pair {
    /// The high and the low register, for the pairs whose halves can be named.
    #[inline]
    pub fn halves(self) -> Option<(Reg, Reg)> {
        match self {
            Self::Bc => Some((Reg::B, Reg::C)),
            Self::De => Some((Reg::D, Reg::E)),
            Self::Hl => Some((Reg::H, Reg::L)),
            Self::Ix => Some((Reg::Ixh, Reg::Ixl)),
            Self::Iy => Some((Reg::Iyh, Reg::Iyl)),
            Self::Sp | Self::Af => None,
        }
    }
}

impl Cond {
    /// The condition that holds exactly when this one does not.
    #[inline]
    #[must_use]
    pub fn negate(self) -> Self {
        match self {
            Self::Nz => Self::Z,
            Self::Z => Self::Nz,
            Self::Nc => Self::C,
            Self::C => Self::Nc,
            Self::Po => Self::Pe,
            Self::Pe => Self::Po,
            Self::P => Self::M,
            Self::M => Self::P,
        }
    }

    /// Whether `jr` can test this condition.
    #[inline]
    pub fn suits_jr(self) -> bool {
        matches!(self, Self::Nz | Self::Z | Self::Nc | Self::C)
    }
}

impl<E> Byte<E> {
    /// The same operand with `f` applied to its number, if it has one.
    #[inline]
    pub fn map<F>(self, f: impl FnOnce(E) -> F) -> Byte<F> {
        match self {
            Self::Reg(reg) => Byte::Reg(reg),
            Self::Imm(n) => Byte::Imm(f(n)),
            Self::At(pair) => Byte::At(pair),
            Self::Indexed(pair, n) => Byte::Indexed(pair, f(n)),
            Self::Absolute(n) => Byte::Absolute(f(n)),
        }
    }

    /// The same operand, borrowing its number.
    #[inline]
    pub fn as_ref(&self) -> Byte<&E> {
        match self {
            Self::Reg(reg) => Byte::Reg(*reg),
            Self::Imm(n) => Byte::Imm(n),
            Self::At(pair) => Byte::At(*pair),
            Self::Indexed(pair, n) => Byte::Indexed(*pair, n),
            Self::Absolute(n) => Byte::Absolute(n),
        }
    }
}

impl<E> Instruction<E> {
    /// The same instruction with `f` applied to each of its numbers, from left to right.
    pub fn map<F>(self, mut f: impl FnMut(E) -> F) -> Instruction<F> {
        use Instruction::*;
        match self {
            Plain(op) => Plain(op),
            Ld(to, from) => Ld(to.map(&mut f), from.map(f)),
            LdPair(pair, n) => LdPair(pair, f(n)),
            LoadPair(pair, n) => LoadPair(pair, f(n)),
            StorePair(n, pair) => StorePair(f(n), pair),
            LdSp(pair) => LdSp(pair),
            ExSp(pair) => ExSp(pair),
            Push(pair) => Push(pair),
            Pop(pair) => Pop(pair),
            Alu(op, x) => Alu(op, x.map(f)),
            Inc(x) => Inc(x.map(f)),
            Dec(x) => Dec(x.map(f)),
            IncPair(pair) => IncPair(pair),
            DecPair(pair) => DecPair(pair),
            AddPair(to, from) => AddPair(to, from),
            AdcHl(pair) => AdcHl(pair),
            SbcHl(pair) => SbcHl(pair),
            Shift(op, x) => Shift(op, x.map(f)),
            Bit(bit, x) => Bit(bit, x.map(f)),
            Res(bit, x) => Res(bit, x.map(f)),
            Set(bit, x) => Set(bit, x.map(f)),
            Jp(cond, n) => Jp(cond, f(n)),
            JpPair(pair) => JpPair(pair),
            Jr(cond, n) => Jr(cond, f(n)),
            Djnz(n) => Djnz(f(n)),
            Call(cond, n) => Call(cond, f(n)),
            Ret(cond) => Ret(cond),
            Rst(to) => Rst(to),
            InA(n) => InA(f(n)),
            OutA(n) => OutA(f(n)),
            In(reg) => In(reg),
            Out(reg) => Out(reg),
        }
    }

    /// The same instruction, borrowing its numbers.
    pub fn as_ref(&self) -> Instruction<&E> {
        use Instruction::*;
        match self {
            Plain(op) => Plain(*op),
            Ld(to, from) => Ld(to.as_ref(), from.as_ref()),
            LdPair(pair, n) => LdPair(*pair, n),
            LoadPair(pair, n) => LoadPair(*pair, n),
            StorePair(n, pair) => StorePair(n, *pair),
            LdSp(pair) => LdSp(*pair),
            ExSp(pair) => ExSp(*pair),
            Push(pair) => Push(*pair),
            Pop(pair) => Pop(*pair),
            Alu(op, x) => Alu(*op, x.as_ref()),
            Inc(x) => Inc(x.as_ref()),
            Dec(x) => Dec(x.as_ref()),
            IncPair(pair) => IncPair(*pair),
            DecPair(pair) => DecPair(*pair),
            AddPair(to, from) => AddPair(*to, *from),
            AdcHl(pair) => AdcHl(*pair),
            SbcHl(pair) => SbcHl(*pair),
            Shift(op, x) => Shift(*op, x.as_ref()),
            Bit(bit, x) => Bit(*bit, x.as_ref()),
            Res(bit, x) => Res(*bit, x.as_ref()),
            Set(bit, x) => Set(*bit, x.as_ref()),
            Jp(cond, n) => Jp(*cond, n),
            JpPair(pair) => JpPair(*pair),
            Jr(cond, n) => Jr(*cond, n),
            Djnz(n) => Djnz(n),
            Call(cond, n) => Call(*cond, n),
            Ret(cond) => Ret(*cond),
            Rst(to) => Rst(*to),
            InA(n) => InA(n),
            OutA(n) => OutA(n),
            In(reg) => In(*reg),
            Out(reg) => Out(*reg),
        }
    }
}
