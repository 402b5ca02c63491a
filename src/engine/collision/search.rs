//! Finding the objects of a class that a collider overlaps.
//!
//! Nearly every test is a miss, so misses are made cheap. The box round all of a class's colliders
//! is a constant, and with it the low bytes of `y` and `x` alone rule most records out. Only the
//! rest get the exact test, with 16-bit positions and their own kind's collider.

use super::Collider;
use super::collider::{Bounds, Span};
use crate::engine::objects::record::Record;
use crate::engine::objects::table::Slot;
use crate::engine::{Behaviour, Class, Flag, Handle, Layout, Object, Objects, World};

/// The offsets, modulo 256, at which two spans may overlap: `first` and the `more` after it.
#[derive(Clone, Copy)]
struct Window {
    first: u8,
    more: u8,
}

impl Window {
    const fn new(own: Span, other: Span) -> Self {
        let first = own.start as i16 - other.end as i16 + 1;
        let more = own.end as i16 - other.start as i16 - 1 - first;
        Self {
            first: first as u8,
            more: if more > 255 { 255 } else { more as u8 },
        }
    }
}

/// What is known at build time about testing some colliders against a class's.
#[derive(Clone, Copy)]
struct Sieve {
    x: Window,
    y: Window,
    has_shapes: bool,
}

impl Sieve {
    const fn new(own: &[Collider], others: &[Collider]) -> Self {
        let (own, own_shapes) = summary(own);
        let (others, other_shapes) = summary(others);
        Self {
            x: Window::new(own.x, others.x),
            y: Window::new(own.y, others.y),
            has_shapes: own_shapes || other_shapes,
        }
    }

    /// The first record from `from` to before `end` that may overlap something at `x`, `y`.
    ///
    /// # Safety
    /// The records must be of one table, and none be lent out for writing.
    #[inline(always)]
    unsafe fn next(
        self,
        (x, y): (i16, i16),
        mut from: *const Record,
        end: *const Record,
    ) -> Option<*const Record> {
        let left = (x as u8).wrapping_add(self.x.first);
        let top = (y as u8).wrapping_add(self.y.first);
        while from != end {
            // SAFETY: the caller's promise. A free record still has a position.
            let object = unsafe { &(*from).head };
            if (object.y as u8).wrapping_sub(top) <= self.y.more
                && (object.x as u8).wrapping_sub(left) <= self.x.more
            {
                return Some(from);
            }
            // SAFETY: at most `end`.
            from = unsafe { from.add(1) };
        }
        None
    }

    /// The exact test of `own` at `at` against the object in `record`.
    ///
    /// # Safety
    /// The record must be one of `G`'s, and not be lent out for writing.
    #[inline(always)]
    unsafe fn confirm<G: Layout>(
        self,
        own: &Collider,
        at: (i16, i16),
        record: *const Record,
    ) -> bool {
        // SAFETY: the caller's promise.
        unsafe {
            if self.has_shapes {
                overlaps::<G, true>(own, at, record)
            } else {
                overlaps::<G, false>(own, at, record)
            }
        }
    }
}

/// The box round all of `colliders`, and whether any is more than a box.
const fn summary(mut colliders: &[Collider]) -> (Bounds, bool) {
    let (mut bounds, mut has_shapes) = (Bounds::EMPTY, false);
    while let [collider, rest @ ..] = colliders {
        bounds = bounds.union(collider.bounds);
        has_shapes |= !collider.shapes.is_empty();
        colliders = rest;
    }
    (bounds, has_shapes)
}

/// # Safety
/// As for [`Sieve::confirm`].
#[inline(never)]
unsafe fn overlaps<G: Layout, const SHAPES: bool>(
    own: &Collider,
    at: (i16, i16),
    record: *const Record,
) -> bool {
    // SAFETY: the caller's promise.
    let other = unsafe { &(*record).head };
    can_collide(other)
        && own.overlaps_at::<SHAPES>(at, collider_of::<G>(record), (other.x, other.y))
}

#[inline(always)]
fn can_collide<S>(object: &Object<S>) -> bool {
    object.flags.is_live_and_not(Flag::Dying)
}

#[inline(never)]
fn collider_of<G: Layout>(record: *const Record) -> &'static Collider {
    let table = G::table();
    let kind = table.kind(table.slot_of(record)).get();
    // SAFETY: the column holds only 0 and the ids of this game's kinds.
    unsafe { G::COLLIDERS.get_unchecked(usize::from(kind)) }
}

#[inline(always)]
fn handle_of<G: Layout>(record: *const Record) -> Handle {
    Handle::to::<G>(G::table().slot_of(record))
}

/// A class's first record, and the place after its last.
#[inline(always)]
fn records_of<C: Class>() -> (*const Record, *const Record) {
    let first = C::Game::table().record(Slot::at(C::START)).cast_const();
    (first, first.wrapping_add(C::SLOTS.into()))
}

impl<G: Layout> Objects<G> {
    /// Calls `hit` for each object of class `A` with each of class `B` that it overlaps, in the order
    /// of their slots. Within one class, each pair comes once. Dying objects are left out.
    ///
    /// `hit` may change anything, and each pair is judged as its turn comes: a bullet that is deleted
    /// at its first hit has no second.
    #[inline(always)]
    pub fn collide<A: Class<Game = G>, B: Class<Game = G>>(
        &mut self,
        _a: A,
        _b: B,
        mut hit: impl FnMut(&mut World<G>, Handle, Handle),
    ) {
        let sieve = const { Sieve::new(A::COLLIDERS, B::COLLIDERS) };
        let (mut a, end_of_a) = records_of::<A>();
        let (first_b, end_of_b) = records_of::<B>();
        while a != end_of_a {
            let mut from = if A::ID == B::ID {
                a.wrapping_add(1)
            } else {
                first_b
            };
            // SAFETY: no program is running, and `hit` can keep no reference from one call to the next.
            unsafe {
                while can_collide(&(*a).head) {
                    let at = ((*a).head.x, (*a).head.y);
                    let Some(b) = sieve.next(at, from, end_of_b) else {
                        break;
                    };
                    if sieve.confirm::<G>(collider_of::<G>(a), at, b) {
                        hit(self, handle_of::<G>(a), handle_of::<G>(b));
                    }
                    from = b.add(1);
                }
            }
            a = a.wrapping_add(1);
        }
    }
}

impl<G: Layout> World<G> {
    /// The first other object of a class that `me` overlaps. Dying objects are left out.
    #[inline]
    pub fn first_hit<B: Behaviour<Game = G>, C: Class<Game = G>>(
        &self,
        me: &Object<B>,
        _class: C,
    ) -> Option<Handle> {
        let sieve = const { Sieve::new(&[B::COLLIDER], C::COLLIDERS) };
        can_collide(me).then(|| self.search::<B, C>(sieve, me, const { &B::COLLIDER }))?
    }

    /// The first other object of a class that overlaps `me`'s [zone](Behaviour::ZONE). Dying objects
    /// are not found.
    #[inline]
    pub fn first_in_zone<B: Behaviour<Game = G>, C: Class<Game = G>>(
        &self,
        me: &Object<B>,
        _class: C,
    ) -> Option<Handle> {
        let sieve = const { Sieve::new(&[B::ZONE], C::COLLIDERS) };
        self.search::<B, C>(sieve, me, const { &B::ZONE })
    }

    #[inline(always)]
    fn search<B: Behaviour, C: Class<Game = G>>(
        &self,
        sieve: Sieve,
        me: &Object<B>,
        collider: &Collider,
    ) -> Option<Handle> {
        let table = G::table();
        let (mut from, end) = records_of::<C>();
        // The running record is lent out, so the search goes up to it and then on from after it.
        let running = table.control.running.get();
        let running = running.filter(|slot| (slot.index() as u8).wrapping_sub(C::START) < C::SLOTS);
        let mut stop = running.map_or(end, |slot| table.record(slot).cast_const());
        let at = (me.x, me.y);
        loop {
            // SAFETY: `self` is borrowed, and the running record is not among these.
            while let Some(other) = unsafe { sieve.next(at, from, stop) } {
                let is_me = other.addr() == (&raw const *me).addr();
                // SAFETY: likewise.
                if !is_me && unsafe { sieve.confirm::<G>(collider, at, other) } {
                    return Some(handle_of::<G>(other));
                }
                from = other.wrapping_add(1);
            }
            if stop == end {
                return None;
            }
            (from, stop) = (stop.wrapping_add(1), end);
        }
    }
}
