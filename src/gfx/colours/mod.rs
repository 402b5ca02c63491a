//! Fades, and changes of mode and palette part of the way down the screen.

mod fade;
mod lines;
mod panel;
mod shades;
mod splits;

pub use fade::Fade;
pub use lines::LineSplits;
pub(super) use panel::{SPLIT_TOP, share_crtc_writes, share_top};
pub use splits::{Look, Splits};
