//! Splits on any line. All their timing is worked out at build time, for `asm/gfx/line_splits.asm`.

use super::panel;
use super::shades::{self, NO_COLOUR, NO_COMMAND};
use super::splits::Look;
use crate::hw::gate_array::{BORDER, MODE_COMMAND};
use crate::hw::{Colour, crtc};
use crate::interrupt::{Band, Tick, keep_on_time, play_sound_at_vsync};
use crate::{z80_asm, z80_global_asm};

z80_global_asm!(include_str!("../../../asm/gfx/line_splits.asm"));

// Times are in NOPs, from the request of the interrupt in VSYNC.
const LINE: i32 = 64;
const BAND: i32 = 52 * LINE;

/// When the first colour of a split is written: after the picture on the line before, 16 NOPs before
/// the end of that line's HSYNC, which is when the Gate Array makes its requests.
const fn time_of(line: i32) -> i32 {
    (line + 312 - 242) * LINE - 16
}

// The kernel's own times. Its header has them too.
const TO_FIRST_SPLIT: i32 = 148;
const TO_NEXT_SPLIT: i32 = 96;
const WAIT_END_TO_SPLIT: i32 = 19;
const MORE_PENS: i32 = 44;
const EACH_MORE_PEN: i32 = 24;
const PASSED_INTERRUPT: i32 = 16;
const CRTC_WRITES: i32 = 88;
const HANDOVER: i32 = 100;
const TO_HANDLER: i32 = 83;
/// What asking for an interrupt's splits adds, less the entry that the interrupt has anyway.
const ASKING: i32 = 23;
const ASKING_FOR_HANDOVER: i32 = 31;
const WAIT_STEP: i32 = 4;
const STEPS_IN_ROUND: i32 = 128;

/// The time that the handler is left before an interrupt that must be on time, and what each further
/// call of it adds.
const ROOM: i32 = 8 * LINE;
const ROOM_FOR_A_CALL: i32 = 3 * LINE;
/// The same for the call that plays sound.
const ROOM_FOR_SOUND: i32 = 30 * LINE;
/// A handler that starts in VSYNC takes its interrupt for the frame's first.
const LATEST_HANDLER: i32 = 6 * BAND - 3 * LINE;

/// One split, as the kernel reads it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Entry {
    /// Which of a panel's writes to make before the wait.
    crtc_writes: u8,
    colours: [u8; 2],
    steps: u8,
    rounds: u8,
    mode: u8,
    inks: [u8; 2],
    /// Not 0 if `more_colours` are for the pens after the second ink, up to this one.
    last_pen: u8,
    more_colours: Option<&'static Colour>,
    /// The next split comes too soon to return before it.
    goes_on: bool,
}

impl Entry {
    const fn new(look: &Look) -> Self {
        let mut entry = Self {
            crtc_writes: panel::NO_WRITES,
            colours: [NO_COLOUR; 2],
            steps: 0,
            rounds: 0,
            mode: match look.mode {
                Some(mode) => MODE_COMMAND | mode as u8,
                None => NO_COMMAND,
            },
            inks: [BORDER; 2],
            last_pen: 0,
            more_colours: None,
            goes_on: false,
        };
        let (mut filled, mut pen, mut colours) = (0, look.first_pen, look.palette);
        if let Some(colour) = look.border {
            (entry.colours[0], filled) = (colour as u8, 1);
        }
        while let ([colour, rest @ ..], 0 | 1) = (colours, filled) {
            (entry.inks[filled], entry.colours[filled]) = (pen, *colour as u8);
            (filled, pen, colours) = (filled + 1, pen + 1, rest);
        }
        if let [first, ..] = colours {
            entry.last_pen = pen + colours.len() as u8 - 1;
            entry.more_colours = Some(first);
        }
        entry
    }

    const fn time_for_more_pens(&self) -> i32 {
        match self.last_pen {
            0 => 0,
            last => MORE_PENS + EACH_MORE_PEN * (last - self.inks[1]) as i32,
        }
    }

    const fn set_wait(&mut self, nops: i32) {
        assert!(
            nops >= WAIT_STEP,
            "splits must be in order, 2 lines apart, and a line more for each 2 colours after the second"
        );
        let steps = nops / WAIT_STEP - 1;
        self.steps = (steps % STEPS_IN_ROUND + 1) as u8;
        self.rounds = (steps / STEPS_IN_ROUND + 1) as u8;
    }
}

/// A [`Look`] for the top of the screen, and for each of `N` lines.
///
/// The CPC has no interrupt for a chosen line, so each split waits from the interrupt before it, at
/// 64 NOPs a line. It is cheapest on lines 37, 89, 141 and 193, and dearest just above them;
/// [`nops`](Self::nops) gives the sum. [`Splits`](super::Splits) never waits.
///
/// ```no_run
/// use rustrad::gfx::{LineSplits, Look};
/// use rustrad::hw::Colour;
///
/// static SKY: LineSplits<2> = LineSplits::new(
///     Look::new().palette(&[Colour::Blue]),
///     [
///         (40, Look::new().palette(&[Colour::SkyBlue])),
///         (96, Look::new().palette(&[Colour::Pink])),
///     ],
/// );
/// const _: () = assert!(SKY.nops() < 1500);
///
/// rustrad::interrupt::start(|tick| SKY.apply(tick));
/// ```
///
/// Splits that the Z80 could not keep up with do not build:
///
/// ```compile_fail,E0080
/// use rustrad::gfx::{LineSplits, Look};
///
/// static CLOSE: LineSplits<2> = LineSplits::new(Look::new(), [(40, Look::new()), (41, Look::new())]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LineSplits<const N: usize> {
    top: Look,
    entries: [Entry; N],
    /// For each band, the first split that the next interrupt waits for, or no index at all.
    firsts: [u8; 6],
    crowd_sound: bool,
    nops: u16,
}

impl<const N: usize> LineSplits<N> {
    /// The screen starts with `top`, and has each other look from its line down. Lines are those of the
    /// standard screen, from 0 to 224.
    ///
    /// A look's mode and first two colours, the border among them, change between two lines. Each
    /// further pen takes 24 NOPs more, in which the beam moves on.
    ///
    /// # Panics
    /// If the lines are out of order, too close or too low. In a `static`, that is a build error.
    pub const fn new(top: Look, splits: [(u8, Look); N]) -> Self {
        let mut all = Self {
            top,
            entries: [Entry::new(&Look::new()); N],
            firsts: [u8::MAX; 6],
            crowd_sound: false,
            nops: 0,
        };
        let mut index = 0;
        while index < N {
            index = all.add_run(&splits, index);
        }
        all
    }

    /// Times the splits that one interrupt waits for, from `index` on. Returns the index after them.
    const fn add_run(&mut self, splits: &[(u8, Look); N], mut index: usize) -> usize {
        const fn band_before(line: u8) -> i32 {
            (time_of(line as i32) - TO_FIRST_SPLIT - WAIT_STEP) / BAND
        }
        let first_band = band_before(splits[index].0);
        self.firsts[first_band as usize - 1] = index as u8;
        let (mut band, mut soonest) = (first_band, first_band * BAND + TO_FIRST_SPLIT);
        let mut is_above_picture = first_band == Band::Line294 as i32;
        loop {
            let (line, look) = &splits[index];
            assert!(*line <= 224, "a split's line is from 0 to 224");
            let (time, mut entry) = (time_of(*line as i32), Entry::new(look));
            while (band + 1) * BAND < time - WAIT_END_TO_SPLIT {
                (band, soonest) = (band + 1, soonest + PASSED_INTERRUPT);
            }
            let writes = panel::writes_on((soonest - time_of(0)) / LINE);
            if is_above_picture {
                (entry.crtc_writes, soonest) = (panel::HANDED_OVER, soonest + HANDOVER);
                self.nops += ASKING_FOR_HANDOVER as u16;
                is_above_picture = false;
            } else if writes != panel::NO_WRITES && soonest + CRTC_WRITES < time {
                (entry.crtc_writes, soonest) = (writes, soonest + CRTC_WRITES);
            }
            entry.set_wait(time - soonest);
            let done = time + entry.time_for_more_pens();
            let last_call = done + TO_HANDLER + (band - first_band) * ROOM_FOR_A_CALL;
            entry.goes_on =
                index + 1 < N && band_before(splits[index + 1].0) * BAND < last_call + ROOM;
            self.entries[index] = entry;
            (index, soonest) = (index + 1, done + TO_NEXT_SPLIT);
            if !entry.goes_on {
                assert!(
                    last_call <= LATEST_HANDLER,
                    "the last split leaves the interrupt's handler no time before VSYNC; move it up"
                );
                let sound = Band::Line86 as i32;
                let is_late = last_call + ROOM_FOR_SOUND > (sound + 1) * BAND;
                self.crowd_sound |= first_band <= sound && sound <= band && is_late;
                self.nops += (done + TO_HANDLER + ASKING - first_band * BAND) as u16;
                return index;
            }
        }
    }

    /// The NOPs of each frame that go to waiting for these lines and changing their colours.
    pub const fn nops(&self) -> u16 {
        self.nops
    }

    /// The interrupt's part: call it anywhere in the handler. The splits themselves are made before the
    /// handler runs, so its other work does not move them. One `LineSplits` shows at a time.
    pub fn apply(&'static self, tick: Tick) {
        if tick.band() == Band::Vsync {
            self.top.show();
            let waits_from_top = self.firsts[Band::Vsync.index()] != u8::MAX;
            keep_on_time(waits_from_top);
            if waits_from_top {
                await_handover(tick);
            }
            play_sound_at_vsync(self.crowd_sound);
        }
        let first = usize::from(self.firsts[tick.band().index()]);
        if let Some(first) = self.entries.get(first) {
            // SAFETY: a `Tick` shows that interrupts are off, and the entries stay for good. Theirs are
            // commands for colours and modes alone, and the CRTC's are a view's own. The stack is what the kernel takes in the
            // handler's place.
            unsafe {
                z80_asm!(
                    ";banks resident offscreen no-calls no-stores", "call __await_line_splits",
                    inout("hl") core::ptr::from_ref(first) => _,
                    inout("de") shades::table() => _,
                    in("bc") &raw const panel::WRITES,
                    options(stack = 16),
                );
            }
        }
    }
}

/// Has the splits that wait from line 294 first write what a late flip leaves for them.
fn await_handover(_: Tick) {
    // SAFETY: a `Tick` shows that interrupts are off, and these are statics. Any values are safe in the CRTC.
    unsafe {
        z80_asm!(
            ";banks resident offscreen no-calls no-stores", "call __await_line_splits_handover",
            inout("hl") &raw const crtc::HANDOVER => _,
            in("de") &raw const panel::SPLIT_TOP,
            in("bc") panel::EXTRA_LINES.as_ptr(),
        );
    }
}
