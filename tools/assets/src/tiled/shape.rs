//! The shapes of objects.

use super::document::Element;
use crate::Result;

/// A rectangle, or the ellipse inside it, in whole pixels. A point has no width or height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// Its left edge.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// Its width.
    pub width: i32,
    /// Its height.
    pub height: i32,
    /// Whether it is the ellipse.
    pub is_round: bool,
}

pub(super) fn of(object: &Element) -> Result<Shape> {
    object.refuse_unless("rotation", 0.0, "a rotation")?;
    if let Some(name) = ["polygon", "polyline", "text", "capsule"]
        .into_iter()
        .find(|name| object.child(name).is_some())
    {
        return Err(object.error(format!(
            "a {name} cannot be used; draw it with rectangles, ellipses or points"
        )));
    }
    Ok(Shape {
        x: object.pixels("x")?,
        y: object.pixels("y")?,
        width: object.pixels("width")?,
        height: object.pixels("height")?,
        is_round: object.child("ellipse").is_some(),
    })
}
