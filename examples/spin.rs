//! A wire-frame diamond, turned in three dimensions and drawn with lines.
//!
//! `cargo cpc run --example spin`

#![no_std]
#![no_main]

use rustrad::engine::{Angle, Point3};
use rustrad::frame::{Clock, Rate};
use rustrad::gfx::{Mode1, Screen};
use rustrad::hw::{Colour, gate_array};

/// One tip on each axis. The other three are opposite these.
const TIPS: [Point3; 3] = [
    Point3::new(30, 0, 0),
    Point3::new(0, 30, 0),
    Point3::new(0, 0, 30),
];
const MIDDLE: (i16, i16) = (160, 100);

fn on_screen(point: Point3) -> (i16, i16) {
    let (x, y) = point.project(150);
    (MIDDLE.0 + x, MIDDLE.1 + y)
}

#[rustrad::entry]
fn main() -> ! {
    let mut screen = Screen::<Mode1>::double();
    gate_array::set_border(Colour::Black);
    gate_array::set_palette(&[
        Colour::Black,
        Colour::BrightWhite,
        Colour::Orange,
        Colour::SkyBlue,
    ]);

    rustrad::interrupt::start(|_| {});
    let mut clock = Clock::new(Rate::Hz25);
    let (mut pitch, mut yaw) = (Angle(0), Angle(0));
    loop {
        pitch += Angle(1);
        yaw += Angle(3);
        let axes = TIPS.map(|tip| {
            let tip = tip.turn_y(yaw).turn_x(pitch);
            [tip, Point3::new(-tip.x, -tip.y, -tip.z)].map(on_screen)
        });

        let mut canvas = screen.canvas();
        canvas.fill_box::<16, 64>(MIDDLE.0 - 32, MIDDLE.1 - 32, 0);
        for (one, other, pen) in [(0, 1, 1), (1, 2, 2), (2, 0, 3)] {
            for &from in &axes[one] {
                for &to in &axes[other] {
                    canvas.line(from, to, pen);
                }
            }
        }
        clock.wait();
        screen.flip();
        rustrad::debug::mark(1);
    }
}
