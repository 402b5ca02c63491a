//! Runs the kernel `sort`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/sort.rs");
