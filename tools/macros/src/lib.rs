//! The procedural macros of rustrad.
