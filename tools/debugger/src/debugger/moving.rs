//! Starts a motion in either direction, carries it on, and takes up its end.

use rustrad_harness::{Drive, Fault, FaultKind, NOPS_PER_FRAME};

use super::{Debugger, State};
use crate::backward::{self, Backward, Found};
use crate::forward::{self, Forward, Goal};
use crate::lookout::{Hit, What};
use crate::motion::{Level, LineStep, Position};
use crate::program::INNERMOST;
use crate::statements::{part_at, whole_function};
use crate::{Breakpoint, Motion, Reason, Result, Rules, Stride, Target, refuse, story};

const NOT_KEPT: &str = "note: what the program writes to its disc is lost when the debugger ends\n";

/// Moving.
impl Debugger {
    /// Runs a motion to its end.
    pub fn go(&mut self, motion: Motion) -> Reason {
        self.start(motion);
        loop {
            if let Some(reason) = self.poll() {
                return reason;
            }
        }
    }

    /// Begins a motion, in place of any other.
    pub fn start(&mut self, motion: Motion) {
        self.previous_stop = self.cpc.nops();
        match motion {
            Motion::Forward(stride) => self.start_forward(stride),
            Motion::Backward(stride) => self.start_backward(stride),
        }
    }

    /// Ends the motion where it is. A search of the past has not moved yet.
    pub fn pause(&mut self) {
        if matches!(self.state, State::Forward(_) | State::Backward(_)) {
            self.arrive(self.depth, Reason::Pause);
        }
    }

    /// Goes on for a frame, or searches a little of the past. Gives the reason when it has stopped.
    pub fn poll(&mut self) -> Option<Reason> {
        match std::mem::replace(&mut self.state, State::Still) {
            State::Forward(run) => self.run_slice(run),
            State::Backward(search) => self.search(search),
            other => self.state = other,
        }
        matches!(self.state, State::Arrived).then(|| {
            self.state = State::Still;
            self.reason.clone()
        })
    }

    fn position(&self) -> Position {
        Position {
            nops: self.cpc.nops(),
            depth: self.depth,
        }
    }

    fn arrive(&mut self, depth: usize, reason: Reason) {
        (self.depth, self.reason, self.state) = (depth, reason, State::Arrived);
        self.trim_passes();
    }

    fn trim_passes(&mut self) {
        let (start, now) = (self.history.start(), self.position());
        self.breakpoints
            .iter_mut()
            .for_each(|it| it.keep_passes(start, now));
    }

    fn seek(&mut self, nops: u64) {
        (self.cpc, self.is_unchecked) = (self.history.at(nops), false);
    }

    fn line_step(&self, stride: Stride) -> Option<LineStep> {
        let top = self.look(|scene| scene.frames().first().cloned());
        let here = Level::of(
            &self.program,
            &self.cpc,
            top.as_ref().map_or(0, |it| it.depth),
        );
        let source = top.and_then(|it| it.source);
        let (image, address) = (self.program.info.image(), self.cpc.resolve(self.cpc.pc()));
        let is_in_main = self.cpc.nops() > self.first.nops();
        Some(LineStep {
            limit: match stride {
                Stride::Over if is_in_main => here.included(),
                Stride::Out if is_in_main => here,
                Stride::Into | Stride::Over | Stride::Out => Level::DEEPEST,
                _ => return None,
            },
            enters_engine: self.is_at_statement()
                && source.as_ref().is_some_and(|it| !self.program.is_own(it)),
            enters_interrupt: self.cpc.in_interrupt(),
            function: whole_function(image, address).0.to_owned(),
            line: source,
            part: part_at(image, address),
            is_out: stride == Stride::Out,
            engine: None,
        })
    }

    fn start_forward(&mut self, stride: Stride) {
        let enters_interrupt = self.cpc.in_interrupt();
        let goal = match stride {
            Stride::Instruction => Goal::Instruction {
                calls: usize::MAX,
                enters_interrupt,
            },
            Stride::InstructionOver => Goal::Instruction {
                calls: self.cpc.call_depth(),
                enters_interrupt,
            },
            Stride::Frames(frames) => Goal::Time(
                self.cpc
                    .frames()
                    .saturating_add(frames.max(1))
                    .saturating_mul(NOPS_PER_FRAME),
            ),
            _ => self.line_step(stride).map_or(Goal::None, Goal::Line),
        };
        let mut run = Box::new(Forward::new(goal, self.lookout(), &self.cpc));
        let context = &mut forward::Context {
            program: &self.program,
            breakpoints: &mut self.breakpoints,
            log: &mut self.output,
        };
        run.begin(
            context,
            &self.cpc,
            self.depth,
            std::mem::take(&mut self.is_unchecked),
        );
        match run.stop.take() {
            Some((depth, hits)) => self.arrive(depth, self.explain(&hits)),
            None => self.state = State::Forward(run),
        }
    }

    fn run_slice(&mut self, mut run: Box<Forward>) {
        let (end, was_hung) = (
            run.end_of_slice(&self.cpc),
            self.cpc.proof_of_hang().is_some(),
        );
        let mut printed = 0;
        let context = &mut forward::Context {
            program: &self.program,
            breakpoints: &mut self.breakpoints,
            log: &mut self.output,
        };
        let outcome = self.history.run(&mut self.cpc, end, &mut |cpc| {
            // At once, so that it keeps its order with what breakpoints print.
            if cpc.output().len() > printed {
                context.log.extend(&cpc.output()[printed..]);
                printed = cpc.output().len();
            }
            run.after_step(context, cpc)
        });
        self.cpc.take_output();
        for warning in self.cpc.warnings().iter().skip(self.warnings_shown) {
            self.output.extend(format!("warning: {warning}\n").bytes());
            self.warnings_shown += 1;
        }
        let disc = self.cpc.disc(Drive::A);
        if !self.has_saved && disc != self.first.disc(Drive::A) {
            self.has_saved = true;
            self.output.extend(NOT_KEPT.bytes());
        }
        self.depth = INNERMOST;
        if let Some(fault) = outcome.as_ref().err().and_then(|it| it.fault()) {
            self.seek(self.moment_of(fault).unwrap_or(run.previous));
            self.arrive(INNERMOST, Reason::Fault(fault.clone().into()));
        } else if let Some(code) = self.cpc.exit_code() {
            self.arrive(INNERMOST, Reason::Exit(code));
        } else if let Some((depth, hits)) = run.stop.take() {
            self.is_unchecked = hits.iter().any(|it| matches!(it.what, What::Write));
            self.arrive(depth, self.explain(&hits));
        } else if let Some(proof) = self
            .cpc
            .proof_of_hang()
            .filter(|_| !was_hung && !matches!(run.goal, Goal::Time(_)))
        {
            self.arrive(INNERMOST, Reason::Hang(proof));
        } else {
            self.trim_passes();
            self.state = State::Forward(run);
        }
    }

    /// A panic is reported from within the trap, some instructions after its call.
    fn moment_of(&self, fault: &Fault) -> Option<u64> {
        let site = Some(fault.location.address).filter(|_| fault.kind == FaultKind::Panic)?;
        self.history
            .latest(fault.nops, |cpc| cpc.next_instruction() == Some(site))
    }

    fn start_backward(&mut self, stride: Stride) {
        let (now, calls, in_interrupt) = (
            self.cpc.nops(),
            self.cpc.call_depth(),
            self.cpc.in_interrupt(),
        );
        let nops = match stride {
            Stride::Instruction | Stride::InstructionOver => self.history.latest(now, |cpc| {
                let is_called = stride == Stride::InstructionOver && cpc.call_depth() > calls;
                cpc.next_instruction().is_some()
                    && !is_called
                    && (in_interrupt || !cpc.in_interrupt())
            }),
            Stride::Frames(frames) => {
                // A frame starts with the end of an instruction, a few NOPs after its time.
                let is_at_start = self.history.at(self.cpc.frames() * NOPS_PER_FRAME).nops() == now;
                let frame = self
                    .cpc
                    .frames()
                    .checked_sub(frames.max(1) - u64::from(!is_at_start));
                frame
                    .map(|it| it * NOPS_PER_FRAME)
                    .filter(|it| it + NOPS_PER_FRAME > self.history.start())
            }
            _ => {
                let search = Backward::new(
                    &self.program,
                    self.position(),
                    self.line_step(stride),
                    self.lookout(),
                );
                self.state = State::Backward(search.into());
                return;
            }
        };
        self.seek(nops.unwrap_or(0));
        self.arrive(
            INNERMOST,
            nops.map_or(Reason::StartOfHistory, |_| Reason::Step),
        );
    }

    fn search(&mut self, mut search: Box<Backward>) {
        let context = backward::Context {
            program: &self.program,
            breakpoints: &self.breakpoints,
            history: &self.history,
        };
        match search.go_on(context) {
            None => self.state = State::Backward(search),
            Some(Found::At(position, hits)) => {
                self.seek(position.nops);
                self.arrive(position.depth, self.explain(&hits));
            }
            Some(Found::Nothing) => {
                self.seek(0);
                self.arrive(INNERMOST, Reason::StartOfHistory);
            }
        }
    }

    /// Goes back to just before the last write of `target`, and says what that did. If the past
    /// has none, it stays.
    pub fn go_to_last_write(&mut self, target: Target) -> Result<Reason> {
        let name = target.name.clone();
        let others = std::mem::replace(
            &mut self.breakpoints,
            vec![Breakpoint::new(0, target, Rules::default())?],
        );
        let mut search = Backward::new(&self.program, self.position(), None, self.lookout());
        let context = backward::Context {
            program: &self.program,
            breakpoints: &self.breakpoints,
            history: &self.history,
        };
        let found = std::iter::repeat_with(|| search.go_on(context))
            .flatten()
            .next();
        let found = match found {
            Some(Found::At(position, hits)) => Some((position, self.explain(&hits))),
            _ => None,
        };
        self.breakpoints = others;
        let Some((position, reason)) = found else {
            return refuse(format!(
                "nothing has written {name} since frame {}",
                self.kept_frames().0
            ));
        };
        self.previous_stop = self.cpc.nops();
        self.seek(position.nops);
        self.arrive(position.depth, reason.clone());
        Ok(reason)
    }

    fn explain(&self, hits: &[Hit]) -> Reason {
        story::reason(&self.program, &self.history, &self.breakpoints, hits)
    }
}
