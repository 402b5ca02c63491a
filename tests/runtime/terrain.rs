//! Collision with a map, against a model that looks at every pixel and moves one at a time.

#[path = "../programs/src/bin/rt_engine/terrain.rs"]
mod trial;

use rustrad::engine::{Objects, Terrain};
use rustrad::gfx::Map;
use rustrad_harness::{Cpc, Model as Machine, Result, build_bin};
use trial::*;

#[derive(Clone, Copy)]
struct Model<'a> {
    cells: &'a [u8],
    tile_width: i32,
    /// The box.
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

impl Model<'_> {
    fn map_width(&self) -> i32 {
        self.tile_width * COLUMNS as i32
    }

    fn map_height(&self) -> i32 {
        8 * (self.cells.len() / COLUMNS) as i32
    }

    fn tile(&self, x: i32, y: i32) -> u8 {
        match (0..self.map_width()).contains(&x) && (0..self.map_height()).contains(&y) {
            true => self.cells[y as usize / 8 * COLUMNS + (x / self.tile_width) as usize],
            false => EMPTY,
        }
    }

    fn is_solid(&self, x: i32, y: i32) -> bool {
        let quarter = (4 * x / self.tile_width) as usize % 4;
        match self.tile(x, y) {
            slope @ 5.. => y % 8 >= SLOPES[usize::from(slope) - 5][quarter].into(),
            tile => tile == SOLID,
        }
    }

    fn is_ladder(&self, x: i32, y: i32) -> bool {
        matches!(self.tile(x, y), LADDER | BOTH)
    }

    fn is_one_way(&self, x: i32, y: i32) -> bool {
        let is_top = self.is_ladder(x, y) && !self.is_ladder(x, y - 1);
        y % 8 == 0 && (is_top || matches!(self.tile(x, y), ONE_WAY | BOTH))
    }

    fn moved(self, dx: i32, dy: i32) -> Self {
        let (x, y) = (self.x + dx, self.y + dy);
        Model { x, y, ..self }
    }

    fn is_between_the_sides(&self) -> bool {
        self.x >= 0 && self.x + self.width <= self.map_width()
    }

    fn fits(&self) -> bool {
        let is_clear = |y| !(self.x..self.x + self.width).any(|x| self.is_solid(x, y));
        self.is_between_the_sides() && (self.y..self.y + self.height).all(is_clear)
    }

    /// Whether, on its way across to `goal`, its leading edge goes from clear to solid in any row of cells.
    fn enters_a_wall(&self, goal: i32) -> bool {
        let way = (goal - self.x).signum();
        let edge = self.x + if way > 0 { self.width - 1 } else { 0 };
        // Whatever is solid in a cell reaches down to its last line.
        let bottom = self.y + self.height - 1;
        let mut lines = (self.y..=bottom).filter(|y| y & 7 == 7 || *y == bottom);
        lines.any(|y| {
            let mut edges = (0..(goal - self.x).abs()).map(|step| edge + step * way);
            edges.any(|x| !self.is_solid(x, y) && self.is_solid(x + way, y))
        })
    }

    fn stands(&self) -> bool {
        let feet = self.y + self.height;
        (self.x..self.x + self.width).any(|x| self.is_solid(x, feet) || self.is_one_way(x, feet))
    }

    fn holds_ladder(&self) -> bool {
        self.is_ladder(self.x + self.width / 2, self.y + self.height - 1)
    }

    fn travel(&mut self, dx: i32, dy: i32, pull: i32) -> u8 {
        let mut answer = 0;
        for _ in 0..dx.abs() {
            match (0..=2)
                .map(|up| self.moved(dx.signum(), -up))
                .find(Model::fits)
            {
                Some(next) => *self = next,
                None => answer = 2,
            }
        }
        if dy < 0 {
            let free = (1..=-dy).take_while(|up| self.moved(0, -up).fits()).count() as i32;
            self.y -= free;
            return answer | u8::from(free < -dy) << 2;
        }
        let floor = (0..=dy.max(pull)).find(|&down| self.moved(0, down).stands());
        self.y += floor.unwrap_or(dy);
        answer | u8::from(floor.is_some())
    }

    fn slide(&mut self, dx: i32, dy: i32) -> u8 {
        let lowest = self.map_height() - self.height;
        let mut answer = 0;
        for _ in 0..dx.abs() {
            match self.moved(dx.signum(), 0).fits() {
                true => self.x += dx.signum(),
                false => answer |= 2,
            }
        }
        for _ in dy..0 {
            match self.y > 0 && self.moved(0, -1).fits() {
                true => self.y -= 1,
                false => answer |= 4,
            }
        }
        let is_stopped = |model: &Self| model.y == lowest || model.stands();
        for _ in 0..dy {
            self.y += i32::from(!is_stopped(self));
        }
        answer | u8::from(dy >= 0 && is_stopped(self))
    }

    fn patrol(&mut self, dx: i32) -> bool {
        let edge = if dx > 0 {
            self.x + self.width - 1
        } else {
            self.x
        };
        // It looks only at the columns of cells that it enters.
        let mut entered = (1..=dx.abs())
            .map(|step| edge + step * dx.signum())
            .filter(|x| x.div_euclid(self.tile_width) != edge / self.tile_width);
        let floor = (self.y + self.height + 7) & !7;
        let can_go = entered.all(|x| {
            (self.tile(x, floor) == SOLID || self.is_one_way(x, floor))
                && !(self.y..floor).any(|y| self.is_solid(x, y))
        });
        self.x += dx * i32::from(can_go);
        can_go
    }

    fn follow(&mut self, step: &Move) -> u8 {
        let (dx, dy) = (i32::from(step.by.0), i32::from(step.by.1));
        match step.call {
            Call::Walk => self.travel(dx, dy, 2 * dx.abs().min(63)),
            Call::Fly => self.travel(dx, dy, 0),
            Call::Slide => self.slide(dx, dy),
            Call::Patrol => self.patrol(dx).into(),
            Call::Climb => {
                for _ in 0..dy.abs() {
                    let next = self.moved(0, dy.signum());
                    if next.fits() && (if dy < 0 { *self } else { next }).holds_ladder() {
                        *self = next;
                    }
                }
                self.holds_ladder().into()
            }
            Call::Drop => {
                let fits = self.moved(0, 1).fits();
                self.y += i32::from(fits);
                fits.into()
            }
            Call::Ride(deck, (across, down)) => {
                let (x, y) = (i32::from(deck.x), i32::from(deck.y));
                let (old_x, old_y) = (x - i32::from(across), y - i32::from(down));
                let feet = self.y + self.height;
                let lands = (self.x..self.x + self.width).any(|x| (old_x..old_x + 12).contains(&x))
                    && (dy >= 0 && feet - dy <= old_y && feet >= y.min(old_y));
                if lands {
                    self.travel(across.into(), y - feet, 0);
                }
                lands.into()
            }
            Call::IsSolid => self.is_solid(step.from.0.into(), step.from.1.into()).into(),
        }
    }
}

/// Says whether the move could be judged: the model knows none that starts in a wall, or patrols a slope.
fn check(step: &Move) -> bool {
    let (left, top, width, height) = BOXES[step.shape];
    let at = |(x, y): (i16, i16)| {
        (
            i32::from(x) + i32::from(left),
            i32::from(y) + i32::from(top),
        )
    };
    let (x, y) = at(step.from);
    let (cells, width, height) = (step.cells, width.into(), height.into());
    let mut model = Model {
        cells,
        tile_width: step.tile_width as i32,
        x,
        y,
        width,
        height,
    };
    if !matches!(step.call, Call::Patrol | Call::Ride(..) | Call::IsSolid) {
        model.x = x.clamp(0, model.map_width() - width);
    }
    if let Call::Slide = step.call {
        if height > model.map_height() {
            return false;
        }
        model.y = y.clamp(0, model.map_height() - height);
    }
    let on_a_slope = (x..x + width).any(|x| model.tile(x, y + height - 1) > BOTH);
    let is_level = step.by.1 == 0 && at(step.to).1 == model.y;
    if is_level && matches!(step.call, Call::Fly | Call::Slide) {
        assert!(!model.enters_a_wall(at(step.to).0), "{step:?}");
    }
    if !model.fits() || on_a_slope && matches!(step.call, Call::Patrol) {
        return false;
    }
    let answer = model.follow(step);
    assert_eq!(
        (at(step.to), step.answer),
        ((model.x, model.y), answer),
        "{step:?}"
    );
    assert!(model.fits(), "{step:?}");
    true
}

/// Hills of every gradient are walked from end to end, both ways, at full speed and on the ground.
fn cross_hills(objects: &mut Objects<Ground>) {
    let mut cells = [EMPTY; COLUMNS * ROWS];
    // Each column's top tile, and its row.
    #[rustfmt::skip]
    let skyline = [
        (SOLID, 10), (SOLID, 10), (5, 9), (6, 9), (5, 8), (6, 8), (9, 7), (9, 6), (10, 6), (7, 7),
        (8, 7), (9, 7), (SOLID, 7), (ONE_WAY, 7), (10, 7), (10, 8), (7, 9), (8, 9), (SOLID, 10), (SOLID, 10),
    ];
    for (column, (tile, top)) in skyline.into_iter().enumerate() {
        for row in top..ROWS {
            let below = if tile == ONE_WAY { EMPTY } else { SOLID };
            cells[row * COLUMNS + column] = if row == top { tile } else { below };
        }
    }
    let terrain = Terrain::new(&Map::new(&TILES, COLUMNS, &cells), &SURFACES);
    for (speed, gravity) in [(1, 0), (2, 0), (3, 1), (4, 2), (6, 1), (9, 0), (24, 7)] {
        objects.clear();
        let me = objects.spawn(Mover::<0>, -4, 80 - 24).unwrap();
        let me = &mut objects[me];
        for (dx, end) in [(speed, 68), (-speed, -4)] {
            while me.x != end {
                let from = me.x;
                let contact = terrain.walk(me, dx, gravity);
                assert!(contact.floor() && !contact.wall(), "{dx} from {from}");
                assert_eq!(me.x, from + i16::from(dx));
            }
            assert_eq!(me.y, 80 - 24);
        }
    }
}

/// From anywhere in a block or a hill, a box gets out by going one way, and another wall then stops it.
/// The random moves show that the Z80 does as the host in a wall too.
fn leave_walls(objects: &mut Objects<Ground>) {
    #[rustfmt::skip]
    const ROOMS: [[&[u8; COLUMNS]; 6]; 2] = [
        [b"#......######......#"; 6],
        [
            b"#........abcd......#", b"#......ab####cd....#", b"#......########....#",
            b"#......########....#", b"#......########....#", b"#......########....#",
        ],
    ];
    const EDGE: usize = 4;
    for room in ROOMS {
        // A ceiling and a floor, with the block in the middle.
        let mut cells = vec![SOLID; COLUMNS];
        let sides = b"#..................#";
        for row in [sides; EDGE].iter().chain(&room).chain(&[sides; EDGE]) {
            let tile = |sign: &u8| b".#???abcd".iter().position(|it| it == sign).unwrap() as u8;
            cells.extend(row.iter().map(tile));
        }
        cells.extend([SOLID; COLUMNS]);
        let terrain = Terrain::new(&Map::new(&TILES, COLUMNS, &cells), &SURFACES);
        objects.clear();
        let me = objects.spawn(Mover::<1>, 0, 0).unwrap();
        let me = &mut objects[me];
        let (left, top, width, height) = BOXES[1];
        let (left, top) = (i16::from(left), i16::from(top));
        let (width, height) = (i16::from(width), i16::from(height));
        let (right, bottom) = (76 - width, 8 * (7 + 2 * EDGE as i16) - height);
        // With its head in the ceiling, a pillar still stops it.
        let mut cells = cells.clone();
        cells[2 * COLUMNS + 10] = SOLID;
        let hall = Terrain::new(&Map::new(&TILES, COLUMNS, &cells), &SURFACES);
        (me.x, me.y) = (8, 7 - top);
        assert!(hall.fly(me, 60, 0).wall() && me.x + left + width == 40);

        for (x, y) in (36..=52 - width).flat_map(|x| (48..=88 - height).map(move |y| (x, y))) {
            let ways = [(-1, 0), (1, 0), (0, -1), (0, 1)];
            for ((dx, dy), end) in ways.into_iter().zip([4, right, 8, bottom]) {
                // With gravity, solid ground always bears it.
                for slides in [true, false].into_iter().filter(|&it| it || dy <= 0) {
                    (me.x, me.y) = (x - left, y - top);
                    for _ in 0..40 {
                        match slides {
                            true => terrain.slide(me, 3 * dx, 3 * dy),
                            false => terrain.fly(me, 3 * dx, 3 * dy),
                        };
                    }
                    let reached = if dx != 0 { me.x + left } else { me.y + top };
                    assert_eq!(reached, end, "from {x}, {y} by {dx}, {dy}; {slides}");
                }
            }
        }
    }
}

#[test]
fn things_move_over_terrain_as_the_model_on_the_host_and_the_z80() -> Result<()> {
    let mut objects = Objects::new(Ground);
    cross_hills(&mut objects);
    leave_walls(&mut objects);

    let cpc = crate::engine::run(b't')?;
    let mut outcomes = cpc.output().as_chunks().0.iter();
    // How often each call gave each answer.
    let mut tally = std::collections::HashMap::new();
    run(&mut objects, MAPS, |on_the_host| {
        let &[x, x_high, y, y_high, answer] = outcomes.next().unwrap();
        let to = (
            i16::from_le_bytes([x, x_high]),
            i16::from_le_bytes([y, y_high]),
        );
        if !matches!(on_the_host.call, Call::Patrol) {
            let on_the_z80 = (to, answer);
            let expected = (on_the_host.to, on_the_host.answer);
            assert_eq!(on_the_z80, expected, "{on_the_host:?}");
        }
        if check(on_the_host)
            && check(&Move {
                to,
                answer,
                ..*on_the_host
            })
        {
            let call = std::mem::discriminant(&on_the_host.call);
            *tally.entry((call, answer)).or_insert(0) += 1;
        }
        to
    });
    assert!(
        tally.len() == 28 && tally.values().all(|&count| count >= 5),
        "{tally:?}"
    );
    Ok(())
}

#[test]
fn each_way_of_moving_keeps_to_its_time() -> Result<()> {
    let mut cpc = Cpc::boot(&build_bin("benches/runtime", "terrain")?, Machine::Cpc464)?;
    cpc.set_picture(false).run_to_exit()?;
    // To the ladder, up it and down, over the hill and back, two jumps, a slide up and one down, and onto a new cell.
    assert_eq!(
        cpc.output(),
        [
            68, 56, 68, 8, 68, 56, 148, 56, 68, 56, 40, 56, 0, 56, 40, 40, 60, 56, 8
        ]
    );
    let most = [
        ("level", 900),
        ("slopes", 1800),
        ("air", 1250),
        ("ladder", 1250),
        ("patrol", 720),
        ("shot", 200),
        ("slide", 1500),
    ];
    for (id, (name, most)) in (1..).zip(most) {
        let pairs = cpc.marks().windows(2).filter(|pair| pair[1].id == id);
        let nops: Vec<u64> = pairs.map(|pair| pair[1].nops - pair[0].nops - 9).collect();
        let (mean, worst) = (
            nops.iter().sum::<u64>() / nops.len() as u64,
            nops.iter().max().unwrap(),
        );
        println!("{name}: mean {mean}, worst {worst}");
        assert!(*worst <= most, "{name} took {worst} NOPs");
    }
    Ok(())
}
