//! The traits of Rust's embedded crates, each behind a feature of the same name.
//!
//! | Feature | Gives |
//! |---|---|
//! | `embedded-hal` | `Delay`, `KeyPin` and `PrinterPin` |
//! | `embedded-graphics` | `DrawTarget` for [`Canvas`](crate::gfx::Canvas), in `Pen`s |
//! | `critical-section` | its implementation, as [`interrupt::free`](crate::interrupt::free) |
//! | `ufmt` | `uWrite` for [`debug::Output`](crate::debug::Output) and `heapless::String` |
//! | `rand_core` | the traits of versions 0.10 and 0.6 for [`Random`](crate::engine::Random) |
//!
//! ```no_run
//! # #[cfg(feature = "embedded-hal")] {
//! use embedded_hal::digital::InputPin;
//! use rustrad::{ecosystem::KeyPin, input::Key};
//!
//! // Any driver that takes a button's pin can take this.
//! let Ok(is_down) = KeyPin::new(Key::Space).is_low();
//! # }
//! ```

// On the host, the crate's own lock serves.
#[cfg(all(feature = "critical-section", cpc))]
mod critical;
#[cfg(feature = "embedded-hal")]
mod delay;
#[cfg(feature = "embedded-graphics")]
mod graphics;
#[cfg(feature = "embedded-hal")]
mod pins;
#[cfg(feature = "rand_core")]
mod random;
#[cfg(feature = "ufmt")]
mod text;

#[cfg(feature = "embedded-hal")]
pub use delay::Delay;
#[cfg(feature = "embedded-graphics")]
pub use graphics::Pen;
#[cfg(feature = "embedded-hal")]
pub use pins::{KeyPin, PrinterPin};
