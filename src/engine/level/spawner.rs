//! Kinds from Tiled, and bringing a level's objects on.

use core::marker::PhantomData;

use super::{Area, CompactObjects, Roster};
use crate::debug;
use crate::engine::{Flag, Handle, Kind, Layout, Object, Objects, World};

/// The behaviour of a kind that is declared in Tiled. Its collider, zone, first frame and starting
/// state come from there, so this is all that is left to write.
#[diagnostic::on_unimplemented(
    message = "the kind `{Self}` from Tiled has no behaviour",
    label = "declared in this tile set",
    note = "paste this, and fill it in:\n\nimpl rustrad::assets::Update for {Self} {{\n    fn update(me: &mut rustrad::engine::Object<Self>, world: &mut rustrad::engine::World<Self::Game>) {{}}\n}}"
)]
pub trait Update: Kind {
    /// Whether [`Spawner::follow`] spawns it at once and keeps it, however far off the view is: for
    /// the hero, or a lift that must keep time.
    const IS_RESIDENT: bool = false;

    /// Runs once, as the object is spawned, to set its flags and columns.
    fn init(me: &mut Object<Self>, game: &mut Self::Game) {
        let _ = (me, game);
    }

    /// Runs once in each pass of the control loop. A kind that only stands there needs none.
    fn update(me: &mut Object<Self>, world: &mut World<Self::Game>) {
        let _ = (me, world);
    }
}

/// An object of any of several kinds, with its starting state: the enum `Kind` of [`include_kinds!`](crate::assets::include_kinds).
pub trait Spawn<G: Layout>: Copy {
    /// The width and height that no kind's picture exceeds, so that [`Spawner::follow`] spawns each in time.
    const LARGEST: (i16, i16) = (32, 32);

    /// Spawns it, unless its class is full.
    fn spawn(self, world: &mut World<G>, x: i16, y: i16) -> Option<Handle>;

    /// Its kind's [`Update::IS_RESIDENT`].
    fn is_resident(self) -> bool {
        false
    }

    /// The number of its class, if that is known.
    #[doc(hidden)]
    fn class(self) -> u8 {
        u8::MAX
    }
}

/// An object as it is placed in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement<K> {
    /// Its kind and starting state.
    pub kind: K,
    /// Its left edge, in pixels from the level's.
    pub x: i16,
    /// Its top edge, likewise.
    pub y: i16,
    /// Whether it is flipped, which sets [`Flag::FacingRight`].
    pub is_flipped: bool,
    /// The pixels between it and the side of the level where the scroll starts.
    pub distance: i16,
}

impl<K> Placement<K> {
    pub(super) fn spawn<G: Layout>(
        &self,
        world: &mut World<G>,
        origin: (i16, i16),
    ) -> Option<Handle>
    where
        K: Spawn<G>,
    {
        let (x, y) = (self.x.wrapping_sub(origin.0), self.y.wrapping_sub(origin.1));
        let handle = self.kind.spawn(world, x, y)?;
        if self.is_flipped
            && let Some(object) = world.get_mut(handle)
        {
            object.set(Flag::FacingRight, true);
        }
        Some(handle)
    }
}

/// A level's `OBJECTS`, in either encoding.
pub trait Placements<K>: sealed::Sealed + Copy {
    /// Takes off the first, if its distance is under `seen`.
    #[doc(hidden)]
    fn take_within(&mut self, seen: i16) -> Option<Placement<K>>;
}

pub(super) mod sealed {
    pub trait Sealed {}
}

impl<K> sealed::Sealed for &[Placement<K>] {}

impl<K: Copy> Placements<K> for &[Placement<K>] {
    fn take_within(&mut self, seen: i16) -> Option<Placement<K>> {
        let (next, rest) = self
            .split_first()
            .filter(|(next, _)| next.distance < seen)?;
        *self = rest;
        Some(*next)
    }
}

/// Spawns a level's objects: by [`follow`](Self::follow) as the view nears them from any side, or by
/// [`advance`](Self::advance) as a scroll that goes one way reaches them.
#[derive(Clone, Debug)]
pub struct Spawner<K: 'static, List = &'static [Placement<K>]> {
    unseen: List,
    queue: Option<Queue<List>>,
    kind: PhantomData<K>,
}

/// The objects of a full class that the scroll has reached: the first `length` of that class in `from`.
#[derive(Clone, Debug)]
struct Queue<List> {
    class: u8,
    length: usize,
    from: List,
}

impl<'a, K> Spawner<K, &'a [Placement<K>]> {
    /// Starts on a level's `OBJECTS`, which are in order of distance.
    pub const fn new(objects: &'a [Placement<K>]) -> Self {
        Self {
            unseen: objects,
            queue: None,
            kind: PhantomData,
        }
    }

    /// Keeps alive the objects that are near `view`, the part of the level that shows. Call it in each pass.
    ///
    /// An object is spawned before its place shows, however the view moves; if its class is full, it
    /// waits for a slot. It is removed once both it and its place are over 32 pixels
    /// from the view, and starts afresh when the view comes back. One that the game deletes or
    /// replaces is gone for good, which `roster` remembers.
    ///
    /// It never removes an object that is `Dying`, or one that the game spawned itself. A call looks at
    /// a share of the level's objects that grows with the view's speed, and at all of them after a leap.
    ///
    /// # Panics
    /// If the level has more than `N` objects.
    pub fn follow<G: Layout, const N: usize>(
        &self,
        objects: &mut Objects<G>,
        roster: &mut Roster<N>,
        view: Area,
    ) where
        K: Spawn<G>,
    {
        roster.follow(objects, self.unseen, view);
    }
}

impl<'a, K> Spawner<K, CompactObjects<'a, K>> {
    /// Starts on the `OBJECTS` of a level that has `encoding = walls`.
    pub const fn compact(objects: &CompactObjects<'a, K>) -> Self {
        Self {
            unseen: *objects,
            queue: None,
            kind: PhantomData,
        }
    }
}

impl<K, List: Placements<K>> Spawner<K, List> {
    /// Spawns the objects that have come into view, now that the first `seen` pixels of the level
    /// have. `origin` is the point of the level that is (0, 0) to the objects.
    ///
    /// One whose class is full is spawned by a later call, when there is a slot. While two classes are
    /// full, all that come after wait too. Returns how many this call found no slot for.
    pub fn advance<G: Layout>(&mut self, world: &mut World<G>, seen: i16, origin: (i16, i16)) -> u8
    where
        K: Spawn<G>,
    {
        if (self.queue.as_ref()).is_some_and(|queue| world.may_have_room(queue.class)) {
            self.serve_queue(world, origin);
        }
        let mut put_off = 0u8;
        loop {
            let mut rest = self.unseen;
            let Some(next) = rest.take_within(seen) else {
                return put_off;
            };
            let class = next.kind.class();
            match &mut self.queue {
                Some(queue) if queue.class == class => queue.length += 1,
                _ if spawn_first(self.unseen, world, seen, origin) => {
                    self.unseen = rest;
                    continue;
                }
                Some(_) => return put_off.saturating_add(1),
                None => {
                    self.queue = Some(Queue {
                        class,
                        length: 1,
                        from: self.unseen,
                    });
                }
            }
            (self.unseen, put_off) = (rest, put_off.saturating_add(1));
        }
    }

    #[cold]
    fn serve_queue<G: Layout>(&mut self, world: &mut World<G>, origin: (i16, i16))
    where
        K: Spawn<G>,
    {
        while let Some(queue) = &mut self.queue {
            let mut rest = queue.from;
            match rest.take_within(i16::MAX) {
                Some(next) if next.kind.class() != queue.class => {}
                Some(next) if next.spawn(world, origin).is_none() => return,
                _ => queue.length -= 1,
            }
            queue.from = rest;
            if queue.length == 0 {
                self.queue = None;
            }
        }
    }

    /// Gives the next object that has come into view instead of spawning it, for a game that spawns
    /// one a pass, or makes something else of it.
    pub fn take_next(&mut self, seen: i16) -> Option<Placement<K>> {
        self.unseen.take_within(seen)
    }

    /// Passes over the objects in the first `seen` pixels, to start from a checkpoint.
    pub fn skip(&mut self, seen: i16) {
        self.queue = None;
        while self.take_next(seen).is_some() {}
    }
}

/// Says whether there was a slot for it.
#[inline(never)] // Only this needs a copy of the placement.
fn spawn_first<G: Layout, K: Spawn<G>>(
    mut list: impl Placements<K>,
    world: &mut World<G>,
    seen: i16,
    origin: (i16, i16),
) -> bool {
    let has_slot = (list.take_within(seen)).is_some_and(|it| it.spawn(world, origin).is_some());
    if !has_slot && seen == i16::MAX {
        debug::misuse!(
            "a level has more objects than their class has slots; give it more, or spawn them near the view with `Spawner::follow`"
        );
    }
    has_slot
}
