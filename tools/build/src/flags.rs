//! How rustc and LLVM shape the IR before the Z80 back end sees it.

use crate::Optimize;

/// The target lends only its data layout: 16-bit pointers and no padding. No AVR code is made.
pub(crate) const TARGET: &str = "avr-none";

/// Flags for every crate of the program. They follow the user's profile, so they win over it.
pub(crate) fn rustflags(optimize: Optimize) -> Vec<String> {
    let level = match optimize {
        Optimize::Speed => "-Copt-level=3",
        Optimize::Size => "-Copt-level=s",
    };
    let rustc = REQUIRED.iter().chain([&level]).map(|&flag| flag.to_owned());
    let llvm = LLVM.iter().map(|flag| format!("-Cllvm-args={flag}"));
    rustc.chain(llvm).collect()
}

const REQUIRED: &[&str] = &[
    "--cfg=cpc",
    "--check-cfg=cfg(cpc)",
    "-Ctarget-cpu=atmega328p",
    // Libraries stay bitcode, so LLVM's AVR assembler never sees the Z80 text in them.
    "-Clinker-plugin-lto",
    "-Ccodegen-units=1",
    "-Cdebuginfo=line-tables-only",
    // Merged, all of core's panic functions would go by one name, and so give one reason.
    "-Zmerge-functions=disabled",
    // LLVM now and then finds vectors cheap even here, and the back end has none.
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
];

const LLVM: &[&str] = &[
    // Unrolling spends memory that a CPC does not have.
    "-unroll-threshold=0",
    "-unroll-allow-peeling=false",
    "-unroll-full-max-count=0",
    // A select computes both arms, and a Z80 branch is cheaper than that.
    "-phi-node-folding-threshold=0",
    "-two-entry-phi-node-folding-threshold=0",
    "-speculate-one-expensive-inst=false",
];
