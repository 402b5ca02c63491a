//! Writes an [`Object`] as a relocatable ELF file.

use super::{Binding, Note, NoteTarget, Object, RelocationKind, SectionKind, SymbolKind, Target};
use super::{dwarf, remarks};
use object::write::{self, SectionId, SymbolId, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, RelocationFlags, SymbolScope, elf};

const VALID: &str = "the assembler checks all that ELF and DWARF restrict";

pub fn write(object: &Object) -> Vec<u8> {
    let mut file = write::Object::new(BinaryFormat::Elf, Architecture::Avr, Endianness::Little);
    let sections: Vec<_> = object
        .sections
        .iter()
        .map(|s| add_section(&mut file, s))
        .collect();
    for symbol in &object.symbols {
        let mut entry = undefined_symbol(&symbol.name);
        entry.section = symbol.section.map_or(SymbolSection::Absolute, |s| {
            SymbolSection::Section(sections[s])
        });
        (entry.value, entry.size) = (symbol.value.into(), symbol.size as u64);
        entry.kind = match symbol.kind {
            SymbolKind::Function => object::SymbolKind::Text,
            SymbolKind::Object => object::SymbolKind::Data,
            SymbolKind::Label | SymbolKind::Absolute => object::SymbolKind::Label,
        };
        if symbol.binding != Binding::Global {
            entry.scope = SymbolScope::Compilation;
        }
        file.add_symbol(entry);
    }
    let undefined: Vec<_> = object
        .undefined()
        .map(|(name, _)| file.add_symbol(undefined_symbol(name)))
        .collect();

    for (section, &id) in object.sections.iter().zip(&sections) {
        for relocation in &section.relocations {
            let symbol = match relocation.target {
                Target::Section(index) => file.section_symbol(sections[index]),
                Target::Undefined(index) => undefined[index],
            };
            // The linker refuses a negative sum, where a Z80 address wraps.
            let wrapped = i64::from(relocation.addend as u16);
            let (r_type, addend) = match relocation.kind {
                RelocationKind::Word => (elf::R_AVR_16, relocation.addend.into()),
                RelocationKind::Byte => (elf::R_AVR_8, relocation.addend.into()),
                RelocationKind::Low => (elf::R_AVR_8_LO8, wrapped),
                RelocationKind::High => (elf::R_AVR_8_HI8, wrapped),
            };
            relocate(&mut file, id, relocation.offset, r_type, symbol, addend);
        }
    }

    let mut notes = dwarf::write(&object.debug).expect(VALID);
    notes.push(remarks::write(&object.debug.remarks));
    notes.retain(|note| !note.bytes.is_empty());
    add_notes(&mut file, &notes, &sections);
    file.write().expect(VALID)
}

fn add_section<'a>(file: &mut write::Object<'a>, section: &'a super::Section) -> SectionId {
    let kind = match section.kind {
        SectionKind::Code => object::SectionKind::Text,
        SectionKind::ReadOnly => object::SectionKind::ReadOnlyData,
        SectionKind::Data => object::SectionKind::Data,
        SectionKind::Bss => object::SectionKind::UninitializedData,
    };
    let id = file.add_section(Vec::new(), section.name.clone().into_bytes(), kind);
    let alignment = section.alignment.into();
    match section.kind {
        SectionKind::Bss => _ = file.append_section_bss(id, section.bytes.len() as u64, alignment),
        _ => file.set_section_data(id, &section.bytes, alignment),
    }
    id
}

fn add_notes<'a>(file: &mut write::Object<'a>, notes: &'a [Note], sections: &[SectionId]) {
    let mut add = |note: &'a Note| {
        let id = file.add_section(Vec::new(), note.name.into(), object::SectionKind::Debug);
        file.set_section_data(id, &note.bytes, 1);
        id
    };
    let ids: Vec<_> = notes.iter().map(&mut add).collect();
    for (note, &id) in notes.iter().zip(&ids) {
        for reference in &note.references {
            let symbol = file.section_symbol(match reference.to {
                NoteTarget::Section(index) => sections[index],
                NoteTarget::Note(name) => {
                    ids[notes
                        .iter()
                        .position(|note| note.name == name)
                        .expect(VALID)]
                }
            });
            relocate(
                file,
                id,
                reference.offset,
                elf::R_AVR_32,
                symbol,
                reference.addend,
            );
        }
    }
}

fn undefined_symbol(name: &str) -> write::Symbol {
    write::Symbol {
        name: name.into(),
        value: 0,
        size: 0,
        kind: object::SymbolKind::Unknown,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Undefined,
        flags: object::SymbolFlags::None,
    }
}

fn relocate(
    file: &mut write::Object<'_>,
    section: SectionId,
    offset: usize,
    r_type: elf::RelocationType,
    symbol: SymbolId,
    addend: i64,
) {
    let flags = RelocationFlags::Elf { r_type };
    let relocation = write::Relocation {
        offset: offset as u64,
        symbol,
        addend,
        flags,
    };
    file.add_relocation(section, relocation).expect(VALID);
}
