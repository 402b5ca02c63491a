//! Which addresses each word of the program can hold.
//!
//! Addresses are followed through in-bounds additions, phis, direct calls and constant tables. One
//! that goes anywhere else has escaped, and a word that comes from anywhere else may be any that has.

use std::collections::{BTreeSet, VecDeque};

use super::definitions::{Definitions, gcd};
use super::reach::{Reach, add_with_contents};
use crate::ir::{
    Access, Binary, Callee, Exit, FunctionId, Global, Instruction, Module, Op, Operand, Storage,
    Symbol, Value,
};

/// A word is followed to no more symbols than this.
const MOST_SPOTS: usize = 256;

/// Addresses from the start of `symbol` to just past its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub symbol: Symbol,
    pub offset: u16,
    /// The offset may differ by any multiple of this; with 0 it is exact.
    pub stride: u16,
}

/// All that a word can be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// One for each symbol, in their order.
    pub spots: Vec<Spot>,
    pub null: bool,
    /// Any number, or any address that has escaped.
    pub unknown: bool,
}

pub struct Origins {
    values: Vec<Vec<Origin>>,
    pub escaped: BTreeSet<Symbol>,
}

impl Spot {
    fn moved(self, distance: i32, stride: u16) -> Self {
        let stride = gcd(self.stride.into(), stride.into()) as u16;
        let offset = i32::from(self.offset) + distance;
        Self {
            offset: offset.checked_rem_euclid(stride.into()).unwrap_or(offset) as u16,
            stride,
            ..self
        }
    }

    fn is_inside(self, module: &Module) -> bool {
        match self.symbol {
            Symbol::Global(id) => self.stride > 0 || self.offset <= module.globals[id].size,
            _ => true,
        }
    }
}

impl Origin {
    const UNKNOWN: Self = Self {
        spots: Vec::new(),
        null: false,
        unknown: true,
    };

    /// Adds a spot, and says whether that changed anything.
    fn add(&mut self, module: &Module, spot: Spot, escaped: &mut BTreeSet<Symbol>) -> bool {
        match self
            .spots
            .binary_search_by_key(&spot.symbol, |it| it.symbol)
        {
            Ok(at) if spot.is_inside(module) => {
                let old = self.spots[at];
                let apart = gcd(old.offset.abs_diff(spot.offset).into(), spot.stride.into());
                self.spots[at] = old.moved(0, apart as u16);
                self.spots[at] != old
            }
            Err(at) if spot.is_inside(module) && self.spots.len() < MOST_SPOTS => {
                self.spots.insert(at, spot);
                true
            }
            _ => {
                add_with_contents(module, spot.symbol, escaped);
                !std::mem::replace(&mut self.unknown, true)
            }
        }
    }

    fn join(&mut self, module: &Module, other: &Origin, escaped: &mut BTreeSet<Symbol>) -> bool {
        let mut changed = (other.null && !self.null) || (other.unknown && !self.unknown);
        self.null |= other.null;
        self.unknown |= other.unknown;
        for &spot in &other.spots {
            changed |= self.add(module, spot, escaped);
        }
        changed
    }
}

impl Origins {
    pub fn new(module: &Module, reach: &Reach) -> Self {
        let functions = || module.functions.iter();
        let mut solver = Solver {
            module,
            reach,
            origins: Origins {
                values: functions()
                    .map(|it| vec![Origin::default(); it.widths.len()])
                    .collect(),
                escaped: BTreeSet::new(),
            },
            results: functions()
                .map(|it| vec![Origin::default(); it.results.len()])
                .collect(),
            callers: vec![BTreeSet::new(); module.functions.len()],
            queue: VecDeque::new(),
            queued: vec![false; module.functions.len()],
        };
        solver.start();
        while let Some(id) = solver.queue.pop_front() {
            solver.queued[id] = false;
            solver.visit(id);
        }
        solver.origins
    }

    /// The origin of an operand of a function, as it was when it was analysed.
    pub fn of(&self, module: &Module, function: FunctionId, operand: Operand) -> Origin {
        match operand {
            Operand::Value(value) => {
                let known = self.values[function].get(value.index());
                known.cloned().unwrap_or(Origin::UNKNOWN)
            }
            Operand::Address(symbol, offset) => {
                let mut origin = Origin::default();
                let spot = Spot {
                    symbol,
                    offset,
                    stride: 0,
                };
                origin.add(module, spot, &mut BTreeSet::new());
                origin
            }
            Operand::Int(0, _) => Origin {
                null: true,
                ..Origin::default()
            },
            Operand::Int(..) => Origin::UNKNOWN,
            Operand::Undefined(_) => Origin::default(),
        }
    }
}

struct Solver<'m> {
    module: &'m Module,
    reach: &'m Reach,
    origins: Origins,
    results: Vec<Vec<Origin>>,
    callers: Vec<BTreeSet<FunctionId>>,
    queue: VecDeque<FunctionId>,
    queued: Vec<bool>,
}

impl Solver<'_> {
    fn start(&mut self) {
        for &symbol in &self.reach.symbols {
            if self.reach.named_by_asm.contains(&symbol) {
                self.escape(symbol);
            }
            match symbol {
                Symbol::Function(id) => {
                    self.enqueue(id);
                    if self.reach.address_taken.contains(&symbol) {
                        for &param in &self.module.functions[id].params {
                            self.origins.values[id][param] = Origin::UNKNOWN;
                        }
                    }
                }
                Symbol::Global(id) if self.table(symbol).is_none() => {
                    self.module.globals[id]
                        .pointers
                        .iter()
                        .for_each(|it| self.escape(it.1));
                }
                _ => {}
            }
        }
    }

    fn enqueue(&mut self, id: FunctionId) {
        if !std::mem::replace(&mut self.queued[id], true) {
            self.queue.push_back(id);
        }
    }

    fn escape(&mut self, symbol: Symbol) {
        add_with_contents(self.module, symbol, &mut self.origins.escaped);
    }

    fn origin(&mut self, id: FunctionId, operand: Operand) -> Origin {
        let origin = self.origins.of(self.module, id, operand);
        if let (Operand::Address(symbol, _), true) = (operand, origin.unknown) {
            self.escape(symbol);
        }
        origin
    }

    fn let_go(&mut self, id: FunctionId, operand: Operand) {
        for spot in self.origin(id, operand).spots {
            self.escape(spot.symbol);
        }
    }

    fn assign(&mut self, id: FunctionId, value: Value, origin: &Origin) -> bool {
        self.origins.values[id][value].join(self.module, origin, &mut self.origins.escaped)
    }

    fn visit(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        let (order, definitions) = (function.cfg().order, Definitions::new(function));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in order.iter().map(|&at| &function.blocks[at]) {
                for phi in &block.phis {
                    for &(_, operand) in &phi.incoming {
                        let origin = self.origin(id, operand);
                        changed |= self.assign(id, phi.result, &origin);
                    }
                }
                for instruction in &block.instructions {
                    changed |= self.instruction(id, instruction, &definitions);
                }
                if let Exit::Return(operands) = &block.exit {
                    self.give_back(id, operands);
                }
            }
        }
    }

    fn give_back(&mut self, id: FunctionId, operands: &[Operand]) {
        for (index, &operand) in operands.iter().enumerate() {
            if self.reach.address_taken.contains(&Symbol::Function(id)) {
                self.let_go(id, operand);
            }
            let origin = self.origin(id, operand);
            if self.results[id][index].join(self.module, &origin, &mut self.origins.escaped) {
                self.callers[id]
                    .clone()
                    .into_iter()
                    .for_each(|caller| self.enqueue(caller));
            }
        }
    }

    fn instruction(&mut self, id: FunctionId, it: &Instruction, definitions: &Definitions) -> bool {
        let origin = match it.op {
            Op::Call(Callee::Direct(Symbol::Function(callee)), ref arguments) => {
                return self.call(id, callee, arguments, &it.results);
            }
            Op::Binary(Binary::Add, pointer, index, facts) if facts.in_bounds => {
                self.let_go(id, index);
                let pointer = self.origin(id, pointer);
                match index.as_int() {
                    Some(distance) => self.moved(&pointer, (distance as i16).into(), 0),
                    None if pointer.spots.is_empty() => pointer,
                    None => self.moved(&pointer, 0, definitions.stride(index)),
                }
            }
            Op::Select(_, first, second) => {
                let (mut origin, second) = (self.origin(id, first), self.origin(id, second));
                origin.join(self.module, &second, &mut self.origins.escaped);
                origin
            }
            Op::Load(access) => {
                self.load(id, access, self.module.functions[id].widths[it.results[0]])
            }
            Op::Compare(..) => Origin::UNKNOWN,
            Op::Store(_, value) => {
                self.let_go(id, value);
                Origin::UNKNOWN
            }
            Op::Call(Callee::Indirect(_), ref arguments) => {
                arguments
                    .iter()
                    .for_each(|&argument| self.let_go(id, argument));
                Origin::UNKNOWN
            }
            ref op => {
                op.operands().for_each(|operand| self.let_go(id, operand));
                Origin::UNKNOWN
            }
        };
        it.results.iter().fold(false, |changed, &result| {
            changed | self.assign(id, result, &origin)
        })
    }

    fn call(
        &mut self,
        id: FunctionId,
        callee: FunctionId,
        arguments: &[Operand],
        results: &[Value],
    ) -> bool {
        self.callers[callee].insert(id);
        for (&param, &argument) in self.module.functions[callee].params.iter().zip(arguments) {
            let origin = self.origin(id, argument);
            if self.assign(callee, param, &origin) {
                self.enqueue(callee);
            }
        }
        let given = results.iter().zip(self.results[callee].clone());
        given.fold(false, |changed, (&result, origin)| {
            changed | self.assign(id, result, &origin)
        })
    }

    fn moved(&mut self, pointer: &Origin, distance: i32, stride: u16) -> Origin {
        let mut origin = Origin {
            spots: Vec::new(),
            ..*pointer
        };
        for spot in &pointer.spots {
            let mut spot = spot.moved(distance, stride);
            // In bounds, it cannot be where it seems to be; it must still be somewhere.
            if !spot.is_inside(self.module) {
                spot = spot.moved(0, 1);
            }
            origin.add(self.module, spot, &mut self.origins.escaped);
        }
        origin
    }

    /// A constant that holds addresses.
    fn table(&self, symbol: Symbol) -> Option<&Global> {
        let Symbol::Global(id) = symbol else {
            return None;
        };
        let global = &self.module.globals[id];
        (global.storage == Storage::Constant && !global.pointers.is_empty()).then_some(global)
    }

    fn load(&mut self, id: FunctionId, access: Access, width: u8) -> Origin {
        let pointer = self.origin(id, access.base);
        let mut origin = Origin {
            unknown: pointer.unknown || pointer.null,
            ..Origin::default()
        };
        for spot in pointer.spots {
            match (spot.symbol, self.table(spot.symbol)) {
                (Symbol::Global(table), Some(_)) => {
                    let spot = spot.moved(access.offset.into(), 0);
                    self.read_table(&self.module.globals[table], spot, width.into(), &mut origin);
                }
                _ => origin.unknown = true,
            }
        }
        origin
    }

    fn read_table(&mut self, table: &Global, spot: Spot, width: usize, origin: &mut Origin) {
        let step = if spot.stride == 0 {
            usize::MAX
        } else {
            spot.stride.into()
        };
        for at in (usize::from(spot.offset)..=usize::from(table.size)).step_by(step) {
            let Some(bytes) = table.bytes.get(at..at + width) else {
                break;
            };
            let first = table
                .pointers
                .partition_point(|it| usize::from(it.0) + 2 <= at);
            let end = table
                .pointers
                .partition_point(|it| usize::from(it.0) < at + width);
            match table.pointers[first..end] {
                [(start, symbol, offset)] if (usize::from(start), 2) == (at, width) => {
                    let spot = Spot {
                        symbol,
                        offset,
                        stride: 0,
                    };
                    origin.add(self.module, spot, &mut self.origins.escaped);
                }
                [] if bytes == [0, 0] => origin.null = true,
                ref parts => {
                    parts.iter().for_each(|part| self.escape(part.1));
                    origin.unknown = true;
                }
            }
        }
    }
}
