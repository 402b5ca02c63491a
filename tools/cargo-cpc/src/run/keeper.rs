//! Keeps what the program writes to drive A.
//!
//! Each change is written in the frame in which it is made, so it does not matter how the run ends.
//! It is laid over what the file holds by then, so two runs at once keep each other's files.

use crate::files;
use anyhow::{Context, Result, ensure};
use rustrad_brief::list;
use rustrad_harness::{Cpc, Drive};
use rustrad_media::{Disc, FileName, Saves};
use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

pub struct Keeper {
    path: PathBuf,
    kind: Kind,
    /// The disc in the drive when its changes were last kept.
    kept: Disc,
    /// The disc that could not be kept, which is not worth another try in each frame.
    refused: Option<Disc>,
    has_written: bool,
}

enum Kind {
    /// The changes to the program's own disc.
    Saves { own: Disc },
    /// A `.dsk`, and what it starts as if there is none.
    Disc { new: Vec<u8> },
}

impl Keeper {
    /// Lays the saves at `path` over the disc in the drive. With no disc there is nothing to keep.
    pub fn of_saves(path: PathBuf, cpc: &mut Cpc) -> Result<Option<Self>> {
        let Some(own) = cpc.disc(Drive::A).cloned() else {
            return Ok(None);
        };
        files::note_inputs([&path]);
        let laid = read_saves(&path).and_then(|saves| Ok((saves.lay_over(&own)?, saves.files())));
        let (disc, names) = laid.map_err(|cause| {
            anyhow::anyhow!(
                "cannot use the saves in {}: {cause:#}\n\
                 help: delete that file to start afresh, or leave it alone with --no-saves",
                path.display()
            )
        })?;
        if !names.is_empty() {
            eprintln!(
                "note: the saves in {} have {}",
                path.display(),
                list(&names)
            );
        }
        Ok(Some(Self::insert(path, Kind::Saves { own }, disc, cpc)))
    }

    /// Puts the disc at `path` in the drive, with those of the program's files that it lacks.
    ///
    /// `foreign` is the image of someone else's program, which may write bare sectors. Those cannot
    /// be kept on a disc that files were lent to, so `path` is a whole copy, and is made one if new.
    pub fn of_disc(path: &Path, foreign: Option<&[u8]>, cpc: &mut Cpc) -> Result<Self> {
        let new = foreign.map_or_else(|| Disc::new().to_bytes(), <[u8]>::to_vec);
        let file = read_if_there(path)?;
        let disc = with_own_files(path, file.as_ref().unwrap_or(&new), foreign.is_some(), cpc)?;
        let is_protected = files::is_read_only(path);
        match is_protected {
            true => eprintln!("note: {} is read-only, so its tab is open", path.display()),
            false => files::check_writable(path)?,
        }
        let keeper = Self::insert(path.to_owned(), Kind::Disc { new }, disc, cpc);
        cpc.protect_disc(Drive::A, is_protected);
        Ok(keeper)
    }

    fn insert(path: PathBuf, kind: Kind, disc: Disc, cpc: &mut Cpc) -> Self {
        cpc.insert_disc(Drive::A, disc.clone());
        Self {
            path,
            kind,
            kept: disc,
            refused: None,
            has_written: false,
        }
    }

    /// Failing to save is no reason to end the game.
    pub fn after_frame(&mut self, cpc: &Cpc) {
        let seen = self.refused.as_ref().unwrap_or(&self.kept);
        if let Some(disc) = cpc.disc(Drive::A).filter(|disc| *disc != seen)
            && let Err(error) = self.keep(disc)
            && self.refused.replace(disc.clone()).is_none()
        {
            eprintln!("warning: {error:#}");
        }
    }

    /// Fails if anything is still not kept.
    pub fn finish(mut self, cpc: &Cpc) -> Result<()> {
        let is_owed = matches!(self.kind, Kind::Disc { .. }) && !self.path.exists();
        match cpc.disc(Drive::A) {
            Some(disc) if is_owed || *disc != self.kept => self.keep(disc),
            _ => Ok(()),
        }
    }

    fn keep(&mut self, disc: &Disc) -> Result<()> {
        let path = self.path.display();
        self.write(disc)
            .with_context(|| format!("cannot keep what the program wrote in {path}"))?;
        if !self.has_written {
            eprintln!("note: what the program writes to its disc is kept in {path}");
        }
        (self.kept, self.refused, self.has_written) = (disc.clone(), None, true);
        Ok(())
    }

    fn write(&self, disc: &Disc) -> Result<()> {
        // Where there are no locks, saving matters more than taking turns.
        let _turn = take_turn();
        match &self.kind {
            Kind::Saves { own } => {
                let saves = read_saves(&self.path)?.updated(own, &self.kept, disc)?;
                let ignore = self.path.with_file_name(".gitignore");
                if !ignore.exists() {
                    fs::create_dir_all(self.path.with_file_name(""))?;
                    fs::write(ignore, "*\n")?;
                }
                files::replace(&self.path, &saves.to_bytes())
            }
            Kind::Disc { new } => {
                let old = read_if_there(&self.path)?;
                let file = old.as_ref().unwrap_or(new);
                let changes = Saves::between(&self.kept, disc);
                let written = changes.lay_over(&Disc::parse(file)?)?.write_into(file)?;
                if Some(&written) == old.as_ref() {
                    return Ok(());
                }
                ensure!(!files::is_read_only(&self.path), "it is read-only");
                files::replace(&self.path, &written)
            }
        }
    }
}

/// Waits until no other run is writing. The lock is on a file of its own, as the kept file is
/// replaced and Windows locks no folder.
fn take_turn() -> io::Result<File> {
    let path = env::temp_dir().join("cargo-cpc-saves.lock");
    // Another user's is as good, and can only be read.
    let file = File::create_new(&path).or_else(|_| File::open(&path))?;
    file.lock().map(|()| file)
}

/// Returns the names of those that `disc` has with other contents.
fn add_missing_files(own: &Disc, disc: &mut Disc) -> Result<Vec<FileName>> {
    let mut differing = Vec::new();
    // A disc with no file system of its own has to stand as it is.
    let Ok(mut names) = disc.files() else {
        return Ok(differing);
    };
    for name in own.files().unwrap_or_default() {
        let Ok(contents) = own.read(name) else {
            continue;
        };
        if !names.contains(&name) {
            disc.copy_from(own, name)?;
            names.push(name);
        } else if disc.read(name) != Ok(contents) {
            differing.push(name);
        }
    }
    Ok(differing)
}

/// The disc in `file`, with those files of the one in the drive that it lacks.
pub fn with_own_files(path: &Path, file: &[u8], is_foreign: bool, cpc: &Cpc) -> Result<Disc> {
    let cannot_use = || format!("cannot use {} as the disc", path.display());
    let mut disc = Disc::parse(file).with_context(cannot_use)?;
    let own = cpc.disc(Drive::A).filter(|own| **own != disc);
    if let Some(own) = own.filter(|_| is_foreign) {
        let [wanted, there] = [own, &disc].map(|it| it.files().unwrap_or_default());
        ensure!(
            wanted.is_empty() || wanted.iter().any(|name| there.contains(name)),
            "{}: it has none of the program's files\n\
                 help: name a new file, which starts as a copy of the program's disc",
            cannot_use()
        );
    } else if let Some(own) = own {
        let differing = add_missing_files(own, &mut disc).with_context(cannot_use)?;
        if !differing.is_empty() {
            let (path, names) = (path.display(), list(&differing));
            eprintln!("note: {path} has its own {names}, in place of the program's");
        }
    }
    Ok(disc)
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    // Only a file that is certainly missing may be started afresh.
    let is_missing = matches!(path.try_exists(), Ok(false));
    (!is_missing).then(|| files::read(path)).transpose()
}

fn read_saves(path: &Path) -> Result<Saves> {
    let saves = read_if_there(path)?.map(|bytes| Saves::parse(&bytes));
    Ok(saves.transpose()?.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rustrad_harness::Model;

    #[test]
    fn a_foreign_programs_bare_sectors_are_kept_after_it_has_erased_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut played) = (folder.path().join("a.dsk"), Disc::new());
        played.add(FileName::new("game").unwrap(), b"x").unwrap();
        let mut original = played.clone();
        original.add(FileName::new("old").unwrap(), b"y").unwrap();
        let start = |copy: &Disc| {
            fs::write(&path, copy.to_bytes()).unwrap();
            let mut cpc = Cpc::from_bytes(0x40, &[0], Model::Cpc6128).unwrap();
            cpc.insert_disc(Drive::A, original.clone());
            Keeper::of_disc(&path, Some(&original.to_bytes()), &mut cpc).map(|it| (it, cpc))
        };
        let refusal = start(&Disc::new()).map(drop).unwrap_err();
        assert!(refusal.to_string().contains("none of the program's files"));

        let (keeper, mut cpc) = start(&played).unwrap();
        let mut disc = cpc.eject_disc(Drive::A).unwrap();
        disc.track_mut(39, 0)[0].data[0] = 1;
        keeper.finish(cpc.insert_disc(Drive::A, disc)).unwrap();
        played.track_mut(39, 0)[0].data[0] = 1;
        assert!(fs::read(&path).unwrap() == played.to_bytes());
    }

    #[test]
    fn two_runs_at_once_keep_each_others_files() {
        let folder = tempfile::tempdir().unwrap();
        let name = |text| FileName::new(text).unwrap();
        for file in ["a.saves", "a.dsk"] {
            let start = || {
                let mut cpc = Cpc::from_bytes(0x40, &[0], Model::Cpc6128).unwrap();
                cpc.insert_disc(Drive::A, Disc::new());
                let path = folder.path().join(file);
                let keeper = match file {
                    "a.dsk" => Keeper::of_disc(&path, None, &mut cpc).ok(),
                    _ => Keeper::of_saves(path, &mut cpc).unwrap(),
                };
                (keeper.unwrap(), cpc)
            };
            let mut runs = [start(), start()];
            for (run, text, contents) in [
                (0, "one", "first"),
                (1, "two", "second"),
                (1, "both", "earlier"),
                (0, "both", "later"),
            ] {
                let (keeper, cpc) = &mut runs[run];
                let mut disc = cpc.eject_disc(Drive::A).unwrap();
                disc.add(name(text), contents.as_bytes()).unwrap();
                keeper.after_frame(cpc.insert_disc(Drive::A, disc));
            }
            std::thread::scope(|scope| {
                for (run, (keeper, cpc)) in runs.iter_mut().enumerate() {
                    scope.spawn(move || {
                        for index in 0..10 {
                            let mut disc = cpc.eject_disc(Drive::A).unwrap();
                            let name = FileName::new(&format!("{run}-{index}")).unwrap();
                            disc.add(name, b"x").unwrap();
                            keeper.after_frame(cpc.insert_disc(Drive::A, disc));
                        }
                    });
                }
            });
            let disc = start().1.eject_disc(Drive::A).unwrap();
            assert_eq!(disc.files().unwrap().len(), 23, "{file}");
            for (text, contents) in [("one", "first"), ("two", "second"), ("both", "later")] {
                assert_eq!(
                    disc.read(name(text)).unwrap(),
                    contents.as_bytes(),
                    "{file}"
                );
            }
        }
    }
}
