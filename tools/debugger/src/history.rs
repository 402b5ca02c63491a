//! The recent past: a checkpoint for each second, and the input since.
//!
//! The emulator is exact, and its discs are part of it. So a replay gives the very state that was
//! there, and touches nothing outside. A moment is named by its time in NOPs. The input of a moment
//! is applied on leaving it.

use std::collections::VecDeque;

use rustrad_harness::{Change, Cpc, Key, NOPS_PER_FRAME, Result};

use crate::bits::Bits;
use crate::journal::Journal;

const SEGMENT_FRAMES: u64 = 50;
const SEGMENT_NOPS: u64 = SEGMENT_FRAMES * NOPS_PER_FRAME;
/// How far back the debugger can go at least: two minutes.
pub const KEPT_FRAMES: u64 = 6000;

/// Asked after each step whether to stop.
pub type Visit<'a> = &'a mut dyn FnMut(&Cpc) -> bool;

/// The moments after a checkpoint up to the next, with an index that lets a search skip them.
pub struct Segment {
    pub checkpoint: Cpc,
    /// The addresses that ran, in any bank.
    pub ran: Bits,
    /// The places in RAM that were written, and those that it changed.
    pub written: Bits,
    pub changed: Bits,
    /// The fewest calls that were under way.
    pub shallowest: usize,
    /// `None` if it grew too long, a pack came or went, or its end was cut off.
    pub journal: Option<Journal>,
}

pub struct History {
    /// There is at least one.
    segments: VecDeque<Segment>,
    /// In order of time.
    inputs: VecDeque<(u64, Change)>,
    /// The latest moment that has been reached.
    end: u64,
    /// The addresses at which the journals have entries.
    starts: Bits,
}

impl Segment {
    fn new(cpc: &Cpc) -> Self {
        let mut checkpoint = cpc.clone();
        checkpoint.take_output();
        checkpoint.take_sound();
        let ram = Bits::new(cpc.ram().len());
        Self {
            checkpoint,
            ran: Bits::of_addresses([]),
            written: ram.clone(),
            changed: ram,
            shallowest: usize::MAX,
            journal: Some(Journal::default()),
        }
    }

    pub fn start(&self) -> u64 {
        self.checkpoint.nops()
    }

    #[inline]
    fn note(&mut self, cpc: &Cpc) {
        self.ran.add(cpc.pc().into());
        self.shallowest = self.shallowest.min(cpc.call_depth());
        for store in cpc.last_stores() {
            self.written.add(store.offset);
            if store.changed != 0 {
                self.changed.add(store.offset);
            }
        }
    }
}

impl History {
    pub fn new(cpc: &Cpc, starts: Bits) -> Self {
        Self {
            starts,
            segments: [Segment::new(cpc)].into(),
            inputs: VecDeque::new(),
            end: cpc.nops(),
        }
    }

    pub fn start(&self) -> u64 {
        self.segments[0].start()
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    fn index_at(&self, nops: u64) -> usize {
        self.segments
            .partition_point(|it| it.start() <= nops)
            .saturating_sub(1)
    }

    /// Those with moments up to `nops`, latest first, each with the last of those moments.
    pub fn before(&self, nops: u64) -> impl Iterator<Item = (&Segment, u64)> {
        (0..=self.index_at(nops)).rev().map(move |at| {
            let next = self.segments.get(at + 1);
            (
                &self.segments[at],
                next.map_or(nops, |it| it.start().min(nops)),
            )
        })
    }

    /// New input makes another future, so the old one is forgotten.
    pub fn add_input(&mut self, nops: u64, change: Change) {
        let at = self.index_at(nops);
        self.segments.truncate(at + 1);
        self.segments[at].journal.take_if(|_| nops < self.end);
        self.inputs
            .truncate(self.inputs.partition_point(|it| it.0 <= nops));
        self.inputs.push_back((nops, change));
        self.end = nops;
    }

    fn inputs_from(&self, nops: u64) -> impl Iterator<Item = &(u64, Change)> {
        self.inputs
            .range(self.inputs.partition_point(|it| it.0 < nops)..)
    }

    /// Whether `key` will be down when `cpc` goes on.
    pub fn is_held(&self, cpc: &Cpc, key: Key) -> bool {
        let due = self
            .inputs_from(cpc.nops())
            .take_while(|it| it.0 == cpc.nops());
        due.fold(cpc.is_held(key), |is_held, it| match it.1 {
            Change::Press(other) if other == key => true,
            Change::Release(other) if other == key => false,
            _ => is_held,
        })
    }

    /// Applies the input of this moment, and gives the time of the next.
    fn apply_input(&self, cpc: &mut Cpc) -> u64 {
        for &(nops, change) in self.inputs_from(cpc.nops()) {
            if nops > cpc.nops() {
                return nops;
            }
            cpc.apply(change);
        }
        u64::MAX
    }

    /// Runs to `nops` through the past and beyond it. Returns whether `visit` stopped it.
    pub fn run(&mut self, cpc: &mut Cpc, nops: u64, visit: Visit) -> Result<bool> {
        while cpc.nops() < nops && cpc.exit_code().is_none() {
            let at = self.index_at(cpc.nops());
            let boundary = (self.segments[at].start() / SEGMENT_NOPS + 1) * SEGMENT_NOPS;
            if cpc.nops() >= boundary {
                self.add_checkpoint(cpc);
                continue;
            }
            let until = self.apply_input(cpc).min(nops).min(boundary);
            let segment = &mut self.segments[at];
            let outcome = cpc.run_stepwise(until, &mut |cpc| {
                segment.note(cpc);
                if let Some(journal) = &mut segment.journal
                    && cpc.nops() > self.end
                {
                    journal.note(cpc, &self.starts);
                }
                visit(cpc)
            });
            let has_same_packs = cpc.loaded_packs() == segment.checkpoint.loaded_packs();
            (segment.journal).take_if(|it| it.is_too_long() || !has_same_packs);
            self.end = self.end.max(cpc.nops());
            if outcome? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_checkpoint(&mut self, cpc: &Cpc) {
        if let Some(journal) = self.segments.back_mut().and_then(|it| it.journal.as_mut()) {
            journal.close();
        }
        self.segments.push_back(Segment::new(cpc));
        if self.segments.len() as u64 > KEPT_FRAMES / SEGMENT_FRAMES + 1 {
            self.segments.pop_front();
            let start = self.start();
            self.inputs
                .drain(..self.inputs.partition_point(|it| it.0 < start));
        }
    }

    /// Runs a machine of the past on to `nops`, unless `visit` stops it.
    pub fn replay(&self, cpc: &mut Cpc, nops: u64, visit: Visit) {
        while cpc.nops() < nops && cpc.exit_code().is_none() {
            let until = self.apply_input(cpc).min(nops);
            // A fault can only be the one that ended the past, and the machine keeps it.
            if !matches!(cpc.run_stepwise(until, visit), Ok(false)) {
                return;
            }
        }
    }

    /// The machine as it was at `nops`, or at the end of the instruction that ran then.
    pub fn at(&self, nops: u64) -> Cpc {
        let mut cpc = self.segments[self.index_at(nops)].checkpoint.clone();
        self.replay(&mut cpc, nops, &mut |_| false);
        cpc.take_output();
        cpc.take_sound();
        cpc
    }

    /// Shows `visit` each moment of a segment up to `nops`, on a machine with no picture.
    pub fn scan(&self, segment: &Segment, nops: u64, visit: Visit) {
        let mut cpc = segment.checkpoint.clone();
        cpc.set_picture(false).drop_checks();
        self.replay(&mut cpc, nops, visit);
    }

    /// The latest moment before `nops`, and at most a segment's length before it, that `is_wanted`.
    pub fn latest(&self, nops: u64, is_wanted: impl Fn(&Cpc) -> bool) -> Option<u64> {
        self.before(nops).take(2).find_map(|(segment, end)| {
            let mut found = None;
            self.scan(segment, end, &mut |cpc| {
                if cpc.nops() < nops && is_wanted(cpc) {
                    found = Some(cpc.nops());
                }
                false
            });
            found
        })
    }
}
