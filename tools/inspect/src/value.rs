//! A typed value, and its bytes.

use rustrad_z80::debug::{Field, Scalar, Shape, Type, TypeId};
use rustrad_z80::{Address, Space};

use crate::{View, names};

/// Types are looked into no deeper than this.
pub const DEEPEST: usize = 64;

/// Where a value of some type is. It means something only to the [`View`] that gave it, or to
/// another of a machine in the same state.
#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) ty: TypeId,
    /// It is a slice of so many of `ty`.
    pub(crate) count: Option<u16>,
    content: Content,
    /// The map under which its pointers would be followed.
    pub(crate) map: u8,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Memory(Address),
    /// Those that are missing at the end are gone.
    Cells(Vec<Cell>),
}

/// One byte of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell {
    Gone,
    /// If it is half of a constant address, with the space of that.
    Byte(u8, Option<Space>),
    At(Address),
}

impl Cell {
    pub fn address(self) -> Option<Address> {
        match self {
            Self::At(address) => Some(address),
            _ => None,
        }
    }
}

impl Value {
    pub(crate) fn new(ty: TypeId, content: Content, map: u8) -> Self {
        Self {
            ty,
            count: None,
            content,
            map,
        }
    }

    pub(crate) fn cell(&self, at: usize) -> Cell {
        match &self.content {
            Content::Memory(start)
                if at < start.space.extent().end as usize - usize::from(start.cpu) =>
            {
                Cell::At(start.plus(at as u16))
            }
            Content::Memory(_) => Cell::Gone,
            Content::Cells(cells) => cells.get(at).copied().unwrap_or(Cell::Gone),
        }
    }
}

impl<'a> View<'a> {
    pub(crate) fn type_of(&self, value: &Value) -> &'a Type {
        &self.info.types[value.ty.0]
    }

    /// Its type as Rust writes it, without modules.
    pub fn type_name(&self, value: &Value) -> String {
        let ty = self.type_of(value);
        let name = match ty.shape {
            Shape::Array(element, count) if ty.name.is_empty() => self.array_name(element, count),
            _ => names::short(&ty.name),
        };
        value.count.map_or(name.clone(), |_| format!("[{name}]"))
    }

    fn array_name(&self, mut element: TypeId, count: u16) -> String {
        let mut counts = vec![count];
        while let Shape::Array(inner, count) = self.info.types[element.0].shape
            && counts.len() < DEEPEST
        {
            counts.push(count);
            element = inner;
        }
        let name = names::short(&self.info.types[element.0].name);
        counts
            .iter()
            .rfold(name, |name, count| format!("[{name}; {count}]"))
    }

    /// Its size in bytes.
    pub fn size(&self, value: &Value) -> usize {
        usize::from(self.type_of(value).size) * usize::from(value.count.unwrap_or(1))
    }

    /// Where it is, if all of it lies together in memory.
    pub fn address(&self, value: &Value) -> Option<Address> {
        let start = value.cell(0).address()?;
        let follows = |at| value.cell(at).address() == Some(start.plus(at as u16));
        (1..self.size(value)).all(follows).then_some(start)
    }

    /// Its bytes, with `None` for those that are gone.
    pub fn bytes(&self, value: &Value) -> Vec<Option<u8>> {
        let byte = |at| match value.cell(at) {
            Cell::Gone => None,
            Cell::Byte(byte, _) => Some(byte),
            Cell::At(address) => self.read_variable(address),
        };
        (0..self.size(value).min(1 << 16)).map(byte).collect()
    }

    /// Whether no part of it is gone. What its pointers lead to does not count.
    pub fn is_available(&self, value: &Value) -> bool {
        self.is_whole(value, 0)
    }

    fn is_whole(&self, value: &Value, depth: usize) -> bool {
        let whole = |it: Value| depth < DEEPEST && self.is_whole(&it, depth + 1);
        if self.bytes(value).iter().all(Option::is_some) {
            return true;
        }
        match (&self.type_of(value).shape, self.elements(value)) {
            (_, Some((element, count))) => {
                (0..count).all(|at| whole(self.element(value, element, at)))
            }
            (Shape::Struct(fields, _), _) => fields.iter().all(|it| whole(self.field(value, it))),
            (Shape::Variants(..), _) => self.variant(value).is_some_and(|it| whole(it.1)),
            _ => false,
        }
    }

    pub(crate) fn bits(&self, value: &Value) -> Option<u128> {
        let bytes = Some(value)
            .filter(|it| self.size(it) <= 16)
            .map(|it| self.bytes(it))?;
        bytes
            .into_iter()
            .try_rfold(0, |bits, byte| Some(bits << 8 | u128::from(byte?)))
    }

    /// An integer, a truth, a letter, a thin pointer or an enum without fields, as a number. A
    /// wrapper such as `Cell` counts as what it holds.
    pub fn number(&self, value: &Value) -> Option<i128> {
        let value = &self.unwrapped(value);
        let shape = match &self.type_of(value).shape {
            Shape::Names(integer, _) => &self.info.types[integer.0].shape,
            shape => shape,
        };
        let (bits, spare) = (self.bits(value)?, 128 - 8 * self.size(value) as u32);
        match shape {
            _ if value.count.is_some() => None,
            Shape::Scalar(Scalar::Signed) => Some(bits.checked_shl(spare)?.cast_signed() >> spare),
            Shape::Scalar(Scalar::Float) => None,
            Shape::Scalar(_) | Shape::Pointer(_) => bits.try_into().ok(),
            _ => None,
        }
    }

    pub(crate) fn part(&self, value: &Value, offset: usize, ty: TypeId) -> Value {
        let content = match (&value.content, value.cell(offset)) {
            (Content::Memory(_), Cell::At(address)) => Content::Memory(address),
            _ => {
                let size = usize::from(self.info.types[ty.0].size);
                Content::Cells((offset..offset + size).map(|at| value.cell(at)).collect())
            }
        };
        Value::new(ty, content, value.map)
    }

    pub(crate) fn field(&self, value: &Value, field: &Field) -> Value {
        self.part(value, field.offset.into(), field.ty)
    }

    /// The field of a struct or a union that has this name.
    pub(crate) fn named(&self, value: &Value, name: &str) -> Option<Value> {
        let (Shape::Struct(fields, _) | Shape::Union(fields)) = &self.type_of(value).shape else {
            return None;
        };
        let field = fields
            .iter()
            .find(|it| it.name == name && value.count.is_none())?;
        Some(self.field(value, field))
    }

    /// The type and the number of the elements of an array or a slice.
    pub(crate) fn elements(&self, value: &Value) -> Option<(TypeId, usize)> {
        match (value.count, &self.type_of(value).shape) {
            (Some(count), _) => Some((value.ty, count.into())),
            (None, &Shape::Array(element, count)) => Some((element, count.into())),
            _ => None,
        }
    }

    pub(crate) fn element(&self, value: &Value, ty: TypeId, at: usize) -> Value {
        self.part(value, at * usize::from(self.info.types[ty.0].size), ty)
    }

    /// The name of an enum's variant, and its fields as a struct.
    pub(crate) fn variant(&self, value: &Value) -> Option<(&'a str, Value)> {
        let Shape::Variants(tag, variants) = &self.type_of(value).shape else {
            return None;
        };
        let (_, field) = match tag {
            None => variants.iter().max_by_key(|it| it.0.is_none())?,
            Some(tag) => {
                let tag = self.field(value, tag);
                let (bits, size) = (self.bits(&tag)?, self.size(&tag));
                let named = variants
                    .iter()
                    .find(|it| it.0.is_some_and(|it| cut(it, size) == bits));
                named.or(variants.iter().find(|it| it.0.is_none()))?
            }
        };
        Some((&field.name, self.field(value, field)))
    }
}

/// The low `size` bytes of a number.
pub fn cut(bits: u128, size: usize) -> u128 {
    bits & !u128::MAX.unbounded_shl(8 * size as u32)
}
