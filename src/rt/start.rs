//! Start-up, and what `#[entry]` adds beside `main`.

#[cfg(cpc)]
unsafe extern "Rust" {
    /// Defined by `#[entry]`.
    fn __rustrad_main() -> !;
}

#[cfg(cpc)]
crate::z80_global_asm!(
    include_str!("../../asm/start.asm"),
    main = sym __rustrad_main,
    HAS_BANKS = const cfg!(cpc_banks) as u8,
);

#[cfg(cpc_banks)]
crate::z80_global_asm!(include_str!("../../asm/no_banks.asm"));

#[cfg(cpc)]
#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    ($main:ident, $tests:ident) => {
        const _: () = {
            // Under `cargo cpc test` the program starts in the test runner.
            #[cfg_attr(not(test), unsafe(export_name = "__rustrad_main"))]
            #[allow(dead_code)]
            fn entry() -> ! {
                $main()
            }

            // rustc keeps one LLVM type for `*mut ()` and for the tag of every enum in a pointer's niche.
            // If it met an `Option<fn()>` first, each `None::<&T>` would be in the address space of code,
            // and the IR ill-typed. It declares functions in the order of their names, so this comes first.
            #[unsafe(export_name = "RUSTRAD_DATA_POINTER")]
            fn data_pointer(_: *mut ()) {}
        };
    };
}

/// On the host `main` really runs, up to its first use of the hardware. So a program that only
/// computes and prints gives the result to compare the CPC's with.
#[cfg(not(cpc))]
#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    ($main:ident, with_test_harness) => {
        const _: () = {
            #[cfg_attr(not(test), unsafe(export_name = "main"))]
            #[allow(dead_code)]
            extern "C" fn entry() -> i32 {
                $crate::__private::run_on_host($main)
            }
        };
    };
    ($main:ident, without_test_harness) => {
        const _: () = {
            #[unsafe(export_name = "main")]
            extern "C" fn entry() -> i32 {
                if cfg!(test) {
                    $crate::__private::explain_missing_tests()
                } else {
                    $crate::__private::run_on_host($main)
                }
            }
        };
    };
}

/// Runs `main`, and gives the exit code of a panic, which is the only way that it can come back.
#[cfg(not(cpc))]
pub fn run_on_host(main: fn() -> !) -> i32 {
    let Err(_) = std::panic::catch_unwind(main);
    101
}

/// Stands in for the test harness that `#![no_main]` suppresses.
#[cfg(not(cpc))]
pub fn explain_missing_tests() -> i32 {
    std::eprintln!(
        "no tests run in a `#![no_main]` crate; to have some, write `#![cfg_attr(not(test), no_main)]`"
    );
    0
}
