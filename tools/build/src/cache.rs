//! Keeps what the slow steps of a build made, under a hash of all that they were given.
//!
//! It only ever saves time: an entry that cannot be read or written is made again.

use crate::{Result, toolchain::Toolchain};
use rustrad_assets::trim;
use std::{
    env, fs,
    hash::Hash,
    io::{self, Write},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh64::{Xxh64, xxh64};

/// Stands for this build of this crate, the back end and the assembler.
const TOOL: u64 = rustrad_stamp::stamp!();
/// Beyond this, the entries that have gone longest unused are deleted. A run of tests that does not fit
/// would lose each entry just before it needs it, and Rustrad's own take about a third of this.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    /// The tools that make the entries.
    maker: String,
    most_bytes: u64,
}

impl Cache {
    /// The cache of a target folder, unless `RUSTRAD_CACHE` is `off`.
    pub(crate) fn of(target_dir: &Path) -> Result<Option<Self>> {
        let cache = Self {
            folder: target_dir.join(".rustrad-cache"),
            maker: format!("{TOOL} {}", Toolchain::get()?.version()),
            most_bytes: MOST_BYTES,
        };
        let is_on = env::var_os("RUSTRAD_CACHE").is_none_or(|it| it != "off");
        Ok(is_on.then_some(cache))
    }

    /// What `make` gives, or gave before. It must depend on nothing but `inputs`. Errors are not kept.
    pub(crate) fn recall<const N: usize>(
        cache: Option<&Self>,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<[Vec<u8>; N]>,
    ) -> Result<[Vec<u8>; N]> {
        let Some(cache) = cache else {
            return make();
        };
        let halves = [0, 1].map(|seed| {
            let mut hasher = Xxh64::new(seed);
            (&cache.maker, &inputs).hash(&mut hasher);
            hasher.digest()
        });
        let path = (cache.folder).join(format!("{:016x}{:016x}", halves[0], halves[1]));
        if let Some(parts) = read(&path) {
            _ = trim::mark_as_used(&path);
            return Ok(parts);
        }
        let parts = make()?;
        _ = cache
            .write(&path, &parts)
            .and_then(|()| trim::to_size(&cache.folder, cache.most_bytes));
        Ok(parts)
    }

    /// Each part follows its length, and a checksum ends the file. It gets its name once it is whole.
    fn write(&self, path: &Path, parts: &[Vec<u8>]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for part in parts {
            bytes.extend((part.len() as u64).to_le_bytes());
            bytes.extend_from_slice(part);
        }
        bytes.extend(xxh64(&bytes, 0).to_le_bytes());
        // One entry may not drive out all the others.
        if bytes.len() as u64 > self.most_bytes / 4 {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&bytes)?;
        file.persist(path)?;
        Ok(())
    }
}

/// A part of an entry that was written from a `String`.
pub(crate) fn text(part: Vec<u8>) -> String {
    String::from_utf8(part).expect("it was text, and its checksum is right")
}

fn read<const N: usize>(path: &Path) -> Option<[Vec<u8>; N]> {
    let bytes = fs::read(path).ok()?;
    let (mut rest, checksum) = bytes.split_last_chunk()?;
    if xxh64(rest, 0) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let mut parts = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let part;
        (part, rest) = after.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        parts.push(part.to_vec());
    }
    parts.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Error, ErrorKind};
    use std::{fs::File, thread, time::Duration};
    use tempfile::TempDir;

    fn cache(most_bytes: u64) -> (TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache {
            folder: folder.path().join("cache"),
            maker: "one tool".to_owned(),
            most_bytes,
        };
        (folder, cache)
    }

    /// Checks the entry for `input`, which takes 100 bytes, and says whether it was made anew.
    fn is_made(cache: &Cache, input: u8) -> bool {
        let (parts, mut is_made) = ([vec![input; 76], Vec::new()], false);
        let found = Cache::recall(Some(cache), input, || {
            is_made = true;
            Ok(parts.clone())
        });
        assert_eq!(found.unwrap(), parts);
        is_made
    }

    fn files(cache: &Cache) -> Vec<PathBuf> {
        let entries = fs::read_dir(&cache.folder).into_iter().flatten();
        Vec::from_iter(entries.map(|it| it.unwrap().path()))
    }

    #[test]
    fn an_entry_serves_only_the_same_input_and_the_same_tool() {
        let (_folder, mut cache) = cache(1000);
        let made = [1, 1, 2, 1, 2].map(|input| is_made(&cache, input));
        assert_eq!(made, [true, false, true, false, false]);
        cache.maker = "another".to_owned();
        assert!(is_made(&cache, 1));
    }

    #[test]
    fn an_error_is_not_kept() {
        let (_folder, cache) = cache(1000);
        let fail = || Err(Error::new(ErrorKind::Io, "for now"));
        assert!(Cache::recall::<2>(Some(&cache), 1u8, fail).is_err());
        assert!(is_made(&cache, 1));
    }

    #[test]
    fn an_entry_that_is_cut_short_or_changed_is_made_again() {
        let (_folder, cache) = cache(1000);
        is_made(&cache, 1);
        let path = &files(&cache)[0];
        let whole = fs::read(path).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x80;
            for damaged in [&whole[..at], &changed] {
                fs::write(path, damaged).unwrap();
                assert!(is_made(&cache, 1) && !is_made(&cache, 1), "byte {at}");
            }
        }
    }

    #[test]
    fn what_has_gone_longest_unused_makes_room() {
        let (_folder, cache) = cache(400);
        fs::create_dir(&cache.folder).unwrap();
        fs::write(cache.folder.join(".interrupted"), [0; 100]).unwrap();
        let mut made = Vec::new();
        for input in [1, 2, 3, 4, 1, 5, 1, 3, 4, 2] {
            for path in files(&cache) {
                let file = File::options().write(true).open(path).unwrap();
                let time = file.metadata().unwrap().modified().unwrap();
                file.set_modified(time - Duration::from_secs(60)).unwrap();
            }
            made.extend(is_made(&cache, input).then_some(input));
            assert!(files(&cache).len() <= 4);
        }
        assert_eq!(made, [1, 2, 3, 4, 5, 2]);
    }

    #[test]
    fn what_cannot_be_kept_is_still_made() {
        let (_folder, small) = cache(399);
        assert!(is_made(&small, 1) && is_made(&small, 1));
        let (_folder, blocked) = cache(1000);
        fs::write(&blocked.folder, "a file in the folder's place").unwrap();
        assert!(is_made(&blocked, 1) && is_made(&blocked, 1));
    }

    #[test]
    fn builds_may_read_write_and_trim_at_once() {
        let (_folder, cache) = &cache(400);
        thread::scope(|scope| {
            for step in 1..5 {
                scope.spawn(move || (0..60).for_each(|at| _ = is_made(cache, at * step % 7)));
            }
        });
        assert!(files(cache).len() <= 4);
    }
}
