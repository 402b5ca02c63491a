//! The owner of the table, and the control loop.

use core::ops::{Deref, DerefMut};

use super::table;
use super::{Flag, Layout, Object, World};
use crate::interrupt;

/// The one owner of a game's objects. It dereferences to the [`World`], and adds the walks over all
/// objects, which a behaviour may not start.
pub struct Objects<G: Layout>(World<G>);

impl<G: Layout> Drop for Objects<G> {
    fn drop(&mut self) {
        let table = G::table();
        // SAFETY: `new` wrote it, and nothing reaches it until `new` writes it again.
        unsafe { table.game.drop_in_place() };
        // On the host, a panic in a behaviour unwinds past the end of `update`.
        table.control.running.set(None);
        interrupt::without_handler(|| table.control.taken.set(false));
    }
}

impl<G: Layout> Objects<G> {
    /// An empty table, with `game` as the data that behaviours share.
    ///
    /// # Panics
    /// If there already is one for this `G`.
    pub fn new(game: G) -> Self {
        let table = G::table();
        let taken = interrupt::without_handler(|| table.control.taken.replace(true));
        assert!(
            !taken,
            "a game has one `Objects` at a time; drop the old one first, or `clear` it and use it again"
        );
        // SAFETY: this is the only owner.
        let mut objects = unsafe {
            table.game.write(game);
            Self(World::conjure())
        };
        objects.clear();
        objects
    }

    /// Deletes every object, and frees the slots at once. The game's data stays.
    pub fn clear(&mut self) {
        table::release_all::<G>();
    }

    /// A number that changes whenever the table is cleared.
    pub(crate) fn clearings(&self) -> u16 {
        G::clearings().count()
    }

    /// The control loop: runs each object's program once, oldest object first.
    pub fn update(&mut self) {
        let table = G::table();
        let control = table.control;
        // The walk takes the whole list, so whatever is spawned meanwhile starts a new one.
        let mut next = table.link_after(None).take();
        control.last_active.set(None);
        control.first_kept.set(next);
        control.last_kept.set(None);
        while let Some(slot) = next {
            control.running.set(next);
            // SAFETY: `self` is borrowed, and a live record has the program that suits its state.
            let survives = unsafe {
                let record = &mut *table.record(slot);
                record.head.flags.is_live() && record.program.assume_init()(record).is_live()
            };
            next = if survives {
                control.last_kept.set(control.running.get());
                table.link_after(control.running.get()).get()
            } else {
                table::drop_running::<G>()
            };
        }
        control.running.set(None);
        if let last @ Some(_) = control.last_kept.get() {
            let spawned = table.link_after(None).replace(control.first_kept.get());
            table.link_after(last).set(spawned);
            if spawned.is_none() {
                control.last_active.set(last);
            }
        }
    }

    /// The objects to draw: all that are not [`Flag::Hidden`], in the order of their slots.
    pub fn visible(&self) -> impl Iterator<Item = &Object> {
        let first = G::table().record(table::Slot::at(0));
        // SAFETY: no program is running, since `self` is borrowed.
        let records = unsafe { core::slice::from_raw_parts(first, G::SLOTS) };
        let objects = records.iter().map(|record| &record.head);
        objects.filter(|object| object.flags.is_live_and_not(Flag::Hidden))
    }
}

impl<G: Layout> Deref for Objects<G> {
    type Target = World<G>;

    fn deref(&self) -> &World<G> {
        &self.0
    }
}

impl<G: Layout> DerefMut for Objects<G> {
    fn deref_mut(&mut self) -> &mut World<G> {
        &mut self.0
    }
}
