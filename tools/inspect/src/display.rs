//! Values as `{:?}` writes them.

use std::fmt::Write;

use rustrad_z80::debug::{Scalar, Shape};

use crate::children::label;
use crate::value::{Value, cut};
use crate::{View, flags, names};

const GONE: &str = "<gone>";
/// After so many bytes, or so deep, the rest is `..`.
const LONGEST: usize = 400;
const DEEPEST: usize = 12;

struct Printer<'v, 'a> {
    view: &'v View<'a>,
    text: String,
    depth: usize,
}

impl View<'_> {
    /// A value as `{:?}` would write it, with `<gone>` for what is gone and `..` for what is too
    /// much. A `Cell` and its like are written as what they hold.
    pub fn display(&self, value: &Value) -> String {
        let mut printer = Printer {
            view: self,
            text: String::new(),
            depth: 0,
        };
        printer.value(value);
        printer.text
    }
}

impl Printer<'_, '_> {
    fn value(&mut self, value: &Value) {
        if self.depth == DEEPEST {
            return self.text.push_str("..");
        }
        self.depth += 1;
        if self.known(value).is_none() {
            self.text += GONE;
        }
        self.depth -= 1;
    }

    /// Writes nothing if it gives `None`.
    fn known(&mut self, whole: &Value) -> Option<()> {
        let view = self.view;
        let value = &view.unwrapped(whole);
        let (ty, size) = (view.type_of(value), view.size(value));
        if size > 0 && view.bytes(value).iter().all(Option::is_none) {
            return None;
        }
        if view.is_string(whole) && value.count.is_some() {
            return self.string(value);
        }
        if let Some((element, count)) = view.elements(value) {
            let elements = (0..count).map(|at| ("", view.element(value, element, at)));
            self.list(["[", "]"], elements);
            return Some(());
        }
        match &ty.shape {
            _ if view.is_pointer(value) => self.pointer(value)?,
            _ if ty.name == flags::TYPE => {
                self.text += &flags::text((*view.bytes(value).first()?)?)
            }
            Shape::Scalar(_) if size == 0 => self.text += &ty.name,
            &Shape::Scalar(scalar) => self.scalar(scalar, value)?,
            Shape::Names(_, names) => {
                let bits = view.bits(value)?;
                let name = names.iter().find(|it| cut(it.1, size) == bits);
                self.text += &name.map_or(format!("<invalid: {bits}>"), |it| it.0.clone());
            }
            Shape::Variants(tag, _) => match view.variant(value) {
                Some((name, fields)) => self.record(name, &fields),
                None => {
                    _ = write!(
                        self.text,
                        "<invalid: {}>",
                        view.bits(&view.field(value, tag.as_ref()?))?
                    )
                }
            },
            Shape::Struct(..) | Shape::Union(_) if ty.name.starts_with('(') => {
                self.record("", value)
            }
            _ => self.record(&names::short(&names::plain(&ty.name)), value),
        }
        Some(())
    }

    fn scalar(&mut self, scalar: Scalar, value: &Value) -> Option<()> {
        let bits = self.view.bits(value)?;
        let letter = char::from_u32(bits as u32);
        _ = match (scalar, self.view.size(value)) {
            (Scalar::Unsigned, _) => write!(self.text, "{bits}"),
            (Scalar::Signed, _) => write!(self.text, "{}", self.view.number(value)?),
            (Scalar::Bool, _) if bits < 2 => write!(self.text, "{}", bits == 1),
            (Scalar::Char, _) if letter.is_some() => write!(self.text, "{:?}", letter?),
            (Scalar::Float, 4) => write!(self.text, "{:?}", f32::from_bits(bits as u32)),
            (Scalar::Float, 8) => write!(self.text, "{:?}", f64::from_bits(bits as u64)),
            _ => write!(self.text, "<invalid: {bits}>"),
        };
        Some(())
    }

    fn string(&mut self, value: &Value) -> Option<()> {
        let bytes = self.view.bytes(value).into_iter().take(LONGEST);
        let bytes = bytes.collect::<Option<Vec<_>>>()?;
        let more = if self.view.size(value) > LONGEST {
            ".."
        } else {
            ""
        };
        write!(self.text, "{:?}{more}", String::from_utf8_lossy(&bytes)).ok()
    }

    fn pointer(&mut self, value: &Value) -> Option<()> {
        let view = self.view;
        let thin = view
            .named(value, "data_ptr")
            .or_else(|| view.named(value, "pointer"));
        let cpu = view.bits(thin.as_ref().unwrap_or(value))? as u16;
        let is_raw = view.type_of(value).name.starts_with('*');
        let Some(target) = view.target(value).filter(|_| !is_raw) else {
            return write!(self.text, "&{cpu:04X}").ok();
        };
        if let Shape::Opaque = view.type_of(&target.value).shape {
            let name = view.memory.function(value.map, cpu);
            let name = name
                .strip_prefix("crossing to ")
                .and_then(|it| it.rsplit_once(" #"))
                .map_or(name, |it| it.0);
            return write!(self.text, "{}", format!("&{cpu:04X} {name}").trim_end()).ok();
        }
        match target.is_text {
            true => self.string(&target.value)?,
            false => self.value(&target.value),
        }
        Some(())
    }

    fn record(&mut self, name: &str, value: &Value) {
        let (view, fields) = (self.view, self.view.fields(value));
        let is_tuple = fields.iter().all(|it| label(it) != it.name);
        let brackets = match (name, fields.len()) {
            ("", 1) => ["(", ",)"],
            ("", _) => ["(", ")"],
            (_, 0) => ["", ""],
            _ if is_tuple => ["(", ")"],
            _ => [" { ", " }"],
        };
        self.text += name;
        let named = fields.iter().map(|it| {
            (
                if is_tuple { "" } else { it.name.as_str() },
                view.field(value, it),
            )
        });
        self.list(brackets, named);
    }

    fn list<'n>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = (&'n str, Value)>,
    ) {
        self.text += open;
        for (at, (name, value)) in items.enumerate() {
            self.text += if at > 0 { ", " } else { "" };
            if self.text.len() > LONGEST {
                self.text += "..";
                break;
            }
            if !name.is_empty() {
                _ = write!(self.text, "{name}: ");
            }
            self.value(&value);
        }
        self.text += close;
    }
}
