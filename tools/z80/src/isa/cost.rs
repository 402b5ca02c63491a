//! Which forms exist, and their length and time on a CPC. Tests hold this to `nops.tsv`.

use super::{Byte, Instruction, Pair, Plain, Reg};

/// The length of an instruction and its time on a CPC, where one NOP is one microsecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cost {
    /// The length.
    pub bytes: u8,
    /// The time when its condition fails or its repeat ends, or when it has neither.
    pub nops: u8,
    /// The time when its condition holds or its repeat goes on; otherwise the same as `nops`.
    pub nops_taken: u8,
}

#[inline(always)]
const fn fixed(bytes: u8, nops: u8) -> Option<Cost> {
    branching(bytes, nops, nops)
}

#[inline(always)]
const fn branching(bytes: u8, nops: u8, nops_taken: u8) -> Option<Cost> {
    Some(Cost {
        bytes,
        nops,
        nops_taken,
    })
}

impl<E> Instruction<E> {
    /// The length and time, or `None` if the Z80 has no such form.
    #[inline]
    pub fn cost(&self) -> Option<Cost> {
        use Byte::{At, Imm, Indexed};
        use Pair::{Af, Bc, De, Hl, Ix, Iy, Sp};
        use Reg::{A, B, C, D, E, H, L};
        match self {
            Self::Plain(op) => plain(*op),
            Self::Ld(to, from) => load(to, from),
            Self::LdPair(Bc | De | Hl | Sp, _) => fixed(3, 3),
            Self::LdPair(Ix | Iy, _) => fixed(4, 4),
            Self::LoadPair(pair, _) | Self::StorePair(_, pair) => match pair {
                Hl => fixed(3, 5),
                Af => None,
                _ => fixed(4, 6),
            },
            Self::LdSp(Hl) => fixed(1, 2),
            Self::LdSp(Ix | Iy) => fixed(2, 3),
            Self::ExSp(Hl) => fixed(1, 6),
            Self::ExSp(Ix | Iy) => fixed(2, 7),
            Self::Push(Bc | De | Hl | Af) => fixed(1, 4),
            Self::Push(Ix | Iy) => fixed(2, 5),
            Self::Pop(Bc | De | Hl | Af) => fixed(1, 3),
            Self::Pop(Ix | Iy) => fixed(2, 4),
            Self::Alu(_, x) => match x {
                Byte::Reg(A | B | C | D | E | H | L) => fixed(1, 1),
                Byte::Reg(_) | Imm(_) => fixed(2, 2),
                At(Hl) => fixed(1, 2),
                Indexed(Ix | Iy, _) => fixed(3, 5),
                _ => None,
            },
            Self::Inc(x) | Self::Dec(x) => match x {
                Byte::Reg(A | B | C | D | E | H | L) => fixed(1, 1),
                Byte::Reg(_) => fixed(2, 2),
                At(Hl) => fixed(1, 3),
                Indexed(Ix | Iy, _) => fixed(3, 6),
                _ => None,
            },
            Self::IncPair(pair) | Self::DecPair(pair) => match pair {
                Ix | Iy => fixed(2, 3),
                Af => None,
                _ => fixed(1, 2),
            },
            Self::AddPair(Hl, Bc | De | Hl | Sp) => fixed(1, 3),
            Self::AddPair(Ix, Bc | De | Ix | Sp) | Self::AddPair(Iy, Bc | De | Iy | Sp) => {
                fixed(2, 4)
            }
            Self::AdcHl(Bc | De | Hl | Sp) | Self::SbcHl(Bc | De | Hl | Sp) => fixed(2, 4),
            Self::Shift(_, x) | Self::Res(0..8, x) | Self::Set(0..8, x) => match x {
                Byte::Reg(A | B | C | D | E | H | L) => fixed(2, 2),
                At(Hl) => fixed(2, 4),
                Indexed(Ix | Iy, _) => fixed(4, 7),
                _ => None,
            },
            Self::Bit(0..8, x) => match x {
                Byte::Reg(A | B | C | D | E | H | L) => fixed(2, 2),
                At(Hl) => fixed(2, 3),
                Indexed(Ix | Iy, _) => fixed(4, 6),
                _ => None,
            },
            Self::Jp(..) => fixed(3, 3),
            Self::JpPair(Hl) => fixed(1, 1),
            Self::JpPair(Ix | Iy) => fixed(2, 2),
            Self::Jr(None, _) => fixed(2, 3),
            Self::Jr(Some(cond), _) if cond.suits_jr() => branching(2, 2, 3),
            Self::Djnz(_) => branching(2, 3, 4),
            Self::Call(None, _) => fixed(3, 5),
            Self::Call(Some(_), _) => branching(3, 3, 5),
            Self::Ret(None) => fixed(1, 3),
            Self::Ret(Some(_)) => branching(1, 2, 4),
            Self::Rst(to) if to & !0x38 == 0 => fixed(1, 4),
            Self::InA(_) | Self::OutA(_) => fixed(2, 3),
            Self::In(A | B | C | D | E | H | L) | Self::Out(A | B | C | D | E | H | L) => {
                fixed(2, 4)
            }
            _ => None,
        }
    }
}

#[inline]
fn load<N>(to: &Byte<N>, from: &Byte<N>) -> Option<Cost> {
    use Byte::{Absolute, At, Imm, Indexed, Reg as R};
    use Pair::{Bc, De, Hl, Ix, Iy};
    use Reg::{A, B, C, D, E, H, Ixh, Ixl, Iyh, Iyl, L};
    match (to, from) {
        (R(A | B | C | D | E | H | L), R(A | B | C | D | E | H | L)) => fixed(1, 1),
        // One prefix renames H and L on both sides, so the halves mix with neither.
        (R(A | B | C | D | E | Ixh | Ixl), R(A | B | C | D | E | Ixh | Ixl))
        | (R(A | B | C | D | E | Iyh | Iyl), R(A | B | C | D | E | Iyh | Iyl))
        | (R(A | B | C | D | E | H | L), Imm(_)) => fixed(2, 2),
        (R(_), Imm(_)) => fixed(3, 3),
        (R(A | B | C | D | E | H | L), At(Hl))
        | (At(Hl), R(A | B | C | D | E | H | L))
        | (R(A), At(Bc | De))
        | (At(Bc | De), R(A)) => fixed(1, 2),
        (R(A | B | C | D | E | H | L), Indexed(Ix | Iy, _))
        | (Indexed(Ix | Iy, _), R(A | B | C | D | E | H | L)) => fixed(3, 5),
        (R(A), Absolute(_)) | (Absolute(_), R(A)) => fixed(3, 4),
        (At(Hl), Imm(_)) => fixed(2, 3),
        (Indexed(Ix | Iy, _), Imm(_)) => fixed(4, 6),
        _ => None,
    }
}

#[inline]
fn plain(op: Plain) -> Option<Cost> {
    use Plain::*;
    match op {
        Nop | Halt | Di | Ei | Daa | Cpl | Scf | Ccf | Rlca | Rrca | Rla | Rra | Exx | ExAf
        | ExDeHl => fixed(1, 1),
        Neg | Im0 | Im1 | Im2 => fixed(2, 2),
        LdAI | LdAR | LdIA | LdRA => fixed(2, 3),
        Reti | Retn | Cpi | Cpd | InFlags | OutZero => fixed(2, 4),
        Rld | Rrd | Ldi | Ldd | Ini | Ind | Outi | Outd => fixed(2, 5),
        Ldir | Lddr | Inir | Indr | Otir | Otdr => branching(2, 5, 6),
        Cpir | Cpdr => branching(2, 4, 6),
    }
}
