//! Holding a picture to the PNG that a test keeps.

use std::path::Path;

use super::Picture;
use crate::{Error, Result};

const BRIGHT_RED: u8 = 6;
const BLUE: u8 = 1;

impl Picture {
    /// Checks that the picture equals the PNG at `path`.
    ///
    /// If there is no such file, this writes it and still fails, so that someone looks at it. If
    /// they differ, it writes `NAME.actual.png` and `NAME.diff.png` beside it; the second has the
    /// wrong pixels in red.
    pub fn compare_with_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let fail = |cause: String| Err(Error::Invalid(format!("{}: {cause}", path.display())));
        if !path.exists() {
            self.save_png(path)?;
            return fail("there was no such picture, so it has been written: look at it, then run the test again".into());
        }
        let file = Self::load_png_rows(path)?;
        let expected = (file.height() != self.height())
            .then(|| file.with_lines_once())
            .flatten()
            .unwrap_or(file);
        let [actual_path, difference_path] =
            ["actual.png", "diff.png"].map(|ending| path.with_extension(ending));
        for stale in [&actual_path, &difference_path] {
            // Mostly there is none.
            let _ = std::fs::remove_file(stale);
        }
        if *self == expected {
            return Ok(());
        }
        self.save_png(&actual_path)?;
        let actual = actual_path.display();
        if (self.width, self.height()) != (expected.width, expected.height()) {
            let [ours, theirs] = [self, &expected]
                .map(|picture| format!("{} x {}", picture.width, picture.height()));
            return fail(format!(
                "it is {theirs}, but the screen is {ours}; see {actual}"
            ));
        }
        let pairs = || self.colours.iter().zip(&expected.colours);
        let marked = pairs().map(|(ours, theirs)| {
            if ours != theirs {
                BRIGHT_RED
            } else {
                BLUE * u8::from(*ours >= 9)
            }
        });
        Self {
            width: self.width,
            colours: marked.collect(),
        }
        .save_png(&difference_path)?;
        let count = pairs().filter(|(ours, theirs)| ours != theirs).count();
        let first = pairs().take_while(|(ours, theirs)| ours == theirs).count();
        fail(format!(
            "{count} pixels differ; the first, at ({}, {}), is colour {} and should be {}. See {actual} and {}; to accept the change, delete this file",
            first % self.width,
            first / self.width,
            self.colours[first],
            expected.colours[first],
            difference_path.display(),
        ))
    }
}
