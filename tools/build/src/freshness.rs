//! Chooses how cargo tells that a source has changed.

use crate::{flags::TARGET, project::Workspace};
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
pub(crate) fn needs_checksums(manifest: &Path, target_dir: &Path, sysroot: &Path) -> bool {
    // A game's `rustrad` comes from the same place as this crate.
    let places = [target_dir, sysroot, Path::new(env!("CARGO_MANIFEST_DIR"))];
    let has_space = places.iter().any(|it| it.to_string_lossy().contains(' '));
    let is_its_own = |it: Workspace| it.workspace_root.join("target").join("cpc") == target_dir;
    !(has_space && Workspace::load(manifest).is_ok_and(is_its_own))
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
    let fingerprints = target_dir.join(TARGET).join("release/.fingerprint");
    if fingerprints.exists() && stamps.map_or(true, |it| it.iter().any(is_missed)) {
        fs::remove_dir_all(fingerprints)?;
    }
    Ok(())
}

/// Records the files that rustc has listed as read, in a workspace's own target folder.
pub(crate) fn record_times(target_dir: &Path) -> io::Result<()> {
    let workspace = target_dir.ancestors().nth(2).unwrap_or(target_dir);
    let folders = ["release/deps", "release/examples"].map(|it| target_dir.join(TARGET).join(it));
    let mut stamps = BTreeMap::new();
    for entry in folders.iter().flat_map(fs::read_dir).flatten() {
        let list = entry?.path();
        if list.extension().is_some_and(|it| it == "d") {
            for file in fs::read_to_string(list)?
                .lines()
                .filter_map(|it| it.strip_suffix(':'))
            {
                stamps
                    .entry(workspace.join(file.replace("\\ ", " ")))
                    .or_insert_with_key(|path| stamp(path));
            }
        }
    }
    fs::write(target_dir.join(RECORD), serde_json::to_vec(&stamps)?)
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
        fs::write(deps.join("game.d"), "game: a\\ b.png\n\na\\ b.png:\n")?;
        let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
        fs::File::create(&asset)?.set_modified(now - hour)?;
        record_times(&target)?;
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
        let folder = tempfile::Builder::new()
            .prefix("my game")
            .tempdir()
            .unwrap();
        let manifest = folder.path().join("Cargo.toml");
        fs::write(
            &manifest,
            "[package]\nname = 'a'\n[lib]\npath = 'a.rs'\n[workspace]",
        )
        .unwrap();
        let needs = |target| needs_checksums(&manifest, &folder.path().join(target), Path::new(""));
        assert!(!needs("target/cpc"));
        assert!(needs("shared"));
    }
}
