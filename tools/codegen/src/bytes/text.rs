//! The byte IR as text, for tests and for reading.

use std::fmt::{self, Display};

use super::{Address, Anchor, Exit, Function, Kind, Op, Test, Val, Word};
use crate::ir::Symbol;

impl Function {
    fn byte(&self, value: Val) -> String {
        let name = |anchor| match anchor {
            Anchor::Symbol(Symbol::Function(id)) => format!("fn{}", id.0),
            Anchor::Symbol(Symbol::Global(id)) => format!("global{}", id.0),
            Anchor::Symbol(Symbol::External(id)) => format!("external{}", id.0),
            other => format!("{other:?}").to_lowercase(),
        };
        match self.values.kind(value) {
            Kind::Number(number) => number.to_string(),
            Kind::Low(anchor, offset) => format!("lo({}+{offset})", name(anchor)),
            Kind::High(anchor, offset) => format!("hi({}+{offset})", name(anchor)),
            Kind::Page(anchor, page) => format!("hi({})+{page}", name(anchor)),
            Kind::Undefined => "_".to_owned(),
            Kind::Variable => format!("v{}", value.0 - Val::NONE.0),
        }
    }

    fn word(&self, word: Word) -> String {
        format!("{}:{}", self.byte(word.high), self.byte(word.low))
    }

    fn list(&self, values: impl IntoIterator<Item = Val>) -> String {
        values
            .into_iter()
            .map(|value| self.byte(value))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn memory(&self, at: Address) -> String {
        format!("[{}{:+}]", self.word(at.base), at.offset)
    }

    fn source(&self, value: Val, memory: Option<Address>) -> String {
        memory.map_or_else(|| self.byte(value), |at| self.memory(at))
    }

    fn op(&self, op: Op) -> String {
        let name = |name: &dyn fmt::Debug| format!("{name:?}").to_lowercase();
        match op {
            Op::Load { to, from } => format!("{} = {}", self.byte(to), self.memory(from)),
            Op::Store { to, value } => format!("{} = {}", self.memory(to), self.byte(value)),
            Op::LoadWord { to, from, .. } => format!("{} = [{}]", self.word(to), self.word(from)),
            Op::StoreWord { to, value, .. } => {
                format!("[{}] = {}", self.word(to), self.word(value))
            }
            Op::Modify { at, change } => format!("{} {}", name(&change), self.memory(at)),
            Op::Arithmetic(a) => {
                format!(
                    "{} = {} {}, {}",
                    self.byte(a.to),
                    name(&a.op),
                    self.byte(a.left),
                    self.source(a.right, a.memory)
                )
            }
            Op::WordSum(sum) => {
                format!(
                    "{} = {} {}, {}",
                    self.word(sum.to),
                    name(&sum.op),
                    self.word(sum.left),
                    self.word(sum.right)
                )
            }
            Op::Shift {
                kind,
                to,
                from,
                count,
                ..
            } => format!(
                "{} = {} {}, {count}",
                self.byte(to),
                name(&kind),
                self.byte(from)
            ),
            Op::SignedLess { left, right, .. } => {
                format!("signed less {}", self.list([left, right]))
            }
            Op::CarryMask { to } => format!("{} = carry mask", self.byte(to)),
            Op::Call(_) => format!(
                "({}) = call({})",
                self.list(op.definitions(&self.calls)),
                self.list(op.uses(&self.calls))
            ),
            Op::Save(word) => format!("save {}", self.word(word)),
            Op::Restore(word) => format!("restore {}", self.word(word)),
            Op::StackAddress { to, offset } => format!("{} = sp + {offset}", self.word(to)),
        }
    }

    fn test(&self, test: Test) -> String {
        match test {
            Test::Zero(value) => format!("{} == 0", self.byte(value)),
            Test::Compare {
                less,
                left,
                right,
                memory,
            } => {
                format!(
                    "{} {} {}",
                    self.byte(left),
                    if less { "<" } else { "==" },
                    self.source(right, memory)
                )
            }
            Test::BitSet { bit, value, memory } => {
                format!("bit {bit} of {}", self.source(value, memory))
            }
            Test::EqualWords(left, right) => format!("{} == {}", self.word(left), self.word(right)),
            Test::Carry => "carry".to_owned(),
            Test::ModifiedToZero => "zero".to_owned(),
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in self.cfg().order {
            let block = &self.blocks[index];
            let params = self
                .params
                .iter()
                .map(|param| param.1)
                .filter(|_| index == 0);
            writeln!(
                f,
                "b{index}({}):",
                self.list(params.chain(block.phis.iter().copied()))
            )?;
            block
                .steps
                .iter()
                .try_for_each(|step| writeln!(f, "  {}", self.op(step.op)))?;
            match &block.exit {
                Exit::Jump(target, arguments) => writeln!(
                    f,
                    "  jump b{target}({})",
                    self.list(arguments.iter().copied())
                ),
                Exit::Branch {
                    test,
                    if_true,
                    if_false,
                } => writeln!(
                    f,
                    "  if {} then b{if_true} else b{if_false}",
                    self.test(*test)
                ),
                Exit::Table { index, targets } => {
                    writeln!(f, "  table {} {targets:?}", self.byte(*index))
                }
                Exit::Return(results) => writeln!(
                    f,
                    "  return({})",
                    self.list(results.iter().map(|result| result.1))
                ),
                Exit::Trap(_) => writeln!(f, "  trap"),
                Exit::Unreachable => writeln!(f, "  unreachable"),
            }?;
        }
        Ok(())
    }
}
