//! Expressions, and their values as far as they are known.

use super::sections::Location;
use super::symbols::{Definition, Reference, Symbols};
use super::value::{Address, Base, Binary, Part, Unary, Value};
use crate::error::{Error, Result};
use std::rc::Rc;

/// The deepest nesting of operators and equates.
pub const MAX_DEPTH: usize = 200;
/// The most operators and names met in one evaluation; equates could double it at each level.
const MAX_STEPS: usize = 10_000;

#[derive(Clone, Debug)]
pub enum Expr {
    Number(i64),
    At(Location),
    Name(Reference),
    Unary(Unary, Rc<Expr>),
    Binary(Binary, Rc<[Expr; 2]>),
    Choice(Rc<[Expr; 3]>),
}

impl Expr {
    pub fn unary(op: Unary, operand: Self) -> Self {
        match operand {
            Self::Number(number) => Self::Number(op.apply(number)),
            _ => Self::Unary(op, Rc::new(operand)),
        }
    }

    /// Refuses an expression that has grown too big through variables.
    pub fn within_limits(self) -> Result<Self> {
        fn fits(expr: &Expr, depth: usize, steps: &mut usize) -> bool {
            let operands: &[Expr] = match expr {
                Expr::Unary(_, operand) => std::slice::from_ref(operand),
                Expr::Binary(_, operands) => &operands[..],
                Expr::Choice(parts) => &parts[..],
                _ => &[],
            };
            *steps += 1;
            depth <= MAX_DEPTH
                && *steps <= MAX_STEPS
                && operands
                    .iter()
                    .all(|operand| fits(operand, depth + 1, steps))
        }
        if fits(&self, 0, &mut 0) {
            Ok(self)
        } else {
            Err(too_deep())
        }
    }

    pub fn binary(op: Binary, left: Self, right: Self) -> Self {
        // A fault is left for later, since `? :` may never choose this side.
        if let (Self::Number(left), Self::Number(right)) = (&left, &right)
            && let Ok(number) = op.apply(*left, *right)
        {
            return Self::Number(number);
        }
        Self::Binary(op, Rc::new([left, right]))
    }
}

pub fn too_deep() -> Error {
    Error::new(
        format!("the expression is nested over {MAX_DEPTH} deep, or has over {MAX_STEPS} terms"),
        "look for an equate that is defined by itself; otherwise simplify it",
    )
}

/// The start of each fragment that has been laid out so far, by section.
pub type Starts = [Vec<Value>];

pub struct Evaluator<'a> {
    symbols: &'a Symbols,
    starts: &'a Starts,
    /// Whether a name with no definition belongs to the linker, or is an error.
    linking: bool,
    steps: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(symbols: &'a Symbols, starts: &'a Starts, linking: bool) -> Self {
        Self {
            symbols,
            starts,
            linking,
            steps: 0,
        }
    }

    pub fn location(&self, at: Location) -> Value {
        let Location {
            section,
            fragment,
            offset,
        } = at;
        match self
            .starts
            .get(section)
            .and_then(|starts| starts.get(fragment))
        {
            Some(Value::Number(start)) => Value::Number(start.wrapping_add(offset)),
            Some(Value::Address(start)) => {
                Value::address(start.base, start.offset.wrapping_add(offset))
            }
            None => Value::address(Base::Fragment { section, fragment }, offset),
        }
    }

    pub fn value(mut self, expr: &Expr) -> Result<Value> {
        self.nested(expr, 0)
    }

    fn nested(&mut self, expr: &Expr, depth: usize) -> Result<Value> {
        self.steps += 1;
        if depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return Err(too_deep());
        }
        let depth = depth + 1;
        match expr {
            Expr::Number(number) => Ok(Value::Number(*number)),
            Expr::At(location) => Ok(self.location(*location)),
            Expr::Name(reference) => match self.symbols.resolve(*reference) {
                Some(Definition::Label(location)) => Ok(self.location(*location)),
                Some(Definition::Equate(expr) | Definition::Variable(expr)) => {
                    self.nested(expr, depth)
                }
                None if self.linking && !self.symbols.is_private(reference.name) => {
                    Ok(Value::address(Base::External(reference.name), 0))
                }
                None => Err(self.symbols.undefined(reference.name)),
            },
            Expr::Unary(op, operand) => self.nested(operand, depth)?.unary(*op),
            Expr::Binary(op, operands) => match (op, self.nested(&operands[0], depth)?) {
                (Binary::Both, Value::Number(0)) => Ok(Value::Number(0)),
                (Binary::Either, Value::Number(left)) if left != 0 => Ok(Value::Number(1)),
                (_, left) => {
                    let right = self.nested(&operands[1], depth)?;
                    left.binary(*op, right)
                        .map_err(|error| self.explain(error, [left, right]))
                }
            },
            Expr::Choice(parts) => {
                let condition = self.nested(&parts[0], depth)?.number()?;
                self.nested(&parts[if condition != 0 { 1 } else { 2 }], depth)
            }
        }
    }

    /// Arithmetic that fails on an external name most likely means that the name is misspelt.
    fn explain(&self, error: Error, operands: [Value; 2]) -> Error {
        let external = operands.into_iter().find_map(|operand| match operand {
            Value::Address(Address {
                base: Base::External(name),
                ..
            }) => Some(name),
            _ => None,
        });
        external.map_or(error, |name| {
            Error::new(
                self.symbols.undefined(name).cause(),
                "define it here; a name from the linker allows only `+` or `-` a number, `lo()` \
                 and `hi()`",
            )
        })
    }
}

impl Symbols {
    /// The value before any fragment has an address.
    pub fn early_value(&self, expr: &Expr) -> Result<Value> {
        Evaluator::new(self, &[], false).value(expr)
    }

    pub fn constant(&self, expr: &Expr) -> Result<i64> {
        self.early_value(expr)?.number()
    }

    /// `expr` as a number or a location, if it is known to be one already.
    pub fn settle(&self, expr: &Expr) -> Option<Expr> {
        match self.early_value(expr).ok()? {
            Value::Number(number) => Some(Expr::Number(number)),
            Value::Address(Address {
                base: Base::Fragment { section, fragment },
                offset,
                part: Part::Whole,
                ..
            }) => Some(Expr::At(Location {
                section,
                fragment,
                offset,
            })),
            Value::Address(_) => None,
        }
    }
}
