//! Shrapnel: fly up the cave, and shoot what comes down it.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod art;
mod cards;
mod cave;
mod dust;
mod enemies;
mod flow;
mod hits;
mod marks;
mod motion;
mod panel;
mod score;
mod ship;
mod sounds;
mod view;
mod waves;

#[rustrad::entry]
fn main() -> ! {
    rustrad::engine::run(flow::Shrapnel::new())
}
