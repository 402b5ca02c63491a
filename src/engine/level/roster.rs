//! What has become of each of a level's objects, for a view that goes any way.

use super::{Area, Placement, Spawn};
use crate::debug;
use crate::engine::{Flag, Handle, Layout, Objects};

/// How far beyond the view objects live, in pixels.
const MARGIN: u8 = 32;
/// However still the view is, each object is looked at as often as if it moved this much.
const LEAST_PACE: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    /// Not yet looked at, or resident and without a slot.
    Due,
    Away,
    Here(Handle),
    Gone,
}

/// What [`Spawner::follow`](super::Spawner::follow) remembers of a level that has up to `N` objects, in 4
/// bytes for each. Each level starts with a [`Roster::NEW`]. It borrows nothing, so it can outlive a pack.
///
/// An object's number is its place in the level's `OBJECTS`.
#[derive(Clone, Debug)]
pub struct Roster<const N: usize> {
    presences: [Presence; N],
    /// Whose turn it is to be looked at.
    next: usize,
    /// Where the view was, unless the next call is to look at all.
    view: Option<Area>,
    /// The table's count of clearings, when the handles were last good.
    clearings: u16,
}

impl<const N: usize> Roster<N> {
    /// Nothing has been spawned or taken.
    pub const NEW: Self = Self {
        presences: [Presence::Due; N],
        next: 0,
        view: None,
        clearings: 0,
    };

    /// Does [`Objects::clear`] for a level that is to go on later: after a lost life, or a visit to another.
    /// What was taken stays gone, and the rest will be spawned anew.
    pub fn clear<G: Layout>(&mut self, objects: &mut Objects<G>) {
        self.notice_clearing(objects);
        for presence in &mut self.presences {
            if matches!(*presence, Presence::Here(object) if objects.get(object).is_none()) {
                *presence = Presence::Gone;
            }
        }
        objects.clear();
        self.start_again(objects.clearings());
    }

    /// Whether the game has deleted or replaced that object.
    ///
    /// # Panics
    /// If `number` is not under `N`, as do the next two.
    pub fn is_gone<G: Layout>(&self, objects: &Objects<G>, number: usize) -> bool {
        match self.presences[number] {
            Presence::Here(object) => {
                objects.get(object).is_none() && objects.clearings() == self.clearings
            }
            presence => presence == Presence::Gone,
        }
    }

    /// Keeps an object from being spawned again: one that a saved game has taken, say.
    pub fn keep_away(&mut self, number: usize) {
        self.presences[number] = Presence::Gone;
    }

    /// Lets an object that is gone be spawned again: a beaten foe after [`clear`](Self::clear), say.
    pub fn bring_back<G: Layout>(&mut self, objects: &Objects<G>, number: usize) {
        if self.is_gone(objects, number) {
            self.presences[number] = Presence::Due;
        }
    }

    pub(super) fn follow<G: Layout, K: Spawn<G>>(
        &mut self,
        objects: &mut Objects<G>,
        placements: &[Placement<K>],
        view: Area,
    ) {
        const { assert!(N < 2048, "a roster holds up to 2,047 objects") };
        assert!(
            placements.len() <= N,
            "the level has more objects than its `Roster`"
        );
        self.notice_clearing(objects);
        let pace = (self.view.replace(view)).map_or(MARGIN, |last| pace(last, view));
        // So each has its turn before the view has crossed the margin.
        let turns = (placements.len() * usize::from(pace)).div_ceil(MARGIN.into());
        let near = surroundings(view, K::LARGEST);
        let mut number = if pace == MARGIN { 0 } else { self.next };
        for _ in 0..turns {
            if number >= placements.len() {
                number = 0;
            }
            let (placement, presence) = (&placements[number], &mut self.presences[number]);
            number += 1;
            let is_near = near.contains(placement.x, placement.y);
            let is_settled = match presence {
                Presence::Away => !is_near,
                Presence::Here(_) => is_near,
                Presence::Gone => true,
                Presence::Due => false,
            };
            if !is_settled && attend(objects, placement, presence, &near, is_near) && pace == MARGIN
            {
                // The slots that a leap has emptied are free in the next pass.
                self.view = None;
            }
        }
        self.next = number;
    }

    /// After [`Objects::clear`], a stale handle no longer shows that its object was taken.
    fn notice_clearing<G: Layout>(&mut self, objects: &Objects<G>) {
        let clearings = objects.clearings();
        if clearings != self.clearings && self.start_again(clearings) {
            debug::misuse!(
                "`objects.clear()` hid from a `Roster` what had been taken; call `roster.clear(objects)` instead, or start with `Roster::NEW`"
            );
        }
    }

    /// Says whether any were spawned.
    fn start_again(&mut self, clearings: u16) -> bool {
        let mut had_any = false;
        for presence in &mut self.presences {
            if let Presence::Here(_) = presence {
                (*presence, had_any) = (Presence::Due, true);
            }
        }
        (self.view, self.clearings) = (None, clearings);
        had_any
    }
}

/// Spawns or removes an object, if that is due. Says whether it removed it.
#[inline(never)] // Most turns need none of it.
fn attend<G: Layout, K: Spawn<G>>(
    objects: &mut Objects<G>,
    placement: &Placement<K>,
    presence: &mut Presence,
    near: &Area,
    is_near: bool,
) -> bool {
    let is_wanted = is_near || placement.kind.is_resident();
    match *presence {
        Presence::Here(object) => match objects.get_mut(object) {
            None => *presence = Presence::Gone,
            Some(object)
                if is_wanted || object.is(Flag::Dying) || near.contains(object.x, object.y) => {}
            Some(object) => {
                object.delete();
                *presence = Presence::Away;
                return true;
            }
        },
        _ if !is_wanted => *presence = Presence::Away,
        _ => {
            if let Some(object) = placement.spawn(objects, (0, 0)) {
                *presence = Presence::Here(object);
            }
        }
    }
    false
}

/// How far the view has moved, up to [`MARGIN`].
fn pace(last: Area, view: Area) -> u8 {
    let moved = last.x.abs_diff(view.x).max(last.y.abs_diff(view.y));
    match (last.width, last.height) == (view.width, view.height) {
        true => moved.clamp(LEAST_PACE.into(), MARGIN.into()) as u8,
        false => MARGIN,
    }
}

/// An object is found by its top left corner, so those sides allow for its size.
fn surroundings(view: Area, (width, height): (i16, i16)) -> Area {
    let margin = i16::from(MARGIN);
    Area {
        x: view.x.wrapping_sub(width + margin),
        y: view.y.wrapping_sub(height + margin),
        width: view.width.wrapping_add(width + 2 * margin),
        height: view.height.wrapping_add(height + 2 * margin),
    }
}
