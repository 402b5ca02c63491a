//! Uses of the PPI and the sound chip that work on a CPC and fail on a Plus.
//!
//! A Plus's PPI is run beside the real one. It keeps its outputs when its mode is set, and needs
//! the idle function between any two others.

use crate::FaultKind;
use crate::board::Board;
use crate::chips::ppi::{Ppi, PsgFunction};
use crate::cpu::PortAccess;
use crate::fault::{Verdict, found};

#[derive(Clone)]
pub(super) struct PlusGuard {
    ppi: Ppi,
    /// The sound chip's register that a Plus would have selected.
    selected: u8,
}

impl PlusGuard {
    pub fn new(board: &Board) -> Self {
        Self {
            ppi: board.ppi.on_a_plus(),
            selected: board.psg.selected(),
        }
    }

    pub fn on_ppi_access(&mut self, access: PortAccess, board: &Board) -> Verdict {
        use PsgFunction::{Idle, Read, Select, Write};
        let before = self.ppi.psg_function();
        if access.is_write {
            self.ppi.write(access.port, access.value);
        }
        let (ours, theirs, function) = (&board.ppi, &self.ppi, self.ppi.psg_function());
        if function == Select {
            self.selected = theirs.psg_data();
        }
        if before != function && before != Idle && function != Idle {
            let message = format!(
                "the sound chip goes from {before:?} straight to {function:?}; write 0 to port &F6 in between"
            );
            return found(FaultKind::FailsOnPlus, message);
        }
        let same_operation =
            ours.psg_function() == function && board.psg.selected() == self.selected;
        let reads_psg = !access.is_write && access.port & 0x0300 == 0 && ours.a_is_input();
        let agree = if reads_psg && (function == Read || ours.psg_function() == Read) {
            same_operation && ours.keyboard_line() == theirs.keyboard_line()
        } else if function == Write || ours.psg_function() == Write {
            same_operation && ours.psg_data() == theirs.psg_data()
        } else {
            true
        };
        if agree {
            return Ok(());
        }
        let message = "this relies on a write to the PPI's control port clearing its other ports, which a Plus does not do; \
                       write 0 to port &F6 first, and set port A's direction before its data";
        found(FaultKind::FailsOnPlus, message)
    }
}
