//! Random spawning, deleting, moving and colliding, from outside and inside the control loop, checked
//! at every step against a plain model. It runs on the CPC and on the host.

use rustrad::engine::{
    Behaviour, Class, Collider, Flag, Handle, Layout, Object, Objects, Random, Shape, World,
};

const SLOTS: usize = 9;

#[derive(Clone, Copy)]
struct Tester<const KIND: usize> {
    serial: u16,
}

type Dart = Tester<0>;
type Ghost = Tester<1>;
type Slab = Tester<2>;
type Mace = Tester<3>;
type Wall = Tester<4>;

rustrad::objects! {
    impl Objects for Model {
        class Small[3] { Dart, Ghost }
        class Large[4] { Slab, Mace }
        class Huge[2] { Wall }
    }
}

const COLLIDERS: [Collider; 5] = [
    Collider::rect(0, 0, 6, 9),
    Collider::NONE,
    Collider::rect(-10, 3, 20, 12),
    Collider::of(&[Shape::circle(0, 0, 10), Shape::rect(-1, 5, 2, 20)]),
    Collider::rect(-128, -2, 255, 4),
];
const ZONE: Collider = Collider::rect(-15, -15, 30, 30);
const CLASS_SLOTS: [core::ops::Range<usize>; 3] = [0..3, 3..7, 7..9];

/// What should be in a slot.
#[derive(Clone, Copy)]
struct Entry {
    serial: u16,
    kind: usize,
    at: (i16, i16),
    is_dying: bool,
    is_deleted: bool,
    /// Its place in the control loop.
    age: u16,
    is_due: bool,
}

struct Model {
    random: Random,
    entries: [Option<Entry>; SLOTS],
    /// Handles given out lately, live or stale, with the serial that each was for.
    handles: [Option<(Handle, u16)>; 16],
    serials: u16,
    running: Option<usize>,
    /// A column, set by `init`.
    kinds: [usize; SLOTS],
    /// Spawns refused, stale handles tried, overlaps found.
    tally: [u16; 3],
}

impl Model {
    fn live(&self, slot: usize) -> Option<Entry> {
        self.entries[slot].filter(|entry| !entry.is_deleted && self.running != Some(slot))
    }

    /// Mostly close together; sometimes 256 or a whole word away, where low bytes deceive.
    fn place(&mut self) -> (i16, i16) {
        let mut axis = || {
            let near = i16::from(self.random.byte() & 31) - 16;
            match self.random.byte() & 15 {
                0 => near + 256,
                1 => near.wrapping_add(i16::MAX),
                _ => near,
            }
        };
        (axis(), axis())
    }

    fn touches(&self, collider: &Collider, at: (i16, i16), slot: usize) -> bool {
        let other = self.live(slot).filter(|other| !other.is_dying);
        other.is_some_and(|other| collider.overlaps(at, &COLLIDERS[other.kind], other.at))
    }

    /// Moves the control loop on to the next object that should run, freeing deleted ones on the way.
    fn next_to_run(&mut self) -> Option<usize> {
        loop {
            let due = (0..SLOTS).filter_map(|slot| Some((slot, self.entries[slot]?)));
            let (slot, entry) = due
                .filter(|(_, it)| it.is_due)
                .min_by_key(|(_, it)| it.age)?;
            self.entries[slot] = (!entry.is_deleted).then_some(Entry {
                is_due: false,
                ..entry
            });
            if !entry.is_deleted {
                return Some(slot);
            }
        }
    }

    fn note(&mut self, handle: Handle, kind: usize, at: (i16, i16), age: u16, is_due: bool) {
        assert!(CLASS_SLOTS[kind / 2].contains(&handle.slot()));
        assert!(self.kinds[handle.slot()] == kind);
        self.entries[handle.slot()] = Some(Entry {
            serial: self.serials,
            kind,
            at,
            is_dying: false,
            is_deleted: false,
            age,
            is_due,
        });
        self.handles[usize::from(self.serials & 15)] = Some((handle, self.serials));
        self.serials += 1;
    }
}

macro_rules! behaviours {
    ($($kind:literal)*) => {$(
        impl Behaviour for Tester<$kind> {
            const COLLIDER: Collider = COLLIDERS[$kind];
            const ZONE: Collider = ZONE;

            fn init(me: &mut Object<Self>, model: &mut Model) {
                model.kinds[me.slot()] = $kind;
                me.frame = me.state.serial;
            }

            fn update(me: &mut Object<Self>, world: &mut World<Model>) {
                assert!(me.frame == me.state.serial);
                begin_update(world, me.handle().any(), me.state.serial, (me.x, me.y));
                let found = [world.first_hit(me, Large), world.first_in_zone(me, Small)];
                if finish_update(world, me.slot(), found) {
                    me.delete();
                }
            }
        }
    )*};
}

behaviours!(0 1 2 3 4);

#[inline(never)]
fn begin_update(world: &mut World<Model>, me: Handle, serial: u16, at: (i16, i16)) {
    world.running = world.next_to_run();
    assert!(world.running == Some(me.slot()));
    assert!(world.entries[me.slot()].is_some_and(|it| it.serial == serial && it.at == at));
    assert!(world.get(me).is_none());
    act(world);
}

/// Returns whether the object should delete itself.
#[inline(never)]
fn finish_update(world: &mut World<Model>, slot: usize, found: [Option<Handle>; 2]) -> bool {
    let me = world.entries[slot].unwrap();
    let first = |class: usize, collider| {
        CLASS_SLOTS[class]
            .clone()
            .find(|&other| world.touches(collider, me.at, other))
    };
    let hit = first(1, &COLLIDERS[me.kind]).filter(|_| !me.is_dying);
    assert!(found.map(|it| it.map(Handle::slot)) == [hit, first(0, &ZONE)]);
    world.running = None;
    let leaves = world.random.byte() < 32;
    if leaves {
        world.entries[slot] = None;
    }
    leaves
}

#[inline(never)]
fn act(world: &mut World<Model>) {
    let (choice, at, serial) = (world.random.byte(), world.place(), world.serials);
    let kind = usize::from(world.random.below(5));
    if choice < 100 {
        let handle = match kind {
            0 => world.spawn(Dart { serial }, at.0, at.1).map(Handle::any),
            1 => world.spawn(Ghost { serial }, at.0, at.1).map(Handle::any),
            2 => world.spawn(Slab { serial }, at.0, at.1).map(Handle::any),
            3 => world.spawn(Mace { serial }, at.0, at.1).map(Handle::any),
            _ => world.spawn(Wall { serial }, at.0, at.1).map(Handle::any),
        };
        let Some(handle) = handle else {
            assert!(
                world.entries[CLASS_SLOTS[kind / 2].clone()]
                    .iter()
                    .all(Option::is_some)
            );
            world.tally[0] += 1;
            return;
        };
        assert!(world.entries[handle.slot()].is_none());
        return world.note(handle, kind, at, serial, false);
    }

    let Some((handle, its_serial)) = world.handles[usize::from(choice & 15)] else {
        return;
    };
    let slot = handle.slot();
    let Some(mut entry) = world.live(slot).filter(|it| it.serial == its_serial) else {
        assert!(world.get_mut(handle).is_none() && world.downcast::<Slab>(handle).is_none());
        assert!(world.replace(handle, Slab { serial }).is_none());
        world.delete(handle);
        world.tally[1] += 1;
        return;
    };
    let slab = world.downcast::<Slab>(handle);
    assert!(slab.map(|it| world[it].state.serial) == (entry.kind == 2).then_some(its_serial));
    match choice >> 4 {
        ..9 => {
            world.delete(handle);
            entry.is_deleted = true;
        }
        9 => {
            entry.is_dying = !entry.is_dying;
            world[handle].set(Flag::Dying, entry.is_dying);
            world[handle].set(Flag::Hidden, entry.is_dying);
        }
        10 | 11 => match world.replace(handle, Mace { serial }) {
            Some(new) => return world.note(new.any(), 3, entry.at, entry.age, entry.is_due),
            None => assert!(entry.kind / 2 != 1),
        },
        _ => {
            (world[handle].x, world[handle].y) = at;
            entry.at = at;
        }
    }
    world.entries[slot] = Some(entry);
}

/// Each hit must be the model's next. Some delete their first object, which must end its search.
fn collide<A: Class<Game = Model>, B: Class<Game = Model>>(
    objects: &mut Objects<Model>,
    a: A,
    b: B,
) {
    let range = |start: u8, slots: u8| usize::from(start)..usize::from(start + slots);
    let mut pairs = range(A::START, A::SLOTS)
        .flat_map(|a| range(B::START, B::SLOTS).map(move |b| (a, b)))
        .filter(|(a, b)| A::START != B::START || a < b);
    objects.collide(a, b, |world, a, b| {
        assert!(next_hit(world, &mut pairs) == Some((a.slot(), b.slot())));
        world.tally[2] += 1;
        if world.random.byte() < 64 {
            world.delete(a);
            world.entries[a.slot()].as_mut().unwrap().is_deleted = true;
        }
    });
    assert!(next_hit(objects, &mut pairs).is_none());
}

#[inline(never)]
fn next_hit(
    model: &Model,
    pairs: &mut dyn Iterator<Item = (usize, usize)>,
) -> Option<(usize, usize)> {
    loop {
        let (a, b) = pairs.next()?;
        let own = model.live(a).filter(|own| !own.is_dying);
        if own.is_some_and(|own| model.touches(&COLLIDERS[own.kind], own.at, b)) {
            return Some((a, b));
        }
    }
}

pub struct Trial(Objects<Model>);

impl Trial {
    pub fn new() -> Self {
        const { assert!(Model::SLOTS == SLOTS) };
        Self(Objects::new(Model {
            random: Random::new(5),
            entries: [None; SLOTS],
            handles: [None; 16],
            serials: 0,
            running: None,
            kinds: [0; SLOTS],
            tally: [0; 3],
        }))
    }

    /// Plays some rounds, then gives each of the tallies as two bytes.
    pub fn run(&mut self, rounds: u16, mut emit: impl FnMut(&[u8])) {
        let objects = &mut self.0;
        for round in 0..rounds {
            if round & 31 == 20 {
                objects.clear();
                objects.entries = [None; SLOTS];
            }
            for _ in 0..4 {
                act(objects);
            }
            objects
                .entries
                .iter_mut()
                .flatten()
                .for_each(|it| it.is_due = true);
            objects.update();
            assert!(objects.next_to_run().is_none());
            collide(objects, Small, Large);
            collide(objects, Large, Large);
            collide(objects, Huge, Small);

            let shown = (0..SLOTS)
                .filter_map(|slot| objects.live(slot))
                .filter(|it| !it.is_dying);
            assert!(
                objects
                    .visible()
                    .map(|it| it.frame)
                    .eq(shown.map(|it| it.serial))
            );
            for object in objects.visible() {
                assert!(objects.live(objects.slot_of(object)).unwrap().serial == object.frame);
            }
            let mut large = 0;
            objects.for_each(Large, |world, handle| {
                assert!(world.live(handle.slot()).unwrap().serial == world[handle].frame);
                large += 1;
            });
            let expected = CLASS_SLOTS[1]
                .clone()
                .filter_map(|slot| objects.live(slot))
                .count();
            assert!(usize::from(large) == expected && objects.count(Large) == large);
        }
        for count in objects.tally {
            emit(&count.to_le_bytes());
        }
    }
}
