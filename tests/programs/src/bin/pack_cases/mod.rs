//! Does what the test writes to `REQUEST`, one thing after each mark, and prints what it finds.

mod contents;
mod model;

use core::sync::atomic::Ordering::Relaxed;

use rustrad::debug::{self, write_byte, write_decimal, write_str};
use rustrad::engine::{Behaviour, Figure, Object, Objects, World};
use rustrad::gfx::{Mode0, Renderer, Saved, Screen};
use rustrad::interrupt::{self, Shared};
use rustrad::pack::Packs;
use rustrad::storage::Result;
use rustrad::{audio, frame};

use contents::{HERO, LEVELS, Level, STORY};

const READY: u8 = 1;

/// A letter and a level.
static REQUEST: Shared<[u8; 2]> = Shared::new([0; 2]);

struct Game;

#[derive(Clone, Copy)]
struct Prober;

rustrad::objects! {
    impl Objects for Game {
        pack Level;
        class Probers[1] { Prober }
    }
}

impl Behaviour for Prober {
    /// Says whether the first cell is solid, and then changes it.
    fn update(_: &mut Object<Self>, world: &mut World<Game>) {
        let level = world.pack();
        let is_solid = level.terrain.is_solid(0, 0);
        write_decimal(u8::from(is_solid));
        level.map.edit().set(0, 0, u8::from(!is_solid));
    }
}

type Sprites = Renderer<Mode0, Saved, 4, 1>;

pub fn run() -> ! {
    let mut packs = Packs::take();
    let mut screen = Screen::<Mode0>::single();
    let mut renderer = Sprites::new(Saved);
    let mut objects = Objects::new(Game);
    objects.spawn(Prober, 0, 0);
    interrupt::start(audio::tick);
    loop {
        debug::mark(READY);
        frame::wait();
        let [letter, level] = REQUEST.get();
        let pack = &LEVELS[usize::from(level)];
        let result = match letter {
            b'l' => packs.load(pack).map(drop),
            b'c' => (packs.resume(pack)).map(|it| write_decimal(model::checksum(it.ballast))),
            b'd' => (packs.resume(pack)).map(|it| draw(it, &mut screen, &mut renderer, &objects)),
            b'e' => (packs.resume(pack)).map(|it| objects.with_pack(it, Objects::update)),
            b'p' => packs.resume(pack).map(|it| audio::play_music(&it.song)),
            b's' => story(&mut packs, &mut screen, &mut renderer),
            _ => {
                match letter {
                    b'o' => objects.update(),
                    b'b' => renderer.begin(&mut screen.canvas()).draw(&HERO, 100, 100),
                    _ => write_decimal(u8::from(audio::is_music_playing())),
                }
                Ok(())
            }
        };
        if let Err(error) = result {
            write_str(error.message());
        }
    }
}

fn draw(
    level: &Level,
    screen: &mut Screen<Mode0>,
    renderer: &mut Sprites,
    objects: &Objects<Game>,
) {
    let mut canvas = screen.canvas();
    // This erases the last sprites.
    renderer.begin(&mut canvas);
    canvas.map(&level.map);
    let mut frame = renderer.begin(&mut canvas);
    frame.draw(&level.cast.foe, 20, 30);
    frame.draw(level.cast.others.left, 40, 30);
    frame.draw(level.cast.others.right, 60, 30);
    for object in objects.visible() {
        level.cast.parts.draw(&mut frame, object, 80, 30);
    }
}

/// Prints the story, and then all of it that safe code can keep, with a level loaded over it.
fn story(packs: &mut Packs, screen: &mut Screen<Mode0>, renderer: &mut Sprites) -> Result<()> {
    let story = packs.load(&STORY)?;
    let (_, lent_half, kept_half) = story.pair.unwrap_or_default();
    let mut word = [0; 5];
    story.packed.unpack(&mut word);
    debug::write_bytes(&word);
    say(story.title);
    story.pages.iter().flatten().copied().for_each(say);
    say(lent_half);
    say(story.echo);
    for counter in [story.visits, &story.reads] {
        counter.store(counter.load(Relaxed) + 1, Relaxed);
        write_byte(b' ');
        write_decimal(counter.load(Relaxed));
    }

    let kept = [kept_half, story.motto, *story.signs[0].kind.0];
    let (route, greeting, mascot) = (*story.route, story.greeting, story.mascot);
    packs.load(&LEVELS[0])?;
    kept.into_iter().for_each(say);
    say(greeting());
    write_byte(b' ');
    write_decimal(route.length());
    screen.clear(0);
    renderer.forget();
    renderer.begin(&mut screen.canvas()).draw(&mascot, 20, 30);
    Ok(())
}

fn say(text: &str) {
    write_byte(b'/');
    write_str(text);
}
