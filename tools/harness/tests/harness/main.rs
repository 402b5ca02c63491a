//! The harness, tested with small programs in assembly.

mod api;
mod banks;
mod compiled;
mod cpu;
mod faults;
mod input;
mod interrupts;
mod mame;
mod media;
mod objects;
mod pictures;
mod scripts;
mod snapshot;
mod sound;
mod strict;
mod support;
mod timing;
mod undefined;
mod video;
