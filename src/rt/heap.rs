//! The allocator behind the `alloc` feature: first fit, from a list of free blocks in address order.
//!
//! The heap is all the memory between the variables and the stack. A block in use has no header.

use core::alloc::Layout;
use core::cell::Cell;
use core::ptr::null_mut;

/// The start of a free block.
#[repr(C)]
struct Free {
    next: *mut Free,
    size: usize,
}

/// Every block's address and size are multiples of this, so any gap can hold a [`Free`].
pub(super) const GRAIN: usize = size_of::<Free>();

/// A `Layout`'s size is at most half the address space, so this cannot overflow.
fn whole_grains(layout: Layout) -> usize {
    (layout.size() + GRAIN - 1) & !(GRAIN - 1)
}

/// What lies above the heap, and may spread into the part of it that is above its top. The top is
/// the end of the highest block in use, or of the [`Free`] after that.
pub(super) trait Neighbour {
    /// If not, it is never asked or told anything.
    fn moves() -> bool;
    /// Makes the top at least `top`, unless the neighbour is in the way.
    fn take_up_to(top: usize) -> bool;
    fn give_down_to(top: usize);
    fn heap_end() -> usize;
}

/// The blocks that a search passes between two chances for the interrupt.
const BLOCKS_AT_A_TIME: u8 = 4;

struct Heap {
    first: Cell<*mut Free>,
    /// The link that a paused search will go on from. It moves back if its block leaves the list.
    bookmark: Cell<*mut *mut Free>,
    /// Whether memory has been freed since a search that may pause began.
    has_gained: Cell<bool>,
}

impl Heap {
    const fn new() -> Self {
        Self {
            first: Cell::new(null_mut()),
            bookmark: Cell::new(null_mut()),
            has_gained: Cell::new(false),
        }
    }

    /// Gives the link to go on from, which is `link` unless the interrupt has used the heap in a `pause`.
    fn pass(
        &self,
        link: *mut *mut Free,
        passed: &mut u8,
        pause: Option<&impl Fn()>,
    ) -> *mut *mut Free {
        *passed = passed.wrapping_add(1);
        match pause {
            Some(pause) if passed.is_multiple_of(BLOCKS_AT_A_TIME) => {
                self.bookmark.set(link);
                pause();
                self.bookmark.get()
            }
            _ => link,
        }
    }

    fn note_removal(&self, block: *mut Free, earlier: *mut *mut Free) {
        if self.bookmark.get() == block.cast() {
            self.bookmark.set(earlier);
        }
    }

    /// Null if no block has room.
    fn take<N: Neighbour>(&self, layout: Layout, mut pause: Option<&impl Fn()>) -> *mut u8 {
        if pause.is_some() {
            self.has_gained.set(false);
        }
        loop {
            let block = self.search::<N>(layout, pause);
            // What is freed in a pause can join the blocks ahead to one that has been passed.
            if !block.is_null() || pause.take().is_none() || !self.has_gained.get() {
                return block;
            }
        }
    }

    fn search<N: Neighbour>(&self, layout: Layout, pause: Option<&impl Fn()>) -> *mut u8 {
        let size = whole_grains(layout);
        let (mut link, mut passed) = (self.first.as_ptr(), 0);
        // SAFETY: the list holds only blocks that `give` was given, and they belong to the heap.
        unsafe {
            while !(*link).is_null() {
                let block = *link;
                let before = block.addr().wrapping_neg() & (layout.align() - 1);
                if let Some(after) = (*block).size.checked_sub(before + size) {
                    let top = block.addr() + before + size + after.min(GRAIN);
                    if N::moves() && !N::take_up_to(top) {
                        break;
                    }
                    let mut next = (*block).next;
                    if after != 0 {
                        let tail = block.byte_add(before + size);
                        tail.write(Free { next, size: after });
                        next = tail;
                    }
                    if before == 0 {
                        *link = next;
                        self.note_removal(block, link);
                    } else {
                        block.write(Free { next, size: before });
                    }
                    return block.byte_add(before).cast();
                }
                link = self.pass(&raw mut (*block).next, &mut passed, pause);
            }
        }
        null_mut()
    }

    /// # Safety
    /// The memory must be whole grains, unused, and not in the heap already.
    unsafe fn give<N: Neighbour>(&self, block: *mut Free, size: usize, pause: Option<&impl Fn()>) {
        let (mut link, mut passed) = (self.first.as_ptr(), 0);
        // SAFETY: the caller's promise, and as in `take`. A link is the start of its block.
        unsafe {
            while !(*link).is_null() && *link < block {
                link = self.pass((*link).cast(), &mut passed, pause);
            }
            block.write(Free { next: *link, size });
            self.has_gained.set(true);
            self.join_next(block);
            *link = block;
            let previous: *mut Free = match link == self.first.as_ptr() {
                true => null_mut(),
                false => link.cast(),
            };
            if !previous.is_null() {
                self.join_next(previous);
            }
            if N::moves() {
                let is_joined = !previous.is_null() && (*previous).next != block;
                let whole = if is_joined { previous } else { block };
                if whole.addr() + (*whole).size == N::heap_end() {
                    N::give_down_to(whole.addr() + GRAIN);
                }
            }
        }
    }

    /// # Safety
    /// `block` must be on the list.
    unsafe fn join_next(&self, block: *mut Free) {
        // SAFETY: the caller's promise. No block ends at address 0, so an equal `next` is not null.
        unsafe {
            let next = (*block).next;
            if block.byte_add((*block).size) == next {
                (*block).size += (*next).size;
                (*block).next = (*next).next;
                self.note_removal(next, block.cast());
            }
        }
    }
}

#[cfg(cpc)]
mod global {
    use core::alloc::{GlobalAlloc, Layout};
    use core::cell::Cell;
    use core::ptr::{null_mut, with_exposed_provenance_mut};

    use super::{Free, GRAIN, Heap, Neighbour, whole_grains};
    use crate::interrupt::Hold;
    use crate::rt::boundary::Stack;

    unsafe extern "C" {
        static __heap_start: u8;
    }

    struct Allocator {
        heap: Heap,
        is_ready: Cell<bool>,
    }

    // SAFETY: it is used only while the handler is held, and a search that pauses leaves a bookmark.
    unsafe impl Sync for Allocator {}

    #[global_allocator]
    static ALLOCATOR: Allocator = Allocator {
        heap: Heap::new(),
        is_ready: Cell::new(false),
    };

    // SAFETY: `Heap` hands out blocks that fit the layout and do not overlap.
    unsafe impl GlobalAlloc for Allocator {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let (hold, heap) = (Hold::of_handler(), &self.heap);
            if !self.is_ready.replace(true) {
                let start = (&raw const __heap_start).addr().wrapping_add(GRAIN - 1) & !(GRAIN - 1);
                let end = Stack::heap_end();
                if start < end {
                    if Stack::moves() && !Stack::take_up_to(start + GRAIN) {
                        self.is_ready.set(false);
                        return null_mut();
                    }
                    // SAFETY: the linker script leaves this memory to the heap.
                    unsafe { give(with_exposed_provenance_mut(start), end - start, &hold) };
                }
            }
            heap.take::<Stack>(layout, hold.pauser().as_ref())
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            // SAFETY: the caller returns a block that `alloc` gave.
            unsafe { give(block.cast(), whole_grains(layout), &Hold::of_handler()) }
        }
    }

    /// # Safety
    /// As for [`Heap::give`].
    unsafe fn give(block: *mut Free, size: usize, hold: &Hold) {
        // SAFETY: the caller's promise.
        unsafe {
            ALLOCATOR
                .heap
                .give::<Stack>(block, size, hold.pauser().as_ref())
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{cell::RefCell, vec, vec::Vec};

    use super::*;
    use crate::engine::Random;

    std::thread_local! {
        static TOP: Cell<usize> = const { Cell::new(0) };
        static FLOOR: Cell<usize> = const { Cell::new(0) };
        static END: Cell<usize> = const { Cell::new(0) };
    }

    const NO_PAUSE: Option<&fn()> = None;

    /// A stack that has come down to `FLOOR`.
    struct Stack;

    impl Neighbour for Stack {
        fn moves() -> bool {
            true
        }

        fn take_up_to(top: usize) -> bool {
            let has_room = top <= FLOOR.get();
            TOP.set(TOP.get().max(if has_room { top } else { 0 }));
            has_room
        }

        fn give_down_to(top: usize) {
            TOP.set(top);
        }

        fn heap_end() -> usize {
            END.get()
        }
    }

    /// The model marks each grain as used or not, and takes the first aligned run that is free and
    /// below the stack.
    #[test]
    fn it_places_blocks_as_a_bitmap_does_and_joins_them_again() {
        const GRAINS: usize = 200;
        let mut memory = vec![0u128; GRAINS];
        let base: *mut Free = memory.as_mut_ptr().cast();
        let heap = Heap::new();
        let top_after = |grains: usize| base.wrapping_add(GRAINS.min(grains + 1)).addr();
        END.set(top_after(GRAINS));
        // SAFETY: the vector is whole grains, and outlives the heap.
        unsafe { heap.give::<Stack>(base, GRAINS * GRAIN, NO_PAUSE) };

        let (mut used, mut blocks) = ([false; GRAINS], Vec::new());
        let (mut random, mut refusals) = (Random::new(1), 0);
        for round in 0..20_000 {
            let highest = used.iter().rposition(|&it| it).map_or(0, |at| at + 1);
            assert_eq!(TOP.get(), top_after(highest));
            FLOOR.set(top_after(highest + usize::from(random.byte())));
            if round < 19_000 && random.below(9) < 5 {
                let size = 1 + usize::from(random.byte());
                let layout = Layout::from_size_align(size, 1 << random.below(8)).unwrap();
                let grains = size.div_ceil(GRAIN);
                let expected = (0..=GRAINS - grains).find(|&at| {
                    base.wrapping_add(at).addr().is_multiple_of(layout.align())
                        && !used[at..at + grains].contains(&true)
                        && top_after(at + grains) <= FLOOR.get()
                });
                let block = heap.take::<Stack>(layout, NO_PAUSE);
                assert_eq!(
                    block.cast(),
                    expected.map_or(null_mut(), |at| base.wrapping_add(at))
                );
                if let Some(at) = expected {
                    used[at..at + grains].fill(true);
                    // SAFETY: the block is ours; filling it shows that the heap keeps nothing there.
                    unsafe { block.write_bytes(0xA5, size) };
                    blocks.push((at, grains));
                } else {
                    refusals += 1;
                }
            } else if !blocks.is_empty() {
                let (at, grains) = blocks.swap_remove(random.below(blocks.len() as u8).into());
                used[at..at + grains].fill(false);
                // SAFETY: it came from `take`.
                unsafe { heap.give::<Stack>(base.add(at), grains * GRAIN, NO_PAUSE) };
            }
        }
        assert!(refusals > 100);
        FLOOR.set(END.get());
        assert_eq!(
            heap.take::<Stack>(Layout::array::<Free>(GRAINS).unwrap(), NO_PAUSE),
            base.cast()
        );
    }

    #[test]
    fn a_search_goes_on_whatever_the_interrupt_does_in_its_pauses() {
        const GRAINS: usize = 120;
        let mut memory = vec![0u128; GRAINS];
        let base: *mut Free = memory.as_mut_ptr().cast();
        let heap = Heap::new();
        END.set(base.wrapping_add(GRAINS).addr());
        FLOOR.set(END.get());
        // SAFETY: the vector is whole grains, and outlives the heap.
        unsafe { heap.give::<Stack>(base, GRAINS * GRAIN, NO_PAUSE) };

        let (random, blocks) = (RefCell::new(Random::new(3)), RefCell::new(Vec::new()));
        let act = |pause: Option<&&dyn Fn()>| {
            let [choice, grains] = [GRAINS as u8 / 2, 3].map(|it| random.borrow_mut().below(it));
            if usize::from(choice) < blocks.borrow().len() {
                let (block, grains) = blocks.borrow_mut().swap_remove(choice.into());
                // SAFETY: it came from `take`, and was filled.
                unsafe {
                    let bytes = core::slice::from_raw_parts::<u8>(block, grains * GRAIN);
                    assert!(bytes.iter().all(|&byte| byte == block.addr() as u8 | 1));
                    heap.give::<Stack>(block.cast_mut().cast(), grains * GRAIN, pause);
                }
            } else {
                let grains = 1 + usize::from(grains);
                let block = heap.take::<Stack>(Layout::array::<Free>(grains).unwrap(), pause);
                if !block.is_null() {
                    // SAFETY: the block is ours.
                    unsafe { block.write_bytes(block.addr() as u8 | 1, grains * GRAIN) };
                    blocks.borrow_mut().push((block.cast_const(), grains));
                }
            }
        };
        let moves = Cell::new(0);
        let interrupt: &dyn Fn() = &|| {
            let before = heap.bookmark.get();
            (0..3).for_each(|_| act(None));
            moves.set(moves.get() + u32::from(heap.bookmark.get() != before));
        };
        (0..20_000).for_each(|_| act(Some(&interrupt)));
        assert!(moves.get() > 100);
        for (block, grains) in blocks.take() {
            // SAFETY: it came from `take`.
            unsafe { heap.give::<Stack>(block.cast_mut().cast(), grains * GRAIN, NO_PAUSE) };
        }
        let all = Layout::array::<Free>(GRAINS).unwrap();
        assert_eq!(heap.take::<Stack>(all, NO_PAUSE), base.cast());
    }

    #[test]
    fn a_search_finds_the_room_that_the_interrupt_joins_to_a_block_behind_it() {
        const GRAINS: usize = 100;
        let mut memory = vec![0u128; GRAINS];
        let base: *mut Free = memory.as_mut_ptr().cast();
        let heap = Heap::new();
        END.set(base.wrapping_add(GRAINS).addr());
        FLOOR.set(END.get());
        // SAFETY: the vector outlives the heap, and no grain is given twice.
        let give =
            |at, grains| unsafe { heap.give::<Stack>(base.add(at), grains * GRAIN, NO_PAUSE) };
        // The search pauses at the last small hole, and one grain parts that from all the rest.
        let rest = 2 * usize::from(BLOCKS_AT_A_TIME);
        (0..rest).step_by(2).for_each(|at| give(at, 1));
        give(rest, GRAINS - rest);
        let parting = Cell::new(Some(rest - 1));
        let interrupt = || parting.take().into_iter().for_each(|at| give(at, 1));
        let block = heap.take::<Stack>(Layout::array::<Free>(10).unwrap(), Some(&interrupt));
        assert_eq!(block, base.wrapping_add(rest - 2).cast());
    }
}
