//! Runs the kernel `path`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/path.rs");
