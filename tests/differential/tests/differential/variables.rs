//! What a debugger shows: of random programs against the host, and of one with every kind of type.

use anyhow::{Context, Result};
use rustrad_debugger::Seen;
use rustrad_differential::{Findings, Setting, Workshop, generate};
use rustrad_harness::{Cpc, Model};
use rustrad_inspect::{DebugInfo, View};
use std::{fs, path::Path};

const TYPED: &str = include_str!("../../support/typed.rs");

fn workshop() -> Result<Workshop> {
    Workshop::new(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("cpc"))
}

#[test]
fn variables_are_the_hosts_and_most_are_shown() -> Result<()> {
    let workshop = workshop()?;
    let watched = workshop.watch(&Vec::from_iter((0..24).map(|it| generate(it).source())))?;
    let (cases, mut findings) = (Vec::from_iter(0..24), Findings::default());
    for (group, setting) in cases.chunks(6).zip(Setting::ALL) {
        watched.check(group, setting, &mut findings)?;
    }
    assert_eq!(findings.faults, [], "{findings}");
    assert!(
        findings.compared > 5000 && findings.share() >= 0.8,
        "{findings}"
    );
    assert!(
        findings.stacks[1] * 100 >= findings.stacks[0] * 99,
        "{findings}"
    );
    Ok(())
}

/// LLVM's own account of each of these programs is wrong somewhere, or its stack is hard to follow.
#[test]
fn what_llvm_has_moved_or_changed_is_not_shown() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("misleading");
    let paths = fs::read_dir(folder)?.map(|it| Ok(it?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    let sources = paths.iter().map(fs::read_to_string);
    let watched = workshop()?.watch(&sources.collect::<Result<Vec<_>, _>>()?)?;
    let (cases, mut findings) = (Vec::from_iter(0..paths.len()), Findings::default());
    for setting in [Setting::Speed, Setting::Size] {
        watched.check(&cases, setting, &mut findings)?;
    }
    assert_eq!(findings.faults, [], "{paths:?}: {findings}");
    let [statics, shown] = findings.statics;
    assert!(findings.share() >= 0.6 && shown * 2 > statics, "{findings}");

    // Each pair is scattered over the banks in its own way.
    let crosser = paths
        .iter()
        .position(|it| it.ends_with("crossing_twice.rs"));
    let (crosser, mut findings) = (
        crosser.context("a program is missing")?,
        Findings::default(),
    );
    for other in (0..paths.len()).filter(|&it| it != crosser).take(4) {
        watched.check(&[crosser, other], Setting::Banks, &mut findings)?;
    }
    assert_eq!(findings.faults, [], "{findings}");
    assert_eq!(findings.stacks[1], findings.stacks[0]);
    Ok(())
}

struct Session {
    cpc: Cpc,
    info: DebugInfo,
    faults: String,
}

fn line_of(name: &str) -> u32 {
    let at = TYPED
        .lines()
        .position(|it| it.ends_with(&format!("// stop {name}")));
    at.expect("the program has that stop") as u32 + 1
}

impl Session {
    fn run_to(&mut self, name: &str) -> Result<()> {
        let stops = self.info.stops_of_line("cpc.rs", line_of(name));
        assert_eq!(stops[0].source.line, line_of(name));
        self.cpc.step()?;
        while !stops
            .iter()
            .any(|it| it.address == self.cpc.resolve(self.cpc.pc()))
        {
            self.cpc.step()?;
        }
        Ok(())
    }

    fn look<T>(&self, look: impl FnOnce(&View) -> T) -> T {
        look(&self.info.view(&Seen(&self.cpc)))
    }

    /// The program's own frames, each with its position among all.
    fn frames(&self) -> Vec<(usize, String)> {
        let all = self.look(|view| Vec::from_iter(view.frames().iter().map(|it| it.name.clone())));
        let own = all.into_iter().enumerate();
        own.filter_map(|(at, name)| Some((at, name.strip_prefix("cases::")?.to_owned())))
            .collect()
    }

    fn shown(&self, frame: usize, text: &str) -> String {
        let frame = self.frames()[frame].0;
        self.look(|view| {
            view.evaluate(frame, text)
                .map_or_else(|it| it.to_string(), |it| view.display(&it))
        })
    }

    fn expect(&mut self, frame: usize, wanted: &[(&str, &str)]) {
        for &(text, wanted) in wanted {
            let shown = self.shown(frame, text);
            if shown != wanted {
                self.faults += &format!("`{text}` is {shown}, not {wanted}\n");
            }
        }
    }
}

#[test]
fn every_kind_of_value_is_shown_in_every_kind_of_frame() -> Result<()> {
    let program = workshop()?.program(TYPED)?;
    let mut session = Session {
        cpc: Cpc::boot(&program, Model::Cpc464)?,
        info: DebugInfo::parse(program.elf())?,
        faults: String::new(),
    };
    session.run_to("kinds")?;
    let ship = "Ship { x: -300, facing: Left, cargo: Some(7), hull: [1, 2, 3] }";
    session.expect(
        0,
        &[
            ("ship", ship),
            (
                "orders",
                r#"[Wait, Walk(Right, 9), Say { text: "hi \"you\"" }]"#,
            ),
            (
                "thing",
                "Ship { x: 4, facing: Right, cargo: None, hull: [0, 0, 0] }",
            ),
            ("letter", "Some('é')"),
            ("part", "1.5"),
            ("(*ship).hull[ship.hull[1]]", "3"),
            ("orders[1].1", "9"),
            ("orders[3]", "`orders` has 3 elements, and none at 3"),
            (
                "ship.y",
                "`ship` has no field `y`; it has x, facing, cargo, hull",
            ),
            ("nobody", "there is no variable or static `nobody` here"),
            ("cases::SPLIT", "(1, 2)"),
            ("SHRUNK", "300"),
            ("CAVE::__PACK", "<gone>"),
        ],
    );
    session.expect(1, &[("ship", ship)]);
    let frame = session.frames()[0].0;
    session.look(|view| -> Result<()> {
        let ship = view.evaluate(frame, "ship")?;
        assert_eq!(
            (view.type_name(&ship), view.child_count(&ship)),
            ("&mut Ship".to_owned(), 4)
        );
        let (name, x) = view.children(&ship, 0..1).remove(0);
        let address = view.address(&x).context("it is in memory")?;
        assert_eq!((name.as_str(), view.number(&x)), ("x", Some(-300)));
        assert_eq!(session.cpc.peek(address.cpu), -300_i16 as u8);
        Ok(())
    })?;

    assert_eq!(session.info.entries_of("doubled").len(), 2);
    for half in ["20", "40"] {
        session.run_to("doubled")?;
        session.expect(0, &[("half", half)]);
    }
    session.run_to("deepest")?;
    session.expect(0, &[("SPLIT", "(5, 600)"), ("SHRUNK", "1000")]);
    session.expect(1, &[("depth", "1"), ("own", "[1, 2]")]);
    session.expect(2, &[("depth", "2"), ("own", "[2, 80]")]);

    for _ in 0..5 {
        session.run_to("tick")?;
    }
    let names = Vec::from_iter(session.frames().into_iter().map(|it| it.1));
    let spin = names
        .windows(3)
        .position(|it| it == ["tick", "spin", "main"]);
    session.expect(spin.context(names.join(", "))? + 1, &[("until", "9")]);

    let trap = session.cpc.address_of("__trap")?;
    while session.cpc.pc() != trap {
        session.cpc.step()?;
    }
    session.expect(0, &[("table", "[9, 8, 7, 6]"), ("index", "4")]);
    assert!(session.faults.is_empty(), "{}", session.faults);
    Ok(())
}
