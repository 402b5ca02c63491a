//! Locals through which routines take their wide operands.

use crate::ir::*;
use crate::opt::edit::Editor;

const NAME: &str = "__operand.";

/// The locals of one expansion. The next one in the function uses them again.
pub struct Temporaries<'a> {
    globals: &'a mut Vec<Global>,
    owner: FunctionId,
    started: Vec<GlobalId>,
}

impl<'a> Temporaries<'a> {
    pub fn new(globals: &'a mut Vec<Global>, owner: FunctionId) -> Self {
        Self {
            globals,
            owner,
            started: Vec::new(),
        }
    }

    /// The address of `width` bytes that are free until [`Self::end`].
    pub fn start(&mut self, editor: &mut Editor, width: u8) -> Operand {
        let storage = Storage::Frame(self.owner);
        let ids = (0..self.globals.len()).rev().map(GlobalId::at);
        let free = ids
            .take_while(|&id| {
                self.globals[id].storage == storage && self.globals[id].name.starts_with(NAME)
            })
            .find(|id| self.globals[*id].size == width.into() && !self.started.contains(id));
        let id = free.unwrap_or_else(|| {
            self.globals.push(Global {
                name: format!("{NAME}{}", self.globals.len()),
                size: width.into(),
                align: 1,
                storage,
                bytes: Vec::new(),
                pointers: Vec::new(),
                section: None,
                page: None,
            });
            GlobalId::at(self.globals.len() - 1)
        });
        self.started.push(id);
        editor.add(Op::LifetimeStart(id), &[]);
        Operand::Address(Symbol::Global(id), 0)
    }

    pub fn end(self, editor: &mut Editor) {
        for id in self.started {
            editor.add(Op::LifetimeEnd(id), &[]);
        }
    }
}
