//! What `asm/terrain.asm` does, a pixel at a time, so that a game's logic can be tested on the host.

use super::kernel::{CAN_DROP, CLIMB, Hull, PATROL};
use super::{Contact, Surface, Terrain};
use crate::engine::Object;

/// A box, by its left edge and its bottom line.
#[derive(Clone, Copy)]
struct Body<'a, const WIDTH: usize> {
    terrain: &'a Terrain<'a, WIDTH>,
    hull: &'a Hull,
    left: i16,
    sole: i16,
}

pub fn run<const WIDTH: usize>(
    terrain: &Terrain<'_, WIDTH>,
    object: &mut Object,
    hull: &Hull,
    job: u8,
    (dx, dy): (i8, i8),
    rise: u8,
) -> u8 {
    let (left, sole) = (
        object.x.wrapping_add(hull.left),
        object.y.wrapping_add(hull.sole),
    );
    let Some(rightmost) = terrain.width.checked_sub(u16::from(hull.span) + 1) else {
        return 0;
    };
    let mut body = Body {
        terrain,
        hull,
        left: left.clamp(0, rightmost.cast_signed()),
        sole,
    };
    let answer = match job {
        CLIMB => body.climb(dy).into(),
        PATROL => body.patrol(dx).into(),
        CAN_DROP => body.can_drop().into(),
        pull => body.go_across(dx, rise) | body.go_up_or_down(dy, pull, rise == 0),
    };
    (object.x, object.y) = (body.left - hull.left, body.sole.wrapping_sub(hull.sole));
    answer
}

impl<const WIDTH: usize> Body<'_, WIDTH> {
    fn go_across(&mut self, dx: i8, rise: u8) -> u8 {
        let (terrain, span) = (self.terrain, self.hull.span);
        let edge = |body: &Self| body.left + i16::from(if dx > 0 { span } else { 0 });
        // The top line of the highest cell that can stop it, in its edge's column.
        let mut ahead = Some(self.sole & !7)
            .filter(|&top| terrain.surface_at(edge(self), top) != Surface::SOLID);
        for _ in 0..dx.unsigned_abs() {
            let next = self.moved(dx.signum(), 0);
            if !next.is_between_the_sides() {
                return Contact::WALL;
            }
            let (from, x) = (edge(self), edge(&next));
            if from / WIDTH as i16 != x / WIDTH as i16 {
                let mut lines = (0..=self.hull.reach).rev().map(|up| self.line(up));
                ahead = (lines.find(|y| terrain.is_solid(x, y | 7))).map(|y| y & !7);
            }
            let depth = ahead.map_or(0, |top| next.depth(x, top));
            let is_new_wall = |top| next.depth(x, top) > 0 && next.depth(from, top) == 0;
            let mut rows = ahead
                .into_iter()
                .flat_map(|top| (top..=next.sole).step_by(8));
            if depth <= rise && (0..depth).all(|up| next.raised(up).can_rise()) {
                *self = next.raised(depth);
            } else if !rows.any(is_new_wall) {
                *self = next;
            } else {
                return Contact::WALL;
            }
        }
        0
    }

    /// With no gravity, it can leave a wall downwards too.
    fn go_up_or_down(&mut self, dy: i8, pull: u8, is_weightless: bool) -> u8 {
        for _ in dy..0 {
            if !self.can_rise() {
                return Contact::CEILING;
            }
            *self = self.raised(1);
        }
        if dy < 0 {
            return 0;
        }
        let floor = (0..=dy.max(pull.cast_signed()))
            .find(|&down| self.moved(0, down).stands(is_weightless));
        *self = self.moved(0, floor.unwrap_or(dy));
        floor.map_or(0, |_| Contact::FLOOR)
    }

    fn climb(&mut self, dy: i8) -> bool {
        for _ in 0..dy.unsigned_abs() {
            let next = self.moved(0, dy.signum());
            let can_go = match dy {
                ..0 => self.can_rise() && self.holds_ladder(),
                _ => self.can_drop() && next.holds_ladder(),
            };
            if can_go {
                *self = next;
            }
        }
        self.holds_ladder()
    }

    fn patrol(&mut self, dx: i8) -> bool {
        let edge = self.left + i16::from(if dx > 0 { self.hull.span } else { 0 });
        let next = self.moved(dx, 0);
        let (top, floor) = (
            self.sole.wrapping_sub(self.hull.reach.into()),
            (self.sole | 7).wrapping_add(1),
        );
        let is_clear = |x| {
            (self.terrain.surface_at(x, floor) == Surface::SOLID || self.is_one_way(x, floor))
                && !(top..floor).any(|y| self.terrain.is_solid(x, y))
        };
        let can_go = next.is_between_the_sides()
            && (1..=i16::from(dx).abs())
                .map(|step| edge + step * i16::from(dx.signum()))
                .all(|x| x / WIDTH as i16 == edge / WIDTH as i16 || is_clear(x));
        if can_go {
            *self = next;
        }
        can_go
    }

    fn moved(self, dx: i8, dy: i8) -> Self {
        let (left, sole) = (
            self.left.wrapping_add(dx.into()),
            self.sole.wrapping_add(dy.into()),
        );
        Self { left, sole, ..self }
    }

    fn is_between_the_sides(&self) -> bool {
        self.left >= 0 && self.left.cast_unsigned() + u16::from(self.hull.span) < self.terrain.width
    }

    fn any_column(&self, test: impl FnMut(i16) -> bool) -> bool {
        (self.left..=self.left + i16::from(self.hull.span)).any(test)
    }

    fn raised(self, lines: u8) -> Self {
        let sole = self.line(lines);
        Self { sole, ..self }
    }

    /// The y that is some lines above its bottom line.
    fn line(&self, up: u8) -> i16 {
        self.sole.wrapping_sub(up.into())
    }

    /// The lines that it must rise to clear what is solid in one column of a cell.
    fn depth(&self, x: i16, top: i16) -> u8 {
        let ground = (top..=top + 7).find(|&y| self.terrain.is_solid(x, y));
        ground.map_or(0, |y| (self.sole - y + 1).max(0) as u8)
    }

    /// Only the underside of a wall stops it.
    fn can_rise(&self) -> bool {
        let top = self.line(self.hull.reach);
        top % 8 != 0
            || !self.any_column(|x| {
                self.terrain.is_solid(x, top.wrapping_sub(1))
                    && self.terrain.surface_at(x, top) != Surface::SOLID
            })
    }

    fn can_drop(&self) -> bool {
        !self.any_column(|x| self.terrain.is_solid(x, self.sole.wrapping_add(1)))
    }

    fn stands(&self, is_weightless: bool) -> bool {
        let feet = self.sole.wrapping_add(1);
        let is_wall = |x, y| self.terrain.surface_at(x, y) == Surface::SOLID;
        let is_inside = |x| is_weightless && is_wall(x, feet) && (feet < 8 || is_wall(x, feet - 8));
        self.any_column(|x| {
            (self.terrain.is_solid(x, feet) && !is_inside(x)) || self.is_one_way(x, feet)
        })
    }

    fn is_ladder(&self, x: i16, y: i16) -> bool {
        matches!(
            self.terrain.surface_at(x, y),
            Surface::LADDER | Surface::ONE_WAY_LADDER
        )
    }

    fn is_one_way(&self, x: i16, y: i16) -> bool {
        y % 8 == 0
            && match self.terrain.surface_at(x, y) {
                Surface::LADDER => !self.is_ladder(x, y - 1),
                surface => matches!(surface, Surface::ONE_WAY | Surface::ONE_WAY_LADDER),
            }
    }

    fn holds_ladder(&self) -> bool {
        self.is_ladder(self.left + i16::from(self.hull.span.div_ceil(2)), self.sole)
    }
}
