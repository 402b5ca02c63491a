//! The registers that an operand may name.

use syn::{Error, LitStr, Result};

/// Each name with the set of 8-bit cells that it covers, which makes overlaps a bit test.
const REGISTERS: [(&str, u16); 12] = [
    ("a", 0x001),
    ("b", 0x002),
    ("c", 0x004),
    ("d", 0x008),
    ("e", 0x010),
    ("h", 0x020),
    ("l", 0x040),
    ("bc", 0x006),
    ("de", 0x018),
    ("hl", 0x060),
    ("ix", 0x180),
    ("iy", 0x600),
];

#[derive(Clone, Copy)]
pub struct Register {
    pub name: &'static str,
    cells: u16,
}

impl Register {
    pub fn named(literal: &LitStr) -> Result<Self> {
        let text = literal.value().to_ascii_lowercase();
        if let Some(&(name, cells)) = REGISTERS.iter().find(|(name, _)| *name == text) {
            return Ok(Self { name, cells });
        }
        let cure = match text.as_str() {
            "f" | "af" => "the flags are always clobbered, so name \"a\" alone",
            "sp" => "a block that moves SP must put it back",
            "ixh" | "ixl" | "iyh" | "iyl" => "name the whole of \"ix\" or \"iy\"",
            _ if text.ends_with('\'') => "the shadow registers are free for any block to use",
            _ => "use one of a, b, c, d, e, h, l, bc, de, hl, ix, iy",
        };
        Err(Error::new(
            literal.span(),
            format!("`{text}` cannot be an operand: {cure}"),
        ))
    }

    pub fn is_pair(self) -> bool {
        self.cells.count_ones() == 2
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.cells & other.cells != 0
    }
}
