//! Operands and constants.

use super::cursor::Cursor;
use super::{Kind, Result, Type, unescape};

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Local(&'a str),
    Global(&'a str),
    /// An integer, which may have ones above its width, or the bits of a float.
    Bits(u128),
    Zero,
    Undefined,
    Bytes(Vec<u8>),
    /// Also an integer of more than 128 bits, in limbs of 64 from the lowest.
    Aggregate(Vec<Typed<'a>>),
    Expression(Box<Kind<'a>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typed<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

/// The bits of the widest integer that can be written.
const WIDEST: u32 = 1024;

const EXPRESSIONS: &[&str] = &[
    "getelementptr",
    "inttoptr",
    "ptrtoint",
    "ptrtoaddr",
    "addrspacecast",
    "bitcast",
    "trunc",
    "add",
    "sub",
    "mul",
    "xor",
];

impl<'a> Cursor<'_, 'a> {
    /// Whether a word comes next that is neither a value nor the start of one.
    pub fn at_keyword(&self) -> bool {
        let word = self.peek_word();
        word.starts_with(|first: char| first.is_ascii_alphabetic())
            && !matches!(
                word,
                "c" | "true" | "false" | "null" | "undef" | "poison" | "zeroinitializer"
            )
            && !EXPRESSIONS.contains(&word)
    }

    pub fn typed(&mut self) -> Result<Typed<'a>> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// The value that follows its type.
    pub fn value(&mut self, ty: Type) -> Result<Typed<'a>> {
        let value = match self.peek() {
            Some(b'%') => Value::Local(self.name('%')?),
            Some(b'@') => Value::Global(self.name('@')?),
            Some(b'[' | b'{' | b'<') => Value::Aggregate(self.nested(Self::aggregate)?),
            _ if self.eat_word("null") || self.eat_word("zeroinitializer") => Value::Zero,
            _ if self.eat_word("undef") || self.eat_word("poison") => Value::Undefined,
            _ if self.eat_word("c") => Value::Bytes(unescape(self.string()?)),
            _ if EXPRESSIONS.contains(&self.peek_word()) => {
                Value::Expression(Box::new(self.nested(Self::expression)?))
            }
            _ => match ty {
                Type::Float(bits) => Value::Bits(self.float(bits)?),
                Type::Int(bits @ 129..=WIDEST) => Value::Aggregate(self.limbs(bits)?),
                _ => Value::Bits(self.integer()?),
            },
        };
        Ok(Typed { ty, value })
    }

    fn aggregate(&mut self) -> Result<Vec<Typed<'a>>> {
        for (open, close) in [("[", "]"), ("{", "}"), ("<{", "}>")] {
            if self.eat(open) {
                return self.list(close, Self::typed);
            }
        }
        Err(self.expected("an array or a struct"))
    }

    fn expression(&mut self) -> Result<Kind<'a>> {
        let opcode = self.word();
        let flags = self.flags();
        self.expect("(")?;
        let kind = match opcode {
            "getelementptr" => self.element_pointer(flags)?,
            "add" | "sub" | "mul" | "xor" => {
                let left = self.typed()?;
                self.expect(",")?;
                Kind::Binary(opcode, flags, left, self.typed()?)
            }
            _ => self.cast(opcode, flags)?,
        };
        self.expect(")")?;
        Ok(kind)
    }

    fn limbs(&mut self, bits: u32) -> Result<Vec<Typed<'a>>> {
        let sign = if self.eat("-") { -1 } else { 1 };
        let mut limbs = vec![0u64; bits.div_ceil(64) as usize];
        for digit in self.word().chars() {
            let digit = digit.to_digit(10).ok_or("expected an integer")?;
            let mut carry = sign * i128::from(digit);
            for limb in &mut limbs {
                carry += 10 * i128::from(*limb);
                *limb = carry as u64;
                carry >>= 64;
            }
        }
        let typed = limbs
            .into_iter()
            .zip((0..bits).step_by(64))
            .map(|(limb, first)| Typed {
                ty: Type::Int((bits - first).min(64)),
                value: Value::Bits(limb.into()),
            });
        Ok(typed.collect())
    }

    /// A `float` is written as the `double` of the same value.
    fn float(&mut self, bits: u32) -> Result<u128> {
        let word = self.peek_word();
        let double = match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => word.parse().ok().map(f64::to_bits),
        };
        let double = double.ok_or_else(|| self.expected("an `f32` or an `f64`"))?;
        self.word();
        let number = f64::from_bits(double);
        Ok(u128::from(match bits {
            32 if number.is_nan() => {
                (double >> 32 & 0x8000_0000) | 0x7F80_0000 | (double >> 29 & 0x007F_FFFF)
            }
            32 => u64::from((number as f32).to_bits()),
            _ => double,
        }))
    }
}
