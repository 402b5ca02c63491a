//! The instruction set as types. `E` is whatever stands for a number: an expression in the
//! assembler, a constant or symbol in the code generator.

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
