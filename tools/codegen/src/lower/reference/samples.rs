//! Tells values apart by what they come to for many random inputs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::{apply, noise};
use super::outline::{Form, Node, NodeId, Outline};
use crate::lower::builder::low_bits;

/// How many sets of inputs are tried.
pub const TRIALS: usize = 32;

/// What a value is in each trial.
pub type Sample = [u128; TRIALS];
pub type SampleId = usize;

/// Each sample once, with its bits. The first are those of the actual function.
#[derive(Default)]
pub struct Samples {
    all: Vec<(Rc<Sample>, u32)>,
    ids: FxHashMap<(Rc<Sample>, u32), SampleId>,
    /// For each of the actual function's, the first node that has it.
    pub actual: Vec<NodeId>,
    /// For each of its nodes.
    pub of_node: Vec<Option<SampleId>>,
    /// The actual ones, by their bits and their first number.
    by_first: FxHashMap<(u32, u128), Vec<SampleId>>,
}

impl std::ops::Index<SampleId> for Samples {
    type Output = Sample;

    fn index(&self, id: SampleId) -> &Sample {
        &self.all[id].0
    }
}

impl Samples {
    pub fn new(actual: &Outline) -> Self {
        let mut this = Self::default();
        for (at, node) in actual.nodes.iter().enumerate() {
            let id = match &node.form {
                Form::Made(operator, operands) => {
                    let operands = operands.iter().map(|&it| this.of_node[it]);
                    let operands = operands.collect::<Option<Vec<_>>>();
                    operands.map(|it| match (*operator, &it[..]) {
                        ("select", &[test, yes, no]) => this.selected(test, [no, yes], node.bits),
                        _ => this.made(operator, &it, node.bits),
                    })
                }
                Form::Phi(_) if actual.is_loop_phi(at) => Some(this.input(at, node)),
                Form::Phi(incoming) => this.merged(actual, node, incoming),
                Form::Parameter | Form::Call | Form::Load(_) => Some(this.input(at, node)),
                _ => this.constant(node),
            };
            if id == Some(this.actual.len()) {
                let key = (node.bits, this[this.actual.len()][0]);
                let alike = this.by_first.entry(key).or_default();
                alike.push(this.actual.len());
                this.actual.push(at);
            }
            this.of_node.push(id);
        }
        this
    }

    fn add(&mut self, bits: u32, mut number: impl FnMut(usize) -> u128) -> SampleId {
        let sample = Rc::new(std::array::from_fn(|it| number(it) & low_bits(bits)));
        *self.ids.entry((sample, bits)).or_insert_with_key(|it| {
            self.all.push(it.clone());
            self.all.len() - 1
        })
    }

    /// Some trials have small numbers, so that comparisons come out both ways.
    fn input(&mut self, id: NodeId, node: &Node) -> SampleId {
        self.add(node.bits, |trial| {
            let number = noise((id, trial)) & if trial % 4 == 3 { 3 } else { u128::MAX };
            let (first, end) = node.range.unwrap_or_default();
            let count = end.wrapping_sub(first) & low_bits(node.bits);
            first.wrapping_add(number.checked_rem(count).unwrap_or(number))
        })
    }

    /// In each trial, all the phis of a block take the same way in.
    fn merged(&mut self, of: &Outline, phi: &Node, ways: &[(usize, NodeId)]) -> Option<SampleId> {
        let block = of.steps[phi.step].block;
        let mut sample = [0; TRIALS];
        for (trial, number) in sample.iter_mut().enumerate() {
            let way = ways.iter().min_by_key(|it| noise((block, it.0, trial)))?.1;
            *number = self[self.of_node.get(way).copied()??][trial];
        }
        Some(self.add(phi.bits, |it| sample[it]))
    }

    /// If its test comes out alike in all trials, some take the other value all the same. Otherwise a
    /// choice that is seldom made would pass for the usual value.
    fn selected(&mut self, test: SampleId, values: [SampleId; 2], bits: u32) -> SampleId {
        let (tests, values) = (self[test], values.map(|it| self[it]));
        let is_one_sided = tests.iter().all(|&it| it == tests[0]);
        self.add(bits, |trial| {
            let is_turned = is_one_sided && trial % 4 == 1;
            values[usize::from((tests[trial] != 0) != is_turned)][trial]
        })
    }

    /// What is the same in every function.
    pub fn constant(&mut self, node: &Node) -> Option<SampleId> {
        Some(match node.form {
            Form::Number(number) => self.add(node.bits, |_| number),
            Form::Global(name) => self.add(node.bits, |trial| noise((name, trial))),
            Form::Local(size) => self.add(node.bits, |trial| noise((size, trial, 0))),
            _ => return None,
        })
    }

    pub fn made(&mut self, operator: &str, operands: &[SampleId], bits: u32) -> SampleId {
        let operands = Vec::from_iter(operands.iter().map(|&it| self.all[it].clone()));
        let (first_bits, mut numbers) = (operands.first().map_or(bits, |it| it.1), Vec::new());
        self.add(bits, |trial| {
            numbers.clear();
            numbers.extend(operands.iter().map(|it| it.0[trial]));
            apply(operator, &numbers, first_bits)
        })
    }

    /// The actual ones that are as another is in the first trial.
    pub fn like(&self, id: SampleId) -> &[SampleId] {
        let (sample, bits) = &self.all[id];
        self.by_first.get(&(*bits, sample[0])).map_or(&[], |it| it)
    }

    /// In bytes.
    pub fn width(&self, id: SampleId) -> u16 {
        self.all[id].1.div_ceil(8) as u16
    }

    pub fn is_actual(&self, id: SampleId) -> bool {
        id < self.actual.len()
    }
}
