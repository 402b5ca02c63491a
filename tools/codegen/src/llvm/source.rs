//! The index of a module's text, and its variables.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, split_name, text_of};
use super::{Result, Type, Typed, Value, vocabulary};

/// The text of one module, with each of its items found.
#[derive(Debug, Default)]
pub struct Source<'a> {
    items: FxHashMap<&'a str, Item<'a>>,
    types: FxHashMap<&'a str, &'a str>,
    parsed_types: RefCell<FxHashMap<&'a str, Type>>,
    attribute_groups: FxHashMap<u32, &'a str>,
    pub(super) nodes: FxHashMap<u32, &'a str>,
    /// The lines of global assembly.
    pub asm: Vec<String>,
}

/// The text of something that has an `@` name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    Function {
        header: &'a str,
        body: &'a str,
    },
    Declaration {
        header: &'a str,
    },
    /// What follows the `=` of a variable, a constant or an alias.
    Variable(&'a str),
}

#[derive(Clone, Debug)]
pub struct Variable<'a> {
    /// `None` if it is defined elsewhere.
    pub contents: Option<Typed<'a>>,
    /// Another name for the address in `contents`.
    pub alias: bool,
    pub constant: bool,
    /// Made by the compiler, with a name that means nothing.
    pub private: bool,
    pub align: u32,
    pub section: Option<String>,
}

impl<'a> Source<'a> {
    pub fn index(text: &'a str) -> Result<Self> {
        let mut source = Self::default();
        let mut rest = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        while !rest.is_empty() {
            let start = text.len() - rest.len();
            let line;
            (line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            if let Err(cause) = source.add(line.trim_ascii(), &mut rest) {
                let number = text[..start].matches('\n').count() + 1;
                return Err(format!("line {number}: {cause}"));
            }
        }
        Ok(source)
    }

    /// Notes the item that starts on `line`. A function takes its body from `rest`.
    fn add(&mut self, line: &'a str, rest: &mut &'a str) -> Result<()> {
        let malformed = || Cursor::new(&Self::default(), line).expected("an item of LLVM IR");
        let definition = |text: &'a str| {
            let (name, rest) = split_name(text)?;
            Some((name, rest.trim_ascii_start().strip_prefix('=')?))
        };
        let function_name = |header: &'a str| Some(split_name(header.split_once('@')?.1)?.0);
        if let Some(text) = line.strip_prefix('!') {
            let (name, text) = definition(text).ok_or_else(malformed)?;
            if let Ok(number) = name.parse() {
                self.nodes.insert(number, text);
            }
        } else if let Some(text) = line.strip_prefix('@') {
            let (name, text) = definition(text).ok_or_else(malformed)?;
            self.items.insert(name, Item::Variable(text));
        } else if let Some(text) = line.strip_prefix('%') {
            let (name, text) = definition(text).ok_or_else(malformed)?;
            let text = text.trim_ascii_start().strip_prefix("type");
            self.types.insert(name, text.ok_or_else(malformed)?);
        } else if let Some(header) = line.strip_prefix("define ") {
            let name = function_name(header).ok_or_else(malformed)?;
            let body;
            (body, *rest) = rest.split_once("\n}").ok_or("the function has no end")?;
            self.items.insert(name, Item::Function { header, body });
        } else if let Some(header) = line.strip_prefix("declare ") {
            let name = function_name(header).ok_or_else(malformed)?;
            self.items.insert(name, Item::Declaration { header });
        } else if let Some(text) = line.strip_prefix("attributes #") {
            let (name, text) = definition(text).ok_or_else(malformed)?;
            let number = name.parse().map_err(|_| malformed())?;
            let text = text.trim_ascii_start().trim_start_matches('{');
            self.attribute_groups.insert(number, text);
        } else if let Some(text) = line.strip_prefix("module asm ") {
            let line = text_of(split_name(text).ok_or_else(malformed)?.0);
            self.asm.push(line);
        } else if let Some(layout) = line.strip_prefix("target datalayout") {
            if !vocabulary::is_our_layout(layout.split('"').nth(1).unwrap_or_default()) {
                return Err("the IR is not for `avr-none`; build it with `cargo cpc`".to_owned());
            }
        } else if !(line.is_empty()
            || line.starts_with([';', '$'])
            || line.starts_with("target ")
            || line.starts_with("source_filename"))
        {
            return Err(malformed());
        }
        Ok(())
    }

    /// An item, and its name as the text holds it.
    pub fn item(&self, name: &str) -> Option<(&'a str, Item<'a>)> {
        let (name, item) = self.items.get_key_value(name)?;
        Some((name, *item))
    }

    /// The text of each function's body, in no order.
    pub fn bodies(&self) -> impl Iterator<Item = &'a str> {
        self.items.values().filter_map(|it| match *it {
            Item::Function { body, .. } => Some(body),
            _ => None,
        })
    }

    pub(super) fn named_type(
        &self,
        name: &'a str,
        parse: impl FnOnce(&'a str) -> Result<Type>,
    ) -> Result<Type> {
        if let Some(ty) = self.parsed_types.borrow().get(name) {
            return Ok(ty.clone());
        }
        let text = self.types.get(name);
        let ty = parse(text.ok_or_else(|| format!("the type `%{name}` is not defined"))?)?;
        self.parsed_types.borrow_mut().insert(name, ty.clone());
        Ok(ty)
    }

    pub(super) fn attribute_group(&self, number: u32) -> &'a str {
        self.attribute_groups.get(&number).unwrap_or(&"")
    }

    /// The text of a metadata node, which is empty if there is none.
    pub(super) fn node(&self, number: u32) -> &'a str {
        self.nodes.get(&number).unwrap_or(&"")
    }

    /// Parses the text of an [`Item::Variable`].
    pub fn variable(&self, text: &'a str) -> Result<Variable<'a>> {
        let mut cursor = Cursor::new(self, text);
        let (mut external, mut private) = (false, false);
        let kind = loop {
            match cursor.word() {
                "" => return Err(cursor.expected("`global`, `constant` or `alias`")),
                kind @ ("global" | "constant" | "alias") => break kind,
                "external" | "extern_weak" => external = true,
                "private" => private = true,
                word if vocabulary::is_linkage(word) => drop(cursor.parentheses()?),
                word => return Err(vocabulary::unknown("attribute", word)),
            }
        };
        let ty = cursor.ty()?;
        let contents = if kind == "alias" {
            cursor.parentheses()?;
            cursor.expect(",")?;
            if cursor.at_type() {
                cursor.ty()?;
            }
            Some(cursor.value(Type::Pointer)?)
        } else {
            (!external).then(|| cursor.value(ty)).transpose()?
        };
        let mut variable = Variable {
            contents,
            alias: kind == "alias",
            constant: kind == "constant",
            private,
            align: 1,
            section: None,
        };
        while cursor.eat(",") {
            match cursor.word() {
                "align" => variable.align = cursor.count()?,
                "section" => variable.section = Some(text_of(cursor.string()?)),
                "" => drop(cursor.attachment()?),
                word if vocabulary::is_linkage(word) => drop(cursor.parentheses()?),
                word => return Err(vocabulary::unknown("attribute", word)),
            }
        }
        cursor.end()?;
        Ok(variable)
    }

    /// The names in `llvm.used` and `llvm.compiler.used`.
    pub fn used(&self) -> Result<Vec<&'a str>> {
        let mut names = Vec::new();
        for list in ["llvm.used", "llvm.compiler.used"] {
            let Some((_, Item::Variable(text))) = self.item(list) else {
                continue;
            };
            let contents = self.variable(text)?.contents.map(|it| it.value);
            if let Some(Value::Aggregate(members)) = contents {
                names.extend(members.iter().filter_map(|member| match member.value {
                    Value::Global(name) => Some(name),
                    _ => None,
                }));
            }
        }
        Ok(names)
    }
}
