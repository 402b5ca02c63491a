//! Breakpoints and watches: where they are, and when they count.

use std::collections::VecDeque;

use rustrad_inspect::Value;
use rustrad_z80::Address;

use crate::expression::Expression;
use crate::motion::Position;
use crate::program::{INNERMOST, Program, plain_name};
use crate::{Result, Scene, refuse};

/// What a breakpoint or a watch is set on. The [`Debugger`](crate::Debugger) finds one.
#[derive(Clone, Debug)]
pub struct Target {
    /// What the user knows it as.
    pub name: String,
    /// The line that it has come to lie on.
    pub line: Option<u32>,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// Addresses, each with its statement's depth of inlining.
    Code(Vec<(Address, usize)>),
    Memory(Bytes),
    /// A variable that moves among registers, and is compared at each line of its function.
    Local {
        function: String,
        expression: Expression,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Bytes {
    /// Their places in RAM.
    pub offsets: std::ops::Range<u32>,
    pub meaning: Meaning,
}

#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Plain,
    Typed(Value),
    /// Its bits in the byte, from the pen's lowest.
    Pixel(Vec<u8>),
}

/// When a breakpoint stops, as the user wrote it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules<'a> {
    /// An expression that must hold. For a watch, `changed` passes over writes of the same value.
    pub condition: Option<&'a str>,
    /// Which of the passes that meet the condition: `5` for the fifth and later, `== 5`, or `% 5`.
    pub count: Option<&'a str>,
    /// A message to print in place of stopping, with expressions in braces.
    pub log: Option<&'a str>,
}

/// A breakpoint or a watch.
pub struct Breakpoint {
    /// Its number, from 1.
    pub id: u32,
    /// What it is set on.
    pub target: Target,
    /// Its rules in words.
    pub rules: String,
    pub(crate) condition: Option<Expression>,
    pub(crate) only_changes: bool,
    pub(crate) log: Option<String>,
    count: Option<Count>,
    /// The passes that going back can undo, and how many came before those.
    passes: VecDeque<Position>,
    earlier_passes: u64,
}

#[derive(Clone, Copy)]
enum Count {
    From(u64),
    Exactly(u64),
    Every(u64),
}

impl Count {
    fn parse(text: &str) -> Result<Self> {
        let (sign, digits) = text.split_at(text.find(|it: char| it.is_ascii_digit()).unwrap_or(0));
        Ok(match (sign.trim(), digits.trim().parse::<u64>()) {
            ("" | ">=", Ok(number)) => Self::From(number),
            (">", Ok(number)) => Self::From(number.saturating_add(1)),
            ("=" | "==", Ok(number)) => Self::Exactly(number),
            ("%", Ok(number @ 1..)) => Self::Every(number),
            _ => {
                return refuse(format!(
                    "`{text}` is no count: write `5` for the fifth pass and later, `== 5` or `% 5`"
                ));
            }
        })
    }
}

impl Target {
    pub(crate) fn of_line(program: &Program, file: &str, line: u32) -> Result<Self> {
        let stops = program.stops_of_line(file, line)?;
        let kind = Kind::Code(stops.iter().map(|it| (it.address, it.depth)).collect());
        let source = &stops[0].source;
        Ok(Self {
            name: program.place(source),
            line: Some(source.line),
            kind,
        })
    }

    pub(crate) fn of_function(program: &Program, name: &str) -> Result<Self> {
        let (mut sites, mut found) = (Vec::new(), Vec::new());
        let ending = plain_name(name);
        for address in program.info.entries_of(name) {
            let here = program.statements.at(address).iter();
            let named = here.filter(|it| plain_name(&it.source.function).contains(&ending));
            let entry = (named.clone().filter(|it| it.is_entry)).min_by_key(|it| !it.is_own);
            // Otherwise a call that began in another part of the function goes on here.
            if entry.is_some() || named.count() == 0 {
                found.push((address, entry, entry.is_some_and(|it| it.is_own)));
            }
        }
        // `update` means the game's, though the engine has some too.
        if found.iter().any(|it| it.2) {
            found.retain(|it| it.2);
        }
        sites.extend(
            found
                .iter()
                .map(|it| (it.0, it.1.map_or(INNERMOST, |it| it.depth))),
        );
        if sites.is_empty() {
            let Some(label) = program.info.image().symbol(name).filter(|it| it.size == 0) else {
                return refuse(format!(
                    "the program has no code of a function `{name}`: it may be unused, or folded away"
                ));
            };
            sites.push((label.start(), INNERMOST));
        }
        let line = found.first().and_then(|it| it.1).map(|it| it.source.line);
        Ok(Self {
            name: name.to_owned(),
            line,
            kind: Kind::Code(sites),
        })
    }

    /// The instruction at an address.
    pub fn of_instruction(address: Address) -> Self {
        Self {
            name: address.to_string(),
            line: None,
            kind: Kind::Code(vec![(address, INNERMOST)]),
        }
    }

    /// Bytes of memory, whatever they hold.
    pub fn of_bytes(address: Address, length: u16) -> Self {
        Self::of_memory(address.to_string(), address, length.into(), Meaning::Plain)
    }

    pub(crate) fn of_memory(
        name: String,
        address: Address,
        length: usize,
        meaning: Meaning,
    ) -> Self {
        let offsets = address.ram_offset()..address.ram_offset() + length as u32;
        Self {
            name,
            line: None,
            kind: Kind::Memory(Bytes { offsets, meaning }),
        }
    }

    /// Whether it is data.
    pub fn is_watch(&self) -> bool {
        !matches!(self.kind, Kind::Code(_))
    }

    /// In how many places its code is.
    pub fn copies(&self) -> usize {
        self.sites().len()
    }

    pub(crate) fn sites(&self) -> &[(Address, usize)] {
        match &self.kind {
            Kind::Code(sites) => sites,
            _ => &[],
        }
    }
}

impl Breakpoint {
    pub(crate) fn new(id: u32, target: Target, rules: Rules) -> Result<Self> {
        let [condition, count, log] = [rules.condition, rules.count, rules.log]
            .map(|it| it.map(str::trim).filter(|it| !it.is_empty()));
        let words = [("if", condition), ("hit", count), ("log", log)];
        let words = words
            .iter()
            .filter_map(|(word, text)| Some(format!(" {word} {}", (*text)?)));
        let only_changes = target.is_watch() && condition == Some("changed");
        let parsed = condition.filter(|_| !only_changes).map(Expression::parse);
        let mut condition = parsed.transpose()?;
        if let (Some(condition), Kind::Memory(bytes)) = (&mut condition, &target.kind)
            && let Meaning::Typed(value) = &bytes.meaning
        {
            condition.bind(&target.name, value);
        }
        Ok(Self {
            id,
            target,
            rules: words.collect(),
            condition,
            only_changes,
            log: log.map(str::to_owned),
            count: count.map(Count::parse).transpose()?,
            passes: VecDeque::new(),
            earlier_passes: 0,
        })
    }

    /// How often the program has passed it with its condition met, since it was set.
    pub fn hits(&self) -> u64 {
        self.earlier_passes + self.passes.len() as u64
    }

    /// The frame that the names in its rules belong to. A write is often in Rustrad's code.
    pub(crate) fn frame(&self, scene: &Scene) -> usize {
        match self.target.kind {
            Kind::Memory(_) => scene.own_frame(),
            _ => 0,
        }
    }

    /// Counts a pass, and says whether it is one of those asked for.
    pub(crate) fn pass(&mut self, position: Position) -> bool {
        if self.passes.back() != Some(&position) {
            self.passes.push_back(position);
        }
        match self.count {
            None => true,
            Some(Count::From(first)) => self.hits() >= first,
            Some(Count::Exactly(only)) => self.hits() == only,
            Some(Count::Every(period)) => self.hits().is_multiple_of(period),
        }
    }

    pub(crate) fn forget_passes(&mut self) {
        (self.passes, self.earlier_passes) = (VecDeque::new(), 0);
    }

    /// Undoes the passes after `now`, and keeps only the number of those before `start`.
    pub(crate) fn keep_passes(&mut self, start: u64, now: Position) {
        self.passes
            .truncate(self.passes.partition_point(|it| *it <= now));
        let earlier = self.passes.partition_point(|it| it.nops < start);
        self.passes.drain(..earlier);
        self.earlier_passes += earlier as u64;
    }
}
