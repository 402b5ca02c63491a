//! Running forwards until something stops the program.

use rustrad_harness::{Cpc, NOPS_PER_FRAME};

use crate::lookout::{Hit, Lookout, What, arrival};
use crate::motion::{Level, LineStep, Position};
use crate::program::{INNERMOST, Program};
use crate::statements::{Statement, whole_function};
use crate::{Breakpoint, Scene};

pub enum Goal {
    None,
    Line(LineStep),
    /// An instruction at most so many calls deep.
    Instruction {
        calls: usize,
        enters_interrupt: bool,
    },
    Time(u64),
}

/// A run that is under way.
pub struct Forward {
    pub goal: Goal,
    pub lookout: Lookout,
    /// The moment before the last step.
    pub previous: u64,
    now: u64,
    /// A write that is not yet complete.
    pending: Option<Hit>,
    /// Where it has stopped, and at what; at its goal if at nothing.
    pub stop: Option<(usize, Vec<Hit>)>,
}

/// What a run needs of the debugger.
pub struct Context<'a> {
    pub program: &'a Program,
    pub breakpoints: &'a mut [Breakpoint],
    pub log: &'a mut Vec<u8>,
}

impl Forward {
    pub fn new(goal: Goal, lookout: Lookout, cpc: &Cpc) -> Self {
        Self {
            goal,
            lookout,
            previous: cpc.nops(),
            now: cpc.nops(),
            pending: None,
            stop: None,
        }
    }

    /// Where the slice that starts now ends: with the frame, or sooner.
    pub fn end_of_slice(&self, cpc: &Cpc) -> u64 {
        let frame = (cpc.frames() + 1) * NOPS_PER_FRAME;
        match self.goal {
            Goal::Time(nops) => nops.min(frame),
            _ => frame,
        }
    }

    /// Deals with the statements of the first instruction that are deeper than `depth`. With
    /// `is_unchecked`, the breakpoints of the others have not been looked at either.
    pub fn begin(&mut self, context: &mut Context, cpc: &Cpc, depth: usize, is_unchecked: bool) {
        if cpc.next_instruction().is_none() {
            return;
        }
        for (at, stop) in Lookout::depths(context.program, cpc) {
            if at <= depth && !(is_unchecked && matches!(self.goal, Goal::None)) {
                // This gives watched locals their first value.
                stop.map(|it| {
                    self.lookout
                        .changes(context.program, context.breakpoints, cpc, it)
                });
            } else if self.reach(context, cpc, at, stop) {
                return;
            }
        }
    }

    /// Returns whether to stop.
    #[inline]
    pub fn after_step(&mut self, context: &mut Context, cpc: &Cpc) -> bool {
        (self.previous, self.now) = (self.now, cpc.nops());
        if self.lookout.sees_write(cpc) {
            let hits =
                self.lookout
                    .writes(context.program, context.breakpoints, cpc, self.previous);
            let hits = context.count(cpc, hits);
            self.pending = self.pending.take().or(hits.into_iter().next());
        }
        if self.pending.is_some() {
            let hit = self.pending.take_if(|it| it.after.nops <= cpc.nops());
            self.stop = hit.map(|hit| {
                let stops = context.program.statements.at(cpc.resolve(cpc.pc()));
                (stops.first().map_or(INNERMOST, |it| it.depth), vec![hit])
            });
            return self.stop.is_some();
        }
        let pc = cpc.pc().into();
        let mut is_of_note = self.lookout.addresses.has(pc);
        if let Goal::Line(step) = &mut self.goal {
            is_of_note |= context.program.statements.may_start_at(cpc.pc());
            if cpc.call_depth() < step.limit.calls && !step.is_into() {
                let depth = context
                    .program
                    .depth_at(cpc.resolve(cpc.pc().wrapping_sub(1)));
                step.limit = Level::of(context.program, cpc, depth).included();
            }
        }
        if is_of_note && arrival(cpc).is_some() {
            let mut depths = Lookout::depths(context.program, cpc);
            if depths.any(|(depth, stop)| self.reach(context, cpc, depth, stop)) {
                return true;
            }
        }
        let is_there = match self.goal {
            Goal::Instruction {
                calls,
                enters_interrupt,
            } => {
                cpc.next_instruction().is_some()
                    && cpc.call_depth() <= calls
                    && (enters_interrupt || !cpc.in_interrupt())
            }
            Goal::Time(nops) => cpc.nops() >= nops,
            _ => false,
        };
        if is_there {
            self.stop = Some((INNERMOST, Vec::new()));
        }
        is_there
    }

    fn reach(
        &mut self,
        context: &mut Context,
        cpc: &Cpc,
        depth: usize,
        stop: Option<&Statement>,
    ) -> bool {
        let program = context.program;
        let mut hits = Vec::new();
        if self.lookout.addresses.has(cpc.pc().into()) {
            hits.extend(
                stop.into_iter()
                    .flat_map(|it| self.lookout.changes(program, context.breakpoints, cpc, it)),
            );
            hits.extend(Lookout::arrivals(program, context.breakpoints, cpc, depth));
            hits = context.count(cpc, hits);
        }
        let is_goal = match (&mut self.goal, stop) {
            (Goal::Line(step), Some(stop)) => {
                let level = Level::of(program, cpc, stop.depth);
                let is_tail_call =
                    stop.is_entry && level.depth == 0 && level.calls == step.limit.calls;
                if is_tail_call
                    && whole_function(program.info.image(), stop.address).0 != step.function
                {
                    step.limit = level;
                }
                step.ends_at(level, stop, cpc.in_interrupt())
            }
            _ => false,
        };
        if is_goal || !hits.is_empty() {
            self.stop = Some((depth, hits));
        }
        self.stop.is_some()
    }
}

impl Context<'_> {
    /// Counts the hits, prints those that only log, and gives those that stop.
    fn count(&mut self, cpc: &Cpc, mut hits: Vec<Hit>) -> Vec<Hit> {
        hits.retain(|hit| {
            let Some(breakpoint) = self.breakpoints.iter_mut().find(|it| it.id == hit.id) else {
                return false;
            };
            let Position { depth, .. } = hit.after;
            match (
                breakpoint.pass(hit.after) || hit.doubt.is_some(),
                &breakpoint.log,
            ) {
                (true, Some(message)) if hit.doubt.is_none() => {
                    let depth = if matches!(hit.what, What::Write) {
                        INNERMOST
                    } else {
                        depth
                    };
                    let line = Scene::of(self.program, cpc, depth, |scene| {
                        scene.interpolate(breakpoint.frame(scene), message)
                    });
                    self.log.extend(line.bytes().chain([b'\n']));
                    false
                }
                (stops, _) => stops,
            }
        });
        hits
    }
}
