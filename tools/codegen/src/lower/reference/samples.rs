//! Tells values apart by what they come to for many random inputs.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::{apply, noise};
use super::forks::{self, Approach, Traffic};
use super::outline::{Form, Node, NodeId, Outline};
use crate::lower::builder::low_bits;

/// How many sets of inputs are tried.
pub const TRIALS: usize = Trials::BITS as usize;

/// A bit for each trial.
pub type Trials = u32;
pub const ALL: Trials = Trials::MAX;

/// These have small inputs, so that tests for small numbers come out both ways. They do not show
/// what depends on such a test, since much else is alike there too: `x & 7` and `x`, say.
pub const SMALL: Trials = ALL / 0xF * 0b1000;

/// What a value is in each trial.
pub type Sample = [u128; TRIALS];
pub type SampleId = usize;

pub fn trials_where(holds: impl Fn(usize) -> bool) -> Trials {
    (0..TRIALS).fold(0, |all, it| all | Trials::from(holds(it)) << it)
}

pub fn each_trial(trials: Trials) -> impl Iterator<Item = usize> {
    (0..TRIALS).filter(move |it| trials >> it & 1 != 0)
}

pub fn is_constant(sample: &Sample) -> bool {
    sample.iter().all(|&it| it == sample[0])
}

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
        let (mut this, mut entries) = (Self::default(), FxHashMap::default());
        for (at, node) in actual.nodes.iter().enumerate() {
            let id = match &node.form {
                Form::Made(operator, operands) => {
                    let operands = operands.iter().map(|&it| this.of_node[it]);
                    let operands = operands.collect::<Option<Vec<_>>>();
                    operands.map(|it| this.made(operator, &it, node.bits))
                }
                Form::Phi(_) if actual.is_loop_phi(at) => Some(this.input(at, node)),
                Form::Phi(incoming) => {
                    let block = actual.steps[node.step].block;
                    let ways = entries
                        .entry(block)
                        .or_insert_with(|| this.ways(actual, block));
                    this.merged(node, incoming, ways)
                }
                Form::Parameter | Form::Local(_) | Form::Call | Form::Load(_) => {
                    Some(this.input(at, node))
                }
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

    fn input(&mut self, id: NodeId, node: &Node) -> SampleId {
        self.add(node.bits, |trial| {
            let is_small = SMALL >> trial & 1 != 0 && !matches!(node.form, Form::Local(_));
            let number = noise((id, trial)) & if is_small { 3 } else { u128::MAX };
            let (first, end) = node.range.unwrap_or_default();
            let count = end.wrapping_sub(first) & low_bits(node.bits);
            first.wrapping_add(number.checked_rem(count).unwrap_or(number))
        })
    }

    /// Those into an actual block.
    fn ways(&self, actual: &Outline, block: usize) -> Vec<(usize, Traffic)> {
        let sample = |test: NodeId| Some((&self[self.of_node.get(test).copied()??], ALL));
        Approach::new(actual, block).ways(actual, |it| Vec::from_iter(sample(it)))
    }

    fn merged(
        &mut self,
        phi: &Node,
        incoming: &[(usize, NodeId)],
        ways: &[(usize, Traffic)],
    ) -> Option<SampleId> {
        let (choices, mut sample) = (forks::choices(ways, incoming), [0; TRIALS]);
        for (trial, number) in sample.iter_mut().enumerate() {
            let taken = choices.iter().filter(|it| it.1 >> trial & 1 != 0);
            let value = taken
                .filter_map(|it| it.0)
                .min_by_key(|it| noise((it, trial)));
            // A way that brings nothing may bring anything.
            let value = value.or(incoming.first().map(|it| it.1))?;
            *number = self[self.of_node.get(value).copied()??][trial];
        }
        Some(self.add(phi.bits, |it| sample[it]))
    }

    pub fn truth(&mut self, number: u128) -> SampleId {
        self.add(1, |_| number)
    }

    /// What is the same in every function.
    pub fn constant(&mut self, node: &Node) -> Option<SampleId> {
        Some(match node.form {
            Form::Number(number) => self.add(node.bits, |_| number),
            Form::Global(name) => self.add(node.bits, |trial| noise((name, trial))),
            _ => return None,
        })
    }

    /// If a test of what varies comes out alike in all but the small trials, some take it the other
    /// way all the same. Otherwise what is seldom true would pass for a constant.
    pub fn made(&mut self, operator: &str, operands: &[SampleId], bits: u32) -> SampleId {
        let operands = Vec::from_iter(operands.iter().map(|&it| &self.all[it]));
        let (first_bits, mut numbers) = (operands.first().map_or(bits, |it| it.1), Vec::new());
        let sample: Sample = std::array::from_fn(|trial| {
            numbers.clear();
            numbers.extend(operands.iter().map(|it| it.0[trial]));
            apply(operator, &numbers, first_bits)
        });
        let mut varying = operands.iter().map(|it| !is_constant(&it.0));
        let truth: u128 = match (bits, first_bits) {
            (1, 1) => varying.all(|it| it).into(),
            // That takes a member out of an aggregate.
            (1, _) if operator == "lshr" => 0,
            (1, _) => varying.any(|it| it).into(),
            _ if operator.ends_with("overflow") => {
                u128::from(varying.any(|it| it)).unbounded_shl(first_bits.next_multiple_of(8))
            }
            _ => 0,
        };
        let is_one_sided = each_trial(!SMALL).all(|it| (sample[it] ^ sample[0]) & truth == 0);
        let turn = |trial| {
            if is_one_sided && trial % 4 == 1 {
                truth
            } else {
                0
            }
        };
        self.add(bits, |trial| sample[trial] ^ turn(trial))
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
