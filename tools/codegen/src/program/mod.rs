//! What takes the whole program: who calls whom, and where everything lies in memory.

mod call_graph;
mod components;
mod frames;
mod layout;
mod lifetimes;
mod open_calls;
mod origins;
mod pack;
mod pages;
mod reach;
mod stack;
mod stride;
#[cfg(test)]
mod tests;
mod write;

pub use call_graph::CallGraph;
pub use layout::{Layout, lay_out};
