//! What is known of the program's addresses: names, source lines and the use of memory.

use std::collections::BTreeMap;
use std::ops::Range;

use rustrad_z80::{Address, Flat, Image, SectionKind, SymbolKind};

use crate::{Error, Location, Result};

const SELF_MODIFYING_BEGIN: &str = "__smc_begin";
const SELF_MODIFYING_END: &str = "__smc_end";
/// The runtime's functions that wait for a frame. They are never inlined.
const WAITS: [&str; 2] = [
    "<rustrad::rt::frame::Clock>::wait",
    "rustrad::rt::vsync::wait_for_vsync",
];
/// How the back end names a constant that has no name in Rust, before its number.
const UNNAMED_CONSTANT: &str = "constant.";
/// How it names the code that selects a bank for a call, before the callee's name.
const CROSSING: &str = "crossing to ";
/// How it names what it cuts out of a large function, after that function's name.
const PARTS: [&str; 2] = ["::{part ", "::{choice "];
const HALT: u8 = 0x76;

#[derive(Default)]
pub(crate) enum Symbols {
    #[default]
    None,
    Linked(Image),
    Assembled {
        names: BTreeMap<String, u16>,
        extent: Range<usize>,
    },
}

impl Symbols {
    pub fn of_flat(flat: &Flat) -> Self {
        let start = usize::from(flat.origin);
        Self::Assembled {
            names: flat.symbols.clone(),
            extent: start..start + flat.bytes.len(),
        }
    }

    pub fn image(&self) -> Option<&Image> {
        match self {
            Self::Linked(image) => Some(image),
            _ => None,
        }
    }

    pub fn pack_name(&self, pack: u8) -> Option<&str> {
        Some(&self.image()?.packs().get(usize::from(pack))?.name)
    }

    /// A symbol's address, and its size if it has one.
    pub fn find(&self, name: &str) -> Option<(Address, Option<usize>)> {
        match self {
            Self::None => None,
            Self::Linked(image) => {
                let symbol = image.symbol(name)?;
                Some((
                    symbol.start(),
                    (symbol.size > 0).then_some(symbol.size.into()),
                ))
            }
            Self::Assembled { names, .. } => Some((Address::from(*names.get(name)?), None)),
        }
    }

    pub fn address(&self, name: &str) -> Option<u16> {
        self.find(name).map(|(address, _)| address.cpu)
    }

    /// Where the main program's stack starts. The interrupt's own may lie above it.
    pub fn main_stack_top(&self) -> Option<u16> {
        self.address("__main_stack_top")
            .or_else(|| self.address("__stack_top"))
    }

    /// The code of the functions that wait for a frame.
    pub fn waits(&self) -> Vec<Range<Address>> {
        let found = WAITS.iter().filter_map(|name| self.find(name));
        found
            .map(|(start, size)| start..start.plus(size.unwrap_or(0) as u16))
            .collect()
    }

    /// Whether the instruction that starts at `address` was `halt` when the program was loaded.
    pub fn is_halt(&self, address: Address) -> bool {
        self.image().and_then(|image| image.byte_at(address)) == Some(HALT)
    }

    /// As [`Self::find`], with an error that helps.
    pub fn require(&self, name: &str) -> Result<(Address, Option<usize>)> {
        self.find(name).ok_or_else(|| {
            let suffix = format!("::{name}");
            let matches: Vec<_> = self.all().map(|(other, _)| other).filter(|other| other.ends_with(&suffix)).collect();
            Error::Invalid(match self {
                Self::None => format!("there is no symbol `{name}`: this program was loaded without its symbols"),
                _ if matches.len() > 1 => format!("`{name}` could be any of {}: give more of its path", rustrad_brief::list(matches)),
                Self::Assembled { .. } => format!("there is no label `{name}`"),
                Self::Linked(_) => format!(
                    "there is no symbol `{name}`. The compiler removes what is unused or inlined: keep a \
                     static with volatile accesses, and a function with #[inline(never)]"
                ),
            })
        })
    }

    fn all(&self) -> Box<dyn Iterator<Item = (&str, Address)> + '_> {
        match self {
            Self::None => Box::new(std::iter::empty()),
            Self::Linked(image) => Box::new(
                image
                    .symbols()
                    .iter()
                    .map(|symbol| (symbol.name.as_str(), symbol.start())),
            ),
            Self::Assembled { names, .. } => Box::new(
                names
                    .iter()
                    .map(|(name, address)| (name.as_str(), Address::from(*address))),
            ),
        }
    }

    /// The function whose code holds `address`, or else the label before it.
    pub fn function(&self, address: Address) -> Option<&str> {
        if let Self::Linked(image) = self
            && let Some(function) = image.function_at(address)
        {
            return Some(&function.name);
        }
        if matches!(self, Self::Linked(image) if address < image.load_address().min(0x40).into()) {
            return Some("(restart vectors)");
        }
        let (label, _) = self.label_before(address)?;
        Some(match label.starts_with(UNNAMED_CONSTANT) {
            true => "(compiled sprites, or other code in constants)",
            false => label,
        })
    }

    /// A trail of calls, innermost first, without those that the source does not have: on the way from
    /// one bank to another, and from a function to a part of it, whose own places lead up to the function.
    pub fn as_written(&self, trail: impl IntoIterator<Item = Address>) -> Vec<Address> {
        let (mut kept, mut owner) = (Vec::new(), None);
        for address in trail {
            let function = self.image().and_then(|image| image.function_at(address));
            let name = function.map_or("", |it| &it.name);
            let name = match name.strip_prefix(CROSSING) {
                Some(_) if !kept.is_empty() => continue,
                callee => callee.unwrap_or(name),
            };
            let cut = PARTS.iter().filter_map(|part| name.find(part)).min();
            let whole = &name[..cut.unwrap_or(name.len())];
            if owner != Some(whole) {
                kept.push(address);
            }
            owner = cut.map(|_| whole);
        }
        kept
    }

    /// The nearest label at or before `address`, within its section.
    fn label_before(&self, address: Address) -> Option<(&str, Address)> {
        let (start, labels): (_, Box<dyn Iterator<Item = (&str, Address)>>) = match self {
            Self::Assembled { extent, .. } if extent.contains(&address.cpu.into()) => {
                (Address::from(extent.start as u16), self.all())
            }
            Self::Linked(image) => {
                let symbols = image.symbols().iter();
                let placed = symbols.filter(|symbol| symbol.kind != SymbolKind::Absolute);
                (
                    image.section_at(address)?.start(),
                    Box::new(placed.map(|symbol| (symbol.name.as_str(), symbol.start()))),
                )
            }
            _ => return None,
        };
        labels
            .filter(|(name, at)| (start..=address).contains(at) && !name.starts_with("__smc_"))
            .max_by_key(|(name, at)| (*at, !name.starts_with("__")))
    }

    /// An address of data for a message: `&4012 (game::TABLE + 2)`.
    pub fn describe(&self, address: Address) -> String {
        match self.label_before(address) {
            Some((name, start)) if start == address => format!("{address} ({name})"),
            Some((name, start)) => format!("{address} ({name} + {})", address.cpu - start.cpu),
            None => address.to_string(),
        }
    }

    fn bare_location(&self, Address { space, cpu }: Address) -> Location {
        let pack = space.pack.and_then(|pack| self.pack_name(pack));
        Location {
            address: cpu,
            space,
            pack: pack.map(str::to_owned),
            ..Location::default()
        }
    }

    /// The source places of an instruction, innermost first. There is always one.
    pub fn locations(&self, address: Address) -> Vec<Location> {
        let frames = self.image().map_or(Vec::new(), |it| it.frames_at(address));
        if frames.is_empty() {
            return vec![Location {
                function: self.function(address).map(str::to_owned),
                ..self.bare_location(address)
            }];
        }
        let location = |frame: rustrad_z80::Frame| Location {
            function: Some(frame.function),
            file: Some(frame.file).filter(|file| !file.is_empty()),
            line: Some(frame.line).filter(|line| *line > 0),
            ..self.bare_location(address)
        };
        frames.into_iter().map(location).collect()
    }

    /// The place to show for a trail of calls, innermost first, and the whole backtrace.
    pub fn explain(&self, trail: &[Address]) -> (Location, Vec<Location>) {
        let backtrace: Vec<_> = (self.as_written(trail.iter().copied()).into_iter())
            .flat_map(|address| self.locations(address))
            .collect();
        let own = backtrace
            .iter()
            .find(|location| !location.is_in_standard_library());
        let location = own.or(backtrace.first()).cloned().unwrap_or_default();
        (
            Location {
                function: location.function,
                file: location.file,
                line: location.line,
                ..self.bare_location(trail.first().copied().unwrap_or_default())
            },
            backtrace,
        )
    }

    pub fn remark(&self, address: Address) -> Option<&str> {
        match self {
            Self::Linked(image) => image.remark_at(address),
            _ => None,
        }
    }

    /// The places in RAM of the code and constants that are in no pack. Only a linked program says
    /// which they are.
    pub fn read_only(&self) -> Vec<Range<usize>> {
        let sections = self.image().map_or(&[][..], Image::sections).iter();
        sections
            .filter(|it| matches!(it.kind, SectionKind::Code | SectionKind::ReadOnly))
            .filter(|it| it.packs.is_empty())
            .map(|it| it.ram().start as usize..it.ram().end as usize)
            .collect()
    }

    /// The stretches that are declared to modify themselves.
    pub fn self_modifying(&self) -> Vec<Range<Address>> {
        let ends: BTreeMap<_, _> = self
            .all()
            .filter_map(|(name, at)| Some((name.strip_prefix(SELF_MODIFYING_END)?, at)))
            .collect();
        let stretch = |(name, start): (&str, Address)| {
            Some(start..*ends.get(name.strip_prefix(SELF_MODIFYING_BEGIN)?)?)
        };
        self.all().filter_map(stretch).collect()
    }
}
