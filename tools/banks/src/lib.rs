//! Shares a program's code and data out among the banks of a 6128.
//!
//! A reference may be held anywhere, but is only ever followed while its target is in view. `flow`
//! finds what each call may follow, `graph` the calls at which the map can change, and `search` the
//! changes that make it all fit. `docs/architecture.md` has the reasoning.

mod alike;
mod explain;
mod flow;
mod graph;
mod kernels;
mod maps;
mod room;
mod search;

use rustrad_codegen::banks::{Crossing, Facts, Routing};
use rustrad_z80::{Block, Blocks};

use flow::{Flow, Way};
use graph::{Graph, Passage};
pub use kernels::kernels;
use maps::{ANY, BLOCKS, C0};
pub use room::Room;
use room::{Left, ORDER};
use search::Search;

/// How the sections of far data are named.
pub const FAR: &str = ".rodata.far.";
/// A crossing that is taken more often than this gets the quicker and longer stub.
const HOT: f32 = 2000.0;
/// A function that makes more calls than this in one run is a long one.
const LONG_CALL: f32 = 8.0;

/// Sections that are in view together.
#[derive(Clone, Debug)]
pub struct Unit {
    /// What to call it in a message.
    pub name: String,
    /// Their names.
    pub sections: Vec<String>,
    /// In bytes.
    pub size: u32,
    /// Where it may go.
    pub role: Role,
}

/// What is known of a [`Unit`] beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Compiled code, which may go wherever its callers will see it.
    Code,
    /// Data, likewise.
    Data,
    /// The memory that packs share, which may be spread over all blocks that are in view.
    Arena,
    /// Data whose bank a far scope selects for itself.
    Far,
    /// Far data of a pack, whose bank is left to the placement that overlays the packs.
    Loose,
    /// It must always be in view.
    Resident,
}

impl Role {
    fn is_far(self) -> bool {
        matches!(self, Self::Far | Self::Loose)
    }
}

/// What a program's functions may touch and call.
pub struct Analysis<'f> {
    facts: &'f Facts,
    flow: Flow,
    graph: Graph,
    units: Vec<Unit>,
}

/// The search for a placement.
pub struct Sharing<'a> {
    analysis: &'a Analysis<'a>,
    search: Search<'a>,
    is_scattered: bool,
}

/// A placement, under which the program is right whether or not it fits.
#[derive(Clone, Debug)]
pub struct Decision {
    /// For each unit, where it may go. Code has one block.
    pub blocks: Vec<Blocks>,
    /// What the back end is to be told.
    pub routing: Routing,
    /// The bytes that are expected not to fit.
    pub excess: u32,
    /// The bytes that the code of each block is expected to take, with the stubs among the resident.
    pub code: Vec<(Block, u32)>,
    /// The resident bytes that are expected to be left.
    pub free: u32,
}

impl Decision {
    /// Whether one of these would give the same program.
    pub fn is_among(&self, others: &[Self]) -> bool {
        (others.iter()).any(|it| it.blocks == self.blocks && it.routing == self.routing)
    }
}

impl<'f> Analysis<'f> {
    /// A section that is in none of `units` is taken to be resident.
    pub fn new(facts: &'f Facts, units: Vec<Unit>) -> Self {
        let flow = Flow::new(facts);
        Self {
            graph: Graph::new(facts, &flow, &units),
            facts,
            flow,
            units,
        }
    }

    /// The gates' weights, less where the callee makes so many calls that a crossing is little of its time.
    /// Otherwise many long scenes that each run once would outweigh the calls in a game's loop.
    fn weights_by_share(&self) -> Vec<f32> {
        let [mut entries, mut calls] = [0; 2].map(|_| vec![0.0; self.facts.functions.len()]);
        let mut counted = vec![false; self.facts.sites.len()];
        for context in &self.flow.contexts {
            for &(way, _) in &context.reach.enters {
                if let Way::Named(site) | Way::Pointer(site) = way
                    && !std::mem::replace(&mut counted[site], true)
                {
                    calls[context.function] += self.facts.sites[site].frequency;
                }
            }
        }
        for gate in &self.graph.gates {
            (gate.callee.into_iter()).for_each(|callee| entries[callee] += gate.frequency);
        }
        let length = |callee: usize| calls[callee] / f32::max(entries[callee], 1.0);
        let weights = self
            .graph
            .gates
            .iter()
            .map(|gate| gate.weight / (gate.callee.map_or(0.0, length) / LONG_CALL).max(1.0));
        weights.collect()
    }

    /// As they were given.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// With a seed, calls cross at random, which is for tests.
    pub fn share(&self, room: &Room, scatter: Option<u64>) -> Sharing<'_> {
        Sharing {
            analysis: self,
            is_scattered: scatter.is_some(),
            search: Search::new(&self.graph, &self.units, room, scatter),
        }
    }
}

impl Sharing<'_> {
    /// Finds a placement for this much room, near to the last one.
    pub fn decide(&mut self, room: &Room) -> Decision {
        self.search.fit(room);
        let (Analysis { graph, units, .. }, state) = (self.analysis, self.search.state());
        let mut order = Vec::from_iter(0..units.len());
        order.sort_by_key(|&at| {
            let rank = ORDER.iter().position(|&class| class == state.classes[at]);
            (rank, std::cmp::Reverse(units[at].size))
        });
        let (mut left, mut homes) = (Left::new(room), vec![Block::Resident; units.len()]);
        left.pour(ANY, state.stub_bytes());
        // As in the search, the large units go in first.
        order.sort_by_key(|&at| units[at].size < search::LARGE);
        for at in order {
            match units[at].role {
                Role::Arena => left.pour(state.classes[at], units[at].size),
                _ => homes[at] = left.put(state.classes[at], units[at].size),
            }
        }
        let blocks = (0..units.len()).map(|at| match units[at].role {
            Role::Code => homes[at].into(),
            // Its map must be the one that its kernels are seen under.
            Role::Far if graph.has_kernels(at) && state.classes[at] != C0 => {
                BLOCKS[state.classes[at]].into()
            }
            Role::Far if self.is_scattered && graph.is_spare(at) => homes[at].into(),
            Role::Far | Role::Loose if graph.is_spare(at) && !graph.has_kernels(at) => Blocks::FAR,
            _ => maps::blocks_for(state.classes[at]),
        });
        let blocks = blocks.collect();
        let code = Block::ALL.into_iter().map(|block| {
            let members =
                (0..units.len()).filter(|&at| units[at].role == Role::Code && homes[at] == block);
            let stubs = if block == Block::Resident {
                state.stub_bytes()
            } else {
                0
            };
            (block, stubs + members.map(|at| units[at].size).sum::<u32>())
        });
        let (code, left) = (code.collect(), state.left());
        Decision {
            blocks,
            code,
            excess: left.excess,
            free: left.resident(),
            routing: self.routing(&homes),
        }
    }

    /// Looks for lighter crossings than those of a decision that fits, and says whether the next one has them.
    pub fn hasten(&mut self) -> bool {
        let weights = self.analysis.weights_by_share();
        self.search.state().set_weights(weights);
        self.search.reheat()
    }

    fn routing(&mut self, homes: &[Block]) -> Routing {
        let (Analysis { facts, graph, .. }, state) = (self.analysis, self.search.state());
        let home =
            |function: usize| graph.unit_of[function].map_or(Block::Resident, |unit| homes[unit]);
        let mut routing = Routing {
            blocks: Vec::from_iter((0..facts.functions.len()).map(|it| home(it) as u8)),
            calls: vec![None; facts.sites.len()],
            pointers: vec![None; facts.functions.len()],
        };
        for &function in &graph.compared {
            let is_overlaid = !matches!(
                home(function),
                Block::Resident | Block::Home | Block::Bank7OnTop
            );
            routing.pointers[function] = is_overlaid.then_some(Crossing::Jump);
        }
        for (at, gate) in graph
            .gates
            .iter()
            .enumerate()
            .filter(|it| state.crosses(it.0))
        {
            let crossing = state.choices[at].map(|to| Crossing::Switch {
                to: BLOCKS[to].map(),
                back: maps::only(state.callers_of(at)).map(|map| BLOCKS[map].map()),
                is_hot: gate.frequency > HOT,
            });
            match gate.passage {
                Passage::Site(site) => routing.calls[site] = crossing,
                Passage::Pointer(function) => routing.pointers[function] = crossing,
                Passage::Spare(_) => {}
            }
        }
        routing
    }

    /// Why the last decision does not fit, and what would help.
    pub fn explain(&mut self, room: &Room) -> Vec<String> {
        explain::shortage(self.analysis, self.search.state(), room)
    }

    /// The last decision in full: what is resident and why, what each function needs, and each crossing.
    pub fn report(&mut self) -> String {
        explain::report(self.analysis, self.search.state())
    }
}
