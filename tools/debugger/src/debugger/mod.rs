//! The core that both fronts stand on.

mod moving;

use std::path::Path;

use rustrad_harness::{Change, Cpc, Key, NOPS_PER_FRAME, Sound};

use crate::backward::Backward;
use crate::forward::Forward;
use crate::history::History;
use crate::lookout::Lookout;
use crate::program::{INNERMOST, Program};
use crate::{Breakpoint, Reason, Result, Rules, Scene, Target, pixel, refuse};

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
    /// The program has written to its disc, and the user has been told what that means.
    has_saved: bool,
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
        let program = Program::new(elf, folder)?;
        Ok(Self {
            history: History::new(&cpc, program.statements.own_starts()),
            program,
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
            has_saved: false,
        })
    }

    /// Goes back to the program's entry, with no past and no recorded input.
    pub fn restart(&mut self) {
        self.cpc = self.first.clone();
        self.history = History::new(&self.cpc, self.program.statements.own_starts());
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
