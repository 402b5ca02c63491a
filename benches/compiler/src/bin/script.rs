//! Runs the kernel `script`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/script.rs");
