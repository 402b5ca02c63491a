//! What the debug records say of a variable before each instruction.

use std::rc::Rc;

use super::Outline;
use super::nodes::{Form, NodeId, Nodes};
use crate::llvm::{Record, fragment};
use crate::sort::Sort;

/// Some bytes of a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub offset: u16,
    /// The most that there can be, if it is all of the variable.
    pub size: u16,
    pub node: NodeId,
    /// That is their address.
    pub in_memory: bool,
}

impl Part {
    pub(super) fn of<'a>(record: &Record<'a>, nodes: &mut Nodes<'a>) -> Self {
        let (part, expression) = fragment(&record.expression);
        let (offset, size) = part.unwrap_or((0, u16::MAX));
        let (words, in_memory) = match expression {
            _ if record.is_declaration => (expression, true),
            [rest @ .., "DW_OP_stack_value"] => (rest, false),
            [] | ["DW_OP_LLVM_arg", _] => (expression, false),
            [rest @ .., "DW_OP_deref"] => (rest, true),
            _ => (expression, true),
        };
        let arguments = Vec::from_iter(record.arguments.iter().map(|it| nodes.operand(it)));
        let node = evaluate(nodes, words, &arguments);
        Self {
            offset,
            size,
            node: node.unwrap_or_else(|| nodes.share(Form::Unknown, 1)),
            in_memory,
        }
    }

    pub fn end(&self) -> u16 {
        self.offset.saturating_add(self.size)
    }
}

/// LLVM writes an instruction that it removes as operations on numbers of no particular width. They
/// are done here at the width of their operand, as that instruction did.
fn evaluate(nodes: &mut Nodes, mut words: &[&str], arguments: &[NodeId]) -> Option<NodeId> {
    let mut stack = Vec::new();
    if !words.contains(&"DW_OP_LLVM_arg") {
        stack.push(*arguments.first()?);
    }
    let constant = |word: &str, model: NodeId, nodes: &mut Nodes| {
        let number = word.parse::<u64>().map(u64::cast_signed).or(word.parse());
        let number = i128::from(number.ok()?).cast_unsigned();
        Some(nodes.number(number, nodes.all[model].bits))
    };
    while !words.is_empty() {
        let node;
        (node, words) = match *words {
            ["DW_OP_LLVM_arg", index, ref rest @ ..] => {
                (*arguments.get(index.parse::<usize>().ok()?)?, rest)
            }
            ["DW_OP_constu" | "DW_OP_consts", number, ref rest @ ..] => {
                (constant(number, *stack.last()?, nodes)?, rest)
            }
            ["DW_OP_plus_uconst", number, ref rest @ ..] => {
                let left = stack.pop()?;
                let right = constant(number, left, nodes)?;
                let bits = nodes.all[left].bits;
                (nodes.made("offset", &[left, right], bits), rest)
            }
            ["DW_OP_LLVM_convert", bits, encoding, ref rest @ ..] => {
                let is_signed = encoding == "DW_ATE_signed";
                let cast = if is_signed { "sext" } else { "zext" };
                (nodes.made(cast, &[stack.pop()?], bits.parse().ok()?), rest)
            }
            [word, ref rest @ ..] => {
                let (right, left) = (stack.pop()?, stack.pop()?);
                let (operator, bits) = (operator(word)?, nodes.all[left].bits);
                (nodes.all[right].bits == bits).then_some(())?;
                let is_test = matches!(operator, "eq" | "ne");
                let bits = if is_test { 1 } else { bits };
                (nodes.made(operator, &[left, right], bits), rest)
            }
            [] => break,
        };
        stack.push(node);
    }
    stack.pop().filter(|_| stack.is_empty())
}

fn operator(word: &str) -> Option<&'static str> {
    Some(match word {
        "DW_OP_eq" => "eq",
        "DW_OP_ne" => "ne",
        "DW_OP_plus" => "add",
        "DW_OP_minus" => "sub",
        "DW_OP_mul" => "mul",
        "DW_OP_and" => "and",
        "DW_OP_or" => "or",
        "DW_OP_xor" => "xor",
        "DW_OP_shl" => "shl",
        "DW_OP_shr" => "lshr",
        "DW_OP_shra" => "ashr",
        "DW_OP_div" => "sdiv",
        // LLVM writes the signed and the unsigned orders alike.
        _ => return None,
    })
}

impl Outline<'_> {
    /// LLVM may put the end of a round between the loop's test and its branch. The records there are
    /// wrong if the loop ends.
    pub(super) fn forget_late_records(&mut self, unknown: NodeId) {
        let mut is_late = vec![false; self.steps.len()];
        for node in self.nodes.iter().filter(|it| it.form != Form::Parameter) {
            let block = self.steps[node.step].block;
            let (exit, successors) = (self.blocks[block].end - 1, &self.cfg.successors[block]);
            let goes_round = successors.len() > 1 && successors.iter().any(|&it| it <= block);
            if goes_round && node.users.contains(&exit) {
                let is_phi = |at: &usize| self.steps[*at].levels.is_empty();
                // The records of the phis are right.
                let first = (self.blocks[block].start..exit).find(|it| !is_phi(it));
                is_late[first.unwrap_or(exit).max(node.step) + 1..exit + 1].fill(true);
            }
        }
        let all = self.records.values_mut().flatten();
        all.filter(|it| is_late[it.0])
            .for_each(|it| it.1.node = unknown);
    }

    /// What holds on every path to a step, in order of offset.
    pub fn parts(&mut self, variable: usize, step: usize) -> Vec<Part> {
        let Some(records) = self.records.get(&variable) else {
            return Vec::new();
        };
        if !self.starts.contains_key(&variable) {
            self.starts.insert(variable, self.find_starts(records));
        }
        let block = self.steps[step].block;
        let start = &self.starts[&variable][block];
        self.after(start, records, self.blocks[block].start, step + 1)
            .to_vec()
    }

    /// Whether a part is in one of the function's own locals.
    pub fn is_home(&self, part: &Part) -> bool {
        part.in_memory && self.is_local(part.node)
    }

    /// Goes on through the records of some steps.
    fn after(
        &self,
        parts: &Rc<[Part]>,
        records: &[(usize, Part)],
        start: usize,
        end: usize,
    ) -> Rc<[Part]> {
        let later = &records[records.partition_point(|it| it.0 < start)..];
        let own = later.iter().take_while(|it| it.0 < end);
        own.fold(parts.clone(), |parts, it| self.bind(&parts, it.1))
    }

    fn bind(&self, parts: &Rc<[Part]>, new: Part) -> Rc<[Part]> {
        let is_apart = |it: &&Part| it.end() <= new.offset || new.end() <= it.offset;
        if parts.iter().any(|it| self.is_home(it) && !is_apart(&it)) {
            return parts.clone();
        }
        let mut kept = Vec::from_iter(parts.iter().filter(is_apart).copied());
        kept.extend((self.nodes[new.node].form != Form::Unknown).then_some(new));
        kept.order_by_key(|it| it.offset);
        kept.into()
    }

    fn find_starts(&self, records: &[(usize, Part)]) -> Vec<Rc<[Part]>> {
        let mut starts = vec![None; self.blocks.len()];
        // What is ever said to be in a local is there throughout.
        let homes = records.iter().filter(|it| self.is_home(&it.1));
        starts[0] = Some(homes.fold(Rc::default(), |parts, it| self.bind(&parts, it.1)));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, steps) in self.blocks.iter().enumerate() {
                let start = starts[block].clone().unwrap_or_default();
                let end = self.after(&start, records, steps.start, steps.end);
                for &next in &self.cfg.successors[block] {
                    let old = starts[next].get_or_insert_with(|| end.clone());
                    if !old.iter().all(|it| end.contains(it)) {
                        *old = old.iter().filter(|it| end.contains(it)).copied().collect();
                        changed |= next <= block;
                    }
                }
            }
        }
        starts.into_iter().map(Option::unwrap_or_default).collect()
    }
}
