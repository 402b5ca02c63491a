//! Balls over a picture, with two buffers: the renderer saves what each covers and puts it back.
//!
//! `cargo cpc run --example bounce`

#![no_std]
#![no_main]

mod art;

use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{Font, Mode0, Renderer, Saved, Screen, Sprite, sprite};

const BALLS: usize = 10;
static BALL: Sprite<Mode0, Saved> = sprite!(Mode0, compiled, art::BALL);

/// A position along one axis, and its speed.
#[derive(Clone, Copy)]
struct Axis(i16, i16);

impl Axis {
    /// Turns back a little beyond each edge.
    fn advance(&mut self, end: i16) -> i16 {
        self.0 += self.1;
        if !(-4..end).contains(&self.0) {
            self.1 = -self.1;
        }
        self.0
    }
}

#[rustrad::entry]
fn main() -> ! {
    art::set_colours();
    let mut screen = Screen::<Mode0>::double();
    screen.on_both(|canvas| {
        for stripe in 0..10 {
            canvas.fill(0, stripe * 20, 160, 20, 1 + stripe as u8 % 2);
        }
        canvas.text(&Font::WIDE, 40, 86, art::WHITE, 1, "No flicker");
    });

    let mut balls = [[Axis(0, 0); 2]; BALLS];
    for (number, ball) in (0..).zip(&mut balls) {
        *ball = [
            Axis(number * 14, 2),
            Axis(number * 53 % 180, 2 + number % 3),
        ];
    }
    let mut renderer = Renderer::<Mode0, _, BALLS>::new(Saved);
    rustrad::interrupt::start(|_| {});
    let mut clock = Clock::new(Rate::Hz25);
    loop {
        let mut canvas = screen.canvas();
        let mut frame = renderer.begin(&mut canvas);
        for [across, down] in &mut balls {
            frame.draw(&BALL, across.advance(156), down.advance(188));
        }
        clock.wait();
        screen.flip();
        rustrad::debug::mark(1);
    }
}
