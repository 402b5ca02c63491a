//! Expressions for conditions and for `print`: places, numbers, registers, and Rust's operators.

use rustrad_inspect::Value;

use crate::{Error, Item, Result, Scene, hardware, refuse};

/// No expression has more operators and brackets than this.
const MOST_PARTS: usize = 100;

/// By how loosely they bind. Where one starts another, the longer is first.
const OPERATORS: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    root: Node,
}

#[derive(Clone, Debug)]
enum Node {
    Number(i128),
    Truth(bool),
    /// A string, with its quotes.
    Text(String),
    /// `$hl` or `$frame`.
    Machine(String),
    /// `hero.x`, `*p`, `#3.state`, or a variant's name.
    Place(String),
    /// In a watch's condition, what it is set on, whatever that name means where it is written.
    Watched(String, Value),
    Unary(char, Box<Node>),
    Binary(&'static str, Box<[Node; 2]>),
}

struct Parser<'a> {
    rest: &'a str,
    parts: usize,
}

/// Reads `12`, `0x1F`, `&1F` or `0b101`.
pub fn number(text: &str) -> Option<i128> {
    let text = text.replace('_', "");
    let prefixes = [("0x", 16), ("&", 16), ("0b", 2), ("", 10)];
    let (digits, radix) = prefixes
        .iter()
        .find_map(|it| Some((text.strip_prefix(it.0)?, it.1)))?;
    i128::from_str_radix(digits, radix).ok()
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn count_part(&mut self) -> Result<()> {
        self.parts += 1;
        match self.parts > MOST_PARTS {
            true => refuse(format!("an expression may have {MOST_PARTS} parts at most")),
            false => Ok(()),
        }
    }

    fn binary(&mut self, level: usize) -> Result<Node> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        loop {
            let all = OPERATORS.iter().copied().flatten();
            let next = all
                .filter(|it| self.rest.starts_with(**it))
                .max_by_key(|it| it.len());
            let Some(&operator) = next.filter(|it| operators.contains(it)) else {
                return Ok(left);
            };
            self.take(operator.len());
            left = Node::Binary(operator, [left, self.binary(level + 1)?].into());
        }
    }

    /// The length of a word with its fields and indices.
    fn length_of_place(&self) -> usize {
        let (mut depth, mut has_begun) = (0, false);
        let mut letters = self.rest.char_indices();
        let end = letters.find(|&(_, letter)| {
            match letter {
                '[' | '(' => depth += 1,
                ']' | ')' if depth > 0 => depth -= 1,
                '*' | '&' | '$' | '#' if !has_begun => return false,
                _ if depth > 0 || letter.is_alphanumeric() || "_.:".contains(letter) => {}
                _ => return true,
            }
            has_begun = true;
            false
        });
        end.map_or(self.rest.len(), |it| it.0)
    }

    fn operand(&mut self) -> Result<Node> {
        self.count_part()?;
        let mut letters = self.rest.chars();
        match (letters.next(), letters.next(), letters.next()) {
            (Some(sign @ ('-' | '!')), ..) => {
                self.take(1);
                return Ok(Node::Unary(sign, self.operand()?.into()));
            }
            (Some('\''), Some(letter), Some('\'')) => {
                self.take(2 + letter.len_utf8());
                return Ok(Node::Number(u32::from(letter).into()));
            }
            (Some('"'), ..) => {
                if let Some(end) = self.rest[1..].find('"') {
                    return Ok(Node::Text(self.take(end + 2).to_owned()));
                }
            }
            // `(*p).x` is a place.
            (Some('('), ..) if self.rest[..self.length_of_place()].ends_with(')') => {
                self.take(1);
                let inner = self.binary(0)?;
                return match self.rest.starts_with(')') {
                    true => Ok((self.take(1), inner).1),
                    false => refuse(format!("expected `)` before `{}`", self.rest)),
                };
            }
            _ => {}
        }
        let word = self.take(self.length_of_place());
        Ok(match word {
            "" if self.rest.is_empty() => {
                return refuse("the expression ends where a value should be");
            }
            "" => return refuse(format!("expected a value before `{}`", self.rest)),
            "true" | "false" => Node::Truth(word == "true"),
            _ if word.starts_with('$') => Node::Machine(word[1..].to_lowercase()),
            _ if word.starts_with(|it: char| it.is_ascii_digit() || it == '&') => Node::Number(
                number(word).ok_or_else(|| Error(format!("`{word}` is no whole number")))?,
            ),
            _ => Node::Place(word.to_owned()),
        })
    }
}

impl Expression {
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser {
            rest: text.trim(),
            parts: 0,
        };
        let root = parser.binary(0)?;
        match parser.rest {
            "" => Ok(Self {
                text: text.trim().to_owned(),
                root,
            }),
            rest if rest.starts_with('=') => {
                refuse("the debugger changes no values; to compare, write `==`")
            }
            rest => refuse(format!("expected an operator before `{rest}`")),
        }
    }

    /// Makes `name` mean `value`.
    pub fn bind(&mut self, name: &str, value: &Value) {
        self.root.bind(name, value);
    }

    /// Whether it has only numbers, and what has been bound.
    pub fn names_only_the_watched(&self) -> bool {
        !(self.root).has(&|it| matches!(it, Node::Machine(_) | Node::Place(_) | Node::Text(_)))
    }

    pub fn holds(&self, scene: &Scene, frame: usize) -> Result<bool> {
        Ok(self.root.number(scene, frame)? != 0)
    }

    pub fn item(&self, scene: &Scene, frame: usize) -> Result<Item> {
        let name = self.text.clone();
        Ok(Item {
            name,
            ..self.root.item(scene, frame)?
        })
    }
}

impl Node {
    fn bind(&mut self, name: &str, value: &Value) {
        match self {
            Self::Place(text) if text == name => {
                *self = Self::Watched(name.to_owned(), value.clone())
            }
            Self::Unary(_, operand) => operand.bind(name, value),
            Self::Binary(_, operands) => operands.iter_mut().for_each(|it| it.bind(name, value)),
            _ => {}
        }
    }

    fn has(&self, is_wanted: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::Unary(_, operand) => operand.has(is_wanted),
            Self::Binary(_, operands) => operands.iter().any(|it| it.has(is_wanted)),
            leaf => is_wanted(leaf),
        }
    }

    fn is_truth(&self) -> bool {
        match self {
            Self::Truth(_) | Self::Unary('!', _) => true,
            Self::Binary(operator, _) => OPERATORS[..3].iter().any(|it| it.contains(operator)),
            _ => false,
        }
    }

    fn item(&self, scene: &Scene, frame: usize) -> Result<Item> {
        Ok(match self {
            Self::Text(text) => Item::plain("", text),
            Self::Place(text) if text.starts_with('#') => object(scene, text)?,
            Self::Place(text) => scene.item("", scene.place(frame, text)?),
            Self::Watched(_, value) => scene.item("", value.clone()),
            _ if self.is_truth() => Item::plain("", self.number(scene, frame)? != 0),
            _ => Item::plain("", self.number(scene, frame)?),
        })
    }

    fn number(&self, scene: &Scene, frame: usize) -> Result<i128> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Truth(truth) => Ok((*truth).into()),
            Self::Text(text) => refuse(format!("{text} is no number")),
            Self::Machine(name) => {
                hardware::number(scene.machine, scene.clock, name).map(i128::from)
            }
            Self::Place(text) | Self::Watched(text, _) => {
                let value = match self {
                    Self::Watched(_, value) => Some(value.clone()),
                    _ if text.starts_with('#') => object(scene, text)?.value,
                    _ => Some(scene.place(frame, text)?),
                };
                value
                    .as_ref()
                    .and_then(|it| scene.view.number(it))
                    .ok_or_else(|| match value {
                        Some(it) if !scene.view.is_available(&it) => {
                            Error(format!("`{text}` is gone here"))
                        }
                        _ => Error(format!("`{text}` is no whole number")),
                    })
            }
            Self::Unary('!', operand) => Ok((operand.number(scene, frame)? == 0).into()),
            Self::Unary(_, operand) => Ok(operand.number(scene, frame)?.wrapping_neg()),
            Self::Binary(operator, operands) => {
                let [left, right] = &**operands;
                let truth = |it: &Self| Ok::<_, Error>(it.number(scene, frame)? != 0);
                match *operator {
                    "||" => Ok((truth(left)? || truth(right)?).into()),
                    "&&" => Ok((truth(left)? && truth(right)?).into()),
                    "==" | "!=" => {
                        Ok((left.equals(right, scene, frame)? == (*operator == "==")).into())
                    }
                    _ => calculate(
                        operator,
                        left.number(scene, frame)?,
                        right.number(scene, frame)?,
                    ),
                }
            }
        }
    }

    /// What is no number is compared as it is shown, and an enum with a variant's name.
    fn equals(&self, other: &Self, scene: &Scene, frame: usize) -> Result<bool> {
        let numbers = (self.number(scene, frame), other.number(scene, frame));
        if let (Ok(left), Ok(right)) = numbers {
            return Ok(left == right);
        }
        let (left, cause) = (self.item(scene, frame)?, numbers.0.clone().and(numbers.1));
        let is_whole = |it: &Item| it.is_available && !it.text.contains("..");
        let shown = left.text.trim_start_matches('&');
        match (other, other.item(scene, frame)) {
            (Self::Text(_) | Self::Place(_), Ok(right)) if is_whole(&left) && is_whole(&right) => {
                Ok(shown == right.text.trim_start_matches('&'))
            }
            (Self::Place(path), Err(_)) if shown.starts_with(char::is_uppercase) => {
                let variant = path.rsplit("::").next().unwrap_or(path);
                match variant.contains('(') {
                    _ if !variant.starts_with(char::is_uppercase) => cause.map(|_| false),
                    true if left.is_available => {
                        Ok(shown.replace(' ', "") == variant.replace(' ', ""))
                    }
                    true => cause.map(|_| false),
                    false => Ok(shown.split(['(', ' ']).next() == Some(variant)),
                }
            }
            _ => cause.map(|_| false),
        }
    }
}

fn calculate(operator: &str, left: i128, right: i128) -> Result<i128> {
    let shift = u32::try_from(right).ok();
    let result = match operator {
        "<" => Some((left < right).into()),
        "<=" => Some((left <= right).into()),
        ">" => Some((left > right).into()),
        ">=" => Some((left >= right).into()),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "<<" => shift.and_then(|it| left.checked_shl(it)),
        ">>" => shift.and_then(|it| left.checked_shr(it)),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    result.ok_or_else(|| Error(format!("{left} {operator} {right} has no value")))
}

/// What `#3.state.dx` names.
fn object(scene: &Scene, text: &str) -> Result<Item> {
    let mut names = text.split('.');
    let slot = names.next().unwrap_or_default();
    let mut objects = scene.objects().into_iter().flat_map(|it| it.list);
    let found = objects.find(|it| it.name == slot);
    let found = found.ok_or_else(|| Error(format!("there is no live object {slot}")))?;
    names.try_fold(found, |item, name| {
        let mut children = scene.children(&item, 0..item.children).into_iter();
        children
            .find(|it| it.name == name)
            .ok_or_else(|| Error(format!("`{}` has no field `{name}`", item.name)))
    })
}
