//! Runs the kernel `puzzle`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/puzzle.rs");
