//! Runs the kernel `states`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/states.rs");
