//! Reading with a limit, and writing all or nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Error, Result};

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(Error::file(path))?;
    if bytes.len() as u64 > limit {
        return Err(Error::Invalid(format!(
            "{}: the file is over {} KB, too large to be the right one",
            path.display(),
            limit >> 10
        )));
    }
    Ok(bytes)
}

/// Makes the folder if need be.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(
        ".{}-{}.tmp",
        std::process::id(),
        WRITES.fetch_add(1, Ordering::Relaxed)
    ));
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // There may be no draft, and the first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.map_err(Error::file(path))
}
