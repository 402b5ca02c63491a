//! Follows a program that has banks or packs: what is in view, and whether it reaches for anything else.

mod flow;
mod packs;
mod reach;

use self::packs::LoadedPacks;
use self::reach::{ReachGuard, Scene};
use crate::calls::CallStack;
use crate::chips::memory::Memory;
use crate::cpu::Cpu;
use crate::fault::Verdict;
use crate::symbols::Symbols;
use crate::view::View;

#[derive(Clone)]
pub(crate) struct Overlays {
    packs: LoadedPacks,
    /// With the strict checks.
    reach: Option<ReachGuard>,
}

impl Overlays {
    /// `None` for a program whose addresses mean one thing each.
    pub fn new(symbols: &Symbols, strict: bool) -> Option<Box<Self>> {
        let image = symbols.image()?;
        (image.is_banked() || !image.packs().is_empty()).then(|| {
            Box::new(Self {
                packs: LoadedPacks::new(image, &symbols.self_modifying()),
                reach: strict.then(|| ReachGuard::new(image)),
            })
        })
    }

    pub fn drop_checks(&mut self) {
        self.reach = None;
    }

    pub fn is_loaded(&self, pack: u8) -> bool {
        self.packs.is_loaded(pack)
    }

    /// After an instruction or an interrupt, and before `calls` has followed it.
    #[inline(never)]
    pub fn after_step(
        &mut self,
        (cpu, memory): (&Cpu, &Memory),
        calls: &mut CallStack,
        symbols: &Symbols,
        in_interrupt: bool,
    ) -> Verdict {
        let step = &cpu.last;
        let scene = Scene {
            memory,
            view: &calls.view,
            packs: &self.packs,
            symbols,
            in_interrupt,
        };
        let mut verdict = (self.reach.as_mut()).map_or(Ok(()), |it| it.after_step(cpu, &scene));
        if let Err(finding) = &mut verdict {
            finding.trail = calls.trail(step.pc);
        }
        // An interrupt loads no pack, though it may push onto one that a kernel reads through SP.
        if !in_interrupt {
            for store in step.stores() {
                self.note(store.offset, store.value, &mut calls.view);
            }
        }
        if step.port.is_some_and(|access| access.is_write) {
            calls.view.follow_map(memory);
        }
        verdict
    }

    /// A test has written these bytes.
    pub fn after_filling(&mut self, offset: u32, bytes: &[u8], view: &mut View) {
        for (offset, &value) in (offset..).zip(bytes) {
            self.note(offset, value, view);
            if let Some(reach) = &mut self.reach {
                reach.forget_byte(offset);
            }
        }
    }

    /// A test has given the registers values.
    pub fn after_setting_registers(&mut self) {
        if let Some(reach) = &mut self.reach {
            reach.forget_registers();
        }
    }

    fn note(&mut self, offset: u32, value: u8, view: &mut View) {
        if self.packs.note(offset, value) {
            view.set_packed(self.packs.sections());
            if let Some(reach) = &mut self.reach {
                reach.after_loading();
            }
        }
    }
}
