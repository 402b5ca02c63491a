//! Compiles programs for the Z80, runs them, and compares what they do with the host.

use crate::{Failure, Setting};
use rustrad_build::{ErrorKind, Ir, Program, Settings};
use rustrad_harness::{Config, Cpc, FaultKind, Interrupts, Model};
use std::fmt::{self, Write};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

/// A minute of the CPC's time.
const FRAME_LIMIT: u64 = 3000;
/// How much longer a program may take with an interrupt after every instruction.
const SLOWING: u64 = 200;

/// Programs as IR, with what each did on the host.
pub struct Batch {
    pub(crate) ir: String,
    pub(crate) builtins: String,
    /// The same without optimisation, if its variables are to be checked.
    pub(crate) reference: Option<Arc<str>>,
    pub(crate) expected: Vec<Outcome>,
}

/// What a program did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// In hex.
    pub output: String,
    /// Whether it ended in a panic.
    pub panicked: bool,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.output,
            if self.panicked { ", then a panic" } else { "" }
        )
    }
}

impl Batch {
    /// What each program did on the host.
    pub fn expected(&self) -> &[Outcome] {
        &self.expected
    }

    /// The IR of all the programs, and that of `compiler_builtins`.
    pub fn ir(&self) -> (&str, &str) {
        (&self.ir, &self.builtins)
    }

    /// The IR without the calls of any programs but these, so that only they are compiled.
    pub fn ir_of(&self, cases: &[usize]) -> String {
        self.ir_with(cases, false)
    }

    fn ir_with(&self, cases: &[usize], has_interrupt: bool) -> String {
        let is_wanted = |line: &&str| {
            if line.starts_with("  ") && line.contains("@start_interrupt(") {
                return has_interrupt;
            }
            let called = line
                .strip_prefix("  ")
                .and_then(|line| line.split_once("@enter_"));
            let number = called.and_then(|(_, rest)| rest.split('(').next()?.parse().ok());
            number.is_none_or(|number| cases.contains(&number))
        };
        self.ir
            .lines()
            .filter(is_wanted)
            .flat_map(|line| [line, "\n"])
            .collect()
    }

    /// Compiles these programs together, runs each, and returns those that fail.
    pub fn check(&self, cases: &[usize], setting: Setting) -> Vec<(usize, Failure)> {
        self.find_failures(cases, setting, usize::MAX)
    }

    /// As [`check`](Self::check), but it stops when `most` have failed.
    pub fn find_failures(
        &self,
        cases: &[usize],
        setting: Setting,
        most: usize,
    ) -> Vec<(usize, Failure)> {
        let failure = match self.compile(cases, setting) {
            Ok(program) => {
                let failed = |&case: &usize| Some((case, self.run(&program, case).err()?));
                return cases.iter().filter_map(failed).take(most).collect();
            }
            Err(failure) => failure,
        };
        if let [case] = cases {
            return vec![(*case, failure)];
        }
        let (first, second) = cases.split_at(cases.len() / 2);
        let mut failures = self.find_failures(first, setting, most);
        if failures.len() < most {
            failures.extend(self.find_failures(second, setting, most - failures.len()));
        }
        if failures.is_empty() && failure != Failure::TooBig {
            failures.push((cases[0], failure));
        }
        failures
    }

    /// Compiles and links these programs together.
    pub fn compile(&self, cases: &[usize], setting: Setting) -> Result<Program, Failure> {
        self.compile_with(cases, setting, false)
    }

    pub(crate) fn compile_with(
        &self,
        cases: &[usize],
        setting: Setting,
        variables: bool,
    ) -> Result<Program, Failure> {
        let ir = self.ir_with(cases, setting == Setting::Banks);
        let reference = self.reference.clone().filter(|_| variables);
        let program = compile_with(&ir, &self.builtins, setting, reference)?;
        // The stack of a recursion is not counted in full.
        if cases.len() > 1 && program.size().free < 4000 {
            return Err(Failure::TooBig);
        }
        Ok(program)
    }

    fn run(&self, program: &Program, case: usize) -> Result<(), Failure> {
        let fault = |error: rustrad_harness::Error| Failure::Fault(error.to_string());
        let mut cpc = boot(program, case).map_err(fault)?;
        let panicked = match cpc.run_to_exit() {
            Ok(_) => false,
            Err(error)
                if error
                    .fault()
                    .is_some_and(|fault| fault.kind == FaultKind::Panic) =>
            {
                true
            }
            Err(error) => return Err(fault(error)),
        };
        let mut output = String::new();
        for byte in cpc.output() {
            _ = write!(output, "{byte:02x}");
        }
        let (z80, host) = (Outcome { output, panicked }, self.expected[case].clone());
        if z80 == host {
            Ok(())
        } else {
            Err(Failure::Differs { host, z80 })
        }
    }
}

/// A CPC that is about to run one of the programs.
pub(crate) fn boot(program: &Program, case: usize) -> rustrad_harness::Result<Cpc> {
    let (model, frames, interrupts) = match program.settings().has_banks() {
        true => (
            Model::Cpc6128,
            SLOWING * FRAME_LIMIT,
            Interrupts::Everywhere,
        ),
        false => (Model::Cpc464, FRAME_LIMIT, Interrupts::Hardware),
    };
    let mut cpc = Cpc::boot(program, Config::new(model).frame_limit(frames))?;
    cpc.set_interrupts(interrupts);
    cpc.set_picture(false).write("CHOSEN", case as u8)?;
    Ok(cpc)
}

/// Compiles and links a program's IR. A panic of the back end, or a failed check, is a refusal.
pub fn compile(ir: &str, builtins: &str, setting: Setting) -> Result<Program, Failure> {
    compile_with(ir, builtins, setting, None)
}

fn compile_with(
    ir: &str,
    builtins: &str,
    setting: Setting,
    reference: Option<Arc<str>>,
) -> Result<Program, Failure> {
    let (mut options, mut settings) = (setting.options(), Settings::default());
    (options.variables, options.reference) = (reference.is_some(), reference);
    if setting == Setting::Banks {
        // Symbols have hashes that depend on the folder, so only the shape of the text counts.
        let code = ir
            .lines()
            .filter(|line| !line.trim_start().starts_with(['#', '!']));
        let shape = Vec::from_iter(code.map(|line| line.starts_with("  ")));
        options.scatter = Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(shape));
        settings.memory = 128;
    }
    let ir = Ir::from_text("cases", ir).with(&[builtins], settings);
    let program = panic::catch_unwind(AssertUnwindSafe(|| ir.compile(&options)))
        .map_err(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied());
            Failure::Refused(format!(
                "the compiler panicked: {}",
                text.unwrap_or_default()
            ))
        })?
        .map_err(|error| match error.kind() {
            ErrorKind::TooBig => Failure::TooBig,
            _ => Failure::Refused(error.to_string()),
        })?;
    let mut warnings = program.warnings().iter();
    match warnings.find(|it| it.contains("failed its check")) {
        Some(warning) => Err(Failure::Refused(warning.clone())),
        None => Ok(program),
    }
}
