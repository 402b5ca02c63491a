//! Reads DWARF into plain tables.

mod stops;
mod types;
mod unwinding;

use std::collections::HashMap;
use std::ops::Range;

use gimli::{AttributeValue, EndianSlice, LittleEndian, Reader, UnitOffset};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection};
use rustrad_z80::Image;
use rustrad_z80::debug::TypeId;

use crate::DebugInfo;
use crate::machine::Packed;
use crate::nearby::Nearby;
pub use unwinding::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Bytes<'a> = EndianSlice<'a, LittleEndian>;
type Unit<'a, 'b> = gimli::UnitRef<'a, Bytes<'b>>;
type Entry<'a> = gimli::DebuggingInformationEntry<Bytes<'a>>;

/// The program starts here. The linker gives what it has dropped a lower address.
pub const FIRST_ADDRESS: u32 = 0x40;

pub struct Static {
    pub name: String,
    pub ty: TypeId,
    pub location: Vec<u8>,
}

/// Its addresses are those of the ELF file.
pub struct Local {
    pub name: String,
    pub ty: Option<TypeId>,
    pub line: u32,
    pub is_argument: bool,
    /// How many inlined calls deep it is.
    pub depth: usize,
    pub scope: Vec<Range<u32>>,
    pub locations: Vec<(Range<u32>, Vec<u8>)>,
}

impl Local {
    pub fn is_in_scope(&self, address: u32) -> bool {
        holder(&self.scope, address, |it| it).is_some()
    }

    /// Empty where it is gone.
    pub fn location(&self, address: u32) -> &[u8] {
        holder(&self.locations, address, |it| &it.0).map_or(&[], |it| &it.1)
    }
}

/// The one of some items in order whose range has an address.
pub fn holder<T>(items: &[T], address: u32, range: impl Fn(&T) -> &Range<u32>) -> Option<&T> {
    let item = items.get(items.partition_point(|it| range(it).end <= address))?;
    range(item).contains(&address).then_some(item)
}

pub fn read(elf: &[u8], image: Image) -> Result<DebugInfo> {
    let elf = ElfFile32::<object::LittleEndian>::parse(elf).map_err(|it| it.to_string())?;
    let section = |name: &str| {
        let data = elf.section_by_name(name).and_then(|it| it.data().ok());
        Bytes::new(data.unwrap_or_default(), LittleEndian)
    };
    let dwarf = gimli::Dwarf::load(|id| gimli::Result::Ok(section(id.name())))?;
    let mut info = DebugInfo {
        packed: Packed::new(&image),
        stack_top: image.symbol("__main_stack_top").map(|it| it.address),
        image,
        types: Vec::new(),
        statics: Vec::new(),
        locals: Vec::new(),
        nearby: Nearby::default(),
        stops: Vec::new(),
        unwinding: unwinding::read(section(".debug_frame"))?,
    };
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let unit = unit.unit_ref(&dwarf);
        let ids = types::read(unit, &mut info.types)?;
        read_variables(unit, &ids, &mut info)?;
        // Without a description every row of the line table claims to start a statement.
        if !info.unwinding.is_empty() {
            stops::read(unit, &info.image, &mut info.stops)?;
        }
    }
    info.stops.sort_by_key(|it| (it.address, it.depth));
    info.nearby = Nearby::new(&info.locals);
    Ok(info)
}

fn name_of<'a>(unit: Unit<'_, 'a>, entry: &Entry<'a>) -> Result<String> {
    let Some(name) = entry.attr_value(gimli::DW_AT_name) else {
        return Ok(String::new());
    };
    Ok(unit.attr_string(name)?.to_string_lossy().into_owned())
}

fn number(entry: &Entry, name: gimli::DwAt) -> Option<u128> {
    match entry.attr_value(name)? {
        AttributeValue::Block(bytes) => Some(u128::from_le_bytes(bytes.slice().try_into().ok()?)),
        other => other.udata_value().map(u128::from),
    }
}

fn link(entry: &Entry, name: gimli::DwAt, ids: &HashMap<UnitOffset, TypeId>) -> Option<TypeId> {
    match entry.attr_value(name)? {
        AttributeValue::UnitRef(offset) => ids.get(&offset).copied(),
        _ => None,
    }
}

fn read_variables(
    unit: Unit,
    ids: &HashMap<UnitOffset, TypeId>,
    info: &mut DebugInfo,
) -> Result<()> {
    let mut entries = unit.entries();
    while let Some(entry) = entries.next_dfs()? {
        let is_argument = entry.tag() == gimli::DW_TAG_formal_parameter;
        if !is_argument && entry.tag() != gimli::DW_TAG_variable {
            continue;
        }
        let (name, ty) = (name_of(unit, entry)?, link(entry, gimli::DW_AT_type, ids));
        let Some(location) = entry.attr_value(gimli::DW_AT_location) else {
            continue;
        };
        if let (AttributeValue::Exprloc(expression), Some(ty)) = (location, ty) {
            let location = expression.0.slice().to_vec();
            info.statics.push(Static { name, ty, location });
            continue;
        }
        let (mut scope, mut locations) = (Vec::new(), Vec::new());
        let addresses = |range: gimli::Range| range.begin as u32..range.end as u32;
        if let Some(list) = entry.attr_value(gimli::DW_AT_start_scope)
            && let Some(mut ranges) = unit.attr_ranges(list)?
        {
            while let Some(range) = ranges.next()? {
                scope.push(addresses(range));
            }
        }
        if let Some(mut list) = unit.attr_locations(location)? {
            while let Some(it) = list.next()? {
                locations.push((addresses(it.range), it.data.0.to_slice()?.into_owned()));
            }
        }
        info.locals.push(Local {
            name,
            ty,
            line: number(entry, gimli::DW_AT_decl_line).unwrap_or(0) as u32,
            is_argument,
            depth: entry.depth().unsigned_abs().saturating_sub(2),
            scope,
            locations,
        });
    }
    Ok(())
}
