//! `iz80`'s CPU, made cloneable, with access to the registers that it hides.

use std::cell::RefCell;

use iz80::{Reg8, Reg16};

use super::Registers;

/// Where AF', BC', DE' and HL' stand, high byte first, in `iz80`'s serialised state. This is why
/// its version is pinned.
const SECOND_SET: usize = 16;

thread_local! {
    /// Making an `iz80::Cpu` builds a thousand closures, which would be most of a clone's cost.
    static SPARE: RefCell<Vec<iz80::Cpu>> = const { RefCell::new(Vec::new()) };
}
const MOST_SPARES: usize = 64;

/// An `iz80::Cpu` that goes back to the pool when dropped. It is `None` only while that happens.
pub(super) struct Core(Option<iz80::Cpu>);

impl Core {
    pub fn new() -> Self {
        Self(Some(iz80::Cpu::new_z80()))
    }

    #[inline]
    fn cpu(&self) -> &iz80::Cpu {
        self.0.as_ref().expect("present until dropped")
    }

    #[inline]
    fn cpu_mut(&mut self) -> &mut iz80::Cpu {
        self.0.as_mut().expect("present until dropped")
    }

    #[inline]
    pub fn execute(&mut self, machine: &mut dyn iz80::Machine) {
        self.cpu_mut().execute_instruction(machine);
    }

    #[inline]
    pub fn file(&self) -> &iz80::Registers {
        self.cpu().immutable_registers()
    }

    #[inline]
    pub fn file_mut(&mut self) -> &mut iz80::Registers {
        self.cpu_mut().registers()
    }

    pub fn registers(&self) -> Registers {
        let state = self.cpu().serialize();
        let second = |n: usize| {
            u16::from_be_bytes([state[SECOND_SET + 2 * n], state[SECOND_SET + 2 * n + 1]])
        };
        let file = self.file();
        Registers {
            a: file.a(),
            f: file.get8(Reg8::F),
            bc: file.get16(Reg16::BC),
            de: file.get16(Reg16::DE),
            hl: file.get16(Reg16::HL),
            ix: file.get16(Reg16::IX),
            iy: file.get16(Reg16::IY),
            af_alt: second(0),
            bc_alt: second(1),
            de_alt: second(2),
            hl_alt: second(3),
        }
    }

    pub fn set_registers(&mut self, registers: &Registers) {
        let mut state = self.cpu().serialize();
        let second = [
            registers.af_alt,
            registers.bc_alt,
            registers.de_alt,
            registers.hl_alt,
        ];
        state[SECOND_SET..SECOND_SET + 8]
            .copy_from_slice(second.map(u16::to_be_bytes).as_flattened());
        self.restore(&state);
        let file = self.file_mut();
        file.set_a(registers.a);
        file.set8(Reg8::F, registers.f);
        file.set16(Reg16::BC, registers.bc);
        file.set16(Reg16::DE, registers.de);
        file.set16(Reg16::HL, registers.hl);
        file.set16(Reg16::IX, registers.ix);
        file.set16(Reg16::IY, registers.iy);
    }

    fn restore(&mut self, state: &[u8]) {
        self.cpu_mut()
            .deserialize(state)
            .expect("iz80 reads the state that it wrote");
    }
}

impl Clone for Core {
    fn clone(&self) -> Self {
        let spare = SPARE
            .try_with(|spare| spare.borrow_mut().pop())
            .ok()
            .flatten();
        let mut core = spare.map_or_else(Self::new, |cpu| Self(Some(cpu)));
        core.restore(&self.cpu().serialize());
        core
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        // The pool is gone if the thread is ending, and then there is no use for a spare.
        let _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MOST_SPARES {
                spare.extend(self.0.take());
            }
        });
    }
}
