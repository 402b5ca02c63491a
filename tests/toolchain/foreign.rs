//! Programs that Rustrad did not make, run through the firmware.

use crate::support::*;
use rustrad_mame::outside;
use rustrad_media::{Disc, Executable, FileName, Release};

/// At `&4000`: asks the firmware for its screen mode, which is 1, and exits with that plus 40.
fn their_release() -> Release {
    let source = "call &BC11\n add a,40\n ld bc,&FFF2\n out (c),a\n jr $";
    let code = rustrad_z80::assemble_at(source, 0x4000).unwrap().bytes;
    Release::new("theirs", Executable::new(0x4000, 0x4000, code).unwrap()).unwrap()
}

fn run_with_firmware(file: &[u8], arguments: &str) -> Option<Ran> {
    let folder = Folder::new();
    folder.write("file", file);
    let mut run = folder.command(&format!(
        "run file --headless --frames 1500 {arguments} --firmware"
    ));
    Some(Ran::new(run.arg(outside::firmware()?)))
}

#[test]
fn without_firmware_they_are_refused_with_the_cure() {
    let folder = Folder::new();
    folder.write("a.dsk", their_release().disc().unwrap().to_bytes());
    folder
        .cpc("run a.dsk")
        .assert(1, &["cannot run a.dsk", "--firmware"]);
    folder
        .cpc("run a.dsk --firmware .")
        .assert(1, &["firmware", "cpc6128.rom"]);
}

#[test]
fn with_it_their_disc_tape_and_binary_run() {
    let release = their_release();
    let (dsk, cdt) = (
        release.disc().unwrap().to_bytes(),
        release.tape().unwrap().to_cdt(),
    );
    for (file, model) in [
        (&dsk, 464),
        (&release.bin().unwrap(), 664),
        (&cdt, 464),
        (&cdt, 6128),
    ] {
        let Some(ran) = run_with_firmware(file, &format!("--model {model}")) else {
            return;
        };
        ran.assert(41, &["typing run\""]);
    }
}

#[test]
fn a_command_picks_the_file() {
    let mut disc = Disc::new();
    for (name, code) in [("disc.bas", 1), ("other.bas", 2)] {
        let listing = format!("10 OUT &FFF2,{code}\r\n");
        disc.add(FileName::new(name).unwrap(), listing.as_bytes())
            .unwrap();
    }
    for (arguments, code) in [("", 1), ("--command RUN\"OTHER", 2)] {
        let Some(ran) = run_with_firmware(&disc.to_bytes(), arguments) else {
            return;
        };
        ran.assert(code, &["exited with code"]);
    }
}

#[test]
fn their_cartridge_needs_no_firmware() {
    let folder = Folder::new();
    folder.write(
        "a.cpr",
        Release::new("", exits_with_7(0x5000))
            .unwrap()
            .cartridge()
            .unwrap(),
    );
    folder.cpc("run a.cpr --headless").assert(7, &[]);
}

fn exits_with_7(origin: u16) -> Executable {
    let code = rustrad_z80::assemble_at("ld a,7\n ld bc,&FFF2\n out (c),a", origin).unwrap();
    Executable::new(origin, origin, code.bytes).unwrap()
}
