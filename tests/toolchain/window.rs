//! `cargo cpc run` in a real window, on a private X server.

use crate::running::with_waiter;
use crate::saving::counter;
use crate::support::{Folder, Ran, source};
use rustrad_mame::outside;
use std::{
    io::{BufRead, BufReader, Read},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// Only ends a test that has failed.
const PATIENCE: Duration = Duration::from_secs(600);

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    _server: Process,
    display: String,
    xdotool: PathBuf,
}

impl Desktop {
    fn start() -> Option<Self> {
        let mut xvfb = Command::new(outside::program("Xvfb")?);
        let xdotool = outside::program("xdotool")?;
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' '));
        xvfb.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Process(xvfb.spawn().unwrap());
        let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
        Some(Self {
            display: format!(":{}", lines.next().unwrap().unwrap()),
            _server: server,
            xdotool,
        })
    }

    fn cpc(&self, folder: &Folder, arguments: &str) -> Command {
        let mut run = folder.command(arguments);
        let no_sound = format!("unix:{}", folder.path("no-sound-server").display());
        run.env("DISPLAY", &self.display)
            .env("PULSE_SERVER", no_sound);
        run
    }

    /// Focuses the window, and takes xdotool's steps.
    fn user(&self, title: &str, steps: &str) -> Command {
        let steps =
            format!("search --sync --onlyvisible --name {title} windowfocus --sync {steps}");
        let mut xdotool = Command::new(&self.xdotool);
        xdotool.args(steps.split(' ')).env("DISPLAY", &self.display);
        xdotool
    }
}

#[test]
fn play_in_the_window_reaches_the_program_and_can_be_replayed() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let folder = with_waiter();
    // The frames only end a run that never sees the key.
    let arguments = "run waiter.elf --frames 3000 --record-input keys.txt --json";
    let steps =
        "mousemove --window %1 50 50 key --window 0 F9 F12 mousedown 1 keydown --window 0 Escape";
    let mut user = desktop.user("waiter", steps);
    let typist = thread::spawn(move || user.output().unwrap());

    let ran = Ran::new(&mut desktop.cpc(&folder, arguments));
    drop(desktop);
    typist.join().unwrap();
    assert_eq!(ran.assert(42, &["F5 pause"]).json()["exit"], 42);
    assert!(folder.read("screenshot-1.png").starts_with(b"\x89PNG"));
    assert!(folder.text("keys.txt").contains("+mouse-left"));
    let replay = folder.cpc("run waiter.elf --headless --input keys.txt --json");
    assert_eq!(replay.json(), ran.json());
}

/// Sends on the lines of a stream, so that they can be awaited with a limit.
fn lines_of(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    let mut read = BufReader::new(stream).lines().map_while(Result::ok);
    thread::spawn(move || read.try_for_each(|line| sender.send(line)));
    lines
}

#[track_caller]
fn expect(lines: &Receiver<String>, phrase: &str) {
    while !lines.recv_timeout(PATIENCE).expect(phrase).contains(phrase) {}
}

#[test]
fn watching_outlives_an_error_a_panic_and_an_edit_during_play() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let main = "debug::write_str(include_str!(\"word.txt\"));\n\
                assert!(include_str!(\"word.txt\") != \"doom\\n\");\nloop { frame::wait() }";
    let folder = Folder::with_package(&source("", main), "");
    let mut run = desktop.cpc(&folder, "run --watch");
    let mut run = Process(
        run.stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let printed = lines_of(run.0.stdout.take().unwrap());
    let notes = lines_of(run.0.stderr.take().unwrap());

    expect(&notes, "waiting for a change");
    folder.write("src/word.txt", "doom\n");
    expect(&notes, "error: panic");
    for word in ["first\n", "second\n"] {
        folder.write("src/word.txt", word);
        expect(&printed, word.trim());
    }
    desktop.user("demo", "key --window 0 F10").output().unwrap();
    assert!(run.0.wait().unwrap().success());
}

#[test]
fn saves_outlast_a_kill_a_rebuild_and_the_target_folder() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let folder = counter();
    let printed = |arguments: &str| {
        let ran = Ran::new(&mut desktop.cpc(&folder, arguments));
        ran.assert(0, &[]).stdout.clone()
    };
    folder.write("word.txt", "w");
    let mut watch = desktop.cpc(&folder, "run --watch");
    let watch = watch.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watch = Process(watch.spawn().unwrap());
    let lines = lines_of(watch.0.stdout.take().unwrap());
    expect(&lines, "w1");
    folder.write("word.txt", "b");
    expect(&lines, "b2");
    drop(watch);

    folder.cpc("build --out-dir target/cpc").assert(0, &[]);
    let disc = "run target/cpc/demo.dsk";
    // Side by side, since a window loads a disc no faster than a CPC does.
    thread::scope(|scope| {
        for flags in ["--no-saves", "--record-input keys.txt", "--headless"] {
            scope.spawn(move || assert_eq!(printed(&format!("{disc} {flags}")), "b1\n"));
        }
    });
    assert_eq!(printed(disc), "b3\n");
    std::fs::remove_dir_all(folder.path("target")).unwrap();
    assert_eq!(printed("run"), "b4\n");
    assert_eq!(folder.list(".cpc-saves"), [".gitignore", "demo.saves"]);

    folder.write(".cpc-saves/demo.saves", "other");
    Ran::new(&mut desktop.cpc(&folder, "run")).assert(1, &["demo.saves", "--no-saves"]);
    assert_eq!(folder.text(".cpc-saves/demo.saves"), "other");
}
