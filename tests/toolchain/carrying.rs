//! What each medium can carry, and running each file of a program with packs.

use crate::support::{Folder, source};

/// Each pack has 20,000 bytes that do not pack, so with two screens none stays in memory.
fn with_packs() -> String {
    let items = "use rustrad::pack::*;
        #[derive(Contents)] struct Level<'a>(&'a [u8]);
        const fn level(number: u8) -> [u8; 20_000] {
            let mut bytes = noise(number as u16);
            bytes[0] = number;
            bytes
        }
        static LEVELS: [Pack<Level>; 2] = [
            pack!(hut: Level = Level(&const { level(1) })),
            pack!(castle: Level = Level(&const { level(2) })),
        ];";
    let main = "let mut packs = Packs::take();
        for level in &LEVELS {
            match packs.load(level) {
                Ok(level) => debug::write_decimal(level.0[0]),
                Err(error) => debug::write_str(error.message()),
            }
        }
        debug::exit(0)";
    let noise = include_str!("../programs/src/noise.rs");
    source(&format!("{items}\n{noise}"), main)
}

#[test]
fn packs_run_from_each_medium_that_can_carry_them() {
    let package = Folder::with_package(&with_packs(), "screens = 2");
    let words = ["cannot make demo.sna", "`hut`, `castle`", "use a disc"];
    (package.cpc("build --out-dir out --format dsk,sna")).assert(1, &words);
    assert!(!package.path("out").exists());

    package.write("out/demo.sna", "an earlier build's");
    let words = ["there is no demo.sna", "there is no demo.bin"];
    package.cpc("build --out-dir out").assert(0, &words);
    assert!(!package.path("out/demo.sna").exists());

    (package.cpc("build --out-dir out --format cdt,cpr")).assert(0, &[]);
    let mut programs = vec![String::new(), "out/demo.elf".to_owned()];
    for format in ["dsk", "cdt", "cpr"] {
        let (own, alone) = (format!("out/demo.{format}"), format!("alone.{format}"));
        package.write(&alone, package.read(&own));
        programs.extend((format != "cdt").then_some(own));
        programs.push(alone);
    }
    for program in programs {
        let ran = package.cpc(&format!("run {program} --headless --json --model 464"));
        assert_eq!(ran.assert(0, &[]).json()["output"], "12", "{program}");
    }
}

#[test]
fn disc_files_are_never_left_off_in_silence() {
    let package = Folder::with_package(&source("", "debug::exit(0)"), "disc-files = ['a.dat']");
    package.write("a.dat", "data");
    for format in ["cdt", "cpr"] {
        let ran = package.cpc(&format!("build --out-dir out --format dsk,{format}"));
        ran.assert(1, &["only a disc can carry", "a.dat", "in a pack"]);
        assert!(!package.path("out").exists());
    }
    let ran = package.cpc("build --out-dir out");
    ran.assert(0, &["there is no demo.sna"]);
    assert!(!ran.stderr.contains("demo.bin:"), "{ran:?}");
    assert!(ran.stdout.contains("demo.bin  (may not work"), "{ran:?}");
    (package.cpc("build --out-dir out --format bin"))
        .assert(0, &["demo.bin: it needs the `disc-files`"]);
}
