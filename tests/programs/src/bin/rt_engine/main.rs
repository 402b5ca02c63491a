//! The cases that `tests/runtime` runs on the engine. A test picks one by writing a letter to `CASE`
//! before the program starts.

#![no_std]
#![no_main]

mod flow;
mod maths;
mod objects;
mod panel;
mod spawning;
mod terrain;

use rustrad::debug;
use rustrad::engine::{Behaviour, Flag, Object, Objects, World};
use rustrad::interrupt::Shared;

#[unsafe(no_mangle)]
static CASE: Shared<u8> = Shared::new(b'o');

#[rustrad::entry]
fn main() -> ! {
    match CASE.get() {
        b'a' => start_again(),
        b'f' => flow::run(),
        b'm' => maths::results(debug::write_bytes),
        b'o' => objects::Trial::new().run(40, debug::write_bytes),
        b'p' => panel::run(),
        b'r' => write_records(),
        b's' => spawning::run(2, debug::write_bytes),
        b't' => terrain::run(&mut Objects::new(terrain::Ground), terrain::MAPS, |step| {
            debug::write_bytes(&step.to.0.to_le_bytes());
            debug::write_bytes(&step.to.1.to_le_bytes());
            debug::write_byte(step.answer);
            step.to
        }),
        _ => spawning::time(),
    }
    debug::exit(0)
}

struct Plain;

#[derive(Clone, Copy)]
struct Full([u8; 7]);

rustrad::objects! {
    impl Objects for Plain {
        class Pair[2] { Full, Seeker }
    }
}

impl Behaviour for Full {
    fn update(me: &mut Object<Self>, _: &mut World<Plain>) {
        me.state.0[6] += 1;
    }
}

/// Two rounds with an `Objects` each, in which a kind with no collider looks for hits.
fn start_again() {
    for _ in 0..2 {
        let mut objects = Objects::new(Plain);
        debug::write_byte(objects.count(Pair));
        objects.spawn(Seeker, 0, 0);
        objects.update();
        debug::write_byte(objects.count(Pair));
    }
}

#[derive(Clone, Copy)]
struct Seeker;

impl Behaviour for Seeker {
    fn update(me: &mut Object<Self>, world: &mut World<Plain>) {
        assert!(world.first_hit(me, Pair).is_none());
        assert!(world.first_in_zone(me, Pair).is_none());
    }
}

/// Fills two records, and writes where each is.
fn write_records() {
    let mut objects = Objects::new(Plain);
    for flag in [Flag::FacingRight, Flag::Hidden] {
        let handle = objects.spawn(Full(*b"abcdefg"), 0x0102, -2).unwrap();
        let object = &mut objects[handle];
        object.frame = 0x0304;
        object.set(flag, true);
        object.set(Flag::Dying, flag == Flag::Hidden);
        debug::write_bytes(&(&raw const *object).expose_provenance().to_le_bytes());
    }
    objects.update();
}
