//! Replaces runs of tokens that have come before with repeats of them.
//!
//! Entering a repeat takes the player time, and patterns tend to start on all streams at once. So each
//! repeat is played through first, and cut short where it would overload a frame or nest too deep.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::streams::{Code, Event, Stream};

/// The most that the streams may cost in a frame through repeats, which with the player's fixed costs
/// keeps it under 1,400. Their changes alone may cost more.
const FRAME_NOPS: u16 = 1130;
const ENTER_NOPS: u16 = 100;
const LEAVE_NOPS: u16 = 30;
const MAX_DEPTH: usize = 5;
const MAX_COUNT: usize = 255;
const NEAR_COUNT: usize = 32;
const NEAR_BYTES: usize = 256;
const FAR_BYTES: usize = 8192;
const LOOP: u8 = 0xDF;
/// How many earlier places are compared, and how many of the best are played through.
const COMPARED: usize = 400;
const PLAYED: usize = 6;

struct Token {
    offset: usize,
    /// Where what it plays starts in `Packer::codes`, and where its stream ends there.
    first: usize,
    stream_end: usize,
    repeat: Option<Repeat>,
}

#[derive(Clone, Copy)]
struct Repeat {
    from: usize,
    count: usize,
}

struct Packer {
    /// Every stream's codes, end to end.
    codes: Vec<Code>,
    tokens: Vec<Token>,
    /// The tokens that start with each pair of codes.
    starts: HashMap<[Code; 2], Vec<usize>>,
    frame_nops: Vec<u16>,
    bytes: Vec<u8>,
}

/// Gives each stream's offset, and the bytes of all.
pub fn pack(streams: &[Stream]) -> (Vec<usize>, Vec<u8>) {
    let events = || streams.iter().flat_map(|stream| &stream.events);
    let mut packer = Packer {
        codes: events().map(|event| event.code).collect(),
        tokens: Vec::new(),
        starts: HashMap::new(),
        frame_nops: vec![0; events().map(|event| event.frame + 1).max().unwrap_or(0)],
        bytes: Vec::new(),
    };
    for event in events() {
        packer.frame_nops[event.frame] += event.nops;
    }
    let (mut offsets, mut first) = (Vec::new(), 0);
    for stream in streams {
        offsets.push(packer.bytes.len());
        let stream_end = first + stream.events.len();
        let (intro, looped) = stream.events.split_at(stream.loop_event);
        packer.add(intro, first, stream_end);
        let loop_offset = packer.bytes.len();
        packer.add(looped, first + intro.len(), stream_end);
        let back = loop_offset.wrapping_sub(packer.bytes.len() + 3) as u16;
        packer.bytes.push(LOOP);
        packer.bytes.extend(back.to_le_bytes());
        first = stream_end;
    }
    (offsets, packer.bytes)
}

impl Packer {
    fn add(&mut self, mut events: &[Event], mut first: usize, stream_end: usize) {
        while let Some(event) = events.first() {
            let best = self.best_repeat(events, first);
            let repeat = best.as_ref().map(|(repeat, _)| *repeat);
            let offset = self.bytes.len();
            if let Some((repeat, costs)) = best {
                for (event, nops) in events.iter().zip(costs) {
                    self.frame_nops[event.frame] += nops;
                }
                self.write_repeat(repeat);
            } else {
                self.bytes.push(event.code.0);
                self.bytes.extend(event.code.1);
            }
            if let Some(&pair) = self.codes[first..stream_end].first_chunk() {
                self.starts.entry(pair).or_default().push(self.tokens.len());
            }
            self.tokens.push(Token {
                offset,
                first,
                stream_end,
                repeat,
            });
            let count = repeat.map_or(1, |repeat| repeat.count);
            (events, first) = (&events[count..], first + count);
        }
    }

    /// The repeat that saves most at the start of `events`, and what it adds to the cost of each.
    fn best_repeat(&self, events: &[Event], first: usize) -> Option<(Repeat, Vec<u16>)> {
        let wanted = &self.codes[first..first + events.len().min(MAX_COUNT)];
        let saving = |repeat: Repeat| {
            let plain: usize = wanted[..repeat.count].iter().map(|code| code.size()).sum();
            plain.saturating_sub(self.size_of(repeat))
        };
        let earlier = self
            .starts
            .get(wanted.first_chunk::<2>()?)?
            .iter()
            .rev()
            .take(COMPARED);
        let mut candidates: Vec<Repeat> = earlier
            .take_while(|&&from| self.distance_to(from) + 3 <= FAR_BYTES)
            .map(|&from| {
                let source = &self.codes[self.tokens[from].first..self.tokens[from].stream_end];
                let count = source
                    .iter()
                    .zip(wanted)
                    .take_while(|(a, b)| a == b)
                    .count();
                Repeat { from, count }
            })
            .collect();
        // Of equals the earliest, which lies in the fewest repeats.
        candidates.sort_by_cached_key(|&repeat| (Reverse(saving(repeat)), repeat.from));
        let played = candidates
            .into_iter()
            .take(PLAYED)
            .filter_map(|it| self.affordable(it, events));
        played
            .filter(|(repeat, _)| saving(*repeat) > 0)
            .min_by_key(|(repeat, costs)| {
                (
                    Reverse(saving(*repeat)),
                    costs.iter().map(|&it| u32::from(it)).sum::<u32>(),
                )
            })
    }

    /// As much of `repeat` as the player can afford, with the costs of its events and the one after.
    fn affordable(&self, mut repeat: Repeat, events: &[Event]) -> Option<(Repeat, Vec<u16>)> {
        while repeat.count >= 2 {
            let costs = self.play(repeat);
            let is_too_dear = |(event, &nops): (&Event, &u16)| {
                nops > 0 && self.frame_nops[event.frame] + nops > FRAME_NOPS
            };
            let played = costs.len().min(repeat.count + 1);
            match events.iter().zip(&costs).position(is_too_dear) {
                None if played > repeat.count => return Some((repeat, costs)),
                fits => repeat.count = fits.unwrap_or(played).min(repeat.count - 1),
            }
        }
        None
    }

    /// What entering and leaving repeats costs at each code, as far as the nesting allows.
    fn play(&self, repeat: Repeat) -> Vec<u16> {
        let (mut at, mut left) = (repeat.from, repeat.count);
        let (mut open, mut costs, mut nops) = (Vec::new(), Vec::new(), ENTER_NOPS);
        loop {
            // The token after the last is this repeat itself.
            if let Some(inner) = self
                .tokens
                .get(at)
                .map_or(Some(repeat), |token| token.repeat)
            {
                if inner.count < left {
                    open.push((at + 1, left - inner.count));
                    left = inner.count;
                }
                if open.len() >= MAX_DEPTH || nops > FRAME_NOPS {
                    return costs;
                }
                (at, nops) = (inner.from, nops + ENTER_NOPS);
                continue;
            }
            costs.push(nops);
            (at, left, nops) = (at + 1, left - 1, 0);
            if left == 0 {
                let Some(outer) = open.pop() else {
                    costs.push(LEAVE_NOPS);
                    return costs;
                };
                ((at, left), nops) = (outer, LEAVE_NOPS);
            }
        }
    }

    fn distance_to(&self, token: usize) -> usize {
        self.bytes.len() - self.tokens[token].offset
    }

    fn size_of(&self, repeat: Repeat) -> usize {
        let is_near = repeat.count <= NEAR_COUNT && self.distance_to(repeat.from) + 2 <= NEAR_BYTES;
        if is_near { 2 } else { 3 }
    }

    fn write_repeat(&mut self, repeat: Repeat) {
        let size = self.size_of(repeat);
        let [low, high] = ((self.distance_to(repeat.from) + size) as u16)
            .wrapping_neg()
            .to_le_bytes();
        match size {
            2 => self.bytes.extend([0xC0 + (repeat.count - 2) as u8, low]),
            _ => self.bytes.extend([high, low, repeat.count as u8]),
        }
    }
}
