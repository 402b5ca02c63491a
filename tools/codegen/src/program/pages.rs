//! Finds the objects that would gain from lying inside a page, and tells the code of those that do.

use super::CallGraph;
use super::origins::{Origin, Origins, Spot};
use super::pack::{PAGE, is_within_page};
use crate::flow::Loops;
use crate::ir::{
    Binary, Block, Cast, ExternalId, Facts, Function, FunctionId, Instruction, Module, Op, Operand,
    PagePlace, PlaceId, Predicate, Symbol, Value,
};

/// How often the addresses of an object are computed in a run.
#[derive(Clone, Copy, Default)]
pub struct Heat {
    pub total: f32,
    /// The part that adds an index to a known address.
    pub indexed: f32,
}

/// The heat of each global.
pub fn heat(module: &Module, graph: &CallGraph, origins: &Origins) -> Vec<Heat> {
    let mut heat = vec![Heat::default(); module.globals.len()];
    for &id in graph.components.iter().flatten() {
        let function = &module.functions[id];
        let cfg = function.cfg();
        for (block, runs) in function
            .blocks
            .iter()
            .zip(function.frequencies(&cfg, &Loops::new(&cfg)))
        {
            for instruction in &block.instructions {
                let (pointer, index) = match instruction.op {
                    Op::Binary(Binary::Add, pointer, index, _) => (pointer, index.as_value()),
                    Op::Load(access) | Op::Store(access, _) => (access.base, None),
                    _ => continue,
                };
                let origin = origins.of(module, id, pointer);
                let runs = runs * graph.info[id].frequency / origin.spots.len() as f32;
                let is_computed = index.is_some() || exact(&origin).is_none();
                for spot in origin
                    .spots
                    .iter()
                    .filter(|_| is_computed && !origin.unknown)
                {
                    if let Symbol::Global(global) = spot.symbol {
                        heat[global].total += runs;
                        heat[global].indexed += if index.is_some() && spot.stride == 0 {
                            runs
                        } else {
                            0.0
                        };
                    }
                }
            }
        }
    }
    heat
}

/// The one address of data that a word can be.
fn exact(origin: &Origin) -> Option<Operand> {
    match origin.spots[..] {
        [
            Spot {
                symbol: symbol @ Symbol::Global(_),
                offset,
                stride: 0,
            },
        ] if !origin.null && !origin.unknown => Some(Operand::Address(symbol, offset)),
        _ => None,
    }
}

/// Rewrites one function, now that no object will move.
pub fn use_known_addresses(module: &mut Module, origins: &Origins, id: FunctionId) {
    let mut function = module.functions[id].clone();
    let mut blocks = std::mem::take(&mut function.blocks);
    let mut rewriter = Rewriter {
        module,
        origins,
        id,
        function,
        code: Vec::new(),
        place: None,
    };
    for (index, block) in blocks.iter_mut().enumerate() {
        rewriter.block(block, index == 0);
    }
    module.functions[id] = Function {
        blocks,
        ..rewriter.function
    };
}

struct Rewriter<'m> {
    module: &'m Module,
    origins: &'m Origins,
    id: FunctionId,
    function: Function,
    code: Vec<Instruction>,
    place: Option<PlaceId>,
}

impl Rewriter<'_> {
    fn origin(&self, operand: Operand) -> Origin {
        self.origins.of(self.module, self.id, operand)
    }

    /// Where an object lies, if all of it is in one page, with `spare` bytes after it.
    fn page_of(&self, spot: &Spot, spare: u32) -> Option<(ExternalId, u32)> {
        let Symbol::Global(id) = spot.symbol else {
            return None;
        };
        let global = &self.module.globals[id];
        let PagePlace { area, offset } = global.page?;
        let last = (u32::from(global.size) + spare).saturating_sub(1);
        is_within_page(offset.into(), last).then_some((area, u32::from(offset) / PAGE))
    }

    fn stays_in_page(&self, pointer: Operand, spare: u32) -> bool {
        let origin = self.origin(pointer);
        let is_inside = |spot| self.page_of(spot, spare).is_some();
        !origin.unknown && !origin.spots.is_empty() && origin.spots.iter().all(is_inside)
    }

    /// The one page that a pointer is in, and an address in it.
    fn known_page(&self, pointer: Operand) -> Option<((ExternalId, u32), Operand)> {
        let origin = self.origin(pointer);
        let first = origin
            .spots
            .first()
            .filter(|_| !origin.unknown && !origin.null)?;
        let page = self.page_of(first, 1)?;
        let is_shared = origin
            .spots
            .iter()
            .all(|spot| self.page_of(spot, 1) == Some(page));
        is_shared.then_some((page, Operand::Address(first.symbol, 0)))
    }

    fn emit(&mut self, op: Op, width: u8) -> Operand {
        let result = self.function.new_value(width);
        self.define(result, op);
        Operand::Value(result)
    }

    fn define(&mut self, result: Value, op: Op) {
        let (results, place) = (vec![result], self.place);
        self.code.push(Instruction { results, op, place });
    }

    fn block(&mut self, block: &mut Block, is_entry: bool) {
        for operand in block.operands_mut() {
            *operand = exact(&self.origin(*operand)).unwrap_or(*operand);
        }
        self.place = block
            .instructions
            .first()
            .map_or(block.exit_place, |first| first.place);
        if is_entry {
            let params = self.function.params.clone();
            self.function.params = params
                .into_iter()
                .map(|it| self.with_known_page(it))
                .collect();
        }
        for phi in &mut block.phis {
            phi.result = self.with_known_page(phi.result);
        }
        for mut instruction in std::mem::take(&mut block.instructions) {
            self.place = instruction.place;
            self.improve(&mut instruction.op);
            let at = self.code.len();
            if matches!(instruction.op, Op::Call(..)) {
                instruction
                    .results
                    .iter_mut()
                    .for_each(|it| *it = self.with_known_page(*it));
            }
            self.code.insert(at, instruction);
        }
        block.instructions = std::mem::take(&mut self.code);
    }

    /// Gives the value to define in place of `pointer`, of which only the low byte is then used.
    fn with_known_page(&mut self, pointer: Value) -> Value {
        let origin = self.origin(Operand::Value(pointer));
        let page = self.known_page(Operand::Value(pointer));
        let (Some((_, address)), None) = (page, exact(&origin)) else {
            return pointer;
        };
        let whole = self.function.new_value(2);
        let low = self.emit(Op::Cast(Cast::Truncate, Operand::Value(whole)), 1);
        let page = self.emit(
            Op::Binary(Binary::LShr, address, Operand::Int(8, 2), Facts::default()),
            2,
        );
        let high = self.emit(Op::Cast(Cast::Truncate, page), 1);
        self.define(pointer, Op::Concat(vec![low, high]));
        whole
    }

    fn improve(&mut self, op: &mut Op) {
        match op {
            Op::Binary(Binary::Add, pointer, _, facts) if facts.in_bounds => {
                facts.same_page |= self.stays_in_page(*pointer, 1);
            }
            // Only a backward offset can come from just past the object.
            Op::Load(access) | Op::Store(access, _) => {
                access.same_page |= self.stays_in_page(access.base, (access.offset < 0).into());
            }
            Op::Compare(
                Predicate::Eq | Predicate::Ne | Predicate::ULt | Predicate::ULe,
                left,
                right,
            ) => {
                let page = |pointer| self.known_page(pointer).map(|(page, _)| page);
                if page(*left).is_some() && page(*left) == page(*right) {
                    *left = self.emit(Op::Cast(Cast::Truncate, *left), 1);
                    *right = self.emit(Op::Cast(Cast::Truncate, *right), 1);
                }
            }
            _ => {}
        }
    }
}
