//! Runs the kernel `rotate`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/rotate.rs");
