//! Holding a picture to the PNG that a test keeps.

use std::path::{Path, PathBuf};

use super::Picture;
use crate::{Error, Result};

const BRIGHT_RED: u8 = 6;
const BLUE: u8 = 1;

impl Picture {
    /// Holds the picture to the PNG that a test keeps at `path`, as
    /// [`compare_with_png`](Self::compare_with_png) does. With `RUSTRAD_RECORD=1` in the environment,
    /// it writes the PNG instead of failing.
    ///
    /// # Panics
    /// If they differ, or there is no such file.
    #[track_caller]
    pub fn assert_recorded(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let Err(error) = self.compare_with_png(path) else {
            return;
        };
        assert!(
            std::env::var_os("RUSTRAD_RECORD").is_some_and(|it| it == "1"),
            "{error}\nhelp: if the new picture is right, run the test with RUSTRAD_RECORD=1"
        );
        if let Err(error) = self.save_png(path) {
            panic!("{error}");
        }
        remove_evidence(path);
    }

    /// Checks that the picture equals the PNG at `path`, which it never changes.
    ///
    /// If there is no such file or they differ, it writes `NAME.actual.png` beside it, and where it
    /// can `NAME.diff.png`, which has the wrong pixels in red.
    pub fn compare_with_png(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let fail = |cause: String| Err(Error::Invalid(format!("{}: {cause}", path.display())));
        let [actual_path, difference_path] = remove_evidence(path);
        let actual = actual_path.display();
        if !path.exists() {
            self.save_png(&actual_path)?;
            return fail(format!("there is no such picture; see {actual}"));
        }
        let file = Self::load_png_rows(path)?;
        let expected = (file.height() != self.height())
            .then(|| file.with_lines_once())
            .flatten()
            .unwrap_or(file);
        if *self == expected {
            return Ok(());
        }
        self.save_png(&actual_path)?;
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
            "{count} pixels differ; the first, at ({}, {}), is colour {} and should be {}. See {actual} and {}",
            first % self.width,
            first / self.width,
            self.colours[first],
            expected.colours[first],
            difference_path.display(),
        ))
    }
}

/// Deletes what a failed comparison left, and gives the paths of the actual picture and the difference.
fn remove_evidence(path: &Path) -> [PathBuf; 2] {
    let paths = ["actual.png", "diff.png"].map(|ending| path.with_extension(ending));
    // Mostly there is none.
    paths.iter().for_each(|it| _ = std::fs::remove_file(it));
    paths
}
