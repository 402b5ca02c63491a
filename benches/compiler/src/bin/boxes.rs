//! Runs the kernel `boxes`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/boxes.rs");
