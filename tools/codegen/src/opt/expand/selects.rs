//! Turns selects into branches. Those on one condition share theirs where they can.

use crate::ir::*;

pub fn run(function: &mut Function) {
    // For each value, the block whose body defined it, once that body has been split.
    let mut defined_in = vec![None; function.widths.len()];
    for first in (0..function.blocks.len()).map(BlockId::at) {
        let is_select = |each: &Instruction| matches!(each.op, Op::Select(..));
        if !function.blocks[first].instructions.iter().any(is_select) {
            continue;
        }
        let mut current = first;
        let mut open: Option<(Operand, [BlockId; 2])> = None;
        for each in std::mem::take(&mut function.blocks[first].instructions) {
            let Op::Select(condition, a, b) = each.op else {
                (each.results.iter()).for_each(|&result| defined_in[result] = Some(current));
                function.blocks[current].instructions.push(each);
                continue;
            };
            let is_late = |a: Operand| a.as_value().is_some_and(|v| defined_in[v] == Some(current));
            let shared = open.filter(|open| open.0 == condition && !is_late(a) && !is_late(b));
            let arms = shared.map(|open| open.1).unwrap_or_else(|| {
                let arms;
                (arms, current) = split(function, current, condition, each.place);
                arms
            });
            open = Some((condition, arms));
            let phis = &mut function.blocks[current].phis;
            let on = |arm, operand: Operand| {
                let earlier = phis.iter().find(|phi| operand == phi.result.into());
                (arm, earlier.map_or(operand, |phi| phi.from(arm)))
            };
            let incoming = vec![on(arms[0], a), on(arms[1], b)];
            phis.push(Phi {
                result: each.results[0],
                incoming,
            });
        }
        for successor in function.blocks[current].exit.successors() {
            function.blocks[successor].rename_predecessor(first, current);
        }
    }
}

/// Ends a block in a branch to two empty arms, which meet in a block that takes over its exit.
fn split(
    function: &mut Function,
    block: BlockId,
    condition: Operand,
    place: Option<PlaceId>,
) -> ([BlockId; 2], BlockId) {
    let join = function.add_block(Block::new(Exit::Unreachable));
    let arms = [(); 2].map(|()| function.add_block(Block::new(Exit::Jump(join))));
    let branch = Exit::Branch {
        condition,
        if_true: arms[0],
        if_false: arms[1],
        likelihood: None,
    };
    function.blocks[join].exit = std::mem::replace(&mut function.blocks[block].exit, branch);
    function.blocks[join].exit_place =
        std::mem::replace(&mut function.blocks[block].exit_place, place);
    (arms, join)
}
