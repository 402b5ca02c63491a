//! Reads files of bounded size, and writes sets of files whole or not at all.

use anyhow::{Context, Result, bail};
use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    process,
};

/// Far more than any medium of a CPC, or an ELF file with its line tables.
const MOST_MEGABYTES: u64 = 32;
/// A side of a C90 in stereo, with 24 bits at 48 kHz, takes 742.
const MOST_MEGABYTES_OF_SOUND: u64 = 1024;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let is_sound = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("wav"));
    let megabytes = if is_sound {
        MOST_MEGABYTES_OF_SOUND
    } else {
        MOST_MEGABYTES
    };
    let limit = megabytes << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > limit {
        bail!(
            "{} is over {megabytes} MB, so it is not for a CPC",
            path.display()
        );
    }
    Ok(bytes)
}

/// Writes each file under another name, and renames them once all are there.
pub fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let drafts = files.iter().enumerate();
    let drafts = drafts.map(|(index, (path, bytes))| Draft::write(path, index, bytes));
    drafts
        .collect::<Result<Vec<_>>>()?
        .iter()
        .try_for_each(Draft::publish)
}

/// Writes a file that cannot be made again: even a power cut leaves the old one or the new.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = Draft::write(path, 0, bytes)?;
    if let Draft::Beside { draft, path: real } = &written {
        let flushed = File::options().write(true).open(draft).and_then(|file| {
            if let Ok(old) = fs::metadata(real) {
                file.set_permissions(old.permissions())?;
            }
            file.sync_all()
        });
        flushed.with_context(|| cannot_write(path))?;
    }
    written.publish()
}

pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

/// Fails now if `path` could not be written later.
pub fn check_writable(path: &Path) -> Result<()> {
    Draft::write(path, 0, &[]).map(drop)
}

enum Draft<'a> {
    Beside {
        draft: PathBuf,
        path: PathBuf,
    },
    /// A device or pipe, which a rename would replace.
    Stream {
        path: &'a Path,
        bytes: &'a [u8],
    },
}

impl<'a> Draft<'a> {
    fn write(path: &'a Path, index: usize, bytes: &'a [u8]) -> Result<Self> {
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => bail!("{}: it is a folder", cannot_write(path)),
            Ok(existing) if !existing.is_file() => return Ok(Self::Stream { path, bytes }),
            _ => {}
        }
        // A symbolic link stays one.
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let beside = real.with_file_name(format!(".cargo-cpc-{}-{index}", process::id()));
        let draft = Self::Beside {
            draft: beside.clone(),
            path: real,
        };
        fs::create_dir_all(beside.parent().unwrap_or(Path::new("")))
            .and_then(|()| fs::write(&beside, bytes))
            .with_context(|| cannot_write(path))?;
        Ok(draft)
    }

    fn publish(&self) -> Result<()> {
        match self {
            Self::Beside { draft, path } => {
                fs::rename(draft, path).with_context(|| cannot_write(path))
            }
            Self::Stream { path, bytes } => {
                fs::write(path, bytes).with_context(|| cannot_write(path))
            }
        }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        if let Self::Beside { draft, .. } = self {
            _ = fs::remove_file(draft);
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
