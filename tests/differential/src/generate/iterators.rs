//! Chains of iterator adaptors over slices.

use super::Generator;
use super::types::Type;

/// An iterator of values.
pub struct Chain {
    pub text: String,
    pub item: Type,
    /// The most items that it gives.
    pub length: usize,
}

impl Generator {
    /// The variables that it reads are frozen, until the caller's scope ends.
    pub fn chain(&mut self) -> Option<Chain> {
        let slice = self.slice(&|_| true, false)?;
        let (mut item, length) = slice.ty.sequence()?;
        self.freeze(&slice.root);
        let (source, step) = (slice.text, self.random.between(1, 3));
        let mut text = match self.random.below(10) {
            0 => format!("{source}.windows(2).map(|a| a[{}])", step % 2),
            1 => format!("{source}.chunks({step}).map(|a| a[a.len() - 1])"),
            2 | 3 => format!("{source}.iter().rev().copied()"),
            _ => format!("{source}.iter().copied()"),
        };
        for _ in 0..self.random.pick(&[0, 0, 1, 1, 2]) {
            text += &match self.random.below(7) {
                0 => format!(".skip({step})"),
                1 => format!(".step_by({step})"),
                2 => format!(".take({})", self.index(length + 1)),
                3 => {
                    let adaptor = self.random.pick(&["filter", "take_while", "skip_while"]);
                    let literal = self.literal(&item);
                    format!(".{adaptor}(|a| *a > {literal})")
                }
                4 => {
                    let index = self.int_type();
                    item = Type::Pair([index.clone(), item].into());
                    format!(".enumerate().map(|(n, a)| (n as {index}, a))")
                }
                _ => {
                    let Some(other) = self.slice(&|_| true, false) else {
                        continue;
                    };
                    self.freeze(&other.root);
                    item = Type::Pair([item, other.ty.sequence()?.0].into());
                    format!(".zip({}.iter().copied())", other.text)
                }
            };
        }
        Some(Chain { text, item, length })
    }

    /// An expression that consumes an iterator.
    pub fn reduction(&mut self, ty: &Type) -> Option<String> {
        self.fuel = self.fuel.checked_sub(1)?;
        let Chain { text, item, length } = self.scoped(Self::chain)?;
        let first = self.expression(ty, 0);
        self.scope.work += self.scope.repeats * length;
        let consumer = self.repeated(length, |this| {
            let name = this.bind(&item, false);
            let test = this.expression(&Type::Bool, 1);
            match (ty, this.random.below(8)) {
                (Type::Bool, 0..4) => format!("any(|{name}| {test})"),
                (Type::Bool, _) => format!("all(|{name}| {test})"),
                (Type::Int(_), 0) => format!("filter(|&{name}| {test}).count() as {ty}"),
                (Type::Int(_), 1) => {
                    format!("position(|{name}| {test}).map_or({first}, |n| n as {ty})")
                }
                (Type::Int(_), 2 | 3) => {
                    let end = this.random.pick(&["max", "min", "last"]);
                    format!(
                        "map(|{name}| {}).{end}().unwrap_or({first})",
                        this.expression(ty, 1)
                    )
                }
                (Type::Int(_), 4) => {
                    format!("map(|{name}| {}).sum::<{ty}>()", this.expression(ty, 1))
                }
                _ => {
                    let total = this.bind(ty, false);
                    format!("fold({first}, |{total}, {name}| {})", this.value(ty))
                }
            }
        });
        Some(format!("({text}.{consumer})"))
    }
}
