//! Constants, with a liking for those at which code changes.

use super::Generator;
use super::types::{Int, Type, list};

const FLOATS: [&str; 14] = [
    "0.0",
    "-0.0",
    "1.0",
    "-1.0",
    "0.5",
    "2.0",
    "0.1",
    "255.5",
    "-128.9",
    "65536.0",
    "1e-40",
    "3e38",
    "16777217.0",
    "-2147483648.0",
];

/// The number that the low bits of `pattern` are in this type, as Rust without a suffix.
pub fn number(int: Int, pattern: u128) -> String {
    let spare = 128 - int.bits;
    match int.signed {
        true => ((pattern << spare) as i128 >> spare).to_string(),
        false => (pattern << spare >> spare).to_string(),
    }
}

impl Generator {
    pub fn bit_pattern(&mut self, int: Int) -> u128 {
        let noise = u128::from(self.random.next()) << 64 | u128::from(self.random.next());
        let bit = 1_u128 << self.random.below(int.bits);
        let edge = 1_u128 << (self.random.between(1, int.bits / 8) * 8 - 1);
        let nudge = self.random.pick(&[0, 1, u128::MAX, u128::MAX]);
        let bytes = noise
            .to_le_bytes()
            .map(|byte| [0, 0xFF, byte][usize::from(byte % 3)]);
        self.random.weighted(&[
            (5, noise % 12),
            (2, (noise % 6).wrapping_neg()),
            (3, noise % 256),
            (3, bit.wrapping_add(nudge)),
            (1, edge.wrapping_add(nudge)),
            (1, (edge << 1).wrapping_add(nudge)),
            (1, !bit),
            (1, bit.wrapping_neg()),
            (2, u128::from_le_bytes(bytes)),
            (6, noise),
        ])
    }

    pub fn int_literal(&mut self, int: Int, nonzero: bool) -> String {
        let number = number(int, self.bit_pattern(int));
        let ty = Type::Int(int);
        match &*number {
            "0" if nonzero => format!("3{ty}"),
            _ if number.starts_with('-') => format!("({number}{ty})"),
            _ => format!("{number}{ty}"),
        }
    }

    /// A constant expression.
    pub fn literal(&mut self, ty: &Type) -> String {
        match ty {
            Type::Int(int) => self.int_literal(*int, false),
            Type::Bool => self.random.percent(50).to_string(),
            Type::Float(_) => match self.random.below(10) {
                0 => format!(
                    "{ty}::{}",
                    self.random.pick(&["INFINITY", "MIN", "NAN", "EPSILON"])
                ),
                1..5 => format!("({}{ty})", self.random.pick(&FLOATS)),
                _ => format!(
                    "({:?}{ty})",
                    f64::from(self.random.next() as i32) / 77_777.0
                ),
            },
            Type::Array(element, length) if *length > 16 => {
                let some = list((0..7).map(|_| self.literal(element)));
                format!(
                    "const {{ let some = [{some}]; let (mut all, mut n) = ([some[0]; {length}], 0); \
                     while n < {length} {{ all[n] = some[(n + n / 5 + n / 31) % 7]; n += 1; }} all }}"
                )
            }
            _ => self.construct(ty, &mut Self::literal),
        }
    }

    /// A compound value, from parts that `part` writes.
    pub fn construct(
        &mut self,
        ty: &Type,
        part: &mut dyn FnMut(&mut Self, &Type) -> String,
    ) -> String {
        let mut parts =
            |this: &mut Self, types: &[Type]| list(types.iter().map(|ty| part(this, ty)));
        match ty {
            Type::Array(element, length) => {
                format!("[{}]", parts(self, &vec![Type::clone(element); *length]))
            }
            Type::Pair(halves) => format!("({})", parts(self, &halves[..])),
            Type::Option(inner) if self.random.percent(30) => format!("None::<{inner}>"),
            Type::Option(inner) => format!("Some({})", parts(self, &[Type::clone(inner)])),
            Type::Struct(name, fields) => format!("{name}({})", parts(self, fields)),
            Type::Enum(name, variants) => {
                let index = self.random.below(variants.len());
                format!("{name}::V{index}({})", parts(self, &variants[index]))
            }
            _ => unreachable!("{ty} is not made of parts"),
        }
    }
}
