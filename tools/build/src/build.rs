//! The builder that says which program to build, and how.

use crate::flags::{self, Purpose};
use crate::{
    Error, ErrorKind, Ir, Optimize, Program, Result,
    cache::Cache,
    cargo, inlining,
    project::{Choice, Selected, Workspace},
};
use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Builds one binary or example of a cargo package for the CPC.
///
/// Builds may run in parallel, and from inside `cargo test`. All that use one target folder share
/// one build of `core`, and a program that has not changed is not compiled again.
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    manifest: PathBuf,
    choice: Choice,
    features: Vec<String>,
    target_dir: Option<PathBuf>,
    memory: Option<u16>,
    listing: bool,
    variables: bool,
    show_progress: bool,
}

impl Build {
    /// Starts from a `Cargo.toml`, or the folder that holds it.
    ///
    /// With nothing else named, the program is the package's only binary. A workspace's root
    /// that has none stands for the `default-package` in its `[workspace.metadata.cpc]`.
    pub fn new(manifest: impl AsRef<Path>) -> Self {
        Self {
            manifest: manifest.as_ref().to_owned(),
            choice: Choice::default(),
            features: Vec::new(),
            target_dir: None,
            memory: None,
            listing: false,
            variables: false,
            show_progress: false,
        }
    }

    /// Picks a package of the workspace.
    pub fn package(mut self, name: impl Into<String>) -> Self {
        self.choice.package = Some(name.into());
        self
    }

    /// Picks an example. Its required features are switched on.
    pub fn example(mut self, name: impl Into<String>) -> Self {
        self.choice.program = Some(("example", name.into()));
        self
    }

    /// Picks a binary. Its required features are switched on.
    pub fn bin(mut self, name: impl Into<String>) -> Self {
        self.choice.program = Some(("bin", name.into()));
        self
    }

    /// Switches on a cargo feature.
    pub fn feature(mut self, name: impl Into<String>) -> Self {
        self.features.push(name.into());
        self
    }

    /// Builds it with `memory = 128`, whatever its manifest says.
    pub fn with_banks(mut self) -> Self {
        self.memory = Some(128);
        self
    }

    /// Sets the folder that cargo works in. The default is the environment variable
    /// `RUSTRAD_TARGET_DIR`, or else `cpc` in the workspace's target folder.
    pub fn target_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.target_dir = Some(folder.into());
        self
    }

    /// Asks for assembly text with the source lines and each instruction's cost.
    pub fn listing(mut self, wanted: bool) -> Self {
        self.listing = wanted;
        self
    }

    /// Asks for types, variables, statements and the stack's depths in the ELF file, for a debugger.
    /// The program stays the same, byte for byte. A second run of rustc, without optimisation, tells
    /// which values can be believed.
    pub fn variables(mut self, wanted: bool) -> Self {
        self.variables = wanted;
        self
    }

    /// Sends cargo's progress and rustc's messages to standard error as they come. Otherwise
    /// the messages are part of the error.
    pub fn show_progress(mut self, wanted: bool) -> Self {
        self.show_progress = wanted;
        self
    }

    /// Builds and links the program.
    pub fn build(&self) -> Result<Program> {
        let ir = self.ir()?;
        ir.compile(&ir.options())
    }

    /// The first half of a build: from Rust to LLVM IR.
    pub fn ir(&self) -> Result<Ir> {
        let workspace = Workspace::load(&self.manifest)?;
        let program = self.select(&workspace)?;
        let target_dir = self.resolve_target_dir(&workspace)?;
        let make = |purpose| {
            let run = cargo::Run {
                purpose,
                // The second run would only repeat the first's warnings.
                show_progress: self.show_progress && purpose == Purpose::Ship,
                ..self.run(&workspace, &target_dir)
            };
            if purpose == Purpose::Refer && self.show_progress {
                eprintln!("  Checking the variables of {}", program.name);
            }
            Ok::<_, Error>(Ir {
                origin: Some(self.clone()),
                cache: Cache::of(&target_dir)?,
                listing: self.listing,
                show_progress: self.show_progress,
                ..run.program(&program, &[])?
            })
        };
        let mut ir = inlining::inline(make(Purpose::Ship)?)?;
        if self.variables {
            ir.describe(make(Purpose::Refer));
        }
        Ok(ir)
    }

    /// The IR of the `#[test]` functions in a package's library and in each of its binaries, as
    /// programs that `rustrad-test` runs. Arithmetic overflow is checked in them.
    pub fn unit_tests(&self) -> Result<Vec<Ir>> {
        self.tests(false)
    }

    /// The same, with panics that format their messages. Such a program may be far too big until
    /// it is [cut down](Ir::with_only_tests).
    pub fn unit_tests_with_messages(&self) -> Result<Vec<Ir>> {
        self.tests(true)
    }

    fn tests(&self, has_messages: bool) -> Result<Vec<Ir>> {
        let workspace = Workspace::load(&self.manifest)?;
        let mut package = workspace.select_tests(&self.choice)?;
        package.has_messages = has_messages;
        let target_dir = self.resolve_target_dir(&workspace)?;
        let finish = |ir| -> Result<Ir> {
            let mut ir = inlining::inline(Ir {
                cache: Cache::of(&target_dir)?,
                ..ir
            })?;
            // The `main` that rustc writes reads a byte of this, to keep it for a debugger.
            ir.text = ir.text.replace(", section \".debug_gdb_scripts\"", "");
            ir.show_progress = self.show_progress;
            Ok(ir)
        };
        let make = |purpose| {
            let run = cargo::Run {
                purpose,
                ..self.run(&workspace, &target_dir)
            };
            run.unit_tests(&package)
        };
        let tests = make(Purpose::Ship)?.into_iter().map(finish);
        let mut tests = tests.collect::<Result<Vec<_>>>()?;
        if self.variables {
            for (ir, reference) in tests.iter_mut().zip(make(Purpose::Refer)?) {
                ir.describe(Ok(reference));
            }
        }
        Ok(tests)
    }

    /// The IR of the program's last crate as rustc first writes it, with every static still there.
    pub(crate) fn unoptimised(&self) -> Result<String> {
        let workspace = Workspace::load(&self.manifest)?;
        let program = self.select(&workspace)?;
        let target_dir = self.resolve_target_dir(&workspace)?;
        let run = cargo::Run {
            show_progress: false,
            ..self.run(&workspace, &target_dir)
        };
        Ok(run.program(&program, &flags::unoptimised())?.text)
    }

    /// The folder that cargo works in for this build.
    pub fn find_target_dir(&self) -> Result<PathBuf> {
        self.resolve_target_dir(&Workspace::load(&self.manifest)?)
    }

    /// The folder of the workspace's own manifest.
    pub fn find_workspace_root(&self) -> Result<PathBuf> {
        Ok(Workspace::load(&self.manifest)?.workspace_root)
    }

    /// Runs `cargo clippy` with these arguments on the code as the CPC sees it, `cfg(cpc)`
    /// included. The arguments, not this builder, choose the packages and targets.
    pub fn clippy(&self, arguments: &[OsString]) -> Result<()> {
        let workspace = Workspace::load(&self.manifest)?;
        let target_dir = self.resolve_target_dir(&workspace)?;
        let run = self.run(&workspace, &target_dir);
        let mut cargo = cargo::command("clippy", &workspace.manifest, Optimize::Speed, &run)?;
        let status = cargo.args(arguments).status();
        let status = status.map_err(Error::io("run", Path::new(cargo.get_program())))?;
        if status.success() {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Rust, "clippy did not pass"))
        }
    }

    fn select(&self, workspace: &Workspace) -> Result<Selected> {
        let mut program = workspace.select(&self.choice)?;
        program.settings.memory = self.memory.unwrap_or(program.settings.memory);
        Ok(program)
    }

    fn run<'a>(&'a self, workspace: &'a Workspace, target_dir: &'a Path) -> cargo::Run<'a> {
        cargo::Run {
            features: &self.features,
            workspace_root: &workspace.workspace_root,
            target_dir,
            show_progress: self.show_progress,
            purpose: Purpose::Ship,
        }
    }

    fn resolve_target_dir(&self, workspace: &Workspace) -> Result<PathBuf> {
        let from_environment = || env::var_os("RUSTRAD_TARGET_DIR").filter(|dir| !dir.is_empty());
        let folder = (self.target_dir.clone())
            .or_else(|| from_environment().map(PathBuf::from))
            .unwrap_or_else(|| workspace.target_directory.join("cpc"));
        std::path::absolute(&folder).map_err(Error::io("find", &folder))
    }
}
