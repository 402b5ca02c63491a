//! The parts of a value, as a user thinks of them.

use std::ops::Range;

use rustrad_z80::debug::{Field, Shape};

use crate::value::{DEEPEST, Value};
use crate::{View, names};

/// The modules whose types of one field stand for what they hold.
const WRAPPERS: &[&str] = &[
    "core::cell::Cell",
    "core::cell::UnsafeCell",
    "core::cell::SyncUnsafeCell",
    "core::mem::",
    "core::num::niche_types::",
    "core::num::nonzero::",
    "core::pin::",
    "core::ptr::",
    "core::sync::atomic::",
];

/// A field's name as the source writes it.
pub fn label(field: &Field) -> &str {
    let number = field
        .name
        .strip_prefix("__")
        .filter(|it| it.parse::<u32>().is_ok());
    number.unwrap_or(&field.name)
}

impl<'a> View<'a> {
    /// What a `Cell` or the like holds, or the slice in a `Vec`. Any other value stays as it is.
    pub(crate) fn unwrapped(&self, value: &Value) -> Value {
        let inner = |it: &Value| self.wrapped(it).or_else(|| self.listed(it));
        let layers = std::iter::successors(Some(value.clone()), inner);
        layers.take(DEEPEST).last().unwrap_or_else(|| value.clone())
    }

    fn wrapped(&self, value: &Value) -> Option<Value> {
        let name = &self.type_of(value).name;
        WRAPPERS
            .iter()
            .find(|&it| name.starts_with(it) && value.count.is_none())?;
        let sized = |it: &&Field| self.info.types[it.ty.0].size > 0;
        match Vec::from_iter(self.fields(value).iter().filter(sized))[..] {
            [only] => Some(self.field(value, only)),
            _ => None,
        }
    }

    /// The elements of a `Vec` or a `String`, of `alloc` or of `heapless`.
    fn listed(&self, value: &Value) -> Option<Value> {
        let ty = self.type_of(value);
        let (Shape::Struct(_, generics), None) = (&ty.shape, value.count) else {
            return None;
        };
        let first = match names::plain(&ty.name).as_str() {
            _ if self.is_string(value) => return self.named(value, "vec"),
            "alloc::vec::Vec" => {
                let pointer =
                    self.named(&self.named(&self.named(value, "buf")?, "inner")?, "ptr")?;
                self.thin(&self.unwrapped(&pointer), Some(*generics.first()?))?
                    .value
            }
            "heapless::vec::VecInner" => {
                let buffer = self.named(&self.named(value, "buffer")?, "buffer")?;
                // A `VecView` ends in a slice, which is described as its first element.
                let (element, room) = self.elements(&buffer).unwrap_or((buffer.ty, usize::MAX));
                (self.bits(&self.named(value, "len")?)? <= room as u128).then_some(())?;
                let mut all = buffer;
                all.ty = element;
                all
            }
            _ => return None,
        };
        let mut list = first;
        list.count = Some(self.bits(&self.named(value, "len")?)? as u16);
        Some(list)
    }

    pub(crate) fn is_string(&self, value: &Value) -> bool {
        let name = &self.type_of(value).name;
        value.count.is_none()
            && (name == "alloc::string::String"
                || name.starts_with("heapless::string::StringInner<"))
    }

    pub(crate) fn fields(&self, value: &Value) -> &'a [Field] {
        match &self.type_of(value).shape {
            Shape::Struct(fields, _) | Shape::Union(fields) if value.count.is_none() => fields,
            _ => &[],
        }
    }

    /// The value whose fields or elements are the children of this one. `Err` has a pointer's
    /// target that has none, and is the only child.
    pub(crate) fn opened(&self, value: &Value) -> Result<Value, Value> {
        let value = self.unwrapped(value);
        let target = self
            .is_pointer(&value)
            .then(|| self.target(&value))
            .flatten();
        let Some(target) =
            target.filter(|it| !matches!(self.type_of(&it.value).shape, Shape::Opaque))
        else {
            return Ok(self.payload(value));
        };
        let inner = self.payload(self.unwrapped(&target.value));
        match self.is_pointer(&inner)
            || self.fields(&inner).is_empty() && self.elements(&inner).is_none()
        {
            true => Err(target.value),
            false => Ok(inner),
        }
    }

    fn payload(&self, value: Value) -> Value {
        let variant = self.variant(&value).filter(|_| value.count.is_none());
        variant.map_or(value, |it| it.1)
    }

    /// Whether its children are elements.
    pub fn is_indexed(&self, value: &Value) -> bool {
        self.opened(value)
            .is_ok_and(|it| self.elements(&it).is_some())
    }

    /// How many [`children`](Self::children) it has.
    pub fn child_count(&self, value: &Value) -> usize {
        let count = |it| self.elements(&it).map_or(self.fields(&it).len(), |it| it.1);
        self.opened(value).map_or(1, count)
    }

    /// Some of its fields, or its variant's, or its elements, each with a name. A pointer has those
    /// of its target, or else that target as `*`.
    pub fn children(&self, value: &Value, range: Range<usize>) -> Vec<(String, Value)> {
        let value = match self.opened(value) {
            Ok(value) => value,
            Err(target) => {
                return Vec::from_iter(range.contains(&0).then(|| ("*".to_owned(), target)));
            }
        };
        if let Some((ty, count)) = self.elements(&value) {
            let element = |at| (format!("[{at}]"), self.element(&value, ty, at));
            return (range.start..range.end.min(count)).map(element).collect();
        }
        let fields = self.fields(&value).iter().take(range.end).skip(range.start);
        fields
            .map(|it| (label(it).to_owned(), self.field(&value, it)))
            .collect()
    }
}
