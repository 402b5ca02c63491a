//! Runs the kernel `blit`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/blit.rs");
