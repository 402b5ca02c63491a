//! A function of LLVM IR, reduced to what it computes, what it does in which order, and what its
//! debug records say.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{Key, Level, Names, Reader};
use crate::flow::{Cfg, Loops};
use crate::llvm::{Kind, Signature, Source};
use crate::lower::builder::low_bits;
use crate::lower::shape::Shape;
use crate::sort::Sort;

mod nodes;
mod records;

use nodes::Nodes;
pub use nodes::{Form, Node, NodeId};
pub use records::Part;

/// One bit for each loop. In a large function, several share one.
pub type LoopSet = u64;

/// Where a step is in the loops round it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stage {
    pub within: LoopSet,
    /// Those on whose first lines it is, if it is only run on the way into them.
    pub entering: LoopSet,
    /// Those on whose first lines it is, and that the actual function no longer has.
    pub unrolled: LoopSet,
}

pub struct Outline<'a> {
    /// Each comes after its operands, unless it is a phi.
    pub nodes: Vec<Node<'a>>,
    pub steps: Vec<Step>,
    /// Ranges of `steps`, each after those that dominate it.
    pub blocks: Vec<Range<usize>>,
    /// The branch that ends each block, if one does.
    pub forks: Vec<Option<Fork>>,
    pub cfg: Cfg,
    pub loops: Loops,
    /// The number of each variable, by its node and the call that it was inlined at.
    pub variables: FxHashMap<(u32, Option<u32>), Option<usize>>,
    /// Those of each variable in order, with the steps that they come before.
    pub records: FxHashMap<usize, Vec<(usize, Part)>>,
    /// What is known of a variable at the start of each block, once that has been asked.
    starts: FxHashMap<usize, Vec<Rc<[Part]>>>,
}

/// A branch or a switch.
pub struct Fork {
    pub test: NodeId,
    /// Numbers in order, each with its block.
    cases: Vec<(u128, usize)>,
    otherwise: usize,
}

impl Fork {
    fn of<'a>(
        exit: &Kind<'a>,
        nodes: &mut Nodes<'a>,
        block_of: impl Fn(&'a str) -> Option<usize>,
    ) -> Option<Self> {
        let (test, cases, otherwise) = match exit {
            Kind::Branch(test, yes, no) => (test, &[(0, *no)][..], yes),
            Kind::Switch(test, otherwise, cases) => (test, &cases[..], otherwise),
            _ => return None,
        };
        let test = nodes.operand(test);
        let mask = low_bits(nodes.all[test].bits);
        let cases = cases.iter().map(|it| Some((it.0 & mask, block_of(it.1)?)));
        let mut cases = cases.collect::<Option<Vec<_>>>()?;
        cases.order();
        Some(Self {
            test,
            cases,
            otherwise: block_of(otherwise)?,
        })
    }

    /// The block that it goes to for a number.
    pub fn target(&self, number: u128) -> usize {
        let case = self.cases.binary_search_by_key(&number, |it| it.0);
        case.map_or(self.otherwise, |it| self.cases[it].1)
    }
}

/// An instruction.
pub struct Step {
    pub block: usize,
    /// Outermost first.
    pub levels: Rc<[Level]>,
    pub action: Action,
    /// The pointers through which it may change memory, or let something else do so.
    pub written: Vec<NodeId>,
    pub follows_records: bool,
    /// It is a call that may read any memory whose address has got out.
    pub reads_all: bool,
    /// The inlined calls that were lent what it stores to, as by `&mut`. While one of them runs,
    /// nothing else may read that.
    pub borrowers: Vec<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Other,
    Call,
    Branch,
    Jump,
    Store {
        address: NodeId,
        /// `None` if it is not constant.
        size: Option<u16>,
        /// `None` for a copy or a fill.
        value: Option<NodeId>,
    },
}

impl Step {
    /// Its very place, if it has one.
    pub fn key(&self) -> Option<Key> {
        let level = self.levels.last().filter(|it| it.number > 0);
        level.map(|it| it.exact)
    }

    /// Its line in the innermost function that is not of the standard library.
    pub fn own_line(&self) -> Option<u32> {
        Some(self.levels.get(self.own_depth())?.number).filter(|&it| it > 0)
    }

    /// The depth of the innermost function that is not of the standard library.
    pub fn own_depth(&self) -> usize {
        let own = self.levels.iter().rposition(|it| !it.is_standard);
        own.unwrap_or(0)
    }
}

pub fn loop_bit(id: usize) -> LoopSet {
    1 << (id % 64)
}

impl<'a> Outline<'a> {
    pub fn new(
        names: &mut Names,
        source: &Source<'a>,
        signature: &Signature<'a>,
        shape: &Shape<'_, 'a>,
    ) -> Self {
        let (mut reader, mut nodes) = (Reader::new(names, source), Nodes::new(signature));
        let block_of = |label| shape.labels.get(label).map(|it| it.map(|it| it.index()));
        let (mut steps, mut successors, mut forks) = (Vec::new(), Vec::new(), Vec::new());
        let mut scopes = FxHashMap::<u32, Key>::default();
        for (block, range) in shape.blocks.iter().enumerate() {
            for step in &shape.steps[range.clone()] {
                // A phi may have the place of a value that it merges.
                let is_phi = matches!(step.instruction.kind, Kind::Phi(..));
                let action = nodes.define(source, step.instruction, step.number);
                let own_scopes = source.list(step.instruction.attachment("alias.scope"));
                let borrowers = own_scopes.iter().filter_map(|it| scopes.get(it));
                steps.push(Step {
                    block,
                    levels: reader.levels(step.instruction.attachment("dbg").filter(|_| !is_phi)),
                    action,
                    written: nodes.written(source, &step.instruction.kind, action),
                    follows_records: false,
                    reads_all: matches!(&step.instruction.kind, Kind::Call(it) if !source.is_blind(it)),
                    borrowers: borrowers.copied().collect(),
                });
                let declared = source.list(step.instruction.declared_scopes());
                let key = steps.last().and_then(Step::key);
                scopes.extend(declared.into_iter().filter_map(|it| Some((it, key?))));
            }
            let exit = &shape.steps[range.end - 1].instruction.kind;
            forks.push(Fork::of(exit, &mut nodes, |it| block_of(it)?));
            let labels = exit.successors();
            let mut targets = Vec::from_iter(labels.into_iter().filter_map(|it| block_of(it)?));
            targets.order();
            targets.dedup();
            successors.push(targets);
        }
        let (mut variables, mut records) = (FxHashMap::default(), FxHashMap::default());
        for step in &shape.steps {
            nodes.note_uses(step.instruction, step.number);
            if let Kind::Phi(_, incoming) = &step.instruction.kind {
                let incoming = incoming.iter();
                let from = |label| block_of(label).unwrap_or(Some(0));
                let incoming = incoming.filter_map(|(it, label)| Some((from(label)?, it)));
                nodes.join(step.instruction, incoming);
            }
            for record in source.records(step.instruction) {
                steps[step.number].follows_records = true;
                let (node, call) = (record.variable, record.inlined_at);
                let number = variables.entry((node, call));
                if let Some(number) = *number.or_insert_with(|| reader.variable(node, call)) {
                    let own = records.entry(number).or_insert_with(Vec::new);
                    own.push((step.number, Part::of(&record, &mut nodes)));
                }
            }
        }
        let cfg = Cfg::new(successors);
        let unknown = nodes.share(Form::Unknown, 1);
        let mut this = Self {
            nodes: nodes.all,
            steps,
            blocks: shape.blocks.clone(),
            forks,
            loops: Loops::new(&cfg),
            cfg,
            variables,
            records,
            starts: FxHashMap::default(),
        };
        this.forget_late_records(unknown);
        this
    }

    /// The loops round a block, innermost first.
    pub fn loops_round(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.loops.innermost[block], |&it| {
            self.loops.loops[it].parent
        })
    }

    /// The loops in a round of which a step is, as a function `depth` calls deep sees it. A loop's
    /// first line is left out, since LLVM puts copies of it before the loop and at its end.
    pub fn rounds_at(&self, step: usize, depth: usize) -> LoopSet {
        let line = |at: usize| Some(self.steps[at].levels.get(depth)?.line);
        let is_within = |&id: &usize| {
            let mut header = self.blocks[self.loops.loops[id].header].clone();
            header.find(|&it| self.steps[it].key().is_some()).map(line) != Some(line(step))
        };
        let loops = self.loops_round(self.steps[step].block).filter(is_within);
        loops.fold(0, |all, id| all | loop_bit(id))
    }

    /// The same, with the loops on whose first lines it is. The actual function still has those of `kept`,
    /// and `is_outside` says whether its step lies outside one of them.
    pub fn stage_at(&self, step: usize, depth: usize, kept: LoopSet, is_outside: bool) -> Stage {
        let within = self.rounds_at(step, depth);
        let all = self.loops_round(self.steps[step].block).map(loop_bit);
        let testing = all.fold(0, |all, it| all | it) & !within;
        Stage {
            within,
            entering: if is_outside { testing } else { testing & !kept },
            unrolled: testing & !kept,
        }
    }

    /// Whether a step is on the first line of the loop that it is in.
    pub fn is_loop_line(&self, at: usize) -> bool {
        let step = &self.steps[at];
        let rounds = self.rounds_at(at, step.own_depth());
        self.loops.innermost[step.block].is_some_and(|it| rounds & loop_bit(it) == 0)
    }

    /// Whether a node is a phi with a way in from its own block or a later one.
    pub fn is_loop_phi(&self, id: NodeId) -> bool {
        let Node { form, step, .. } = &self.nodes[id];
        matches!(form, Form::Phi(ways) if ways.iter().any(|it| it.0 >= self.steps[*step].block))
    }

    /// What an address lies within, and how far, if that is constant.
    pub fn root(&self, mut address: NodeId) -> (NodeId, Option<u16>) {
        let mut offset = Some(0_u16);
        while let Form::Made("offset", operands) = &self.nodes[address].form {
            let more = self.nodes[operands[1]].number();
            offset = offset.zip(more).map(|it| it.0.wrapping_add(it.1 as u16));
            address = operands[0];
        }
        (address, offset)
    }

    /// All that some addresses may lie within.
    pub fn origins(&self, addresses: &[NodeId]) -> Vec<NodeId> {
        let (mut work, mut seen, mut found) =
            (addresses.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(id) = work.pop() {
            match &self.nodes[id].form {
                _ if !seen.insert(id) => {}
                Form::Made("offset", operands) => work.push(operands[0]),
                Form::Made("select", operands) => work.extend(&operands[1..]),
                Form::Phi(ways) => work.extend(ways.iter().map(|it| it.1)),
                _ => found.push(id),
            }
        }
        found
    }

    /// Whether an address is in one of the function's own locals.
    pub fn is_local(&self, address: NodeId) -> bool {
        matches!(self.nodes[self.root(address).0].form, Form::Local(_))
    }
}
