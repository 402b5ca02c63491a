//! `cargo cpc run` in a real window, on a private X server.

use crate::{running::with_waiter, support::Ran};
use rustrad_mame::outside;
use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn play_in_the_window_reaches_the_program_and_can_be_replayed() {
    let (Some(xvfb), Some(xdotool)) = (outside::program("Xvfb"), outside::program("xdotool"))
    else {
        return;
    };
    let mut xvfb = Command::new(xvfb);
    xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' '));
    let mut server = Server(
        xvfb.stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let display = format!(":{}", lines.next().unwrap().unwrap());

    let folder = with_waiter();
    // The frames only end a run that never sees the key.
    let mut run = folder.command("run waiter.elf --frames 3000 --record-input keys.txt --json");
    let no_sound = format!("unix:{}", folder.path("no-sound-server").display());
    run.env("DISPLAY", &display).env("PULSE_SERVER", no_sound);
    let steps = "search --sync --onlyvisible --name waiter windowfocus --sync \
         mousemove --window %1 50 50 key --window 0 F9 F12 mousedown 1 keydown --window 0 Escape";
    let mut keyboard = Command::new(xdotool);
    keyboard.args(steps.split(' ')).env("DISPLAY", &display);
    let typist = thread::spawn(move || keyboard.output().unwrap());

    let ran = Ran::new(&mut run);
    drop(server);
    typist.join().unwrap();
    assert_eq!(ran.assert(42, &["F5 pause"]).json()["exit"], 42);
    assert!(folder.read("screenshot-1.png").starts_with(b"\x89PNG"));
    assert!(folder.text("keys.txt").contains("+mouse-left"));
    let replay = folder.cpc("run waiter.elf --headless --input keys.txt --json");
    assert_eq!(replay.json(), ran.json());
}
