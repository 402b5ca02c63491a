//! Runs the kernel `bits`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/bits.rs");
