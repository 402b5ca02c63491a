//! Colliders against brute force, point by point.

use std::collections::BTreeSet;

use fastrand::Rng;
use rustrad::engine::{Collider, Shape};

#[derive(Clone, Copy, Debug)]
enum Figure {
    Rect {
        x: i64,
        y: i64,
        width: i64,
        height: i64,
    },
    Circle {
        x: i64,
        y: i64,
        radius: i64,
    },
}

impl Figure {
    /// A figure whose box lies within `reach` of the origin.
    fn random(random: &mut Rng, reach: u8) -> Self {
        let size = |random: &mut Rng| 1 + i64::from(random.u8(..reach));
        let start = |random: &mut Rng, length: i64| {
            i64::from(random.u8(..2 * reach + 1 - length as u8)) - i64::from(reach) - 1
        };
        if random.u8(..2) == 0 {
            let (width, height) = (size(random), size(random));
            let (x, y) = (start(random, width), start(random, height));
            Self::Rect {
                x,
                y,
                width,
                height,
            }
        } else {
            let radius = size(random);
            let (x, y) = (
                start(random, 2 * radius) + radius,
                start(random, 2 * radius) + radius,
            );
            Self::Circle { x, y, radius }
        }
    }

    fn shape(self) -> Shape {
        match self {
            Self::Rect {
                x,
                y,
                width,
                height,
            } => Shape::rect(x as i8, y as i8, width as u8, height as u8),
            Self::Circle { x, y, radius } => Shape::circle(x as i8, y as i8, radius as u8),
        }
    }

    fn moved(mut self, (dx, dy): (i16, i16)) -> Self {
        let (Self::Rect { x, y, .. } | Self::Circle { x, y, .. }) = &mut self;
        (*x, *y) = (*x + i64::from(dx), *y + i64::from(dy));
        self
    }

    fn overlaps(self, other: Self) -> bool {
        let points = |x, y, width, height| {
            (x..x + width).flat_map(move |x| (y..y + height).map(move |y| (x, y)))
        };
        let near = |(px, py): (i64, i64), x: i64, y: i64, radius: i64| {
            (px - x).pow(2) + (py - y).pow(2) < radius.pow(2)
        };
        match (self, other) {
            (
                Self::Rect {
                    x,
                    y,
                    width,
                    height,
                },
                Self::Rect {
                    x: left,
                    y: top,
                    width: across,
                    height: down,
                },
            ) => points(x, y, width, height)
                .any(|(x, y)| (left..left + across).contains(&x) && (top..top + down).contains(&y)),
            (
                Self::Rect {
                    x,
                    y,
                    width,
                    height,
                },
                Self::Circle {
                    x: cx,
                    y: cy,
                    radius,
                },
            ) => points(x, y, width + 1, height + 1).any(|point| near(point, cx, cy, radius)),
            (
                Self::Circle { x, y, radius },
                Self::Circle {
                    x: cx,
                    y: cy,
                    radius: more,
                },
            ) => near((x, y), cx, cy, radius + more),
            (Self::Circle { .. }, Self::Rect { .. }) => other.overlaps(self),
        }
    }
}

fn random_collider(random: &mut Rng, reach: u8) -> (Vec<Figure>, Collider) {
    let figures = Vec::from_iter((0..random.u8(..4)).map(|_| Figure::random(random, reach)));
    let collider = match figures[..] {
        [
            Figure::Rect {
                x,
                y,
                width,
                height,
            },
        ] => Collider::rect(x as i8, y as i8, width as u8, height as u8),
        _ => Collider::of(Vec::from_iter(figures.iter().map(|it| it.shape())).leak()),
    };
    (figures, collider)
}

#[test]
fn colliders_overlap_exactly_where_their_figures_do() {
    let mut random = Rng::with_seed(21);
    let mut hits = 0;
    for round in 0..3000 {
        let reach = if round % 10 == 0 { 127 } else { 6 };
        let (own, collider) = random_collider(&mut random, reach);
        let (others, other) = random_collider(&mut random, reach);
        // Near the origin, off screen, and where a position wraps.
        let base = [0, -300, i16::MAX][round % 3];
        for _ in 0..8 {
            let [x, y, other_x, other_y] = [(); 4].map(|()| {
                base.wrapping_add(random.u8(..2 * reach).into())
                    .wrapping_sub(reach.into())
            });
            let (at, other_at) = ((x, y), (other_x, other_y));
            let expected = own.iter().any(|own| {
                others
                    .iter()
                    .any(|other| own.moved(at).overlaps(other.moved(other_at)))
            });
            assert_eq!(
                collider.overlaps(at, &other, other_at),
                expected,
                "{own:?} at {at:?}, {others:?} at {other_at:?}"
            );
            hits += u32::from(expected);
        }
    }
    assert!(hits > 2000, "{hits}");
}

fn assert_touches<const WIDTH: u8, const HEIGHT: u8>(
    (left, top, width, height): (i8, i8, u8, u8),
    at: (i16, i16),
) {
    let mut touched = Vec::new();
    let collider = Collider::rect(left, top, width, height);
    assert!(!collider.touches_tile::<WIDTH, HEIGHT>(at, |column, row| {
        touched.push((i32::from(row), i32::from(column)));
        false
    }));
    let tiles = |position: i16, start: i8, length: u8, size: u8| {
        let start = i32::from(position) + i32::from(start);
        let points = start..start + i32::from(length);
        BTreeSet::from_iter(points.map(|point| point.div_euclid(size.into())))
    };
    let columns = tiles(at.0, left, width, WIDTH);
    let rows = tiles(at.1, top, height, HEIGHT).into_iter();
    let expected = rows.flat_map(|row| columns.iter().map(move |&column| (row, column)));
    assert_eq!(touched, Vec::from_iter(expected), "{at:?}");
}

#[test]
fn a_box_touches_exactly_the_tiles_that_its_points_lie_in() {
    let near = (-20..20).flat_map(|x| (-20..20).map(move |y| (x, y)));
    for at in near.chain([(i16::MAX, i16::MIN), (i16::MIN, i16::MAX)]) {
        assert_touches::<4, 8>((-3, 2, 9, 8), at);
        assert_touches::<128, 2>((-128, 126, 255, 1), at);
    }
    assert_touches::<1, 128>((-128, -1, 255, 2), (5, 0));
    assert!(Collider::rect(0, 0, 1, 1).touches_tile::<4, 8>((0, 0), |_, _| true));
    assert!(!Collider::NONE.touches_tile::<4, 8>((0, 0), |_, _| true));
}
