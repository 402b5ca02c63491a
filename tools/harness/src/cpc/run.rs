//! Running: for a time, or until something happens.

use super::{Cpc, Place};
use crate::fault::Finding;
use crate::{Error, FaultKind, NOPS_PER_FRAME, Result};

/// Runs for a given time. They stop early if the program exits, and a fault is an error. A program
/// that loops for ever is none: see [`stuck_at`](Self::stuck_at).
impl Cpc {
    /// Runs until `frames` more frames have started.
    pub fn run_frames(&mut self, frames: u64) -> Result<()> {
        let deadline = self
            .frames()
            .saturating_add(frames)
            .saturating_mul(NOPS_PER_FRAME);
        self.drive(deadline, |_| false).map(drop)
    }

    /// Runs for `nops`, and to the end of the instruction in which they run out.
    pub fn run_nops(&mut self, nops: u64) -> Result<()> {
        self.drive(self.nops().saturating_add(nops), |_| false)
            .map(drop)
    }

    /// Runs one instruction, takes one interrupt, or waits one NOP in `halt`.
    pub fn step(&mut self) -> Result<()> {
        self.run_nops(1)
    }

    /// Lets a program go on after its exit or a fault, as it would on a real machine.
    pub fn resume(&mut self) -> &mut Self {
        self.report.fault = None;
        self.report.stopped = false;
        self
    }
}

/// Runs until something happens. Here a program that is provably stuck, or that passes the
/// [frame limit](crate::Config::frame_limit), is a hang.
impl Cpc {
    /// Runs until the program exits, and returns its code.
    pub fn run_to_exit(&mut self) -> Result<u8> {
        self.run(None, |_| {})?;
        Ok(self.report.exit_code.unwrap_or_default())
    }

    /// Runs for `frames`, or with `None` until the program exits. Calls `each_frame` after every
    /// frame, the one of the exit included.
    pub fn run(
        &mut self,
        frames: Option<u64>,
        mut each_frame: impl FnMut(&mut Self),
    ) -> Result<()> {
        if let Some(frames) = frames {
            for _ in 0..frames {
                if self.report.stopped {
                    break;
                }
                self.run_frames(1)?;
                each_frame(self);
            }
            return Ok(());
        }
        let at_frame = |cpc: &mut Self| {
            each_frame(cpc);
            cpc.report.stopped
        };
        self.run_open_ended("its exit", |_| false, at_frame)
    }

    /// Runs until the program next marks `id`, and returns the mark's time.
    pub fn run_until_mark(&mut self, id: u8) -> Result<u64> {
        let earlier = self.report.marks.len();
        let marked = |cpc: &Self| {
            cpc.report.marks[earlier..]
                .last()
                .is_some_and(|mark| mark.id == id)
        };
        self.run_open_ended(&format!("mark {id}"), marked, |_| false)?;
        Ok(self.nops())
    }

    /// Runs with the picture off to the end of the frame in which the program next marks `id`, and
    /// then for `frames` with the picture on.
    pub fn skip_past(&mut self, id: impl Into<u8>, frames: u64) -> Result<()> {
        let (id, earlier) = (id.into(), self.report.marks.len());
        let marked = |cpc: &mut Self| cpc.report.marks[earlier..].iter().any(|it| it.id == id);
        self.set_picture(false)
            .run_open_ended(&format!("mark {id}"), |_| false, marked)?;
        self.set_picture(true).run_frames(frames)
    }

    /// Runs until the instruction at `place` is next, having run at least one.
    pub fn run_to(&mut self, place: impl Place) -> Result<()> {
        let place = place.locate(self)?;
        let address = place.address;
        let arrived = |cpc: &Self| {
            let is_there = || place.is_as_seen || cpc.resolve(address.cpu) == address;
            cpc.cpu.pc() == address.cpu && !cpc.cpu.halted && is_there()
        };
        self.run_open_ended(
            &format!("reaching {}", self.symbols.describe(address)),
            arrived,
            |_| false,
        )
    }

    /// Runs until `condition` holds. It is asked now and after every frame.
    pub fn run_until(&mut self, mut condition: impl FnMut(&Self) -> bool) -> Result<()> {
        if condition(self) {
            return Ok(());
        }
        self.run_open_ended("the condition was met", |_| false, |cpc| condition(cpc))
    }

    pub(super) fn run_open_ended(
        &mut self,
        awaited: &str,
        mut at_step: impl FnMut(&Self) -> bool,
        mut at_frame: impl FnMut(&mut Self) -> bool,
    ) -> Result<()> {
        // What is awaited may lie on a loop already proved, so that must be gone round again.
        self.hang.restart();
        let limit = self.config.frame_limit;
        let last_frame = self
            .frames()
            .max(self.script.last_frame())
            .saturating_add(limit);
        loop {
            let frame_end = (self.frames() + 1) * NOPS_PER_FRAME;
            if self.drive(frame_end, &mut at_step)? || at_frame(self) {
                return Ok(());
            }
            if let (true, Some(code)) = (self.report.stopped, self.report.exit_code) {
                return Err(Error::Exited {
                    code,
                    awaited: awaited.to_owned(),
                });
            }
            let message = match self.hang.proof(self.nops()) {
                Some(proof) => proof.to_owned(),
                None if self.frames() >= last_frame => {
                    format!(
                        "the limit of {limit} frames passed before {awaited}; if the program is meant to run on, give a frame count"
                    )
                }
                None => continue,
            };
            let trail = self.calls.main_trail(self.current_instruction());
            return Err(self.fail(Finding {
                kind: FaultKind::Hang,
                message,
                trail,
            }));
        }
    }
}
