//! Crates from crates.io that draw and do trigonometry.

#![no_std]
#![no_main]

use core::convert::Infallible;
use core::hint::black_box;

use compiler_tests::{Digest, show};
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_4X6};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line};
use embedded_graphics::text::Text;
use micromath::F32;

#[derive(Default)]
struct Plotter(Digest);

impl OriginDimensions for Plotter {
    fn size(&self) -> Size {
        Size::new(160, 200)
    }
}

impl DrawTarget for Plotter {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels.into_iter().for_each(|pixel| self.0.add(&pixel));
        Ok(())
    }
}

#[rustrad::entry]
fn main() -> ! {
    let (mut plotter, corner) = (Plotter::default(), black_box(Point::new(3, -2)));
    let points = Line::new(corner, Point::new(-20, 9))
        .points()
        .chain(Circle::new(corner, black_box(9)).points());
    let Ok(()) = plotter.draw_iter(points.map(|point| Pixel(point, BinaryColor::On)));
    show!(plotter.0);
    let style = MonoTextStyle::new(&FONT_4X6, BinaryColor::On);
    let Ok(end) = Text::new(black_box("Hi\nCPC"), corner, style).draw(&mut plotter);
    show!(plotter.0, end);
    for angle in black_box([0.5, -2.0, 40.25]).map(F32) {
        show!(
            [angle.sin(), angle.abs().sqrt(), angle.atan(), angle.floor()].map(|it| it.0.to_bits())
        );
    }
    rustrad::debug::exit(0)
}
