//! Chooses a picture's palette, and gives each of its pixels a pen.

use super::{Paint, Picture};
use crate::{Bitmap, Colour, Error, Mode, Palette, Result, Rgb};

/// How a picture uses one of the 27 colours.
struct Use {
    colour: Colour,
    first_rgb: Rgb,
    first_pixel: usize,
    pixels: usize,
}

impl Picture {
    /// The picture's own palette.
    ///
    /// An indexed picture keeps its order, entry `n` being pen `n`, if the mode has a pen for
    /// each entry in use. Otherwise pens go to the colours as they first appear in reading
    /// order; if there are clear pixels and a pen to spare, pen 0 is left for the background.
    pub fn palette(&self, mode: Mode) -> Result<Palette> {
        if let Some(colours) = self.table_as_pens(mode) {
            return Ok(Palette::of_checked(mode, colours));
        }
        let uses = self.uses();
        if uses.len() > mode.pens() {
            let message = format!(
                "the picture has {} of the CPC's colours, and {mode} has only {} pens:\n{}\
                 Repaint the rarest {}, and turn off smoothing if the picture was scaled.",
                uses.len(),
                mode.pens(),
                self.list(uses.iter()),
                uses.len() - mode.pens(),
            );
            return Err(Error::new(&self.path, message));
        }
        let mut colours: Vec<Colour> = uses.iter().map(|used| used.colour).collect();
        if colours.len() < mode.pens() && self.pixels.iter().any(Option::is_none) {
            colours.insert(0, Colour::BLACK);
        }
        Ok(Palette::of_checked(mode, colours))
    }

    /// The picture in the pens of `palette`, which must have every colour that it uses.
    ///
    /// Where several pens have a pixel's colour, an indexed picture's entry picks among them.
    /// Failing that the first is taken, but not pen 0 in a picture with clear pixels.
    pub fn to_bitmap(&self, palette: &Palette) -> Result<Bitmap> {
        let pens = palette.colours();
        let mut missing = self.uses();
        missing.retain(|used| !pens.contains(&used.colour));
        if !missing.is_empty() {
            let message = format!(
                "the palette has no pen for:\n{}Repaint these pixels, or change the palette, which is: {palette}.",
                self.list(missing.iter()),
            );
            return Err(Error::new(&self.path, message));
        }
        // Some ways of drawing take pen 0 as clear, so solid pixels keep off it where they can.
        let start = usize::from(self.pixels.iter().any(Option::is_none));
        let pen = |paint: Paint| {
            let colour = Colour::nearest(paint.rgb);
            let mut choices = paint
                .index
                .map(usize::from)
                .into_iter()
                .chain(start..pens.len());
            choices
                .find(|&pen| pens.get(pen) == Some(&colour))
                .unwrap_or(0) as u8
        };
        let pixels = self.pixels.iter().map(|pixel| pixel.map(pen)).collect();
        Ok(Bitmap::of_file(&self.path, self.width, self.height, pixels))
    }

    /// The colour table up to the last entry in use, if that many pens exist.
    fn table_as_pens(&self, mode: Mode) -> Option<Vec<Colour>> {
        let mut last = 0;
        for paint in self.pixels.iter().flatten() {
            last = last.max(usize::from(paint.index?));
        }
        let entries = self
            .table
            .get(..=last)
            .filter(|entries| entries.len() <= mode.pens())?;
        Some(
            entries
                .iter()
                .map(|entry| entry.map_or(Colour::BLACK, Colour::nearest))
                .collect(),
        )
    }

    /// The colours in use, as they first appear.
    fn uses(&self) -> Vec<Use> {
        let mut uses: Vec<Use> = Vec::new();
        for (at, pixel) in self.pixels.iter().enumerate() {
            let Some(Paint { rgb, .. }) = *pixel else {
                continue;
            };
            let colour = Colour::nearest(rgb);
            match uses.iter_mut().find(|used| used.colour == colour) {
                Some(used) => used.pixels += 1,
                None => uses.push(Use {
                    colour,
                    first_rgb: rgb,
                    first_pixel: at,
                    pixels: 1,
                }),
            }
        }
        uses
    }

    /// Where a paint program shows this pixel.
    fn place(&self, pixel: usize) -> String {
        let (x, y) = (pixel % self.width, pixel / self.width);
        match self.frame_size() {
            Some((width, _)) => format!("({}, {y}) of {}", x % width, self.frame_names[x / width]),
            None => format!("({x}, {y})"),
        }
    }

    /// A line for each colour, the commonest first, so that strays are at the end.
    fn list<'a>(&self, uses: impl Iterator<Item = &'a Use>) -> String {
        let mut uses: Vec<&Use> = uses.collect();
        uses.sort_by_key(|used| std::cmp::Reverse(used.pixels));
        let line = |used: &&Use| {
            let [red, green, blue] = used.first_rgb;
            let place = self.place(used.first_pixel);
            let count = match used.pixels {
                1 => "1 pixel,".to_owned(),
                many => format!("{many} pixels, such as"),
            };
            format!(
                "  {}: {count} #{red:02X}{green:02X}{blue:02X} at {place}\n",
                used.colour
            )
        };
        uses.iter().map(line).collect()
    }
}
