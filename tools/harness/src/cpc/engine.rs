//! The inner loop: one instruction or interrupt, then all that watches it.

use super::{Cpc, Interrupts};
use crate::board::Device;
use crate::checks::Scene;
use crate::cpu::PortAccess;
use crate::cpu::opcode::Class;
use crate::fault::{Finding, Verdict, found, found_at};
use crate::symbols::Symbols;
use crate::{
    Error, Fault, FaultKind, Mark, NOPS_PER_FRAME, PortWrite, Result, WarningKind, Write,
    debug_ports,
};

/// What a Rust program exits with after a panic.
const PANIC_EXIT_CODE: u8 = 101;
const CALL_LENGTH: u16 = 3;
/// The bits of a port's address that choose among the PPI's, and those of the one with VSYNC.
const PPI_PORT: u16 = 0x0300;
const PPI_PORT_B: u16 = 0x0100;

impl Cpc {
    /// Runs until `deadline`, the program's exit, or `done`, which is asked after every step.
    /// Returns whether it was `done`.
    pub(super) fn drive(
        &mut self,
        deadline: u64,
        mut done: impl FnMut(&Self) -> bool,
    ) -> Result<bool> {
        if let Some(fault) = &self.report.fault {
            return Err(Error::Fault(fault.clone()));
        }
        // A call from a test, or a step that was a fault, may have crossed into a new frame.
        let (mut verdict, mut is_done) = (self.start_frame_if_due(), false);
        while verdict.is_ok() && !is_done && self.board.now < deadline && !self.report.stopped {
            verdict = self.advance(deadline);
            is_done = done(self);
        }
        self.board.catch_up_video();
        self.locate(verdict)
            .map(|()| is_done)
            .map_err(|finding| self.fail(*finding))
    }

    /// Makes a finding the machine's fault, which every later run repeats.
    pub(super) fn fail(&mut self, finding: Finding) -> Error {
        let Finding {
            kind,
            message,
            trail,
        } = finding;
        let (location, backtrace) = self.symbols.explain(&trail);
        let fault = Box::new(Fault {
            kind,
            message,
            location,
            backtrace,
            nops: self.board.now,
        });
        self.report.fault = Some(fault.clone());
        Error::Fault(fault)
    }

    #[inline]
    fn advance(&mut self, deadline: u64) -> Verdict {
        if self.cpu.accepts_interrupt() && self.interrupt_is_due() {
            self.take_interrupt()?;
        } else if self.cpu.halted {
            self.idle(deadline)?;
        } else if self.board.memory.is_missing_rom(self.cpu.pc()) {
            self.enter_missing_rom()?;
        } else {
            self.run_instruction()?;
        }
        self.start_frame_if_due()
    }

    #[inline]
    fn start_frame_if_due(&mut self) -> Verdict {
        if self.board.now >= self.next_frame {
            self.start_frame()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn interrupt_is_due(&self) -> bool {
        match self.interrupts {
            Interrupts::Hardware => self.board.video.requests_interrupt(self.board.now),
            Interrupts::Never => false,
            Interrupts::After(instructions) => instructions == 0 || self.cpu.halted,
            Interrupts::Everywhere => !self.just_interrupted && !self.calls.in_interrupt(),
        }
    }

    fn take_interrupt(&mut self) -> Verdict {
        if let Interrupts::After(_) = self.interrupts {
            self.interrupts = Interrupts::Never;
        }
        self.board.video.gate_array.acknowledge();
        self.cpu.take_interrupt(&mut self.board);
        self.just_interrupted = true;
        self.counts.interrupts += 1;
        let mut verdict = self.observe(true);
        if let Some(strict) = &mut self.strict {
            if self.interrupts != Interrupts::Hardware {
                strict.excuse_lost_interrupts();
            }
            let scene = Scene {
                cpu: &self.cpu,
                board: &mut self.board,
                calls: &self.calls,
                symbols: &self.symbols,
            };
            verdict = verdict.and(strict.after_interrupt(scene));
        }
        let verdict = self.locate(verdict);
        self.calls.after_interrupt(&self.cpu, self.board.now);
        self.charge(self.cpu.pc(), self.cpu.last.nops.into());
        verdict
    }

    fn idle(&mut self, deadline: u64) -> Verdict {
        if !self.cpu.interrupts_enabled && self.report.exit_code.is_none() {
            return found(FaultKind::Hang, "`halt` with interrupts off never ends");
        }
        // Only the video's next event can raise a request; one that is raised may be a NOP away.
        let video = &self.board.video;
        let imminent = video.gate_array.requesting() && !video.requests_interrupt(self.board.now);
        let nops = if imminent {
            1
        } else {
            video.next_event.min(deadline).min(self.next_frame) - self.board.now
        };
        self.cpu.idle(&mut self.board, nops as u32);
        self.charge(self.cpu.last.pc, nops);
        self.note_wait();
        Ok(())
    }

    /// The program is in `halt` or polls VSYNC, so a pass of its loop is over.
    fn note_wait(&mut self) {
        if !self.is_checked || self.calls.in_interrupt() || matches!(*self.symbols, Symbols::None) {
            return;
        }
        for pass in self.flicker.at_wait(&mut self.board, &self.symbols) {
            let what = (WarningKind::Flicker, pass.message());
            (self.report.warnings).add(what, &pass.trail, pass.nops, &self.symbols);
        }
    }

    #[cold]
    fn note_misuse(&mut self) {
        let pc = self.cpu.last.pc;
        if let Some(remark) = self.symbols.remark(self.resolve(pc)) {
            let code = self.registers().hl;
            let character = char::from_u32(code.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
            let message = remark.replace("%c", &format!("{character:?} (U+{code:04X})"));
            let (what, trail) = ((WarningKind::Misuse, message), self.calls.trail(pc));
            (self.report.warnings).add(what, &trail, self.board.now, &self.symbols);
        }
    }

    /// Address 0 of the lower ROM restarts BASIC, which is how a program quits.
    fn enter_missing_rom(&mut self) -> Verdict {
        let pc = self.cpu.pc();
        if pc == 0 {
            self.exit(0);
            return Ok(());
        }
        let message = format!(
            "the program went on at &{pc:04X} with a ROM switched in there, and no firmware was supplied"
        );
        found(FaultKind::NoFirmware, message)
    }

    #[inline]
    fn run_instruction(&mut self) -> Verdict {
        let (in_interrupt, had_interrupts) =
            (self.calls.in_interrupt(), self.cpu.interrupts_enabled);
        self.cpu.step(&mut self.board);
        if !in_interrupt {
            self.just_interrupted = false;
            self.counts.main_instructions += 1;
            if let Interrupts::After(instructions) = &mut self.interrupts {
                *instructions = instructions.saturating_sub(1);
            }
        }
        self.charge(self.cpu.last.pc, self.cpu.last.nops.into());
        let verdict = self.judge_instruction(in_interrupt, had_interrupts);
        let verdict = self.locate(verdict);
        self.calls.after_step(&self.cpu, self.board.now);
        if in_interrupt
            && !self.calls.in_interrupt()
            && let Some(strict) = &mut self.strict
        {
            strict.after_handler(&mut self.board);
        }
        verdict
    }

    #[inline]
    fn judge_instruction(&mut self, in_interrupt: bool, had_interrupts: bool) -> Verdict {
        self.observe(in_interrupt)?;
        if let Some(strict) = &mut self.strict {
            let scene = Scene {
                cpu: &self.cpu,
                board: &mut self.board,
                calls: &self.calls,
                symbols: &self.symbols,
            };
            strict.after_step(scene, had_interrupts)?;
        }
        (self.flicker).after_step(&self.cpu, &mut self.board, &self.calls);
        match self.cpu.last.port {
            Some(access) if access.is_write => return self.note_output(access),
            Some(PortAccess { port, .. })
                if Device::Ppi.answers(port) && port & PPI_PORT == PPI_PORT_B =>
            {
                self.note_wait();
            }
            None if self.cpu.last.opcode.class == Class::Report => self.note_misuse(),
            _ => {}
        }
        Ok(())
    }

    /// Gives a finding with no place that of the last step, before the call stack moves on.
    #[inline]
    fn locate(&self, mut verdict: Verdict) -> Verdict {
        if let Err(finding) = &mut verdict
            && finding.trail.is_empty()
        {
            finding.trail = self.calls.trail(self.cpu.last.pc);
        }
        verdict
    }

    #[inline]
    pub(super) fn charge(&mut self, address: u16, nops: u64) {
        if self.calls.in_interrupt() {
            self.counts.interrupt_nops += nops;
        }
        if let Some(profile) = &mut self.profile {
            profile.charge(&self.calls, address, nops);
        }
    }

    #[inline]
    fn observe(&mut self, in_interrupt: bool) -> Verdict {
        let step = &self.cpu.last;
        if !self.is_checked && step.stores().is_empty() && step.port.is_none() {
            return Ok(());
        }
        if let Some(overlays) = &mut self.overlays {
            let machine = (&self.cpu, &self.board.memory);
            overlays.after_step(machine, &mut self.calls, &self.symbols, in_interrupt)?;
        }
        if !self.watches.ranges.is_empty() {
            self.note_writes(in_interrupt);
        }
        if !self.is_checked {
            return Ok(());
        }
        self.hang.after_step(&self.cpu, &self.board, in_interrupt);
        self.stack.after_step(&self.cpu, in_interrupt)
    }

    fn note_writes(&mut self, in_interrupt: bool) {
        let (step, nops) = (&self.cpu.last, self.board.now);
        for store in step.stores() {
            if self
                .watches
                .ranges
                .iter()
                .any(|range| range.contains(&store.address))
            {
                let (address, old, value) = (store.address, store.old, store.value);
                self.watches.writes.push(Write {
                    address,
                    old,
                    value,
                    pc: step.pc,
                    nops,
                    in_interrupt,
                });
            }
        }
    }

    fn note_output(&mut self, PortAccess { port, value, .. }: PortAccess) -> Verdict {
        let nops = self.board.now;
        if let Some(writes) = &mut self.watches.port_writes {
            writes.push(PortWrite { port, value, nops });
        }
        match port {
            debug_ports::OUTPUT => self.report.output.push(value),
            debug_ports::MARK => self.report.marks.push(Mark { id: value, nops }),
            debug_ports::EXIT => self.exit(value),
            debug_ports::PANIC => return self.panic(),
            debug_ports::LATE => {
                self.report.late_frames += 1;
                self.report.frames_allowed = value;
            }
            _ => {}
        }
        Ok(())
    }

    fn exit(&mut self, code: u8) {
        self.report.exit_code = Some(code);
        self.report.stopped = true;
        if self.board.video.monitor.is_on() {
            let picture = self.still_screen();
            self.board.video.monitor.set_picture(picture);
        }
    }

    /// The trap's return address is on top of the stack.
    fn panic(&mut self) -> Verdict {
        self.report.exit_code = Some(PANIC_EXIT_CODE);
        let site = self
            .board
            .memory
            .peek_word(self.cpu.sp())
            .wrapping_sub(CALL_LENGTH);
        let mut trail = self.calls.trail(site);
        // The call of the trap is the site itself, and knows which bank was in view then.
        if trail.get(1).is_some_and(|call| call.cpu == site) {
            trail.remove(0);
        }
        let site = trail[0];
        found_at(
            trail,
            FaultKind::Panic,
            self.symbols.remark(site).unwrap_or("the program panicked"),
        )
    }

    fn start_frame(&mut self) -> Verdict {
        self.next_frame += NOPS_PER_FRAME;
        self.board.catch_up_video();
        self.play_script();
        if !self.is_checked {
            return Ok(());
        }
        self.flicker.at_frame_start(&mut self.board);
        self.hang.at_frame_start(&self.cpu, &self.board);
        self.strict.as_mut().map_or(Ok(()), |strict| {
            strict.at_frame_start(&self.board, &self.symbols)
        })
    }
}
