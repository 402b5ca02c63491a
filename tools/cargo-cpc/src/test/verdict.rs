//! Whether a test passed, and if not, why, in the words of Rust's own test runner.

use super::suite::Outcome;
use rustrad_harness::Fault;

/// These two are as in `rustrad-test`.
const PASSED: u8 = 0x7E;
const RETURNED_AN_ERROR: u8 = 0x7F;

impl Outcome {
    /// The message if it has been found, or else the trap's reason.
    fn panic_text(&self) -> Option<&str> {
        match &self.message {
            Some(Ok(message)) => Some(&message.text),
            _ => Some(&self.panic()?.message),
        }
    }

    /// `None` if it passed.
    pub fn failure(&self) -> Option<String> {
        let expected = self.test.expected_panic.as_deref();
        if let Some((panic, text)) = self.panic().zip(self.panic_text()) {
            return match expected {
                None => Some(self.describe(panic)),
                Some(expected) if text.contains(expected) => None,
                Some(expected) => Some(format!(
                    "{}\nnote: panic did not contain expected string\n      \
                     panic message: {text:?}\n expected substring: {expected:?}",
                    self.describe(panic)
                )),
            };
        }
        Some(match &self.ending {
            Ok(PASSED) => expected.map(|_| {
                format!(
                    "note: test did not panic as expected at {}",
                    self.test.place
                )
            })?,
            Ok(RETURNED_AN_ERROR) => "note: the test returned an error".to_owned(),
            Ok(code) => format!("note: the test exited with code {code}"),
            Err(error) => error.to_string(),
        })
    }

    fn describe(&self, panic: &Fault) -> String {
        let name = &self.test.name;
        let panic = without_runner(panic, name);
        let (message, place) = match &self.message {
            Some(Ok(message)) => match &message.place {
                Some(place) => (message, place),
                None => return panic.to_string(),
            },
            Some(Err(cause)) => {
                let cause = format!("{cause:#}");
                return format!(
                    "{panic}\nnote: this is only the panic's reason, as the run for its message \
                     failed: {}",
                    cause.lines().next().unwrap_or_default()
                );
            }
            None => return panic.to_string(),
        };
        let heading = format!("\nthread '{name}' panicked at {place}:\n{}", message.text);
        if message.has_moved {
            return format!(
                "{heading}\nnote: that is from a second run, with other timing and other free \
                 memory. The first ended elsewhere:\n{panic}"
            );
        }
        format!("{heading}\nstack backtrace:\n{}", backtrace(panic))
    }
}

/// The same panic, with a backtrace that ends at the test's function.
fn without_runner(panic: &Fault, test: &str) -> Fault {
    // rustc wraps each test in a closure.
    let (mut panic, wrapper) = (panic.clone(), format!("::{test}::{{closure#0}}"));
    let mut functions = panic.backtrace.iter().map(|it| it.function.as_deref());
    if let Some(depth) = functions.rposition(|it| it.is_some_and(|it| it.ends_with(&wrapper))) {
        panic.backtrace.truncate(depth.max(1));
    }
    panic
}

/// The lines that a fault prints after its first; it prints none for one frame.
fn backtrace(mut panic: Fault) -> String {
    panic.message.clear();
    match panic.to_string().split_once('\n') {
        Some((_, calls)) => calls.to_owned(),
        None => format!("   0: {}", panic.location),
    }
}
