//! `embedded-graphics`: a canvas as a draw target.

use core::convert::Infallible;

use embedded_graphics_core::pixelcolor::BinaryColor;
use embedded_graphics_core::pixelcolor::raw::RawU4;
use embedded_graphics_core::prelude::{
    DrawTarget, OriginDimensions, Pixel, PixelColor, RawData, Size,
};
use embedded_graphics_core::primitives::Rectangle;

use crate::gfx::{Canvas, Format};

/// A pen, as a colour of `embedded-graphics`. Bits that the screen's mode lacks are ignored.
///
/// `Canvas` has a `clear` of its own, which takes the pen's number.
/// A widget made for `BinaryColor` draws through `canvas.color_converted()`, in pens 0 and 1.
///
/// ```no_run
/// use embedded_graphics_core::prelude::*;
/// use rustrad::{ecosystem::Pen, gfx::{Mode1, Screen}};
///
/// let mut screen = Screen::<Mode1>::single();
/// let Ok(()) = Pixel(Point::new(160, 100), Pen(3)).draw(&mut screen.canvas());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pen(pub u8);

impl PixelColor for Pen {
    type Raw = RawU4;
}

impl From<RawU4> for Pen {
    fn from(raw: RawU4) -> Self {
        Self(raw.into_inner())
    }
}

impl From<Pen> for RawU4 {
    fn from(pen: Pen) -> Self {
        Self::new(pen.0)
    }
}

/// Off is pen 0, and on is pen 1.
impl From<BinaryColor> for Pen {
    fn from(colour: BinaryColor) -> Self {
        Self(colour.is_on().into())
    }
}

impl<F: Format> OriginDimensions for Canvas<'_, F> {
    fn size(&self) -> Size {
        Size::new(F::WIDTH as u32, self.height().into())
    }
}

impl<F: Format> DrawTarget for Canvas<'_, F> {
    type Color = Pen;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Pen>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, pen) in pixels {
            if let (Ok(x), Ok(y)) = (point.x.try_into(), point.y.try_into()) {
                self.plot(x, y, pen.0);
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, pen: Pen) -> Result<(), Infallible> {
        let (x, width) = narrow(area.top_left.x, area.size.width);
        let (y, height) = narrow(area.top_left.y, area.size.height);
        self.fill(x, y, width, height, pen.0);
        Ok(())
    }

    fn clear(&mut self, pen: Pen) -> Result<(), Infallible> {
        Canvas::clear(self, pen.0);
        Ok(())
    }
}

/// The start and length of the part of a run that 16 bits can hold, and is not negative.
fn narrow(start: i32, length: u32) -> (i16, i16) {
    let limit = |at: i32| at.clamp(0, i16::MAX.into()) as i16;
    (
        limit(start),
        limit(start.saturating_add_unsigned(length)) - limit(start),
    )
}
