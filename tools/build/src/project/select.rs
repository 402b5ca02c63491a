//! Picks the program that the user means.

use super::{Package, Target, Workspace, project_error};
use crate::{Result, Settings};
use std::path::{Path, PathBuf};

/// What the user named. Everything left out is inferred.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub(crate) package: Option<String>,
    /// `"bin"` or `"example"`, and the name.
    pub(crate) program: Option<(&'static str, String)>,
}

/// One binary or example, ready to be built.
pub(crate) struct Selected {
    pub(crate) manifest: PathBuf,
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) required_features: Vec<String>,
    pub(crate) settings: Settings,
}

/// A package whose unit tests are to be built.
pub(crate) struct Tested {
    pub(crate) manifest: PathBuf,
    pub(crate) name: String,
    /// As cargo's arguments.
    pub(crate) targets: Vec<String>,
    /// Panics format their messages, and are not traps.
    pub(crate) has_messages: bool,
    pub(crate) settings: Settings,
}

impl Workspace {
    pub(crate) fn select(&self, choice: &Choice) -> Result<Selected> {
        let kind = choice.program.as_ref().map_or("bin", |(kind, _)| kind);
        let (package, target) = match &choice.program {
            Some((_, name)) => self.named_program(choice, kind, name)?,
            None => self.default_program(choice)?,
        };
        Ok(Selected {
            manifest: package.manifest_path.clone(),
            kind,
            name: target.name.clone(),
            required_features: target.required_features.clone(),
            settings: package.settings((kind, &target.name))?,
        })
    }

    pub(crate) fn select_tests(&self, choice: &Choice) -> Result<Tested> {
        let (package, targets) = match &choice.program {
            Some((kind, name)) => (
                self.named_program(choice, kind, name)?.0,
                vec![format!("--{kind}={name}")],
            ),
            None => {
                let package = self.meant_package(choice)?.ok_or_else(|| {
                    let manifest = self.manifest.display();
                    project_error(format!("{manifest} has no package\nhelp: name one with -p"))
                })?;
                let library = package.programs("lib").map(|_| "--lib".to_owned());
                let bins = package.programs("bin").filter(|(_, target)| target.test);
                (
                    package,
                    library
                        .chain(bins.map(|(_, t)| format!("--bin={}", t.name)))
                        .collect(),
                )
            }
        };
        let manifest = package.manifest_path.display();
        if targets.is_empty() {
            return Err(project_error(format!(
                "{manifest} has no library, and no binary without `test = false`"
            )));
        }
        if !package
            .dependencies
            .iter()
            .any(|other| other.name == "rustrad-test")
        {
            return Err(project_error(format!(
                "{manifest} lacks the test runner for the CPC\n\
                 help: add `rustrad-test`, from the same place as `rustrad`, under \
                 [target.'cfg(target_os = \"none\")'.dev-dependencies]"
            )));
        }
        Ok(Tested {
            manifest: package.manifest_path.clone(),
            name: package.name.clone(),
            targets,
            has_messages: false,
            settings: package.settings(("lib", ""))?,
        })
    }

    fn named_program(
        &self,
        choice: &Choice,
        kind: &'static str,
        name: &str,
    ) -> Result<(&Package, &Target)> {
        let scope = match &choice.package {
            Some(name) => vec![self.package(name)?],
            None => self
                .own_package()
                .into_iter()
                .chain(&self.packages)
                .collect(),
        };
        let programs = || scope.iter().flat_map(|package| package.programs(kind));
        programs().find(|(_, t)| t.name == name).ok_or_else(|| {
            project_error(format!(
                "{} has no {kind} `{name}`\nhelp: {}",
                self.manifest.display(),
                list(kind, programs().map(|(_, target)| &target.name))
            ))
        })
    }

    fn meant_package(&self, choice: &Choice) -> Result<Option<&Package>> {
        let own = self.own_package();
        Ok(match (&choice.package, own) {
            (Some(name), _) => Some(self.package(name)?),
            (None, Some(own)) if own.programs("bin").next().is_some() => Some(own),
            (None, _) => self.default_package()?.or(own),
        })
    }

    fn default_program(&self, choice: &Choice) -> Result<(&Package, &Target)> {
        let package = self.meant_package(choice)?;
        let scope = package.map_or_else(|| self.packages.iter().collect(), |one| vec![one]);
        let mut bins: Vec<_> = scope.iter().flat_map(|p| p.programs("bin")).collect();
        if let Some(name) = package.and_then(|package| package.default_run.as_ref()) {
            bins.retain(|(_, target)| target.name == *name);
        }
        let manifest = package.map_or(&self.manifest, |package| &package.manifest_path);
        match bins[..] {
            [only] => Ok(only),
            [] => Err(project_error(format!(
                "{} has no program to build\n\
                 help: add src/main.rs, or name an example with --example",
                manifest.display()
            ))),
            _ => Err(project_error(format!(
                "{} has several programs\nhelp: name one with --bin; {}",
                manifest.display(),
                list("bin", bins.iter().map(|(_, target)| &target.name))
            ))),
        }
    }

    /// The package of the manifest that the user gave; a virtual manifest has none.
    fn own_package(&self) -> Option<&Package> {
        let mut packages = self.packages.iter();
        packages.find(|package| same_file(&package.manifest_path, &self.manifest))
    }

    /// What `[workspace.metadata.cpc]` says the workspace's root stands for.
    fn default_package(&self) -> Result<Option<&Package>> {
        if !same_file(&self.workspace_root.join("Cargo.toml"), &self.manifest) {
            return Ok(None);
        }
        let mut package = None;
        for (key, value) in self.metadata["cpc"].as_object().into_iter().flatten() {
            match (key.as_str(), value.as_str()) {
                ("default-package", Some(name)) => package = Some(self.package(name)?),
                _ => {
                    return Err(project_error(format!(
                        "{}: [workspace.metadata.cpc] takes only `default-package = \"NAME\"`, \
                         not `{key} = {value}`",
                        self.manifest.display()
                    )));
                }
            }
        }
        Ok(package)
    }

    fn package(&self, name: &str) -> Result<&Package> {
        let found = self.packages.iter().find(|package| package.name == name);
        found.ok_or_else(|| {
            project_error(format!(
                "the workspace of {} has no package `{name}`\nhelp: {}",
                self.manifest.display(),
                list("package", self.packages.iter().map(|package| &package.name))
            ))
        })
    }
}

fn same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

fn list<'a>(noun: &str, names: impl Iterator<Item = &'a String>) -> String {
    let mut names: Vec<&str> = names.map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    if names.is_empty() {
        format!("there are no {noun}s")
    } else {
        format!("the {noun}s are {}", names.join(", "))
    }
}
