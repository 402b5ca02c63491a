//! Follows the byte-level code and the instructions side by side, from each join to the next.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use rustrad_z80::isa::{Pair, Reg};

use super::code::{Callee, Code, Line};
use super::execute::Cpu;
use super::frames::Footprint;
use super::joins::Facts;
use super::machine::{Flags, Machine, REGISTER_COUNT, shadows};
use super::operations::Condition;
use super::run::ENDLESS;
use super::terms::{Atom, Term};
use super::values::Values;
use super::watch::{Passage, Watcher};
use crate::bytes::{self, Call, Exit, Liveness, Rows, Slot, Slots, Target, Val};
use crate::emit::{Address, Base, Label};
use crate::machine::Join;

/// A function, its instructions, and what the compiler says about them.
pub struct Subject<'a> {
    pub source: &'a bytes::Function,
    pub code: Code<'a>,
    pub liveness: Liveness,
    pub rows: Rows,
    pub parameters: &'a [(Reg, Val)],
    /// Its callers are told that it returns with the zero and sign flags of `a`.
    pub tests_result: bool,
    /// The bytes that its locals take on the stack.
    pub locals: usize,
    /// By the byte-level block that each is the start of.
    pub joins: FxHashMap<usize, &'a Join>,
    pub slots: &'a Slots,
    pub homes: FxHashMap<Slot, Vec<Address>>,
    pub page_aligned: &'a FxHashSet<Base>,
    pub footprint: &'a dyn Fn(&Call) -> Footprint,
}

/// The byte-level code's state on the path being followed.
pub struct Path<'a> {
    pub subject: &'a Subject<'a>,
    pub cpu: Cpu<'a>,
    pub values: &'a mut Values,
    pub carry: Term,
    /// What the last [`bytes::Op::Modify`] left.
    pub modified: Term,
    pub undefined: Term,
    /// Empty unless the proof is being watched.
    pub passages: Vec<Passage>,
    /// The conditions that the machine has branched on along this path, and whether each held.
    answers: Vec<(Condition, bool)>,
    /// The registers that some return has not found as the function's entry did.
    unrestored: [bool; REGISTER_COUNT],
}

/// Where a path goes on, and how many of the assumptions and definitions are its own.
struct Fork {
    block: usize,
    machine: Machine,
    assumptions: usize,
    definitions: usize,
    passages: usize,
    answers: usize,
    /// What the branch that made this fork found.
    answer: Option<(Condition, bool)>,
}

impl Subject<'_> {
    /// The values that a block starts with.
    pub fn live(&self, block: usize) -> impl Iterator<Item = Val> {
        let phis = &self.source.blocks[block].phis;
        self.liveness.entry[block].iter().chain(phis).copied()
    }

    pub fn homes_of(&self, value: Val) -> &[Address] {
        self.homes.get(&self.slots.of(value)).map_or(&[], |it| it)
    }

    /// Gives the registers that the function may leave changed, or says what is wrong and where.
    pub fn prove(&self, watcher: Option<&mut Watcher>) -> Result<[bool; REGISTER_COUNT], String> {
        let cfg = self.source.cfg();
        let mut facts: Vec<Option<Facts>> = self.source.blocks.iter().map(|_| None).collect();
        let mut values = Values::new(self.source.values.count());
        let (mut written, mut unrestored) = ([false; REGISTER_COUNT], [false; REGISTER_COUNT]);
        let mut pending = BTreeSet::from([0]);
        while let Some(position) = pending.pop_first() {
            let first = cfg.order[position];
            let mut path = Path::new(self, &mut values);
            let changed = path.follow(first, &mut facts, &mut |_| {})?;
            pending.extend(changed.into_iter().map(|block| cfg.position(block)));
            for index in 0..REGISTER_COUNT {
                written[index] |= path.cpu.written[index];
                unrestored[index] |= path.unrestored[index];
            }
        }
        if let Some(watcher) = watcher {
            let starts = (0..facts.len()).filter(|&it| it == 0 || facts[it].is_some());
            for first in Vec::from_iter(starts) {
                let mut path = Path::new(self, &mut values);
                path.cpu.sightings = Some(Vec::new());
                path.follow(first, &mut facts, watcher)?;
            }
        }
        Ok(std::array::from_fn(|it| written[it] && unrestored[it]))
    }

    /// Whether the code from a block on goes round for ever, and does nothing.
    fn idles(&self, first: usize) -> bool {
        let next = |&block: &usize| match &self.source.blocks[block] {
            bytes::Block {
                exit: Exit::Jump(next, _),
                steps,
                ..
            } if steps.iter().all(|step| !step.op.touches_memory()) => Some(*next),
            _ => None,
        };
        let mut blocks = std::iter::successors(Some(first), next);
        blocks.nth(self.source.blocks.len()).is_some()
    }
}

impl<'a> Path<'a> {
    fn new(subject: &'a Subject, values: &'a mut Values) -> Self {
        values.keep_definitions(0);
        let mut cpu = Cpu::new(subject.locals, subject.page_aligned);
        Self {
            subject,
            values,
            carry: Term::UNKNOWN,
            modified: cpu.terms.fresh(),
            undefined: cpu.terms.fresh(),
            passages: Vec::new(),
            answers: Vec::new(),
            unrestored: [false; REGISTER_COUNT],
            cpu,
        }
    }

    fn enter(&mut self) -> Machine {
        let machine = Machine::at_entry(&mut self.cpu.terms);
        for &(_, value) in &self.subject.source.params {
            self.values[value] = self.cpu.terms.fresh();
        }
        for &(reg, value) in self.subject.parameters {
            self.values[value] = machine.get(reg.into());
        }
        machine
    }

    /// Follows every path as far as the next join, and gives the joins whose facts have changed.
    fn follow(
        &mut self,
        first: usize,
        facts: &mut [Option<Facts>],
        watcher: &mut Watcher,
    ) -> Result<Vec<usize>, String> {
        let subject = self.subject;
        let machine = match &facts[first] {
            Some(facts) => self.depart(subject.joins[&first], facts),
            None => self.enter(),
        };
        let mut changed = Vec::new();
        let mut forks = vec![self.fork(first, &machine, machine.line)];
        // Paths run on through a join that has no label. Round a loop, they would never end.
        for _ in 0..16 * subject.source.blocks.len() {
            let Some(fork) = forks.pop() else {
                return Ok(changed);
            };
            let (index, mut machine) = (fork.block, fork.machine);
            self.cpu.terms.keep_assumptions(fork.assumptions);
            self.values.keep_definitions(fork.definitions);
            self.passages.truncate(fork.passages);
            self.answers.truncate(fork.answers);
            self.answers.extend(fork.answer);
            self.carry = Term::UNKNOWN;
            let block = &subject.source.blocks[index];
            let explain = |what: &str, machine: &Machine, fault: String| {
                let line = subject.code.lines[machine.line];
                format!("b{index}, {what}: at {line:?}, {fault}")
            };
            for (position, step) in block.steps.iter().enumerate() {
                self.pass(step.place, index, position);
                let outcome = self.operate(&mut machine, step.op);
                outcome.map_err(|fault| explain(&format!("step {position}"), &machine, fault))?;
            }
            self.pass(block.exit_place, index, block.steps.len());
            let outcome = match &block.exit {
                &Exit::Jump(target, ref arguments) => self
                    .jump(
                        &mut machine,
                        target,
                        arguments,
                        &mut facts[target],
                        &mut forks,
                    )
                    .map(|news| changed.extend(news.then_some(target))),
                exit => self.leave(&mut machine, exit, &mut forks),
            };
            outcome.map_err(|fault| explain("its exit", &machine, fault))?;
            self.show(watcher);
        }
        Err(format!("the paths from b{first} never meet again"))
    }

    fn fork(&self, block: usize, machine: &Machine, line: usize) -> Fork {
        let machine = Machine {
            line,
            ..machine.clone()
        };
        Fork {
            block,
            machine,
            assumptions: self.cpu.terms.assumptions(),
            definitions: self.values.definitions(),
            passages: self.passages.len(),
            answers: self.answers.len(),
            answer: None,
        }
    }

    /// Runs up to the next line that calls, branches or leaves.
    fn settle(&mut self, machine: &mut Machine) -> Result<Line<'a>, String> {
        let code = &self.subject.code;
        self.cpu.run_until(code, machine, |_, _| false)?;
        Ok(code.lines[machine.line])
    }

    /// Says whether the facts of the target have changed.
    fn jump(
        &mut self,
        machine: &mut Machine,
        target: usize,
        arguments: &[Val],
        facts: &mut Option<Facts>,
        forks: &mut Vec<Fork>,
    ) -> Result<bool, String> {
        let subject = self.subject;
        let arguments: Vec<Term> = arguments.iter().map(|&it| self.value(it)).collect();
        if subject.idles(target) {
            return match self.settle(machine) {
                Err(fault) if fault == ENDLESS => Ok(false),
                _ => Err("it should run on for ever".to_owned()),
            };
        }
        for (&phi, term) in subject.source.blocks[target].phis.iter().zip(arguments) {
            self.values[phi] = term;
        }
        if let Some(join) = subject.joins.get(&target)
            && let Some(&start) = subject.code.labels.get(&Label::Block(join.block))
        {
            let (mut ahead, sighted) = (machine.clone(), self.cpu.sighted());
            let arrives = |_: &Cpu, machine: &Machine| machine.line == start;
            if self.cpu.run_until(&subject.code, &mut ahead, arrives) == Ok(true) {
                return self.arrive(join, ahead, facts);
            }
            self.cpu.keep_sightings(sighted);
        }
        forks.push(self.fork(target, machine, machine.line));
        Ok(false)
    }

    fn leave(
        &mut self,
        machine: &mut Machine,
        exit: &Exit,
        forks: &mut Vec<Fork>,
    ) -> Result<(), String> {
        match *exit {
            Exit::Branch {
                test,
                if_true,
                if_false,
            } => {
                let wanted = self.test(machine, test)?;
                let (mut ahead, sighted) = (machine.clone(), self.cpu.sighted());
                let branch = self.settle(&mut ahead).ok();
                let branch = branch.and_then(|_| self.cpu.branch(&self.subject.code, &mut ahead));
                let lines = branch.and_then(|(tested, [holds, fails])| {
                    let agree = self.cpu.terms.agree(wanted, tested)?;
                    Some(if agree {
                        [holds, fails]
                    } else {
                        [fails, holds]
                    })
                });
                let arms = [(if_false, false), (if_true, true)];
                if let Some([holds, fails]) = lines {
                    forks.extend(arms.map(|(block, is_true)| Fork {
                        answer: Some((wanted, is_true)),
                        ..self.fork(block, &ahead, if is_true { holds } else { fails })
                    }));
                } else {
                    // The machine does not ask. Unless it has asked before, the same instructions must do for both arms.
                    self.cpu.keep_sightings(sighted);
                    let known = self.answers.iter().find_map(|&(asked, held)| {
                        Some(self.cpu.terms.agree(wanted, asked)? == held)
                    });
                    let possible = arms.into_iter().filter(|arm| known != Some(!arm.1));
                    forks.extend(possible.map(|arm| self.fork(arm.0, machine, machine.line)));
                }
            }
            Exit::Table { index, ref targets } => {
                let table = self.dispatch(machine, index, targets.len())?;
                let entries = targets
                    .iter()
                    .copied()
                    .zip(self.subject.code.entries(table));
                let entries: BTreeSet<(usize, usize)> = entries.collect();
                let fork = |(block, line)| self.fork(block, machine, line);
                forks.extend(entries.into_iter().map(fork));
            }
            Exit::Return(ref results) => {
                if !matches!(self.settle(machine)?, Line::Return) || !machine.stack.is_empty() {
                    return Err("it should return".to_owned());
                }
                self.require(machine, results)?;
                if self.subject.tests_result && !self.is_tested(machine) {
                    return Err("the flags are not those of its result".to_owned());
                }
                for (index, &held) in machine.registers.iter().enumerate() {
                    let entry = self.cpu.terms.atom(Atom::Entry(index as u8));
                    self.unrestored[index] |= !self.cpu.terms.same(held, entry);
                }
            }
            Exit::Trap(ref reason) => match self.settle(machine)? {
                Line::Trap(given) if given == reason.as_deref() => self.cpu.sight(machine, true),
                _ => return Err("it should panic".to_owned()),
            },
            Exit::Jump(..) | Exit::Unreachable => {}
        }
        Ok(())
    }

    /// Whether the zero and sign flags describe `a`.
    fn is_tested(&mut self, machine: &Machine) -> bool {
        let (result, terms) = (machine.get(Reg::A.into()), &mut self.cpu.terms);
        let is_zero = Condition::Zero(result, Term::ZERO);
        terms.same(machine.flags.sign, result)
            && (machine.flags.zero).is_some_and(|zero| terms.agree(zero, is_zero) == Some(true))
    }

    fn require(&mut self, machine: &Machine, wanted: &[(Reg, Val)]) -> Result<(), String> {
        for &(reg, value) in wanted {
            let term = self.value(value);
            if term != self.undefined && !self.cpu.terms.same(machine.get(reg.into()), term) {
                return Err(format!("{reg} has the wrong value"));
            }
        }
        Ok(())
    }

    /// Runs up to the jump through a table, and proves that it takes the entry `index`.
    fn dispatch(
        &mut self,
        machine: &mut Machine,
        index: Val,
        count: usize,
    ) -> Result<Label, String> {
        let (code, index) = (&self.subject.code, self.value(index));
        let jump = code.after(machine.line).last().map(|it| code.lines[it]);
        let (table, most) = match jump {
            Some(Line::PatchedJump(table)) => (table, 43),
            Some(Line::TableJump(table)) => (table, 128),
            _ => return Err("it should jump through a table".to_owned()),
        };
        if code.entries(table).count() != count || count > most {
            return Err("its table has the wrong length".to_owned());
        }
        let start = self.cpu.address(Address::of(Base::Local(table)));
        if matches!(jump, Some(Line::PatchedJump(_))) {
            let distance = self.cpu.terms.sum(&[(3, index)]);
            let operand = self.cpu.terms.displaced(start, -1);
            self.access(machine, [(operand, true, vec![distance])])?;
            self.settle(machine)?;
            return Ok(table);
        }
        let terms = &mut self.cpu.terms;
        let distance = [terms.sum(&[(2, index)]), Term::ZERO];
        let (first, _) = terms.word_alu(rustrad_z80::isa::Alu::Add, start, distance, Term::ZERO);
        let (second, entry) = (terms.displaced(first, 1), [terms.fresh(), terms.fresh()]);
        let reads = [
            (first, false, vec![entry[0]]),
            (second, false, vec![entry[1]]),
        ];
        self.access(machine, reads)?;
        self.settle(machine)?;
        match machine.read_pair(Pair::Hl, &mut self.cpu.terms) == entry {
            true => Ok(table),
            false => Err("it jumps elsewhere".to_owned()),
        }
    }

    pub fn call(&mut self, machine: &mut Machine, call: &Call) -> Result<(), String> {
        let wanted = match call.target {
            Target::Direct(symbol) => Callee::At(symbol.into()),
            Target::Routine(name) => Callee::At(Base::Routine(name)),
            Target::Indirect { through_hl: true } => Callee::Through(Pair::Hl),
            Target::Indirect { through_hl: false } => Callee::Through(Pair::Iy),
            Target::Asm(ref asm) => Callee::Asm(asm),
        };
        if !matches!(self.settle(machine)?, Line::Call(callee) if callee == wanted) {
            return Err(format!("it should call {wanted:?}"));
        }
        self.cpu.require_locals(machine)?;
        self.require(machine, &call.inputs)?;
        let footprint = (self.subject.footprint)(call);
        machine.homes.retain(|&home, _| !footprint.spoils(home));
        let shadows = shadows(footprint.shadows);
        for register in call.clobbers.iter().map(|reg| reg as usize).chain(shadows) {
            self.cpu.write(machine, register, Term::UNKNOWN);
        }
        self.cpu.set_flags(machine, Flags::UNKNOWN);
        if self.cpu.sightings.is_some() {
            let mut within = machine.clone();
            // Assembly may borrow any register.
            if matches!(wanted, Callee::Asm(_)) {
                within.registers.fill(Term::UNKNOWN);
            }
            (call.outputs.iter()).for_each(|it| within.set(it.0.into(), Term::UNKNOWN));
            self.cpu.sight(&within, true);
        }
        for &(reg, value) in &call.outputs {
            self.values[value] = self.cpu.terms.fresh();
            self.cpu.write(machine, reg as usize, self.values[value]);
        }
        if call.tests_result {
            let result = machine.read(Reg::A.into(), &mut self.cpu.terms);
            self.cpu
                .set_flags(machine, Flags::of(result, Term::UNKNOWN));
        }
        machine.line += 1;
        Ok(())
    }
}
