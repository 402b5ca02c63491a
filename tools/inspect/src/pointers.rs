//! Where references, slices and `dyn` lead.

use rustrad_z80::debug::{Shape, TypeId};
use rustrad_z80::{Address, Section, SectionKind};

use crate::View;
use crate::value::{Cell, Content, DEEPEST, Value};

/// What a pointer leads to.
pub struct Target {
    pub value: Value,
    pub is_text: bool,
}

impl View<'_> {
    /// Whether a value is a pointer of any kind.
    pub(crate) fn is_pointer(&self, value: &Value) -> bool {
        let has = |names: [&str; 2]| names.iter().all(|it| self.named(value, it).is_some());
        let ty = self.type_of(value);
        let is_wide = ty.name.starts_with(['&', '*']) || ty.name.starts_with("alloc::boxed::Box<");
        value.count.is_none() && matches!(ty.shape, Shape::Pointer(_))
            || is_wide && (has(["data_ptr", "length"]) || has(["pointer", "vtable"]))
    }

    /// `None` if it is gone, is no pointer, or may lead into any of several banks.
    pub(crate) fn target(&self, value: &Value) -> Option<Target> {
        if let Some(pointer) = self.named(value, "data_ptr") {
            let name = self.type_of(value).name.replace("alloc::boxed::Box<", "&");
            let is_text =
                ["&str", "&mut str", "*const str", "*mut str"].contains(&name.split(',').next()?);
            let mut target = self.lead(&pointer, None, self.is_unique(value))?;
            if is_text
                || ["&[", "&mut [", "*const [", "*mut ["]
                    .iter()
                    .any(|it| name.starts_with(it))
            {
                target.value.count = Some(self.bits(&self.named(value, "length")?)? as u16);
            }
            return Some(Target { is_text, ..target });
        }
        let Some(vtable) = self.named(value, "vtable") else {
            return self.thin(value, None);
        };
        let vtable = self.bits(&vtable)? as u16;
        let mut holders =
            self.info
                .statics
                .iter()
                .filter_map(|it| match self.info.types[it.ty.0].shape {
                    Shape::Vtable(of) if self.static_value(it).cell(0).address()?.cpu == vtable => {
                        Some(of)
                    }
                    _ => None,
                });
        // Types whose vtables are alike may share one.
        let name = |it: TypeId| &self.info.types[it.0].name;
        let ty = holders
            .next()
            .filter(|&first| holders.all(|it| name(it) == name(first)))?;
        self.thin(&self.named(value, "pointer")?, Some(ty))
    }

    pub(crate) fn thin(&self, pointer: &Value, ty: Option<TypeId>) -> Option<Target> {
        self.lead(pointer, ty, self.is_unique(pointer))
    }

    fn is_unique(&self, pointer: &Value) -> bool {
        self.type_of(pointer).name.starts_with("&mut ")
    }

    fn lead(&self, pointer: &Value, ty: Option<TypeId>, is_unique: bool) -> Option<Target> {
        let Shape::Pointer(declared) = self.type_of(pointer).shape else {
            return None;
        };
        let (ty, cpu) = (ty.unwrap_or(declared), self.bits(pointer)? as u16);
        let address = match (pointer.cell(0), pointer.cell(1).address()) {
            (Cell::Byte(_, Some(space)), _) => space.at(cpu),
            (_, high) => match high.and_then(|it| self.linked_to(it)) {
                Some(section) => section.space.at(cpu),
                None => self.follow(cpu, Some((ty, is_unique)), pointer.map)?,
            },
        };
        let map = address
            .space
            .bank()
            .map_or(pointer.map, |_| address.space.map);
        Some(Target {
            value: Value::new(ty, Content::Memory(address), map),
            is_text: false,
        })
    }

    /// The section that a constant pointer leads to, given its high byte.
    fn linked_to(&self, high: Address) -> Option<Address> {
        let image = &self.info.image;
        (image.section_at(high)?.kind == SectionKind::ReadOnly).then_some(())?;
        Some(image.pointers().iter().find(|it| it.at == high)?.to)
    }

    /// What an address of data means, if that is sure. A pointer may be passed on under a map that
    /// does not show its target. `wanted` is the target's type, and whether it can be changed.
    pub(crate) fn follow(
        &self,
        cpu: u16,
        wanted: Option<(TypeId, bool)>,
        map: u8,
    ) -> Option<Address> {
        let (image, in_view) = (&self.info.image, self.memory.resolve(map, cpu));
        let maps: &[u8] = match cpu >> 14 {
            1 => &[0xC0, 0xC4, 0xC5, 0xC6, 0xC7],
            3 => &[0xC0, 0xC1],
            _ => return Some(in_view),
        };
        let mut meanings = Vec::from_iter(maps.iter().map(|&it| self.memory.resolve(it, cpu)));
        meanings.retain(|&it| {
            let is_screen = cpu >> 14 == 3 && it.space.bank().is_none();
            let is_unique = wanted.is_some_and(|it| it.1);
            let can_hold = |it: &Section| !(is_unique && it.kind == SectionKind::ReadOnly);
            is_screen
                || image.section_at(it).is_some_and(can_hold) && image.function_at(it).is_none()
        });
        // Nearly every static has a number somewhere, so only a named type tells them apart.
        let is_named = |it: &TypeId| self.info.types[it.0].name.contains("::");
        if let ([_, _, ..], Some(ty)) = (&meanings[..], wanted.map(|it| it.0).filter(is_named)) {
            let typed = Vec::from_iter(
                meanings
                    .iter()
                    .copied()
                    .filter(|&it| self.has_static(it, ty)),
            );
            meanings = if typed.is_empty() { meanings } else { typed };
        }
        match meanings[..] {
            [] => Some(in_view),
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether a static has a part of this type at an address.
    fn has_static(&self, address: Address, ty: TypeId) -> bool {
        self.info.statics.iter().any(|it| {
            let start = self
                .static_value(it)
                .cell(0)
                .address()
                .filter(|it| it.space == address.space);
            let offset = start.and_then(|it| address.cpu.checked_sub(it.cpu));
            offset.is_some_and(|offset| self.has_part(it.ty, offset, ty, 0))
        })
    }

    fn has_part(&self, whole: TypeId, offset: u16, part: TypeId, depth: usize) -> bool {
        let types = &self.info.types;
        let (ty, within) = (&types[whole.0], |ty, offset| {
            self.has_part(ty, offset, part, depth + 1)
        });
        let in_field = |it: &rustrad_z80::debug::Field| {
            offset
                .checked_sub(it.offset)
                .is_some_and(|at| within(it.ty, at))
        };
        match &ty.shape {
            _ if offset >= ty.size || depth == DEEPEST => false,
            _ if offset == 0
                && (&ty.name, ty.size) == (&types[part.0].name, types[part.0].size) =>
            {
                true
            }
            Shape::Array(element, _) => within(*element, offset % types[element.0].size.max(1)),
            Shape::Struct(fields, _) | Shape::Union(fields) => fields.iter().any(in_field),
            Shape::Variants(_, variants) => variants.iter().any(|it| in_field(&it.1)),
            _ => false,
        }
    }
}
