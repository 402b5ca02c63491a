//! Many programs in one run of rustc for each side.

use crate::variables::{probes::with_probes, trace};
use crate::{Batch, Outcome, Watched};
use anyhow::{Context, Result, bail, ensure};
use rustrad_build::{Build, Program};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{env, fs, path::Path, path::PathBuf, process::Command};
use tempfile::{NamedTempFile, TempDir};

const PRELUDE: &str = concat!(
    include_str!("../support/prelude.rs"),
    include_str!("../support/inputs.rs")
);
const HOST: &str = include_str!("../support/host.rs");
const WATCH: &str = include_str!("../support/watch.rs");
const INTERRUPT: &str = include_str!("../support/interrupt.rs");
const ALLOW: &str =
    "#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]";

/// A temporary package in which programs are built.
pub struct Workshop {
    folder: TempDir,
    target_dir: PathBuf,
    kept: Option<PathBuf>,
}

impl Workshop {
    /// Cargo works in `target_dir`, where `core` is built once.
    pub fn new(target_dir: impl Into<PathBuf>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let manifest = format!(
            "[package]\nname = 'cases'\nversion = '0.1.0'\nedition = '2024'\n\
             [[bin]]\nname = 'cases'\npath = 'cpc.rs'\n\
             [dependencies]\nrustrad.path = {:?}\n",
            root.canonicalize()?
        );
        fs::write(folder.path().join("Cargo.toml"), manifest)?;
        for name in ["Cargo.lock", "rust-toolchain.toml"] {
            fs::copy(root.join(name), folder.path().join(name))?;
        }
        Ok(Self {
            folder,
            target_dir: target_dir.into(),
            kept: None,
        })
    }

    /// Keeps what rustc makes in `folder`, so that a later run of the same programs needs only
    /// the back end. Empty the folder when the runtime or rustc's flags change.
    #[must_use]
    pub fn keeping(self, folder: Option<PathBuf>) -> Self {
        Self {
            kept: folder,
            ..self
        }
    }

    /// Builds up to 255 programs for both sides, and runs them on the host.
    pub fn build(&self, sources: &[String]) -> Result<Batch> {
        let modules = modules(sources);
        let [builtins, ir, lines] = self.recall(&modules, || {
            let lines = self.run_on_host("", &modules, sources.len(), HOST)?;
            let ir = self
                .build_for_cpc(&cpc_source(&modules, sources.len()))?
                .ir()?;
            Ok([ir.libraries().concat(), ir.text().to_owned(), lines])
        })?;
        let outcome = |line: &str| Outcome {
            output: line.trim_end_matches('!').to_owned(),
            panicked: line.ends_with('!'),
        };
        let expected: Vec<_> = lines.lines().map(outcome).collect();
        ensure!(
            expected.len() == sources.len(),
            "the host did not run every program"
        );
        Ok(Batch {
            ir,
            builtins,
            reference: None,
            expected,
        })
    }

    /// Builds programs for a debugger, and notes the host's variables at the start of each line.
    pub fn watch(&self, sources: &[String]) -> Result<Watched> {
        let probed = modules(&Vec::from_iter(sources.iter().map(|it| with_probes(it))));
        let whole = cpc_source(&modules(sources), sources.len());
        let [builtins, ir, reference, printed] = self.recall(&probed, || {
            let main = format!(
                "const MOST_VISITS: usize = {};\n{WATCH}",
                trace::MOST_VISITS
            );
            let features = "#![feature(specialization)]";
            let printed = self.run_on_host(features, &probed, sources.len(), &main)?;
            let ir = self.build_for_cpc(&whole)?.variables(true).ir()?;
            let reference = ir.options().reference;
            let reference = reference.context("the build without optimisation failed")?;
            let [text, reference] = [ir.text(), &reference].map(String::from);
            Ok([ir.libraries().concat(), text, reference, printed])
        })?;
        let starts = (2..)
            .zip(whole.lines())
            .filter(|it| it.1.starts_with("mod case"));
        Ok(Watched {
            batch: Batch {
                ir,
                builtins,
                reference: Some(reference.into()),
                expected: Vec::new(),
            },
            sources: sources.to_vec(),
            offsets: starts.map(|it| it.0).collect(),
            traces: trace::parse(&printed, sources)?,
        })
    }

    /// Builds a whole program of its own, for a debugger.
    pub fn program(&self, source: &str) -> Result<Program> {
        Ok(self.build_for_cpc(source)?.variables(true).build()?)
    }

    fn build_for_cpc(&self, source: &str) -> Result<Build> {
        fs::write(self.folder.path().join("cpc.rs"), source)?;
        Ok(Build::new(self.folder.path()).target_dir(&self.target_dir))
    }

    /// What `make` gives for some source: from the kept folder, or made and put there. The first
    /// text is the builtins' IR, which is the same for all.
    fn recall<const N: usize>(
        &self,
        source: &str,
        make: impl FnOnce() -> Result<[String; N]>,
    ) -> Result<[String; N]> {
        let Some(folder) = &self.kept else {
            return make();
        };
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(source);
        let paths: [_; N] = std::array::from_fn(|at| match at {
            0 => folder.join("builtins.ll"),
            _ => folder.join(format!("{key:016x}-{at}.txt")),
        });
        let kept = paths.each_ref().map(fs::read_to_string);
        if kept.iter().all(Result::is_ok) {
            return Ok(kept.map(Result::unwrap_or_default));
        }
        let texts = make()?;
        fs::create_dir_all(folder)?;
        for (path, text) in paths.iter().zip(&texts) {
            // A run that is stopped, or one beside this, must not see half a file.
            let file = NamedTempFile::new_in(folder)?;
            fs::write(&file, text)?;
            file.persist(path)?;
        }
        Ok(texts)
    }

    /// Unoptimised, so that the two sides share as little of LLVM as they can.
    fn run_on_host(
        &self,
        features: &str,
        modules: &str,
        count: usize,
        main: &str,
    ) -> Result<String> {
        let folder = self.folder.path();
        let cases: String = (0..count)
            .map(|index| format!("case{index}::run, "))
            .collect();
        let source = format!(
            "{features}{ALLOW}\n{modules}const CASES: [fn(); {count}] = [{cases}];\n{main}"
        );
        fs::write(folder.join("host.rs"), source)?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let flags =
            "--edition=2024 -Cdebug-assertions=off -Ccodegen-units=1 -Cstrip=debuginfo host.rs";
        rustc.env("RUSTC_BOOTSTRAP", "1");
        output_of(rustc.current_dir(folder).args(flags.split(' ')))
            .context("rustc refused a program")?;
        output_of(&mut Command::new(folder.join("host")))
    }
}

fn modules(sources: &[String]) -> String {
    let mut modules = PRELUDE.to_owned();
    for (index, source) in sources.iter().enumerate() {
        modules += &format!("mod case{index} {{\nuse super::*;\n{source}}}\n");
    }
    modules
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    if !output.status.success() {
        bail!(
            "{}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// A program that runs the case whose number the harness puts in `CHOSEN`.
fn cpc_source(modules: &str, count: usize) -> String {
    let (mut entries, mut calls) = (String::new(), String::new());
    for index in 0..count {
        entries += &format!(
            "#[unsafe(no_mangle)] #[inline(never)] fn enter_{index}() {{ case{index}::run() }}\n"
        );
        calls += &format!(
            "if black_box(&CHOSEN).load(core::sync::atomic::Ordering::Relaxed) == {index} {{ enter_{index}() }}\n"
        );
    }
    format!(
        "#![no_std]\n#![no_main]\n{ALLOW}\n{modules}{entries}{INTERRUPT}\
         use rustrad::debug::write_byte as put;\n\
         static CHOSEN: core::sync::atomic::AtomicU8 = core::sync::atomic::AtomicU8::new(255);\n\
         #[rustrad::entry]\nfn main() -> ! {{\nstart_interrupt();\n{calls}rustrad::debug::exit(0)\n}}\n"
    )
}
