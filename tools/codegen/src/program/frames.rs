//! Overlays the locals of all functions that are not re-entrant in one area of static memory.
//!
//! A local lies above the frames of all that is called during its life.

use super::CallGraph;
use super::lifetimes::Lifetimes;
use super::pack::{PAGE, Piece};
use crate::ir::{FunctionId, GlobalId, Instruction, Module};
use crate::sort::Sort;

/// The offset of each local in the area.
#[derive(Default)]
pub struct Frames {
    pub locals: Vec<(GlobalId, u32)>,
    pub size: u32,
}

impl Frames {
    /// `pieces` has the locals of each function, sorted.
    pub fn new(module: &Module, graph: &CallGraph, pieces: &[Vec<Piece>]) -> Self {
        let mut frames = Self::default();
        // The interrupt can come at any time, so all of its frames lie above all of the others.
        for interrupt in [false, true] {
            let floor = frames.size;
            let mut tops = vec![floor; graph.components.len()];
            for (index, component) in graph.components.iter().enumerate() {
                for &id in component {
                    let need = |instruction: &Instruction| {
                        let targets = graph.targets(module, id, instruction).into_iter();
                        targets
                            .map(|it| tops[graph.info[it].component])
                            .fold(floor, u32::max)
                    };
                    let instructions = module.functions[id]
                        .blocks
                        .iter()
                        .flat_map(|it| &it.instructions);
                    let mut top = instructions.map(need).fold(tops[index], u32::max);
                    if graph.info[id].in_interrupt == interrupt && !pieces[id.index()].is_empty() {
                        top = top.max(frames.add(module, id, &pieces[id.index()], floor, need));
                    }
                    tops[index] = top;
                    frames.size = frames.size.max(top);
                }
            }
        }
        frames
    }

    /// Places the locals of one function, and gives where they end.
    fn add(
        &mut self,
        module: &Module,
        id: FunctionId,
        pieces: &[Piece],
        floor: u32,
        need: impl Fn(&Instruction) -> u32,
    ) -> u32 {
        let locals: Vec<_> = pieces.iter().map(|piece| piece.id).collect();
        let sizes: Vec<_> = pieces.iter().map(|piece| piece.size).collect();
        let mut order: Vec<usize> = (0..pieces.len()).collect();
        order.order_by(|&a, &b| pieces[a].priority(&pieces[b]));
        let lifetimes = Lifetimes::new(&module.functions[id], &locals, need);
        let offsets = lifetimes.place(&order, &sizes, |local, from| {
            let (piece, from) = (&pieces[local], from.max(floor));
            let boundary = from.next_multiple_of(PAGE.max(piece.align));
            if piece.is_worth(boundary - from) {
                boundary
            } else {
                piece.first_fit(from)
            }
        });
        self.locals
            .extend(locals.into_iter().zip(offsets.iter().copied()));
        offsets
            .iter()
            .zip(sizes)
            .map(|(offset, size)| offset + size)
            .fold(0, u32::max)
    }
}
