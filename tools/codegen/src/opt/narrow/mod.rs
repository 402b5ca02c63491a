//! Passes that do less work, or do it in fewer bytes, because of what values can be or of how
//! little of them is used.

pub mod decide;
pub mod demand;
pub mod widths;

use super::edit::Editor;
use crate::ir::*;

/// Gives phis new widths, with the extension that brings the old value back.
fn narrow_phis(function: &mut Function, choose: impl Fn(&Phi) -> Option<(u8, Cast)>) {
    let mut editor = Editor::new(function);
    let mut narrowed = Vec::new();
    for block in (0..editor.function.blocks.len()).map(BlockId::at) {
        editor.move_to(block);
        for index in 0..editor.function.blocks[block].phis.len() {
            let phi = &editor.function.blocks[block].phis[index];
            if let Some((width, extension)) = choose(phi) {
                let (old, new) = (phi.result, editor.function.new_value(width));
                editor.function.blocks[block].phis[index].result = new;
                let wide = editor.convert(extension, new.into(), editor.width(old.into()));
                editor.replace(old, wide);
                narrowed.push((block, index, width));
            }
        }
        editor.flush_to_start();
    }
    for (block, index, width) in narrowed {
        let mut incoming = std::mem::take(&mut editor.function.blocks[block].phis[index].incoming);
        for (from, operand) in &mut incoming {
            editor.move_to(*from);
            *operand = editor.resize(*operand, width);
        }
        editor.function.blocks[block].phis[index].incoming = incoming;
    }
    editor.finish();
}
