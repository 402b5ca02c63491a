//! Chooses how cargo tells that a source has changed.

use crate::{artifacts, flags::TARGET};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

pub(crate) const CHECKSUMS: &str = "-Zchecksum-freshness";
const RECORD: &str = ".rustrad-times";

/// When a file was changed, and its length.
type Stamp = Option<(SystemTime, u64)>;

/// Packages of one name may share a target folder, and only checksums tell their sources apart. But
/// rustc gives none for an included file that has a space in its path, and cargo then builds that crate
/// and all above it every time. So there, a workspace's own folder goes by modification times.
pub(crate) fn needs_checksums(workspace: &Path, target_dir: &Path, sysroot: &Path) -> bool {
    // A game's `rustrad` comes from the same place as this crate.
    let places = [target_dir, sysroot, Path::new(env!("CARGO_MANIFEST_DIR"))];
    let has_space = places.iter().any(|it| it.to_string_lossy().contains(' '));
    !(has_space && workspace.join("target").join("cpc") == target_dir)
}

/// Without checksums, cargo misses a file that an older one has replaced, as by a copy or a move.
/// Then this has it build all the CPC's crates again.
pub(crate) fn notice_older_files(target_dir: &Path) -> io::Result<()> {
    let record = target_dir.join(RECORD);
    let Some((built, _)) = stamp(&record) else {
        return Ok(());
    };
    let stamps = serde_json::from_slice::<BTreeMap<PathBuf, Stamp>>(&fs::read(record)?);
    let is_missed = |(path, old): (&PathBuf, &Stamp)| {
        stamp(path).is_some_and(|new| Some(new) != *old && new.0 <= built)
    };
    let fingerprints = fingerprints(target_dir);
    if fingerprints.exists() && stamps.map_or(true, |it| it.iter().any(is_missed)) {
        fs::remove_dir_all(fingerprints)?;
    }
    Ok(())
}

/// Records the files that rustc has listed as read, in a workspace's own target folder.
pub(crate) fn record_times(workspace: &Path, target_dir: &Path) -> io::Result<()> {
    let folders = ["release/deps", "release/examples"].map(|it| target_dir.join(TARGET).join(it));
    let mut stamps = BTreeMap::new();
    for entry in folders.iter().flat_map(fs::read_dir).flatten() {
        let list = entry?.path();
        if list.extension().is_some_and(|it| it == "d") {
            for file in artifacts::prerequisites(&fs::read_to_string(list)?) {
                stamps
                    .entry(workspace.join(file))
                    .or_insert_with_key(|path| stamp(path));
            }
        }
    }
    fs::write(target_dir.join(RECORD), serde_json::to_vec(&stamps)?)
}

/// Where cargo keeps what it knows of each of the CPC's crates.
pub(crate) fn fingerprints(target_dir: &Path) -> PathBuf {
    target_dir.join(TARGET).join("release/.fingerprint")
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn only_a_file_that_an_older_one_replaced_has_all_built_again() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let (asset, target) = (
            folder.path().join("a b.png"),
            folder.path().join("target/cpc"),
        );
        let [deps, fingerprints] =
            ["deps", ".fingerprint"].map(|it| target.join(TARGET).join("release").join(it));
        fs::create_dir_all(&deps)?;
        fs::create_dir_all(&fingerprints)?;
        fs::write(deps.join("game.d"), "my game: a\\ b.png\n\na\\ b.png:\n")?;
        let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
        fs::File::create(&asset)?.set_modified(now - hour)?;
        record_times(folder.path(), &target)?;
        for (time, is_kept) in [
            (now - hour, true),
            (now + hour, true),
            (now - 2 * hour, false),
        ] {
            fs::File::create(&asset)?.set_modified(time)?;
            notice_older_files(&target)?;
            assert_eq!(fingerprints.exists(), is_kept);
        }
        Ok(())
    }

    #[test]
    fn a_folder_with_a_space_does_without_checksums_unless_it_is_shared() {
        let folder = Path::new("my game");
        let needs = |target| needs_checksums(folder, &folder.join(target), Path::new(""));
        assert!(!needs("target/cpc"));
        assert!(needs("shared"));
    }
}
