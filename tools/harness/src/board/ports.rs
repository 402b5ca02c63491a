//! Which device answers at which port. Each looks at only a few bits of the address.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    /// With the RAM banking, which shares its port.
    GateArray,
    Crtc,
    RomSelect,
    Printer,
    Ppi,
    Disc,
}

impl Device {
    pub const ALL: [Self; 6] = [
        Self::GateArray,
        Self::Crtc,
        Self::RomSelect,
        Self::Printer,
        Self::Ppi,
        Self::Disc,
    ];

    #[inline]
    pub fn answers(self, port: u16) -> bool {
        match self {
            Self::GateArray => port & 0xC000 == 0x4000,
            Self::Crtc => port & 0x4000 == 0,
            Self::RomSelect => port & 0x2000 == 0,
            Self::Printer => port & 0x1000 == 0,
            Self::Ppi => port & 0x0800 == 0,
            Self::Disc => port & 0x0480 == 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::GateArray => "the Gate Array",
            Self::Crtc => "the CRTC",
            Self::RomSelect => "the ROM selector",
            Self::Printer => "the printer",
            Self::Ppi => "the PPI",
            Self::Disc => "the disc controller",
        }
    }
}
