//! A Tiled file as a tree of elements in the shape of its XML form, whichever form it was saved in.

mod json;
mod xml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;

use crate::{Error, Result, Rgb};

/// The deepest that elements may nest.
const MAX_DEPTH: usize = 64;
/// The most elements in a file.
const MAX_ELEMENTS: usize = 1 << 18;
/// The most attributes of XML, or values of JSON: 32 layers of the largest level.
const MAX_VALUES: usize = 1 << 20;
/// The farthest that anything may be from the origin, in pixels: a record's position is an `i16`.
pub(super) const MAX_DISTANCE: i32 = i16::MAX as i32;

#[derive(Clone, Debug)]
pub(super) struct Element {
    pub name: String,
    pub attributes: BTreeMap<String, String>,
    pub children: Vec<Element>,
    pub text: String,
    pub file: Rc<Path>,
    /// The layers, objects and tiles that it is in, for errors.
    trail: Rc<str>,
}

/// What a Tiled file says that it is, such as `map`.
pub(crate) fn root_name(path: &Path, bytes: &[u8]) -> Result<String> {
    Ok(Element::parse(path, bytes)?.name)
}

impl Element {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Element> {
        let file = Rc::from(path);
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let root = match text.trim_ascii_start() {
            // Its names become Rust's, and those of other files.
            _ if is_garbled => Err("it is not text in UTF-8".to_owned()),
            text if text.starts_with('<') => xml::parse(text, &file),
            text if text.starts_with(['{', '[']) => json::parse(text, &file),
            "" => Err("it is empty".to_owned()),
            _ => Err("it is neither XML nor JSON".to_owned()),
        };
        let mut root = root.map_err(|cause| {
            Error::new(
                path,
                format!("cannot read this as a Tiled file: {cause}; save it again from Tiled"),
            )
        })?;
        root.lay_trail(&Rc::from(""));
        Ok(root)
    }

    fn new(name: &str, file: &Rc<Path>) -> Element {
        Element {
            name: name.to_owned(),
            attributes: BTreeMap::new(),
            children: Vec::new(),
            text: String::new(),
            file: Rc::clone(file),
            trail: Rc::from(""),
        }
    }

    fn lay_trail(&mut self, outer: &Rc<str>) {
        let name: String = self
            .get("name")
            .unwrap_or_default()
            .chars()
            .take(60)
            .collect();
        let step = match (self.name.as_str(), self.get("id")) {
            ("layer" | "objectgroup" | "imagelayer", _) if !name.is_empty() => {
                format!("layer {name:?}: ")
            }
            ("propertytype" | "objecttype", _) => format!("class {name:?}: "),
            ("group", _) => format!("group {name:?}: "),
            ("tileset", _) if !name.is_empty() => format!("tile set {name:?}: "),
            ("property", _) => format!("property {name:?}: "),
            ("object", Some(id)) if !name.is_empty() => format!("object {id:.10} {name:?}: "),
            ("object" | "tile", Some(id)) => format!("{} {id:.10}: ", self.name),
            _ => String::new(),
        };
        self.trail = if step.is_empty() {
            Rc::clone(outer)
        } else {
            format!("{outer}{step}").into()
        };
        for child in &mut self.children {
            child.lay_trail(&self.trail);
        }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(&self.file, format!("{}{message}", self.trail))
    }

    /// An attribute that is there and not empty.
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes
            .get(attribute)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    pub fn number<T: FromStr>(&self, attribute: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let message =
                format!("`{attribute}` is {text:?}, which is not a number that it can be");
            text.trim().parse().map_err(|_| self.error(message))
        };
        self.get(attribute).map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, attribute: &str) -> Result<T> {
        let missing = || {
            self.error(format!(
                "`{attribute}` is missing; save the file again from Tiled"
            ))
        };
        self.number(attribute)?.ok_or_else(missing)
    }

    /// A distance to the nearest pixel, or 0 if it is not given.
    pub fn pixels(&self, attribute: &str) -> Result<i32> {
        let value = self.number::<f64>(attribute)?.unwrap_or(0.0).round();
        if value.abs() <= f64::from(MAX_DISTANCE) {
            return Ok(value as i32);
        }
        Err(self.error(format!(
            "`{attribute}` is {value}, and the limit is {MAX_DISTANCE} pixels either way"
        )))
    }

    /// A colour, written as `#RRGGBB` or `#AARRGGBB`; `None` if it is not given or is clear.
    pub fn colour(&self, attribute: &str) -> Result<Option<Rgb>> {
        let Some(text) = self.get(attribute) else {
            return Ok(None);
        };
        let digits = text.trim().trim_start_matches('#');
        match (
            digits.len(),
            u32::from_str_radix(digits, 16).map(u32::to_be_bytes),
        ) {
            (6, Ok([_, rgb @ ..])) => Ok(Some(rgb)),
            (8, Ok([alpha, rgb @ ..])) => Ok((alpha != 0).then_some(rgb)),
            _ => Err(self.error(format!(
                "`{attribute}` is {text:?}; write a colour as #RRGGBB"
            ))),
        }
    }

    /// Whether a layer or object is itself neither hidden nor wholly transparent.
    pub fn is_visible(&self) -> Result<bool> {
        let is_hidden = matches!(self.get("visible"), Some("0" | "false"));
        Ok(!is_hidden && self.number::<f64>("opacity")? != Some(0.0))
    }

    /// Its custom properties, or a class's members.
    pub fn properties(&self) -> impl Iterator<Item = &Element> {
        self.all("properties").flat_map(|list| list.all("property"))
    }

    /// Refuses a setting that the CPC cannot show, unless it has its plain value.
    pub fn refuse_unless(&self, attribute: &str, plain: f64, what: &str) -> Result<()> {
        match self.number::<f64>(attribute)? {
            Some(value) if value != plain => Err(self.error(format!(
                "{what} of {value} cannot be shown on a CPC; set it to {plain}"
            ))),
            _ => Ok(()),
        }
    }

    /// Tiled has called this both `type` and `class`.
    pub fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type"))
    }

    /// The file that an attribute names. Backslashes count as slashes.
    pub fn path(&self, attribute: &str) -> Option<PathBuf> {
        Some(
            self.file
                .parent()?
                .join(self.get(attribute)?.replace('\\', "/")),
        )
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }
}

/// Counts one more element at this depth.
fn check_limits(count: &mut usize, depth: usize) -> std::result::Result<(), String> {
    *count += 1;
    if depth >= MAX_DEPTH || *count > MAX_ELEMENTS {
        return Err(format!(
            "it passes the limit of {MAX_ELEMENTS} elements nested {MAX_DEPTH} deep"
        ));
    }
    Ok(())
}

fn check_values(count: usize) -> std::result::Result<(), String> {
    if count > MAX_VALUES {
        return Err(format!("it passes the limit of {MAX_VALUES} values"));
    }
    Ok(())
}
