//! Finds where a run meets breakpoints and watches, for both directions.

use std::collections::HashMap;

use rustrad_harness::Cpc;

use crate::bits::Bits;
use crate::breakpoint::{Bytes, Kind, Meaning};
use crate::history::Segment;
use crate::motion::Position;
use crate::program::{INNERMOST, Program};
use crate::statements::{self, Statement};
use crate::{Breakpoint, Scene};

/// The bytes of one value are written within so many instructions of each other.
const LONGEST_GAP: usize = 12;

/// A pass of a breakpoint or a watch whose condition holds, or cannot be told.
#[derive(Clone)]
pub struct Hit {
    pub id: u32,
    /// Where going backwards stops, and going forwards: for a watch, either side of the write.
    pub before: Position,
    pub after: Position,
    pub what: What,
    /// Why the condition could not be told.
    pub doubt: Option<String>,
}

#[derive(Clone)]
pub enum What {
    Arrival,
    Write,
    /// A local's change, in words.
    Change(String),
}

/// A watched local at the start of a line.
#[derive(Clone)]
pub struct Sample {
    position: Position,
    place: String,
    /// `None` before it is declared.
    value: Option<String>,
    is_entry: bool,
    /// Its watch's condition, as [`Lookout::holds`] gives it.
    verdict: Option<Option<String>>,
    /// It was gone at a later line, so any line up to the next sample may have changed it.
    is_followed_by_gap: bool,
}

/// By the watch's number and the depth of calls.
pub type Samples = HashMap<(u32, usize), Sample>;

/// What must be kept from one step to the next.
#[derive(Clone)]
pub struct Lookout {
    /// Where [`Self::arrivals`] or [`Self::changes`] may find something.
    pub addresses: Bits,
    any_write: Bits,
    changing_write: Bits,
    /// For each watch, when the write that was last reported was complete.
    written_until: HashMap<u32, u64>,
    pub first_samples: Samples,
    pub last_samples: Samples,
}

impl Sample {
    pub fn change_to(&self, later: &Self, id: u32) -> Option<Hit> {
        let new = later
            .value
            .as_ref()
            .filter(|_| later.value != self.value && !later.is_entry)?;
        let old = self
            .value
            .as_ref()
            .map_or(String::new(), |it| format!("{it} -> "));
        let by = if self.is_followed_by_gap {
            "at or after"
        } else {
            "at"
        };
        Some(Hit {
            id,
            before: self.position,
            after: later.position,
            what: What::Change(format!("{old}{new}, written {by} {}", self.place)),
            doubt: later.verdict.clone()?,
        })
    }
}

impl Lookout {
    pub fn new(program: &Program, breakpoints: &[Breakpoint], cpc: &Cpc) -> Self {
        let ram = Bits::new(cpc.ram().len());
        let mut this = Self {
            addresses: Bits::of_addresses([]),
            any_write: ram.clone(),
            changing_write: ram,
            written_until: HashMap::new(),
            first_samples: Samples::new(),
            last_samples: Samples::new(),
        };
        for breakpoint in breakpoints {
            match &breakpoint.target.kind {
                Kind::Code(sites) => sites
                    .iter()
                    .for_each(|it| this.addresses.add(it.0.cpu.into())),
                Kind::Memory(bytes) => {
                    let set = match breakpoint.only_changes
                        || matches!(bytes.meaning, Meaning::Pixel(_))
                    {
                        true => &mut this.changing_write,
                        false => &mut this.any_write,
                    };
                    bytes.offsets.clone().for_each(|it| set.add(it));
                }
                Kind::Local { function, .. } => {
                    let stops = program
                        .statements
                        .iter()
                        .filter(|it| it.source.function == *function);
                    stops.for_each(|it| this.addresses.add(it.address.cpu.into()));
                }
            }
        }
        this
    }

    pub fn may_find_in(&self, segment: &Segment) -> bool {
        self.addresses.meets(&segment.ran)
            || self.any_write.meets(&segment.written)
            || self.changing_write.meets(&segment.changed)
    }

    /// `None` if the condition is false. Otherwise, why it could not be told, if so.
    fn holds(
        program: &Program,
        breakpoint: &Breakpoint,
        cpc: &Cpc,
        depth: usize,
    ) -> Option<Option<String>> {
        let Some(condition) = &breakpoint.condition else {
            return Some(None);
        };
        match Scene::of(program, cpc, depth, |scene| {
            condition.holds(scene, breakpoint.frame(scene))
        }) {
            Ok(holds) => holds.then_some(None),
            Err(cause) => Some(Some(format!("its condition cannot be told: {cause}"))),
        }
    }

    /// The depths at which something may stop at the next instruction, outermost first, with their
    /// statements.
    pub fn depths<'a>(
        program: &'a Program,
        cpc: &Cpc,
    ) -> impl Iterator<Item = (usize, Option<&'a Statement>)> + use<'a> {
        let (from, to) = (cpc.resolve(cpc.last_pc()), cpc.resolve(cpc.pc()));
        let stops = program.statements.at(to);
        let under_way = if stops.len() > 1 && from > to {
            program.shared_calls(from, to)
        } else {
            0
        };
        let stops = stops.iter().filter(move |it| it.depth >= under_way);
        stops
            .map(|it| (it.depth, Some(it)))
            .chain([(INNERMOST, None)])
    }

    /// The breakpoints on the next instruction, at one depth.
    pub fn arrivals(
        program: &Program,
        breakpoints: &[Breakpoint],
        cpc: &Cpc,
        depth: usize,
    ) -> Vec<Hit> {
        let (site, position) = (
            (cpc.resolve(cpc.pc()), depth),
            Position {
                nops: cpc.nops(),
                depth,
            },
        );
        let here = breakpoints
            .iter()
            .filter(|it| it.target.sites().contains(&site));
        let hits = here.filter_map(|it| {
            let doubt = Self::holds(program, it, cpc, depth)?;
            Some(Hit {
                id: it.id,
                before: position,
                after: position,
                what: What::Arrival,
                doubt,
            })
        });
        hits.collect()
    }

    /// The watched locals that are not as they were at their function's last line.
    pub fn changes(
        &mut self,
        program: &Program,
        breakpoints: &[Breakpoint],
        cpc: &Cpc,
        stop: &Statement,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        for watch in breakpoints {
            let Kind::Local {
                function,
                expression,
            } = &watch.target.kind
            else {
                continue;
            };
            if *function != stop.source.function {
                continue;
            }
            let key = (watch.id, statements::calls(program.info.image(), cpc));
            let item = Scene::of(program, cpc, stop.depth, |scene| expression.item(scene, 0));
            if item.as_ref().is_ok_and(|it| !it.is_available) {
                match stop.is_entry {
                    true => _ = self.last_samples.remove(&key),
                    false => {
                        _ = self
                            .last_samples
                            .entry(key)
                            .and_modify(|it| it.is_followed_by_gap = true)
                    }
                }
                continue;
            }
            let sample = Sample {
                position: Position {
                    nops: cpc.nops(),
                    depth: stop.depth,
                },
                place: program.place(&stop.source),
                value: item.ok().map(|it| it.text),
                is_entry: stop.is_entry,
                verdict: Self::holds(program, watch, cpc, stop.depth),
                is_followed_by_gap: false,
            };
            hits.extend(
                self.last_samples
                    .get(&key)
                    .and_then(|it| it.change_to(&sample, watch.id)),
            );
            self.first_samples
                .entry(key)
                .or_insert_with(|| sample.clone());
            self.last_samples.insert(key, sample);
        }
        hits
    }

    /// Whether [`Self::writes`] may find something.
    #[inline]
    pub fn sees_write(&self, cpc: &Cpc) -> bool {
        let mut stores = cpc.last_stores();
        stores.any(|it| {
            self.any_write.has(it.offset) || it.changed != 0 && self.changing_write.has(it.offset)
        })
    }

    /// The watched memory that the step from `previous` has begun to write.
    pub fn writes(
        &mut self,
        program: &Program,
        breakpoints: &[Breakpoint],
        cpc: &Cpc,
        previous: u64,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        for watch in breakpoints {
            let Kind::Memory(bytes) = &watch.target.kind else {
                continue;
            };
            let counts = |changed: u8| match &bytes.meaning {
                Meaning::Pixel(bits) => bits.iter().any(|bit| changed >> bit & 1 != 0),
                _ => changed != 0 || !watch.only_changes,
            };
            let is_new = self
                .written_until
                .get(&watch.id)
                .is_none_or(|&it| it < cpc.nops());
            if !is_new
                || !cpc
                    .last_stores()
                    .any(|it| bytes.offsets.contains(&it.offset) && counts(it.changed))
            {
                continue;
            }
            let later = rest_of_write(program, bytes, cpc);
            let after = later.as_ref().unwrap_or(cpc);
            self.written_until.insert(watch.id, after.nops());
            hits.extend(
                Self::holds(program, watch, after, INNERMOST).map(|doubt| Hit {
                    id: watch.id,
                    before: Position {
                        nops: previous,
                        depth: INNERMOST,
                    },
                    after: Position {
                        nops: after.nops(),
                        depth: 0,
                    },
                    what: What::Write,
                    doubt,
                }),
            );
        }
        hits
    }
}

/// The machine when a statement has written all that it will of a value, if that is yet to come. A
/// Z80 writes most values a byte at a time, and half of one is not to be shown.
fn rest_of_write(program: &Program, bytes: &Bytes, cpc: &Cpc) -> Option<Cpc> {
    let inside = |cpc: &Cpc| {
        Vec::from_iter(
            cpc.last_stores()
                .map(|it| it.offset)
                .filter(|it| bytes.offsets.contains(it)),
        )
    };
    let mut written = std::collections::HashSet::<u32>::from_iter(inside(cpc));
    if written.len() == bytes.offsets.len() {
        return None;
    }
    let (mut gap, mut end) = (0, cpc.nops());
    // An interrupt may come between two bytes.
    let is_aside = |it: &Cpc| it.in_interrupt() && !cpc.in_interrupt();
    let limit = cpc.nops() + 8 * rustrad_harness::NOPS_PER_FRAME;
    let mut ahead = cpc.clone();
    _ = ahead.run_stepwise(limit, &mut |it| {
        gap += usize::from(!is_aside(it));
        for offset in inside(it).into_iter().filter(|_| !is_aside(it)) {
            if !written.insert(offset) {
                return true;
            }
            (gap, end) = (0, it.nops());
        }
        let starts_line =
            !is_aside(it) && it.last_pc() != it.pc() && program.statements.may_start_at(it.pc());
        gap > LONGEST_GAP
            || written.len() == bytes.offsets.len()
            || starts_line && bytes.offsets.len() > 4
    });
    let mut later = (end > cpc.nops()).then(|| cpc.clone())?;
    later.run_stepwise(end, &mut |_| false).ok()?;
    Some(later)
}

/// The address of the instruction that is about to start. One that repeats starts once.
#[inline]
pub fn arrival(cpc: &Cpc) -> Option<u16> {
    cpc.next_instruction().filter(|&it| it != cpc.last_pc())
}
