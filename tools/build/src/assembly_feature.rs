//! Lets crates have assembly in Rust 1.93, where `z80_asm!` cannot switch that feature on itself.

pub(crate) const RUSTFLAGS: [&str; 2] = [
    "-Zcrate-attr=cfg_attr(not(cpc_has_assembly),feature(asm_experimental_arch))",
    "--check-cfg=cfg(cpc_has_assembly)",
];

/// Cargo's arguments that leave out the crates that ask for the feature, as twice is an error.
pub(crate) fn exceptions() -> [String; 3] {
    ["core", "compiler_builtins", "portable-atomic"].map(|name| {
        format!("--config=profile.release.package.{name}.rustflags=['--cfg=cpc_has_assembly']")
    })
}
