//! Code and data as they are read, before they have addresses.

use super::evaluate::Expr;
use super::syntax::source::Site;
use crate::error::{Error, Result, excerpt};
use crate::isa::{Cond, Field, Instruction};
use crate::object::SectionKind;

pub const MAX_SECTION_BYTES: i64 = 0x1_0000;

/// A position that stays true whatever the lengths of jumps and padding turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub section: usize,
    pub fragment: usize,
    pub offset: i64,
}

pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    pub alignment: i64,
    /// Never empty; each but the last has a tail.
    pub fragments: Vec<Fragment>,
    /// The statement that first entered it.
    pub site: Site,
}

/// A run of bytes, then something whose length is not known yet.
#[derive(Default)]
pub struct Fragment {
    pub bytes: Vec<u8>,
    pub tail: Option<(Tail, Site)>,
}

pub enum Tail {
    Jump {
        kind: Jump,
        target: Expr,
        long: bool,
    },
    Align {
        to: i64,
        fill: u8,
    },
    Space {
        size: Expr,
        fill: u8,
    },
}

#[derive(Clone, Copy)]
pub enum Jump {
    /// `jmp`
    If(Option<Cond>),
    /// `djmp`
    CountDown,
}

/// A number to be stored once it is known.
pub struct Fixup {
    pub at: Location,
    pub field: Field,
    pub value: Expr,
    pub site: Site,
}

impl Jump {
    pub fn length(self, long: bool) -> i64 {
        match (self, long) {
            (_, false) => 2,
            (Self::If(_), true) => 3,
            (Self::CountDown, true) => 4,
        }
    }

    pub fn instructions<E>(self, long: bool, target: E) -> Vec<Instruction<E>> {
        use crate::isa::{Byte, Reg};
        match (self, long) {
            (Self::If(cond), false) => vec![Instruction::Jr(cond, target)],
            (Self::If(cond), true) => vec![Instruction::Jp(cond, target)],
            (Self::CountDown, false) => vec![Instruction::Djnz(target)],
            (Self::CountDown, true) => {
                vec![
                    Instruction::Dec(Byte::Reg(Reg::B)),
                    Instruction::Jp(Some(Cond::Nz), target),
                ]
            }
        }
    }
}

impl Section {
    pub fn new(name: &str, site: Site) -> Self {
        let group = name
            .strip_prefix('.')
            .and_then(|name| name.split('.').next());
        let kind = match group {
            Some("text") => SectionKind::Code,
            Some("rodata") => SectionKind::ReadOnly,
            Some("bss" | "uninit" | "noinit") => SectionKind::Bss,
            _ => SectionKind::Data,
        };
        let fragments = vec![Fragment::default()];
        Self {
            name: name.to_owned(),
            kind,
            alignment: 1,
            fragments,
            site,
        }
    }

    pub fn open_fragment(&mut self) -> &mut Fragment {
        let last = self.fragments.len() - 1;
        &mut self.fragments[last]
    }

    /// Refuses contents for a section that is not loaded.
    pub fn check_loaded(&self) -> Result<()> {
        if self.kind != SectionKind::Bss {
            return Ok(());
        }
        Err(Error::new(
            format!(
                "the section `{}` is not loaded, so it holds only zeros",
                excerpt(&self.name)
            ),
            "reserve room there with `.space N`; put code in `.text` and values in `.data`",
        ))
    }

    pub fn too_big(&self) -> Error {
        Error::new(
            format!(
                "the section `{}` goes past the end of the 64 KB",
                excerpt(&self.name)
            ),
            "make the code or data smaller",
        )
    }
}

/// Stores `number` at the start of `bytes`. For [`Field::Relative`] it is the distance.
pub fn store(bytes: &mut [u8], field: Field, number: i64) -> Result<()> {
    let (cause, cure) = match (field, number) {
        (Field::Word, -0x8000..=0xFFFF) => {
            bytes[..2].copy_from_slice(&(number as u16).to_le_bytes());
            return Ok(());
        }
        (Field::Byte, -128..=255) | (Field::Displacement | Field::Relative, -128..=127) => {
            bytes[0] = number as u8;
            return Ok(());
        }
        (Field::Word, _) => (
            format!("{number} does not fit in a word"),
            "keep it within -32768 to 65535, or mask it with `& &FFFF`",
        ),
        (Field::Byte, _) => (
            format!("{number} does not fit in a byte"),
            "keep it within -128 to 255, or take one byte with `lo()` or `hi()`",
        ),
        (Field::Displacement, _) => (
            format!("the displacement {number} is outside -128 to 127"),
            "move the index register closer first",
        ),
        (Field::Relative, _) => (
            format!("the target is {number} bytes away, outside the reach of -128 to 127"),
            "use `jmp` or `djmp`, which grow when they must",
        ),
    };
    Err(Error::new(cause, cure))
}
