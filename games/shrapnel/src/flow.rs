//! The steps that the engine's state machine calls, from the intro to the high scores.

use rustrad::engine::{
    Choice, ControlChoice, Device, Game, MAX_PLAYERS, MusicChoice, Objects, Outcome, Random,
    Session,
};
use rustrad::input::{self, Button, Key};
use rustrad::interrupt::{Band, Tick};
use rustrad::{audio, debug, frame, gfx};

use crate::cave::{Cave, Progress, Status};
use crate::foes::Guardian;
use crate::front::Scores;
use crate::levels::{self, LEVELS, Spawner};
use crate::marks::Mark;
use crate::panel::Window;
use crate::ship::Ship;
use crate::spot::{HEIGHT, run_down};
use crate::stick::Stick;
use crate::view::{self, LINE_PITCH, View};
use crate::{hits, sounds};

/// From fire to play. It is fixed, so that a replay holds however fast the code is.
const LAUNCH_FRAMES: u16 = 10;
/// The line of a level at which its demo ends.
const DEMO_LINES: u16 = 1500;

pub struct Shrapnel {
    pub view: View,
    pub objects: Objects<Cave>,
    pub control: ControlChoice,
    pub music: MusicChoice<2>,
    pub players: u8,
    pub scores: Scores,
    progress: [Progress; MAX_PLAYERS as usize],
    demo_level: u8,
    spawner: Spawner,
}

impl Shrapnel {
    pub fn new() -> Shrapnel {
        Shrapnel {
            view: View::new(),
            objects: Objects::new(Cave::new()),
            control: ControlChoice::new(),
            music: MusicChoice::new(),
            players: 1,
            scores: Scores::NEW,
            progress: [Progress::NEW; MAX_PLAYERS as usize],
            demo_level: 0,
            spawner: Spawner::compact(&LEVELS[0].objects),
        }
    }

    /// Waits a frame, and says whether fire was pressed in it.
    pub fn fire_pressed(&mut self, session: &mut Session) -> bool {
        session.next_frame();
        self.control.menu_pad().pressed(Button::Fire)
    }

    /// Waits for some frames, and says whether fire cut that short.
    pub fn linger(&mut self, session: &mut Session, frames: u8) -> bool {
        (0..frames).any(|_| self.fire_pressed(session))
    }

    pub fn play_tune(&self, level: u8) {
        self.music.play(&sounds::TUNES, level);
    }

    /// Writes PLAYER and whose turn it is, if there is a choice.
    pub fn name_player(&mut self, session: &Session, y: u8) {
        if session.players() > 1 {
            self.say_numbered(y, b"PLAYER  ", session.player());
        }
    }

    /// Writes a word of 8 places, and in the last a number that counts from 0.
    fn say_numbered(&mut self, y: u8, word: &[u8; 8], number: u8) {
        self.view.say(y, word);
        self.view.write(82, y, &[b'1' + number]);
    }

    fn pause(&mut self, session: &mut Session) {
        audio::pause_music();
        self.view.panel.set(Window::Ships, b"PAUSED");
        self.view.light(true);
        while !self.fire_pressed(session) && !input::pressed(Key::P) {
            if input::pressed(Key::Esc) {
                self.objects.status = Status::GivenUp;
                break;
            }
        }
        self.view.panel.set_ships(session.lives());
        audio::resume_music();
        input::take_mouse_steps();
    }

    fn saved_progress(&mut self, session: &Session) -> &mut Progress {
        &mut self.progress[usize::from(session.player() % MAX_PLAYERS)]
    }

    /// Keeps what the player has for their next turn, and says how this one ended.
    fn end_turn(&mut self, session: &Session) -> Outcome {
        view::flash(false);
        let cave = &mut **self.objects;
        let outcome = match cave.status {
            Status::ShipLost => {
                cave.progress.power = cave.progress.power.saturating_sub(1);
                Outcome::LifeLost
            }
            Status::GuardianDead => {
                cave.progress.checkpoint = 0;
                Outcome::LevelComplete
            }
            _ => Outcome::GameOver,
        };
        self.keep_progress(session);
        outcome
    }

    pub fn keep_progress(&mut self, session: &Session) {
        *self.saved_progress(session) = self.objects.progress;
        self.view.panel.set_score(self.objects.progress.score);
    }
}

impl Game for Shrapnel {
    const LEVELS: u8 = LEVELS.len() as u8;
    const LIVES: u8 = 4;
    const SYNC: Band = Band::Line190;

    fn interrupt(tick: Tick) {
        gfx::tick(tick);
        ControlChoice::scan(tick);
        audio::tick(tick);
    }

    fn intro(&mut self, session: &mut Session) {
        self.load_scores();
        self.tell_story(session);
    }

    fn front_end(&mut self, session: &mut Session) -> Choice {
        self.title(session)
    }

    fn new_game(&mut self, _: &mut Session) {
        self.progress.fill(Progress::NEW);
        self.objects.is_practice = input::held(Key::Esc);
    }

    fn start_level(&mut self, session: &mut Session) {
        let mut level = session.level();
        let mut progress = *self.saved_progress(session);
        if session.is_demo() {
            level = self.demo_level;
            self.demo_level = (level + 1) % Self::LEVELS;
            progress.power = level.min(2);
        }
        audio::stop_music();
        self.view.set_scene(level, progress.checkpoint, false);
        self.spawner = Spawner::compact(&LEVELS[usize::from(level % 4)].objects);
        self.spawner.skip(self.view.seen.cast_signed());
        self.objects.clear();
        let cave = &mut **self.objects;
        cave.lane.start(&self.view);
        (cave.level, cave.progress, cave.status) = (level, progress, Status::Flying);
        (cave.time, cave.flash, cave.scroll, cave.squads) = (0, 0, 0, [0; 8]);
        (cave.load, cave.weighed, cave.last_squad) = (0, 0, 0);
        (cave.guardian, cave.is_guardian_dying) = (Guardian::ABSENT, false);
        cave.spike_tips.clear();
        cave.doomed = None;
        cave.random = Random::new(0x5A17);
        Ship::launch(&mut self.objects);
        self.view.put_objects(&self.objects, false);
        self.view.show();

        self.view.panel.set_score(progress.score);
        self.view.panel.set_ships(session.lives());
        const TOP: u8 = 40;
        self.name_player(session, TOP);
        self.say_numbered(TOP + 2 * LINE_PITCH, b"LEVEL   ", level);
        let name = LEVELS[usize::from(level % 4)].name;
        self.view.say(TOP + 3 * LINE_PITCH, name);
        if session.is_demo() {
            self.view.panel.set(Window::Ships, b" DEMO ");
        }
        self.view.light(true);
        // What was pressed in the dark does not count.
        session.next_frame();
        debug::mark(Mark::Ready as u8);
        self.linger(session, 150);

        let start = frame::count();
        for line in [0, 2, 3] {
            self.view.wipe(TOP + line * LINE_PITCH);
        }
        while frame::count().wrapping_sub(start) < LAUNCH_FRAMES {
            session.next_frame();
        }
        self.play_tune(level);
        input::take_mouse_steps();
        debug::mark(if session.is_demo() {
            Mark::Demo
        } else {
            Mark::Play
        } as u8);
    }

    /// The beam has just left the playfield, and this must be done before it is back.
    fn present(&mut self) {
        self.view.show();
        if self.objects.flash != 0 {
            run_down(&mut self.objects.flash);
            view::flash(self.objects.flash != 0);
        }
    }

    fn input(&mut self, session: &mut Session) {
        if session.is_demo() {
            self.objects.stick = Stick::of_demo(&self.objects);
            if self.view.seen == DEMO_LINES || input::any_pressed().is_some() {
                self.objects.status = Status::GivenUp;
            }
            return;
        }
        // A GX4000's pause button is the P key, which the keyboard's player may need for steering.
        if input::pressed(Key::Esc)
            || self.control.device() != Device::Keys && input::pressed(Key::P)
        {
            self.pause(session);
        }
        self.objects.stick = Stick::of_player(&self.control);
    }

    fn control(&mut self) {
        hits::explode_the_doomed(&mut self.objects);
        self.objects.begin_pass();
        self.objects.update();
        let seen = self.view.seen;
        if !self.objects.is_busy
            && let Some(placed) = self.spawner.take_next(seen.cast_signed())
        {
            levels::bring_on(&mut self.objects, placed, seen);
            self.objects.is_busy = true;
            if core::mem::take(&mut self.objects.at_checkpoint) {
                self.objects.progress.checkpoint =
                    placed.distance.cast_unsigned() - u16::from(HEIGHT);
                sounds::checkpoint();
                debug::mark(Mark::Checkpoint as u8);
            }
        }
    }

    fn collide(&mut self) {
        hits::resolve(&mut self.objects, &self.view);
    }

    fn display(&mut self) {
        let view = &mut self.view;
        if self.objects.scroll != 0 {
            view.scroll_to(view.seen + 1);
        }
        view.put_objects(&self.objects, true);
        if self.objects.has_time_to_spare() {
            view.panel
                .follow(&mut view.playfield, self.objects.progress.score);
        }
    }

    /// The walls move in `display`, when the beam allows. The lane leads them, for the objects' sake.
    fn scroll(&mut self) {
        self.objects.scroll = u8::from(self.view.seen < self.view.lines());
        if self.objects.scroll != 0 {
            self.objects.lane.climb(&self.view);
        }
    }

    fn outcome(&mut self, session: &mut Session) -> Outcome {
        let progress = &mut self.objects.progress;
        if progress.score >= progress.next_ship
            && progress.next_ship < u16::MAX - Progress::SHIP_EVERY
        {
            progress.next_ship += Progress::SHIP_EVERY;
            session.add_life();
            self.view.panel.set_ships(session.lives());
            sounds::extra_ship();
        }
        if self.objects.status == Status::Flying {
            Outcome::Continue
        } else {
            self.end_turn(session)
        }
    }

    fn level_complete(&mut self, session: &mut Session) {
        self.praise(session);
    }

    fn game_complete(&mut self, session: &mut Session) {
        self.reward(session);
    }

    fn game_over(&mut self, session: &mut Session) {
        self.mourn(session);
    }

    fn high_score(&mut self, session: &mut Session) {
        self.take_score(session);
    }
}
