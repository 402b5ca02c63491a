//! A platform game on one screen, in mode 1. Fetch the keys and reach the door, with the cursor keys
//! and Space or a joystick. Bats and spikes kill only if a pixel of theirs meets one of the miner's.
//!
//! `cargo cpc run --example platformer`

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod art;
mod miner;

use rustrad::assets::{Spawner, Update};
use rustrad::audio::{self, Channel, Effect, Step};
use rustrad::engine::{Object, Objects, World};
use rustrad::frame::{self, Clock, Rate};
use rustrad::gfx::{Digits, Font, Mode1, Renderer, Saved, Screen};
use rustrad::hw::{Colour, gate_array};
use rustrad::input::{self, Button, Controls, Pad};
use rustrad::{debug, interrupt};

use art::kinds::{Bat, Door, Key, Miner, Spikes};
use art::{MAP, ORANGE, WHITE, cellar};

const LIVES: u8 = 3;
/// The marks that tests follow.
const PASS: u8 = 1;
const DIED: u8 = 2;
const ESCAPED: u8 = 3;

static OUCH: Effect = Effect::new(2, &[Step::tone(200, 15).slide(30).fade(-8).frames(30)]);
static FANFARE: Effect = Effect::new(
    2,
    &[
        Step::tone(239, 14).frames(8),
        Step::tone(190, 14).frames(8),
        Step::tone(159, 14).frames(8),
        Step::tone(119, 15).fade(-6).frames(40),
    ],
);

#[derive(Clone, Copy)]
enum Ending {
    Died,
    Escaped,
}

struct Cellar {
    ending: Option<Ending>,
}

rustrad::objects! {
    impl Objects for Cellar {
        class Exit[1] { Door }
        class Keys[4] { Key }
        class Hazards[6] { Bat, Spikes }
        class Hero[1] { Miner }
    }
}

impl Update for Bat {
    fn update(me: &mut Object<Self>, _: &mut World<Cellar>) {
        me.move_by(me.state.dx, 0);
        me.state.flown += 1;
        if me.state.flown == me.state.reach {
            (me.state.dx, me.state.flown) = (-me.state.dx, 0);
        }
        me.frame = Self::ANIMATION[usize::from(me.state.flown) * 2 % Self::ANIMATION.len()].into();
    }
}

impl Update for Door {}
impl Update for Key {}
impl Update for Spikes {}

fn pad() -> Pad {
    Controls::CURSORS.read() | Controls::JOYSTICK.read()
}

fn play_one_life(screen: &mut Screen<Mode1>, objects: &mut Objects<Cellar>, lives: u8) -> Ending {
    screen.on_both(|canvas| {
        canvas.map(&MAP);
        canvas.text(&Font::WIDE, 8, 0, ORANGE, 0, "THE CELLAR");
        canvas.text(&Font::WIDE, 256, 0, ORANGE, 0, "LIVES");
        canvas.text(&Font::WIDE, 304, 0, WHITE, 0, Digits::<1>::new(lives));
    });
    objects.clear();
    Spawner::new(&cellar::OBJECTS).advance(objects, i16::MAX, (0, 0));

    let mut renderer = Renderer::<Mode1, Saved, 12>::new(Saved);
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        input::poll();
        debug::mark(PASS);
        objects.update();
        let mut canvas = screen.canvas();
        let mut frame = renderer.begin(&mut canvas);
        for object in objects.visible() {
            frame.draw(art::sprite_of(object), object.x, object.y);
        }
        clock.wait();
        screen.flip();
        if let Some(ending) = objects.ending.take() {
            return ending;
        }
    }
}

fn announce(screen: &mut Screen<Mode1>, text: &str) {
    let left = 160 - 4 * text.len() as i16;
    screen.on_both(|canvas| _ = canvas.text(&Font::WIDE, left, 88, WHITE, 0, text));
    pause();
    input::poll();
    while !pad().pressed(Button::Fire) {
        frame::wait();
        input::poll();
    }
}

fn pause() {
    for _ in 0..40 {
        frame::wait();
    }
}

#[rustrad::entry]
fn main() -> ! {
    gate_array::set_palette(&art::PALETTE);
    gate_array::set_border(Colour::Black);
    let mut screen = Screen::<Mode1>::double();
    let mut objects = Objects::new(Cellar { ending: None });
    interrupt::start(|tick| {
        input::scan(tick);
        audio::tick(tick);
    });

    let mut lives = LIVES;
    loop {
        let last_words = match play_one_life(&mut screen, &mut objects, lives) {
            Ending::Escaped => {
                debug::mark(ESCAPED);
                audio::play(Channel::B, &FANFARE);
                "OUT AT LAST! PRESS FIRE"
            }
            Ending::Died => {
                debug::mark(DIED);
                audio::play(Channel::B, &OUCH);
                lives -= 1;
                if lives > 0 {
                    pause();
                    continue;
                }
                "GAME OVER. PRESS FIRE"
            }
        };
        announce(&mut screen, last_words);
        lives = LIVES;
    }
}
