//! Where the 64 KB go, and what to say when they are not enough.

use crate::{Error, ErrorKind, Optimize, Result, Settings};
use object::{Object, ObjectSection, ObjectSymbol, SectionFlags, elf, read::elf::ElfFile32};
use std::{cmp::Reverse, fmt};

const MEMORY: u32 = 0x1_0000;
const SCREEN: u32 = 0x4000;
/// The restart vectors lie below the program.
const ORIGIN: u32 = 0x40;
const SECTIONS: [&str; 6] = [".text", ".rodata", MORE_CODE, ".data", ".bss", ".uninit"];
const MORE_CODE: &str = ".text.rest";

/// How a program uses memory, in bytes. The fields add up to 65,536.
///
/// A gap for alignment counts towards the part that follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Instructions.
    pub code: u32,
    /// Constants.
    pub rodata: u32,
    /// Variables with a first value that is not zero.
    pub data: u32,
    /// All other variables, static frames, the screens, the panel and the 64 bytes of restart vectors.
    pub bss: u32,
    /// The stack at its deepest.
    pub stack: u32,
    /// What is left.
    pub free: u32,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "code {}, rodata {}, data {}, bss {}, stack {}, free {}",
            self.code, self.rodata, self.data, self.bss, self.stack, self.free
        )
    }
}

type Elf<'a> = ElfFile32<'a, object::Endianness>;

/// Measures a linked program, whose addresses may run past the end of memory.
pub(crate) fn measure(name: &str, linked: &[u8], settings: &Settings) -> Result<Size> {
    let elf = Elf::parse(linked).map_err(|cause| {
        Error::new(
            ErrorKind::Link,
            format!("rust-lld wrote a bad ELF: {cause}"),
        )
    })?;
    refuse_unknown_sections(&elf)?;

    let mut position = ORIGIN;
    let [code, rodata, more_code, data, zeroed, uncleared] = SECTIONS.map(|name| {
        let start = position;
        if let Some(section) = elf.section_by_name(name) {
            position = position.max((section.address() + section.size()) as u32);
        }
        position - start
    });
    let need = elf
        .symbol_by_name("__stack_need")
        .map_or(0, |s| s.address());
    let stack = (need as u32).max(settings.stack.into());
    let screens = SCREEN * u32::from(settings.screens);
    let used = position + stack + screens;
    let panel = u32::from(settings.panel);
    let size = Size {
        code: (code + more_code).saturating_sub(panel),
        rodata,
        data,
        bss: ORIGIN + zeroed + uncleared + screens + panel,
        stack,
        free: MEMORY.saturating_sub(used),
    };
    if used <= MEMORY {
        return Ok(size);
    }
    let message = too_big(name, &elf, &size, used - MEMORY, settings);
    Err(Error::new(ErrorKind::TooBig, message))
}

/// lld would put these wherever it saw fit, outside the image and the sums.
fn refuse_unknown_sections(elf: &Elf) -> Result<()> {
    for section in elf.sections() {
        let name = section.name().unwrap_or_default();
        let in_memory = matches!(section.flags(), SectionFlags::Elf { sh_flags, .. } if sh_flags.contains(elf::SHF_ALLOC));
        if in_memory && section.size() > 0 && !SECTIONS.contains(&name) {
            let message = format!(
                "the section `{name}` has no place in memory\n\
                 help: a section's name must start with one of {}",
                Vec::from_iter(SECTIONS.into_iter().filter(|&it| it != MORE_CODE)).join(", ")
            );
            return Err(Error::new(ErrorKind::Link, message));
        }
    }
    Ok(())
}

fn too_big(name: &str, elf: &Elf, size: &Size, excess: u32, settings: &Settings) -> String {
    let reserved = ORIGIN + SCREEN * u32::from(settings.screens);
    let room = MEMORY - reserved;
    let stack_is_the_cause = excess <= size.stack;
    let mut lines = vec![if stack_is_the_cause {
        format!(
            "the stack of `{name}` does not fit in memory: it needs {} bytes, and {} are left",
            size.stack,
            size.stack - excess
        )
    } else {
        format!("`{name}` is too big for memory by {excess} bytes")
    }];
    lines.push(format!(
        "  it needs {} bytes (code {}, constants {}, variables {}, stack {}), and {room} lie \
         below the screen",
        room + excess,
        size.code,
        size.rodata,
        size.data + size.bss - reserved,
        size.stack
    ));

    let mut symbols: Vec<_> = elf.symbols().filter(|symbol| symbol.size() > 0).collect();
    symbols.sort_by_key(|symbol| Reverse(symbol.size()));
    if !symbols.is_empty() {
        lines.push("  the largest parts:".to_owned());
    }
    for symbol in symbols.iter().take(8) {
        let name = symbol.name().unwrap_or_default();
        lines.push(format!("  {:>7}  {name}", symbol.size()));
    }

    let set = |setting| format!("help: set `{setting}` in [package.metadata.cpc]");
    if stack_is_the_cause && size.stack == u32::from(settings.stack) {
        lines.push("help: lower `stack` in [package.metadata.cpc]".to_owned());
    }
    lines.push("help: shrink or compress the largest parts".to_owned());
    if settings.optimize == Optimize::Speed && excess < size.code {
        lines.push(set("optimize = \"size\""));
    }
    if settings.screens > 1 {
        lines.push(set("screens = 1") + ", which frees 16384 bytes");
    }
    lines.join("\n")
}
