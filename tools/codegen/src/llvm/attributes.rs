//! The attributes of parameters, results and functions.

use super::cursor::Cursor;
use super::{Result, Type, vocabulary};

/// The attributes that matter to the back end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes {
    /// The first value and the one after the last; it may wrap round.
    pub range: Option<(u128, u128)>,
    /// The value is neither undefined nor poison.
    pub defined: bool,
    /// The callee gets its own copy of what the pointer points to.
    pub by_value: Option<Type>,
    pub align: Option<u32>,
    pub no_alias: bool,
    pub cold: bool,
    pub never_inlined: bool,
    /// The function writes no memory.
    pub read_only: bool,
}

impl Cursor<'_, '_> {
    /// The attributes, linkage and so on before a type.
    pub fn attributes_before_type(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        while !self.at_type() && self.attribute(&mut attributes)? {}
        Ok(attributes)
    }

    /// The attributes between a type and a value.
    pub fn attributes_before_value(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        while (self.at_keyword() || self.peek() == Some(b'"')) && self.attribute(&mut attributes)? {
        }
        Ok(attributes)
    }

    /// Takes one attribute, if one comes next.
    pub fn attribute(&mut self, attributes: &mut Attributes) -> Result<bool> {
        if self.peek() == Some(b'"') {
            let key = self.string()?;
            if !vocabulary::is_idle_key(key) {
                return Err(vocabulary::unknown("attribute", key));
            }
            if self.eat("=") {
                self.string()?;
            }
            return Ok(true);
        }
        let word = self.word();
        if word.is_empty() {
            return Ok(false);
        }
        match (word, self.parentheses()?) {
            ("noundef", _) => attributes.defined = true,
            ("noalias", _) => attributes.no_alias = true,
            ("cold" | "minsize" | "optsize", _) => attributes.cold = true,
            ("noinline", _) => attributes.never_inlined = true,
            ("align", None) => attributes.align = Some(self.count()?),
            ("byval", Some(inside)) => attributes.by_value = Some(self.over(inside).ty()?),
            ("memory", Some(inside)) => attributes.read_only = !inside.contains("write"),
            ("range", Some(inside)) => attributes.range = self.over(inside).range().ok(),
            _ if vocabulary::is_idle_attribute(word) => {}
            _ => return Err(vocabulary::unknown("attribute", word)),
        }
        Ok(true)
    }

    /// Takes an attribute or a numbered group of them, if one comes next.
    pub fn attribute_or_group(&mut self, attributes: &mut Attributes) -> Result<bool> {
        if !self.eat("#") {
            return self.attribute(attributes);
        }
        let number = self.count()?;
        let mut group = self.over(self.source.attribute_group(number));
        while group.attribute(attributes)? {}
        group.eat("}");
        group.end()?;
        Ok(true)
    }

    fn range(&mut self) -> Result<(u128, u128)> {
        self.ty()?;
        let first = self.integer()?;
        self.expect(",")?;
        Ok((first, self.integer()?))
    }
}
