//! Rust's types, from their metadata.

use rustc_hash::FxHashMap;
use rustrad_z80::debug::{Field, Scalar, Shape, Type, TypeId};

use super::Source;
use super::cursor::text_of;
use super::metadata::{field, number};

/// The types that have been asked for, and all that they lead to.
#[derive(Default)]
pub struct RustTypes {
    pub types: Vec<Type>,
    ids: FxHashMap<u32, TypeId>,
    pending: Vec<(u32, TypeId)>,
}

/// The bits of a number such as `i8 -1` or `200`.
fn bits(text: &str) -> Option<u128> {
    let digits = text.rsplit(' ').next()?;
    digits
        .parse()
        .ok()
        .or(digits.parse().ok().map(i128::cast_unsigned))
}

fn bytes(node: &str, name: &str) -> u16 {
    number(node, name).map_or(0, |bits| (bits / 8) as u16)
}

impl RustTypes {
    pub fn get(&mut self, source: &Source, node: u32) -> TypeId {
        let id = self.name(node);
        while let Some((node, id)) = self.pending.pop() {
            self.types[id.0] = Type {
                name: source.path(node),
                size: bytes(source.node(node), "size"),
                shape: self.shape(source, node).unwrap_or_default(),
            };
        }
        id
    }

    fn name(&mut self, node: u32) -> TypeId {
        *self.ids.entry(node).or_insert_with(|| {
            let id = TypeId(self.types.len());
            self.types.push(Type::default());
            self.pending.push((node, id));
            id
        })
    }

    fn field(&mut self, node: &str) -> Option<Field> {
        Some(Field {
            name: text_of(field(node, "name").unwrap_or_default()),
            offset: bytes(node, "offset"),
            ty: self.name(number(node, "baseType")?),
        })
    }

    fn shape(&mut self, source: &Source, id: u32) -> Option<Shape> {
        let node = source.node(id);
        if node.contains("!DIBasicType(") {
            return Some(Shape::Scalar(match field(node, "encoding")? {
                "DW_ATE_signed" => Scalar::Signed,
                "DW_ATE_boolean" => Scalar::Bool,
                "DW_ATE_UTF" => Scalar::Char,
                "DW_ATE_float" => Scalar::Float,
                _ => Scalar::Unsigned,
            }));
        }
        let (base, ids) = (number(node, "baseType"), source.members(id, "elements"));
        let members = Vec::from_iter(ids.iter().map(|&it| source.node(it)));
        let holder = number(node, "vtableHolder");
        Some(match field(node, "tag")? {
            "DW_TAG_pointer_type" => Shape::Pointer(self.name(base?)),
            "DW_TAG_array_type" => Shape::Array(
                self.name(base?),
                number(members.first()?, "count")?.try_into().ok()?,
            ),
            "DW_TAG_enumeration_type" => {
                let one =
                    |it: &&str| Some((text_of(field(it, "name")?), bits(field(it, "value")?)?));
                Shape::Names(self.name(base?), members.iter().filter_map(one).collect())
            }
            "DW_TAG_union_type" => {
                Shape::Union(members.iter().filter_map(|it| self.field(it)).collect())
            }
            _ if holder.is_some() => Shape::Vtable(self.name(holder?)),
            _ if matches!(members[..], [part] if field(part, "tag") == Some("DW_TAG_variant_part")) =>
            {
                let part = members[0];
                let tag = number(part, "discriminator").and_then(|it| self.field(source.node(it)));
                let variants = source
                    .members(ids[0], "elements")
                    .into_iter()
                    .map(|it| source.node(it));
                let variant = |it| Some((field(it, "extraData").and_then(bits), self.field(it)?));
                Shape::Variants(tag, variants.filter_map(variant).collect())
            }
            _ => {
                let fields = members.iter().filter_map(|it| self.field(it)).collect();
                let generics = source.members(id, "templateParams").into_iter();
                let generics = generics.filter_map(|it| number(source.node(it), "type"));
                Shape::Struct(fields, generics.map(|it| self.name(it)).collect())
            }
        })
    }
}
