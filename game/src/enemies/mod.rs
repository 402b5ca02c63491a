//! Everything that shares the ten enemy slots, one kind to a file.

mod bat;
mod blast;
mod gem;
mod jelly;
mod mine;
mod saucer;
mod shard;
mod warden;
mod wasp;

use rustrad::engine::Collider;

pub use bat::Bat;
pub use blast::Blast;
pub use gem::Gem;
pub use jelly::Jelly;
pub use mine::Mine;
pub use saucer::Saucer;
pub use shard::Shard;
pub use warden::Warden;
pub use wasp::Wasp;

/// The size of the usual enemy's picture.
pub const WIDTH: i16 = 8;
pub const HEIGHT: i16 = 14;

/// The solid part of that picture.
const BODY: Collider = Collider::rect(0, 2, 7, 10);
