//! Runs the kernel `text`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/text.rs");
