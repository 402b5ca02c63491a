//! The game engine: the flow of a game, its objects, their collisions, and some maths.
//!
//! [`run`] drives a [`Game`] from its front end to its high scores. Within it, [`Objects`] holds
//! all that moves; see [`objects!`](crate::objects) for a first example. The two are independent,
//! so either can be used alone.

mod collision;
mod flow;
mod maths;
pub(crate) mod objects;

pub use collision::{Collider, Shape};
pub use flow::{Choice, Game, MAX_PLAYERS, Outcome, Phase, Session, run};
pub use maths::{Angle, Random};
pub use objects::{Behaviour, Class, Flag, Handle, Kind, Layout, Object, Objects, View, World};
