//! What a level from Tiled has besides its picture: objects, areas and routes.

mod area;
mod compact;
mod roster;
mod route;
mod spawner;

pub use area::{Area, Target};
pub use compact::CompactObjects;
pub use roster::Roster;
pub use route::Route;
pub use spawner::{Placement, Placements, Spawn, Spawner, Update};
