//! Generates a program that is spread over the banks of a 6128.
//!
//! `rustrad-banks` decides from the sizes of a draft. The final code shares repeats and has stubs, and
//! placement leaves gaps, so a decision that turns out not to fit is made again with what was learnt.

mod budget;

use crate::plan::Plan;
use crate::sections::{self, Needed, Section};
use crate::{Demands, Ir, Pack, Result, packs};
use budget::Budget;
use rustrad_banks::{Analysis, FAR, Role, Unit};
use rustrad_codegen::banks::{Facts, Kind, Routing, Unplaced};
use rustrad_codegen::{Goal, Options, Output};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Sections of compiled code that the runtime needs under every map.
const RESIDENT: [&str; 3] = [".below_banks", ".text.interrupt", ".text.far_scope"];
/// Up to this many bytes, the sprites of packs share one bank, so that their kernels can lie there too.
const MOST_SPRITES: u32 = 13_000;
const PAGE: u32 = 256;
const ATTEMPTS: usize = 8;

impl Ir {
    pub(crate) fn generate_banked(&self, options: &Options) -> Result<(Output, Plan)> {
        let refused = |refusal| self.explain(&refusal);
        let mut options = options.clone();
        // With one screen there is a second resident block, which no panel cuts.
        if self.settings.screens > 1 {
            let [paged, unpaged] = [PAGE, 1].map(|align| self.settings.widest_resident(align));
            options.unpaged_sizes = paged + 1..unpaged + 1;
        }
        let unplaced = Unplaced::new(&self.text, &self.libraries(), &options).map_err(refused)?;
        let (mut draft, _) = unplaced.finish(&Routing::default()).map_err(refused)?;
        let packs = packs::find(&mut draft.object, &mut Vec::new())?;
        let needed = sections::read(&draft.object)?;
        let mut units = units(unplaced.facts(), &needed, &packs);
        let mut budget = Budget::new(&self.settings, &needed, draft.stack.bounded);
        if budget.is_tight(&units) {
            let in_one_block = Routing {
                blocks: vec![0; unplaced.facts().functions.len()],
                ..Routing::default()
            };
            let (mut shared, _) = unplaced.finish(&in_one_block).map_err(refused)?;
            packs::find(&mut shared.object, &mut Vec::new())?;
            allow_for_repeats(&mut units, &needed, &sections::read(&shared.object)?);
        }

        let analysis = Analysis::new(unplaced.facts(), units);
        let mut sharing = analysis.share(&budget.room(), options.scatter);
        let mut best: Option<(Output, Plan)> = None;
        // Once it fits, further attempts are for speed, and may fail.
        let mut has_fitted = false;
        let mut failed = Vec::new();
        for _ in 0..ATTEMPTS {
            let mut decision = budget.decide_anew(&failed, |room| sharing.decide(room));
            if has_fitted && decision.excess > 0 {
                break;
            }
            if budget.give_up_reserve(decision.excess) {
                decision = sharing.decide(&budget.room());
            }
            match decision.is_among(&failed) {
                // With less of a reserve, the next may differ.
                true if budget.reserve > 0 => continue,
                true => break,
                false => {}
            }
            let (mut output, repeats) = unplaced.finish(&decision.routing).map_err(refused)?;
            let mut demands = Demands {
                packs: packs::find(&mut output.object, &mut output.warnings)?,
                blocks: BTreeMap::new(),
            };
            for (unit, &blocks) in analysis.units().iter().zip(&decision.blocks) {
                (demands.blocks).extend(unit.sections.iter().map(|it| (it.clone(), blocks)));
            }
            for (section, beside) in repeats {
                let beside = unplaced.facts().objects[beside].section.as_ref();
                let blocks = beside.and_then(|it| demands.blocks.get(it)).copied();
                demands.blocks.extend(blocks.map(|it| (section, it)));
            }
            let mut plan = match Plan::new(&output.object, &self.settings, &demands) {
                Err(_) if has_fitted => break,
                plan => plan?,
            };
            if options.listing {
                let report = sharing.report();
                output
                    .assembly
                    .extend(report.lines().map(|line| format!("; {line}\n")));
            }
            if plan.excess == 0 {
                let wants_speed = options.goal == Goal::Speed && options.scatter.is_none();
                if has_fitted || !wants_speed || !sharing.hasten() {
                    return Ok((output, plan));
                }
                (best, has_fitted) = (Some((output, plan)), true);
                continue;
            }
            plan.causes = sharing.explain(&budget.whole);
            let is_worth_another = budget.learn(&decision, &plan, analysis.units());
            failed.push(decision);
            if best.as_ref().is_none_or(|it| plan.excess < it.1.excess) {
                best = Some((output, plan));
            }
            if !is_worth_another {
                break;
            }
        }
        Ok(best.expect("there was an attempt"))
    }
}

/// Puts the name of its owner in place of an unnamed constant that a line of [`Plan::causes`] lists.
pub(crate) fn rename(line: &mut String, owners: &HashMap<String, String>) {
    let listed = line.trim_start().split_once("  ").map_or("", |it| it.1);
    let name = listed.split(": ").next().unwrap_or_default().to_owned();
    if let Some(owner) = owners.get(&name) {
        *line = line.replacen(&name, owner, 1);
    }
}

/// Each section is a unit, but for those of packs, which overlay one another.
fn units(facts: &Facts, needed: &Needed, packs: &[Pack]) -> Vec<Unit> {
    let objects = facts.objects.iter();
    let kinds =
        BTreeMap::from_iter(objects.filter_map(|it| Some((it.section.as_deref()?, it.kind))));
    let is_far = |section: &Section| section.name.starts_with(FAR);
    let share = |pack: &Pack, is_wanted: &dyn Fn(&Section) -> bool| {
        let members = needed
            .sections
            .iter()
            .filter(|it| pack.sections.contains(&it.name));
        members
            .filter(|it| is_wanted(it))
            .map(|it| it.size)
            .sum::<u32>()
    };
    let joint = |name: &str, role, is_wanted: &dyn Fn(&Section) -> bool| {
        let is_packed = |it: &Section| packs.iter().any(|pack| pack.sections.contains(&it.name));
        let members = needed
            .sections
            .iter()
            .filter(|it| is_packed(it) && is_wanted(it));
        Unit {
            name: name.to_owned(),
            sections: members.map(|it| it.name.clone()).collect(),
            size: packs
                .iter()
                .map(|it| share(it, is_wanted))
                .max()
                .unwrap_or(0),
            role,
        }
    };
    let kernels = rustrad_banks::kernels(facts);
    let has_kernels = |it: &Section| kernels.contains_key(it.name.as_str());
    let sprites = joint("the sprites of packs", Role::Far, &has_kernels);
    let sprites = Some(sprites).filter(|it| it.size <= MOST_SPRITES);
    let mut units = vec![joint("the memory that packs share", Role::Arena, &|it| {
        !is_far(it)
    })];
    units.extend(sprites);
    units.retain(|it| !it.sections.is_empty());
    let joined = BTreeSet::from_iter(units.iter().flat_map(|it| it.sections.clone()));
    let packed = BTreeSet::from_iter(packs.iter().flat_map(|it| &it.sections));
    let farthest = packs.iter().max_by_key(|it| share(it, &is_far));
    for section in needed
        .sections
        .iter()
        .filter(|it| !joined.contains(&it.name))
    {
        let is_overlaid = packed.contains(&section.name)
            && farthest.is_some_and(|it| !it.sections.contains(&section.name));
        let largest = section.symbols.iter().max_by_key(|it| it.size);
        units.push(Unit {
            name: largest.map_or(&section.name, |it| &it.name).clone(),
            sections: vec![section.name.clone()],
            size: if is_overlaid { 0 } else { section.size },
            role: match kinds.get(section.name.as_str()) {
                _ if is_far(section) && packed.contains(&section.name) => Role::Loose,
                _ if is_far(section) => Role::Far,
                _ if RESIDENT.iter().any(|it| section.name.contains(it)) => Role::Resident,
                None => Role::Resident,
                Some(Kind::Function) => Role::Code,
                Some(_) => Role::Data,
            },
        });
    }
    units
}

/// Takes from each function its share of what shared repeats are expected to save, which can be a third.
fn allow_for_repeats(units: &mut [Unit], draft: &Needed, shared: &Needed) {
    let bytes = |needed: &Needed| needed.sections.iter().map(|it| it.size).sum::<u32>();
    // Functions share only within a block, which gains less.
    let saving = u64::from(bytes(draft).saturating_sub(bytes(shared))) * 4 / 5;
    let code = Vec::from_iter(units.iter_mut().filter(|it| it.role == Role::Code));
    let total: u64 = code.iter().map(|it| u64::from(it.size)).sum();
    for unit in code {
        unit.size -= (u64::from(unit.size) * saving.min(total) / total.max(1)) as u32;
    }
}
