//! The Z80's general registers, as tests see them.

/// The Z80's general registers, for [`Cpc::call`](crate::Cpc::call) and
/// [`Cpc::registers`](crate::Cpc::registers).
///
/// ```
/// # use rustrad_harness::Registers;
/// let arguments = Registers { hl: 0xC000, a: 7, ..Registers::default() };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    /// The accumulator.
    pub a: u8,
    /// The flags.
    pub f: u8,
    /// B in the high byte, C in the low.
    pub bc: u16,
    /// D in the high byte, E in the low.
    pub de: u16,
    /// H in the high byte, L in the low.
    pub hl: u16,
    /// The first index register.
    pub ix: u16,
    /// The second index register.
    pub iy: u16,
    /// AF', which `ex af,af'` brings in.
    pub af_alt: u16,
    /// BC', which `exx` brings in.
    pub bc_alt: u16,
    /// DE', which `exx` brings in.
    pub de_alt: u16,
    /// HL', which `exx` brings in.
    pub hl_alt: u16,
}

impl Registers {
    /// Whether the carry flag is set.
    pub fn carry(&self) -> bool {
        self.f & super::flag::CARRY != 0
    }

    /// Whether the zero flag is set.
    pub fn zero(&self) -> bool {
        self.f & super::flag::ZERO != 0
    }
}
