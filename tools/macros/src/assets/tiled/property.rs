//! Turns a custom property into a typed Rust value.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustrad_assets::Colour;
use rustrad_assets::tiled::{Properties, Value};

use super::enums::Enums;
use super::names::is_nameable;
use crate::assets::colour_tokens;

/// From the smallest.
const INTEGERS: [(&str, i32, i32); 5] = [
    ("u8", 0, 255),
    ("i8", -128, 127),
    ("u16", 0, 65_535),
    ("i16", -32_768, 32_767),
    ("i32", i32::MIN, i32::MAX),
];

/// Where a property's value stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Alone, as the map's.
    Constant,
    /// In a table by tile or by area, some of which may not have it.
    Table,
    /// In an object's seven bytes.
    State,
}

/// What values can refer to.
pub struct Scope<'a> {
    pub enums: Enums<'a>,
    /// An `assets::Target` for each object, by its id.
    pub targets: BTreeMap<u32, TokenStream>,
}

pub struct Property<'a> {
    /// Its whole name in Tiled.
    pub key: &'a str,
    /// That name without any type at its end.
    pub stem: &'a str,
    example: &'a Value,
    integer: (&'static str, i32, i32),
    place: Place,
}

impl<'a> Property<'a> {
    /// The properties that any of `owners` has, but for those that a program could not use there.
    pub fn all(
        owners: impl IntoIterator<Item = &'a Properties>,
        place: Place,
    ) -> Result<Vec<Property<'a>>, String> {
        let mut values: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
        for (key, value) in owners.into_iter().flatten() {
            values.entry(key).or_default().push(value);
        }
        let all = values
            .iter()
            .map(|(key, values)| Property::new(key, values, place));
        all.filter(|property| property.as_ref().map_or(true, |it| is_nameable(it.stem)))
            .collect()
    }

    /// An `int` has the smallest type that holds all of its `values`, unless its name ends with
    /// another, as in `speed: i8`.
    pub fn new(key: &'a str, values: &[&'a Value], place: Place) -> Result<Property<'a>, String> {
        let is_type = |suffix: &str| {
            let bits = suffix.strip_prefix(['u', 'i', 'f']).unwrap_or_default();
            suffix == "bool" || bits == "size" || bits.parse::<u8>().is_ok()
        };
        let typed = key
            .rsplit_once(':')
            .map(|(stem, suffix)| (stem, suffix.trim()));
        let (stem, suffix) = typed.filter(|(_, suffix)| is_type(suffix)).unzip();
        let holds = |&&(name, lowest, highest): &&(&str, i32, i32)| match suffix {
            Some(suffix) => name == suffix,
            None => values.iter().all(|value| match value {
                Value::Int(number) => (lowest..=highest).contains(number),
                _ => true,
            }),
        };
        let integer = match (values[0], suffix) {
            (Value::Int(_), _) => *INTEGERS.iter().find(holds).ok_or_else(|| {
                format!("the property {key:?} must end in `: u8`, `: i8`, `: u16`, `: i16` or `: i32`, or have no type")
            })?,
            (_, None) | (Value::Bool(_), Some("bool")) | (Value::Float(_), Some("f32")) => INTEGERS[0],
            _ => {
                return Err(format!(
                    "the property {key:?} is not an int; make it one, or take the type out of its name"
                ));
            }
        };
        Ok(Property {
            key,
            stem: stem.unwrap_or(key),
            example: values[0],
            integer,
            place,
        })
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.example, Value::Choice(..))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.example, Value::Text(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.example, Value::Float(_))
    }

    /// The room that it takes in an object's state.
    pub fn bytes(&self) -> usize {
        match (self.example, self.integer.0) {
            (Value::Int(_), "i32") | (Value::Float(_), _) => 4,
            (Value::Int(_), "u16" | "i16") | (Value::Text(_) | Value::Object(_), _) => 2,
            _ => 1,
        }
    }

    pub fn rust_type(&self, scope: &Scope<'_>) -> Result<TokenStream, String> {
        Ok(match (self.example, self.place) {
            (Value::Bool(_), _) => quote!(bool),
            (Value::Int(_), _) => format_ident!("{}", self.integer.0).into_token_stream(),
            (Value::Float(_), _) => quote!(f32),
            // A thin reference takes two bytes, not four.
            (Value::Text(_), Place::State) => quote!(&'static &'static str),
            (Value::Text(_), _) => quote!(&'static str),
            (Value::Colour(_), _) => quote!(::rustrad::hw::Colour),
            (Value::Choice(declared, _), Place::Table) => {
                let name = scope.enums.find(declared)?.0;
                quote!(::core::option::Option<#name>)
            }
            (Value::Choice(declared, _), _) => scope.enums.find(declared)?.0,
            (Value::Object(_), _) => {
                quote!(::core::option::Option<&'static ::rustrad::assets::Target>)
            }
        })
    }

    /// Where it is not set it is `false`, 0, empty, black or `None`.
    pub fn value(&self, owner: &Properties, scope: &Scope<'_>) -> Result<TokenStream, String> {
        let (key, (integer, lowest, highest)) = (self.key, self.integer);
        let none = quote!(::core::option::Option::None);
        let unset = match self.example {
            Value::Bool(_) => Value::Bool(false),
            Value::Int(_) => Value::Int(0),
            Value::Float(_) => Value::Float(0.0),
            Value::Text(_) => Value::Text(String::new()),
            Value::Colour(_) => Value::Colour(Colour::BLACK),
            Value::Choice(..) if self.place == Place::Table && !owner.contains_key(key) => {
                return Ok(none);
            }
            Value::Choice(declared, _) => Value::Choice(declared.clone(), 0),
            Value::Object(_) => Value::Object(0),
        };
        Ok(match (owner.get(key).unwrap_or(&unset), self.example) {
            (Value::Bool(set), Value::Bool(_)) => quote!(#set),
            (&Value::Int(number), Value::Int(_)) if (lowest..=highest).contains(&number) => {
                Literal::i32_unsuffixed(number).into_token_stream()
            }
            (Value::Int(number), Value::Int(_)) => {
                return Err(format!(
                    "the property {key:?} is {number}, which does not fit `{integer}`; end its name with a type that it fits, such as `: i16`"
                ));
            }
            (Value::Float(number), Value::Float(_)) => quote!(#number),
            (Value::Text(text), Value::Text(_)) if self.place == Place::State => quote!(&#text),
            (Value::Text(text), Value::Text(_)) => quote!(#text),
            (&Value::Colour(colour), Value::Colour(_)) => colour_tokens(colour),
            (Value::Choice(own, place), Value::Choice(declared, _)) if own == declared => {
                let (name, variants) = scope.enums.find(declared)?;
                let variant = &variants[*place];
                match self.place {
                    Place::Table => quote!(::core::option::Option::Some(#name::#variant)),
                    _ => quote!(#name::#variant),
                }
            }
            (Value::Object(id), Value::Object(_)) => {
                match scope.targets.get(id).filter(|_| *id != 0) {
                    Some(target) => quote!(::core::option::Option::Some(&#target)),
                    None => none,
                }
            }
            (own, other) => {
                return Err(format!(
                    "the property {key:?} is {} here and {} elsewhere; give it one type throughout",
                    type_in_tiled(own),
                    type_in_tiled(other)
                ));
            }
        })
    }
}

fn type_in_tiled(value: &Value) -> String {
    match value {
        Value::Bool(_) => "a bool".into(),
        Value::Int(_) => "an int".into(),
        Value::Float(_) => "a float".into(),
        Value::Text(_) => "a string".into(),
        Value::Colour(_) => "a color".into(),
        Value::Choice(declared, _) => format!("the enum {:?}", declared.name),
        Value::Object(_) => "an object".into(),
    }
}
