//! Where the objects are kept: the records, the engine's columns beside them, and the lists.
//!
//! The table is a static, so every address here is a constant to the back end. A slot is on exactly
//! one list, its class's free list or the active list, and one column holds the links of both.

use core::cell::{Cell, UnsafeCell};
use core::mem::{MaybeUninit, transmute};
use core::num::NonZeroU8;

use super::record::{Flags, Record};
use super::{Class, Layout};

/// A slot, counted from 1, so that zeroed memory holds empty lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Slot(NonZeroU8);

impl Slot {
    /// `index` must be below 255.
    pub const fn at(index: u8) -> Self {
        debug_assert!(index < u8::MAX);
        // SAFETY: `slots_before` allows no more than 255 slots, and all indices come from a table.
        Self(unsafe { NonZeroU8::new_unchecked(index + 1) })
    }

    pub const fn index(self) -> usize {
        (self.0.get() - 1) as usize
    }
}

type Link = Cell<Option<Slot>>;

/// The first link of the active list lies just before the column, where slot 0 would be.
#[repr(C)]
struct Links<const SLOTS: usize> {
    first_active: Link,
    next: [Link; SLOTS],
}

pub(crate) struct Control {
    pub last_active: Link,
    /// The object whose program has its record now.
    pub running: Link,
    /// The ends of the list of objects that have survived this pass of the control loop so far.
    pub first_kept: Link,
    pub last_kept: Link,
    pub taken: Cell<bool>,
}

/// Counts the times that a table is cleared. Clearing only writes to it, and it is a static of its
/// own, so a program that never asks is spared it.
pub struct Clearings {
    is_behind: Cell<bool>,
    count: Cell<u16>,
}

// SAFETY: as for `Storage`.
unsafe impl Sync for Clearings {}

impl Clearings {
    /// None.
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self {
            is_behind: Cell::new(false),
            count: Cell::new(0),
        }
    }

    /// A number that differs from the last one given if the table has been cleared since.
    pub(crate) fn count(&self) -> u16 {
        if self.is_behind.take() {
            self.count.update(|count| count.wrapping_add(1));
        }
        self.count.get()
    }
}

/// The static that [`objects!`](crate::objects) declares.
#[repr(C)]
pub struct Storage<G, const SLOTS: usize, const CLASSES: usize> {
    records: UnsafeCell<[Record; SLOTS]>,
    links: Links<SLOTS>,
    kinds: [Cell<u8>; SLOTS],
    generations: [Cell<u16>; SLOTS],
    first_free: [Link; CLASSES],
    control: Control,
    game: UnsafeCell<MaybeUninit<G>>,
}

// SAFETY: it is reached only through the one `Objects`, which cannot leave its thread or enter the
// interrupt.
unsafe impl<G, const SLOTS: usize, const CLASSES: usize> Sync for Storage<G, SLOTS, CLASSES> {}

impl<G, const SLOTS: usize, const CLASSES: usize> Storage<G, SLOTS, CLASSES> {
    /// All zeros, so it costs nothing to load.
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self {
            records: UnsafeCell::new([Record::FREE; SLOTS]),
            links: Links {
                first_active: Cell::new(None),
                next: [const { Cell::new(None) }; SLOTS],
            },
            kinds: [const { Cell::new(0) }; SLOTS],
            generations: [const { Cell::new(0) }; SLOTS],
            first_free: [const { Cell::new(None) }; CLASSES],
            control: Control {
                last_active: Cell::new(None),
                running: Cell::new(None),
                first_kept: Cell::new(None),
                last_kept: Cell::new(None),
                taken: Cell::new(false),
            },
            game: UnsafeCell::new(MaybeUninit::zeroed()),
        }
    }

    /// Its parts, with the sizes left behind.
    pub fn table(&'static self) -> Table<G> {
        Table {
            records: self.records.get().cast(),
            links: (&raw const self.links).cast(),
            kinds: self.kinds.as_ptr(),
            generations: self.generations.as_ptr(),
            first_free: self.first_free.as_ptr(),
            control: &self.control,
            game: self.game.get().cast(),
        }
    }
}

/// The parts of a [`Storage`]. Its methods trust that a `Slot` is one of `G`'s: those from outside,
/// in a handle, go through [`Table::holds`] first.
pub struct Table<G> {
    records: *mut Record,
    links: *const Link,
    kinds: *const Cell<u8>,
    generations: *const Cell<u16>,
    first_free: *const Link,
    pub(crate) control: &'static Control,
    pub(crate) game: *mut G,
}

impl<G: Layout> Table<G> {
    pub(crate) fn holds(&self, slot: Slot) -> bool {
        usize::from(slot.0.get()) <= G::SLOTS
    }

    pub(crate) fn record(&self, slot: Slot) -> *mut Record {
        debug_assert!(self.holds(slot));
        let offset = if size_of::<Record>() * G::SLOTS <= 256 {
            ((slot.index() as u8).wrapping_mul(size_of::<Record>() as u8)).into()
        } else {
            slot.index() * size_of::<Record>()
        };
        // SAFETY: the slot is one of this table's.
        unsafe { self.records.byte_add(offset) }
    }

    /// The slot of one of this table's records.
    pub(crate) fn slot_of(&self, record: *const Record) -> Slot {
        Slot::at(self.index_of(record) as u8)
    }

    pub(crate) fn index_of(&self, record: *const Record) -> usize {
        record.addr().wrapping_sub(self.records.addr()) / size_of::<Record>()
    }

    /// The flags of a slot, or `None` for the running one, whose record is lent out.
    pub(crate) fn flags(&self, slot: Slot) -> Option<Flags> {
        // SAFETY: callers hold the `World`, and only the running record is lent apart from that.
        (!self.is_running(slot)).then(|| unsafe { (*self.record(slot)).head.flags })
    }

    pub(crate) fn is_running(&self, slot: Slot) -> bool {
        self.control.running.get() == Some(slot)
    }

    /// The link that follows `slot`, or with `None` the active list's first.
    pub(crate) fn link_after(&self, slot: Option<Slot>) -> &'static Link {
        // SAFETY: `None` is 0, and there is a link for each slot after the one for that.
        unsafe { &*self.links.add(transmute::<Option<Slot>, u8>(slot).into()) }
    }

    pub(crate) fn kind(&self, slot: Slot) -> &'static Cell<u8> {
        // SAFETY: the slot is one of this table's.
        unsafe { &*self.kinds.add(slot.index()) }
    }

    pub(crate) fn generation(&self, slot: Slot) -> &'static Cell<u16> {
        // SAFETY: the slot is one of this table's.
        unsafe { &*self.generations.add(slot.index()) }
    }

    pub(crate) fn first_free(&self, class: u8) -> &'static Link {
        debug_assert!(usize::from(class) < G::CLASS_SIZES.len());
        // SAFETY: the class is one of this table's.
        unsafe { &*self.first_free.add(class.into()) }
    }
}

/// Moves a slot from `C`'s free list to the end of the active list.
pub(crate) fn claim<C: Class>() -> Option<Slot> {
    claim_from::<C::Game>(C::ID)
}

fn claim_from<G: Layout>(class: u8) -> Option<Slot> {
    let table = G::table();
    let slot = table.first_free(class).get()?;
    table
        .first_free(class)
        .set(table.link_after(Some(slot)).take());
    table
        .link_after(table.control.last_active.replace(Some(slot)))
        .set(Some(slot));
    Some(slot)
}

/// Takes the running slot off the control loop's list and frees it. Gives the slot after it.
pub(crate) fn drop_running<G: Layout>() -> Option<Slot> {
    let table = G::table();
    let next = release::<G>(table.control.running.get()?);
    match table.control.last_kept.get() {
        None => table.control.first_kept.set(next),
        last => table.link_after(last).set(next),
    }
    next
}

/// Puts `slot` on its class's free list, and gives what followed it.
fn release<G: Layout>(slot: Slot) -> Option<Slot> {
    let table = G::table();
    let free = table.first_free(class_of::<G>(slot));
    table
        .link_after(Some(slot))
        .replace(free.replace(Some(slot)))
}

fn class_of<G: Layout>(slot: Slot) -> u8 {
    let (mut class, mut end) = (0, 0);
    for &size in &G::CLASS_SIZES[..G::CLASS_SIZES.len() - 1] {
        end += size;
        class += u8::from(slot.0.get() > end);
    }
    class
}

/// Frees every slot. No record may be lent out.
pub(crate) fn release_all<G: Layout>() {
    let table = G::table();
    G::clearings().is_behind.set(true);
    for class in 0..G::CLASS_SIZES.len() as u8 {
        table.first_free(class).set(None);
    }
    // Backwards, so that each class hands its slots out in order.
    for slot in (0..G::SLOTS as u8).rev().map(Slot::at) {
        // SAFETY: the caller's promise.
        unsafe { (*table.record(slot)).head.delete() };
        release::<G>(slot);
    }
    table.link_after(None).set(None);
    table.control.last_active.set(None);
}
