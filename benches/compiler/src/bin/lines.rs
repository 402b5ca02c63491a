//! Runs the kernel `lines`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/lines.rs");
