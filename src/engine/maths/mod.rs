//! Arithmetic that suits a Z80: bytes and tables.

mod angle;
mod random;

pub use angle::Angle;
pub use random::Random;
