//! Custom properties.

use std::collections::BTreeMap;

use super::document::Element;
use crate::Result;

/// Custom properties, by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// Any other type, such as a `string` or a `float`: its name.
    Other(String),
}

pub(super) fn of(owner: &Element) -> Result<Properties> {
    let read = |property: &Element| {
        let value = match property.get("type").unwrap_or("string") {
            "bool" => Value::Bool(property.number("value")?.unwrap_or(false)),
            "int" => Value::Int(property.number("value")?.unwrap_or(0)),
            other => Value::Other(other.to_owned()),
        };
        Ok((property.get("name").unwrap_or_default().to_owned(), value))
    };
    owner
        .all("properties")
        .flat_map(|list| list.all("property"))
        .map(read)
        .collect()
}
