//! Keeps a spilled value on the stack, or in `a'`, where that beats a home in memory.
//!
//! A `push` and a `pop` take two bytes where a home takes five or six, and `ex af,af'` is quicker
//! too. But the stack must unwind in order on every path, and `a'` holds only one value at a time.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use rustrad_z80::isa::{Byte, Instruction, Pair, Plain, Reg};
use smallvec::smallvec;

use super::spills::{Sequence, cost_in_homes, cost_of, replace};
use super::webs::{Access, Web, webs};
use super::{Code, Exit, Function, Imm, Z80};
use crate::flow::Cfg;
use crate::registers::{MAIN_PAIRS, RegSet, high, low, pair_of};
use crate::sort::Sort;

/// The most lines over which a value is followed, which keeps the time linear.
const LONGEST_LIFE: usize = 1000;
const SWAP: Z80 = Instruction::Plain(Plain::ExAf);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Stack,
    ShadowA,
}

/// Where a web's value is needed.
struct Life {
    /// The lines between its accesses, by block.
    stretches: Vec<(usize, Range<usize>)>,
    /// For each access: it is a reload, and the value is needed again.
    lasts: Vec<bool>,
    /// Every path from a spill ends in a last reload, or in a trap.
    is_used_up: bool,
}

/// A place for a web, and the code of each access.
struct Plan {
    web: usize,
    place: Place,
    code: Vec<Sequence>,
    gain: f32,
}

/// What a line leaves room for.
#[derive(Clone, Copy)]
struct Room {
    /// The depth of the stack before it, and the least while it runs.
    depth: i32,
    least: i32,
    /// It needs `a'`, or something is kept there.
    is_taken: bool,
    may_be_skipped: bool,
}

/// Replaces the spills and reloads of the webs that gain most.
pub fn stash(function: &mut Function) {
    let (cfg, is_join) = (function.cfg(), function.join_blocks());
    let copied = function.codes().filter(|code| code.spilled().is_some());
    let copied = copied.filter_map(|it| Some(it.reloaded()?.0));
    // The checker finds a stashed phi by its value, so it would lose one that a path gives none.
    let undefined = function.partly_undefined.iter().copied();
    let homebound: FxHashSet<u32> = copied.chain(undefined).map(|slot| slot.0 / 2).collect();
    let webs = webs(function, &cfg).into_iter();
    let webs = webs.filter(|web| !homebound.contains(&web.word));
    let lives = webs.filter_map(|web| Some((life(function, &cfg, &is_join, &web.accesses)?, web)));
    let lives: Vec<(Life, Web)> = lives.collect();
    if lives.is_empty() {
        return;
    }
    let each = lives.iter().enumerate();
    let mut plans: Vec<Plan> = each
        .flat_map(|(index, (life, web))| plans(function, index, web, life))
        .collect();
    plans.order_by(|a, b| b.gain.total_cmp(&a.gain));

    let mut rooms = rooms(function, &cfg);
    let mut replacements = FxHashMap::default();
    for plan in plans {
        let (life, Web { accesses, .. }) = &lives[plan.web];
        if !replacements.contains_key(&accesses[0].at)
            && take(&mut rooms, plan.place, life, accesses)
        {
            for (access, code) in accesses.iter().zip(plan.code) {
                replacements.insert(access.at, code.into_iter().map(Code::Z80).collect());
            }
            if plan.place == Place::ShadowA {
                function.shadows |= RegSet::A;
            }
        }
    }
    replace(function, replacements);
}

/// `None` if the value lives too long, or is not on every path spilled as it is reloaded.
fn life(function: &Function, cfg: &Cfg, is_join: &[bool], accesses: &[Access]) -> Option<Life> {
    let mut needed = vec![false; accesses.len()];
    let (mut stretches, mut length) = (Vec::new(), 0);
    let (mut at_start, mut at_end) = (FxHashSet::default(), FxHashSet::default());
    let reloads = accesses.iter().filter(|access| access.is_reload());
    let mut pending: Vec<(usize, usize)> = reloads.map(|reload| reload.at).collect();
    while let Some(end @ (block, last)) = pending.pop() {
        let before = accesses.partition_point(|access| access.at < end);
        let before = before
            .checked_sub(1)
            .filter(|&it| accesses[it].at.0 == block);
        let first = before.map_or(0, |before| accesses[before].at.1 + 1);
        stretches.push((block, first..last));
        length += 1 + last - first;
        if let Some(before) = before {
            needed[before] = true;
            continue;
        }
        if block == 0 || length > LONGEST_LIFE {
            return None;
        }
        at_start.insert(block);
        for &from in &cfg.predecessors[block] {
            if cfg.is_reachable(from) && at_end.insert(from) {
                pending.push((from, function.blocks[from].lines.len()));
            }
        }
    }
    let goes_on = |next: &usize| {
        let block = &function.blocks[*next];
        let only_traps = block.lines.is_empty() && matches!(block.exit, Exit::Trap(_));
        at_start.contains(next) || (only_traps && !is_join[*next])
    };
    let is_plain = |(access, &needed): (&Access, &bool)| {
        access.halves == accesses[0].halves
            && access.code.spilled().is_some() != access.is_reload()
            && (needed || access.is_reload())
    };
    let is_plain = accesses.iter().zip(&needed).all(is_plain);
    (is_plain && length <= LONGEST_LIFE).then(|| Life {
        stretches,
        is_used_up: (at_end.iter()).all(|&block| cfg.successors[block].iter().all(goes_on)),
        lasts: needed,
    })
}

/// The plans that beat homes.
fn plans(function: &Function, index: usize, web: &Web, life: &Life) -> Vec<Plan> {
    let accesses = &web.accesses;
    let mut ways = Vec::new();
    if function.stashes.stack && life.is_used_up {
        ways.extend([(Place::Stack, true), (Place::Stack, false)]);
    }
    if function.stashes.shadows && accesses[0].halves != 3 {
        ways.push((Place::ShadowA, true));
    }
    let mut in_homes = None;
    let plan = |(place, is_high): (Place, bool)| {
        let (mut code, mut cost) = (Vec::new(), 0.0);
        for (access, &lasts) in accesses.iter().zip(&life.lasts) {
            let mut ways: Vec<(Sequence, f32)> = Vec::new();
            for (access, saved) in forms(function, access) {
                let way = match (place, access.is_reload()) {
                    (Place::Stack, false) => push(&access, is_high),
                    (Place::Stack, true) => pop(&access, is_high, lasts),
                    (Place::ShadowA, false) => swap_in(&access),
                    (Place::ShadowA, true) => swap_out(&access, lasts),
                };
                let costed = |way: Sequence| (way.clone(), cost_of(&access, &way) - saved);
                ways.extend(
                    way.filter(|way| way.iter().all(|it| it.cost().is_some()))
                        .map(costed),
                );
            }
            let (way, price) = ways.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
            code.push(way);
            cost += price;
        }
        let gain = *in_homes.get_or_insert_with(|| cost_in_homes(function, accesses)) - cost;
        (gain > 0.0).then_some(Plan {
            web: index,
            place,
            code,
            gain,
        })
    };
    ways.into_iter().filter_map(plan).collect()
}

/// An access as it is; and if it spills a copy just made in `a`, as a spill of the original, with
/// the cost of the copy, which is then dead.
fn forms(function: &Function, access: &Access) -> impl Iterator<Item = (Access, f32)> {
    let (block, line) = access.at;
    let before = line
        .checked_sub(1)
        .map(|it| function.blocks[block].lines[it].code);
    let direct = match (before, access.code) {
        (
            Some(Code::Z80(copy @ Instruction::Ld(Byte::Reg(Reg::A), from @ Byte::Reg(_)))),
            Code::Spill(slot, Byte::Reg(Reg::A)),
        ) if !access.outlives => {
            let direct = Access {
                code: Code::Spill(slot, from),
                scratch: access.scratch | RegSet::A,
                ..*access
            };
            Some((direct, cost_of(access, &[copy])))
        }
        _ => None,
    };
    [(*access, 0.0)].into_iter().chain(direct)
}

fn ld(to: Reg, from: Reg) -> Z80 {
    Instruction::Ld(Byte::Reg(to), Byte::Reg(from))
}

/// The registers that a `push` puts in the high byte of its word, or in the low one.
fn side(is_high: bool) -> RegSet {
    if is_high {
        RegSet::HIGH_HALVES | RegSet::A
    } else {
        RegSet::LOW_HALVES
    }
}

fn push(access: &Access, is_high: bool) -> Option<Sequence> {
    match access.code {
        Code::SpillPair(_, pair) => is_high.then(|| smallvec![Instruction::Push(pair)]),
        Code::Spill(_, Byte::Reg(from)) if side(is_high).has(from) => {
            Some(smallvec![Instruction::Push(pair_of(from))])
        }
        Code::Spill(_, Byte::Reg(from)) => {
            let spare = (access.scratch & side(is_high) & RegSet::MAIN).first()?;
            Some(smallvec![
                ld(spare, from),
                Instruction::Push(pair_of(spare))
            ])
        }
        _ => None,
    }
}

fn pop(access: &Access, is_high: bool, lasts: bool) -> Option<Sequence> {
    let Code::Z80(reload) = access.code else {
        return None;
    };
    let (pair, rest) = match reload {
        Instruction::LdPair(pair, _) => (pair, None),
        _ => {
            let free = access.scratch | target(reload).into_iter().collect();
            let own = target(reload).filter(|&it| side(is_high).has(it));
            let spare = MAIN_PAIRS.into_iter().chain(is_high.then_some(Pair::Af));
            let mut pairs = own.map(pair_of).into_iter().chain(spare);
            let pair = pairs.find(|&pair| free.covers(RegSet::pair(pair)))?;
            let half = if is_high { high(pair) } else { low(pair) };
            (pair, (own != Some(half)).then(|| reading(reload, half)))
        }
    };
    let again = lasts.then_some(Instruction::Push(pair));
    Some(
        [Instruction::Pop(pair)]
            .into_iter()
            .chain(again)
            .chain(rest)
            .collect(),
    )
}

fn swap_in(access: &Access) -> Option<Sequence> {
    let Code::Spill(_, Byte::Reg(from)) = access.code else {
        return None;
    };
    let flags_are_free = access.scratch.covers(RegSet::FLAGS);
    Some(match from {
        Reg::A if flags_are_free && !access.outlives => smallvec![SWAP],
        Reg::A => {
            let spare = (access.scratch & RegSet::MAIN_PAIRS).first()?;
            let back = (!flags_are_free).then_some(SWAP);
            [ld(spare, from), SWAP, ld(from, spare)]
                .into_iter()
                .chain(back)
                .collect()
        }
        _ if flags_are_free && access.scratch.has(Reg::A) => smallvec![ld(Reg::A, from), SWAP],
        _ => smallvec![SWAP, ld(Reg::A, from), SWAP],
    })
}

fn swap_out(access: &Access, lasts: bool) -> Option<Sequence> {
    let Code::Z80(reload) = access.code else {
        return None;
    };
    let free = access.scratch | target(reload).into_iter().collect();
    Some(match target(reload) {
        Some(Reg::A) if !lasts && free.covers(RegSet::FLAGS) => smallvec![SWAP],
        Some(Reg::A) | None if lasts || !free.covers(RegSet::pair(Pair::Af)) => {
            let spare = (access.scratch & RegSet::MAIN_PAIRS).first()?;
            smallvec![SWAP, ld(spare, Reg::A), SWAP, reading(reload, spare)]
        }
        _ if !lasts && free.covers(RegSet::pair(Pair::Af)) => {
            smallvec![SWAP, reading(reload, Reg::A)]
        }
        _ => smallvec![SWAP, reading(reload, Reg::A), SWAP],
    })
}

/// The register that a reload only loads.
fn target(reload: Z80) -> Option<Reg> {
    match reload {
        Instruction::Ld(Byte::Reg(to), _) => Some(to),
        _ => None,
    }
}

/// A reload of a byte, with a register in the place of its slot.
fn reading(reload: Z80, from: Reg) -> Z80 {
    let from: Byte<Imm> = Byte::Reg(from);
    match reload {
        Instruction::Ld(to, _) => Instruction::Ld(to, from),
        Instruction::Alu(op, _) => Instruction::Alu(op, from),
        other => unreachable!("{other:?} reads no byte of a slot"),
    }
}

fn rooms(function: &Function, cfg: &Cfg) -> Vec<Vec<Room>> {
    let mut rooms = vec![Vec::new(); function.blocks.len()];
    let mut depths = vec![0; function.blocks.len()];
    for &index in &cfg.order {
        let (mut depth, mut may_be_skipped) = (depths[index], false);
        for code in function.blocks[index].lines.iter().map(|line| line.code) {
            rooms[index].push(Room {
                depth,
                least: depth + code.pushed().min(0),
                is_taken: code.shadows(&function.calls).has(Reg::A),
                may_be_skipped,
            });
            depth += code.pushed();
            may_be_skipped =
                matches!(code, Code::Skip(_)) || (may_be_skipped && code != Code::Land);
        }
        cfg.successors[index]
            .iter()
            .for_each(|&it| depths[it] = depth);
    }
    rooms
}

/// Takes the room for a value, if there is any.
fn take(rooms: &mut [Vec<Room>], place: Place, life: &Life, accesses: &[Access]) -> bool {
    let room = |access: &Access| rooms[access.at.0][access.at.1];
    let depth = room(&accesses[0]).depth;
    let stretches = life.stretches.iter();
    let mut between = stretches.flat_map(|(block, lines)| &rooms[*block][lines.clone()]);
    let mut ends = accesses.iter().map(room);
    let fits = match place {
        Place::Stack => between.all(|it| it.least >= depth) && ends.all(|it| it.depth == depth),
        Place::ShadowA => !between.copied().chain(ends).any(|it| it.is_taken),
    };
    if !fits || accesses.iter().any(|access| room(access).may_be_skipped) {
        return false;
    }
    for (block, lines) in &life.stretches {
        for room in &mut rooms[*block][lines.clone()] {
            match place {
                Place::Stack => (room.depth, room.least) = (room.depth + 2, room.least + 2),
                Place::ShadowA => room.is_taken = true,
            }
        }
    }
    for access in accesses {
        rooms[access.at.0][access.at.1].is_taken |= place == Place::ShadowA;
    }
    true
}
