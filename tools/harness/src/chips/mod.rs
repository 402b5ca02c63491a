//! The CPC's parts, one a file. They know nothing of each other: [`crate::board`] wires them.

pub(crate) mod crtc;
pub(crate) mod drive;
pub(crate) mod fdc;
pub(crate) mod gate_array;
pub(crate) mod keyboard;
pub(crate) mod memory;
pub(crate) mod monitor;
pub(crate) mod mouse;
pub(crate) mod ppi;
pub(crate) mod psg;
pub(crate) mod tape;
