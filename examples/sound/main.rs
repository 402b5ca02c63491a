//! A tune, and two effects that borrow its channels: 1 is a laser and 2 an explosion. M stops and
//! starts the music.

#![no_std]
#![no_main]

use rustrad::assets::include_song;
use rustrad::audio::{self, Channel, Effect, Song, Step};
use rustrad::input::{self, Key};
use rustrad::{frame, interrupt};

static LANTERNS: Song = include_song!("examples/sound/lanterns.tune");
static LASER: Effect = Effect::new(1, &[Step::tone(60, 15).slide(24).fade(-16).frames(12)]);
static EXPLOSION: Effect = Effect::new(
    2,
    &[
        Step::tone(900, 15).with_noise(12).slide(200).frames(4),
        Step::noise(28, 15).fade(-6).frames(40),
    ],
);

#[rustrad::entry]
fn main() -> ! {
    interrupt::start(|tick| {
        input::scan(tick);
        audio::tick(tick);
    });
    audio::play_music(&LANTERNS);
    loop {
        frame::wait();
        input::poll();
        match input::any_pressed() {
            Some(Key::Digit1) => audio::play(Channel::A, &LASER),
            Some(Key::Digit2) => audio::play(Channel::A, &EXPLOSION),
            Some(Key::M) if audio::is_music_playing() => audio::stop_music(),
            Some(Key::M) => audio::play_music(&LANTERNS),
            _ => {}
        }
    }
}
