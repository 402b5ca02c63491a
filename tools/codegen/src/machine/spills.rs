//! Gives each slot its homes.
//!
//! The search reads a spilled value as an immediate operand. Such an operand can really be the
//! value's home: the spill then writes into the code, and the reload costs no more than a constant.
//! Each further home costs every spill another store, so the other reloads read the first home, or
//! a byte of the static frame.

use rustc_hash::FxHashMap;
use rustrad_z80::isa::{Alu, Byte, Instruction, Pair, Reg};
use smallvec::{SmallVec, smallvec};

use super::webs::{Access, Web, accesses, bit, webs};
use super::{Code, Function, Imm, Line, Z80};
use crate::bytes::Slot;
use crate::registers::{PAIRS, RegSet, high, low, pair_of};
use crate::sort::Sort;

/// The most reloads of one slot that are considered as homes.
const MOST_HOMES: usize = 10;

pub type Sequence = SmallVec<[Z80; 6]>;

/// A place that holds one or both bytes of a pair of slots.
#[derive(Clone, Copy)]
struct Home {
    halves: u8,
    addresses: [Imm; 2],
    /// The [`bit`] of each reload that reads it.
    readers: u64,
}

impl Home {
    fn serves(&self, reload: &Access) -> bool {
        self.halves & reload.halves == reload.halves
    }
}

/// Removes the spills that no reload can follow.
pub fn remove_unread(function: &mut Function) {
    let cfg = function.cfg();
    let bytes = |(slot, count): (Slot, u32)| slot.0..slot.0 + count;
    let mut live_in: Vec<Vec<u32>> = vec![Vec::new(); function.blocks.len()];
    let mut changed = function.codes().any(|code| code.spilled().is_some());
    let mut removing = false;
    while changed || !removing {
        removing = !std::mem::take(&mut changed);
        for &index in cfg.order.iter().rev() {
            let mut live: std::collections::BTreeSet<u32> = cfg.successors[index]
                .iter()
                .flat_map(|&next| &live_in[next])
                .copied()
                .collect();
            let lines = &mut function.blocks[index].lines;
            for position in (0..lines.len()).rev() {
                let code = lines[position].code;
                let unread = code.spilled().is_some_and(|spill| {
                    bytes(spill).filter(|byte| live.remove(byte)).count() == 0
                });
                if !unread {
                    live.extend(code.reloaded().into_iter().flat_map(bytes));
                } else if removing {
                    lines.remove(position);
                }
            }
            changed |= live.len() != live_in[index].len();
            live_in[index] = live.into_iter().collect();
        }
    }
}

/// Replaces spills and reloads by instructions, and sets the size of the static frame.
pub fn give_homes(function: &mut Function) {
    let cfg = function.cfg();
    let replacements = accesses(function, &cfg)
        .into_iter()
        .filter_map(|access| Some((access.at, through_a(access)?)))
        .collect();
    replace(function, replacements);

    let (mut frame, mut sites) = (0, 0);
    let mut replacements = FxHashMap::default();
    for Web { word, accesses } in webs(function, &cfg) {
        let (_, patched) = best_sites(&accesses, function.may_patch);
        let (homes, size) = homes(&accesses, &patched, frame, sites);
        for (index, access) in accesses.iter().enumerate() {
            let site = patched
                .iter()
                .position(|&reload| reload == index)
                .map(|site| sites + site as u16);
            replacements.insert(
                access.at,
                expansion(access, site, &homes)
                    .into_iter()
                    .map(Code::Z80)
                    .collect(),
            );
        }
        for home in homes {
            let halves = (0..2).filter(|half| home.halves & (1 << half) != 0);
            let kept = |half: u32| (Slot(2 * word + half), home.addresses[half as usize]);
            function.homes.extend(halves.map(kept));
        }
        frame += size;
        sites += patched.len() as u16;
    }
    replace(function, replacements);
    function.frame_size = frame;
}

/// What a web would cost with homes.
pub fn cost_in_homes(function: &Function, accesses: &[Access]) -> f32 {
    let detours = accesses.iter().map(|access| {
        let codes = through_a(*access).into_iter().flatten();
        let instructions = codes.filter_map(|code| match code {
            Code::Z80(instruction) => Some(instruction),
            _ => None,
        });
        cost_of(access, &instructions.collect::<Sequence>())
    });
    best_sites(accesses, function.may_patch).0 + detours.sum::<f32>()
}

/// What some code costs in the place of an access.
pub fn cost_of(access: &Access, code: &[Z80]) -> f32 {
    let costs = code.iter().filter_map(Instruction::cost);
    costs
        .map(|cost| access.weights.of(cost.nops.into(), cost.bytes.into()))
        .sum()
}

pub fn replace(function: &mut Function, mut replacements: FxHashMap<(usize, usize), Vec<Code>>) {
    for (index, block) in function.blocks.iter_mut().enumerate() {
        let lines = std::mem::take(&mut block.lines).into_iter().enumerate();
        for (position, line) in lines {
            match replacements.remove(&(index, position)) {
                Some(codes) => block
                    .lines
                    .extend(codes.into_iter().map(|code| Line { code, ..line })),
                None => block.lines.push(line),
            }
        }
    }
}

/// A spill of a byte that is not in `a`, by way of `a`.
fn through_a(access: Access) -> Option<Vec<Code>> {
    let Code::Spill(slot, source) = access.code else {
        return None;
    };
    let (before, after) = borrow_a(access.scratch);
    let middle = [Code::Z80(Instruction::Ld(A, source)), Code::Spill(slot, A)];
    (source != A).then(|| {
        before
            .map(Code::Z80)
            .into_iter()
            .chain(middle)
            .chain(after.map(Code::Z80))
            .collect()
    })
}

const A: Byte<Imm> = Byte::Reg(Reg::A);

/// What saves `a`, if it must be saved, and what brings it back.
fn borrow_a(scratch: RegSet) -> (Option<Z80>, Option<Z80>) {
    match (scratch & RegSet::ALL).first() {
        Some(Reg::A) => (None, None),
        Some(spare) => (
            Some(Instruction::Ld(Byte::Reg(spare), A)),
            Some(Instruction::Ld(A, Byte::Reg(spare))),
        ),
        None => (
            Some(Instruction::Push(Pair::Af)),
            Some(Instruction::Pop(Pair::Af)),
        ),
    }
}

fn borrowing_a(scratch: RegSet, middle: impl IntoIterator<Item = Z80>) -> Sequence {
    let (before, after) = borrow_a(scratch);
    before.into_iter().chain(middle).chain(after).collect()
}

/// The least cost of a web, and the reloads that are then homes, as positions in `accesses`.
fn best_sites(accesses: &[Access], may_patch: bool) -> (f32, Vec<usize>) {
    let total = |patched: &[usize]| {
        let (homes, size) = homes(accesses, patched, 0, 0);
        let each = accesses.iter().enumerate().map(|(index, access)| {
            cost_of(
                access,
                &expansion(access, patched.contains(&index).then_some(0), &homes),
            )
        });
        each.sum::<f32>() + 0.5 * accesses[0].weights.byte * f32::from(size)
    };
    let (in_frame, _) = homes(accesses, &[], 0, 0);
    let gain = |&index: &usize| {
        let access = &accesses[index];
        cost_of(access, &expansion(access, None, &in_frame))
            - cost_of(access, &expansion(access, Some(0), &in_frame))
    };
    let mut reloads: Vec<usize> = (0..accesses.len())
        .filter(|&index| may_patch && accesses[index].is_reload())
        .collect();
    reloads.order_by(|a, b| gain(b).total_cmp(&gain(a)));
    reloads.truncate(MOST_HOMES);
    let prefixes = (0..=reloads.len()).map(|count| reloads[..count].to_vec());
    let singles = reloads.iter().map(|&reload| vec![reload]);
    let costed = prefixes
        .chain(singles)
        .map(|patched| (total(&patched), patched));
    costed
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("no sites is a choice")
}

/// The homes that follow from patching some reloads, and the bytes of frame that they take.
fn homes(accesses: &[Access], patched: &[usize], frame: u16, first_site: u16) -> (Vec<Home>, u16) {
    let site = |(site, &reload): (usize, &usize)| {
        let (halves, site) = (accesses[reload].halves, first_site + site as u16);
        Home {
            halves,
            addresses: [
                Imm::Site(site, if halves == 3 { 2 } else { 1 }),
                Imm::Site(site, 1),
            ],
            readers: bit(reload),
        }
    };
    let mut homes: Vec<Home> = patched.iter().enumerate().map(site).collect();
    let (mut halves, mut readers) = (0, 0);
    for (index, access) in accesses.iter().enumerate() {
        if access.is_reload() && !patched.contains(&index) {
            match homes.iter_mut().find(|home| home.serves(access)) {
                Some(home) => home.readers |= bit(index),
                None => (halves, readers) = (halves | access.halves, readers | bit(index)),
            }
        }
    }
    if halves != 0
        && accesses
            .iter()
            .any(|access| matches!(access.code, Code::SpillPair(..)))
    {
        halves = 3;
    }
    if halves != 0 {
        homes.push(Home {
            halves,
            addresses: [
                Imm::Frame(frame),
                Imm::Frame(frame + u16::from(halves == 3)),
            ],
            readers,
        });
    }
    (homes, halves.count_ones() as u16)
}

/// The instructions for an access, which is itself the home `site` if that is given.
fn expansion(access: &Access, site: Option<u16>, homes: &[Home]) -> Sequence {
    let reached = || homes.iter().filter(|it| it.readers & access.reaches != 0);
    let half = usize::from(access.halves == 2);
    let stores = |half: usize, whole: bool| {
        let chosen = reached()
            .filter(move |home| home.halves & (1 << half) != 0 && (whole || home.halves != 3));
        chosen.map(move |home| Instruction::Ld(Byte::Absolute(home.addresses[half]), A))
    };
    let instruction = match access.code {
        Code::Z80(instruction) => instruction,
        Code::SpillPair(_, pair) => {
            let mut code: Sequence = reached()
                .filter(|home| home.halves == 3)
                .map(|home| Instruction::StorePair(home.addresses[0], pair))
                .collect();
            let mut bytes = Sequence::new();
            for (half, reg) in [low(pair), high(pair)]
                .into_iter()
                .enumerate()
                .filter(|&(half, _)| stores(half, false).next().is_some())
            {
                bytes.push(Instruction::Ld(A, Byte::Reg(reg)));
                bytes.extend(stores(half, false));
            }
            if !bytes.is_empty() {
                code.extend(borrowing_a(access.scratch, bytes));
            }
            return code;
        }
        _ => return stores(half, true).collect(),
    };
    if let Some(site) = site {
        return smallvec![instruction.map(|imm| if matches!(imm, Imm::Slot(_)) {
            Imm::Patched(site)
        } else {
            imm
        })];
    }
    let home = homes
        .iter()
        .find(|home| home.serves(access))
        .expect("every reload has a home");
    let address = home.addresses[half];
    let load = Instruction::Ld(A, Byte::Absolute(address));
    match instruction {
        Instruction::LdPair(pair, _) => smallvec![Instruction::LoadPair(pair, address)],
        Instruction::Ld(A, _) => smallvec![load],
        Instruction::Ld(Byte::Reg(reg), _)
            if !access.scratch.has(Reg::A)
                && RegSet::LOW_HALVES.has(reg)
                && access.scratch.has(high(pair_of(reg))) =>
        {
            smallvec![Instruction::LoadPair(pair_of(reg), address)]
        }
        Instruction::Ld(to, _) => borrowing_a(access.scratch, [load, Instruction::Ld(to, A)]),
        Instruction::Alu(op, _) => operate_on_home(op, address, access.scratch),
        other => unreachable!("{other:?} reads no slot"),
    }
}

/// An operation on `a` and a byte of memory, by way of whichever registers are free.
fn operate_on_home(op: Alu, address: Imm, scratch: RegSet) -> Sequence {
    let through_hl = [
        Instruction::LdPair(Pair::Hl, address),
        Instruction::Alu(op, Byte::At(Pair::Hl)),
    ];
    if scratch.covers(RegSet::pair(Pair::Hl)) {
        return through_hl.into_iter().collect();
    }
    let spare = (scratch & RegSet::MAIN_PAIRS).first();
    if let Some(spare) = spare.filter(|_| !matches!(op, Alu::Sub | Alu::Sbc | Alu::Cp)) {
        return smallvec![
            Instruction::Ld(Byte::Reg(spare), A),
            Instruction::Ld(A, Byte::Absolute(address)),
            Instruction::Alu(op, Byte::Reg(spare)),
        ];
    }
    match PAIRS
        .into_iter()
        .find(|&it| scratch.covers(RegSet::pair(it)))
    {
        Some(pair) => smallvec![
            Instruction::LoadPair(pair, address),
            Instruction::Alu(op, Byte::Reg(low(pair))),
        ],
        None => {
            let [point, operate] = through_hl;
            let (push, pop) = (Instruction::Push(Pair::Hl), Instruction::Pop(Pair::Hl));
            smallvec![push, point, operate, pop]
        }
    }
}
