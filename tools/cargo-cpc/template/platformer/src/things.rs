//! The classes of object, what they share, and the kinds that are declared in `assets/kinds.tsx`.

use rustrad::assets::Update;
use rustrad::engine::{Flag, Object, Outcome, World};
use rustrad::frame;
use rustrad::input::Pad;

use crate::assets::kinds::{Coin, Rat};
use crate::assets::{TERRAIN, level};
use crate::camera::Camera;
use crate::hero::Hero;

// Each class has room for all that the level holds. Later ones are drawn over earlier ones.
rustrad::objects! {
    impl Objects for Town {
        pub class Coins[16] { Coin }
        pub class Foes[6] { Rat }
        pub class Heroes[1] { Hero }
    }
}

pub struct Town {
    pub pad: Pad,
    pub camera: Camera,
    pub coins: u8,
    pub score: u16,
    pub outcome: Outcome,
}

impl Town {
    pub const NEW: Town = Town {
        pad: Pad::IDLE,
        camera: Camera::on(level::START[0].x, level::START[0].y),
        coins: 0,
        score: 0,
        outcome: Outcome::Continue,
    };
}

impl Update for Coin {
    fn update(me: &mut Object<Self>, _: &mut World<Town>) {
        me.frame = frame_of(&Self::ANIMATION);
    }
}

impl Update for Rat {
    /// It turns at a wall, a slope or an edge.
    fn update(me: &mut Object<Self>, _: &mut World<Town>) {
        let (speed, faces_right) = (me.state.speed, me.is(Flag::FacingRight));
        if !TERRAIN.patrol(me, if faces_right { speed } else { -speed }) {
            me.set(Flag::FacingRight, !faces_right);
        }
        me.frame = frame_of(&Self::ANIMATION);
    }
}

/// An animation has a frame for each fiftieth of a second.
fn frame_of<const N: usize>(animation: &[u8; N]) -> u16 {
    animation[frame::cycle(N)].into()
}
