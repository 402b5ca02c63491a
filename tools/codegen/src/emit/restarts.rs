//! Makes the commonest calls through the restart vectors, in one byte instead of three.
//!
//! A vector holds a `jp`, so such a call takes two NOPs longer, and hot ones stay as they are. The
//! start-up code writes the vectors, since the loaders need that memory for themselves.

use rustc_hash::FxHashMap;
use rustrad_z80::isa::Instruction;

use super::listing::{Base, Item, Listings};
use crate::bytes::Target;
use crate::compile::Program;
use crate::ir::Module;
use crate::lower::asm_text::words_of;
use crate::machine::{CAUTION, Weights};
use crate::sort::Sort;

/// The table of callees, from the highest vector down, and its length.
pub const TABLE: &str = "__restarts";
pub const COUNT: &str = "__restart_count";
/// From &08 to &30. Address 0 stays what a null pointer reaches, and &38 is the interrupt's.
const VECTORS: usize = 6;
/// The bytes of the loop that writes them, and of each entry of its table.
const SET_UP: f32 = 20.0;
const ENTRY: f32 = 2.0;

/// An unconditional `call` in a function's listing.
pub struct CallSite {
    pub item: usize,
    pub callee: Base,
    pub weights: Weights,
}

/// A callee that might get a vector.
struct Candidate {
    callee: Base,
    saved_bytes: f32,
    /// The function and the item of each call that would use it.
    calls: Vec<(usize, usize)>,
}

/// The start-up code must offer them, and no assembly may have its own use for them.
pub fn are_free(module: &Module, program: &Program) -> bool {
    let calls = program.functions.iter().flat_map(|it| &it.code.calls);
    let inline = calls.filter_map(|call| match &call.target {
        Target::Asm(asm) => Some(&asm.text),
        _ => None,
    });
    let mut offered = false;
    for word in module.global_asm.iter().chain(inline).flat_map(words_of) {
        if word.text.eq_ignore_ascii_case("rst") {
            return false;
        }
        offered |= word.text == TABLE;
    }
    offered
}

/// `sites` has those of each function.
pub fn assign(listings: &mut Listings, sites: &[Vec<CallSite>]) {
    let mut numbers = FxHashMap::default();
    let mut callees = Vec::new();
    for (function, sites) in sites.iter().enumerate() {
        for site in sites {
            let gain = site.weights.of(-2.0 * CAUTION, 2.0) / site.weights.byte;
            if gain > 0.0 {
                let number = *numbers.entry(site.callee).or_insert_with(|| {
                    callees.push(Candidate {
                        callee: site.callee,
                        saved_bytes: -ENTRY,
                        calls: Vec::new(),
                    });
                    callees.len() - 1
                });
                callees[number].saved_bytes += gain;
                callees[number].calls.push((function, site.item));
            }
        }
    }
    callees.retain(|it| it.saved_bytes > 0.0);
    callees.order_by(|a, b| b.saved_bytes.total_cmp(&a.saved_bytes));
    callees.truncate(VECTORS);
    if callees.iter().map(|it| it.saved_bytes).sum::<f32>() <= SET_UP {
        return;
    }
    for Candidate { callee, calls, .. } in callees {
        listings.restarts.push(callee);
        let restart = Instruction::Rst(8 * listings.restarts.len() as u8);
        for (function, item) in calls {
            listings.functions[function].items[item] = Item::Instruction(restart);
        }
    }
}
