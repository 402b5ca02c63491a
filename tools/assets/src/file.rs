//! Reads an asset's file, refusing what could never be one.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::new(path, format!("cannot read this file: {cause}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // Opening a pipe would wait for ever.
    if !metadata.is_file() {
        return Err(Error::new(
            path,
            "this is a folder or a device; name a file",
        ));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let message = format!(
            "the file has {} bytes, and the limit is {} MB; keep in it only what the program uses",
            metadata.len(),
            MAX_FILE_BYTES >> 20
        );
        return Err(Error::new(path, message));
    }
    fs::read(path).map_err(unreadable)
}

/// A text file's characters: UTF-8, or UTF-16 after its byte-order mark.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The one path that a file has however it is reached, if it exists.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.to_owned())
}

/// Whether a path ends with one of these extensions, in either case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|name| own.eq_ignore_ascii_case(name))
}
