//! What lies where in a program's 64 KB.

use crate::Program;
use rustrad_z80::{SectionKind, Symbol, SymbolKind};
use std::collections::{HashMap, VecDeque};

/// How the back end names a constant that has no name in Rust, before its number.
const UNNAMED: &str = "constant.";
const AREA: &str = "__area.";
const MEMORY: u32 = 0x1_0000;

/// What a [`Part`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PartKind {
    /// Instructions.
    Code,
    /// Constants, assets among them.
    Constant,
    /// Variables and static frames.
    Variable,
    /// Bytes in a section that belong to no symbol, such as gaps for alignment.
    Gap,
    /// Memory that nothing uses, unless there is a heap.
    Free,
    /// The stack at its deepest.
    Stack,
    /// The screens and the restart vectors.
    Machine,
}

/// A stretch of memory with one use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The function or static. A constant with no name of its own, such as a sprite's pixels,
    /// has that of the static that leads to it, or else `constants of` the function that does.
    pub name: String,
    /// What it holds.
    pub kind: PartKind,
    /// Where it starts.
    pub address: u16,
    /// Its length in bytes.
    pub size: u32,
}

impl Program {
    /// The whole 64 KB, in address order.
    pub fn parts(&self) -> Vec<Part> {
        let owners = owners(&self.assembly, |name, offset| self.object_at(name, offset));
        let mut uses: Vec<(&str, PartKind)> = vec![("free", PartKind::Free); MEMORY as usize];
        let mut paint = |start: u32, size: u32, name, kind| {
            uses[start as usize..MEMORY.min(start + size) as usize].fill((name, kind));
        };
        let address = |name| self.image.symbol(name).map(|it| u32::from(it.address));
        let origin = self.image.load_address().into();
        let (limit, top) = (address("__stack_limit"), address("__stack_top"));
        let (limit, top) = (limit.unwrap_or(origin), top.unwrap_or(MEMORY));
        paint(0, origin, "restart vectors", PartKind::Machine);
        paint(origin, limit.saturating_sub(origin), "gaps", PartKind::Gap);
        let stack = self.size.stack.min(top);
        paint(top - stack, stack, "stack", PartKind::Stack);
        paint(top, MEMORY - top, "screen", PartKind::Machine);

        for section in self.image.sections() {
            let start = u32::from(section.address);
            paint(start, section.size, "gaps", PartKind::Gap);
            // A symbol that is nested in another comes after it, and paints over it.
            for symbol in self.image.symbols() {
                if symbol.kind == SymbolKind::Absolute
                    || !(start..start + section.size).contains(&symbol.address.into())
                {
                    continue;
                }
                let kind = match (symbol.kind, section.kind) {
                    (SymbolKind::Function, _) => PartKind::Code,
                    (_, SectionKind::Data | SectionKind::Bss) => PartKind::Variable,
                    _ => PartKind::Constant,
                };
                let name = owners.get(symbol.name.as_str()).unwrap_or(&symbol.name);
                paint(symbol.address.into(), symbol.size.into(), name, kind);
            }
        }

        let mut next = 0;
        let part = |run: &[(&str, PartKind)]| {
            let address = next as u16;
            next += run.len();
            Part {
                name: run[0].0.to_owned(),
                kind: run[0].1,
                address,
                size: run.len() as u32,
            }
        };
        uses.chunk_by(|a, b| a == b).map(part).collect()
    }

    /// Code reaches most constants as an offset from the start of their area.
    fn object_at(&self, name: &str, offset: u16) -> Option<&str> {
        let mut symbols = self.image.symbols().iter();
        let base = symbols.clone().find(|symbol| symbol.name == name)?;
        let address = base.address.wrapping_add(offset);
        let holds = |it: &&Symbol| address.wrapping_sub(it.address) < it.size;
        Some(&symbols.rfind(holds)?.name)
    }
}

/// A name for each unnamed constant, from the references in the back end's text.
fn owners<'a>(
    assembly: &'a str,
    object_at: impl Fn(&str, u16) -> Option<&'a str>,
) -> HashMap<&'a str, String> {
    let mut uses: HashMap<&str, Vec<&str>> = HashMap::new();
    let (mut statics, mut functions) = (Vec::new(), Vec::new());
    let mut user = "";
    let lines = assembly.lines().map(str::trim);
    for line in lines.filter(|line| !line.ends_with(':')) {
        // Every second piece is a name, and the next may start with an offset.
        let pieces = Vec::from_iter(line.split('"').skip(1));
        let target = |pair: &[&'a str]| {
            let after = pair.get(1).and_then(|after| after.strip_prefix('+'));
            let digits = after.and_then(|it| it.split(|c: char| !c.is_ascii_digit()).next());
            match pair[0].starts_with(AREA) {
                true => object_at(pair[0], digits.and_then(|it| it.parse().ok()).unwrap_or(0)),
                false => Some(pair[0]),
            }
        };
        let mut quoted = pieces.chunks(2).filter_map(target);
        match line.split_once(' ') {
            Some((directive @ (".object" | ".func"), name)) => {
                user = quoted.next().unwrap_or(name);
                match directive {
                    ".func" => functions.push((user, format!("constants of {user}"))),
                    _ if user.starts_with(UNNAMED) => {}
                    _ => statics.push((user, user.to_owned())),
                }
            }
            _ => (uses.entry(user).or_default())
                .extend(quoted.filter(|name| name.starts_with(UNNAMED))),
        }
    }
    let mut owners = HashMap::new();
    for (root, owner) in statics.into_iter().chain(functions) {
        let mut users = VecDeque::from([root]);
        while let Some(user) = users.pop_front() {
            for &constant in uses.get(user).into_iter().flatten() {
                owners.entry(constant).or_insert_with(|| {
                    users.push_back(constant);
                    owner.clone()
                });
            }
        }
    }
    owners
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_constant_belongs_to_a_static_before_a_function() {
        let assembly = r#"
            .func main
            ld hl,"constant.1"
            ld de,"__area.rodata.constants"+20
            .object "game::SHIP"
            .word "constant.1"
            .object "constant.1"
            .word "constant.2", "constant.1""#;
        let mut owners = Vec::from_iter(super::owners(assembly, |_, offset| {
            (offset == 20).then_some("constant.3")
        }));
        owners.sort();
        let names: Vec<_> = owners.iter().map(|(_, owner)| owner).collect();
        assert_eq!(names, ["game::SHIP", "game::SHIP", "constants of main"]);
    }
}
