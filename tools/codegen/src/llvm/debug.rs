//! Debug records, and the metadata of variables and scopes. What is malformed is absent.

use std::ops::Range;

use super::cursor::{Cursor, split_name, text_of};
use super::metadata::{DEEPEST_SCOPE, field, number};
use super::{Call, Instruction, Item, Source, Target, Typed};
use crate::sort::Sort;

/// A `#dbg_value` or a `#dbg_declare`.
pub struct Record<'a> {
    /// Its expression gives the variable's address.
    pub is_declaration: bool,
    /// Empty if they cannot be read.
    pub arguments: Vec<Typed<'a>>,
    pub variable: u32,
    pub expression: Vec<&'a str>,
    pub inlined_at: Option<u32>,
}

/// A `DILocalVariable` or a `DIGlobalVariable`.
pub struct Declaration {
    pub name: String,
    pub scope: Option<u32>,
    pub ty: u32,
    pub line: u32,
    /// Counted from 1.
    pub argument: Option<u32>,
}

/// What LLVM knows of a function's use of the memory behind a parameter.
pub struct Pointee {
    pub is_unread: bool,
    pub is_unwritten: bool,
    /// These bytes are set before they are read.
    pub initialised: Vec<Range<u16>>,
}

/// The words of the first `DIExpression` in a text.
fn expression(text: &str) -> Option<Vec<&str>> {
    let words = text.split_once("!DIExpression(")?.1.split_once(')')?.0;
    Some(words.split(", ").filter(|it| !it.is_empty()).collect())
}

/// The first byte and the size that an expression is about, if not all. The rest of it goes with them.
pub fn fragment<'e, 'a>(expression: &'e [&'a str]) -> (Option<(u16, u16)>, &'e [&'a str]) {
    match expression {
        [rest @ .., "DW_OP_LLVM_fragment", offset, size] => {
            let bytes = |bits: &str| bits.parse().map_or(0, |bits: u32| bits.div_ceil(8) as u16);
            (Some((bytes(offset), bytes(size))), rest)
        }
        _ => (None, expression),
    }
}

impl<'a> Source<'a> {
    /// The records that come just before an instruction.
    pub fn records(&self, instruction: &Instruction<'a>) -> Vec<Record<'a>> {
        let lines = instruction.records.lines().map(str::trim_ascii);
        lines.filter_map(|line| self.record(line)).collect()
    }

    fn record(&self, line: &'a str) -> Option<Record<'a>> {
        let (kind, rest) = line.strip_suffix(')')?.split_once('(')?;
        let (arguments, variable) = rest.split_once(", !DIExpression(")?.0.rsplit_once(", !")?;
        let mut cursor = Cursor::new(self, arguments);
        let arguments = match cursor.eat("!DIArgList(") {
            true => cursor.list(")", Cursor::typed),
            false => cursor.typed().map(|it| vec![it]),
        };
        Some(Record {
            is_declaration: kind == "#dbg_declare",
            arguments: arguments.unwrap_or_default(),
            variable: variable.parse().ok()?,
            expression: expression(rest)?,
            inlined_at: self
                .location(rest.rsplit_once(", !")?.1.parse().ok()?)?
                .inlined_at,
        })
    }

    /// `None` for one without a name, such as an argument that is a pattern.
    pub fn declaration(&self, id: u32) -> Option<Declaration> {
        let node = Some(self.node(id)).filter(|it| it.contains("Variable("))?;
        Some(Declaration {
            name: text_of(field(node, "name")?),
            scope: number(node, "scope"),
            ty: number(node, "type")?,
            line: number(node, "line").unwrap_or(0),
            argument: number(node, "arg"),
        })
    }

    /// The line and the column at which a scope starts.
    pub fn start_of(&self, scope: u32) -> (u32, u32) {
        let part = |name| number(self.node(scope), name).unwrap_or(0);
        (part("line"), part("column"))
    }

    /// The symbol that rustc gave the function of a `DISubprogram`.
    pub fn symbol_of(&self, function: u32) -> Option<&'a str> {
        let node = self.node(function);
        field(node, "linkageName").or(field(node, "name"))
    }

    /// A scope and those round it, as far as its function.
    pub fn scopes(&self, scope: u32) -> Vec<u32> {
        let outwards = |&id: &u32| {
            let node = Some(self.node(id)).filter(|it| !it.contains("!DISubprogram("))?;
            number(node, "scope")
        };
        std::iter::successors(Some(scope), outwards)
            .take(DEEPEST_SCOPE)
            .collect()
    }

    /// The members of the list that a node has as `name`.
    pub fn members(&self, id: u32, name: &str) -> Vec<u32> {
        self.list(number(self.node(id), name))
    }

    /// The members of a node that is a list of others.
    pub fn list(&self, id: Option<u32>) -> Vec<u32> {
        let members = id.map_or("", |it| self.node(it)).split(['{', ',', '}']);
        members
            .filter_map(|it| it.trim_ascii().strip_prefix('!')?.parse().ok())
            .collect()
    }

    /// The name of a node, after those of the modules and types that it is in.
    pub fn path(&self, id: u32) -> String {
        let outwards = std::iter::successors(Some(id), |&id| number(self.node(id), "scope"));
        let names = outwards
            .take(DEEPEST_SCOPE)
            .filter_map(|id| field(self.node(id), "name"));
        let mut names = Vec::from_iter(names);
        names.reverse();
        text_of(&names.join("::"))
    }

    /// What a function does behind each of its parameters.
    pub fn pointees(&self, function: &str) -> Vec<Pointee> {
        let Some((_, Item::Function { header, .. })) = self.item(function) else {
            return Vec::new();
        };
        let list = header.split_once('@').and_then(|it| split_name(it.1));
        let one = |parameter: &str| {
            let ranges = parameter
                .split_once("initializes((")
                .and_then(|it| it.1.split_once("))"));
            let ranges = ranges.into_iter().flat_map(|it| it.0.split("), ("));
            let range = |it: &str| {
                let (start, end) = it.split_once(", ")?;
                Some(start.parse().ok()?..end.parse().ok()?)
            };
            Pointee {
                is_unread: parameter.contains(" writeonly ") || parameter.contains(" readnone "),
                is_unwritten: parameter.contains(" readonly ") || parameter.contains(" readnone "),
                initialised: ranges.filter_map(range).collect(),
            }
        };
        let mut depth = 0;
        let is_between = |letter: char| {
            depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
            depth == 1 && letter == ','
        };
        list.map_or("", |it| it.1)
            .split(is_between)
            .map(one)
            .collect()
    }

    /// Whether LLVM knows that a call reads no memory but what its arguments point to.
    pub fn is_blind(&self, call: &Call) -> bool {
        if let Target::Asm { constraints, .. } = call.target {
            return !constraints.contains("~{memory}");
        }
        let attributes = self.attributes_of(call);
        attributes.contains("memory(") && !attributes.contains("memory(read")
    }

    /// Whether LLVM knows that a call changes nothing, and so may move it.
    pub fn is_pure(&self, call: &Call) -> bool {
        let effects = self.attributes_of(call).split_once("memory(");
        let effects = effects.and_then(|it| it.1.split_once(')'));
        effects.is_some_and(|it| !it.0.contains("write"))
    }

    /// Whether the address of a global may have got out. LLVM marks those whose uses it can all see.
    pub fn is_exposed(&self, global: &str) -> bool {
        let Some((_, Item::Variable(text))) = self.item(global) else {
            return false;
        };
        let mut words = text
            .split_ascii_whitespace()
            .take_while(|&it| it != "global");
        !words.any(|it| it.ends_with("unnamed_addr") || it == "constant")
    }

    /// Those of a callee that the module defines.
    fn attributes_of(&self, call: &Call) -> &'a str {
        let Some((_, Item::Function { header, .. })) = call.callee().and_then(|it| self.item(it))
        else {
            return "";
        };
        let group = header.rsplit_once(" #");
        let group = group.and_then(|it| split_name(it.1)?.0.parse().ok());
        group.map_or("", |it| self.attribute_group(it))
    }

    /// Every `DIGlobalVariable`, in order.
    pub fn statics(&self) -> Vec<u32> {
        let nodes = self
            .nodes
            .iter()
            .filter(|it| it.1.contains("!DIGlobalVariable("));
        let mut statics = Vec::from_iter(nodes.map(|it| *it.0));
        statics.order();
        statics
    }

    /// The statics that a global holds some of, each with the expression that says how.
    pub fn statics_in(&self, name: &str) -> Vec<(u32, Vec<&'a str>)> {
        let Some((_, Item::Variable(text))) = self.item(name) else {
            return Vec::new();
        };
        let attachments = text[text.rfind('"').unwrap_or(0)..]
            .split(", !dbg !")
            .skip(1);
        let one = |attachment: &str| {
            let node = self.node(attachment.split(',').next()?.trim_ascii().parse().ok()?);
            Some((number(node, "var")?, expression(node)?))
        };
        attachments.filter_map(one).collect()
    }
}
