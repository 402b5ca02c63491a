//! The few lines that make a program of a kernel. `docs/internals/benchmarks.md` has the method.

#![no_std]

/// Runs the kernel in the file `$path` once, and outputs its result, low byte first.
#[macro_export]
macro_rules! program {
    ($path:literal) => {
        #[path = $path]
        mod kernel;

        /// The harness puts other seeds here.
        static SEED: u16 = 12345;

        /// What is timed. The kernel's `run` is inlined into it.
        #[inline(never)]
        fn measured(seed: u16) -> u16 {
            kernel::run(seed)
        }

        #[rustrad::entry]
        fn main() -> ! {
            let [low, high] = measured(*core::hint::black_box(&SEED)).to_le_bytes();
            rustrad::debug::write_byte(low);
            rustrad::debug::write_byte(high);
            rustrad::debug::exit(0)
        }
    };
}

#[cfg(test)]
mod tests;
