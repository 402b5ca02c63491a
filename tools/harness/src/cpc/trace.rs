//! Following a run one step at a time, as a debugger does.

use rustrad_z80::Address;

use super::Cpc;
use crate::{Result, Stored};

/// Following a run. A step is an instruction, the taking of an interrupt, or a wait in `halt`.
impl Cpc {
    /// Runs until the time is `nops`, the program exits, or `is_done`, which is asked after every
    /// step. Returns whether it was `is_done`.
    pub fn run_stepwise(
        &mut self,
        nops: u64,
        is_done: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<bool> {
        self.drive(nops, is_done)
    }

    /// The address of the instruction that the next step will run. `None` if that step will wait
    /// or take an interrupt.
    #[inline]
    pub fn next_instruction(&self) -> Option<u16> {
        let is_held = self.cpu.halted || self.cpu.accepts_interrupt() && self.interrupt_is_due();
        (!is_held).then(|| self.cpu.pc())
    }

    /// Where PC was before the last step.
    #[inline]
    pub fn last_pc(&self) -> u16 {
        self.cpu.last.pc
    }

    /// The bytes that the last step wrote.
    #[inline]
    pub fn last_stores(&self) -> impl Iterator<Item = Stored> {
        self.cpu.last.stores().iter().map(|store| Stored {
            offset: store.offset,
            changed: store.old ^ store.value,
        })
    }

    /// How many calls are under way. An interrupt counts as one.
    #[inline]
    pub fn call_depth(&self) -> usize {
        self.calls.depth()
    }

    /// The next instruction, and then the calls that have led to it.
    pub fn trail(&self) -> impl Iterator<Item = Address> {
        self.calls.walk(self.cpu.pc())
    }

    /// Whether an interrupt's handler is running.
    #[inline]
    pub fn in_interrupt(&self) -> bool {
        self.calls.in_interrupt()
    }

    /// Why the program will never go on, once that is sure.
    pub fn proof_of_hang(&self) -> Option<&'static str> {
        self.hang.proof(self.nops())
    }

    /// The character that the CRTC is on in its line. On the standard screen the picture is 0 to 39.
    pub fn beam_column(&self) -> u8 {
        self.board.video.column_at(self.board.now)
    }

    /// The address of the byte that the beam's line shows so many bytes from its left edge. `None`
    /// while the beam is in the border, or if the line is not so long.
    pub fn byte_in_beam_line(&self, byte: usize) -> Option<u16> {
        self.board.video.byte_in_line(byte)
    }

    /// Gives the [`output`](Self::output), and forgets it and the marks, so that a long run's clones
    /// stay small.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.report.marks.clear();
        std::mem::take(&mut self.report.output)
    }

    /// Turns every check and warning off for good, to repeat faster a run that has passed them.
    pub fn drop_checks(&mut self) -> &mut Self {
        self.config = self.config.strict(false);
        (self.is_checked, self.strict) = (false, None);
        self.overlays.iter_mut().for_each(|it| it.drop_checks());
        self.board.video.film.stop();
        self
    }
}
