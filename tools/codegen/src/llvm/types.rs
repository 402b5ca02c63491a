//! Types and their sizes. The data layout has 16-bit pointers and no padding.

use std::rc::Rc;

use super::Result;
use super::cursor::Cursor;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    /// Of this many bits.
    Int(u32),
    /// Of this many bits.
    Float(u32),
    Pointer,
    Array(u32, Rc<Type>),
    /// The fields, and their size together.
    Struct(Rc<[Type]>, u32),
}

impl Type {
    /// In bytes, or `u32::MAX` if it is more.
    pub fn size(&self) -> u32 {
        match self {
            Type::Void => 0,
            Type::Int(bits) | Type::Float(bits) => bits.div_ceil(8),
            Type::Pointer => 2,
            Type::Array(count, element) => count.saturating_mul(element.size()),
            Type::Struct(_, size) => *size,
        }
    }

    /// The bits of a scalar.
    pub fn bits(&self) -> Option<u32> {
        match self {
            Type::Int(bits) | Type::Float(bits) => Some(*bits),
            Type::Pointer => Some(16),
            _ => None,
        }
    }

    /// The offset and type of a field or element.
    pub fn member(&self, index: u32) -> Option<(u32, &Type)> {
        match self {
            Type::Array(count, element) if index < *count => {
                Some((index.saturating_mul(element.size()), element))
            }
            Type::Struct(fields, _) => {
                let field = fields.get(index as usize)?;
                Some((total_size(&fields[..index as usize]), field))
            }
            _ => None,
        }
    }
}

fn total_size(fields: &[Type]) -> u32 {
    fields.iter().map(Type::size).fold(0, u32::saturating_add)
}

fn scalar(word: &str) -> Option<Type> {
    Some(match word {
        "void" | "metadata" | "label" => Type::Void,
        "ptr" => Type::Pointer,
        "half" => Type::Float(16),
        "float" => Type::Float(32),
        "double" => Type::Float(64),
        "fp128" => Type::Float(128),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok().filter(|&it| it > 0)?),
    })
}

impl Cursor<'_, '_> {
    pub fn at_type(&self) -> bool {
        matches!(self.peek(), Some(b'[' | b'{' | b'<' | b'%')) || scalar(self.peek_word()).is_some()
    }

    pub fn ty(&mut self) -> Result<Type> {
        let Some(ty) = scalar(self.peek_word()) else {
            return self.nested(Self::compound_type);
        };
        self.word();
        // Code and data share one address space on a Z80.
        if ty == Type::Pointer && self.eat_word("addrspace") {
            self.parentheses()?;
        }
        Ok(ty)
    }

    fn compound_type(&mut self) -> Result<Type> {
        if self.eat("[") {
            let count = self.count()?;
            self.expect("x")?;
            let element = self.ty()?;
            self.expect("]")?;
            return Ok(Type::Array(count, Rc::new(element)));
        }
        if self.peek() == Some(b'%') {
            let name = self.name('%')?;
            return self.source.named_type(name, |text| self.over(text).ty());
        }
        let fields = if self.eat("<{") {
            self.list("}>", Self::ty)?
        } else if self.eat("{") {
            self.list("}", Self::ty)?
        } else if self.peek() == Some(b'<') {
            return Err("a Z80 has no SIMD vectors; use arrays".to_owned());
        } else {
            return Err(self.expected("a type"));
        };
        let size = total_size(&fields);
        Ok(Type::Struct(fields.into(), size))
    }
}
