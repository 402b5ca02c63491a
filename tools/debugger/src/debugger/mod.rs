//! The core that both fronts stand on.

use std::path::Path;

use rustrad_harness::{Change, Cpc, Fault, FaultKind, Key, NOPS_PER_FRAME, Sound};

use crate::backward::{self, Backward, Found};
use crate::breakpoint::{Kind, Meaning};
use crate::forward::{self, Forward, Goal};
use crate::history::History;
use crate::lookout::{Hit, Lookout, What};
use crate::motion::{Level, LineStep, Position};
use crate::program::{INNERMOST, Program};
use crate::{Breakpoint, Motion, Reason, Result, Rules, Scene, Stride, Target, pixel, refuse};

/// A program in an emulator, with its past.
///
/// [`start`](Self::start) a motion, and [`poll`](Self::poll) until it ends.
pub struct Debugger {
    pub(crate) program: Program,
    cpc: Cpc,
    /// The machine at the program's entry.
    first: Cpc,
    history: History,
    /// Which of the statements that start at the next instruction has been reached.
    depth: usize,
    /// The stop came before the breakpoints of that instruction were looked at.
    is_unchecked: bool,
    state: State,
    reason: Reason,
    previous_stop: u64,
    breakpoints: Vec<Breakpoint>,
    last_id: u32,
    /// Every key that the player has pressed.
    players_keys: Vec<Key>,
    output: Vec<u8>,
    warnings_shown: usize,
}

enum State {
    Still,
    Forward(Box<Forward>),
    Backward(Box<Backward>),
    /// It has stopped, and `poll` has yet to say so.
    Arrived,
}

/// Starting, and looking.
impl Debugger {
    /// Takes a machine that is about to run the program of `elf`. Paths count from `folder`.
    pub fn new(cpc: Cpc, elf: &[u8], folder: &Path) -> Result<Self> {
        Ok(Self {
            program: Program::new(elf, folder)?,
            history: History::new(&cpc),
            first: cpc.clone(),
            depth: INNERMOST,
            is_unchecked: true,
            state: State::Still,
            reason: Reason::StartOfHistory,
            previous_stop: cpc.nops(),
            cpc,
            breakpoints: Vec::new(),
            last_id: 0,
            players_keys: Vec::new(),
            output: Vec::new(),
            warnings_shown: 0,
        })
    }

    /// Goes back to the program's entry, with no past and no recorded input.
    pub fn restart(&mut self) {
        self.cpc = self.first.clone();
        self.history = History::new(&self.cpc);
        (self.depth, self.is_unchecked, self.state) = (INNERMOST, true, State::Still);
        (self.reason, self.previous_stop) = (Reason::StartOfHistory, self.cpc.nops());
        self.warnings_shown = 0;
        self.breakpoints
            .iter_mut()
            .for_each(Breakpoint::forget_passes);
    }

    /// The machine as it is now.
    pub fn cpc(&self) -> &Cpc {
        &self.cpc
    }

    /// Shows `look` the frames and values as they are now.
    pub fn look<T>(&self, look: impl FnOnce(&Scene) -> T) -> T {
        Scene::of(&self.program, &self.cpc, self.depth, look)
    }

    /// Whether a motion is under way.
    pub fn is_running(&self) -> bool {
        !matches!(self.state, State::Still)
    }

    /// Whether a step by lines or a breakpoint on one has brought it here.
    pub fn is_at_statement(&self) -> bool {
        self.depth != INNERMOST && !matches!(self.reason, Reason::Watch(..))
    }

    /// Why it last stopped.
    pub fn reason(&self) -> &Reason {
        &self.reason
    }

    /// The NOPs since the stop before this one: negative after going back.
    pub fn elapsed(&self) -> i64 {
        self.cpc
            .nops()
            .wrapping_sub(self.previous_stop)
            .cast_signed()
    }

    /// The first and the last frame of the past that is kept.
    pub fn kept_frames(&self) -> (u64, u64) {
        (
            self.history.start() / NOPS_PER_FRAME,
            self.history.end() / NOPS_PER_FRAME,
        )
    }

    /// What the program and the breakpoints have printed since the last time, and new warnings.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// The sound since the last time, if the machine records it.
    pub fn take_sound(&mut self) -> Sound {
        self.cpc.take_sound()
    }
}

/// Input.
impl Debugger {
    /// Changes the input now. In the past, that forgets the future.
    pub fn apply(&mut self, change: Change) {
        self.history.add_input(self.cpc.nops(), change);
    }

    /// Says which keys the player holds. In the past the recorded ones stand, until one is pressed.
    pub fn hold(&mut self, keys: &[Key]) {
        let is_past = self.cpc.nops() < self.history.end();
        if !matches!(self.state, State::Forward(_)) || is_past && keys.is_empty() {
            return;
        }
        let new = Vec::from_iter(keys.iter().filter(|it| !self.players_keys.contains(it)));
        self.players_keys.extend(new);
        for key in self.players_keys.clone() {
            match (self.history.is_held(&self.cpc, key), keys.contains(&key)) {
                (false, true) => self.apply(Change::Press(key)),
                (true, false) => self.apply(Change::Release(key)),
                _ => {}
            }
        }
    }

    /// Passes on a move of the player's mouse, unless the program is still or in its past.
    pub fn move_mouse(&mut self, right: i16, down: i16) {
        if matches!(self.state, State::Forward(_)) && self.cpc.nops() == self.history.end() {
            self.apply(Change::MoveMouse(right, down));
        }
    }
}

/// Breakpoints and watches.
impl Debugger {
    /// A line in all its copies, or the next that has code. `file` is a path or its last parts.
    pub fn line(&self, file: &str, line: u32) -> Result<Target> {
        Target::of_line(&self.program, file, line)
    }

    /// The start of each function with this path or ending, inlined or not.
    pub fn function(&self, name: &str) -> Result<Target> {
        Target::of_function(&self.program, name)
    }

    /// A pixel as it was last displayed, counted in its mode from the top left of the display.
    pub fn pixel(&self, x: u16, y: u16) -> Result<Target> {
        pixel::find(&self.history, self.cpc.nops(), x, y)
    }

    /// Sets a breakpoint or a watch.
    pub fn add(&mut self, target: Target, rules: Rules) -> Result<&Breakpoint> {
        self.breakpoints
            .push(Breakpoint::new(self.last_id + 1, target, rules)?);
        self.last_id += 1;
        self.follow_breakpoints();
        Ok(&self.breakpoints[self.breakpoints.len() - 1])
    }

    /// Removes one by its number.
    pub fn remove(&mut self, id: u32) -> Result<()> {
        let Some(at) = self.breakpoints.iter().position(|it| it.id == id) else {
            return refuse(format!("there is no breakpoint or watch {id}"));
        };
        self.breakpoints.remove(at);
        self.follow_breakpoints();
        Ok(())
    }

    /// All that are set.
    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.breakpoints
    }

    fn lookout(&self) -> Lookout {
        Lookout::new(&self.program, &self.breakpoints, &self.cpc)
    }

    fn follow_breakpoints(&mut self) {
        let lookout = self.lookout();
        match &mut self.state {
            State::Forward(run) => run.lookout = lookout,
            State::Backward(search) => search.lookout = lookout,
            _ => {}
        }
    }
}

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
        let here = Level {
            calls: self.cpc.call_depth(),
            depth: top.as_ref().map_or(0, |it| it.depth),
        };
        let source = top.and_then(|it| it.source);
        let function = self
            .program
            .info
            .image()
            .function_at(self.cpc.resolve(self.cpc.pc()));
        let is_in_main = self.cpc.nops() > self.first.nops();
        Some(LineStep {
            limit: match stride {
                Stride::Over if is_in_main => here.included(),
                Stride::Out if is_in_main => here,
                Stride::Into | Stride::Over | Stride::Out => Level::DEEPEST,
                _ => return None,
            },
            enters_engine: self.is_at_statement()
                && source.is_some_and(|it| !self.program.is_own(&it)),
            enters_interrupt: self.cpc.in_interrupt(),
            function: function.map_or(0..0, |it| it.address..it.address.saturating_add(it.size)),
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
        let doubt = hits.iter().find_map(|it| it.doubt.clone());
        let watched = hits.iter().find_map(|hit| {
            let target = &self.breakpoints.iter().find(|it| it.id == hit.id)?.target;
            let story = match (&hit.what, &target.kind) {
                (What::Change(story), _) => story.clone(),
                (What::Write, Kind::Memory(bytes)) => {
                    let [before, after] =
                        [hit.before, hit.after].map(|it| self.history.at(it.nops));
                    let [old, new] = [&before, &after].map(|cpc| {
                        let held = cpc
                            .ram()
                            .iter()
                            .take(bytes.offsets.end as usize)
                            .skip(bytes.offsets.start as usize);
                        match &bytes.meaning {
                            Meaning::Typed(value) => {
                                Scene::of(&self.program, cpc, INNERMOST, |it| {
                                    it.view.display(value)
                                })
                            }
                            Meaning::Pixel(bits) => held
                                .map(|&byte| format!("pen {}", pixel::pen(byte, bits)))
                                .collect(),
                            Meaning::Plain => {
                                Vec::from_iter(held.take(16).map(|it| format!("{it:02X}")))
                                    .join(" ")
                            }
                        }
                    });
                    let place = Scene::of(&self.program, &before, INNERMOST, |it| it.own_place());
                    format!("{old} -> {new}, written at {place}")
                }
                _ => return None,
            };
            let doubt = doubt.as_ref().map_or(String::new(), |it| format!("; {it}"));
            Some(Reason::Watch(
                hit.id,
                format!("{}: {story}{doubt}", target.name),
            ))
        });
        watched.unwrap_or_else(|| match hits {
            [] => Reason::Step,
            _ => Reason::Breakpoint(hits.iter().map(|it| it.id).collect(), doubt),
        })
    }
}
