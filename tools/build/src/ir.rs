//! A program between the two halves of a build.

use crate::Settings;

/// A whole program as optimised LLVM IR.
#[derive(Clone)]
pub struct Ir {
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) libraries: Vec<String>,
    pub(crate) settings: Settings,
    pub(crate) listing: bool,
}

impl Ir {
    /// Takes IR that did not come from cargo. It has no libraries, and the default settings.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            libraries: Vec::new(),
            settings: Settings::default(),
            listing: false,
        }
    }

    /// The name of the binary or example.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The program's module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Modules whose functions the back end may call: soft floats and wide division.
    pub fn libraries(&self) -> Vec<&str> {
        self.libraries.iter().map(String::as_str).collect()
    }

    /// The program's settings from its manifest.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}
