//! What both the CPC and the host run, so that the test can compare them.

#![no_std]

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_6X10};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle};
use embedded_graphics::text::Text;
use rand::Rng as _;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoroshiro64StarStar;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use rustrad::ecosystem::Pen;
use rustrad::engine::Random;

/// What the program is to do; the test writes it to `CASE`.
#[allow(missing_docs)]
pub mod case {
    pub const DELAY_NS: u8 = 1;
    pub const DELAY_US: u8 = 2;
    pub const DELAY_MS: u8 = 3;
    pub const STEPPER: u8 = 4;
    pub const ENCODER: u8 = 5;
    pub const CHANNEL: u8 = 6;
    pub const GRAPHICS: u8 = 7;
    pub const TEXT: u8 = 8;
    pub const RANDOM: u8 = 9;
}

/// Shapes and text, some over the edges and some far beyond 16 bits.
pub fn scene<D: DrawTarget<Color = Pen>>(target: &mut D) -> Result<(), D::Error> {
    let corner = Point::zero() + target.bounding_box().size;
    target.clear(Pen(2))?;
    target.fill_solid(
        &Rectangle::new(Point::new(-70_000, 21), Size::new(70_033, 9)),
        Pen(1),
    )?;
    target.fill_solid(
        &Rectangle::new(Point::new(301, 50), Size::new(100_000, 3)),
        Pen(0),
    )?;
    target.fill_solid(
        &Rectangle::new(Point::new(65_540, 70), Size::new(9, 9)),
        Pen(3),
    )?;
    Pixel(Point::new(65_540, 90), Pen(3)).draw(target)?;
    Circle::with_center(corner, 31)
        .into_styled(PrimitiveStyle::with_fill(Pen(3)))
        .draw(target)?;
    Text::new(
        "Rust on a CPC",
        Point::new(-2, 6),
        MonoTextStyle::new(&FONT_6X10, Pen(1)),
    )
    .draw(target)?;
    Ok(())
}

/// Dice, a shuffled pack and bytes from a better generator that this one has seeded.
pub fn chance() -> [u8; 23] {
    let mut random = Random::from_seed([0x34, 0x12]);
    let mut results = core::array::from_fn(|n| n as u8);
    let (dice, rest) = results.split_at_mut(8);
    dice.fill_with(|| random.gen_range(1..=6));
    let (pack, bytes) = rest.split_at_mut(10);
    pack.shuffle(&mut random);
    Xoroshiro64StarStar::from_rng(&mut random).fill_bytes(bytes);
    results
}
