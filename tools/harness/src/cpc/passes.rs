//! Profiling a game's loop, one pass at a time.

use super::Cpc;
use crate::{NOPS_PER_FRAME, Profile, Result};

/// A wait that ends sooner than this after the last is part of the same pass: one for the beam, say.
const SHORTEST_PASS: u64 = NOPS_PER_FRAME * 11 / 12;
/// A longer stretch that was not reported as late is loading, not a pass.
const LONGEST_PASS: u64 = NOPS_PER_FRAME * 5 / 2;
/// Unless more than one stretch in this many is so long: then the loop is just slow.
const RARE: usize = 4;
/// What waits for frames here is loading or saving.
const STORAGE: &str = "rustrad::storage::";

/// One pass of a game's loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    /// The frame in which it started.
    pub frame: u64,
    /// Its length in NOPs, waiting included.
    pub nops: u64,
    /// The NOPs of the main program and the interrupt, without the waiting.
    pub work: u64,
    /// The NOPs that it was allowed: those of its clock's rate if it was late, and else its length.
    pub budget: u64,
    /// Whether it missed the frame that it was locked to.
    pub late: bool,
}

/// What [`Cpc::profile_passes`] found. Waiting is in neither profile.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Passes {
    /// Each pass, in order.
    pub list: Vec<Pass>,
    /// The work of all of them.
    pub all: Profile,
    /// The pass with the most work.
    pub worst: Pass,
    /// Its work.
    pub worst_profile: Profile,
    /// The rare long stretches that were taken for loading, and are in none of the above.
    pub left_out: Vec<Pass>,
}

impl Passes {
    fn add(&mut self, pass: Pass, work: &Profile) {
        self.all.merge(work);
        if self.list.is_empty() || pass.work > self.worst.work {
            (self.worst, self.worst_profile) = (pass, work.clone());
        }
        self.list.push(pass);
    }
}

/// Profiles of a game's loop.
impl Cpc {
    /// Runs for `frames`, or to the exit, and profiles each pass of the program's loop.
    ///
    /// A pass ends at each `mark`, if one is given, or else as a wait of `rustrad::frame` ends.
    /// What comes before the first end and after the last is left out, and so is loading: a rare
    /// stretch of over two frames that was not reported as late, or one that starts or ends in a wait
    /// of `rustrad::storage`. If that leaves nothing, each frame of the display counts as a pass.
    pub fn profile_passes(&mut self, frames: u64, mark: Option<u8>) -> Result<Passes> {
        let end = (self.frames().saturating_add(frames)).saturating_mul(NOPS_PER_FRAME);
        let start = self.clone();
        let (mut passes, mut with_long) = (Passes::default(), Passes::default());
        let run = |cpc: &mut Self, soonest| match mark {
            Some(id) => cpc.run_past_mark(id, end),
            None => cpc.run_past_wait(soonest, end),
        };
        if run(self, 0)? {
            let mut starts_in_storage = self.is_in_storage();
            while let (true, pass, work) =
                self.profile_stretch(|cpc| run(cpc, cpc.nops() + SHORTEST_PASS))?
            {
                let ends_in_storage = self.is_in_storage();
                if std::mem::replace(&mut starts_in_storage, ends_in_storage) || ends_in_storage {
                    continue;
                }
                if mark.is_some() || pass.late || pass.nops <= LONGEST_PASS {
                    passes.add(pass, &work);
                } else {
                    passes.left_out.push(pass);
                }
                with_long.add(pass, &work);
            }
        }
        if passes.left_out.len() * RARE > with_long.list.len() {
            passes = with_long;
        }
        if passes.list.is_empty() && mark.is_none() {
            *self = start;
            while self.nops() < end && !self.report.stopped {
                let ((), pass, work) = self.profile_stretch(|cpc| cpc.run_frames(1))?;
                passes.add(pass, &work);
            }
        }
        self.profile = None;
        Ok(passes)
    }

    fn is_in_storage(&self) -> bool {
        let mut functions = self.backtrace().into_iter().flat_map(|it| it.function);
        functions.any(|name| name.trim_start_matches('<').starts_with(STORAGE))
    }

    fn profile_stretch<T>(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Pass, Profile)> {
        let (frame, start, late) = (self.frames(), self.nops(), self.late_frames());
        let outcome = run(self.start_profile())?;
        let work = self.take_profile().without_waiting();
        let (nops, late) = (self.nops() - start, self.late_frames() > late);
        let allowed = u64::from(self.report.frames_allowed) * NOPS_PER_FRAME;
        let pass = Pass {
            frame,
            nops,
            work: work.total(),
            budget: if late { allowed.min(nops) } else { nops },
            late,
        };
        Ok((outcome, pass, work))
    }

    fn run_past_mark(&mut self, id: u8, deadline: u64) -> Result<bool> {
        let earlier = self.report.marks.len();
        self.drive(deadline, |cpc| {
            (cpc.report.marks[earlier..].last()).is_some_and(|mark| mark.id == id)
        })
    }

    fn run_past_wait(&mut self, soonest: u64, deadline: u64) -> Result<bool> {
        let waits = self.symbols.waits();
        // The wait in progress: where it returns to, and SP once it has.
        let mut back = None;
        self.drive(deadline, |cpc| {
            let (pc, sp) = (cpc.pc(), cpc.sp());
            if waits
                .iter()
                .any(|wait| wait.start.cpu == pc && wait.start == cpc.resolve(pc))
            {
                back = Some((cpc.board.memory.peek_word(sp), sp.wrapping_add(2)));
            }
            back.take_if(|back| *back == (pc, sp)).is_some() && cpc.nops() >= soonest
        })
    }
}
