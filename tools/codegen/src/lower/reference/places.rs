//! Gives places and variables numbers that are the same in the program and in its reference.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::outline::{LoopSet, Outline, loop_bit};
use crate::llvm::Source;
use crate::lower::is_standard_library;

/// A place with the calls that it was inlined at. 0 is the function itself.
pub type Key = usize;

/// A place in one function, which may have been inlined.
#[derive(Clone, Copy)]
pub struct Level {
    pub exact: Key,
    pub line: Key,
    /// That of its line, or 0 if it has none.
    pub number: u32,
    pub is_standard: bool,
    /// LLVM has made it of several places on one line, for an instruction that it has moved.
    pub is_merged: bool,
}

/// The numbers so far.
#[derive(Default)]
pub struct Names {
    places: FxHashMap<(Key, u32, Option<u32>), Key>,
    variables: FxHashMap<(Key, String, [u32; 3]), usize>,
}

/// What the nodes of one module's metadata stand for.
pub struct Reader<'r, 'a> {
    names: &'r mut Names,
    source: &'r Source<'a>,
    levels: FxHashMap<u32, Rc<[Level]>>,
    standard_scopes: FxHashMap<u32, bool>,
}

/// Inlined calls are followed no deeper than this.
const DEEPEST: usize = 1000;

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(names: &'r mut Names, source: &'r Source<'a>) -> Self {
        Self {
            names,
            source,
            levels: FxHashMap::default(),
            standard_scopes: FxHashMap::default(),
        }
    }

    fn is_standard(&mut self, scope: u32) -> bool {
        let file = || self.source.file(scope);
        let ask = || file().is_none_or(|it| is_standard_library(&it));
        *self.standard_scopes.entry(scope).or_insert_with(ask)
    }

    /// Those of a location, outermost first.
    pub fn levels(&mut self, mut node: Option<u32>) -> Rc<[Level]> {
        let (mut inner, mut levels) = (Vec::new(), Rc::<[Level]>::default());
        while let Some(id) = node.filter(|_| inner.len() < DEEPEST) {
            if let Some(known) = self.levels.get(&id) {
                levels = known.clone();
                break;
            }
            let location = self.source.location(id);
            inner.extend(location.map(|it| (id, it)));
            node = location.and_then(|it| it.inlined_at);
        }
        for (id, at) in inner.into_iter().rev() {
            let outer = levels.last().map_or(0, |it| it.exact);
            let [exact, line] = [Some(at.column), None].map(|column| {
                let next = self.names.places.len() + 1;
                let key = (outer, at.line, column);
                *self.names.places.entry(key).or_insert(next)
            });
            let level = Level {
                exact,
                line,
                number: at.line,
                is_merged: at.column == 0,
                is_standard: self.is_standard(at.scope),
            };
            levels = levels.iter().copied().chain([level]).collect();
            self.levels.insert(id, levels.clone());
        }
        levels
    }

    /// `None` for one of the standard library.
    pub fn variable(&mut self, node: u32, inlined_at: Option<u32>) -> Option<usize> {
        let declaration = self.source.declaration(node)?;
        let scope = declaration.scope.filter(|&it| !self.is_standard(it))?;
        let (line, column) = self.source.start_of(scope);
        let call = self.levels(inlined_at).last().map_or(0, |it| it.exact);
        let key = (call, declaration.name, [declaration.line, line, column]);
        let next = self.names.variables.len();
        Some(*self.names.variables.entry(key).or_insert(next))
    }
}

/// For each actual step, those of the reference that are nearest to it in the source, and how many
/// levels of theirs are on its lines. If they are at its very place, that counts as one more.
pub fn twins(actual: &Outline, reference: &Outline) -> Vec<(Vec<usize>, usize)> {
    let (mut at, mut within) = (FxHashMap::default(), FxHashMap::default());
    for (number, step) in reference.steps.iter().enumerate() {
        for key in step.levels.iter().flat_map(|it| [it.exact, it.line]) {
            within.entry(key).or_insert_with(Vec::new).push(number);
        }
        if let Some(key) = step.key() {
            at.entry(key).or_insert_with(Vec::new).push(number);
        }
    }
    let nearest = |step: &super::outline::Step| {
        if let Some(twins) = step.key().and_then(|it| at.get(&it)) {
            return Some((twins.clone(), step.levels.len() + 1));
        }
        let levels = step.levels.iter().enumerate().rev();
        levels.filter(|it| it.1.number > 0).find_map(|(depth, it)| {
            let twins = within.get(&it.exact).or(within.get(&it.line))?;
            Some((twins.clone(), depth + 1))
        })
    };
    let all = actual.steps.iter();
    all.map(|it| nearest(it).unwrap_or_default()).collect()
}

/// Whether an actual step lies outside a loop that is `kept`, and that its twin is in.
pub fn is_outside_loop(both: [&Outline; 2], [step, twin]: [usize; 2], kept: LoopSet) -> bool {
    let [actual, reference] = both;
    let theirs = reference.loops_round(reference.steps[twin].block);
    let ours = actual.loops_round(actual.steps[step].block);
    ours.count() < theirs.filter(|&it| kept & loop_bit(it) != 0).count()
}

/// The loops of the reference that hold all the branches of some actual loop.
pub fn kept_loops(both: [&Outline; 2], twins: &[(Vec<usize>, usize)]) -> LoopSet {
    let [actual, reference] = both;
    let round = |&twin: &usize| reference.loops_round(reference.steps[twin].block);
    let of_exit = |&block: &usize| {
        let twins = &twins[actual.blocks[block].end - 1].0;
        let loops = twins.iter().flat_map(round);
        (!twins.is_empty()).then(|| loops.fold(0, |all, it| all | loop_bit(it)))
    };
    let all = actual.loops.loops.iter();
    let shared = all.filter_map(|it| it.blocks.iter().filter_map(of_exit).reduce(|a, b| a & b));
    shared.fold(0, |all, it| all | it)
}
