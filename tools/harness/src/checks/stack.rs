//! Stack overflow: the stack grows past `__stack_limit`. Pointing SP at data on purpose is fine.

use crate::FaultKind;
use crate::cpu::Cpu;
use crate::cpu::opcode::Class;
use crate::fault::{Verdict, found};
use crate::symbols::Symbols;

const LD_SP_HL: u8 = 0xF9;

#[derive(Clone)]
pub(crate) struct StackGuard {
    /// Zero if the program names none.
    limit: u16,
    /// While SP is pointed below the stack, where it was before.
    parked_at: Option<u16>,
    /// Whether the last instruction was `add hl,sp`, in the main program and in the interrupt.
    added_sp: [bool; 2],
}

impl StackGuard {
    pub fn new(symbols: &Symbols) -> Self {
        Self {
            limit: symbols.address("__stack_limit").unwrap_or(0),
            parked_at: None,
            added_sp: [false; 2],
        }
    }

    #[inline]
    pub fn after_step(&mut self, cpu: &Cpu, in_interrupt: bool) -> Verdict {
        let (step, class) = (&cpu.last, cpu.last.opcode.class);
        let added_sp = std::mem::replace(
            &mut self.added_sp[usize::from(in_interrupt)],
            class == Class::AddSp,
        );
        let grows =
            step.pushes() || (added_sp && class == Class::LoadSp && step.opcode.code == LD_SP_HL);
        if grows && self.parked_at.is_none() && step.sp >= self.limit && cpu.sp() < self.limit {
            let message = format!(
                "the stack has grown to &{:04X}, into the data that ends at &{:04X}; look for deep recursion, or free some memory",
                cpu.sp(),
                self.limit
            );
            return found(FaultKind::StackOverflow, message);
        }
        if class == Class::LoadSp && !grows {
            // The last buffer in memory ends at the limit, so SP may start there to fill it.
            let is_back = cpu.sp() > self.limit || Some(cpu.sp()) == self.parked_at;
            self.parked_at = if is_back {
                None
            } else {
                self.parked_at.or(Some(step.sp))
            };
        }
        Ok(())
    }
}
