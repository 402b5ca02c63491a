//! Function headers and bodies.

use super::cursor::{Cursor, split_name, text_of};
use super::instruction::VARIADIC;
use super::{Attributes, Instruction, Result, Source, Type};

#[derive(Clone, Debug)]
pub struct Signature<'a> {
    pub params: Vec<Param<'a>>,
    pub result: Type,
    pub attributes: Attributes,
    pub section: Option<String>,
    /// The number of its `DISubprogram`.
    pub subprogram: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Param<'a> {
    /// Empty in a declaration.
    pub name: &'a str,
    pub ty: Type,
    pub attributes: Attributes,
}

/// The blocks of a function. The first is the entry.
#[derive(Clone, Debug)]
pub struct Body<'a> {
    pub blocks: Vec<Block<'a>>,
}

#[derive(Clone, Debug)]
pub struct Block<'a> {
    /// `None` for an entry whose number is implied.
    pub label: Option<&'a str>,
    pub instructions: Vec<Instruction<'a>>,
}

impl<'a> Source<'a> {
    /// Parses what follows `define` or `declare`.
    pub fn signature(&self, header: &'a str) -> Result<Signature<'a>> {
        let mut cursor = Cursor::new(self, header);
        cursor.attributes_before_type()?;
        let result = cursor.ty()?;
        cursor.name('@')?;
        cursor.expect("(")?;
        let mut signature = Signature {
            params: cursor.list(")", Cursor::param)?,
            result,
            attributes: Attributes::default(),
            section: None,
            subprogram: None,
        };
        loop {
            if cursor.eat_word("section") {
                signature.section = Some(text_of(cursor.string()?));
            } else if cursor.eat_word("personality") {
                // Only the instructions that unwind would call it, and those are refused.
                cursor.typed()?;
            } else if cursor.starts_with("!") {
                if let ("dbg", number) = cursor.attachment()? {
                    signature.subprogram = Some(number);
                }
            } else if !cursor.attribute_or_group(&mut signature.attributes)? {
                cursor.eat("{");
                cursor.end()?;
                return Ok(signature);
            }
        }
    }

    /// Parses the lines between a function's braces.
    pub fn body(&self, mut text: &'a str) -> Result<Body<'a>> {
        let mut blocks: Vec<Block> = Vec::new();
        // The text from the end of the last instruction or label on.
        let mut since = text;
        loop {
            text = text.trim_ascii_start();
            if text.is_empty() {
                break;
            }
            let (line, rest) = text.split_at(instruction_length(text));
            text = rest;
            if line.starts_with([';', '#']) {
                continue;
            }
            let records = &since[..since.len() - rest.len() - line.len()];
            since = rest;
            let label = split_name(line).filter(|(_, rest)| rest.starts_with(':'));
            if label.is_some() || blocks.is_empty() {
                blocks.push(Block {
                    label: label.map(|(label, _)| label),
                    instructions: Vec::new(),
                });
            }
            if let (None, Some(block)) = (label, blocks.last_mut()) {
                let mut instruction = Instruction::parse(self, line);
                instruction.records = records;
                block.instructions.push(instruction);
            }
        }
        if blocks.is_empty() {
            return Err("the function has no instructions".to_owned());
        }
        Ok(Body { blocks })
    }
}

/// An instruction is one line, but for a `switch`, whose cases have a line each.
fn instruction_length(text: &str) -> usize {
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |it| from + it);
    let mut end = line_end(0);
    if text.starts_with("switch ") && text[..end].trim_ascii_end().ends_with('[') {
        while end < text.len() {
            let start = end + 1;
            end = line_end(start);
            if text[start..].trim_ascii_start().starts_with(']') {
                break;
            }
        }
    }
    end
}

impl<'a> Cursor<'_, 'a> {
    fn param(&mut self) -> Result<Param<'a>> {
        if self.starts_with("...") {
            return Err(VARIADIC.to_owned());
        }
        let ty = self.ty()?;
        let attributes = self.attributes_before_value()?;
        let name = match self.peek() {
            Some(b'%') => self.name('%')?,
            _ => "",
        };
        Ok(Param {
            name,
            ty,
            attributes,
        })
    }
}
