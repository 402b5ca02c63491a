//! The game engine: the flow of a game, its objects, their collisions, and some maths.
//!
//! [`run`] drives a [`Game`] from its front end to its high scores. Within it, [`Objects`] holds
//! all that moves; see [`objects!`](crate::objects) for a first example. The two are independent,
//! so either can be used alone.

mod animation;
mod collision;
mod flow;
mod maths;
pub(crate) mod objects;
mod path;
mod scores;

pub use animation::Animation;
pub use collision::{Collider, Shape};
pub use flow::{Choice, Game, MAX_PLAYERS, Outcome, Phase, Session, run};
pub use maths::{Angle, Motion, Point3, Random};
pub use objects::{
    Behaviour, Class, Facing, Figure, Flag, Handle, Kind, Layout, Object, Objects, Part, View,
    World,
};
pub use path::{Leg, Path};
pub use scores::{NameEntry, Score, ScoreTable};
