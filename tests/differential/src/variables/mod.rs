//! Compares what a debugger would show of the random programs with the host's variables.

pub(crate) mod probes;
pub(crate) mod trace;

use crate::{Batch, Failure, Setting, batch::boot};
use anyhow::{Result, anyhow, ensure};
use probes::{SHARED, STATIC};
use rustrad_build::Program;
use rustrad_debugger::{Seen, drop_callers_of_parts};
use rustrad_harness::Cpc;
use rustrad_inspect::{DebugInfo, Stop, Variable, View};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::{fmt, mem::take};
use trace::{Held, MOST_VISITS, Visit, agrees};

/// The most instructions that are run of one program.
const MOST_STEPS: usize = 400_000;
/// The stack is compared with the harness's own record after every so many instructions.
const UNWOUND_EVERY: usize = 401;

/// Programs, with the host's variables at their lines.
pub struct Watched {
    pub(crate) batch: Batch,
    pub(crate) sources: Vec<String>,
    /// The number of the line before each program's first.
    pub(crate) offsets: Vec<u32>,
    pub(crate) traces: Vec<Vec<Visit>>,
}

/// What was found. A variable counts once for each line that it is seen at.
#[derive(Debug, Default)]
pub struct Findings {
    /// The lines that the host came to and that have a word, and those of them that were stopped at.
    pub lines: [usize; 2],
    /// The variables in use at a stop, and those that could be shown whole every time.
    pub in_use: [usize; 2],
    /// The same for the functions further out.
    pub in_use_outside: [usize; 2],
    /// The same for the statics that change, in use or not.
    pub statics: [usize; 2],
    /// The values that were compared, in use or not.
    pub compared: usize,
    /// The stacks that were compared, and those that could be followed to the end.
    pub stacks: [usize; 2],
    /// What is wrong, with the program's number.
    pub faults: Vec<(usize, String)>,
}

impl Findings {
    /// The share of the variables in use that could be shown.
    pub fn share(&self) -> f64 {
        self.in_use[1] as f64 / self.in_use[0] as f64
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share =
            |[all, some]: [usize; 2]| format!("{:.1}% of {all}", 100.0 * some as f64 / all as f64);
        write!(
            f,
            "{} values compared, {} faults; shown: {} variables in use, {} in outer frames, \
             {} statics; \
             stopped at {} lines; unwound {} stacks",
            self.compared,
            self.faults.len(),
            share(self.in_use),
            share(self.in_use_outside),
            share(self.statics),
            share(self.lines),
            share(self.stacks),
        )
    }
}

impl Watched {
    /// Compiles these programs together, and stops each at the start of every line.
    pub fn check(&self, cases: &[usize], setting: Setting, findings: &mut Findings) -> Result<()> {
        let refused = |failure| anyhow!("{failure}");
        let shipped = match self.batch.compile(cases, setting) {
            Err(Failure::TooBig) => {
                let halves = cases.chunks(cases.len().div_ceil(2));
                return (halves.filter(|_| cases.len() > 1))
                    .try_for_each(|it| self.check(it, setting, findings));
            }
            Err(failure) => {
                findings.faults.push((cases[0], failure.to_string()));
                return Ok(());
            }
            Ok(shipped) => shipped,
        };
        let program = self
            .batch
            .compile_with(cases, setting, true)
            .map_err(refused)?;
        ensure!(
            program.image().loads_alike(shipped.image()),
            "following its variables has changed a program"
        );
        let info = DebugInfo::parse(program.elf())?;
        for &case in cases {
            let mut run = Run {
                lines: self.sources[case].lines().collect(),
                case,
                offset: self.offsets[case],
                visits: &self.traces[case],
                reached: HashMap::new(),
                latest: HashMap::new(),
                seen: BTreeMap::new(),
                faults: BTreeMap::new(),
                findings,
            };
            run.follow(&program, &info)?;
            run.finish();
        }
        Ok(())
    }
}

/// One program on the Z80.
struct Run<'a> {
    lines: Vec<&'a str>,
    case: usize,
    offset: u32,
    visits: &'a [Visit],
    /// For each line that has been stopped at, the visit that it was last taken for.
    reached: HashMap<u32, usize>,
    /// For each function, the line that was last stopped at.
    latest: HashMap<Option<usize>, u32>,
    /// By line, by the line of a variable in use and its name: whether it has always been shown.
    seen: BTreeMap<(u32, u32, &'a str), bool>,
    /// The first of each line.
    faults: BTreeMap<u32, String>,
    findings: &'a mut Findings,
}

/// A variable as the debugger has it.
struct Shown {
    line: u32,
    name: String,
    text: String,
    is_size: bool,
}

impl Shown {
    /// The host's `usize` is wider.
    fn is(&self, host: &str) -> bool {
        let cut = host.parse::<u64>().ok().filter(|_| self.is_size);
        agrees(
            &self.text,
            &cut.map_or(host.to_owned(), |it| (it as u16).to_string()),
        )
    }
}

impl<'a> Run<'a> {
    fn follow(&mut self, program: &Program, info: &DebugInfo) -> Result<()> {
        let mut cpc = boot(program, self.case).map_err(|it| anyhow!("{it}"))?;
        let cut_short = self
            .visits
            .get(MOST_VISITS - 1)
            .map_or(usize::MAX, |it| it.output);
        let (mut last, mut is_crossing) = (None, false);
        for step in 0..MOST_STEPS {
            if cpc.output().len() >= cut_short || cpc.exit_code().is_some() {
                break;
            }
            let (halted, address) = (Seen(&cpc), cpc.resolve(cpc.pc()));
            // The stack is hardest to follow where the interrupt has crossed in the middle of a crossing.
            let function = |at| info.image().function_at(at).map_or("", |it| &it.name);
            let top = [0, 1].map(|it| cpc.peek(cpc.sp().wrapping_add(it)));
            is_crossing |=
                function(u16::from_le_bytes(top).into()).starts_with("crossing to cases::case");
            let is_crossing_twice = function(address) == "cases::beat" && take(&mut is_crossing);
            if is_crossing_twice || step % UNWOUND_EVERY == 0 {
                self.compare_stacks(&cpc, info);
            }
            // An interrupt comes back to the instruction that it came before.
            let stops = info.stops_at(address);
            if stops.iter().any(|it| self.line_of(it).is_some())
                && last.replace((address, cpc.registers())) != Some((address, cpc.registers()))
            {
                let view = info.view(&halted);
                stops
                    .iter()
                    .for_each(|stop| self.stop(&view, stop, cpc.output().len()));
            }
            if cpc.step().is_err() {
                break;
            }
        }
        Ok(())
    }

    fn line_of(&self, stop: &Stop) -> Option<u32> {
        let line = stop.source.line.checked_sub(self.offset)?;
        (stop.source.file.ends_with("cpc.rs") && (1..=self.lines.len() as u32).contains(&line))
            .then_some(line)
    }

    /// The first line of the function that a line is in.
    fn function_of(&self, line: u32) -> Option<usize> {
        self.lines[..line as usize]
            .iter()
            .rposition(|it| probes::is_function(it))
    }

    /// Whether the function that a line is in makes no output.
    fn is_pure(&self, line: u32) -> bool {
        let lines = self.lines[self.function_of(line).unwrap_or(0)..].iter();
        let mut body = lines.take_while(|it| **it != "}").skip(1);
        let is_call = |it: &str| it.starts_with('p') && it[1..].parse::<u32>().is_ok();
        let is_output = |it| ["show", "show_all", "put", "body"].contains(&it) || is_call(it);
        !body.any(|line| probes::words(line).any(is_output))
    }

    fn stop(&mut self, view: &View, stop: &Stop, output: usize) {
        let is_closure = stop.source.function.contains("{closure");
        let is_here = |it: &Visit, line| (it.line, it.is_closure) == (line, is_closure);
        let is_visited = |&line: &u32| self.visits.iter().any(|it| is_here(it, line));
        let Some(line) = self.line_of(stop).filter(is_visited) else {
            return;
        };
        let first = view
            .frames()
            .iter()
            .take_while(|it| it.depth > stop.depth)
            .count();
        let describe = |it: Variable| Shown {
            line: it.line.wrapping_sub(self.offset),
            name: it.name,
            text: view.display(&it.value),
            is_size: view.type_name(&it.value) == "usize",
        };
        let frames = (first..view.frames().len())
            .map(|it| Vec::from_iter(view.variables(it).into_iter().map(describe)));
        let mut frames = Vec::from_iter(frames);
        frames[0].extend(self.statics(view));
        // LLVM may move a call that changes nothing, even behind later calls of the same function.
        let is_pure = self.is_pure(line);
        let start = self.reached.get(&line).filter(|_| !is_closure && !is_pure);
        let visits = (start.copied().unwrap_or(0)..self.visits.len())
            .filter(|&at| is_here(&self.visits[at], line))
            .filter(|&at| {
                let end = self.visits.get(self.end_of(at));
                let end = end.map_or(usize::MAX, |it| it.output);
                is_pure || (self.visits[at].output..=end).contains(&output)
            });
        let nearest = visits.clone().next();
        let Some(at) = visits
            .clone()
            .find(|&at| self.differences(&frames, at, false).is_empty())
        else {
            let fault = nearest.map_or(
                format!("the host was not at {} after {output} bytes", stop.address),
                |at| self.differences(&frames, at, false).join("; "),
            );
            // A loop within a line, or within an inlined call, may be stopped in again, part of the way through.
            let text = self.lines[line as usize - 1];
            let has_loop = first > 0
                || !text.ends_with('{')
                    && probes::words(text).any(|it| it == "for" || it == "while");
            let is_midway = has_loop
                && self.latest.get(&self.function_of(line)) == Some(&line)
                && (visits.clone()).any(|at| self.differences(&frames, at, true).is_empty());
            if !is_midway {
                self.faults.entry(line).or_insert(fault);
            }
            return;
        };
        if !is_closure {
            self.reached.insert(line, at);
            self.latest.insert(self.function_of(line), line);
        }
        let visit = &self.visits[at];
        for held in visit.variables.iter().filter(|it| is_comparable(it)) {
            let Some(depth) = self.depth_of(visit, held) else {
                continue;
            };
            let shown = frames
                .iter()
                .flatten()
                .find(|it| (it.line, &it.name) == (held.line, &held.name));
            self.findings.compared += usize::from(shown.is_some_and(|it| it.text != "<gone>"));
            let is_wanted = !is_closure && (held.is_in_use || held.line == STATIC);
            if is_wanted && (depth == 0 || shown.is_some()) {
                let is_whole =
                    shown.is_some_and(|it| !it.text.contains('&') && !it.text.contains("<gone>"));
                *self
                    .seen
                    .entry((line, held.line, &held.name))
                    .or_insert(true) &= is_whole;
            }
        }
    }

    fn statics(&self, view: &View) -> Vec<Shown> {
        let all = self.visits.iter().take(1).flat_map(|it| &it.variables);
        Vec::from_iter(all.filter(|it| it.line == STATIC).filter_map(|held| {
            let whole = match held.name.as_str() {
                SHARED => view.find_static(SHARED)?,
                own => view.find_static(&format!("case{}::{own}", self.case))?,
            };
            Some(Shown {
                line: STATIC,
                is_size: false,
                name: held.name.clone(),
                text: view.display(&view.children(&whole, 0..1).pop()?.1),
            })
        }))
    }

    /// 0 for a static or a variable of the visit's function, and 1 for one further out. `None` for those of the
    /// outer rounds of a recursion, which cannot be told apart.
    fn depth_of(&self, visit: &Visit, held: &Held) -> Option<usize> {
        if held.line == STATIC {
            return Some(0);
        }
        let function = self.function_of(held.line);
        let mut alike = visit
            .variables
            .iter()
            .filter(|it| (it.line, &it.name) == (held.line, &held.name));
        let is_own = function == self.function_of(visit.line) && held.line <= visit.line;
        let is_latest = std::ptr::eq(alike.next_back()?, held);
        (is_latest
            && (is_own || alike.next().is_none() && function != self.function_of(visit.line)))
        .then_some((!is_own).into())
    }

    /// The first visit after one that is not within a call that its line makes.
    fn end_of(&self, at: usize) -> usize {
        let visit = &self.visits[at];
        let is_call = |it: &Visit| {
            let is_other = self.function_of(it.line) != self.function_of(visit.line);
            (is_other || it.is_closure && !visit.is_closure)
                && it.variables.len() >= visit.variables.len()
        };
        at + 1
            + self.visits[at + 1..]
                .iter()
                .take_while(|it| is_call(it))
                .count()
    }

    /// A line's first instructions may be gone or shared, so a variable that it changes may be so already.
    /// Midway through a loop, one that the line changes may be anything.
    fn differences(&self, frames: &[Vec<Shown>], at: usize, is_midway: bool) -> Vec<String> {
        let (visit, next) = (&self.visits[at], self.visits.get(self.end_of(at)));
        // The first line of a statement may be stopped at after the calls of its later lines.
        let is_split = (self.lines.get(visit.line as usize)).is_some_and(|it| it.contains(" => "));
        let calls = self.visits[at..self.end_of(at)].iter();
        let calls =
            calls.filter(|it| is_split && probes::is_function(self.lines[it.line as usize - 1]));
        let mut differences = Vec::new();
        for held in visit.variables.iter().filter(|it| is_comparable(it)) {
            let frames = match self.depth_of(visit, held) {
                Some(0) if visit.is_closure => frames,
                Some(0) => &frames[..1],
                Some(_) => &frames[1..],
                None => continue,
            };
            let is_it = |line, name: &str| (line, name) == (held.line, &held.name);
            let then =
                |visit: &'a Visit| visit.variables.iter().rfind(|it| is_it(it.line, &it.name));
            let later = next.and_then(then);
            let is_named =
                || probes::words(self.lines[visit.line as usize - 1]).any(|it| it == held.name);
            let may_change = later.map_or_else(is_named, |it| it.text != held.text);
            let between = calls
                .clone()
                .filter_map(|it| it.variables.iter().find(|it| it.serial == held.serial));
            let right = [held].into_iter().chain(later).chain(between);
            // A closure has what it captures, and so has its function.
            let all = frames
                .iter()
                .flatten()
                .filter(|it| is_it(it.line, &it.name));
            let is_captured = frames
                .iter()
                .take(1)
                .flatten()
                .any(|it| is_it(it.line, &it.name))
                && visit.is_closure
                && held.line != visit.line;
            let mut all = all.take(1 + usize::from(is_captured));
            if let Some(shown) = all.find(|shown| !right.clone().any(|it| shown.is(&it.text)))
                && !(is_midway && may_change)
            {
                let state = if held.is_in_use {
                    "in use"
                } else {
                    "not in use"
                };
                differences.push(format!(
                    "{} ({state}) is {:.200}, not {:.200}",
                    held.name, held.text, shown.text
                ));
            }
        }
        differences
    }

    /// The harness notes each call and return as it runs.
    fn compare_stacks(&mut self, cpc: &Cpc, info: &DebugInfo) {
        let halted = Seen(cpc);
        let view = info.view(&halted);
        let is_own = |name: &String| name.starts_with("cases::case");
        let mut frames = view.frames().to_vec();
        drop_callers_of_parts(info.image(), &mut frames, |it| (it.address, it.depth));
        let found = Vec::from_iter(frames.into_iter().map(|it| it.name).filter(is_own));
        let trail = cpc.backtrace();
        let is_shared = |it: &rustrad_harness::Location| {
            let function = info.image().function_at(it.space.at(it.address));
            function.is_some_and(|it| it.name.starts_with("__repeat"))
        };
        let recorded = trail
            .iter()
            .filter(|it| !is_shared(it))
            .filter_map(|it| it.function.clone());
        let recorded = Vec::from_iter(recorded.filter(is_own));
        self.findings.stacks[0] += 1;
        self.findings.stacks[1] += usize::from(found == recorded);
        if !recorded.starts_with(&found) {
            let fault = format!(
                "at &{:04X} the stack is {recorded:?}, not {found:?}",
                cpc.pc()
            );
            self.faults.entry(0).or_insert(fault);
        }
    }

    fn finish(self) {
        let has_word = |line: &u32| {
            probes::words(self.lines[*line as usize - 1])
                .next()
                .is_some()
        };
        let visits = self.visits.iter().filter(|it| !it.is_closure);
        let lines = HashSet::<u32>::from_iter(visits.map(|it| it.line).filter(has_word));
        self.findings.lines[0] += lines.len();
        self.findings.lines[1] += lines
            .iter()
            .filter(|it| self.reached.contains_key(it))
            .count();
        for (&(line, declared, _), &is_whole) in &self.seen {
            let counts = match self.function_of(line) == self.function_of(declared) {
                _ if declared == STATIC => &mut self.findings.statics,
                true => &mut self.findings.in_use,
                false => &mut self.findings.in_use_outside,
            };
            *counts = [counts[0] + 1, counts[1] + usize::from(is_whole)];
        }
        let faults = self
            .faults
            .into_iter()
            .map(|(line, fault)| (self.case, format!("line {line}: {fault}")));
        self.findings.faults.extend(faults);
    }
}

/// Addresses differ, and a `Cell` is shown as what it holds.
fn is_comparable(held: &Held) -> bool {
    !(held.text.is_empty() || held.text.contains("0x") || held.text.contains("Cell"))
}
