//! Collision with a map, for games that are seen from the side or from above.

mod kernel;
#[cfg(not(cpc))]
mod plain;
mod surface;

use core::marker::PhantomData;

use super::{Area, Behaviour, Object};
use crate::gfx::{Format, Map};
use kernel::{CAN_DROP, CLIMB, Hull, MOST_ROWS, PATROL, STEP};
pub use surface::{Surface, SurfaceTable, Surfaces};

/// A map as walls, floors, slopes and ladders, in tiles that are `WIDTH` pixels by 8 lines. It reads
/// the map's own cells, so it sees any change to them.
///
/// It moves the box round an object's [`COLLIDER`](Behaviour::COLLIDER), in the map's pixels. At any
/// speed, that box never enters a solid pixel or passes one. The map's sides are walls, and a box
/// that is put beyond one is first moved inside. Its top and bottom are walls to [`slide`](Self::slide),
/// and open to the moves of a platform game. A box that is put inside a wall can move out through
/// it: sideways or up, and by `slide` down too. Any other wall still stops it.
///
/// ```
/// # use rustrad::engine::{Behaviour, Collider, Object, Terrain, World};
/// # #[derive(Clone, Copy)]
/// # struct Knight { dy: i8 }
/// # struct Keep { terrain: Terrain<'static, 4>, dx: i8, wants_to_jump: bool }
/// # rustrad::objects! { impl Objects for Keep { class Hero[1] { Knight } } }
/// impl Behaviour for Knight {
///     const COLLIDER: Collider = Collider::rect(4, 0, 8, 24);
///
///     fn update(me: &mut Object<Self>, world: &mut World<Keep>) {
///         let contact = world.terrain.walk(me, world.dx, me.state.dy);
///         me.state.dy = match contact.floor() {
///             true if world.wants_to_jump => -9,
///             true => 0,
///             false if contact.ceiling() => 0,
///             false => (me.state.dy + 1).min(7),
///         };
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
// `terrain.asm` knows the order of the fields.
#[repr(C)]
pub struct Terrain<'a, const WIDTH: usize> {
    cells: *const u8,
    columns: usize,
    rows: u16,
    /// In pixels.
    width: u16,
    surfaces: Surfaces<'a, WIDTH>,
    /// `rows`, up to [`MOST_ROWS`].
    limit: u8,
    map: PhantomData<&'a [u8]>,
}

// SAFETY: it only reads the cells, as the map that it came from does.
unsafe impl<const WIDTH: usize> Sync for Terrain<'_, WIDTH> {}

/// What a move ended against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact(u8);

impl Contact {
    const FLOOR: u8 = 1;
    const WALL: u8 = 2;
    const CEILING: u8 = 4;

    /// It stands on something. It never does after a move upwards.
    pub const fn floor(self) -> bool {
        self.0 & Self::FLOOR != 0
    }

    /// It was stopped on its way across.
    pub const fn wall(self) -> bool {
        self.0 & Self::WALL != 0
    }

    /// It was stopped on its way up.
    pub const fn ceiling(self) -> bool {
        self.0 & Self::CEILING != 0
    }
}

impl<'a, const WIDTH: usize> Terrain<'a, WIDTH> {
    /// The terrain of a map, from the `SURFACES` of its level.
    ///
    /// # Panics
    /// If the map is over 32,767 pixels a side.
    pub const fn new<F: Format, const W: usize>(
        map: &Map<'a, F, W>,
        surfaces: &Surfaces<'a, WIDTH>,
    ) -> Self {
        const {
            assert!(
                W * F::PIXELS_PER_BYTE == WIDTH,
                "the map's tiles and the surfaces have different widths"
            )
        };
        assert!(
            map.width() <= 0x7FFF / WIDTH as u16 && map.height() <= 0x7FFF / 8,
            "a terrain is at most 32,767 pixels a side"
        );
        Self {
            cells: map.cells_ptr(),
            columns: map.width() as usize,
            rows: map.height(),
            width: map.width() * WIDTH as u16,
            surfaces: *surfaces,
            limit: if map.height() < MOST_ROWS as u16 {
                map.height() as u8
            } else {
                MOST_ROWS
            },
            map: PhantomData,
        }
    }

    /// Moves an object across and then up or down, as far as it can go.
    ///
    /// It follows ground that rises or falls by up to 2 lines a pixel; anything steeper is a wall or
    /// a drop. So unless `dy` is negative, a floor that is within `2 * dx` lines catches it.
    pub fn walk<K: Behaviour>(&self, me: &mut Object<K>, dx: i8, dy: i8) -> Contact {
        let pull = dx.unsigned_abs().min(127 / STEP) * STEP;
        Contact(self.run(me.plain(), hull::<K>(), pull, (dx, dy)))
    }

    /// As [`walk`](Self::walk), for what the ground does not pull: a flyer, or something that is pushed.
    pub fn fly<K: Behaviour>(&self, me: &mut Object<K>, dx: i8, dy: i8) -> Contact {
        Contact(self.run(me.plain(), hull::<K>(), 0, (dx, dy)))
    }

    /// The move for a game that is seen from above: across and then up or down, so that the object slides
    /// along a wall. It climbs nothing, and all four edges of the map are walls.
    ///
    /// Going up, a wall is the [`ceiling`](Contact::ceiling); and going down, the [`floor`](Contact::floor).
    pub fn slide<K: Behaviour>(&self, me: &mut Object<K>, dx: i8, dy: i8) -> Contact {
        self.slide_box(me.plain(), hull::<K>(), dx, dy)
    }

    fn slide_box(&self, me: &mut Object, hull: &Hull, dx: i8, dy: i8) -> Contact {
        let highest = i16::from(hull.reach) - hull.sole;
        let lowest = ((self.rows * 8).cast_signed() - 1).wrapping_sub(hull.sole);
        me.y = me.y.min(lowest).max(highest);
        // Past an edge there is nothing, so it can be brought back afterwards.
        let mut contacts = kernel::move_over_terrain::<WIDTH, 0>(self, me, hull, 0, (dx, dy));
        if me.y < highest {
            (me.y, contacts) = (highest, contacts | Contact::CEILING);
        } else if me.y >= lowest && dy >= 0 {
            (me.y, contacts) = (lowest, contacts | Contact::FLOOR);
        }
        Contact(contacts)
    }

    /// Moves an object that stands on a level floor along it, and says whether it could. It stays
    /// where it is if that would take it into a wall or a slope, or any of it over an edge.
    ///
    /// This is the cheap way for a foe to pace to and fro. It never falls, and must start on the map and clear of slopes.
    pub fn patrol<K: Behaviour>(&self, me: &mut Object<K>, dx: i8) -> bool {
        let hull = hull::<K>();
        let edge = me.x.wrapping_add(hull.left) as u8;
        let edge = edge.wrapping_add(if dx > 0 { hull.span } else { 0 });
        let is_same_column = (edge ^ edge.wrapping_add_signed(dx)) < WIDTH as u8;
        if is_same_column {
            me.move_by(dx, 0);
            return true;
        }
        self.run(me.plain(), hull, PATROL, (dx, 0)) != 0
    }

    /// Moves an object up or down a ladder, and says whether it is now on one: whether the middle of
    /// its bottom line is. From the floor at a ladder's top, it can climb down.
    pub fn climb<K: Behaviour>(&self, me: &mut Object<K>, dy: i8) -> bool {
        self.run(me.plain(), hull::<K>(), CLIMB, (0, dy)) == 1
    }

    /// Moves an object down a line, which takes it through a one-way floor, unless it stands on
    /// anything solid. Says whether it moved.
    pub fn drop_through<K: Behaviour>(&self, me: &mut Object<K>) -> bool {
        let is_free = self.run(me.plain(), hull::<K>(), CAN_DROP, (0, 0)) != 0;
        me.move_by(0, is_free.into());
        is_free
    }

    /// Lets an object stand on a moving platform, whose top is a one-way floor, and says whether it does.
    ///
    /// Call it once both have moved: the object by `dy` lines, and the platform by `moved`, which
    /// left it at `deck`. The object is carried as far as the walls allow.
    pub fn ride<K: Behaviour>(
        &self,
        me: &mut Object<K>,
        dy: i8,
        deck: Area,
        moved: (i8, i8),
    ) -> bool {
        let hull = hull::<K>();
        let right = me.x.wrapping_add(hull.left + i16::from(hull.span));
        let over = right.wrapping_sub(deck.x.wrapping_sub(moved.0.into()));
        let feet = me.y.wrapping_add(hull.sole + 1);
        let Ok(gap) = i8::try_from(deck.y.wrapping_sub(feet)) else {
            return false;
        };
        // Its feet were at or above the deck, and are now at or below where that was or is.
        let lands = dy >= 0
            && over.cast_unsigned() < deck.width.cast_unsigned().wrapping_add(hull.span.into())
            && i16::from(gap) + i16::from(dy) >= moved.1.into()
            && gap <= moved.1.max(0);
        if lands {
            self.fly(me, moved.0, gap);
        }
        lands
    }

    /// The tile at a pixel, if that is on the map. It indexes the tables of the tiles' own properties.
    pub fn tile_at(&self, x: i16, y: i16) -> Option<u8> {
        // SAFETY: the map has that cell.
        (self.cell_at(x, y)).map(|cell| unsafe { self.cells.add(cell).read() })
    }

    /// That tile and each one above it, such as those behind a figure, from its feet. All but the
    /// first are quicker to find than by [`tile_at`](Self::tile_at). Outside the map there are none.
    pub fn tiles_up_from(&self, x: i16, y: i16) -> impl Iterator<Item = u8> {
        let mut next = self.cell_at(x, y);
        core::iter::from_fn(move || {
            let cell = next?;
            next = cell.checked_sub(self.columns);
            // SAFETY: the map has that cell.
            Some(unsafe { self.cells.add(cell).read() })
        })
    }

    fn cell_at(&self, x: i16, y: i16) -> Option<usize> {
        let (x, row) = (x.cast_unsigned(), y.cast_unsigned() / 8);
        (x < self.width && row < self.rows)
            .then(|| usize::from(row) * self.columns + usize::from(x) / WIDTH)
    }

    /// Whether a pixel is in a solid tile, or under the line of a slope: the test for a shot.
    pub fn is_solid(&self, x: i16, y: i16) -> bool {
        let gap = self.surfaces.gap(self.surface_at(x, y), x as u8);
        gap.is_some_and(|gap| y as u8 % 8 >= gap)
    }

    fn surface_at(&self, x: i16, y: i16) -> Surface {
        self.tile_at(x, y)
            .map_or(Surface::EMPTY, |tile| self.surfaces.of(tile))
    }

    fn run(&self, me: &mut Object, hull: &Hull, job: u8, by: (i8, i8)) -> u8 {
        kernel::move_over_terrain::<WIDTH, STEP>(self, me, hull, job, by)
    }
}

fn hull<K: Behaviour>() -> &'static Hull {
    const { &Hull::of(&K::COLLIDER) }
}
