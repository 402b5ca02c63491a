//! The record of one instruction, which the checks, the profile and the watches read.

use super::opcode::{Class, Opcode};
use crate::chips::memory::{Load, Store};

/// One `in` or `out`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PortAccess {
    pub port: u16,
    pub value: u8,
    pub is_write: bool,
}

/// All that one instruction, or the taking of one interrupt, did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub opcode: &'static Opcode,
    /// PC beforehand.
    pub pc: u16,
    /// SP beforehand.
    pub sp: u16,
    /// A beforehand.
    pub a: u8,
    /// F beforehand.
    pub f: u8,
    pub nops: u8,
    /// A condition held, or a repeat goes on.
    pub taken: bool,
    pub port: Option<PortAccess>,
    /// The bits that were undefined in any byte read.
    pub undefined: u8,
    load_count: u8,
    store_count: u8,
    loads: [Load; 8],
    stores: [Store; 2],
}

impl Step {
    #[inline]
    pub(super) fn begin(&mut self, opcode: &'static Opcode, file: &iz80::Registers) {
        (self.a, self.f) = (file.a(), file.get8(iz80::Reg8::F));
        (self.opcode, self.pc, self.sp) = (opcode, file.pc(), file.get16(iz80::Reg16::SP));
        (self.port, self.undefined, self.load_count, self.store_count) = (None, 0, 0, 0);
    }

    #[inline]
    pub(super) fn note_load(&mut self, load: Load) {
        self.undefined |= load.undefined;
        self.loads[usize::from(self.load_count & 7)] = load;
        self.load_count += 1;
    }

    #[inline]
    pub(super) fn note_store(&mut self, store: Store) {
        self.stores[usize::from(self.store_count & 1)] = store;
        self.store_count += 1;
    }

    /// The instruction's own bytes.
    pub fn fetches(&self) -> &[Load] {
        &self.loads[..usize::from(self.opcode.length.min(self.load_count))]
    }

    /// The bytes read as data, in order.
    #[inline]
    pub fn loads(&self) -> &[Load] {
        &self.loads
            [usize::from(self.opcode.length.min(self.load_count))..usize::from(self.load_count)]
    }

    /// The bytes written, in order: a push writes its high byte first.
    #[inline]
    pub fn stores(&self) -> &[Store] {
        &self.stores[..usize::from(self.store_count)]
    }

    #[inline]
    pub fn calls(&self) -> bool {
        self.opcode.class == Class::Call || (self.opcode.class == Class::CallIf && self.taken)
    }

    #[inline]
    pub fn returns(&self) -> bool {
        self.opcode.class == Class::Return || (self.opcode.class == Class::ReturnIf && self.taken)
    }

    #[inline]
    pub fn pushes(&self) -> bool {
        self.opcode.class == Class::Push || self.calls()
    }

    #[inline]
    pub fn pops(&self) -> bool {
        self.opcode.class == Class::Pop || self.returns()
    }
}
