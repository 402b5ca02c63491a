//! What a behaviour can reach: the game's data and the other objects.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut, Index, IndexMut};

use super::record::{Flags, Program, Record};
use super::table::{self, Slot};
use super::{Behaviour, Class, Handle, Kind, Layout, Object, View};

/// The objects, and by dereferencing the game's data `G`.
///
/// During an object's update, the world acts as if that object were not in it: no handle, search or
/// count finds it. The world takes no bytes, since all that it stands for is in a static.
pub struct World<G: Layout>(PhantomData<*mut G>);

impl<G: Layout> World<G> {
    /// # Safety
    /// The table must be set up, and any other `World<G>` stay unused while this one lives.
    pub(super) const unsafe fn conjure() -> Self {
        Self(PhantomData)
    }

    /// Adds an object and runs its [`init`](Behaviour::init), in constant time. Gives `None` if its
    /// class is full.
    ///
    /// One that is spawned during the control loop has its first update in the next pass.
    pub fn spawn<B: Behaviour<Game = G>>(&mut self, state: B, x: i16, y: i16) -> Option<Handle<B>> {
        let slot = table::claim::<B::Class>()?;
        self.fill(slot, state, x, y);
        Some(Handle::to::<G>(slot))
    }

    /// False only if that is the number of a class that is full.
    pub(crate) fn may_have_room(&self, class: u8) -> bool {
        usize::from(class) >= G::CLASS_SIZES.len() || G::table().first_free(class).get().is_some()
    }

    /// Puts a new object in the slot and at the position of an old one: an explosion for an enemy,
    /// say. Gives `None` if the handle is stale, or names an object of another class.
    pub fn replace<B: Behaviour<Game = G>>(
        &mut self,
        old: Handle<impl View<G>>,
        state: B,
    ) -> Option<Handle<B>> {
        let &Object { x, y, .. } = self.get(old)?;
        let in_class = (old.slot() as u8).wrapping_sub(B::Class::START) < B::Class::SLOTS;
        in_class.then(|| {
            self.fill(old.slot, state, x, y);
            Handle::to::<G>(old.slot)
        })
    }

    fn fill<B: Behaviour<Game = G>>(&mut self, slot: Slot, state: B, x: i16, y: i16) {
        // SAFETY: the slot is not the running one, `self` is borrowed, and `B` fits the record.
        unsafe {
            let object = begin_use::<G>(slot, B::ID, program::<B>, x, y).cast::<Object<B>>();
            (&raw mut (*object).state).write(state);
            B::init(&mut *object, self);
        }
    }

    /// The object, unless the handle is stale.
    pub fn get<S: View<G>>(&self, handle: Handle<S>) -> Option<&Object<S>> {
        // SAFETY: it is live, of that kind and not running, and `self` is borrowed.
        find::<G, S>(handle).map(|object| unsafe { &*object })
    }

    /// The object to change, unless the handle is stale.
    pub fn get_mut<S: View<G>>(&mut self, handle: Handle<S>) -> Option<&mut Object<S>> {
        // SAFETY: as in `get`.
        find::<G, S>(handle).map(|object| unsafe { &mut *object })
    }

    /// [Deletes](Object::delete) the object, unless the handle is stale.
    pub fn delete(&mut self, handle: Handle<impl View<G>>) {
        if let Some(object) = self.get_mut(handle) {
            object.delete();
        }
    }

    /// The handle with its kind, if the object is a `K`.
    pub fn downcast<K: Kind<Game = G>>(&self, handle: Handle) -> Option<Handle<K>> {
        find::<G, K>(handle.cast()).map(|_| handle.cast())
    }

    /// The slot of an object of any kind that this world has lent, which indexes a column.
    pub fn slot_of(&self, object: &Object) -> usize {
        G::table().index_of((&raw const *object).cast())
    }

    /// The objects of a class, in the order of their slots.
    pub fn iter<C: Class<Game = G>>(&self, _class: C) -> impl Iterator<Item = &Object> {
        // SAFETY: it is not running, and `self` is borrowed.
        live_slots::<C>().map(|slot| unsafe { &(*G::table().record(slot)).head })
    }

    /// The class's object in the lowest slot: the way to find the hero.
    pub fn first<C: Class<Game = G>>(&self, class: C) -> Option<&Object> {
        self.iter(class).next()
    }

    /// How many objects a class has.
    pub fn count<C: Class<Game = G>>(&self, class: C) -> u8 {
        self.iter(class).fold(0, |count, _| count + 1)
    }

    /// Calls `visit` for each object of a class, in the order of their slots. It may spawn and
    /// delete: each slot is judged as its turn comes.
    pub fn for_each<C: Class<Game = G>>(
        &mut self,
        _class: C,
        mut visit: impl FnMut(&mut Self, Handle),
    ) {
        for slot in live_slots::<C>() {
            visit(self, Handle::to::<G>(slot));
        }
    }
}

fn live_slots<C: Class>() -> impl Iterator<Item = Slot> {
    let is_live = |slot: &Slot| C::Game::table().flags(*slot).is_some_and(Flags::is_live);
    (C::START..C::START + C::SLOTS)
        .map(Slot::at)
        .filter(is_live)
}

/// The part of spawning that all kinds share: all of the record but the state.
///
/// # Safety
/// The record must not be lent out, and the caller must give it a state that suits `program`.
unsafe fn begin_use<G: Layout>(
    slot: Slot,
    kind: u8,
    program: Program,
    x: i16,
    y: i16,
) -> *mut Record {
    let table = G::table();
    let record = table.record(slot);
    // SAFETY: the caller's promise.
    unsafe {
        (*record).head = Object::new((), x, y);
        (*record).program = MaybeUninit::new(program);
    }
    table.kind(slot).set(kind);
    table.generation(slot).update(|uses| uses.wrapping_add(1));
    record
}

fn find<G: Layout, S: View<G>>(handle: Handle<S>) -> Option<*mut Object<S>> {
    let record = find_record::<G>(handle.slot, handle.generation);
    let is_kind = |kind| G::table().kind(handle.slot).get() == kind;
    (!record.is_null() && S::KIND.is_none_or(is_kind)).then_some(record.cast())
}

/// Null for a stale handle, and for the running object.
fn find_record<G: Layout>(slot: Slot, generation: u16) -> *mut Record {
    let table = G::table();
    if table.holds(slot)
        && table.generation(slot).get() == generation
        && table.flags(slot).is_some_and(Flags::is_live)
    {
        table.record(slot)
    } else {
        core::ptr::null_mut()
    }
}

/// What a record's program points at.
///
/// # Safety
/// `record` must hold a `B` and be marked as running, and the caller must hold the `Objects`.
unsafe fn program<B: Behaviour>(record: &mut Record) -> Flags {
    let object = (&raw mut *record).cast::<Object<B>>();
    // SAFETY: the caller's promise; the world keeps away from the running record.
    let (me, mut world) = unsafe { (&mut *object, World::conjure()) };
    B::update(me, &mut world);
    me.flags
}

impl<G: Layout> Deref for World<G> {
    type Target = G;

    fn deref(&self) -> &G {
        // SAFETY: `Objects::new` stored it, and it is lent only through the world.
        unsafe { &*G::table().game }
    }
}

impl<G: Layout> DerefMut for World<G> {
    fn deref_mut(&mut self) -> &mut G {
        // SAFETY: as in `deref`.
        unsafe { &mut *G::table().game }
    }
}

/// Panics if the handle is stale.
impl<G: Layout, S: View<G>> Index<Handle<S>> for World<G> {
    type Output = Object<S>;

    fn index(&self, handle: Handle<S>) -> &Object<S> {
        self.get(handle)
            .expect("the handle is stale, or names the running object")
    }
}

impl<G: Layout, S: View<G>> IndexMut<Handle<S>> for World<G> {
    fn index_mut(&mut self, handle: Handle<S>) -> &mut Object<S> {
        self.get_mut(handle)
            .expect("the handle is stale, or names the running object")
    }
}
