//! Results of the engine's arithmetic, which must be the same on the CPC as on the host.

use rustrad::engine::{
    Angle, Animation, Collider, Leg, Motion, NameEntry, Path, Point3, Random, ScoreTable, Shape,
};
use rustrad::hw::Colour;
use rustrad::input::Key;

const SPIN: Animation = Animation::new(250, 7, 3);
const MACE: Collider = Collider::of(&[Shape::circle(8, 8, 12), Shape::rect(6, 16, 4, 20)]);
const BALL: Collider = Collider::of(&[Shape::circle(-3, 0, 9)]);
static PATROL: [Leg; 2] = [Leg::new(1, -4, 2), Leg::new(-2, 0, 3)];

pub fn results(mut emit: impl FnMut(&[u8])) {
    let mut random = Random::new(77);
    let mut path = Path::new(&PATROL);
    let mut scores = ScoreTable::<u16, 4, 3>::new();
    let mut entry = NameEntry::<3>::new();
    let (mut frame, mut timer) = (SPIN.first(), 0);
    for _ in 0..100 {
        let angle = Angle(random.byte());
        let [x, y, z] = [(); 3].map(|()| random.below(64) as i8 - 32);
        let mut motion = Motion::heading(angle, random.byte() as i8);
        for (dx, dy) in [motion.step(), motion.step(), path.next_then(&PATROL)] {
            emit(&[dx as u8, dy as u8]);
        }
        let (across, down) = Point3::new(x, y, z)
            .turn_x(angle)
            .turn_y(angle)
            .project(100);
        let at = (x.into(), y.into());
        entry.type_key([Key::Del, Key::A, Key::Del, Key::Digit7][usize::from(angle.0 & 3)]);
        emit(&[
            across as u8,
            down as u8,
            Angle::towards(random.word() as i16 >> (z & 15), y.into()).0,
            MACE.overlaps((0, 0), &BALL, at).into(),
            MACE.touches_tile::<4, 8>(at, |column, row| column == row + 5)
                .into(),
            SPIN.advance(&mut frame, &mut timer).into(),
            (frame ^ SPIN.frame_at(angle.0)) as u8,
            scores
                .insert(entry.name(), random.word())
                .map_or(9, |line| line as u8),
            Colour::from_levels([x as u8 & 3, y as u8 & 1, z as u8 & 3]).number(),
        ]);
    }
    for line in scores.lines() {
        emit(&line.name);
        emit(&line.points.to_le_bytes());
    }
}
