//! Runs the kernel `particles`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/particles.rs");
