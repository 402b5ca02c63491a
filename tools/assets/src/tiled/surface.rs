//! What a tile is to something that walks, from its properties `solid`, `one way`, `ladder` and `slope`.

use super::document::Element;
use super::properties::{Properties, is_set};
use super::shape;
use super::tileset::{FLIP_ACROSS, FLIP_DIAGONALLY, FLIP_DOWN};
use crate::{Picture, Result};

/// What a tile is to something that walks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Anything that can be passed through.
    Open {
        /// Whether it can be climbed.
        is_ladder: bool,
        /// Whether its top edge is a floor.
        is_one_way: bool,
    },
    /// A wall from every side.
    Solid,
    /// The empty lines above each of its columns. They only rise or only fall, and leave a line solid.
    Slope(Vec<u8>),
}

impl Surface {
    /// `slope` is from the uppermost of a cell's tiles that is one.
    pub(super) fn of(properties: &Properties, slope: Option<Vec<u8>>) -> Surface {
        match slope {
            Some(gaps) if is_set(properties, &["slope"]) => Surface::Slope(gaps),
            _ if is_set(properties, &["solid"]) => Surface::Solid,
            _ => Surface::Open {
                is_ladder: is_set(properties, &["ladder"]),
                is_one_way: is_set(properties, &["oneway"]),
            },
        }
    }

    /// The same, in art whose pixels were doubled.
    pub(super) fn halve(&mut self) {
        if let Surface::Slope(gaps) = self {
            *gaps = gaps
                .chunks(2)
                .filter_map(|pair| pair.iter().min().copied())
                .collect();
        }
    }
}

/// The empty lines above each column of a slope that fills a cell of `size`. Its line is the top of
/// its shapes in the collision editor or, if it has none, of its picture.
pub(super) fn slope(
    tile: &Element,
    gid: u32,
    picture: &Picture,
    size: (usize, usize),
) -> Result<Vec<u8>> {
    let [diagonally, across, down] =
        [FLIP_DIAGONALLY, FLIP_ACROSS, FLIP_DOWN].map(|flip| gid & flip != 0);
    let picture = picture.flipped(diagonally, across, down);
    if (picture.width(), picture.height()) != size {
        return Ok(vec![0; size.0]);
    }
    let flip = |(x, y): (i32, i32)| {
        let (x, y) = if diagonally { (y, x) } else { (x, y) };
        let mirror = |at, side: usize, is_on| if is_on { side as i32 - at } else { at };
        (
            f64::from(mirror(x, size.0, across)),
            f64::from(mirror(y, size.1, down)),
        )
    };
    let mut sides = Vec::new();
    for object in tile
        .all("objectgroup")
        .flat_map(|group| group.all("object"))
    {
        let corners: Vec<_> = corners(object)?.into_iter().map(flip).collect();
        sides.extend(
            corners
                .iter()
                .copied()
                .zip(corners.iter().copied().cycle().skip(1)),
        );
    }
    if sides.is_empty() {
        return Ok(outline(&picture));
    }
    Ok(gaps(size, |x| {
        let middle = x as f64 + 0.5;
        let crossings = (sides.iter())
            .filter(|(from, to)| (from.0 < middle) != (to.0 < middle))
            .map(|(from, to)| from.1 + (to.1 - from.1) * (middle - from.0) / (to.0 - from.0));
        crossings.map(|y| y as usize).min()
    }))
}

/// The same, for the slope whose line is the top of a picture's solid pixels.
pub(super) fn outline(picture: &Picture) -> Vec<u8> {
    let size = (picture.width(), picture.height());
    gaps(size, |x| (0..size.1).find(|&y| picture.is_solid_at(x, y)))
}

fn gaps((width, height): (usize, usize), top: impl Fn(usize) -> Option<usize>) -> Vec<u8> {
    let gap = |x| top(x).unwrap_or(height).min(height - 1) as u8;
    let mut gaps: Vec<u8> = (0..width).map(gap).collect();
    // Hollows are filled in, from the low end up.
    let mut least = u8::MAX;
    let fill = |gap: &mut u8| (least, *gap) = (least.min(*gap), least.min(*gap));
    match gaps.first() < gaps.last() {
        true => gaps.iter_mut().rev().for_each(fill),
        false => gaps.iter_mut().for_each(fill),
    }
    gaps
}

fn corners(object: &Element) -> Result<Vec<(i32, i32)>> {
    if let Some(line) = object.child("polygon").or(object.child("polyline")) {
        return shape::points(object, line);
    }
    let shape::Shape {
        x,
        y,
        width,
        height,
        ..
    } = shape::bounds(object)?;
    Ok(vec![
        (x, y),
        (x + width, y),
        (x + width, y + height),
        (x, y + height),
    ])
}
