//! Finds the IR among the files that cargo has made.

use crate::{
    Error, ErrorKind, Ir, Result, Settings, foreign_asm::Dependency, palettes, project::Selected,
};
use serde::Deserialize;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// What one run of cargo built, or found fresh.
pub(crate) struct Artifacts(Vec<Artifact>);

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Artifacts {
    pub(crate) fn parse(messages: &[u8]) -> Self {
        let lines = messages.split(|&byte| byte == b'\n');
        Self(
            lines
                .filter_map(|line| serde_json::from_slice(line).ok())
                .collect(),
        )
    }

    pub(crate) fn program(&self, program: &Selected) -> Result<Ir> {
        let artifact = self.find(program.kind, &program.name);
        let executable = artifact.and_then(|artifact| artifact.executable.as_deref());
        let module = executable.and_then(|executable| program_ir(program, executable));
        let libraries = self
            .0
            .iter()
            .filter(|artifact| artifact.target.kind == ["lib"]);
        let crates = libraries.filter_map(|library| library_ir(library.filenames.first()?));
        let lists = crates.chain(module.clone());
        let lists = lists.filter_map(|ir| fs::read_to_string(ir.with_extension("d")).ok());
        let mut ir = self.read(&program.name, module, &program.settings)?;
        ir.warnings = palettes::mismatches(&lists.collect::<String>());
        let list = executable.and_then(|path| fs::read_to_string(path.with_extension("d")).ok());
        ir.sources = prerequisites(&list.unwrap_or_default());
        ir.sources.push(program.manifest.clone());
        Ok(ir)
    }

    /// The program for each crate's unit tests. Its IR lies beside its executable.
    pub(crate) fn tests(&self, settings: &Settings) -> Result<Vec<Ir>> {
        let mut tests: Vec<_> = self.0.iter().filter(|a| a.executable.is_some()).collect();
        tests.sort_by_key(|artifact| &artifact.target.src_path);
        let read = |artifact: &Artifact| {
            let module = artifact
                .executable
                .as_ref()
                .map(|path| path.with_extension("ll"));
            let mut ir = self.read(&artifact.target.name, module, settings)?;
            ir.sources.push(artifact.target.src_path.clone());
            Ok(ir)
        };
        tests.into_iter().map(read).collect()
    }

    /// The name of the package of the library whose files are named after `stem`, which is `NAME-HASH`.
    pub(crate) fn package_of(&self, stem: &str) -> Option<&str> {
        let rlib = format!("lib{stem}.rlib");
        let mut all = self.0.iter();
        let library = all.find(|it| it.filenames.iter().any(|file| file.ends_with(&rlib)))?;
        // It is `URL#NAME@VERSION`, or `URL#VERSION` if the URL ends with the name.
        let (url, end) = library.package_id.rsplit_once('#')?;
        let path = url.split_once('?').map_or(url, |it| it.0);
        end.split_once('@')
            .map(|it| it.0)
            .or(path.rsplit('/').next())
    }

    fn find(&self, kind: &str, name: &str) -> Option<&Artifact> {
        let mut all = self.0.iter();
        all.rfind(|artifact| artifact.target.kind == [kind] && artifact.target.name == name)
    }

    fn read(&self, name: &str, module: Option<PathBuf>, settings: &Settings) -> Result<Ir> {
        let read = |name: &str, path: Option<PathBuf>| {
            let path = path.ok_or_else(|| {
                let help = "help: run `cargo clean` and build again";
                Error::new(
                    ErrorKind::Io,
                    format!("cargo left no IR for `{name}`\n{help}"),
                )
            })?;
            fs::read_to_string(&path).map_err(Error::io("read", &path))
        };
        let builtins = self.find("lib", "compiler_builtins");
        let builtins = builtins.and_then(|library| library_ir(library.filenames.first()?));
        let libraries = self
            .0
            .iter()
            .filter(|a| a.target.kind == ["lib"] && a.executable.is_none());
        let dependencies = libraries.filter_map(|library| {
            Some(Dependency {
                name: library.target.name.clone(),
                root: library.target.src_path.clone(),
                rlib: library.filenames.first()?.clone(),
            })
        });
        let text = read(name, module.clone())?;
        let bitcode = module.unwrap_or_default().with_extension("bc");
        Ok(Ir {
            bitcode: fs::read(&bitcode).map_err(Error::io("read", &bitcode))?,
            libraries: vec![read("compiler_builtins", builtins)?],
            dependencies: dependencies.collect(),
            settings: settings.clone(),
            ..Ir::from_text(name, text)
        })
    }
}

/// The files of a makefile's first rule, in which `\ ` is a space.
pub(crate) fn prerequisites(makefile: &str) -> Vec<PathBuf> {
    let rule = makefile.lines().next().unwrap_or_default();
    // rustc leaves the spaces in the rule's target as they are.
    let (_, files) = rule.split_once(": ").unwrap_or_default();
    let files = files.replace("\\ ", "\0");
    let files = files.split(' ').filter(|file| !file.is_empty());
    files.map(|file| file.replace('\0', " ").into()).collect()
}

/// `libNAME-HASH.rlib` has its IR in `NAME-HASH.ll`.
fn library_ir(rlib: &Path) -> Option<PathBuf> {
    let stem = rlib.file_stem()?.to_str()?.strip_prefix("lib")?;
    Some(rlib.with_file_name(format!("{stem}.ll")))
}

/// The IR is in `NAME-HASH.ll`, one for each way in which the program was ever built, and cargo
/// does not say the hash. It does name a link to, or copy of, `NAME-HASH.elf`.
fn program_ir(program: &Selected, executable: &Path) -> Option<PathBuf> {
    let folder = match program.kind {
        "bin" => executable.with_file_name("deps"),
        _ => executable.parent()?.to_owned(),
    };
    let prefix = format!("{}-", program.name.replace('-', "_"));
    let stamp = |path: &Path| {
        let metadata = fs::metadata(path).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    let (bitcode, (length, time)) = (fs::read(executable).ok()?, stamp(executable)?);
    let mut twins: Vec<_> = fs::read_dir(folder)
        .ok()?
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.extension() == executable.extension() && path != executable)
        .filter(|path| (path.file_name()).is_some_and(|n| n.to_string_lossy().starts_with(&prefix)))
        .filter_map(|path| Some((stamp(&path).filter(|stamp| stamp.0 == length)?.1, path)))
        .collect();
    twins.sort_by_key(|(modified, _)| *modified != time);
    let mut paths = twins.into_iter().map(|(_, path)| path);
    let twin = paths.find(|path| fs::read(path).is_ok_and(|bytes| bytes == bitcode))?;
    Some(twin.with_extension("ll"))
}
