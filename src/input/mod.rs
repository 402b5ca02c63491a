//! The keyboard, both joysticks and the mouse, read in the interrupt and handed over with no press lost.
//!
//! ```no_run
//! use rustrad::input::{self, Key};
//! use rustrad::{frame, interrupt};
//!
//! interrupt::start(input::scan);
//! while !input::pressed(Key::Space) {
//!     frame::wait();
//!     input::poll();
//! }
//! ```

mod controls;
mod key;
mod matrix;
mod mouse;

pub use controls::{Button, Controls, Pad};
pub use key::Key;
pub use matrix::{all_pressed, any_pressed, held, poll, pressed, released, scan};
pub use mouse::{scan_with_mouse, take_mouse_steps};
