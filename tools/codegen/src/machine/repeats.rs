//! Makes a subroutine of instructions that seldom run and that the program has several times.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use rustrad_z80::isa::{Instruction, Pair};

use super::{Code, Function, Imm, Line};
use crate::bytes::{Constant, Kind, Target};
use crate::ir::Symbol;
use crate::sort::Sort;

/// The most instructions in one repeat.
const LONGEST: usize = 16;
/// The estimates of frequency are rough, so a repeat must pay for this many times its NOPs.
pub const CAUTION: f32 = 4.0;

/// Shared lines, which are read as those of one of the functions that they came from.
#[derive(Clone)]
pub struct Repeat {
    pub function: usize,
    pub lines: Vec<Line>,
}

/// A number as every function would know it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Known {
    Number(i16),
    Byte(Kind),
    Word(Constant),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token {
    Z80(Instruction<Known>),
    Call(Symbol),
    Routine(&'static str),
}

/// A line of the program.
struct Spot {
    function: usize,
    block: usize,
    line: usize,
    bytes: f32,
    /// What a NOP here is worth, in bytes.
    nop: f32,
    is_call: bool,
    /// The function returns after it, so a repeat that ends here is jumped to.
    is_last: bool,
}

/// Replaces repeats by [`Code::Repeat`], whose number is `first` plus a position in the result.
pub fn share_repeats(functions: &mut [&mut Function], first: usize) -> Vec<Repeat> {
    let (tokens, spots) = tokenise(functions);
    let mut starts: FxHashMap<&[u32], Vec<usize>> = FxHashMap::default();
    for start in 0..tokens.len() {
        let run = tokens[start..]
            .iter()
            .take(LONGEST)
            .take_while(|&&token| token != 0)
            .count();
        // A call can only end a repeat, as a jump; so the stack looks the same to the callee.
        let run = spots[start..start + run]
            .iter()
            .position(|spot| spot.is_call)
            .map_or(run, |call| call + 1);
        (2..=run).for_each(|length| {
            starts
                .entry(&tokens[start..start + length])
                .or_default()
                .push(start)
        });
    }
    let mut taken = vec![false; tokens.len()];
    // The sites that are worth it and still free, and the bytes that sharing them saves.
    let weigh = |taken: &[bool], starts: &[usize], length: usize| {
        let body = &spots[starts[0]..starts[0] + length];
        let bytes: f32 = body.iter().map(|spot| spot.bytes).sum();
        let ending = f32::from(!body[length - 1].is_call);
        let (mut sites, mut saved) = (Vec::new(), -bytes - ending);
        for &start in starts {
            let (nops, bytes) = match spots[start + length - 1].is_last {
                true => (3.0, bytes + ending),
                false => (3.0 + 5.0 * ending, bytes),
            };
            let gain = bytes - 3.0 - CAUTION * nops * spots[start].nop;
            if gain > 0.0
                && sites.last().is_none_or(|&last| last + length <= start)
                && !taken[start..start + length].contains(&true)
            {
                sites.push(start);
                saved += gain;
            }
        }
        (sites, saved.max(0.0) as u32)
    };
    let repeated = starts.into_iter().filter(|entry| entry.1.len() > 1);
    let mut queue: BinaryHeap<_> = repeated
        .map(|(body, starts)| (weigh(&taken, &starts, body.len()).1, body.len(), starts))
        .collect();
    let mut repeats = Vec::new();
    let mut replacements = Vec::new();
    while let Some((promised, length, starts)) = queue.pop().filter(|entry| entry.0 > 0) {
        let (sites, saved) = weigh(&taken, &starts, length);
        if saved < promised {
            queue.push((saved, length, starts));
            continue;
        }
        let Spot {
            function,
            block,
            line,
            ..
        } = spots[sites[0]];
        for start in sites {
            taken[start..start + length].fill(true);
            replacements.push((start, length, (first + repeats.len()) as u32));
        }
        repeats.push(Repeat {
            function,
            lines: functions[function].blocks[block].lines[line..line + length].to_vec(),
        });
    }
    replacements.order();
    for (start, length, repeat) in replacements.into_iter().rev() {
        let Spot {
            function,
            block,
            line,
            ..
        } = spots[start];
        let lines = &mut functions[function].blocks[block].lines;
        let place = lines[line + length - 1].place;
        lines.splice(
            line..line + length,
            [Line {
                code: Code::Repeat(repeat),
                place,
            }],
        );
    }
    repeats
}

/// A number for each line, equal for equal lines, and 0 for one that cannot move and after each block.
fn tokenise(functions: &[&mut Function]) -> (Vec<u32>, Vec<Spot>) {
    let mut numbers: FxHashMap<Token, u32> = FxHashMap::default();
    let (mut tokens, mut spots) = (Vec::new(), Vec::new());
    for (function, code) in functions.iter().enumerate() {
        for (block, contents) in code.blocks.iter().enumerate() {
            let weights = code.weights.at(contents.frequency);
            let lines = contents.lines.iter().map(|line| token(code, line.code));
            for (line, token) in lines.chain([None]).enumerate() {
                let next = numbers.len() as u32 + 1;
                tokens.push(token.map_or(0, |token| *numbers.entry(token).or_insert(next)));
                let cost = if let Some(Token::Z80(instruction)) = token {
                    instruction.cost()
                } else {
                    None
                };
                let bytes = cost.map_or(3, |cost| cost.bytes).into();
                spots.push(Spot {
                    function,
                    block,
                    line,
                    bytes,
                    nop: weights.nop / weights.byte,
                    is_call: cost.is_none(),
                    is_last: line + 1 == contents.lines.len() && code.returns_after(block),
                });
            }
        }
    }
    (tokens, spots)
}

fn token(function: &Function, code: Code) -> Option<Token> {
    match code {
        Code::Call(call) if function.calls[call as usize].crosses => None,
        Code::Call(call) => match function.calls[call as usize].target {
            Target::Direct(symbol) => Some(Token::Call(symbol)),
            Target::Routine(name) => Some(Token::Routine(name)),
            Target::Indirect { .. } | Target::Asm(_) => None,
        },
        Code::Z80(
            Instruction::Push(_)
            | Instruction::Pop(_)
            | Instruction::LdSp(_)
            | Instruction::AddPair(_, Pair::Sp),
        ) => None,
        Code::Z80(instruction) => {
            let mut private = false;
            let known = instruction.map(|imm| match imm {
                Imm::Number(number) => Known::Number(number),
                Imm::Byte(value) => Known::Byte(function.values.kind(value)),
                Imm::Word(word) => function
                    .values
                    .constant(word)
                    .map_or(Known::Number(0), Known::Word),
                Imm::Slot(_) | Imm::Patched(_) | Imm::Site(..) | Imm::Frame(_) => {
                    private = true;
                    Known::Number(0)
                }
            });
            (!private).then_some(Token::Z80(known))
        }
        _ => None,
    }
}
