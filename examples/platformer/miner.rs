//! Walking, jumping and falling. A wall stops the miner from any side, and a floor only from above.

use rustrad::assets::Update;
use rustrad::audio::{self, Channel, Effect, Step};
use rustrad::engine::{Behaviour, Object, World};
use rustrad::input::Button;

use crate::art::{FACING_LEFT, MAP, cellar, kinds::Miner, masks_meet};
use crate::{Cellar, Ending, Exit, Hazards, Keys, pad};

/// Lines a pass. Gravity takes one off in each, so a jump is 36 lines high.
const JUMP_SPEED: i8 = 8;
const FASTEST_FALL: i8 = 7;

static JUMP: Effect = Effect::new(0, &[Step::tone(400, 12).slide(-20).fade(-12).frames(10)]);
static CLINK: Effect = Effect::new(1, &[Step::tone(48, 15).fade(-20).frames(12)]);

impl Update for Miner {
    fn update(me: &mut Object<Self>, world: &mut World<Cellar>) {
        let pad = pad();
        walk(me, pad.dx());
        if pad.held(Button::Fire) && me.state.dy == 0 && is_on_a_floor(me) {
            me.state.dy = -JUMP_SPEED;
            audio::play(Channel::A, &JUMP);
        } else {
            me.state.dy = FASTEST_FALL.min(me.state.dy + 1);
        }
        rise_or_fall(me);

        world.for_each(Keys, |world, key| {
            if masks_meet(me, &world[key]) {
                world.delete(key);
                audio::play(Channel::B, &CLINK);
            }
        });
        if world.iter(Hazards).any(|hazard| masks_meet(me, hazard)) {
            world.ending = Some(Ending::Died);
        } else if world.count(Keys) == 0 && world.iter(Exit).any(|door| masks_meet(me, door)) {
            world.ending = Some(Ending::Escaped);
        }
    }
}

fn walk(me: &mut Object<Miner>, direction: i8) {
    if direction == 0 {
        return;
    }
    me.set(FACING_LEFT, direction < 0);
    let x = me.x + 2 * i16::from(direction);
    if !touches(&cellar::WALL, x, me.y) {
        me.x = x;
        me.frame = Miner::ANIMATION[x as usize % Miner::ANIMATION.len()].into();
    }
}

/// A line at a time, so that no speed carries the miner through a floor.
fn rise_or_fall(me: &mut Object<Miner>) {
    for _ in 0..me.state.dy.unsigned_abs() {
        let is_stopped = match me.state.dy > 0 {
            true => is_on_a_floor(me),
            false => me.y % 8 == 0 && touches(&cellar::WALL, me.x, me.y - 1),
        };
        if is_stopped {
            me.state.dy = 0;
            return;
        }
        me.move_by(0, me.state.dy.signum());
    }
}

fn is_on_a_floor(me: &Object<Miner>) -> bool {
    let row = (me.y + 16) / 8;
    let is_floor = |x: i16| has(&cellar::FLOOR, (me.x + x) / 8, row);
    me.y % 8 == 0 && (is_floor(2) || is_floor(9))
}

fn touches(property: &[bool], x: i16, y: i16) -> bool {
    Miner::COLLIDER.touches_tile::<8, 8>((x, y), |column, row| has(property, column, row))
}

fn has(property: &[bool], column: i16, row: i16) -> bool {
    MAP.cell(column as u16, row as u16)
        .is_some_and(|tile| property[usize::from(tile)])
}
