//! Runs the kernel `tilemap`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/tilemap.rs");
