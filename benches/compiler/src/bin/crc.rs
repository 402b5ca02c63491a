//! Runs the kernel `crc`.

#![no_std]
#![no_main]

compiler_benchmarks::program!("../../kernels/crc.rs");
