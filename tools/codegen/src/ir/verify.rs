//! Checks the rules of the IR, between passes when [`crate::Options::verify`] is set.

use super::*;
use crate::sort::Sort;

impl Module {
    /// Checks every function, and that direct calls fit their callees.
    pub fn verify(&self) -> Result<(), String> {
        for function in &self.functions {
            function.verify()?;
            for each in function.blocks.iter().flat_map(|block| &block.instructions) {
                if let Op::Call(Callee::Direct(Symbol::Function(id)), arguments) = &each.op {
                    let callee = &self.functions[*id];
                    let given = arguments.iter().map(|&operand| function.width(operand));
                    let taken = each.results.iter().map(|&value| function.widths[value]);
                    if !given.eq(callee.params.iter().map(|&value| callee.widths[value]))
                        || !taken.eq(callee.results.iter().copied())
                    {
                        return Err(format!("`{}` does not fit its callee\n{function}", each.op));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Function {
    /// Checks single definitions, dominance, widths and phis. The error includes the text.
    pub fn verify(&self) -> Result<(), String> {
        self.check().map_err(|fault| format!("{fault}\n{self}"))
    }

    fn check(&self) -> Result<(), String> {
        let cfg = self.cfg();
        if !cfg.predecessors[0].is_empty() {
            return Err("the entry has a predecessor".into());
        }
        // The block of each definition, and the first step in it that may use the value.
        let mut defined = vec![None; self.widths.len()];
        let mut define = |value: Value, at, step| match defined[value].replace((at, step)) {
            None => Ok(()),
            Some(_) => Err(format!("{value} is defined twice")),
        };
        self.params.iter().try_for_each(|&v| define(v, 0, 0))?;
        for (at, block) in self.blocks.iter().enumerate() {
            (block.phis.iter()).try_for_each(|phi| define(phi.result, at, 0))?;
            for (step, each) in block.instructions.iter().enumerate() {
                (each.results.iter()).try_for_each(|&v| define(v, at, step + 1))?;
            }
        }
        let available = |operand: Operand, at: usize, step: usize| match operand {
            Operand::Value(value) => match defined[value] {
                Some((home, from)) if cfg.dominates(home, at) && (home != at || from <= step) => {
                    Ok(())
                }
                _ if !cfg.is_reachable(at) => Ok(()),
                _ => Err(format!("{value} is not available in b{at}")),
            },
            Operand::Int(bits, width) if bits > mask(width) => Err(format!("{bits} is too wide")),
            _ => Ok(()),
        };
        for &at in &cfg.order {
            let block = &self.blocks[at];
            for phi in &block.phis {
                let mut sources: Vec<_> = phi.incoming.iter().map(|e| e.0.index()).collect();
                sources.order();
                if sources != cfg.predecessors[at] {
                    return Err(format!("{} does not list the predecessors", phi.result));
                }
                for &(from, operand) in &phi.incoming {
                    available(operand, from.index(), usize::MAX)?;
                    if self.width(operand) != self.widths[phi.result] {
                        return Err(format!("wrong width in the phi {}", phi.result));
                    }
                }
            }
            for (step, each) in block.instructions.iter().enumerate() {
                (each.op.operands()).try_for_each(|operand| available(operand, at, step))?;
                if !self.instruction_fits(each) {
                    return Err(format!("wrong widths in `{}` in b{at}", each.op));
                }
            }
            (block.exit.operands()).try_for_each(|operand| available(operand, at, usize::MAX))?;
            if !self.exit_fits(&block.exit) {
                return Err(format!("bad exit `{}` in b{at}", block.exit));
            }
        }
        Ok(())
    }

    fn instruction_fits(&self, each: &Instruction) -> bool {
        let read: Vec<u8> = each.op.operands().map(|a| self.width(a)).collect();
        let written: Vec<u8> = each.results.iter().map(|&v| self.widths[v]).collect();
        match (&each.op, read.as_slice(), written.as_slice()) {
            (Op::Binary(..), [a, b], [result]) => a == result && b == result,
            (Op::Unary(..), [a], [result]) => a == result,
            (Op::Cast(Cast::Truncate, _), [a], [result]) => a >= result,
            (Op::Cast(..), [a], [result]) => a <= result,
            (Op::Compare(..), [a, b], [1]) => a == b,
            (Op::Funnel { bits, .. }, [a, b], [result]) => {
                a == result && b == result && (1..8 * result).contains(bits)
            }
            (Op::Concat(_), parts, [result]) => parts.iter().sum::<u8>() == *result,
            (Op::Select(..), [1, a, b], [result]) => a == result && b == result,
            (Op::Asm(asm), _, results) => asm.outputs.len() == results.len(),
            (Op::Load(_), [2], [_])
            | (Op::Store(..), [2, _], [])
            | (Op::Copy { .. }, [2, 2, 2], [])
            | (Op::Fill { .. }, [2, 1, 2], [])
            | (Op::StackAddress(_), [], [2])
            | (Op::LifetimeStart(_) | Op::LifetimeEnd(_), [], [])
            | (Op::Call(..), ..) => true,
            _ => false,
        }
    }

    fn exit_fits(&self, exit: &Exit) -> bool {
        let read: Vec<u8> = exit.operands().map(|a| self.width(a)).collect();
        match exit {
            Exit::Branch {
                if_true, if_false, ..
            } => read == [1] && if_true != if_false,
            Exit::Switch { cases, .. } => cases.iter().all(|case| case.0 <= mask(read[0])),
            Exit::Table { targets, .. } => read == [1] && (1..=128).contains(&targets.len()),
            Exit::Return(_) => read == self.results,
            Exit::Jump(_) | Exit::Trap(_) | Exit::Unreachable => true,
        }
    }
}

#[test]
fn faults_are_named() {
    let cases = [
        ("v1:1 = add v0, v1\n return", "v1 is not available"),
        ("v1:2 = add v0, v0\n return", "wrong widths"),
        ("v0:1 = load [g0]\n return", "v0 is defined twice"),
        (
            "jump b1\nb1:\n v1:1 = phi b1 v0\n return",
            "v1 does not list",
        ),
        ("return v0", "bad exit"),
    ];
    for (body, fault) in cases {
        let found = Function::parse(&format!("fn f(v0:1)\nb0:\n{body}")).verify();
        assert!(found.unwrap_err().starts_with(fault), "{body}");
    }
}
