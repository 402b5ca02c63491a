//! The way from the runtime's start-up to one test.

use crate::{ShouldPanic, TestDescAndFn};
use core::fmt::{Debug, Write};
use rustrad::debug;

/// The exit code of a test that returned: other than 0, so that `debug::exit(0)` is no pass.
const PASSED: u8 = 0x7E;
const RETURNED_AN_ERROR: u8 = 0x7F;

#[unsafe(export_name = "__rustrad_test")]
static mut CHOSEN: usize = usize::MAX;

/// What a test may return.
#[lang = "termination"]
pub trait Termination {
    /// Whether this means that the test passed.
    fn passed(self) -> bool;
}

impl Termination for () {
    fn passed(self) -> bool {
        true
    }
}

impl<T: Termination, E: Debug> Termination for Result<T, E> {
    fn passed(self) -> bool {
        self.inspect_err(|error| _ = writeln!(debug::Output, "Error: {error:?}"))
            .is_ok_and(T::passed)
    }
}

/// Called with each test's result.
pub fn assert_test_result(result: impl Termination) -> bool {
    result.passed()
}

/// Called by the `main` that rustc writes.
#[cfg_attr(cpc_messages, inline(always))] // The build must see which table it is given.
pub fn test_main_static_abort(tests: &[&TestDescAndFn]) {
    #[cfg(cpc_messages)]
    let tests = crate::messages::editable(tests);
    // SAFETY: only the host writes it, before the program starts.
    if let Some(test) = tests.get(unsafe { (&raw const CHOSEN).read_volatile() }) {
        debug::exit(if test.testfn.0() {
            PASSED
        } else {
            RETURNED_AN_ERROR
        });
    }
    if cfg!(cpc_messages) {
        return;
    }
    for test in tests {
        let (file, message) = match test.desc.should_panic {
            ShouldPanic::No => (None, ""),
            ShouldPanic::Yes => (Some(test.desc.source_file), ""),
            ShouldPanic::YesWithMessage(message) => (Some(test.desc.source_file), message),
        };
        let ignored = if test.desc.ignore { "ignored" } else { "" };
        for text in [ignored, "\t"] {
            debug::write_str(text);
        }
        if let Some(file) = file {
            debug::write_str(file);
            for number in [test.desc.start_line, test.desc.start_col] {
                debug::write_byte(b':');
                debug::write_decimal(number as u16);
            }
        }
        for text in ["\t", test.desc.name.0, "\t", message, "\0"] {
            debug::write_str(text);
        }
    }
}

#[lang = "start"]
fn start<T: Termination>(main: fn() -> T, _: isize, _: *const *const u8, _: u8) -> isize {
    main();
    0
}

#[unsafe(export_name = "__rustrad_main")]
fn entry() -> ! {
    unsafe extern "C" {
        /// rustc's, which calls `start`.
        safe fn main(count: isize, arguments: *const *const u8) -> isize;
    }
    main(0, core::ptr::null());
    debug::exit(0)
}
