//! What the program can reach by naming it, and how each function is named.

use std::collections::BTreeSet;

use crate::ir::{
    AsmPiece, AsmText, Callee, Exit, Function, FunctionId, Module, Op, Operand, Symbol,
};

/// The section that makes a function the root of an interrupt's call tree.
const INTERRUPT_SECTION: &str = ".text.interrupt";

pub struct Reach {
    pub symbols: BTreeSet<Symbol>,
    /// Those whose address is used, for anything but a direct call.
    pub address_taken: BTreeSet<Symbol>,
    pub named_by_asm: BTreeSet<Symbol>,
}

impl Reach {
    pub fn new(module: &Module) -> Self {
        let roots = || module.global_asm.iter().flat_map(named_in);
        let mut reach = Self {
            symbols: BTreeSet::new(),
            address_taken: roots().collect(),
            named_by_asm: roots().collect(),
        };
        let mut work: Vec<Symbol> = roots().collect();
        while let Some(symbol) = work.pop() {
            if !reach.symbols.insert(symbol) {
                continue;
            }
            let taken = match symbol {
                Symbol::Function(id) => reach.scan(&module.functions[id], &mut work),
                Symbol::Global(id) => module.globals[id].pointers.iter().map(|it| it.1).collect(),
                Symbol::External(_) => continue,
            };
            reach.address_taken.extend(&taken);
            work.extend(taken);
        }
        reach
    }

    /// Adds the function's direct callees to `work`, and gives the addresses that it takes.
    fn scan(&mut self, function: &Function, work: &mut Vec<Symbol>) -> Vec<Symbol> {
        let mut taken = Vec::new();
        for block in &function.blocks {
            taken.extend(block.operands().filter_map(|operand| match operand {
                Operand::Address(symbol, _) => Some(symbol),
                _ => None,
            }));
            for instruction in &block.instructions {
                match &instruction.op {
                    Op::Call(Callee::Direct(symbol), _) => work.push(*symbol),
                    Op::Asm(asm) => {
                        self.named_by_asm.extend(named_in(&asm.text));
                        taken.extend(named_in(&asm.text));
                    }
                    _ => {}
                }
            }
        }
        taken
    }

    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.symbols.iter().copied().filter_map(as_function)
    }
}

pub fn as_function(symbol: Symbol) -> Option<FunctionId> {
    match symbol {
        Symbol::Function(id) => Some(id),
        _ => None,
    }
}

pub fn named_in(text: &AsmText) -> impl Iterator<Item = Symbol> {
    text.pieces.iter().filter_map(|piece| match piece {
        AsmPiece::Address(symbol, _) => Some(*symbol),
        AsmPiece::Text(_) => None,
    })
}

/// Adds `symbol` to `found`, with all that its first value points to, and so on.
pub fn add_with_contents(module: &Module, symbol: Symbol, found: &mut BTreeSet<Symbol>) {
    if found.contains(&symbol) {
        return;
    }
    let mut work = vec![symbol];
    while let Some(symbol) = work.pop() {
        if let (true, Symbol::Global(id)) = (found.insert(symbol), symbol) {
            work.extend(module.globals[id].pointers.iter().map(|pointer| pointer.1));
        }
    }
}

pub fn is_interrupt_root(function: &Function) -> bool {
    function.section.as_deref() == Some(INTERRUPT_SECTION)
}

pub fn returns(function: &Function) -> bool {
    function
        .blocks
        .iter()
        .any(|block| matches!(block.exit, Exit::Return(_)))
}
