//! Expressions that name a place: `ships[2].position.0`, `*count`, `game::SCORE`.

use crate::children::label;
use crate::value::{DEEPEST, Value};
use crate::{Error, View};

const FORMS: &str =
    "write a variable or a static, and then `.field` or `[index]`; `*` before it follows a pointer";

fn split_word(text: &str) -> (&str, &str) {
    let is_other = |it: char| !(it.is_alphanumeric() || it == '_' || it == ':');
    let (word, rest) = text.split_at(text.find(is_other).unwrap_or(text.len()));
    (word, rest.trim_start())
}

impl View<'_> {
    /// The value that an expression names in one of the [`frames`](Self::frames). Fields and
    /// elements are found through references, as in Rust, and an index may be a variable.
    ///
    /// # Errors
    /// If it cannot be read, names nothing, or leads through something that is gone.
    pub fn evaluate(&self, frame: usize, text: &str) -> Result<Value, Error> {
        match self.expression(frame, text.trim(), 0)? {
            (value, "") => Ok(value),
            (_, rest) => Err(Error(format!("cannot read `{rest}`; {FORMS}"))),
        }
    }

    fn expression<'t>(
        &self,
        frame: usize,
        text: &'t str,
        depth: usize,
    ) -> Result<(Value, &'t str), Error> {
        if depth == DEEPEST {
            return Err(Error(format!(
                "the expression nests more than {DEEPEST} deep"
            )));
        }
        let inner = |text: &'t str| self.expression(frame, text.trim_start(), depth + 1);
        let closed = |rest: &'t str, bracket: char| {
            let rest = rest.strip_prefix(bracket).map(str::trim_start);
            rest.ok_or_else(|| Error(format!("`{text}` lacks a `{bracket}`")))
        };
        let (mut value, mut rest) = if let Some(operand) = text.strip_prefix('*') {
            let (pointer, rest) = inner(operand)?;
            return Ok((
                self.dereference(&pointer, &operand[..operand.len() - rest.len()])?,
                rest,
            ));
        } else if let Some(within) = text.strip_prefix('(') {
            let (value, rest) = inner(within)?;
            (value, closed(rest, ')')?)
        } else {
            let (name, rest) = split_word(text);
            (self.lookup(frame, name, text)?, rest)
        };
        while rest.starts_with(['.', '[']) {
            let so_far = text[..text.len() - rest.len()].trim_end();
            let whole = self.reached(&value, so_far)?;
            let (word, after) = split_word(rest[1..].trim_start());
            if rest.starts_with('.') {
                (value, rest) = (self.member(&whole, word, so_far)?, after);
                continue;
            }
            let (index, after) = match word.parse() {
                Ok(number) => (Some(number), after),
                Err(_) => inner(&rest[1..]).map(|(index, after)| (self.number(&index), after))?,
            };
            (value, rest) = (self.indexed(&whole, index, so_far)?, closed(after, ']')?);
        }
        Ok((value, rest))
    }

    fn lookup(&self, frame: usize, name: &str, text: &str) -> Result<Value, Error> {
        if name.is_empty() {
            return Err(Error(format!("cannot read `{text}`; {FORMS}")));
        }
        let local = self.variables_where(frame, |it| it.name == name).pop();
        let value = local.map(|it| it.value).or_else(|| self.find_static(name));
        value.ok_or_else(|| Error(format!("there is no variable or static `{name}` here")))
    }

    fn dereference(&self, pointer: &Value, text: &str) -> Result<Value, Error> {
        let pointer = self.unwrapped(pointer);
        if !self.is_pointer(&pointer) {
            return Err(Error(format!(
                "`{text}` is no pointer, but `{}`",
                self.type_name(&pointer)
            )));
        }
        let target = self.target(&pointer).map(|it| it.value);
        target.ok_or_else(|| Error(format!("`{text}` is gone here")))
    }

    /// What is left when all references and wrappers have been gone through.
    fn reached(&self, value: &Value, text: &str) -> Result<Value, Error> {
        let mut value = self.unwrapped(value);
        for _ in 0..DEEPEST {
            if !self.is_pointer(&value) {
                break;
            }
            value = self.unwrapped(&self.dereference(&value, text)?);
        }
        Ok(value)
    }

    fn member(&self, value: &Value, name: &str, text: &str) -> Result<Value, Error> {
        let holder = self.variant(value).map_or(value.clone(), |it| it.1);
        let fields = self.fields(&holder);
        let field = fields.iter().find(|it| label(it) == name);
        field.map(|it| self.field(&holder, it)).ok_or_else(|| {
            let names = Vec::from_iter(fields.iter().map(label)).join(", ");
            Error(match fields {
                [] if !self.is_available(value) => format!("`{text}` is gone here"),
                [] => format!("`{text}` has no fields: it is {}", self.display(value)),
                _ => format!("`{text}` has no field `{name}`; it has {names}"),
            })
        })
    }

    fn indexed(&self, value: &Value, index: Option<i128>, text: &str) -> Result<Value, Error> {
        let Some((ty, count)) = self.elements(value) else {
            return Err(Error(format!(
                "`{text}` has no elements: it is `{}`",
                self.type_name(value)
            )));
        };
        let index = index
            .ok_or_else(|| Error(format!("the index of `{text}` is gone, or is no number")))?;
        let at = usize::try_from(index).ok().filter(|&it| it < count);
        let at = at.ok_or_else(|| {
            Error(format!(
                "`{text}` has {count} elements, and none at {index}"
            ))
        })?;
        Ok(self.element(value, ty, at))
    }
}
