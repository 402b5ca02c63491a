//! Finds the calls that are under way.

use rustrad_z80::Address;
use rustrad_z80::debug::{REGISTERS, Saved};
use rustrad_z80::isa::{Instruction, Reg};

use crate::DebugInfo;
use crate::assembly::{self, Ending, Stores};
use crate::machine::{Memory, State};
use crate::read::{Row, holder};

/// No more calls than this are followed.
const DEEPEST: usize = 4096;
/// The bytes of `__trap` up to the `out` that reports the panic, which change only BC.
const TRAP_REPORT: u16 = 6;

/// A call that is under way, which may have been inlined.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// The function's path, or for assembly its nearest label.
    pub name: String,
    /// The line that it has got to, unless it is assembly.
    pub source: Option<rustrad_z80::Frame>,
    /// The next instruction, or the last byte of the call that it waits for.
    pub address: Address,
    /// How many inlined calls deep it is.
    pub depth: usize,
    /// The stack pointer before the real function was called, which tells one call from another.
    pub stack: Option<u16>,
    /// The frames before it are those of the interrupt.
    pub is_interrupted: bool,
    pub(crate) activation: usize,
}

/// A real call that is under way.
pub(crate) struct Activation {
    pub state: State,
    pub address: Address,
    pub stack: Option<u16>,
    is_interrupted: bool,
}

/// Code that the compiler puts between a function and its callee, or that several share.
pub(crate) fn is_plumbing(function: &str) -> bool {
    let starts = ["__repeat", "crossing to ", "__select_", "__call_"];
    starts.iter().any(|it| function.starts_with(it))
}

impl DebugInfo {
    pub(crate) fn row(&self, address: Address) -> Option<&Row> {
        holder(&self.unwinding, address.to_elf(), |it| &it.addresses)
    }
}

pub(crate) fn activations(info: &DebugInfo, memory: Memory) -> Vec<Activation> {
    let (mut state, mut is_waiting, mut is_interrupted) = (State::of(memory.machine), false, false);
    let (mut all, mut stores) = (Vec::new(), Stores::new());
    for _ in 0..DEEPEST {
        let address = memory.resolve(state.map, state.pc.wrapping_sub(is_waiting.into()));
        let function = memory.function(state.map, address.cpu);
        let (stack, ending) = leave(info, memory, state, address, &mut stores);
        if !is_plumbing(function) {
            all.push(Activation {
                state,
                address,
                stack,
                is_interrupted: std::mem::take(&mut is_interrupted),
            });
        }
        state = match ending {
            Some(Ending::Resumes(resumed)) => {
                (is_waiting, is_interrupted) = (false, true);
                resumed
            }
            Some(Ending::Returns(mut caller))
                if stack.map(|it| it.wrapping_sub(2)) != info.stack_top
                    && follows_call(memory, caller) =>
            {
                // Shared lines are part of their caller, which is described as it is before them.
                if function.starts_with("__repeat") {
                    caller.registers = [None; REGISTERS];
                }
                is_waiting = true;
                caller
            }
            _ => break,
        };
    }
    all
}

/// The stack pointer before a function was called, and how it will end.
fn leave(
    info: &DebugInfo,
    memory: Memory,
    state: State,
    address: Address,
    stores: &mut Stores,
) -> (Option<u16>, Option<Ending>) {
    let by_row = |state: State, row: &Row| {
        let stack = state.sp?.wrapping_add(row.depth);
        let register = |saved| match saved {
            Saved::Lost => None,
            Saved::Register(number) => *state.registers.get(usize::from(number))?,
            Saved::Stack(depth) => memory.peek(state.map, stack.wrapping_sub(depth)),
        };
        Some(Ending::Returns(State {
            registers: row.registers.map(register),
            sp: Some(stack),
            pc: memory.peek_word(state.map, stack.wrapping_sub(2))?,
            map: state.map,
        }))
    };
    let trap = info
        .image
        .function_at(address)
        .filter(|it| it.name == "__trap");
    let ending = match (info.row(address), trap.map(|it| address.cpu - it.address)) {
        (Some(row), _) => by_row(state, row),
        (_, Some(done @ ..=TRAP_REPORT)) => {
            let mut registers = std::array::from_fn(|it| Saved::Register(it as u8));
            if done > 1 {
                registers[Reg::B as usize..=Reg::C as usize].fill(Saved::Lost);
            }
            let (addresses, depth) = (0..0, 2);
            by_row(
                state,
                &Row {
                    addresses,
                    depth,
                    registers,
                },
            )
        }
        (_, Some(_)) => None,
        (None, None) => match assembly::run_on(info, memory, state, address, stores) {
            Some(Ending::Rejoins(later)) => info
                .row(memory.resolve(later.map, later.pc))
                .and_then(|row| by_row(later, row)),
            ending => ending,
        },
    };
    match ending {
        Some(Ending::Returns(caller)) => (caller.sp, ending),
        _ => (None, ending),
    }
}

/// A guard against taking some other word on the stack for a return address.
fn follows_call(memory: Memory, State { pc, map, .. }: State) -> bool {
    let decode = |back: u16| {
        let code = [memory.peek(map, pc.wrapping_sub(back))?, 0, 0, 0];
        Instruction::decode(code, 0)
    };
    matches!(decode(3), Some(Instruction::Call(..)))
        || matches!(decode(1), Some(Instruction::Rst(_)))
}

pub(crate) fn frames(info: &DebugInfo, activations: &[Activation]) -> Vec<Frame> {
    let mut frames = Vec::new();
    for (activation, it) in activations.iter().enumerate() {
        let mut sources = Vec::from_iter(info.image.frames_at(it.address).into_iter().map(Some));
        sources.resize(sources.len().max(1), None);
        let symbol = info
            .image
            .function_at(it.address)
            .or(info.image.label_before(it.address));
        let label = || symbol.map_or(it.address.to_string(), |it| it.name.clone());
        let innermost = sources.len() - 1;
        frames.extend(sources.into_iter().enumerate().map(|(at, source)| Frame {
            name: source.as_ref().map_or_else(label, |it| it.function.clone()),
            source,
            address: it.address,
            depth: innermost - at,
            stack: it.stack,
            is_interrupted: it.is_interrupted && at == 0,
            activation,
        }));
    }
    frames
}
