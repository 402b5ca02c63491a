//! The CRTC, the Gate Array and the monitor, wired together.
//!
//! They run behind the CPU, and catch up whenever a sync signal could change or the CPU is about
//! to change what they would see. The result is that of clocking them every microsecond.

use super::film::Film;
use crate::chips::crtc::{Counters, Crtc, Edges};
use crate::chips::gate_array::GateArray;
use crate::chips::monitor::Monitor;
use crate::config::CrtcType;
use crate::{NOPS_PER_FRAME, NOPS_PER_LINE};

/// The Gate Array passes HSYNC to the monitor from its third character to its sixth.
const MONITOR_SYNC: std::ops::Range<u8> = 2..6;

#[derive(Clone)]
pub(crate) struct Video {
    pub crtc: Crtc,
    pub gate_array: GateArray,
    pub monitor: Monitor,
    pub film: Film,
    /// The time that the chips have reached.
    now: u64,
    /// When they must next be run.
    pub next_event: u64,
    /// When the CPU sees the Gate Array's request.
    request_from: u64,
    request_delay: u64,
    /// Requests raised while the one before was still waiting.
    pub lost_interrupts: u64,
    pub sync: SyncLog,
}

/// What the monitor has been sent.
#[derive(Clone)]
pub(crate) struct SyncLog {
    pub last_vsync: u64,
    /// NOPs between the last two VSYNCs.
    pub frame_length: u64,
    /// How much of the first frame had passed when a snapshot was saved.
    head_start: u64,
}

/// Where in RAM the CRTC's character `address` has its line `raster`.
#[inline]
pub(super) fn offset_of(address: usize, raster: u8) -> usize {
    (address & 0x3000) << 2 | usize::from(raster & 7) << 11 | (address & 0x3FF) << 1
}

impl Video {
    pub fn new(kind: CrtcType, registers: [u8; 16]) -> Self {
        let crtc = Crtc::at_vsync(kind, registers);
        Self {
            next_event: crtc.clocks_to_event().into(),
            crtc,
            gate_array: GateArray::new(),
            monitor: Monitor::new(),
            film: Film::new(),
            now: 0,
            request_from: 0,
            request_delay: kind.is_asic().into(),
            lost_interrupts: 0,
            sync: SyncLog {
                last_vsync: 0,
                frame_length: NOPS_PER_FRAME,
                head_start: 0,
            },
        }
    }

    /// Moves the beam to a snapshot's place, before anything has run.
    pub fn resume(&mut self, counters: &Counters, interrupt_counter: u8, requesting: bool) {
        self.crtc.resume(counters);
        let lines = self.crtc.lines_since_vsync();
        let hsyncs = lines + u16::from(self.crtc.is_past_hsync());
        self.gate_array
            .resume(interrupt_counter, hsyncs, requesting);
        let nops = u64::from(lines) * NOPS_PER_LINE + u64::from(counters.column);
        self.sync.head_start = nops % NOPS_PER_FRAME;
        self.monitor.resume(self.sync.head_start);
        self.next_event = self.crtc.clocks_to_event().into();
    }

    #[inline]
    pub fn requests_interrupt(&self, now: u64) -> bool {
        self.gate_array.requesting() && now >= self.request_from
    }

    /// Whether the byte at `offset` in RAM could be on the part of the line not yet drawn.
    #[inline]
    pub fn may_be_showing(&self, offset: usize) -> bool {
        (offset >> 11) & 7 == usize::from(self.crtc.raster() & 7) && self.crtc.displays()
    }

    /// The CRTC's column at a time before its next event.
    pub fn column_at(&self, now: u64) -> u8 {
        self.crtc.column().wrapping_add((now - self.now) as u8)
    }

    /// Where the line that is being displayed has its `byte`, counted from the left.
    pub fn byte_in_line(&self, byte: usize) -> Option<u16> {
        let crtc = &self.crtc;
        let first = usize::from(crtc.address().wrapping_sub(crtc.column().into()));
        (crtc.displays() && byte / 2 < crtc.registers()[1].into())
            .then(|| (offset_of(first + byte / 2, crtc.raster()) + byte % 2) as u16)
    }

    pub fn write_crtc(&mut self, value: u8) {
        let edges = self.crtc.write(value);
        self.pass_on(edges);
        self.next_event = self.now + u64::from(self.crtc.clocks_to_event());
    }

    pub fn run_to(&mut self, time: u64, ram: &[u8]) {
        while self.now < time {
            let clocks = (self.next_event.min(time) - self.now) as u32;
            self.draw(clocks, ram);
            self.now += u64::from(clocks);
            let edges = self.crtc.advance(clocks);
            self.pass_on(edges);
            self.next_event = self.now + u64::from(self.crtc.clocks_to_event());
        }
    }

    #[inline]
    fn draw(&mut self, clocks: u32, ram: &[u8]) {
        let Self {
            crtc,
            gate_array,
            monitor,
            ..
        } = self;
        let blank = crtc.hsync() || gate_array.blanks();
        if blank || !crtc.displays() {
            let colour = if blank { 0 } else { gate_array.border() };
            monitor.sweep(clocks, |_| [colour; 16]);
            return;
        }
        self.film.expose(crtc, clocks, ram, self.now);
        let (first, raster) = (usize::from(crtc.address()), crtc.raster());
        monitor.sweep(clocks, |character| {
            let offset = offset_of(first + character as usize, raster);
            let mut pixels = [0; 16];
            pixels[..8].copy_from_slice(&gate_array.pixels(ram[offset]));
            pixels[8..].copy_from_slice(&gate_array.pixels(ram[offset + 1]));
            pixels
        });
    }

    #[inline]
    fn pass_on(&mut self, edges: Edges) {
        if let Some(width) = edges.hsync_ended {
            if width > MONITOR_SYNC.start {
                self.monitor.hsync(
                    width - MONITOR_SYNC.start,
                    width.min(MONITOR_SYNC.end) - MONITOR_SYNC.start,
                );
            }
            let waiting = self.gate_array.requesting();
            match (self.gate_array.end_hsync(), waiting) {
                (true, true) => self.lost_interrupts += 1,
                (true, false) => self.request_from = self.now + self.request_delay,
                (false, _) => {}
            }
        }
        if edges.hsync_started {
            self.gate_array.start_hsync();
        }
        if edges.vsync_started {
            self.gate_array.start_vsync();
            self.monitor.vsync();
            self.sync = SyncLog {
                last_vsync: self.now,
                frame_length: self.now - self.sync.last_vsync + self.sync.head_start,
                head_start: 0,
            };
        }
    }
}
