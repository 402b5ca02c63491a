//! The registers and the time at each of the game's statements in a segment, and the changes to memory between.
//!
//! That is enough to try a condition, and far faster to read than the segment is to run again.

use std::ops::Range;

use rustrad_harness::Cpc;
use rustrad_inspect::{Machine, Registers};
use rustrad_z80::Address;

use crate::Seen;
use crate::bits::Bits;
use crate::hardware::Clock;
use crate::lookout::arrival;

/// A segment that would need more has no journal, and is replayed.
const MOST_BYTES: usize = 5 << 19;

#[derive(Default)]
pub struct Journal {
    entries: Vec<Entry>,
    /// A place in RAM, times 256, plus its new value.
    changes: Vec<u32>,
}

struct Entry {
    address: Address,
    map: u8,
    registers: Registers,
    /// Of these two, only the low bits: a segment is short.
    frame: u8,
    nops: u32,
    line: u16,
    column: u8,
    /// How many of the changes came before it.
    changes: u32,
}

impl Entry {
    /// `start` is the time of its segment's checkpoint.
    fn clock(&self, start: Clock) -> Clock {
        Clock {
            frame: start.frame + u64::from(self.frame.wrapping_sub(start.frame as u8)),
            nops: start.nops + u64::from(self.nops.wrapping_sub(start.nops as u32)),
            line: self.line,
            column: self.column,
        }
    }
}

/// What is known of the machine at one moment.
struct Moment<'a> {
    registers: Registers,
    map: u8,
    ram: &'a [u8],
    checkpoint: &'a Cpc,
}

impl Journal {
    /// After each step. `starts` has the addresses that get an entry.
    #[inline]
    pub fn note(&mut self, cpc: &Cpc, starts: &Bits) {
        for store in cpc.last_stores().filter(|it| it.changed != 0) {
            let value = cpc.ram()[store.offset as usize];
            self.changes.push(store.offset << 8 | u32::from(value));
        }
        if starts.has(cpc.pc().into()) && arrival(cpc).is_some() {
            self.entries.push(Entry {
                address: cpc.resolve(cpc.pc()),
                map: cpc.ram_map(),
                registers: Seen(cpc).registers(),
                frame: cpc.frames() as u8,
                nops: cpc.nops() as u32,
                line: cpc.beam_line(),
                column: cpc.beam_column(),
                changes: self.changes.len() as u32,
            });
        }
    }

    pub fn is_too_long(&self) -> bool {
        size_of_val(&self.entries[..]) + size_of_val(&self.changes[..]) > MOST_BYTES
    }

    /// Its segment is over.
    pub fn close(&mut self) {
        self.entries.shrink_to_fit();
        self.changes.shrink_to_fit();
    }

    /// Whether `holds` at any pass of one of `sites`, which are addresses with their depths.
    /// The packs must have stayed as they are in `checkpoint`.
    pub fn at_any_pass(
        &self,
        checkpoint: &Cpc,
        sites: &[(Address, usize)],
        holds: impl Fn(&dyn Machine, Clock, usize) -> bool,
    ) -> bool {
        let addresses = Bits::of_addresses(sites.iter().map(|it| it.0.cpu));
        let (mut ram, mut done) = (checkpoint.ram().to_vec(), 0);
        let mut entries = (self.entries.iter()).filter(|it| addresses.has(it.address.cpu.into()));
        entries.any(|entry| {
            for change in &self.changes[done..entry.changes as usize] {
                ram[(change >> 8) as usize] = *change as u8;
            }
            done = entry.changes as usize;
            let moment = Moment {
                registers: entry.registers,
                map: entry.map,
                ram: &ram,
                checkpoint,
            };
            let clock = entry.clock(Clock::of(checkpoint));
            (sites.iter()).any(|it| it.0 == entry.address && holds(&moment, clock, it.1))
        })
    }

    /// Whether `holds` of any value that these places in RAM have had. It sees all else as it is
    /// in `checkpoint`.
    pub fn of_any_value(
        &self,
        checkpoint: &Cpc,
        offsets: &Range<u32>,
        holds: impl Fn(&dyn Machine) -> bool,
    ) -> bool {
        let (registers, map) = (Seen(checkpoint).registers(), checkpoint.ram_map());
        let holds = |ram: &[u8]| {
            holds(&Moment {
                registers,
                map,
                ram,
                checkpoint,
            })
        };
        let mut ram = checkpoint.ram().to_vec();
        let mut changes = self
            .changes
            .iter()
            .filter(|&it| offsets.contains(&(it >> 8)));
        holds(&ram)
            || changes.any(|change| {
                ram[(change >> 8) as usize] = *change as u8;
                holds(&ram)
            })
    }
}

impl Machine for Moment<'_> {
    fn registers(&self) -> Registers {
        self.registers
    }

    fn ram(&self) -> &[u8] {
        self.ram
    }

    fn map(&self) -> u8 {
        self.map
    }

    fn is_loaded(&self, pack: u8) -> bool {
        self.checkpoint.is_loaded(pack)
    }
}
