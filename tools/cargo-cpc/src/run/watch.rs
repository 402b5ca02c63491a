//! Builds the program again whenever one of its files changes.

use super::load::Source;
use crate::{files, project, report};
use anyhow::Result;
use notify::{Config, Event, PollWatcher, RecursiveMode, Watcher as _};
use rustrad_build::Build;
use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};
use walkdir::WalkDir;

/// The system's own events are not used, since none come from a folder that WSL, a container or a
/// virtual machine shares with its host.
const POLL: Duration = Duration::from_millis(100);
/// An editor may save in steps.
const QUIET: Duration = Duration::from_millis(150);
/// Far more than a game has. It bounds the search of a package that lies in a home folder, say.
const MOST_FILES: usize = 5000;

/// The programs that a thread of its own builds.
pub struct Watcher {
    builds: Receiver<Source>,
    newest: RefCell<Option<Source>>,
}

impl Watcher {
    /// `folder` is the package's.
    pub fn start(build: Build, folder: PathBuf) -> Self {
        let (sender, builds) = mpsc::channel();
        thread::spawn(move || {
            if let Err(error) = keep_building(&build, &files::resolve(&folder), &sender) {
                eprintln!("error: cannot watch {}: {error}", folder.display());
            }
        });
        Self {
            builds,
            newest: RefCell::default(),
        }
    }

    pub fn has_a_new_build(&self) -> bool {
        let mut newest = self.newest.borrow_mut();
        *newest = self.builds.try_iter().last().or(newest.take());
        newest.is_some()
    }

    /// Waits for one, if need be.
    pub fn next_build(&self) -> Option<Source> {
        self.has_a_new_build();
        self.newest.take().or_else(|| self.builds.recv().ok())
    }
}

fn keep_building(build: &Build, folder: &Path, builds: &Sender<Source>) -> Result<()> {
    let mut sources = BTreeSet::new();
    loop {
        // Started first, so that an edit during the build counts as a change.
        let mut changes = Changes::new()?;
        own_folders(folder).for_each(|it| changes.watch(&it));
        changes.watch_beside(&sources);
        let built = build_once(build, &mut sources);
        changes.watch_beside(&sources);
        let has_failed = match built.map(|source| builds.send(source).is_ok()) {
            Ok(true) => false,
            Ok(false) => return Ok(()),
            Err(error) => {
                eprintln!(
                    "error: {}\nnote: waiting for a change",
                    report::describe(&error)
                );
                true
            }
        };
        // A build that fails does not say what it read, or what it lacked.
        changes.wait_for(|path| {
            sources.contains(path) || has_failed && path.starts_with(folder) && is_own(path)
        })?;
    }
}

/// Sets `sources` as soon as they are known.
fn build_once(build: &Build, sources: &mut BTreeSet<PathBuf>) -> Result<Source> {
    let resolve = |path: &PathBuf| files::resolve(path);
    let ir = project::ir(build)?;
    *sources = ir.sources().iter().map(resolve).collect();
    let program = ir.compile(&ir.options())?;
    let settings = program.settings();
    sources.extend(
        settings
            .disc_files
            .iter()
            .chain(&settings.loading_screen)
            .map(resolve),
    );
    Source::built(build.clone(), program)
}

struct Changes {
    watcher: PollWatcher,
    folders: BTreeSet<PathBuf>,
    events: Receiver<notify::Result<Event>>,
}

impl Changes {
    fn new() -> Result<Self> {
        let (sender, events) = mpsc::channel();
        Ok(Self {
            watcher: PollWatcher::new(sender, Config::default().with_poll_interval(POLL))?,
            folders: BTreeSet::new(),
            events,
        })
    }

    fn watch(&mut self, folder: &Path) {
        if self.folders.insert(folder.to_owned()) {
            // If the folder is missing, the build says so.
            _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Watches the folder of each file, as the file may be missing for now.
    fn watch_beside(&mut self, files: &BTreeSet<PathBuf>) {
        files
            .iter()
            .filter_map(|it| it.parent())
            .for_each(|it| self.watch(it));
    }

    /// Returns once a file that `matters` has changed, and then all such have stood still.
    fn wait_for(&self, matters: impl Fn(&Path) -> bool) -> Result<()> {
        let is_news = |event: notify::Result<Event>| {
            event.is_ok_and(|it| it.paths.iter().any(|path| matters(path)))
        };
        while !is_news(self.events.recv()?) {}
        loop {
            thread::sleep(QUIET);
            if self.events.try_iter().map(is_news).filter(|&it| it).count() == 0 {
                return Ok(());
            }
        }
    }
}

fn own_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    let entries = entries.filter_entry(|it| is_own(it.path())).flatten();
    let entries = entries
        .take(MOST_FILES)
        .filter(|it| it.file_type().is_dir());
    entries.map(|it| it.into_path()).chain([folder.to_owned()])
}

/// Neither hidden nor cargo's.
fn is_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.') && name != "target" && !path.join("CACHEDIR.TAG").exists()
}
