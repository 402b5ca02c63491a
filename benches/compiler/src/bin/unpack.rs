//! Runs the kernel `unpack`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/unpack.rs");
