//! The two screens: one is shown while the other is drawn.

use rustrad::engine::{Objects, Session};
use rustrad::gfx::{Flat, Mode0, Renderer, Screen};
use rustrad::hw::{Colour, gate_array};
use rustrad::{debug, frame};

use crate::art;
use crate::cards::Card;
use crate::cave::{Cave, SLOTS};
use crate::dust::{Dust, MOTES};
use crate::marks::Mark;
use crate::motion::{BOTTOM, LEFT, RIGHT};
use crate::panel::{Figures, Panel};

pub struct View {
    screen: Screen<Mode0>,
    renderer: Renderer<Mode0, Flat, { SLOTS + MOTES }>,
    /// The hidden screen's panel, and the shown one's.
    panels: [Panel; 2],
    /// Whether the hidden screen has a finished picture.
    is_ready: bool,
}

impl View {
    /// Starts with the lights out, so that nothing shows until the title is whole.
    pub fn new() -> View {
        gate_array::set_border(Colour::Black);
        gate_array::set_palette(&[Colour::Black; 16]);
        View {
            screen: Screen::double(),
            renderer: Renderer::new(Flat(art::BACKDROP)),
            panels: [Panel::BLANK; 2],
            is_ready: false,
        }
    }

    /// Draws a pass of the game on the hidden screen.
    pub fn draw(&mut self, objects: &Objects<Cave>, dust: &Dust, figures: &Figures) {
        let mut canvas = self.screen.canvas();
        self.panels[0].show(&mut canvas, figures);
        let mut canvas = canvas.window(0, BOTTOM as u8);
        let mut sprites = self.renderer.begin(&mut canvas);
        for mote in &dust.motes {
            sprites.draw(
                &art::FRAMES[usize::from(mote.frame)],
                mote.x.into(),
                mote.y.into(),
            );
        }
        let mut count = 0;
        for object in objects.visible() {
            sprites.draw(&art::FRAMES[usize::from(object.frame)], object.x, object.y);
            count += 1;
        }
        if count == SLOTS as u8 {
            debug::mark(Mark::Crowded as u8);
        }
        self.is_ready = true;
    }

    /// Shows what was last drawn. Called as a frame begins, it keeps the pictures evenly spaced.
    pub fn present(&mut self, flash: bool) {
        let glow = if flash {
            Colour::BrightWhite
        } else {
            art::PALETTE[usize::from(art::GLOW)]
        };
        gate_array::set_pen(art::GLOW, glow);
        if core::mem::take(&mut self.is_ready) {
            self.screen.flip();
            self.panels.swap(0, 1);
        }
    }

    /// Puts a card in the cave, on both screens. Neither is seen half drawn.
    pub fn show(&mut self, session: &mut Session, figures: &Figures, card: Card) {
        self.renderer.forget();
        for _ in 0..2 {
            if card == Card::Title {
                self.screen.unpack(&art::SCENERY);
                self.panels[0] = Panel::BLANK;
            } else {
                self.screen
                    .canvas()
                    .fill(LEFT, 0, RIGHT - LEFT, BOTTOM, art::BACKDROP);
            }
            let mut canvas = self.screen.canvas();
            self.panels[0].show(&mut canvas, figures);
            card.draw(&mut canvas, figures);
            self.is_ready = true;
            session.next_frame();
            self.present(false);
            gate_array::set_palette(&art::PALETTE);
        }
        frame::wait();
    }
}
