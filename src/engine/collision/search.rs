//! Finding the objects of a class that a collider overlaps. Only those that pass the
//! [`Sieve`] get the exact test, with 16-bit positions and their own kind's collider.

use core::marker::PhantomData;

use super::Collider;
use super::sieve::{Run, Sieve};
use crate::debug;
use crate::engine::objects::record::Record;
use crate::engine::objects::table::Slot;
use crate::engine::{Behaviour, Class, Flag, Handle, Layout, Object, Objects, World};

struct Classes<A, B>(PhantomData<(A, B)>);

impl<A: Class, B: Class> Sieve for Classes<A, B> {
    const OWN: &[Collider] = A::COLLIDERS;
    const OTHERS: &[Collider] = B::COLLIDERS;
}

/// The collider or the zone of a kind, against a class.
struct KindAndClass<B, C, const ZONE: bool>(PhantomData<(B, C)>);

impl<B: Behaviour, C: Class, const ZONE: bool> Sieve for KindAndClass<B, C, ZONE> {
    const OWN: &[Collider] = &[if ZONE { B::ZONE } else { B::COLLIDER }];
    const OTHERS: &[Collider] = C::COLLIDERS;
}

/// The exact test of `own`, at the position of `me`, against another object.
///
/// # Safety
/// `me` must be an object, and `record` one of `G`'s that is not lent out for writing.
unsafe fn confirm<G: Layout, S: Sieve>(
    own: &Collider,
    me: *const Record,
    record: *const Record,
) -> bool {
    // SAFETY: the caller's promise.
    unsafe {
        if S::HAS_SHAPES {
            overlaps::<G, true>(own, me, record)
        } else {
            overlaps::<G, false>(own, me, record)
        }
    }
}

/// # Safety
/// As for [`confirm`].
unsafe fn overlaps<G: Layout, const SHAPES: bool>(
    own: &Collider,
    me: *const Record,
    record: *const Record,
) -> bool {
    // SAFETY: the caller's promise.
    let (at, other) = unsafe { (((*me).head.x, (*me).head.y), &(*record).head) };
    can_collide(other)
        && me != record
        && own.overlaps_at::<SHAPES>(at, collider_of::<G>(record), (other.x, other.y))
}

fn can_collide<S>(object: &Object<S>) -> bool {
    object.flags.is_live_and_not(Flag::Dying)
}

fn collider_of<G: Layout>(record: *const Record) -> &'static Collider {
    let table = G::table();
    let kind = table.kind(table.slot_of(record)).get();
    // SAFETY: the column holds only 0 and the ids of this game's kinds.
    unsafe { G::COLLIDERS.get_unchecked(usize::from(kind)) }
}

fn handle_of<G: Layout>(record: *const Record) -> Handle {
    Handle::to::<G>(G::table().slot_of(record))
}

fn records_of<C: Class>() -> Run {
    Run {
        first: C::Game::table().record(Slot::at(C::START)),
        count: C::SLOTS,
    }
}

impl<G: Layout> Objects<G> {
    /// Calls `hit` for each object of class `A` with each of class `B` that it overlaps, in the order
    /// of their slots. Within one class, each pair comes once. Dying objects are left out.
    ///
    /// `hit` may change anything, and each pair is judged as its turn comes: a bullet that is deleted
    /// at its first hit has no second.
    pub fn collide<A: Class<Game = G>, B: Class<Game = G>>(
        &mut self,
        _a: A,
        _b: B,
        mut hit: impl FnMut(&mut World<G>, Handle, Handle),
    ) {
        let mut own = records_of::<A>();
        while own.count != 0 {
            let a = own.first;
            own = own.without_first();
            let others = if A::ID == B::ID {
                own
            } else {
                records_of::<B>()
            };
            // SAFETY: no program is running, since `self` is borrowed.
            let others = unsafe { candidates::<A, B>(a, others) };
            if others.count != 0 {
                self.try_each::<A, B>(a, others, &mut hit);
            }
        }
    }

    /// The rare part of `collide`, kept apart so that the common one has the registers to itself.
    #[inline(never)] // It seldom runs, and would crowd the registers of the caller's loop.
    fn try_each<A: Class<Game = G>, B: Class<Game = G>>(
        &mut self,
        a: *const Record,
        mut others: Run,
        hit: &mut impl FnMut(&mut World<G>, Handle, Handle),
    ) {
        while others.count != 0 {
            let b = others.first;
            // SAFETY: no program is running, and `hit` can keep no reference from one call to the next.
            unsafe {
                if confirm::<G, Classes<A, B>>(collider_of::<G>(a), a, b) {
                    hit(self, handle_of::<G>(a), handle_of::<G>(b));
                }
                others = candidates::<A, B>(a, others.without_first());
            }
        }
    }
}

/// The rest of `others`, from the first that `a` may hit.
///
/// # Safety
/// All must be records of the game's, with none lent out for writing.
unsafe fn candidates<A: Class, B: Class>(a: *const Record, others: Run) -> Run {
    // SAFETY: the caller's promise.
    unsafe {
        let a = &(*a).head;
        if can_collide(a) {
            Classes::<A, B>::skip_misses(a.x, a.y, others)
        } else {
            Run { count: 0, ..others }
        }
    }
}

impl<G: Layout> World<G> {
    /// The first other object of a class that `me` overlaps. Dying objects are left out.
    pub fn first_hit<B: Behaviour<Game = G>, C: Class<Game = G>>(
        &self,
        me: &Object<B>,
        _class: C,
    ) -> Option<Handle> {
        if const { B::COLLIDER.bounds.is_empty() } {
            debug::misuse!(
                "this kind has no COLLIDER, so it hits nothing; give it one, or in Tiled a shape in the collision editor"
            );
        }
        can_collide(me).then(|| self.search::<B, C, false>(me))?
    }

    /// The first other object of a class that overlaps `me`'s [zone](Behaviour::ZONE). Dying objects
    /// are not found.
    pub fn first_in_zone<B: Behaviour<Game = G>, C: Class<Game = G>>(
        &self,
        me: &Object<B>,
        _class: C,
    ) -> Option<Handle> {
        if const { B::ZONE.bounds.is_empty() } {
            debug::misuse!(
                "this kind has no ZONE, so it finds nothing; give it one, or in Tiled a shape named zone in the collision editor"
            );
        }
        self.search::<B, C, true>(me)
    }

    fn search<B: Behaviour, C: Class<Game = G>, const ZONE: bool>(
        &self,
        me: &Object<B>,
    ) -> Option<Handle> {
        let collider = &KindAndClass::<B, C, ZONE>::OWN[0];
        let mut run = records_of::<C>();
        // The running record is lent out, so the search goes up to it and then on from after it.
        let running = G::table().control.running.get();
        let before = running.map_or(u8::MAX, |slot| (slot.index() as u8).wrapping_sub(C::START));
        let mut after = 0;
        if before < C::SLOTS {
            (run.count, after) = (before, C::SLOTS - before - 1);
        }
        loop {
            // SAFETY: `self` is borrowed, and the running record is not among these.
            unsafe {
                run = KindAndClass::<B, C, ZONE>::skip_misses(me.x, me.y, run);
                if run.count != 0 {
                    let me = (&raw const *me).cast();
                    if confirm::<G, KindAndClass<B, C, ZONE>>(collider, me, run.first) {
                        return Some(handle_of::<G>(run.first));
                    }
                    run = run.without_first();
                    continue;
                }
            }
            if after == 0 {
                return None;
            }
            run.first = records_of::<C>()
                .first
                .wrapping_add((C::SLOTS - after).into());
            run.count = core::mem::take(&mut after);
        }
    }
}
