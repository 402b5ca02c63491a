//! Runs cargo so that a whole program comes out as one optimised LLVM IR module.

use crate::{Error, ErrorKind, Optimize, Result, flags, project::Selected, toolchain::Toolchain};
use serde::Deserialize;
use std::{
    fs::{self, File, TryLockError},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// Given with `--config`, which outranks the manifest, config files and the environment.
/// `overflow-checks` and `debug-assertions` stay the user's, as they change what a program means.
const PROFILE: &[&str] = &[
    "lto='fat'",
    "panic='abort'",
    "opt-level=3",
    "codegen-units=1",
    "debug=false",
    "strip=false",
    // Soft floats and wide division come from this crate, and LTO leaves it out of the module.
    "package.compiler_builtins.rustflags=['--emit=llvm-ir']",
    // These run inside the asset macros, and are too slow unoptimised.
    "package.rustrad-assets.opt-level=2",
    "package.zx0.opt-level=2",
];

/// The text of a program's IR, and of `compiler_builtins`.
pub(crate) struct Modules {
    pub(crate) program: String,
    pub(crate) builtins: String,
}

/// A cargo `subcommand` that builds for the CPC, whatever the user's flags and profile say.
pub(crate) fn command(
    subcommand: &str,
    manifest: &Path,
    target_dir: &Path,
    optimize: Optimize,
) -> Result<Command> {
    let mut cargo = Toolchain::get()?.cargo();
    cargo
        .current_dir(manifest.parent().unwrap_or(manifest))
        .env("RUSTC_BOOTSTRAP", "1")
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            flags::rustflags(optimize).join("\x1f"),
        )
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", target_dir)
        .env("CARGO_BUILD_BUILD_DIR", target_dir)
        // A caching wrapper would not keep the IR files.
        .env("RUSTC_WRAPPER", "")
        .env("RUSTC_WORKSPACE_WRAPPER", "")
        .args([subcommand, "--release", "--target", flags::TARGET])
        .args(["-Zbuild-std=core,alloc", "-Zprofile-rustflags"])
        // Packages of one name may share a target folder, and modification times cannot tell
        // their sources apart.
        .arg("-Zchecksum-freshness")
        .arg("--manifest-path")
        .arg(manifest);
    for setting in PROFILE {
        cargo
            .arg("--config")
            .arg(format!("profile.release.{setting}"));
    }
    Ok(cargo)
}

pub(crate) fn emit_ir(
    program: &Selected,
    features: &[String],
    target_dir: &Path,
    show_progress: bool,
) -> Result<Modules> {
    let optimize = program.settings.optimize;
    let mut cargo = command("rustc", &program.manifest, target_dir, optimize)?;
    cargo.arg(format!("--{}={}", program.kind, program.name));
    for feature in features.iter().chain(&program.required_features) {
        cargo.arg(format!("--features={feature}"));
    }
    cargo.arg("--message-format=json-render-diagnostics");
    if show_progress {
        cargo.stderr(Stdio::inherit());
    } else {
        cargo.args(["--quiet", "--color=never"]);
    }

    // Cargo calls a program fresh only if linking left a file, so lld is told to stop at bitcode.
    cargo.args(["--", "--emit=llvm-ir", "-Clinker-flavor=ld.lld"]);
    cargo.args(["-Clinker=rust-lld", "-Clink-arg=--lto-emit-llvm"]);
    // An idle flag, so that a copy of a package is not taken for the original, whose folder is in
    // its line tables.
    let mut folder = DefaultHasher::new();
    program.manifest.hash(&mut folder);
    cargo.arg(format!("-Clink-arg=--soname={:x}", folder.finish()));

    let _lock = lock(target_dir, show_progress)?;
    let output = cargo
        .output()
        .map_err(Error::io("run", Path::new(cargo.get_program())))?;
    if !output.status.success() {
        return Err(failure(program, &String::from_utf8_lossy(&output.stderr)));
    }
    read_modules(program, &output.stdout)
}

/// Cargo's own lock ends with cargo. This one also covers reading what it wrote.
fn lock(target_dir: &Path, show_progress: bool) -> Result<File> {
    fs::create_dir_all(target_dir).map_err(Error::io("create", target_dir))?;
    let path = target_dir.join(".rustrad-lock");
    let file = File::create(&path).map_err(Error::io("create", &path))?;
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

fn failure(program: &Selected, diagnostics: &str) -> Error {
    let mut message = format!("rustc could not compile `{}` for the CPC", program.name);
    if !diagnostics.is_empty() {
        message = format!("{message}:\n{}", diagnostics.trim_end());
    }
    Error::new(ErrorKind::Rust, message)
}

#[derive(Deserialize)]
struct Artifact {
    target: ArtifactTarget,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    name: String,
    kind: Vec<String>,
}

fn read_modules(program: &Selected, messages: &[u8]) -> Result<Modules> {
    let artifacts: Vec<Artifact> = messages
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let artifact = |kind: &str, name: &str| {
        let mut all = artifacts.iter();
        all.rfind(|artifact| artifact.target.kind == [kind] && artifact.target.name == name)
    };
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
    let executable = artifact(program.kind, &program.name).and_then(|a| a.executable.as_deref());
    let builtins = artifact("lib", "compiler_builtins").and_then(|a| a.filenames.first());
    Ok(Modules {
        program: read(
            &program.name,
            executable.and_then(|e| program_ir(program, e)),
        )?,
        builtins: read("compiler_builtins", builtins.and_then(|b| library_ir(b)))?,
    })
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
