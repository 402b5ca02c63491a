//! The kernels of `asm/gfx/`, assembled from their text for random sizes and run without Rust.

mod compiled;
mod cost;
mod fills;
mod lines;
mod overlap;
mod rig;
mod sprites;
mod tiles;
