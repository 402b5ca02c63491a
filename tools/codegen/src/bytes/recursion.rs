//! Keeps static frames right under recursion: what lives across a recursive call is pushed.

use rustc_hash::FxHashMap;

use super::{Function, Liveness, Op, Step, Val, Vals, Word};
use crate::sort::Sort;

/// Puts [`Op::Save`] before, and [`Op::Restore`] after, each call that may come back here.
pub fn save_across_recursion(function: &mut Function) {
    if !function.calls.iter().any(|call| call.recursive) {
        return;
    }
    let liveness = Liveness::new(function, &function.cfg());
    let steps = function.blocks.iter().flat_map(|block| &block.steps);
    let used = steps.flat_map(|step| step.op.words(&function.calls));
    let mut high_halves: FxHashMap<Val, Vals> = FxHashMap::default();
    for word in used.chain(function.words.iter().copied()) {
        let highs = high_halves.entry(word.low).or_default();
        if !highs.contains(&word.high) {
            highs.push(word.high);
        }
    }
    for index in 0..function.blocks.len() {
        let mut live = liveness.before_exit(function, index);
        let mut reversed = Vec::new();
        for step in std::mem::take(&mut function.blocks[index].steps)
            .into_iter()
            .rev()
        {
            step.op
                .definitions(&function.calls)
                .iter()
                .for_each(|value| _ = live.remove(value));
            let words = match step.op {
                Op::Call(call) if function.calls[call].recursive => {
                    in_words(live.iter().copied().collect(), &high_halves)
                }
                _ => Vec::new(),
            };
            live.extend(
                step.op
                    .uses(&function.calls)
                    .into_iter()
                    .filter(|&value| function.values.is_variable(value)),
            );
            let place = step.place;
            reversed.extend(words.iter().map(|&word| Step {
                op: Op::Restore(word),
                place,
            }));
            reversed.push(step);
            reversed.extend(words.iter().rev().map(|&word| Step {
                op: Op::Save(word),
                place,
            }));
        }
        reversed.reverse();
        function.blocks[index].steps = reversed;
    }
}

/// Pairs values up, as they are used where that is known.
fn in_words(mut values: Vec<Val>, high_halves: &FxHashMap<Val, Vals>) -> Vec<Word> {
    values.order();
    let mut words = Vec::new();
    for low in values.clone() {
        let mut highs = high_halves.get(&low).into_iter().flatten().copied();
        let high = highs.find(|high| *high != low && values.contains(high));
        if let Some(high) = high.filter(|_| values.contains(&low)) {
            values.retain(|&value| value != low && value != high);
            words.push(Word::new(low, high));
        }
    }
    words.extend(
        values
            .chunks(2)
            .map(|rest| Word::new(rest.get(1).copied().unwrap_or(Val::NONE), rest[0])),
    );
    words
}
