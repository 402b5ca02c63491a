//! Chooses how cargo tells that a source has changed.

use crate::project::Workspace;
use std::path::Path;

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

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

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
