//! What a command has to say when it ends, for a person or for a script.

use serde_json::{Value, json};
use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

pub const FAILURE: u8 = 1;
const BAD_USAGE: u8 = 2;
pub const PANIC: u8 = 101;

#[must_use]
pub struct Report {
    json: Value,
    text: String,
    exit: u8,
}

impl Report {
    /// `text` goes to standard output, unless that is wanted for `json`.
    pub fn new(json: Value, text: impl Into<String>) -> Self {
        Self {
            json,
            text: text.into(),
            exit: 0,
        }
    }

    pub fn with_exit(self, exit: u8) -> Self {
        Self { exit, ..self }
    }

    pub fn failure(error: &anyhow::Error) -> Self {
        let message = describe(error);
        eprintln!("error: {message}");
        Self::new(json!({ "error": message }), "").with_exit(FAILURE)
    }

    pub fn bad_usage(error: &clap::Error) -> Self {
        let message = rustrad_brief::message(error);
        eprintln!("{message}");
        let message = message.trim().trim_start_matches("error: ");
        Self::new(json!({ "error": message }), "").with_exit(BAD_USAGE)
    }

    pub fn finish(self, as_json: bool) -> ExitCode {
        if as_json {
            eprint!("{}", self.text);
            print(format!("{}\n", self.json).as_bytes());
        } else {
            print(self.text.as_bytes());
        }
        self.exit.into()
    }
}

/// An error and its causes, in few words. A build's is as short as it can be already.
pub fn describe(error: &anyhow::Error) -> String {
    match error.downcast_ref::<rustrad_build::Error>() {
        Some(_) => format!("{error:#}"),
        None => rustrad_brief::message(format_args!("{error:#}")),
    }
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in rustrad_brief::messages(warnings) {
        eprintln!("warning: {warning}");
    }
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(bytes: &[u8]) {
    let mut output = io::stdout();
    _ = output.write_all(bytes).and_then(|()| output.flush());
}
