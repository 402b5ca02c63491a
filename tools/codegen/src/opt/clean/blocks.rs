//! Removes branches that go one way, blocks that do nothing, and blocks that nothing reaches.

use crate::ir::*;
use crate::opt::edit::Replacements;

pub fn run(function: &mut Function) -> bool {
    let mut changed = fold_exits(function);
    if changed {
        sort(function);
    }
    changed |= merge(function) | bypass(function);
    if changed {
        sort(function);
    }
    changed
}

/// Drops the entries of phis for edges that are gone.
pub fn drop_stale_entries(function: &mut Function) {
    let cfg = function.cfg();
    for (block, from) in function.blocks.iter_mut().zip(&cfg.predecessors) {
        for phi in &mut block.phis {
            (phi.incoming).retain(|(source, _)| {
                cfg.is_reachable(source.index()) && from.binary_search(&source.index()).is_ok()
            });
        }
    }
}

/// Keeps the reachable blocks, in reverse postorder.
pub fn sort(function: &mut Function) {
    drop_stale_entries(function);
    let cfg = function.cfg();
    let mut old: Vec<_> = function.blocks.drain(..).map(Some).collect();
    for mut block in cfg.order.iter().filter_map(|&at| old[at].take()) {
        let incoming = block.phis.iter_mut().flat_map(|phi| &mut phi.incoming);
        for id in (incoming.map(|entry| &mut entry.0)).chain(block.exit.targets_mut()) {
            *id = BlockId::at(cfg.position(id.index()));
        }
        function.blocks.push(block);
    }
}

fn fold_exits(function: &mut Function) -> bool {
    let mut changed = false;
    for at in (0..function.blocks.len()).rev() {
        if let Some(exit) = simpler_exit(function, &function.blocks[at].exit) {
            function.blocks[at].exit = exit;
            changed = true;
        }
    }
    changed
}

fn simpler_exit(function: &Function, exit: &Exit) -> Option<Exit> {
    let possible = |to: &BlockId| {
        let block = &function.blocks[*to];
        block.exit != Exit::Unreachable || !block.instructions.is_empty()
    };
    let mut successors = exit.successors();
    if successors.is_empty() {
        return None;
    }
    successors.retain(possible);
    let number = exit.operands().next().and_then(|operand| match operand {
        Operand::Undefined(_) => Some(0),
        _ => operand.as_int(),
    });
    let to = match (exit, number, successors.as_slice()) {
        (.., []) => return Some(Exit::Unreachable),
        (Exit::Jump(_), ..) => return None,
        (.., [only]) => only,
        (Exit::Branch { if_false, .. }, Some(0), _) => if_false,
        (Exit::Branch { if_true, .. }, Some(_), _) => if_true,
        (Exit::Table { targets, .. }, Some(n), _) => targets.get(n as usize).unwrap_or(&targets[0]),
        (Exit::Switch { cases, default, .. }, Some(n), _) => {
            (cases.iter().find(|case| case.0 == n)).map_or(default, |case| &case.1)
        }
        _ => return None,
    };
    Some(Exit::Jump(*to))
}

/// Joins each block to its predecessor, where neither has another neighbour on that side.
fn merge(function: &mut Function) -> bool {
    let cfg = function.cfg();
    let mut replacements = Replacements::default();
    let mut changed = false;
    for at in cfg.order.iter().copied().map(BlockId::at) {
        while let Exit::Jump(next) = function.blocks[at].exit
            && cfg.predecessors[next.index()].len() == 1
        {
            let taken =
                std::mem::replace(&mut function.blocks[next], Block::new(Exit::Unreachable));
            for phi in taken.phis {
                replacements.insert(phi.result, phi.incoming[0].1);
            }
            for successor in taken.exit.successors() {
                function.blocks[successor].rename_predecessor(next, at);
            }
            let block = &mut function.blocks[at];
            block.instructions.extend(taken.instructions);
            (block.exit, block.exit_place) = (taken.exit, taken.exit_place);
            changed = true;
        }
    }
    replacements.apply(function);
    changed
}

/// Sends jumps straight past empty blocks, unless a phi needs to tell the two ways apart.
fn bypass(function: &mut Function) -> bool {
    let cfg = function.cfg();
    let uses = function.use_counts();
    let mut predecessors = cfg.predecessors.clone();
    let mut changed = false;
    for empty in cfg.order.iter().copied().map(BlockId::at) {
        let block = &function.blocks[empty];
        let Exit::Jump(to) = block.exit else {
            continue;
        };
        let passed_on = |phi: &Phi| {
            let readers = function.blocks[to].phis.iter();
            let reads = readers.filter(|reader| reader.from(empty) == phi.result.into());
            reads.count() as u32 == uses[phi.result]
        };
        // A loop keeps its one way in and its one way round.
        let is_header = |at: BlockId| {
            let mut sources = cfg.predecessors[at.index()].iter();
            sources.any(|&from| cfg.position(from) >= cfg.position(at.index()))
        };
        if to == empty
            || !block.instructions.is_empty()
            || !block.phis.iter().all(passed_on)
            || !block.phis.is_empty() && (is_header(to) || is_header(empty))
            || predecessors[empty.index()].len() > 1 && is_header(to)
        {
            continue;
        }
        let sources = std::mem::take(&mut predecessors[empty.index()]);
        for from in sources.into_iter().map(BlockId::at) {
            let list = if redirect(function, from, empty, to) {
                changed = true;
                &mut predecessors[to.index()]
            } else {
                &mut predecessors[empty.index()]
            };
            if !list.contains(&from.index()) {
                list.push(from.index());
            }
        }
        if predecessors[empty.index()].is_empty() && empty.index() != 0 {
            function.blocks[empty] = Block::new(Exit::Unreachable);
            predecessors[to.index()].retain(|&from| from != empty.index());
            for phi in &mut function.blocks[to].phis {
                phi.incoming.retain(|entry| entry.0 != empty);
            }
        }
    }
    changed
}

fn redirect(function: &mut Function, from: BlockId, empty: BlockId, to: BlockId) -> bool {
    let through = |phi: &Phi| {
        let operand = phi.from(empty);
        let mut own = function.blocks[empty].phis.iter();
        (own.find(|own| operand == own.result.into())).map_or(operand, |own| own.from(from))
    };
    let phis = &function.blocks[to].phis;
    let operands: Vec<_> = phis.iter().map(through).collect();
    if !function.blocks[from].exit.successors().contains(&to) {
        for (phi, operand) in function.blocks[to].phis.iter_mut().zip(operands) {
            phi.incoming.push((from, operand));
        }
    } else if !phis.iter().map(|phi| phi.from(from)).eq(operands) {
        return false;
    }
    for phi in &mut function.blocks[empty].phis {
        phi.incoming.retain(|entry| entry.0 != from);
    }
    let exit = &mut function.blocks[from].exit;
    exit.retarget(empty, to);
    if exit.successors() == [to] {
        *exit = Exit::Jump(to);
    }
    true
}
