//! Rust's types, from their entries.

use std::collections::HashMap;

use gimli::{AttributeValue, UnitOffset};
use rustrad_z80::debug::{Field, Scalar, Shape, Type, TypeId};

use super::{Entry, Result, Unit, link, name_of, number};

struct Reader<'u, 'a> {
    unit: Unit<'u, 'a>,
    ids: HashMap<UnitOffset, TypeId>,
}

/// Adds a unit's types to a list, and gives the position of each.
pub fn read(unit: Unit, types: &mut Vec<Type>) -> Result<HashMap<UnitOffset, TypeId>> {
    let mut reader = Reader {
        unit,
        ids: HashMap::new(),
    };
    let mut entries = reader.children(None)?;
    entries.retain(|it| it.has_attr(gimli::DW_AT_byte_size));
    reader.ids.extend(
        entries
            .iter()
            .map(Entry::offset)
            .zip((types.len()..).map(TypeId)),
    );
    for entry in &entries {
        types.push(Type {
            name: name_of(unit, entry)?,
            size: number(entry, gimli::DW_AT_byte_size).unwrap_or(0) as u16,
            shape: reader.shape(entry)?,
        });
    }
    Ok(reader.ids)
}

impl<'a> Reader<'_, 'a> {
    fn children(&self, parent: Option<&Entry>) -> Result<Vec<Entry<'a>>> {
        let mut tree = self.unit.entries_tree(parent.map(Entry::offset))?;
        let (mut children, mut entries) = (tree.root()?.children(), Vec::new());
        while let Some(child) = children.next()? {
            entries.push(child.entry().clone());
        }
        Ok(entries)
    }

    fn type_of(&self, entry: &Entry) -> Result<TypeId> {
        Ok(link(entry, gimli::DW_AT_type, &self.ids).ok_or("a type is missing")?)
    }

    fn fields(&self, entries: &[Entry<'a>]) -> Result<Vec<Field>> {
        let field = |entry: &Entry<'a>| {
            Ok(Field {
                name: name_of(self.unit, entry)?,
                offset: number(entry, gimli::DW_AT_data_member_location).unwrap_or(0) as u16,
                ty: self.type_of(entry)?,
            })
        };
        entries
            .iter()
            .filter(|it| it.tag() == gimli::DW_TAG_member)
            .map(field)
            .collect()
    }

    fn shape(&self, entry: &Entry<'a>) -> Result<Shape> {
        let children = self.children(Some(entry))?;
        let with = |tag| children.iter().filter(move |it| it.tag() == tag);
        Ok(match entry.tag() {
            gimli::DW_TAG_base_type => {
                Shape::Scalar(match entry.attr_value(gimli::DW_AT_encoding) {
                    Some(AttributeValue::Encoding(gimli::DW_ATE_signed)) => Scalar::Signed,
                    Some(AttributeValue::Encoding(gimli::DW_ATE_boolean)) => Scalar::Bool,
                    Some(AttributeValue::Encoding(gimli::DW_ATE_UTF)) => Scalar::Char,
                    Some(AttributeValue::Encoding(gimli::DW_ATE_float)) => Scalar::Float,
                    _ => Scalar::Unsigned,
                })
            }
            gimli::DW_TAG_pointer_type => Shape::Pointer(self.type_of(entry)?),
            gimli::DW_TAG_array_type => {
                let count = children
                    .first()
                    .and_then(|it| number(it, gimli::DW_AT_count));
                Shape::Array(self.type_of(entry)?, count.unwrap_or(0) as u16)
            }
            gimli::DW_TAG_union_type => Shape::Union(self.fields(&children)?),
            gimli::DW_TAG_enumeration_type => {
                let value = |it| number(it, gimli::DW_AT_const_value).unwrap_or(0);
                let names = children
                    .iter()
                    .map(|it| Ok((name_of(self.unit, it)?, value(it))));
                Shape::Names(self.type_of(entry)?, names.collect::<Result<_>>()?)
            }
            tag => {
                if let Some(of) = link(entry, gimli::DW_AT_containing_type, &self.ids) {
                    Shape::Vtable(of)
                } else if let Some(part) = with(gimli::DW_TAG_variant_part).next() {
                    self.variants(part)?
                } else if tag == gimli::DW_TAG_structure_type {
                    let generics =
                        with(gimli::DW_TAG_template_type_parameter).map(|it| self.type_of(it));
                    Shape::Struct(self.fields(&children)?, generics.collect::<Result<_>>()?)
                } else {
                    Shape::Opaque
                }
            }
        })
    }

    fn variants(&self, part: &Entry) -> Result<Shape> {
        let (children, mut variants) = (self.children(Some(part))?, Vec::new());
        for variant in children
            .iter()
            .filter(|it| it.tag() == gimli::DW_TAG_variant)
        {
            let field = self.fields(&self.children(Some(variant))?)?.pop();
            variants.extend(field.map(|it| (number(variant, gimli::DW_AT_discr_value), it)));
        }
        Ok(Shape::Variants(self.fields(&children)?.pop(), variants))
    }
}
