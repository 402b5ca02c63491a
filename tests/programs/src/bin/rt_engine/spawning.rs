//! Random levels under a view that wanders and leaps, with what the spawner promises checked in each pass.
//! It runs on the CPC and on the host.

use rustrad::assets::{Area, Placement, Roster, Spawn, Spawner};
use rustrad::debug;
use rustrad::engine::{Behaviour, Class, Flag, Handle, Object, Objects, Random, World};

const COUNT: usize = 40;
const SIDE: i16 = 512;
const VIEW: Area = Area {
    x: 0,
    y: 0,
    width: 128,
    height: 160,
};
/// The passes in which a still view looks at every object.
const ROUND: u8 = 16;

/// An object shows its number as its frame. The first is resident, and each fourth is a foe.
#[derive(Clone, Copy)]
struct Numbered(u8);
#[derive(Clone, Copy)]
struct Prize(u8);
#[derive(Clone, Copy)]
struct Foe(u8);

struct Field;

rustrad::objects! {
    impl Objects for Field {
        class Prizes[30] { Prize }
        class Foes[2] { Foe }
    }
}

impl Behaviour for Prize {
    fn init(me: &mut Object<Self>, _: &mut Field) {
        me.frame = me.state.0.into();
    }

    fn update(_: &mut Object<Self>, _: &mut World<Field>) {}
}

impl Behaviour for Foe {
    fn init(me: &mut Object<Self>, _: &mut Field) {
        me.frame = me.state.0.into();
    }

    fn update(me: &mut Object<Self>, _: &mut World<Field>) {
        me.move_by(1, -1);
    }
}

fn is_foe(number: usize) -> bool {
    number % 4 == 3
}

impl Spawn<Field> for Numbered {
    const LARGEST: (i16, i16) = (32, 72);

    fn spawn(self, world: &mut World<Field>, x: i16, y: i16) -> Option<Handle> {
        match is_foe(self.0.into()) {
            true => world.spawn(Foe(self.0), x, y).map(Handle::any),
            false => world.spawn(Prize(self.0), x, y).map(Handle::any),
        }
    }

    fn is_resident(self) -> bool {
        self.0 == 0
    }

    fn class(self) -> u8 {
        match is_foe(self.0.into()) {
            true => Foes::ID,
            false => Prizes::ID,
        }
    }
}

type Level = [Placement<Numbered>; COUNT];
type Census = [Option<Handle>; COUNT];

/// How often each thing happened in a level.
#[derive(Default)]
struct Tally {
    spawned: u8,
    removed: u8,
    taken: u8,
    kept_waiting: u8,
    queued: u8,
}

pub fn run(levels: u8, mut report: impl FnMut(&[u8])) {
    let (mut objects, mut random) = (Objects::new(Field), Random::new(0x5A17));
    for _ in 0..levels {
        let level = random_level(&mut random);
        let mut tally = Tally::default();
        roam(&mut objects, &level, &mut random, &mut tally);
        scroll(&mut objects, &level, &mut random, &mut tally);
        fill_two_classes(&mut objects, &level);
        report(&[
            tally.spawned,
            tally.removed,
            tally.taken,
            tally.kept_waiting,
            tally.queued,
        ]);
    }
}

/// Marks the start and the end of each call, as the view crosses a level at 4 pixels a pass.
#[allow(dead_code, reason = "only the CPC runs it")]
pub fn time() {
    let (mut objects, level) = (Objects::new(Field), random_level(&mut Random::new(1)));
    let (spawner, mut roster) = (Spawner::new(&level), Roster::<COUNT>::NEW);
    for step in 0..90 {
        let (x, y) = (4 * step, 4 * step);
        debug::mark(1);
        spawner.follow(&mut objects, &mut roster, Area { x, y, ..VIEW });
        debug::mark(2);
        objects.update();
    }
}

fn random_level(random: &mut Random) -> Level {
    core::array::from_fn(|number| {
        let x = 12 * number as i16 + i16::from(random.below(12));
        Placement {
            kind: Numbered(number as u8),
            x,
            y: anywhere(random),
            is_flipped: number % 3 == 0,
            distance: x,
        }
    })
}

fn anywhere(random: &mut Random) -> i16 {
    (random.word() % SIDE as u16).cast_signed()
}

fn census(objects: &mut Objects<Field>) -> Census {
    let mut census = [None; COUNT];
    let mut note = |world: &mut World<Field>, object: Handle| {
        let twin = census[usize::from(world[object].frame)].replace(object);
        assert!(twin.is_none(), "spawned twice");
    };
    objects.for_each(Prizes, &mut note);
    objects.for_each(Foes, &mut note);
    census
}

/// Whether a box of 32 by 72 is within `margin` of the view.
fn is_within(view: Area, margin: i16, (x, y): (i16, i16)) -> bool {
    x + 32 + margin > view.x
        && x - margin < view.x + view.width
        && y + 72 + margin > view.y
        && y - margin < view.y + view.height
}

fn roam(objects: &mut Objects<Field>, level: &Level, random: &mut Random, tally: &mut Tally) {
    objects.clear();
    let (spawner, mut roster) = (Spawner::new(level), Roster::<COUNT>::NEW);
    let (mut is_taken, mut waits, mut strays) = ([false; COUNT], [0; COUNT], [0; COUNT]);
    let (mut dx, mut dy) = (0, 0);
    let mut view = VIEW;
    for pass in 0..250u8 {
        match random.byte() {
            0..3 => (view.x, view.y) = (anywhere(random), anywhere(random)),
            3..6 => roster.clear(objects),
            6..12 => (dx, dy) = (i16::from(random.below(81)) - 40, 0),
            12..40 => [dx, dy] = [0; 2].map(|_| i16::from(random.below(13)) - 6),
            _ => {}
        }
        (view.x, view.y) = ((view.x + dx).clamp(0, SIDE), (view.y + dy).clamp(0, SIDE));
        if pass == 0 {
            // The wrong way to clear must lose nothing.
            spawner.follow(objects, &mut roster, view);
            objects.clear();
        }
        let before = census(objects);
        let places = before.map(|it| it.map(|it| (objects[it].x, objects[it].y)));
        spawner.follow(objects, &mut roster, view);
        let after = census(objects);
        objects.update();

        for (number, placement) in level.iter().enumerate() {
            let home = (placement.x, placement.y);
            let is_wanted = number == 0 || is_within(view, 0, home);
            assert!(roster.is_gone(objects, number) == is_taken[number]);
            let Some(object) = after[number] else {
                if let Some(place) = places[number] {
                    assert!(!is_wanted && !is_within(view, 31, place), "vanished");
                    tally.removed = tally.removed.saturating_add(1);
                }
                if is_wanted && !is_taken[number] {
                    assert!(is_foe(number), "missing");
                    tally.kept_waiting = tally.kept_waiting.saturating_add(1);
                    let has_room = objects.count(Foes) < Foes::SLOTS;
                    waits[number] = if has_room { waits[number] + 1 } else { 0 };
                    assert!(waits[number] <= ROUND, "lost");
                } else {
                    waits[number] = 0;
                }
                continue;
            };
            waits[number] = 0;
            assert!(!is_taken[number], "back again");
            if before[number].is_none() {
                assert!(number == 0 || is_within(view, 33, home), "too early");
                assert!(objects[object].is(Flag::FacingRight) == placement.is_flipped);
                tally.spawned = tally.spawned.saturating_add(1);
            }
            let place = places[number].unwrap_or(home);
            let is_far = number > 0 && !is_within(view, 33, home) && !is_within(view, 33, place);
            strays[number] = if is_far { strays[number] + 1 } else { 0 };
            assert!(strays[number] <= ROUND, "left behind");
        }

        let number = usize::from(random.below(COUNT as u8));
        match (after[number], random.byte()) {
            (Some(object), 0..60) => {
                objects.delete(object);
                is_taken[number] = true;
                tally.taken += 1;
            }
            (None, 0..4) => {
                roster.keep_away(number);
                is_taken[number] = true;
            }
            (None, 4..40) if is_taken[number] => {
                roster.bring_back(objects, number);
                roster.clear(objects);
                is_taken[number] = false;
            }
            _ => {}
        }
    }
}

/// The foes come in their order as slots allow, and hold up no prize.
fn scroll(objects: &mut Objects<Field>, level: &Level, random: &mut Random, tally: &mut Tally) {
    objects.clear();
    let (mut spawner, mut next_foe, mut seen) = (Spawner::new(level), 3, 0);
    while next_foe < COUNT {
        seen += i16::from(random.below(40));
        let free = Foes::SLOTS - objects.count(Foes);
        tally.queued += spawner.advance(objects, seen, (0, 0));
        let census = census(objects);
        for _ in 0..free {
            if level.get(next_foe).is_some_and(|foe| foe.distance < seen) {
                assert!(census[next_foe].is_some(), "lost");
                next_foe += 4;
            }
        }
        for (number, (object, placement)) in census.into_iter().zip(level).enumerate() {
            match object {
                _ if !is_foe(number) => assert!(object.is_some() == (placement.distance < seen)),
                Some(_) if number >= next_foe => panic!("out of turn"),
                Some(foe) if random.byte() < 30 => objects.delete(foe),
                _ => {}
            }
        }
        objects.update();
    }
}

fn fill_two_classes(objects: &mut Objects<Field>, level: &Level) {
    objects.clear();
    while objects.spawn(Prize(0), 0, 0).is_some() {}
    while objects.spawn(Foe(0), 0, 0).is_some() {}
    let (mut spawner, mut times) = (Spawner::new(level), [0u8; COUNT]);
    assert!(spawner.advance(objects, SIDE, (0, 0)) > 0);
    for _ in 0..COUNT {
        objects.clear();
        spawner.advance(objects, SIDE, (0, 0));
        for (times, object) in times.iter_mut().zip(census(objects)) {
            *times += u8::from(object.is_some());
        }
    }
    assert!(times == [1; COUNT]);
}
