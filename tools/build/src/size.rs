//! Where the 64 KB go, and what to say when they are not enough.

use crate::plan::{BLOCK, Filled, MEMORY, ORIGIN, Placed, Plan, SCREEN};
use crate::sections::Kind;
use crate::{Error, ErrorKind, Optimize, Part, PartKind, Region, Settings, parts};
use rustrad_z80::Space;
use serde::{Deserialize, Serialize};
use std::{cmp::Reverse, collections::BTreeMap, fmt};

/// How a program uses memory, in bytes. If it fits, all but the last two fields add up to the
/// 65,536 of the first 64 KB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// Instructions.
    pub code: u32,
    /// Constants.
    pub rodata: u32,
    /// Variables with a first value that is not zero.
    pub data: u32,
    /// All other variables, static frames, the packs' arena, the screens, the panel and the 64 bytes
    /// of restart vectors.
    pub bss: u32,
    /// Gaps that nothing was found to fill, before what is aligned and round the panel.
    pub padding: u32,
    /// The stack at its deepest.
    pub stack: u32,
    /// What is left.
    pub free: u32,
    /// What it takes of the banks, with `memory = 128`.
    pub in_banks: u32,
    /// What is left of them.
    pub free_in_banks: u32,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "code {}, rodata {}, data {}, bss {}, padding {}, stack {}, free {}",
            self.code, self.rodata, self.data, self.bss, self.padding, self.stack, self.free
        )?;
        match (self.in_banks, self.free_in_banks) {
            (0, 0) => Ok(()),
            (used, free) => write!(f, "; in banks {used}, free {free}"),
        }
    }
}

impl Size {
    pub(crate) fn of(sections: &[Placed], stretches: &[Filled]) -> Self {
        let main = Vec::from_iter((stretches.iter()).filter(|it| it.stretch.space == Space::MAIN));
        let sum = |bytes: fn(&Filled) -> u32| main.iter().map(|it| bytes(it)).sum::<u32>();
        let reserved = sum(|it| it.stretch.reserved.iter().map(|it| it.len() as u32).sum());
        let banks = stretches
            .iter()
            .filter(|it| it.stretch.space != Space::MAIN);
        let mut size = Self {
            in_banks: banks
                .clone()
                .map(|it| it.end - it.stretch.extent.start)
                .sum(),
            free_in_banks: banks.map(Filled::free).sum(),
            code: 0,
            rodata: 0,
            data: 0,
            bss: ORIGIN + reserved + sum(|it| it.arena.len() as u32),
            padding: 0,
            stack: sum(|it| it.stretch.stack.unwrap_or(0)),
            free: sum(Filled::free),
        };
        for placed in sections.iter().filter(|it| it.space == Space::MAIN) {
            for kind in parts::kinds(&placed.section) {
                match kind {
                    PartKind::Code => size.code += 1,
                    PartKind::Constant => size.rodata += 1,
                    PartKind::Variable if placed.section.kind == Kind::Data => size.data += 1,
                    PartKind::Variable => size.bss += 1,
                    _ => {}
                }
            }
        }
        let used = sum(|it| it.end - it.stretch.extent.start);
        size.padding = used - (size.code + size.rodata + size.data + size.bss);
        size.bss += MEMORY - sum(|it| it.stretch.extent.len() as u32);
        size
    }
}

/// How many parts a refusal lists, for all blocks together.
const LISTED: usize = 8;

pub(crate) fn too_big(
    name: &str,
    plan: &Plan,
    (regions, packs): &(Vec<Region>, Vec<Region>),
    settings: &Settings,
) -> Error {
    let (size, excess) = (plan.size, plan.excess);
    let stack_excess = plan.with_stack().excess();
    let stack_is_the_cause = stack_excess == excess && excess <= size.stack;
    let by = |bytes: u32| format!("by {bytes} byte{}", if bytes == 1 { "" } else { "s" });
    let mut lines = vec![format!("`{name}` is too big for memory {}", by(excess))];
    if stack_is_the_cause {
        lines.push(format!(
            "  the stack of `{name}` does not fit in memory: it needs {} bytes, and {} are left",
            size.stack,
            size.stack - excess
        ));
    }
    if !plan.is_banked {
        let reserved = ORIGIN + SCREEN * u32::from(settings.screens);
        let room = MEMORY - reserved;
        lines.push(format!(
            "  it needs {} bytes (code {}, constants {}, variables {}, padding {}, stack {}), and \
             {room} lie below the screen",
            room + excess,
            size.code,
            size.rodata,
            size.data + size.bss - reserved,
            size.padding,
            size.stack
        ));
    }
    // A cause lists the parts that matter.
    let has_cause = !plan.causes.is_empty();
    let overfull = Vec::from_iter(regions.iter().filter(|it| it.excess > 0));
    for region in &overfull {
        let heading = format!(
            "  the block `{}` is too full {}",
            region.name,
            by(region.excess)
        );
        lines.push(match (plan.is_banked, has_cause) {
            (false, _) => "  the largest parts:".to_owned(),
            (true, false) => heading + "; its largest parts:",
            (true, true) => heading,
        });
        if !has_cause {
            lines.extend(largest(region, packs, (LISTED / overfull.len()).max(2)));
        }
    }
    if plan.is_banked {
        let free = (regions.iter()).map(|it| (&it.name, it.bytes(PartKind::Free)));
        let free = free.filter(|it| it.1 > 0);
        let free = Vec::from_iter(free.map(|(name, bytes)| format!("{name} {bytes}")));
        lines.extend((!free.is_empty()).then(|| format!("  free: {}", free.join(", "))));
    }

    lines.extend(plan.causes.iter().cloned());

    let set = |setting| format!("help: set `{setting}` in [package.metadata.cpc]");
    lines.push("help: `cargo cpc size` lists every function, asset and variable".to_owned());
    if stack_is_the_cause && size.stack == u32::from(settings.stack) {
        lines.push("help: lower `stack` in [package.metadata.cpc]".to_owned());
    }
    let is_too_long = |it: &&Placed| plan.is_banked && it.section.size > BLOCK;
    for section in (plan.sections.iter().filter(is_too_long)).map(|it| &it.section) {
        let symbol = section.symbols.iter().max_by_key(|it| it.size);
        lines.push(format!(
            "help: split `{}`: with banks, no one function or object can be over {BLOCK} bytes",
            symbol.map_or(&section.name, |it| &it.name)
        ));
    }
    if !has_cause {
        lines.push("help: shrink or compress the largest parts".to_owned());
    }
    if settings.optimize == Optimize::Speed && (excess < size.code || plan.is_banked && !has_cause)
    {
        lines.push(set("optimize = \"size\""));
    }
    if settings.screens > 1 {
        lines.push(set("screens = 1") + ", which frees 16384 bytes");
    }
    if !settings.has_banks() {
        lines.push(set("memory = 128") + ", for a 6128 or an expansion");
    }
    Error::new(ErrorKind::TooBig, lines.join("\n"))
}

/// A line for each of the largest parts. Under an arena come those of the pack that makes it so large.
fn largest(region: &Region, packs: &[Region], count: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (bytes, part) in by_size(&region.parts).into_iter().take(count) {
        if part.kind != PartKind::Arena {
            lines.push(format!("  {bytes:>7}  {}", part.name));
            continue;
        }
        let inside = |it: &&Part| {
            it.space.bank() == part.space.bank()
                && it.position().wrapping_sub(part.address) < part.size
        };
        let shares = (packs.iter()).map(|it| (&it.name, by_size(it.parts.iter().filter(inside))));
        let total = |share: &[(u32, &Part)]| share.iter().map(|it| it.0).sum::<u32>();
        if let Some((pack, share)) = shares.max_by_key(|it| total(&it.1)) {
            lines.push(format!(
                "  {bytes:>7}  room for packs, of which `{pack}` needs the most:"
            ));
            let line = |(bytes, part): &(u32, &Part)| format!("  {bytes:>16}  {}", part.name);
            lines.extend(share.iter().take(count.min(5)).map(line));
        }
    }
    lines
}

/// The bytes that go by each name, the most first, for the parts that a program can do something about.
fn by_size<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Vec<(u32, &'a Part)> {
    use PartKind::{Arena, Code, Constant, Variable};
    let mut sums = BTreeMap::<&str, (u32, &Part)>::new();
    for part in parts {
        if matches!(part.kind, Code | Constant | Variable | Arena) {
            sums.entry(&part.name).or_insert((0, part)).0 += part.size;
        }
    }
    let mut sums = Vec::from_iter(sums.into_values());
    sums.sort_by_key(|&(bytes, _)| Reverse(bytes));
    sums
}
