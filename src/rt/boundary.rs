//! The boundary between the heap and a stack that recursion makes grow.
//!
//! The back end puts a check of SP in each cycle of calls, and defines the names below. The heap's
//! top stays a margin under SP, both at each check and whenever the top rises. The margin is the
//! most that the stack can grow between two checks. Without recursion none of this is in the program.

use crate::z80_asm;

unsafe extern "C" {
    /// Whether the main program has a cycle of calls. The back end turns this into a constant.
    safe static __recurses: u8;
    /// Its address is the margin.
    static __heap_margin: u8;
    static __main_stack_top: u8;
    /// Minus the sum of the heap's top and the margin, which the checks add to SP.
    static mut __heap_guard: usize;
    /// The main program's SP when it last passed a check or made the heap grow.
    static mut __last_check: usize;
}

/// The heap's neighbour. It is used only while the handler is held.
pub struct Stack;

impl Stack {
    fn guard_for(top: usize) -> usize {
        top.wrapping_add((&raw const __heap_margin).addr())
            .wrapping_neg()
    }
}

impl super::heap::Neighbour for Stack {
    fn moves() -> bool {
        __recurses != 0
    }

    fn take_up_to(top: usize) -> bool {
        let guard = Self::guard_for(top);
        // SAFETY: interrupts are off, and the checks read and write each word in one instruction.
        unsafe {
            if guard >= (&raw const __heap_guard).read_volatile() {
                return true;
            }
            let sp: usize;
            z80_asm!("ld hl,0", "add hl,sp", out("hl") sp, options(nomem, nostack));
            // In the interrupt, the main program's SP may be pointing at a sprite.
            if sp <= (&raw const __main_stack_top).addr() {
                (&raw mut __last_check).write_volatile(sp);
            }
            let has_room = (&raw const __last_check)
                .read_volatile()
                .overflowing_add(guard)
                .1;
            if has_room {
                (&raw mut __heap_guard).write_volatile(guard);
            }
            has_room
        }
    }

    fn give_down_to(top: usize) {
        // SAFETY: as above.
        unsafe { (&raw mut __heap_guard).write_volatile(Self::guard_for(top)) };
    }

    fn heap_end() -> usize {
        unsafe extern "C" {
            static __heap_end: u8;
        }
        (&raw const __heap_end).addr() & !(super::heap::GRAIN - 1)
    }
}
