//! Reads files of bounded size, and writes sets of files whole or not at all.

mod places;

use anyhow::{Context, Result, anyhow, bail};
pub use places::{note_inputs, reserve_standard_output, resolve};
use rustrad_harness::Script;
use std::{
    fs::{self, File},
    io::{Read, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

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
    note_inputs([path]);
    let mut bytes = Vec::new();
    // A pipe tells no length.
    let length = fs::metadata(path).map_or(0, |it| it.len());
    if length <= limit {
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
    }
    if length.max(bytes.len() as u64) > limit {
        bail!(
            "{} is over {megabytes} MB, so it is not for a CPC",
            path.display()
        );
    }
    Ok(bytes)
}

pub fn read_script(path: Option<&Path>) -> Result<Option<Script>> {
    note_inputs(path);
    Ok(path.map(Script::load).transpose()?)
}

/// Writes each file under another name, and renames them once all are there.
pub fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    places::require_free(files.iter().map(|(path, _)| &**path))?;
    let drafts = files.iter().map(|(path, bytes)| Draft::write(path, bytes));
    let drafts = drafts.collect::<Result<Vec<_>>>()?;
    drafts.into_iter().try_for_each(Draft::publish)
}

/// Fails now if [`write_all`] would later.
pub fn check_outputs(paths: &[&Path]) -> Result<()> {
    places::require_free(paths.iter().copied())?;
    paths.iter().try_for_each(|path| check_writable(path))
}

/// Removes what an earlier run wrote, unless it is an input of this one.
pub fn remove_outdated(path: &Path) -> Result<()> {
    if !path.is_file() || places::is_input(&resolve(path)) {
        return Ok(());
    }
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

/// Writes a file that cannot be made again: even a power cut leaves the old one or the new.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = Draft::write(path, bytes)?;
    if let Draft::Beside { draft, path: real } = &written {
        let file = draft.as_file();
        let flushed = fs::metadata(real)
            .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
            .and_then(|()| file.sync_all());
        flushed.with_context(|| cannot_write(path))?;
    }
    written.publish()
}

pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

/// Fails now if `path` could not be written later.
pub fn check_writable(path: &Path) -> Result<()> {
    Draft::write(path, &[]).map(drop)
}

enum Draft<'a> {
    Beside {
        draft: NamedTempFile,
        path: PathBuf,
    },
    /// A device or pipe, which a rename would replace.
    Stream {
        path: &'a Path,
        bytes: &'a [u8],
    },
}

impl<'a> Draft<'a> {
    fn write(path: &'a Path, bytes: &'a [u8]) -> Result<Self> {
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => bail!("{}: it is a folder", cannot_write(path)),
            Ok(existing) if !existing.is_file() => return Ok(Self::Stream { path, bytes }),
            _ => {}
        }
        // A symbolic link stays one.
        let real = resolve(path);
        let folder = real.with_file_name("");
        let draft = fs::create_dir_all(&folder).and_then(|()| {
            // Made so, it has the permissions of any new file.
            let mut draft = (tempfile::Builder::new().prefix(".cargo-cpc-"))
                .make_in(&folder, |name| File::create_new(name))?;
            draft.write_all(bytes).map(|()| draft)
        });
        let draft = draft.with_context(|| cannot_write(path))?;
        Ok(Self::Beside { draft, path: real })
    }

    fn publish(self) -> Result<()> {
        match self {
            Self::Beside { draft, path } => {
                fs::rename(draft.into_temp_path(), &path).map_err(|cause| {
                    // Emulators keep a disc open while it is in their drive.
                    let help = match cfg!(windows) {
                        true => "\nhelp: if another program has it open, close it there",
                        false => "",
                    };
                    anyhow!("{}: {cause}{help}", cannot_write(&path))
                })
            }
            Self::Stream { path, bytes } => {
                fs::write(path, bytes).with_context(|| cannot_write(path))
            }
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
