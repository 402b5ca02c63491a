//! Finds a release of rustc whose IR the back end reads, and the tools that ship with it.

use crate::{Error, ErrorKind, Result};
use std::{
    env,
    ffi::OsStr,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
};

/// The `x` of each stable release 1.x that is accepted. `.ci/releases` tests both ends.
const SUPPORTED: RangeInclusive<u16> = 93..=96;
/// The release named in `rust-toolchain.toml`.
const PINNED: &str = "1.95.0";

pub(crate) struct Toolchain {
    sysroot: PathBuf,
    host: String,
    version: String,
    minor: u16,
}

impl Toolchain {
    /// The toolchain, looked up once for each process.
    pub(crate) fn get() -> Result<&'static Self> {
        static FOUND: OnceLock<Result<Toolchain>> = OnceLock::new();
        let found = FOUND.get_or_init(|| {
            let toolchain = Self::find()?;
            toolchain.add_library_sources()?;
            Ok(toolchain)
        });
        found.as_ref().map_err(Error::clone)
    }

    fn find() -> Result<Self> {
        let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        let probe = |toolchain: Option<&str>| {
            let ask = |arguments: &[&str]| {
                let mut command = Command::new(&rustc);
                if let Some(toolchain) = toolchain {
                    command.env("RUSTUP_TOOLCHAIN", toolchain);
                    command.env("RUSTUP_AUTO_INSTALL", "0");
                }
                standard_output(command.args(arguments))
            };
            let version = ask(&["-vV"]).ok_or("cannot be run")?;
            let field = |name| version.lines().find_map(|line| line.strip_prefix(name));
            let release = field("release: ").ok_or("does not give its version")?;
            match (supported_minor(release), field("host: ")) {
                (Some(minor), Some(host)) => Ok(Self {
                    sysroot: ask(&["--print", "sysroot"]).ok_or("has no sysroot")?.into(),
                    host: host.to_owned(),
                    version: version.clone(),
                    minor,
                }),
                _ => Err(format!("is version {release}")),
            }
        };
        // Another default toolchain is no obstacle when rustup has the pinned one as well.
        probe(None).or_else(|problem| {
            probe(Some(PINNED)).map_err(|_| {
                let message = format!(
                    "Rustrad needs a stable rustc from 1.{} to 1.{}, since its back end reads the \
                     LLVM IR of those releases, but `{}` {problem}\n\
                     help: run `rustup toolchain install {PINNED} --component rust-src`, and \
                     unset RUSTC if it is set; your default toolchain can stay as it is",
                    SUPPORTED.start(),
                    SUPPORTED.end(),
                    rustc.display()
                );
                Error::new(ErrorKind::Toolchain, message)
            })
        })
    }

    /// `core` is compiled from source, and rustup does not always install that.
    fn add_library_sources(&self) -> Result<()> {
        let core = self.sysroot.join("lib/rustlib/src/rust/library/core");
        if core.is_dir() {
            return Ok(());
        }
        eprintln!("Adding rust-src, the sources of `core`, to the toolchain");
        let name = self.sysroot.file_name().unwrap_or(OsStr::new(PINNED));
        let output = Command::new("rustup")
            .args(["component", "add", "rust-src", "--toolchain"])
            .arg(name)
            .output();
        if core.is_dir() {
            return Ok(());
        }
        let cause = match output {
            Ok(output) => String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            Err(cause) => format!("cannot run rustup: {cause}"),
        };
        let message = format!(
            "the sources of `core` are not at {}, and adding them failed: {cause}\n\
             help: run `rustup component add rust-src --toolchain {}`, or install your \
             system's rust-src package",
            core.display(),
            name.display()
        );
        Err(Error::new(ErrorKind::Toolchain, message))
    }

    /// A cargo command that uses this toolchain and no other.
    pub(crate) fn cargo(&self) -> Command {
        let bin = self.sysroot.join("bin");
        let cargo = executable(&bin, "cargo");
        let mut command = Command::new(if cargo.is_file() {
            cargo
        } else {
            "cargo".into()
        });
        command.env("RUSTC", executable(&bin, "rustc"));
        // Cargo finds `cargo-clippy` through rustup, which would otherwise pick the default.
        command.env("RUSTUP_TOOLCHAIN", &self.sysroot);
        command.stdin(Stdio::null());
        command
    }

    /// All that rustc says of its version, with its commit and that of its LLVM.
    pub(crate) fn version(&self) -> &str {
        &self.version
    }

    /// Whether a macro can let the crate that uses it have assembly for an unstable architecture.
    pub(crate) fn lets_macros_allow_assembly(&self) -> bool {
        self.minor >= 94
    }

    pub(crate) fn sysroot(&self) -> &Path {
        &self.sysroot
    }

    /// The path of `rust-lld`.
    pub(crate) fn linker(&self) -> PathBuf {
        let tools = self
            .sysroot
            .join("lib/rustlib")
            .join(&self.host)
            .join("bin");
        executable(&tools, "rust-lld")
    }
}

/// A command for the cargo of the toolchain that Rustrad needs, which has `rust-src`.
pub fn cargo() -> Result<Command> {
    Ok(Toolchain::get()?.cargo())
}

fn executable(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

fn standard_output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|o| o.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn supported_minor(release: &str) -> Option<u16> {
    let (minor, patch) = release.strip_prefix("1.")?.split_once('.')?;
    // Not a beta or a nightly, which has a suffix.
    patch.parse::<u8>().ok()?;
    minor.parse().ok().filter(|it| SUPPORTED.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_stable_releases_in_the_range_are_supported() {
        assert_eq!(supported_minor("1.93.0"), Some(93));
        assert_eq!(supported_minor("1.96.2"), Some(96));
        assert!(supported_minor(PINNED).is_some());
        for other in [
            "1.92.1",
            "1.97.0",
            "2.95.0",
            "1.950.0",
            "1.95.0-nightly",
            "1.95",
            "",
        ] {
            assert_eq!(supported_minor(other), None, "{other}");
        }
    }

    #[test]
    fn cargo_lets_the_oldest_release_install_the_tools_and_no_older() {
        assert_eq!(
            env!("CARGO_PKG_RUST_VERSION"),
            format!("1.{}", SUPPORTED.start())
        );
    }
}
