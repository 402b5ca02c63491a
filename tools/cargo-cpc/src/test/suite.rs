//! The host's side of `rustrad-test`: lists a program's tests, and runs one.

use super::messages::Message;
use anyhow::{Context, Result};
use rustrad_build::Program;
use rustrad_harness::{Config, Cpc, Fault, FaultKind};

/// As in `rustrad-test`.
const CHOSEN: &str = "__rustrad_test";

pub struct Suite {
    /// At the program's entry.
    fresh: Cpc,
    pub tests: Vec<Test>,
}

#[derive(Clone)]
pub struct Test {
    pub index: u16,
    pub name: String,
    pub is_ignored: bool,
    /// What its panic's message must contain, if it should panic.
    pub expected_panic: Option<String>,
    /// Like `src/main.rs:7:4`. Only a test that should panic has one.
    pub place: String,
}

pub struct Outcome {
    pub test: Test,
    pub output: String,
    pub nops: u64,
    /// The exit code, or the fault.
    pub ending: rustrad_harness::Result<u8>,
    /// Its panic's message, once that has been looked for.
    pub message: Option<Result<Message>>,
}

impl Outcome {
    pub fn panic(&self) -> Option<&Fault> {
        let fault = self.ending.as_ref().err()?.fault();
        fault.filter(|it| it.kind == FaultKind::Panic)
    }
}

/// A machine at the program's entry.
pub fn boot(program: &Program, config: Config) -> Result<Cpc> {
    let mut fresh = Cpc::boot(program, config)?;
    crate::memory::require_enough(&fresh)?;
    fresh.set_picture(false);
    Ok(fresh)
}

/// A copy of such a machine that will run `test`.
pub fn choose(fresh: &Cpc, test: &Test) -> Result<Cpc> {
    let mut cpc = fresh.clone();
    cpc.write(CHOSEN, test.index)?;
    Ok(cpc)
}

impl Suite {
    pub fn new(program: &Program, config: Config) -> Result<Self> {
        let fresh = boot(program, config)?;
        let mut lister = Cpc::boot(program, config.frame_limit(Config::DEFAULT_FRAME_LIMIT))?;
        lister.run_to_exit().context("cannot list the tests")?;
        let list = lister.output_text();
        let tests = (0..).zip(list.split_terminator('\0')).map(Test::parse);
        let tests = tests.collect::<Option<_>>().context(
            "cannot read the list of tests\n\
             help: take `rustrad-test` from the same version of Rustrad as this command",
        )?;
        Ok(Self { fresh, tests })
    }

    pub fn run(&self, test: &Test) -> Result<Outcome> {
        let mut cpc = choose(&self.fresh, test)?;
        let ending = cpc.run_to_exit();
        crate::run::outcome::show_warnings(&cpc);
        Ok(Outcome {
            test: test.clone(),
            output: cpc.output_text().into_owned(),
            nops: cpc.nops(),
            ending,
            message: None,
        })
    }
}

impl Test {
    fn parse((index, entry): (u16, &str)) -> Option<Self> {
        let mut fields = entry.splitn(4, '\t');
        let [ignored, place, name, message] = [(); 4].map(|()| fields.next());
        Some(Self {
            index,
            name: name?.to_owned(),
            is_ignored: !ignored?.is_empty(),
            expected_panic: (!place?.is_empty()).then_some(message?.to_owned()),
            place: place?.to_owned(),
        })
    }
}
