//! Says why things lie where they do, and why they do not fit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use rustrad_codegen::banks::Line;

use crate::graph::{Passage, Pin};
use crate::maps::{self, ANY, BLOCKS, Maps};
use crate::search::State;
use crate::{Analysis, Role, Room};

const BLOCK: u32 = 0x4000;
/// How many things a message lists.
const LISTED: usize = 4;

impl Analysis<'_> {
    fn function_of(&self, context: usize) -> &str {
        &self.facts.objects[self.flow.contexts[context].function].name
    }

    /// The line, or if that is the standard library's, the nearest call on the way to it that is not.
    fn place(&self, context: usize, line: Line) -> Option<&str> {
        let own = |line: Line| self.facts.places[line?].as_deref();
        let contexts = &self.flow.contexts;
        let mut calls =
            std::iter::successors(Some(context), |&it| contexts[it].parent).map(|callee| {
                let mut enters = contexts[contexts[callee].parent?].reach.enters.iter();
                match enters
                    .find(|it| contexts[it.1].function == contexts[callee].function)?
                    .0
                {
                    crate::flow::Way::Named(site) | crate::flow::Way::Pointer(site) => {
                        own(self.facts.sites[site].line)
                    }
                    crate::flow::Way::Assembly => None,
                }
            });
        own(line).or_else(|| calls.find_map(|it| it))
    }

    fn list(&self, mut units: Vec<usize>, lines: &mut Vec<String>, note: impl Fn(usize) -> String) {
        units.sort_by_key(|&it| Reverse(self.units[it].size));
        let size = |at: usize| self.units[at].size;
        let is_large = |&&at: &&usize| size(at) >= size(units[0]) / 20;
        let listed = units.iter().take(LISTED).take_while(is_large).count();
        for &at in &units[..listed] {
            let unit = &self.units[at];
            lines.push(format!("  {:>7}  {}{}", unit.size, unit.name, note(at)));
        }
        if let Some(rest) = units.get(listed..).filter(|it| !it.is_empty()) {
            lines.push(format!("  {:>7}  {} more", self.bytes(rest), rest.len()));
        }
    }

    fn bytes(&self, units: &[usize]) -> u32 {
        units.iter().map(|&it| self.units[it].size).sum()
    }

    /// What would let a resident unit, or most of it, lie in a bank.
    fn cure(&self, state: &State, unit: usize) -> Option<&'static str> {
        let is_interrupt = |&node: &usize| maps::each(state.maps[node]).any(|map| map == ANY);
        Some(match self.graph.pins[unit] {
            Some(Pin::Given | Pin::Kept(_)) => return None,
            Some(Pin::Scope(_)) => {
                "keep the renderer in a variable of its own, and use fewer sizes of sprite"
            }
            None if self.graph.users[unit].iter().any(is_interrupt) => {
                "give the interrupt's handler small variables of its own"
            }
            None => {
                "split the largest, so that each of those functions names only the part that it uses"
            }
        })
    }

    /// Why a unit is resident.
    fn reason(&self, state: &State, unit: usize) -> String {
        let users = self.graph.users[unit].iter().copied();
        let name = |node: usize| {
            self.graph.nodes[node]
                .context
                .map_or(&*self.units[self.graph.nodes[node].units[0]].name, |it| {
                    self.function_of(it)
                })
        };
        match self.graph.pins[unit] {
            Some(Pin::Given) => "it is assembly, or part of the runtime".to_owned(),
            Some(Pin::Scope(context)) => {
                format!(
                    "`{}` needs it while sprites or songs are paged in",
                    self.function_of(context)
                )
            }
            Some(Pin::Kept(context)) => format!(
                "`{}` keeps it for use under any map",
                self.function_of(context)
            ),
            None => {
                let by_map = BTreeMap::from_iter(
                    users.flat_map(|it| maps::each(state.maps[it]).map(move |map| (map, it))),
                );
                let mut names = Vec::from_iter(by_map.values().map(|&it| name(it)));
                names.dedup();
                match (by_map.get(&ANY), &names[..]) {
                    (Some(&node), _) => format!("the interrupt reaches it in `{}`", name(node)),
                    (_, [one, other, ..]) => {
                        format!("`{one}` and `{other}` need it from different banks")
                    }
                    _ => "it is needed from several banks".to_owned(),
                }
            }
        }
    }
}

/// The lines of an error.
pub(crate) fn shortage(analysis: &Analysis, state: &State, room: &Room) -> Vec<String> {
    let (graph, mut lines) = (&analysis.graph, Vec::new());
    let resident: u32 = room.resident.iter().sum();
    if analysis
        .units
        .iter()
        .any(|it| it.size > BLOCK && it.role != Role::Arena)
    {
        return lines;
    }
    let bound = Vec::from_iter((0..analysis.units.len()).filter(|&it| state.classes[it] == ANY));
    let is_crowded = analysis.bytes(&bound) > resident / 2;
    // Two blocks can be in view, so up to that size what crowds the resident one is the likelier cause.
    let too_wide = if is_crowded { 2 * BLOCK } else { BLOCK };
    let widest = graph
        .nodes
        .iter()
        .max_by_key(|it| analysis.bytes(&it.units));
    if let Some(node) = widest.filter(|it| analysis.bytes(&it.units) > too_wide)
        && let Some(context) = node.context
    {
        let mut by_line = BTreeMap::<Line, u32>::new();
        for (&object, &line) in &analysis.flow.contexts[context].reach.touches {
            *by_line.entry(line).or_default() +=
                graph.unit_of[object].map_or(0, |it| analysis.units[it].size);
        }
        let line = by_line
            .into_iter()
            .max_by_key(|it| it.1)
            .and_then(|it| it.0);
        lines.push(format!(
            "  {}`{}` may follow a reference to any of these {} bytes, so all must be in view at once:",
            analysis.place(context, line).map_or(String::new(), |it| format!("{it}: ")),
            analysis.function_of(context),
            analysis.bytes(&node.units),
        ));
        analysis.list(node.units.clone(), &mut lines, |_| String::new());
        lines.push(
            "help: keep an index and not the reference, and look it up in the function that uses it; \
             if one function needs them all, split them or put them in packs"
                .to_owned(),
        );
        return lines;
    }
    let is_too_long = |&at: &usize| analysis.units[at].size > room.widest && room.resident[1] == 0;
    let too_long = Vec::from_iter(bound.iter().copied().filter(is_too_long));
    if !too_long.is_empty() && room.widest < resident {
        lines.push(format!(
            "  the panel cuts the resident memory into pieces of {} bytes at most, and these are larger:",
            room.widest
        ));
        analysis.list(too_long, &mut lines, |unit| {
            format!(": {}", analysis.reason(state, unit))
        });
        lines.push(
            "help: split them; a renderer can be one `Renderer<_, _, N, 1>` for each buffer"
                .to_owned(),
        );
    } else if is_crowded {
        lines.push(format!(
            "  {} bytes must always be in view, where there is room for {resident}:",
            analysis.bytes(&bound)
        ));
        let has_cure = |&at: &usize| Some((at, analysis.cure(state, at)?));
        let cure = (bound.iter().filter_map(has_cure)).max_by_key(|it| analysis.units[it.0].size);
        analysis.list(bound, &mut lines, |unit| {
            format!(": {}", analysis.reason(state, unit))
        });
        lines.extend(cure.map(|(_, cure)| format!("help: {cure}")));
    }
    lines
}

fn names(maps: Maps) -> String {
    let name = |map| {
        BLOCKS
            .get(map)
            .map_or("any".to_owned(), |it: &rustrad_z80::Block| {
                format!("{:02X}", it.map())
            })
    };
    Vec::from_iter(maps::each(maps).map(name)).join(" ")
}

pub(crate) fn report(analysis: &Analysis, state: &State) -> String {
    let (graph, units) = (&analysis.graph, &analysis.units);
    let mut text = "Always in view\n".to_owned();
    let mut bound = Vec::from_iter((0..units.len()).filter(|&it| state.classes[it] == ANY));
    bound.sort_by_key(|&it| Reverse(units[it].size));
    for at in bound {
        _ = writeln!(
            text,
            "{:>7}  {}: {}",
            units[at].size,
            units[at].name,
            analysis.reason(state, at)
        );
    }

    text += "\nCrossings, with an estimate of how often each is taken\n";
    let mut gates = Vec::from_iter((0..graph.gates.len()).filter(|&it| state.crosses(it)));
    gates.sort_by(|&a, &b| {
        graph.gates[b]
            .frequency
            .total_cmp(&graph.gates[a].frequency)
    });
    for at in gates {
        let gate = &graph.gates[at];
        let from = match (gate.passage, graph.nodes[gate.edges[0].from].context) {
            (Passage::Site(site), Some(context)) => {
                let place = analysis.place(context, analysis.facts.sites[site].line);
                format!(
                    "{} at {}",
                    analysis.function_of(context),
                    place.unwrap_or("?")
                )
            }
            _ => "a pointer".to_owned(),
        };
        _ = writeln!(
            text,
            "{:>7.0e}  {} -> {}  {}, from {from}",
            gate.frequency,
            names(state.callers_of(at)),
            names(state.brought(gate.edges[0])),
            gate.callee
                .map_or("", |it| &analysis.facts.objects[it].name),
        );
    }

    text += "\nFunctions, with their maps and what they touch that could lie in a bank\n";
    let mut functions = BTreeMap::<&str, (Maps, BTreeMap<usize, &str>, bool)>::new();
    for (at, node) in graph.nodes.iter().enumerate() {
        if let Some(context) = node.context {
            let entry = functions.entry(analysis.function_of(context)).or_default();
            let own = graph.unit_of[analysis.flow.contexts[context].function];
            let touched = node.units.iter().filter(|&&it| Some(it) != own);
            entry
                .1
                .extend(touched.map(|&it| (it, units[it].name.as_str())));
            (entry.0, entry.2) = (entry.0 | state.maps[at], entry.2 | node.touches_screen);
        }
    }
    for (name, (maps, touched, screen)) in functions {
        let touched = Vec::from_iter(
            screen
                .then_some("the screen")
                .into_iter()
                .chain(touched.into_values()),
        );
        _ = writeln!(text, "{:>7}  {name}: {}", names(maps), touched.join(", "));
    }
    text
}
