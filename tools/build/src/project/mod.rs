//! Asks cargo about a workspace.

mod select;

pub(crate) use select::{Choice, Selected, Tested};

use crate::{Error, ErrorKind, Result, Settings, toolchain::Toolchain};
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The part of `cargo metadata` that a build needs.
#[derive(Deserialize)]
pub(crate) struct Workspace {
    packages: Vec<Package>,
    pub(crate) target_directory: PathBuf,
    pub(crate) workspace_root: PathBuf,
    #[serde(default)]
    metadata: Value,
    #[serde(skip)]
    pub(crate) manifest: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    description: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
    default_run: Option<String>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    test: bool,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

impl Package {
    fn programs(&self, kind: &'static str) -> impl Iterator<Item = (&Self, &Target)> {
        let targets = self.targets.iter().filter(move |t| t.kind == [kind]);
        targets.map(move |target| (self, target))
    }

    fn settings(&self, program: (&str, &str)) -> Result<Settings> {
        let programs: Vec<_> = ["bin", "example"]
            .into_iter()
            .flat_map(|kind| self.programs(kind).map(move |(_, t)| (kind, &*t.name)))
            .collect();
        let manifest = &self.manifest_path;
        let folder = manifest.parent().unwrap_or(manifest);
        let mut settings = Settings::read(&self.metadata["cpc"], folder, program, &programs)
            .map_err(|problem| project_error(format!("{}: {problem}", manifest.display())))?;
        let (about, (_, name)) = (&mut settings.about, program);
        about.description = self.description.clone().unwrap_or_default();
        if about.title.is_empty() {
            about.title = name.to_owned();
        }
        about.package.clone_from(&self.name);
        about.folder = folder.to_owned();
        Ok(settings)
    }
}

impl Workspace {
    /// Reads the workspace of a manifest, or of the manifest in a folder.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let manifest = if path.is_dir() {
            path.join("Cargo.toml")
        } else {
            path.to_owned()
        };
        if !manifest.is_file() {
            return Err(project_error(format!(
                "there is no manifest at {}\nhelp: give the path of a package's Cargo.toml",
                manifest.display()
            )));
        }
        let manifest = std::path::absolute(&manifest).map_err(Error::io("find", &manifest))?;
        let mut cargo = Toolchain::get()?.cargo();
        let output = cargo
            .args([
                "metadata",
                "--no-deps",
                "--format-version=1",
                "--color=never",
            ])
            .arg("--manifest-path")
            .arg(&manifest)
            .output()
            .map_err(Error::io("run", Path::new(cargo.get_program())))?;
        let unreadable = |cause: &str| {
            let cause = cause.trim().trim_start_matches("error: ");
            project_error(format!("cannot read {}: {cause}", manifest.display()))
        };
        if !output.status.success() {
            return Err(unreadable(&String::from_utf8_lossy(&output.stderr)));
        }
        let workspace =
            serde_json::from_slice(&output.stdout).map_err(|e| unreadable(&e.to_string()))?;
        Ok(Self {
            manifest,
            ..workspace
        })
    }
}

fn project_error(message: String) -> Error {
    Error::new(ErrorKind::Project, message)
}
