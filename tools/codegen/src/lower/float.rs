//! `f32` and `f64`. Signs and classes are tested in place, and `compiler_builtins` does the rest.

use super::builder::{Builder, low_bits, width_of};
use super::intrinsic::Number;
use crate::ir::{Binary, Operand, Predicate};
use crate::llvm::{Result, Type, Typed};

/// The intrinsics that a function of C's library computes, where its name is another.
const RENAMED: &[(&str, &str)] = &[
    ("minnum", "fmin"),
    ("maxnum", "fmax"),
    ("minimumnum", "fmin"),
    ("maximumnum", "fmax"),
    ("minimum", "fminimum"),
    ("maximum", "fmaximum"),
    ("nearbyint", "rint"),
    ("fmuladd", "fma"),
];

const SAME_NAME: &[&str] = &[
    "sqrt",
    "floor",
    "ceil",
    "trunc",
    "round",
    "roundeven",
    "rint",
    "fma",
    "pow",
    "exp",
    "exp2",
    "log",
    "log2",
    "log10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
    "sinh",
    "cosh",
    "tanh",
];

/// What differs between `f32` and `f64`.
#[derive(Clone, Copy)]
struct Format {
    bits: u32,
    fraction_bits: u32,
    /// As in `__addsf3`.
    mode: &'static str,
    /// As in `sqrtf`.
    suffix: &'static str,
}

impl Format {
    fn of(bits: u32) -> Result<Self> {
        let (fraction_bits, mode, suffix) = match bits {
            32 => (23, "sf", "f"),
            64 => (52, "df", ""),
            _ => return Err(format!("`f{bits}` is not supported; use `f32` or `f64`")),
        };
        Ok(Self {
            bits,
            fraction_bits,
            mode,
            suffix,
        })
    }

    fn width(self) -> u8 {
        (self.bits / 8) as u8
    }

    fn sign(self) -> u128 {
        1 << (self.bits - 1)
    }

    fn infinity(self) -> u128 {
        self.sign() - (1 << self.fraction_bits)
    }
}

/// The narrowest integers that the conversions take: their width, and their name as in `__fixsfsi`.
fn integer_mode(bits: u32) -> (u8, &'static str) {
    match bits {
        ..=32 => (4, "si"),
        33..=64 => (8, "di"),
        _ => (16, "ti"),
    }
}

impl<'a> Builder<'_, '_, 'a> {
    pub fn float_arithmetic(
        &mut self,
        opcode: &str,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Operand> {
        let ((left, bits), right) = (self.sized(left)?, self.scalar(right)?);
        let format = Format::of(bits)?;
        let (name, right) = match opcode {
            "frem" => (format!("fmod{}", format.suffix), right),
            // One routine then serves for both, where the library would have two copies of it.
            "fsub" => (
                format!("__add{}3", format.mode),
                self.by(Binary::Xor, right, format.sign()),
            ),
            _ => (format!("__{}{}3", &opcode[1..], format.mode), right),
        };
        self.call_library(&name, &[left, right], format.width())
    }

    pub fn float_negation(&mut self, operand: &Typed<'a>) -> Result<Operand> {
        let (operand, bits) = self.sized(operand)?;
        Ok(self.by(Binary::Xor, operand, Format::of(bits)?.sign()))
    }

    /// `__lesf2` gives -1, 0 or 1, and 1 if either is NaN. It is the only comparison linked.
    pub fn float_comparison(
        &mut self,
        predicate: &str,
        left: &Typed<'a>,
        right: &Typed<'a>,
    ) -> Result<Operand> {
        let ((left, bits), right) = (self.sized(left)?, self.scalar(right)?);
        let format = Format::of(bits)?;
        let (operands, test, zero_is_first) = match predicate {
            "true" | "false" => return Ok(Operand::Int((predicate == "true").into(), 1)),
            "uno" => return Ok(self.either_is_nan(format, left, right)),
            "ord" => {
                let unordered = self.either_is_nan(format, left, right);
                return Ok(self.by(Binary::Xor, unordered, 1u8));
            }
            "oeq" | "ueq" | "one" => ([left, right], Predicate::Eq, false),
            "une" => ([left, right], Predicate::Ne, false),
            "olt" => ([left, right], Predicate::SLt, false),
            "ole" => ([left, right], Predicate::SLe, false),
            "ogt" => ([right, left], Predicate::SLt, false),
            "oge" => ([right, left], Predicate::SLe, false),
            "uge" => ([left, right], Predicate::SLe, true),
            "ugt" => ([left, right], Predicate::SLt, true),
            "ule" => ([right, left], Predicate::SLe, true),
            "ult" => ([right, left], Predicate::SLt, true),
            _ => return Err(format!("`{predicate}` is not a comparison")),
        };
        let order = self.call_library(&format!("__le{}2", format.mode), &operands, 1)?;
        let zero = Operand::Int(0, 1);
        let (first, second) = if zero_is_first {
            (zero, order)
        } else {
            (order, zero)
        };
        let mut result = self.compare(test, first, second);
        if matches!(predicate, "ueq" | "one") {
            let unordered = self.either_is_nan(format, left, right);
            result = self.binary(Binary::Or, result, unordered);
        }
        if predicate == "one" {
            result = self.by(Binary::Xor, result, 1u8);
        }
        Ok(result)
    }

    fn either_is_nan(&mut self, format: Format, left: Operand, right: Operand) -> Operand {
        let [left, right] = [left, right].map(|operand| {
            let size = self.by(Binary::And, operand, format.sign() - 1);
            self.compare(Predicate::ULt, self.like(size, format.infinity()), size)
        });
        self.binary(Binary::Or, left, right)
    }

    pub fn float_to_float(&mut self, (operand, from): Number, to: u32) -> Result<Operand> {
        let (from, to) = (Format::of(from)?, Format::of(to)?);
        let verb = if to.bits > from.bits {
            "extend"
        } else {
            "trunc"
        };
        self.call_library(
            &format!("__{verb}{}{}2", from.mode, to.mode),
            &[operand],
            to.width(),
        )
    }

    pub fn integer_to_float(
        &mut self,
        operand: Number,
        to: u32,
        is_signed: bool,
    ) -> Result<Operand> {
        let (format, (width, mode)) = (Format::of(to)?, integer_mode(operand.1));
        let whole = self.extend(operand, width, is_signed);
        let prefix = if is_signed { "" } else { "un" };
        self.call_library(
            &format!("__float{prefix}{mode}{}", format.mode),
            &[whole],
            format.width(),
        )
    }

    /// The library's conversions saturate and turn NaN into 0, as Rust's do.
    pub fn float_to_integer(
        &mut self,
        (operand, from): Number,
        bits: u32,
        is_signed: bool,
        saturates: bool,
    ) -> Result<Operand> {
        let (result_width, (width, mode)) = (width_of(bits)?, integer_mode(bits));
        let name = format!(
            "__fix{}{}{mode}",
            if is_signed { "" } else { "uns" },
            Format::of(from)?.mode
        );
        let mut number = self.call_library(&name, &[operand], width)?;
        let room = self.room(number);
        if saturates && bits < room {
            let largest = low_bits(bits - u32::from(is_signed));
            let limits: &[_] = if is_signed {
                &[("smin", largest), ("smax", !largest)]
            } else {
                &[("umin", largest)]
            };
            for &(extreme, limit) in limits {
                number = self.extreme(extreme, (number, room), (self.like(number, limit), room));
            }
        }
        let number = self.resize(number, result_width, false);
        Ok(self.clear_spare(number, bits))
    }

    pub fn float_intrinsic(
        &mut self,
        name: &str,
        arguments: &[Number],
        result: &Type,
    ) -> Result<Option<Operand>> {
        let (&[(value, bits), ..], Some(result_bits)) = (arguments, result.bits()) else {
            return Ok(None);
        };
        let format = Format::of(bits)?;
        Ok(Some(match (name, &arguments[1..]) {
            ("is.constant", []) => Operand::Int(0, 1),
            ("canonicalize" | "arithmetic.fence", []) => value,
            ("fabs", []) => self.by(Binary::And, value, format.sign() - 1),
            ("copysign", &[(other, _)]) => {
                let size = self.by(Binary::And, value, format.sign() - 1);
                let sign = self.by(Binary::And, other, format.sign());
                self.binary(Binary::Or, size, sign)
            }
            ("is.fpclass", &[(Operand::Int(classes, _), _)]) => {
                self.is_of_class(format, value, classes)
            }
            ("fptosi.sat" | "fptoui.sat", []) => {
                self.float_to_integer((value, bits), result_bits, name == "fptosi.sat", true)?
            }
            ("powi" | "ldexp", &[exponent]) => {
                let exponent = self.extend(exponent, 4, true);
                let name = match name {
                    "powi" => format!("__powi{}2", format.mode),
                    _ => format!("ldexp{}", format.suffix),
                };
                self.call_library(&name, &[value, exponent], format.width())?
            }
            _ => {
                let renamed = RENAMED.iter().find(|it| it.0 == name).map(|it| it.1);
                let Some(name) = renamed.or(SAME_NAME.contains(&name).then_some(name)) else {
                    return Ok(None);
                };
                let arguments: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
                self.call_library(
                    &format!("{name}{}", format.suffix),
                    &arguments,
                    format.width(),
                )?
            }
        }))
    }

    /// Each class is a range of magnitudes, and has a bit of `classes` for each sign.
    fn is_of_class(&mut self, format: Format, value: Operand, classes: u128) -> Operand {
        let (infinity, normal) = (format.infinity(), 1u128 << format.fraction_bits);
        let quiet = infinity + normal / 2;
        let ranges = [
            (6, 5, 0, 0),
            (7, 4, 1, normal - 1),
            (8, 3, normal, infinity - 1),
            (9, 2, infinity, infinity),
            (0, 0, infinity + 1, quiet - 1),
            (1, 1, quiet, format.sign() - 1),
        ];
        let size = self.by(Binary::And, value, format.sign() - 1);
        let mut result = Operand::Int(0, 1);
        for (positive, negative, first, last) in ranges {
            let (tested, start) = match (classes >> positive & 1, classes >> negative & 1) {
                (0, 0) => continue,
                (1, 0) => (value, first),
                (0, 1) => (value, first + format.sign()),
                _ => (size, first),
            };
            let distance = self.by(Binary::Sub, tested, start);
            let inside = self.compare(Predicate::ULe, distance, self.like(value, last - first));
            result = self.binary(Binary::Or, result, inside);
        }
        result
    }
}
