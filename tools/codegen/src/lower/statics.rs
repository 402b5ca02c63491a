//! Lists the source's statics, once it is known which globals the program has.

use std::collections::BTreeMap;

use super::{Lowering, PROGRAM};
use crate::debug::{Catalogue, Form, Static, StaticPart};
use crate::ir::Operand;
use crate::llvm::{Result, fragment};
use crate::sort::Sort;

impl Lowering<'_, '_> {
    /// Does nothing unless variables are being followed.
    pub(super) fn finish_catalogue(&mut self) -> Result<()> {
        let Some(mut types) = self.rust_types.take() else {
            return Ok(());
        };
        for &(id, ghost, name) in &self.named_ghosts {
            if let Some(trail) = &mut self.module.functions[id].trail {
                let address = self.addresses.get(&(PROGRAM, name));
                trail.ghosts[ghost]
                    .forms
                    .extend(address.copied().map(Form::Same));
            }
        }
        let source = self.source(PROGRAM)?;
        let mut holders: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (&(_, name), &address) in self.addresses.iter().filter(|it| it.0.0 == PROGRAM) {
            for (node, expression) in source.statics_in(name) {
                holders.entry(node).or_default().push((address, expression));
            }
        }
        let mut statics = Vec::new();
        for node in source.statics() {
            let holders = holders.remove(&node).unwrap_or_default();
            let is_wanted = |name: &str| !holders.is_empty() || !name.ends_with("{vtable}");
            let Some(declaration) = source.declaration(node).filter(|it| is_wanted(&it.name))
            else {
                continue;
            };
            let ty = types.get(source, declaration.ty);
            let parts = holders
                .iter()
                .filter_map(|it| part(it.0, &it.1, types.types[ty.0].size));
            let mut parts = Vec::from_iter(parts);
            parts.order_by_key(|it| (it.offset, it.at));
            let name = source.path(node);
            statics.push(Static { name, ty, parts });
        }
        self.module.catalogue = Some(Box::new(Catalogue {
            types: types.types,
            statics,
            ..Catalogue::default()
        }));
        Ok(())
    }
}

fn part(address: Operand, expression: &[&str], size: u16) -> Option<StaticPart> {
    let (Operand::Address(symbol, start), (bytes, words)) = (address, fragment(expression)) else {
        return None;
    };
    let (distance, scale) = match *words {
        [] => (0, None),
        ["DW_OP_plus_uconst", distance] => (distance.parse().ok()?, None),
        [
            "DW_OP_deref_size",
            _,
            "DW_OP_constu",
            factor,
            "DW_OP_mul",
            "DW_OP_constu",
            first,
            "DW_OP_plus",
            "DW_OP_stack_value",
        ] => (0, Some((factor.parse().ok()?, first.parse().ok()?))),
        _ => return None,
    };
    let (offset, size) = bytes.unwrap_or((0, size));
    Some(StaticPart {
        offset,
        size,
        at: (symbol, start.wrapping_add(distance)),
        scale,
    })
}
