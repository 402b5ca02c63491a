//! Looking at the machine: the time, what the program reported, and the state of the chips.

use std::borrow::Cow;
use std::sync::Arc;

use rustrad_z80::isa::Instruction;
use rustrad_z80::{Address, Image};

use super::{Cpc, Place};
use crate::{Error, Fault, Location, Mark, NOPS_PER_FRAME, Profile, Registers, Result};

/// What the run has come to.
impl Cpc {
    /// The linked program, if it was loaded with its symbols.
    pub fn image(&self) -> Option<&Image> {
        self.symbols.image()
    }

    /// The time since the program's entry, in NOPs of one microsecond.
    #[inline]
    pub fn nops(&self) -> u64 {
        self.board.now
    }

    /// The whole frames since the program's entry, each of [`NOPS_PER_FRAME`].
    pub fn frames(&self) -> u64 {
        self.board.now / NOPS_PER_FRAME
    }

    /// The code that the program exited with; 101 after a panic.
    pub fn exit_code(&self) -> Option<u8> {
        self.report.exit_code
    }

    /// The fault that ended the run.
    pub fn fault(&self) -> Option<&Fault> {
        self.report.fault.as_deref()
    }

    /// The bytes that the program has sent to the debug port.
    pub fn output(&self) -> &[u8] {
        &self.report.output
    }

    /// The same as text, with a replacement for what is not UTF-8.
    pub fn output_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.report.output)
    }

    /// Every mark so far, in order.
    pub fn marks(&self) -> &[Mark] {
        &self.report.marks
    }

    /// How often the program has marked `id`.
    pub fn count_marks(&self, id: impl Into<u8>) -> usize {
        let id = id.into();
        self.marks().iter().filter(|mark| mark.id == id).count()
    }

    /// The NOPs from the first mark `from` to the next mark `to`, the making of one mark included.
    pub fn time_between(&self, from: u8, to: u8) -> Result<u64> {
        let mut marks = self.report.marks.iter();
        let start = marks.find(|mark| mark.id == from);
        let start =
            start.ok_or_else(|| Error::Invalid(format!("the program has not made mark {from}")))?;
        let end = marks.find(|mark| mark.id == to);
        let end = end.ok_or_else(|| {
            Error::Invalid(format!(
                "the program has not made mark {to} after mark {from}"
            ))
        })?;
        Ok(end.nops - start.nops)
    }

    /// The most bytes that the main program's stack, and the interrupt's own, have held so far.
    /// Both are 0 without the program's ELF.
    pub fn deepest_stacks(&self) -> (u16, u16) {
        self.stack.deepest()
    }

    /// The passes of the game loop that missed the frame they were locked to.
    pub fn late_frames(&self) -> u64 {
        self.report.late_frames
    }

    /// What the program has done wrong without ending the run, such as letting sprites flicker. Each
    /// is listed once for its line. They need the program's symbols.
    pub fn warnings(&self) -> &[crate::Warning] {
        &self.report.warnings.0
    }

    /// Where the main program is, if it has been proved to loop there for ever.
    pub fn stuck_at(&self) -> Option<Location> {
        let is_stuck = self.hang.is_stuck() && self.report.exit_code.is_none();
        is_stuck.then(|| {
            self.symbols
                .explain(&self.calls.main_trail(self.current_instruction()))
                .0
        })
    }

    /// Where the CPU is.
    pub fn location(&self) -> Location {
        self.symbols
            .explain(&self.calls.trail(self.current_instruction()))
            .0
    }

    /// The calls that led there, innermost first, inlined ones included.
    pub fn backtrace(&self) -> Vec<Location> {
        self.symbols
            .explain(&self.calls.trail(self.current_instruction()))
            .1
    }

    /// The source of the instruction at `address`: the innermost inlined function first, and at
    /// least one.
    pub fn locations(&self, address: impl Into<Address>) -> Vec<Location> {
        self.symbols.locations(address.into())
    }

    pub(super) fn current_instruction(&self) -> u16 {
        self.cpu.pc().wrapping_sub(self.cpu.halted.into())
    }

    /// Starts to charge every NOP to its instruction. This about halves the harness's speed.
    pub fn start_profile(&mut self) -> &mut Self {
        self.profile = Some(Profile::new(Arc::clone(&self.symbols)));
        self
    }

    /// The profile since it was started or last taken. Profiling goes on, if it was started.
    pub fn take_profile(&mut self) -> Profile {
        let fresh = Profile::new(Arc::clone(&self.symbols));
        match &mut self.profile {
            Some(profile) => std::mem::replace(profile, fresh),
            None => fresh,
        }
    }
}

/// The CPU and the chips.
impl Cpc {
    /// The general registers.
    pub fn registers(&self) -> Registers {
        self.cpu.registers()
    }

    /// Sets the general registers.
    pub fn set_registers(&mut self, registers: Registers) -> &mut Self {
        self.cpu.set_registers(&registers);
        if let Some(strict) = &mut self.strict {
            strict.define_registers();
        }
        if let Some(overlays) = &mut self.overlays {
            overlays.after_setting_registers();
        }
        self.hang.restart();
        self
    }

    /// The address of the next instruction.
    #[inline]
    pub fn pc(&self) -> u16 {
        self.cpu.pc()
    }

    /// Jumps, also out of a `halt`.
    pub fn set_pc(&mut self, pc: u16) -> &mut Self {
        self.cpu.set_pc(pc);
        self.cpu.halted = false;
        self.hang.restart();
        self
    }

    /// The stack pointer.
    pub fn sp(&self) -> u16 {
        self.cpu.sp()
    }

    /// Sets the stack pointer.
    pub fn set_sp(&mut self, sp: u16) -> &mut Self {
        self.cpu.set_sp(sp);
        self.hang.restart();
        self
    }

    /// The instruction at `place` as text, even in a pack that is not loaded; `None` for an
    /// unofficial encoding.
    pub fn disassemble(&self, place: impl Place) -> Option<String> {
        let place = place.locate(self).ok()?;
        let byte = |at: Address| match place.is_as_seen {
            true => Some(self.peek(at.cpu)),
            false if self.require_present(place.address).is_ok() => {
                self.ram().get(at.ram_offset() as usize).copied()
            }
            false => self.symbols.image()?.byte_at(at),
        };
        let bytes = [0, 1, 2, 3].map(|n| byte(place.address.plus(n)).unwrap_or(0));
        Instruction::decode(bytes, place.address.cpu).map(|instruction| instruction.disassembly())
    }

    /// The screen mode last set, from 0 to 3.
    pub fn mode(&self) -> u8 {
        self.board.video.gate_array.requested_mode()
    }

    /// The colour number of each pen.
    pub fn palette(&self) -> [u8; 16] {
        self.board.video.gate_array.palette()
    }

    /// The colour number of the border.
    pub fn border(&self) -> u8 {
        self.board.video.gate_array.border()
    }

    /// R0 to R15 of the CRTC.
    pub fn crtc_registers(&self) -> [u8; 16] {
        *self.board.video.crtc.registers()
    }

    /// R0 to R15 of the sound chip.
    pub fn psg_registers(&self) -> [u8; 16] {
        *self.board.psg.registers()
    }

    /// When the last VSYNC began, in NOPs. On a steady picture they are a frame apart.
    pub fn last_vsync(&self) -> u64 {
        self.board.video.sync.last_vsync
    }

    /// The line that the CRTC is on, from the start of its frame. On the standard screen the
    /// picture is lines 0 to 199, and VSYNC starts at 240.
    pub fn beam_line(&self) -> u16 {
        self.board.video.crtc.line()
    }
}
