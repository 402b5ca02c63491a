//! What a run of MAME leaves behind.

use std::{fs, path::PathBuf};
use tempfile::TempDir;

/// The results of a run. Its files are deleted with it, unless the test is failing.
pub struct Outcome {
    /// What the program wrote to the debug port.
    pub output: Vec<u8>,
    /// The ids of its marks, in order.
    pub marks: Vec<u8>,
    /// Its exit code, if it gave one.
    pub exit: Option<u8>,
    /// Whether it panicked.
    pub panicked: bool,
    folder: TempDir,
}

impl Outcome {
    /// Reads the report that `steps.lua` wrote. The error is the report's last word.
    pub(crate) fn read(folder: TempDir) -> Result<Self, String> {
        let report = fs::read_to_string(folder.path().join("report.txt")).unwrap_or_default();
        let port = |number: u8| {
            let prefix = format!("port {number} ");
            let values = report.lines().filter_map(|line| line.strip_prefix(&prefix));
            values
                .filter_map(|value| value.parse().ok())
                .collect::<Vec<u8>>()
        };
        let last = report.lines().last().unwrap_or("it wrote no report");
        if !last.starts_with("done") {
            let log = fs::read_to_string(folder.path().join("log.txt")).unwrap_or_default();
            let kept = folder.keep();
            return Err(format!(
                "{last}\nits files are in {}\n{log}",
                kept.display()
            ));
        }
        Ok(Self {
            output: port(0),
            marks: port(1),
            exit: port(2).first().copied(),
            panicked: !port(3).is_empty(),
            folder,
        })
    }

    /// The PNG of a capture, counted from 0: 768 by 272, with the standard picture at (64, 37).
    pub fn screenshot(&self, capture: usize) -> PathBuf {
        self.folder.path().join(format!("capture{capture}.png"))
    }

    /// A text file that MAME wrote.
    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).expect(name)
    }

    /// The first 64 KB of RAM at a capture.
    pub fn ram(&self, capture: usize) -> Vec<u8> {
        let path = self.folder.path().join(format!("capture{capture}.ram"));
        fs::read(path).expect("no such capture")
    }
}

impl Drop for Outcome {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("MAME's files are in {}", self.folder.path().display());
        }
    }
}
