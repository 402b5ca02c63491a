//! Turns a custom property into a typed Rust value.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use rustrad_assets::tiled::Value;

use super::names::{Case, Names};

const INTEGERS: [(&str, i32, i32); 4] = [
    ("u8", 0, 255),
    ("i8", -128, 127),
    ("u16", 0, 65_535),
    ("i16", -32_768, 32_767),
];

pub struct Property<'a> {
    /// Its whole name in Tiled.
    pub key: &'a str,
    pub name: Ident,
    pub rust_type: Ident,
    /// `None` for a `bool`.
    range: Option<(i32, i32)>,
}

impl<'a> Property<'a> {
    /// An `int` is a `u8`, unless its name ends with another type, as in `speed: i8`.
    pub fn new(
        key: &'a str,
        example: &Value,
        case: Case,
        names: &mut Names,
    ) -> Result<Property<'a>, String> {
        let (name, suffix) = key
            .split_once(':')
            .map_or((key, None), |(name, suffix)| (name, Some(suffix.trim())));
        let (rust_type, range) = match (example, suffix) {
            (Value::Bool(_), None | Some("bool")) => ("bool", None),
            (Value::Int(_), _) => {
                let integer = INTEGERS
                    .iter()
                    .find(|integer| integer.0 == suffix.unwrap_or("u8"));
                let &(rust_type, lowest, highest) =
                    integer.ok_or_else(|| format!("the property {key:?} must end in `: u8`, `: i8`, `: u16` or `: i16`, or have no colon"))?;
                (rust_type, Some((lowest, highest)))
            }
            (Value::Other(kind), _) => {
                return Err(format!(
                    "the property {key:?} is a {kind:?}; make it an int or a bool, or remove it"
                ));
            }
            _ => {
                return Err(format!(
                    "the property {key:?} is a bool; take the type out of its name"
                ));
            }
        };
        Ok(Property {
            key,
            name: names.add(name, case)?,
            rust_type: format_ident!("{rust_type}"),
            range,
        })
    }

    /// Where it is not set it is `false` or 0.
    pub fn value(&self, value: Option<&Value>) -> Result<TokenStream, String> {
        let Property { key, rust_type, .. } = self;
        match (value, self.range) {
            (None, None) => Ok(quote!(false)),
            (None, Some(_)) => Ok(quote!(0)),
            (Some(Value::Bool(set)), None) => Ok(quote!(#set)),
            (Some(&Value::Int(number)), Some((lowest, highest)))
                if (lowest..=highest).contains(&number) =>
            {
                Ok(Literal::i32_unsuffixed(number).into_token_stream())
            }
            (Some(Value::Int(number)), Some(_)) => Err(format!(
                "the property {key:?} is {number}, which does not fit `{rust_type}`; end its name with a type that it fits, such as `: i16`"
            )),
            _ => Err(format!(
                "the property {key:?} is a `{rust_type}` elsewhere; give it one type throughout"
            )),
        }
    }
}
