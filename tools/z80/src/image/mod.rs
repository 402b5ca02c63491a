//! A linked program: its bytes, its symbols, and the source of each address.

mod frames;

use crate::object::{SectionKind, SymbolKind, remarks};
use frames::Frames;
use object::read::elf::ElfFile32;
use object::{Architecture, LittleEndian, Object, ObjectKind, ObjectSection, ObjectSymbol};
use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display, Formatter};
use std::sync::Arc;

pub use frames::Frame;

type Elf<'a> = ElfFile32<'a, LittleEndian>;

/// A range of memory that the linker filled or reserved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// Its name in the linker script.
    pub name: String,
    /// Where it starts.
    pub address: u16,
    /// Its length in bytes.
    pub size: u32,
    /// What it holds.
    pub kind: SectionKind,
}

/// A named address or number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// For Rust's functions and statics, the path.
    pub name: String,
    /// The address, or the number.
    pub address: u16,
    /// The length in bytes of a function or object, else 0.
    pub size: u16,
    /// What it names.
    pub kind: SymbolKind,
}

/// Why a file could not be read as a linked program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageError(String);

impl Display for ImageError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "not a linked Z80 program: {}; use the .elf file that a build wrote",
            self.0
        )
    }
}

impl std::error::Error for ImageError {}

fn invalid(cause: impl Display) -> ImageError {
    ImageError(cause.to_string())
}

/// A linked program, read from its ELF file.
#[derive(Clone)]
pub struct Image {
    entry: u16,
    load_address: u16,
    bytes: Vec<u8>,
    sections: Vec<Section>,
    symbols: Vec<Symbol>,
    /// Indices into `symbols`.
    functions: Vec<usize>,
    remarks: BTreeMap<u16, String>,
    frames: Arc<Frames>,
}

impl Image {
    /// Reads what the linker made of an [`Object`](crate::Object).
    ///
    /// # Errors
    /// If the file is damaged, is not linked, is for another CPU or does not fit in 64 KB.
    pub fn parse(linked_elf: &[u8]) -> Result<Self, ImageError> {
        let elf = Elf::parse(linked_elf).map_err(invalid)?;
        if elf.architecture() != Architecture::Avr {
            return Err(invalid("it is for another CPU"));
        }
        if elf.kind() != ObjectKind::Executable {
            return Err(invalid("it has not been through the linker"));
        }
        let contents = read_sections(&elf)?;
        let loaded = || contents.iter().filter(|(_, bytes)| !bytes.is_empty());
        let entry = elf.entry() as u16;
        let load_address = loaded()
            .next()
            .map_or(entry, |(section, _)| section.address);
        let mut bytes = Vec::new();
        for (section, data) in loaded() {
            let start = usize::from(section.address - load_address);
            bytes.resize(bytes.len().max(start + data.len()), 0);
            bytes[start..start + data.len()].copy_from_slice(data);
        }
        let symbols = read_symbols(&elf)?;
        let is_function = |&at: &usize| symbols[at].kind == SymbolKind::Function;
        Ok(Self {
            entry,
            load_address,
            bytes,
            sections: contents.into_iter().map(|(section, _)| section).collect(),
            functions: (0..symbols.len()).filter(is_function).collect(),
            symbols,
            remarks: remarks::read(note(&elf, remarks::SECTION))
                .ok_or_else(|| invalid("its remarks are cut short"))?,
            frames: Arc::new(Frames::read(|name| note(&elf, name)).map_err(invalid)?),
        })
    }

    /// Where the program starts to run.
    pub fn entry(&self) -> u16 {
        self.entry
    }

    /// Where [`bytes`](Self::bytes) belong.
    pub fn load_address(&self) -> u16 {
        self.load_address
    }

    /// Memory from the first loaded byte to the last, with zeros between sections.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The sections that take up memory, by address.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// All symbols, by address.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The symbol called `name`, or else the only one whose path ends in `::name`.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols
            .iter()
            .find(|symbol| symbol.name == name)
            .or_else(|| {
                let mut matches = self.symbols.iter().filter(|symbol| {
                    symbol
                        .name
                        .strip_suffix(name)
                        .is_some_and(|path| path.ends_with("::"))
                });
                matches.next().filter(|_| matches.next().is_none())
            })
    }

    /// The innermost function that holds `address`.
    pub fn function_at(&self, address: u16) -> Option<&Symbol> {
        let after = self
            .functions
            .partition_point(|&at| self.symbols[at].address <= address);
        let mut before = self.functions[..after]
            .iter()
            .rev()
            .map(|&at| &self.symbols[at]);
        before.find(|function| address - function.address < function.size)
    }

    /// The nearest label, function or object at or before `address`: a name for code that is in
    /// no function.
    pub fn label_before(&self, address: u16) -> Option<&Symbol> {
        let after = self
            .symbols
            .partition_point(|symbol| symbol.address <= address);
        self.symbols[..after]
            .iter()
            .rfind(|symbol| symbol.kind != SymbolKind::Absolute)
    }

    /// The source of the code at `address`, innermost first: each frame was inlined into the
    /// next. Empty for code with no `.loc`.
    pub fn frames_at(&self, address: u16) -> Vec<Frame> {
        self.frames.at(address)
    }

    /// The text that `.remark` attached to the instruction that starts at `address`.
    pub fn remark_at(&self, address: u16) -> Option<&str> {
        self.remarks.get(&address).map(String::as_str)
    }
}

impl Debug for Image {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut image = f.debug_struct("Image");
        image
            .field("entry", &self.entry)
            .field("sections", &self.sections)
            .finish_non_exhaustive()
    }
}

/// The contents of a section that is not loaded; empty if there is none.
fn note<'a>(elf: &Elf<'a>, name: &str) -> &'a [u8] {
    elf.section_by_name(name)
        .and_then(|section| section.data().ok())
        .unwrap_or_default()
}

fn read_sections<'a>(elf: &Elf<'a>) -> Result<Vec<(Section, &'a [u8])>, ImageError> {
    let mut sections = Vec::new();
    for section in elf.sections().filter(|section| section.size() > 0) {
        let kind = match section.kind() {
            object::SectionKind::Text => SectionKind::Code,
            object::SectionKind::ReadOnlyData => SectionKind::ReadOnly,
            object::SectionKind::Data => SectionKind::Data,
            object::SectionKind::UninitializedData => SectionKind::Bss,
            _ => continue,
        };
        let name = section.name().map_err(invalid)?.to_owned();
        if section.address() + section.size() > 0x1_0000 {
            return Err(invalid(format!(
                "its section {name} goes past the end of the 64 KB"
            )));
        }
        let (address, size) = (section.address() as u16, section.size() as u32);
        sections.push((
            Section {
                name,
                address,
                size,
                kind,
            },
            section.data().map_err(invalid)?,
        ));
    }
    sections.sort_by_key(|(section, _)| section.address);
    Ok(sections)
}

fn read_symbols(elf: &Elf<'_>) -> Result<Vec<Symbol>, ImageError> {
    let mut symbols = Vec::new();
    for symbol in elf.symbols().filter(|symbol| !symbol.is_undefined()) {
        let kind = match symbol.kind() {
            object::SymbolKind::File | object::SymbolKind::Section => continue,
            _ if symbol.section_index().is_none() => SymbolKind::Absolute,
            object::SymbolKind::Text => SymbolKind::Function,
            object::SymbolKind::Data => SymbolKind::Object,
            _ => SymbolKind::Label,
        };
        let name = symbol.name().map_err(invalid)?.to_owned();
        let (address, size) = (symbol.address() as u16, symbol.size().min(0xFFFF) as u16);
        symbols.push(Symbol {
            name,
            address,
            size,
            kind,
        });
    }
    // At one address, what is nested in another comes after it, and is found first from the end.
    symbols.sort_by_key(|symbol| (symbol.address, symbol.size != 0, u16::MAX - symbol.size));
    Ok(symbols)
}
