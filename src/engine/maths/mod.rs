//! Arithmetic that suits a Z80: bytes and tables.

mod angle;
mod motion;
mod point3;
mod random;

pub use angle::Angle;
pub use motion::Motion;
pub use point3::Point3;
pub use random::Random;
