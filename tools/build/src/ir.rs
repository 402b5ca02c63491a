//! A program between the two halves of a build.

use crate::cache::{self, Cache};
use crate::foreign_asm::{self, Dependency};
use crate::{
    Build, Error, ErrorKind, Optimize, Program, Result, Settings, banking, link::link_as_planned,
    parts, size,
};
use rustrad_codegen::{Goal, Options};
use rustrad_z80::Image;
use std::path::PathBuf;
use std::sync::Arc;

/// A whole program as optimised LLVM IR.
#[derive(Clone)]
pub struct Ir {
    pub(crate) name: String,
    pub(crate) text: String,
    /// The same module as `text`, until the calls to inline have been chosen.
    pub(crate) bitcode: Vec<u8>,
    pub(crate) libraries: Vec<String>,
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) settings: Settings,
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    /// The build that it came from, which can be asked again for the names of constants.
    pub(crate) origin: Option<Build>,
    pub(crate) cache: Option<Cache>,
    /// Its variables are to be described.
    pub(crate) variables: bool,
    /// For [`Options::reference`].
    pub(crate) reference: Option<Arc<str>>,
    pub(crate) listing: bool,
    pub(crate) show_progress: bool,
}

impl Ir {
    /// Takes IR that did not come from cargo. It has no libraries, and the default settings.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            bitcode: Vec::new(),
            libraries: Vec::new(),
            dependencies: Vec::new(),
            settings: Settings::default(),
            sources: Vec::new(),
            warnings: Vec::new(),
            origin: None,
            cache: None,
            variables: false,
            reference: None,
            listing: false,
            show_progress: false,
        }
    }

    /// Gives IR that did not come from cargo its libraries and settings.
    #[must_use]
    pub fn with(self, libraries: &[&str], settings: Settings) -> Self {
        Self {
            libraries: libraries.iter().map(|&it| it.to_owned()).collect(),
            settings,
            ..self
        }
    }

    /// The name of the binary or example.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The program's module.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Modules whose functions the back end may call: soft floats and wide division.
    pub fn libraries(&self) -> Vec<&str> {
        self.libraries.iter().map(String::as_str).collect()
    }

    /// The local files that it was made from, assets and manifest included. For unit tests, it
    /// is only the crate's root.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The program's settings from its manifest.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The back end's options that follow from the settings.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.listing = self.listing;
        options.variables = self.variables;
        options.reference.clone_from(&self.reference);
        options.goal = match self.settings.optimize {
            Optimize::Speed => Goal::Speed,
            Optimize::Size => Goal::Size,
        };
        options
    }

    pub(crate) fn explain(&self, refusal: &impl ToString) -> Error {
        let mut message = refusal.to_string();
        if message.contains("`global_asm!`") {
            message += &foreign_asm::notes(&self.dependencies);
        }
        Error::new(ErrorKind::Codegen, message)
    }

    /// The second half of a build: from IR to Z80 code, linked.
    pub fn compile(&self, options: &Options) -> Result<Program> {
        // A listing quotes the source files, of which the IR has only the names.
        let cache = self.cache.as_ref().filter(|_| !options.listing);
        let choices = format!("{:?} {options:?}", self.settings);
        let inputs = ("compile", &self.name, &self.text, &self.libraries, choices);
        let [elf, map, assembly, stages, rest] = Cache::recall(cache, inputs, || {
            let made = self.compile_anew(options)?;
            let rest = serde_json::to_vec(&(made.size, made.warnings)).expect("it is plain data");
            let [map, assembly, stages] = [made.map, made.assembly, made.stages].map(Vec::from);
            Ok([made.elf, map, assembly, stages, rest])
        })?;
        let (size, warnings) = serde_json::from_slice(&rest).expect("this build wrote it");
        Ok(Program {
            name: self.name.clone(),
            image: Image::parse(&elf).expect("it was read when it was linked"),
            elf,
            size,
            map: cache::text(map),
            settings: self.settings.clone(),
            assembly: cache::text(assembly),
            stages: cache::text(stages),
            warnings: [self.warnings.clone(), warnings].concat(),
        })
    }

    fn compile_anew(&self, options: &Options) -> Result<Program> {
        let (output, mut plan) = self.fit(options)?;
        if plan.excess > 0 {
            let owners = self.owners(&output);
            let parts = parts::regions(&plan, &owners);
            plan.causes
                .iter_mut()
                .for_each(|it| banking::rename(it, &owners));
            return Err(size::too_big(&self.name, &plan, &parts, &self.settings));
        }
        let (object, uses) = (&output.object, &output.undefined);
        let linked = link_as_planned(&self.name, object, &plan, &self.settings, uses)?;
        Ok(Program {
            assembly: output.assembly,
            stages: output.stages,
            warnings: output.warnings,
            ..linked
        })
    }
}
