//! Collision: between shapes, between classes of objects, and against tiles.

mod collider;
mod search;
mod sieve;

pub use collider::{Collider, Shape};
