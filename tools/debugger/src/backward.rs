//! Searching the past for where to stop. Segments are replayed forwards, the latest first, and
//! several at once. Those that cannot have it are passed over.

use std::num::NonZero;
use std::{slice, thread};

use rustrad_harness::Cpc;
use rustrad_inspect::Machine;
use rustrad_z80::Address;

use crate::bits::Bits;
use crate::breakpoint::Kind;
use crate::hardware::Clock;
use crate::history::{History, Segment};
use crate::lookout::{Hit, Lookout, Samples, arrival};
use crate::motion::{Level, LineStep, Position};
use crate::program::{INNERMOST, Program};
use crate::statements::{Statement, whole_function};
use crate::{Breakpoint, Scene};

/// A search that is under way.
pub struct Backward {
    /// Only what is before this counts.
    from: Position,
    /// How many segments are done.
    searched: usize,
    step: Option<LineStep>,
    /// The statements that could end the step, in the function where it began.
    ends: Bits,
    pub lookout: Lookout,
    /// The earliest value of each watched local in those segments.
    later_samples: Samples,
}

pub enum Found {
    /// A place, and what stops there; the step's end if nothing.
    At(Position, Vec<Hit>),
    Nothing,
}

/// What a search needs of the debugger.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub program: &'a Program,
    pub breakpoints: &'a [Breakpoint],
    pub history: &'a History,
}

/// A statement that ran.
struct Passage<'a> {
    nops: u64,
    level: Level,
    in_interrupt: bool,
    statement: &'a Statement,
    /// The game's own code has called its function.
    is_nested: bool,
}

struct Findings<'a> {
    /// Those at the latest place that has any.
    hits: Vec<Hit>,
    passages: Vec<Passage<'a>>,
    lookout: Lookout,
}

impl Findings<'_> {
    fn add(&mut self, context: Context, hits: impl IntoIterator<Item = Hit>, from: Position) {
        let only_logs = |hit: &Hit| {
            context
                .breakpoints
                .iter()
                .any(|it| it.id == hit.id && it.log.is_some())
        };
        for hit in hits
            .into_iter()
            .filter(|it| it.before < from && !only_logs(it))
        {
            self.hits.retain(|it| it.before >= hit.before);
            if self.hits.iter().all(|it| it.before == hit.before) {
                self.hits.push(hit);
            }
        }
    }
}

/// False if a segment's index or its journal rules the breakpoint out.
fn may_stop_in(program: &Program, breakpoint: &Breakpoint, segment: &Segment) -> bool {
    let checkpoint = &segment.checkpoint;
    let lookout = Lookout::new(program, slice::from_ref(breakpoint), checkpoint);
    if breakpoint.log.is_some() || !lookout.may_find_in(segment) {
        return false;
    }
    let (Some(condition), Some(journal)) = (&breakpoint.condition, &segment.journal) else {
        return true;
    };
    let may_hold = |machine: &dyn Machine, clock, depth| {
        Scene::recalled(program, checkpoint, (machine, clock), depth, |it| {
            condition.holds(it, 0)
        }) != Ok(false)
    };
    let is_noted =
        |site: &(Address, usize)| program.statements.at(site.0).iter().any(|it| it.is_own);
    match &breakpoint.target.kind {
        Kind::Code(sites) if sites.iter().all(is_noted) => {
            journal.at_any_pass(checkpoint, sites, may_hold)
        }
        Kind::Memory(bytes) if condition.names_only_the_watched() => {
            let clock = Clock::of(checkpoint);
            journal.of_any_value(checkpoint, &bytes.offsets, |it| {
                may_hold(it, clock, INNERMOST)
            })
        }
        _ => true,
    }
}

impl Backward {
    pub fn new(
        program: &Program,
        from: Position,
        step: Option<LineStep>,
        lookout: Lookout,
    ) -> Self {
        let may_end = |it: &&Statement| {
            step.as_ref().is_some_and(|step| {
                it.depth < step.limit.depth
                    && whole_function(program.info.image(), it.address).0 == step.function
            })
        };
        let ends = program.statements.iter().filter(may_end);
        let ends = Bits::of_addresses(ends.map(|it| it.address.cpu));
        Self {
            from,
            searched: 0,
            step,
            ends,
            lookout,
            later_samples: Samples::new(),
        }
    }

    fn may_end_in(&self, segment: &Segment) -> bool {
        self.step.as_ref().is_some_and(|step| {
            step.engine.is_some()
                || segment.shallowest < step.limit.calls
                || self.ends.meets(&segment.ran)
        })
    }

    /// Searches a few more segments. `None` if there are more to search.
    pub fn go_on(&mut self, context: Context) -> Option<Found> {
        // Most searches end in the first, and should not wait for others. A step's limit changes
        // with what it passes, and so does which segment it needs next.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let most = if self.searched == 0 || self.step.is_some() {
            1
        } else {
            2 * cores
        };
        let mut batch = Vec::new();
        for (segment, end) in context.history.before(self.from.nops).skip(self.searched) {
            if batch.len() == most {
                break;
            }
            self.searched += 1;
            if self.may_end_in(segment) || self.lookout.may_find_in(segment) {
                batch.push((segment, end));
            }
        }
        if batch.is_empty() {
            return Some(Found::Nothing);
        }
        let this = &*self;
        let all = thread::scope(|scope| {
            let spawn = |(segment, end)| scope.spawn(move || this.scan(context, segment, end));
            let threads = Vec::from_iter(batch.into_iter().map(spawn));
            let joined = threads.into_iter().map(|it| it.join());
            Vec::from_iter(
                joined.map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            )
        });
        all.into_iter()
            .find_map(|findings| self.judge(context, findings))
    }

    fn scan<'a>(&self, context: Context<'a>, segment: &Segment, end: u64) -> Findings<'a> {
        let Context {
            program,
            breakpoints,
            history,
        } = context;
        let mut found = Findings {
            hits: Vec::new(),
            passages: Vec::new(),
            lookout: self.lookout.clone(),
        };
        let may_stop = |it| may_stop_in(program, it, segment);
        if !self.may_end_in(segment) && !breakpoints.iter().any(may_stop) {
            return found;
        }
        let mut previous = segment.start();
        // The last statement of each call that is under way, with its level.
        let mut callers = Vec::<(Level, &Statement)>::new();
        history.scan(segment, end, &mut |cpc: &Cpc| {
            let previous = std::mem::replace(&mut previous, cpc.nops());
            if found.lookout.sees_write(cpc) {
                let hits = found.lookout.writes(program, breakpoints, cpc, previous);
                found.add(context, hits, self.from);
            }
            let is_marked = found.lookout.addresses.has(cpc.pc().into());
            let is_stepped = self.step.is_some() && program.statements.may_start_at(cpc.pc());
            if !(is_marked || is_stepped) || arrival(cpc).is_none() {
                return false;
            }
            for (depth, stop) in Lookout::depths(program, cpc) {
                if is_marked {
                    let changes =
                        stop.map(|it| found.lookout.changes(program, breakpoints, cpc, it));
                    let arrivals = Lookout::arrivals(program, breakpoints, cpc, depth);
                    found.add(
                        context,
                        changes.into_iter().flatten().chain(arrivals),
                        self.from,
                    );
                }
                if let Some(statement) = stop.filter(|_| is_stepped) {
                    let level = Level::of(program, cpc, depth);
                    let outer = callers.partition_point(|it| it.0 < level);
                    let last = callers.drain(outer..).next().filter(|it| it.0 == level);
                    if last.is_none_or(|it| !statement.resumes(it.1)) {
                        found.passages.push(Passage {
                            nops: cpc.nops(),
                            level,
                            in_interrupt: cpc.in_interrupt(),
                            statement,
                            is_nested: callers.last().is_some_and(|it| it.1.is_own),
                        });
                    }
                    callers.push((level, statement));
                }
            }
            false
        });
        found
    }

    fn judge(&mut self, context: Context, mut found: Findings) -> Option<Found> {
        let samples = found.lookout.last_samples.iter();
        let across =
            samples.filter_map(|(key, it)| it.change_to(self.later_samples.get(key)?, key.0));
        let across = Vec::from_iter(across);
        found.add(context, across, self.from);
        self.later_samples.extend(found.lookout.first_samples);

        let line = self.step.as_mut().and_then(|step| {
            found.passages.iter().rev().find_map(|it| {
                let position = Position {
                    nops: it.nops,
                    depth: it.level.depth,
                };
                // Of a function that Rustrad has called, the last line is wanted, and not its callee's.
                let is_callees = it.is_nested && step.engine.is_some_and(|at| it.level >= at);
                if it.level >= step.limit || position > self.from || is_callees {
                    return None;
                }
                if position < self.from && step.ends_at(it.level, it.statement, it.in_interrupt) {
                    return Some(position);
                }
                // What ran at this level before a function's first line was another call.
                if it.statement.is_entry && !step.is_into() {
                    step.limit = it.level;
                }
                None
            })
        });
        match found.hits.first().map(|it| it.before) {
            Some(position) if Some(position) >= line => Some(Found::At(position, found.hits)),
            _ => line.map(|it| Found::At(it, Vec::new())),
        }
    }
}
