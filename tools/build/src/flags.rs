//! How rustc and LLVM shape the IR before the Z80 back end sees it.

use crate::Optimize;

/// What a run of rustc is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The program, with its types and variables described. rustc makes other code without that,
    /// and the debugger must run what ships.
    Ship,
    /// The same without optimisation, to check that description against.
    Refer,
}

/// The target lends only its data layout: 16-bit pointers and no padding. No AVR code is made.
pub(crate) const TARGET: &str = "avr-none";

/// Flags for every crate of the program. They follow the user's profile, so they win over it.
/// The profile says how much debug information each crate has.
pub(crate) fn rustflags(optimize: Optimize, purpose: Purpose) -> Vec<String> {
    let level = match optimize {
        Optimize::Speed => "-Copt-level=3",
        Optimize::Size => "-Copt-level=s",
    };
    let reference = NO_PASSES
        .iter()
        .chain(REFERENCE)
        .filter(|_| purpose == Purpose::Refer);
    let rustc = REQUIRED.iter().chain(reference);
    let rustc = rustc.chain([&level]).map(|&flag| flag.to_owned());
    let llvm = LLVM.iter().map(|flag| format!("-Cllvm-args={flag}"));
    rustc.chain(llvm).collect()
}

/// For a last crate that is to come out as rustc first writes it. The level of optimisation cannot be
/// set here, as the flags for every crate come later.
pub(crate) fn unoptimised() -> Vec<&'static str> {
    [NO_PASSES, &["-Clto=off"]].concat()
}

/// Neither rustc nor LLVM changes any function.
const NO_PASSES: &[&str] = &[
    "-Zmir-opt-level=0",
    "-Zinline-mir=no",
    "-Cno-prepopulate-passes",
];

/// What the reference needs besides.
const REFERENCE: &[&str] = &[
    // This drops what is unused. Without it, rustc's list of what `global_asm!` names is ill-typed.
    "-Cpasses=globalopt",
    // Some of `core`, such as `Iterator::find`, is ill-typed for this target until it is optimised.
    "-Cllvm-args=-disable-auto-upgrade-debug-info",
];

/// The passes that then make it comparable with the program. They keep every branch and every
/// store but those to locals, and all that the debug records say.
pub(crate) const REFERENCE_PASSES: &str =
    "function(sroa),cgscc(devirt<4>(inline,function(sroa,instsimplify,sroa))),globaldce";

/// A call that has left nothing in the program was inlined, or never runs.
pub(crate) const REFERENCE_LLVM: &[&str] = &[
    "-disable-auto-upgrade-debug-info",
    "-inline-threshold=1000",
    "-inlinehint-threshold=1000",
    "-inline-cold-callsite-threshold=1000",
];

const REQUIRED: &[&str] = &[
    "--cfg=cpc",
    "--check-cfg=cfg(cpc)",
    "-Ctarget-cpu=atmega328p",
    // Libraries stay bitcode, so LLVM's AVR assembler never sees the Z80 text in them.
    "-Clinker-plugin-lto",
    "-Ccodegen-units=1",
    // Merged, all of core's panic functions would go by one name, and so give one reason.
    "-Zmerge-functions=disabled",
    // LLVM now and then finds vectors cheap even here, and the back end has none.
    "-Cno-vectorize-loops",
    "-Cno-vectorize-slp",
];

/// rustc inlines before LLVM does, and is as blind to size. It keeps only the smallest functions,
/// which it is quicker at.
pub(crate) const LAST_CRATE: &[&str] = &[
    "-Zinline-mir-threshold=10",
    "-Zinline-mir-hint-threshold=20",
];

/// The passes that inline what the back end has chosen, and simplify the result. They are LLVM's
/// usual ones, short of those that make vectors.
pub(crate) const PASSES: &str = "thinlto-pre-link<O3>";

pub(crate) const LLVM: &[&str] = &[
    // By itself LLVM inlines only what has one caller or is all but sure to shrink, however often
    // it takes a call to run. The back end chooses the rest.
    "-inline-threshold=0",
    "-inline-call-penalty=0",
    "-inlinehint-threshold=25",
    "-cold-callsite-rel-freq=0",
    "-hot-callsite-rel-freq=18446744073709551615",
    "-locally-hot-callsite-threshold=0",
    // Nor does it copy loops, calls, functions or long blocks to spare a test.
    "-unswitch-threshold=0",
    "-callsite-splitting-duplication-threshold=0",
    "-funcspec-max-clones=0",
    "-jump-threading-threshold=2",
    "-rotation-max-header-size=5",
    // Unrolling spends memory that a CPC does not have.
    "-unroll-threshold=0",
    "-unroll-allow-peeling=false",
    "-unroll-full-max-count=0",
    // A select computes both arms, and a Z80 branch is cheaper than that.
    "-phi-node-folding-threshold=0",
    "-two-entry-phi-node-folding-threshold=0",
    "-speculate-one-expensive-inst=false",
    // Or else it takes a function that starts with a cold call for cold, with the game's loop in it.
    // What is declared cold stays so.
    "-force-attribute=hot",
];
