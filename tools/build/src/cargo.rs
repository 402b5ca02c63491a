//! Runs cargo so that a whole program comes out as one optimised LLVM IR module.

use crate::flags::Purpose;
use crate::{
    Error, ErrorKind, Ir, Optimize, Result, Settings,
    artifacts::Artifacts,
    assembly_feature, flags, freshness, ill_typed,
    project::{Selected, Tested},
    toolchain::Toolchain,
    wrappers,
};
use std::{
    fs::{self, File, TryLockError},
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
    process::{Command, Output, Stdio},
    time::SystemTime,
};

/// Given with `--config`, which outranks the manifest, config files and the environment.
/// `overflow-checks` and `debug-assertions` stay the user's, as they change what a program means.
const PROFILE: &[&str] = &[
    "lto='fat'",
    "panic='abort'",
    "opt-level=3",
    "codegen-units=1",
    "strip=false",
    // Soft floats and wide division come from this crate, and LTO leaves it out of the module.
    "package.compiler_builtins.rustflags=['--emit=llvm-ir']",
    // It runs inside the asset macros, and is too slow unoptimised. The converters would take
    // half a minute to optimise, and cache their other slow work.
    "package.zx0.opt-level=2",
    // The standard library's variables are never shown, and the tools that run on the host need none.
    "debug=2",
    "build-override.debug=false",
    "build-override.strip=false",
    "package.core.debug='line-tables-only'",
    "package.alloc.debug='line-tables-only'",
    "package.compiler_builtins.debug='line-tables-only'",
];

/// With `memory = 128`, for `rustrad` and the last crate. The others are shared with programs for 64 KB.
const BANKS: &str = "--cfg=cpc_banks";

/// A cargo `subcommand` that builds for the CPC, whatever the user's flags and profile say.
pub(crate) fn command(
    subcommand: &str,
    manifest: &Path,
    optimize: Optimize,
    run: &Run,
) -> Result<Command> {
    let target_dir = run.target_dir;
    let toolchain = Toolchain::get()?;
    let mut cargo = toolchain.cargo();
    let folder = manifest.parent().unwrap_or(manifest);
    wrappers::switch_off(&mut cargo, folder);
    // Cargo notices changes only to files that were read, so the asset macros also depend on this list.
    let tiled_projects = rustrad_assets::tiled::projects_near(folder);
    cargo
        .current_dir(folder)
        .env("RUSTRAD_TILED_PROJECTS", format!("{tiled_projects:?}"))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", target_dir)
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        .args([subcommand, "--release", "--target", flags::TARGET])
        .args(["-Zbuild-std=core,alloc", "-Zprofile-rustflags"])
        // rustc logs each checksum that it cannot make as an error.
        .env("RUSTC_LOG", "off")
        // Another in the user's config would have cargo build `core` again, over the shared one.
        .arg(format!(
            "--config=target.{}.linker='rust-lld'",
            flags::TARGET
        ))
        .arg("--manifest-path")
        .arg(manifest);
    if freshness::needs_checksums(run.workspace_root, target_dir, toolchain.sysroot()) {
        cargo.arg(freshness::CHECKSUMS);
    }
    for setting in PROFILE {
        cargo
            .arg("--config")
            .arg(format!("profile.release.{setting}"));
    }
    let mut rustflags = flags::rustflags(optimize, run.purpose);
    if !toolchain.lets_macros_allow_assembly() {
        rustflags.extend(assembly_feature::RUSTFLAGS.map(str::to_owned));
        cargo.args(assembly_feature::exceptions());
    }
    cargo.env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"));
    Ok(cargo)
}

/// What a run of cargo needs to know, whatever it builds.
pub(crate) struct Run<'a> {
    pub(crate) features: &'a [String],
    pub(crate) workspace_root: &'a Path,
    pub(crate) target_dir: &'a Path,
    pub(crate) show_progress: bool,
    pub(crate) purpose: Purpose,
}

impl Run<'_> {
    /// `flags` are further ones for the last crate.
    pub(crate) fn program(&self, program: &Selected, flags: &[&str]) -> Result<Ir> {
        let features = program.required_features.iter();
        let mut arguments = Vec::from_iter(features.map(|feature| format!("--features={feature}")));
        arguments.extend([
            format!("--{}={}", program.kind, program.name),
            "--".to_owned(),
        ]);
        arguments.extend(last_flags(&program.manifest, &program.settings));
        arguments.extend(flags.iter().map(|&flag| flag.to_owned()));
        let cargo = || self.command("rustc", &program.manifest, &program.settings);
        let _lock = lock(self.target_dir, self.show_progress)?;
        self.finish(cargo, &arguments, &program.name)?
            .program(program)
    }

    pub(crate) fn unit_tests(&self, package: &Tested) -> Result<Vec<Ir>> {
        let mut arguments = vec!["--no-run".to_owned(), "-Zpanic-abort-tests".to_owned()];
        arguments.extend_from_slice(&package.targets);
        let flags = format!(
            "rustflags={:?}",
            last_flags(&package.manifest, &package.settings)
        );
        for setting in [&flags, "overflow-checks=true"] {
            arguments.push(package_setting(&package.name, setting));
        }
        if package.has_messages {
            // Cargo adds this to any list of flags that the package already has.
            let flag = "rustflags=['--cfg=cpc_messages']";
            arguments.extend(["rustrad", "rustrad-test"].map(|name| package_setting(name, flag)));
        }
        let cargo = || self.command("test", &package.manifest, &package.settings);
        let _lock = lock(self.target_dir, self.show_progress)?;
        self.finish(cargo, &arguments, &package.name)?
            .tests(&package.settings)
    }

    fn command(&self, subcommand: &str, manifest: &Path, settings: &Settings) -> Result<Command> {
        let mut cargo = command(subcommand, manifest, settings.optimize, self)?;
        if settings.has_banks() {
            cargo.arg(package_setting(
                "rustrad",
                &format!("rustflags=['{BANKS}']"),
            ));
        }
        cargo.args(
            self.features
                .iter()
                .map(|feature| format!("--features={feature}")),
        );
        cargo.arg("--message-format=json-render-diagnostics");
        if self.show_progress {
            cargo.stderr(Stdio::inherit());
        } else {
            cargo.args(["--quiet", "--color=never"]);
        }
        Ok(cargo)
    }

    /// Runs `cargo` with further `arguments`, and again for each library that it has left unreadable.
    fn finish(
        &self,
        cargo: impl Fn() -> Result<Command>,
        arguments: &[String],
        name: &str,
    ) -> Result<Artifacts> {
        let mut cures = Vec::new();
        let stderr = loop {
            let start = SystemTime::now();
            let output = self.output(cargo()?.args(&cures).args(arguments))?;
            let artifacts = Artifacts::parse(&output.stdout);
            if output.status.success() {
                return Ok(artifacts);
            }
            let package = ill_typed::unreadable_package(self.target_dir, start, &artifacts);
            let mut offered = package.into_iter().flat_map(|package| {
                ill_typed::LIBRARY_CURES
                    .map(|flags| package_setting(package, &format!("rustflags={flags:?}")))
            });
            let Some(cure) = offered.find(|cure| !cures.contains(cure)) else {
                break output.stderr;
            };
            cures.push(cure);
            if self.show_progress {
                eprintln!(
                    "note: that is a fault in rustc, and not in your code; building in a way that avoids it"
                );
            }
        };
        let mut message = format!("rustc could not compile `{name}` for the CPC");
        if !self.show_progress {
            message = format!(
                "{message}:\n{}",
                String::from_utf8_lossy(&stderr).trim_end()
            );
        }
        Err(Error::new(ErrorKind::Rust, message))
    }

    fn output(&self, cargo: &mut Command) -> Result<Output> {
        let goes_by_times = !cargo.get_args().any(|it| it == freshness::CHECKSUMS);
        let unwritable = || Error::io("write in", self.target_dir);
        if goes_by_times {
            freshness::notice_older_files(self.target_dir).map_err(unwritable())?;
        }
        let output = cargo
            .output()
            .map_err(Error::io("run", Path::new(cargo.get_program())))?;
        if goes_by_times {
            freshness::record_times(self.workspace_root, self.target_dir).map_err(unwritable())?;
        }
        Ok(output)
    }
}

fn package_setting(package: &str, setting: &str) -> String {
    format!("--config=profile.release.package.{package}.{setting}")
}

/// The flags for the crate in which the whole program comes together.
fn last_flags(manifest: &Path, settings: &Settings) -> Vec<String> {
    let mut folder = DefaultHasher::new();
    manifest.hash(&mut folder);
    let flags = [
        "--emit=llvm-ir,llvm-bc",
        // Cargo calls a program fresh only if linking left a file, so lld makes one without parsing anything.
        "-Clinker-flavor=ld.lld",
        "-Zpre-link-arg=--format=binary",
        "-Clink-arg=-melf_i386",
        // An idle flag, so that a copy of a package is not taken for the original, whose folder
        // is in its line tables.
        &format!("-Clink-arg=--soname={:x}", folder.finish()),
    ];
    let flags = flags.iter().chain(flags::LAST_CRATE);
    let flags = flags.chain(settings.has_banks().then_some(&BANKS));
    flags.map(|&flag| flag.to_owned()).collect()
}

/// Cargo's own lock ends with cargo. This one also covers reading what it wrote.
fn lock(target_dir: &Path, show_progress: bool) -> Result<File> {
    fs::create_dir_all(target_dir).map_err(Error::io("create", target_dir))?;
    let path = target_dir.join(".rustrad-lock");
    // Windows refuses to truncate a file that another build has locked.
    let file = (File::options().create(true).truncate(false).write(true))
        .open(&path)
        .map_err(Error::io("create", &path))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            if show_progress {
                eprintln!("     Waiting for another build in {}", target_dir.display());
            }
            file.lock().map_err(Error::io("lock", &path))?;
        }
        // Some network file systems have no locks; cargo carries on there too.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    Ok(file)
}
