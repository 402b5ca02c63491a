//! Runs the kernel `objects`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/objects.rs");
