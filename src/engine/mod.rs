//! The game engine: the flow of a game, its objects, their collisions, and some maths.
//!
//! [`run`] drives a [`Game`] from its front end to its high scores. Within it, [`Objects`] holds
//! all that moves. The two are independent, so either can be used alone.
//!
//! ```
//! use rustrad::engine::{Behaviour, Collider, Object, Objects, World};
//!
//! struct Range {
//!     score: u8,
//! }
//!
//! #[derive(Clone, Copy)]
//! struct Arrow;
//! #[derive(Clone, Copy)]
//! struct Target;
//!
//! rustrad::objects! {
//!     impl Objects for Range {
//!         class Arrows[3] { Arrow }
//!         class Targets[5] { Target }
//!     }
//! }
//!
//! impl Behaviour for Arrow {
//!     const COLLIDER: Collider = Collider::rect(0, 0, 4, 1);
//!
//!     fn update(me: &mut Object<Self>, _: &mut World<Range>) {
//!         me.move_by(4, 0);
//!     }
//! }
//!
//! impl Behaviour for Target {
//!     const COLLIDER: Collider = Collider::rect(0, 0, 8, 8);
//!
//!     fn update(_: &mut Object<Self>, _: &mut World<Range>) {}
//! }
//!
//! let mut objects = Objects::new(Range { score: 0 });
//! objects.spawn(Arrow, 0, 54);
//! objects.spawn(Target, 40, 50);
//! for _ in 0..20 {
//!     objects.update();
//!     objects.collide(Arrows, Targets, |world, arrow, _| {
//!         world.delete(arrow);
//!         world.score += 1;
//!     });
//! }
//! assert_eq!(objects.score, 1);
//! ```

mod animation;
mod collision;
mod flow;
mod level;
mod maths;
pub(crate) mod objects;
mod path;
mod scores;
mod terrain;
mod within;

pub use animation::Animation;
pub use collision::{Collider, Shape};
pub use flow::{
    Choice, ControlChoice, Device, Game, MAX_PLAYERS, MusicChoice, Outcome, Phase, Session, Stage,
    run,
};
pub use level::{
    Area, CompactObjects, Placement, Placements, Roster, Route, Spawn, Spawner, Target, Update,
};
pub use maths::{Angle, Motion, Point3, Random};
pub use objects::{
    Behaviour, Class, Facing, Figure, Flag, Handle, Kind, Layout, Object, Objects, Part, View,
    WithPack, World,
};
pub use path::{Leg, Path};
pub use scores::{NameEntry, Score, ScoreTable};
pub use terrain::{Contact, Surface, SurfaceTable, Surfaces, Terrain};
