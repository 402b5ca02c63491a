//! One life at one level: the steps of the loop, which the engine calls 25 times a second.

use art::{Backdrop, COMMON, Video, frames};
use rustrad::engine::{Flag, Objects, Outcome, Session, Stage};
use rustrad::gfx::{Renderer, Scroller};
use rustrad::input::{self, Button, Key, Pad};
use rustrad::interrupt::{self, Band};
use rustrad::{audio, frame};

use crate::boss::Fight;
use crate::hero::Wren;
use crate::levels::Level;
use crate::marks::Mark;
use crate::panel::{self, Panel};
use crate::record::Record;
use crate::scene::{Scene, run_down};
use crate::{camera, hits, roster, sounds};

/// A boss takes 43 places, Wren 12, a foe or the chime 5 to 9, and a missile 2.
/// One for both buffers would not fit between the panel's strips of memory, so each has its own.
pub type Painter = Renderer<Video, Backdrop, 78, 1>;

/// From the dark to the fade. It is fixed, so that a replay holds however fast the code is.
const SETTING_UP_FRAMES: u16 = 36;

/// With this many sprites, or fewer as the view moves, the scenery's animations must wait for some passes.
const CROWD: u8 = 4;
const HOLD_PASSES: u8 = 4;

pub struct Turn<'a> {
    level: &'a Level<'a>,
    objects: &'a mut Objects<Scene>,
    /// That of the buffer to draw on comes first.
    painters: [&'a mut Painter; 2],
    record: &'a Record,
    view: Scroller<'a, Video, 2>,
    panel: Panel,
    /// In the last pass.
    sprites: u8,
    hold: u8,
    /// The frame in which this pass began.
    first_frame: u8,
}

impl<'a> Turn<'a> {
    /// Puts Wren at her checkpoint, and fades the level in.
    pub fn start(
        level: &'a Level<'a>,
        objects: &'a mut Objects<Scene>,
        painters: [&'a mut Painter; 2],
        record: &'a Record,
        lives: u8,
    ) -> Turn<'a> {
        let started = frame::count();
        objects.clear();
        let scene: &mut Scene = objects;
        (scene.pad, scene.time, scene.is_struck) = (Pad::IDLE, 0, false);
        (scene.fight, scene.outcome) = (Fight::NONE, Outcome::Continue);
        scene.camera.start(level, scene.progress.checkpoint);
        // Objects move oldest first, and she must move after the lifts.
        roster::call_all(objects, level.placements);
        Wren::enter(objects);
        objects.update();

        let mut view = Scroller::double_with_panel(level.map.map(), (camera::HEIGHT / 8) as u8, 2);
        let panel = Panel::draw(&mut view.panel(), objects, lives);
        let mut turn = Turn {
            level,
            objects,
            painters,
            record,
            view,
            panel,
            sprites: 0,
            hold: 0,
            first_frame: 0,
        };
        turn.display();
        turn.present();
        turn.display();
        while frame::count().wrapping_sub(started) < SETTING_UP_FRAMES {
            frame::wait();
        }
        sounds::play_song(level.song);
        level.region.fade_in();
        // What was pressed in the dark does not count.
        input::poll();
        Mark::Play.make();
        turn
    }

    /// Lets the last picture stand while a jingle plays, and fades out.
    pub fn end(&mut self, session: &mut Session, outcome: Outcome) {
        self.present();
        if outcome == Outcome::LevelComplete {
            Mark::LevelComplete.make();
            sounds::fanfare();
            let scene: &mut Scene = self.objects;
            scene.progress.add_score(20 * scene.progress.hearts);
            self.panel = Panel::draw(&mut self.view.panel(), scene, session.lives());
            session.wait_frames(150);
        }
        self.level.region.fade_out();
    }

    /// Whether the last of the pass's twelve interrupts has come.
    fn is_nearly_over(&self) -> bool {
        interrupt::last_band() == Some(Band::Line190) && frame::count() as u8 != self.first_frame
    }

    fn pause(&mut self, session: &mut Session) {
        Mark::Paused.make();
        audio::pause_music();
        panel::say_paused(&mut self.view.panel());
        loop {
            session.next_frame();
            if input::pressed(Key::Del) {
                self.objects.outcome = Outcome::GameOver;
                break;
            } else if self.record.control.read().pressed(Button::Fire)
                || self.record.pause_is_pressed()
            {
                break;
            }
        }
        self.panel = Panel::draw(&mut self.view.panel(), self.objects, session.lives());
        audio::resume_music();
        session.next_frame();
    }
}

impl Stage for Turn<'_> {
    fn present(&mut self) {
        self.view.flip();
        self.painters.swap(0, 1);
        self.first_frame = frame::count() as u8;
    }

    fn input(&mut self, session: &mut Session) {
        if self.record.pause_is_pressed() {
            self.pause(session);
        }
        self.objects.pad = self.record.control.read();
    }

    fn control(&mut self) {
        self.objects.time = self.objects.time.wrapping_add(1);
        self.objects.update();
        self.level.wear_away(&mut self.objects.barrier);
        // In the other passes, Wren looks at the tiles that she touches.
        if !self.objects.time.is_multiple_of(2) {
            roster::call_some(self.objects, self.level.placements);
        }
    }

    fn collide(&mut self) {
        hits::resolve(self.objects);
    }

    fn display(&mut self) {
        let camera = &self.objects.camera;
        let corner = camera.corner;
        if self.sprites + camera.effort >= CROWD || self.objects.fight.is_on() {
            self.hold = HOLD_PASSES;
        }
        self.view.hold_animations(!run_down(&mut self.hold));
        self.view.scroll_to(corner.x as u16, corner.y as u16);
        let mut frame = self.painters[0].begin_scrolled(&mut self.view);
        let (figures, mut sprites) = (self.level.figures, 0);
        let lagging = corner.x + i16::from(camera.lag);
        for object in self.objects.visible() {
            sprites += 1;
            // There are fewer than 256, and a byte is quicker.
            let number = object.frame as u8;
            let figure = match number.checked_sub(frames::MISSILE as u8) {
                Some(own) => &figures[usize::from(own)],
                None => &COMMON[usize::from(number)],
            };
            let sprite = if object.is(Flag::FacingRight) {
                figure.right
            } else {
                figure.left
            };
            let left = if number < frames::PUFF as u8 {
                lagging
            } else {
                corner.x
            };
            frame.draw(sprite, object.x - left, object.y - corner.y);
        }
        self.sprites = sprites;
    }

    fn outcome(&mut self, session: &mut Session) -> Outcome {
        if core::mem::take(&mut self.objects.progress.has_earned_a_life) {
            session.add_life();
            sounds::extra_life();
        }
        if !self.is_nearly_over() {
            self.panel
                .update(&mut self.view.panel(), self.objects, session.lives());
        }
        self.objects.outcome
    }
}
