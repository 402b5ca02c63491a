//! `cargo cpc run`: its JSON, scripts, recordings and exit codes.

use crate::support::*;
use rustrad_harness::Picture;
use serde_json::json;
use std::sync::LazyLock;

const BRIGHT_RED: u8 = 6;

/// Sounds 440 Hz in a red border. It marks each frame in which Space is down, and Esc ends it.
static WAITER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let main = "
        use hw::psg::{self, Channel, Mixer};
        hw::gate_array::set_border(hw::Colour::BrightRed);
        psg::set_tone(Channel::B, 142);
        psg::set_volume(Channel::B, 15);
        psg::set_mixer(Mixer::OFF.tone(Channel::B, true));
        interrupt::start(input::scan);
        loop {
            frame::wait();
            input::poll();
            if input::held(input::Key::Space) { debug::mark(5) }
            if input::held(input::Key::Esc) { debug::exit(42) }
        }";
    let package = Folder::with_package(&source("", main), "");
    package.cpc("build --out-dir out").assert(0, &[]);
    package.read("out/demo.elf")
});

pub fn with_waiter() -> Folder {
    let folder = Folder::new();
    folder.write("waiter.elf", &*WAITER);
    folder
}

#[test]
fn the_sample_reports_its_mark_text_and_exit() {
    let package = Folder::with_package(SAMPLE, "");
    let json = package.cpc("run --headless --json").assert(0, &[]).json();
    let (mark, end) = (&json["marks"][0]["nops"], &json["nops"]);
    assert!(0 < mark.as_u64().unwrap() && mark.as_u64() < end.as_u64());
    let wanted = json!({
        "exit": 0, "frames": 0, "nops": end, "output": "hello\n",
        "marks": [{"id": 1, "nops": mark}], "late_frames": 0, "faults": [],
    });
    assert_eq!(json, wanted);
    assert_eq!(
        package.cpc("run --headless").assert(0, &[]).stdout,
        "hello\n"
    );
}

#[test]
fn a_script_presses_keys_and_the_programs_code_is_the_commands() {
    let folder = with_waiter();
    folder.write(
        "keys.txt",
        "\u{FEFF}# fire\r\n50 +space\r\n53\t-space \r\n\r\n60 +esc\r\n",
    );
    let ran = folder.cpc("run waiter.elf --headless --input keys.txt --json");
    let json = ran.assert(42, &[]).json();
    assert_eq!(json["exit"], 42);
    assert!((60..=62).contains(&json["frames"].as_u64().unwrap()));
    let marks = json["marks"].as_array().unwrap();
    assert_eq!(marks.len(), 3);
    assert!((50..=52).contains(&(marks[0]["nops"].as_u64().unwrap() / 19_968)));
}

#[test]
fn frames_run_out_and_leave_a_picture_an_animation_and_sound() {
    let folder = with_waiter();
    let ran = folder.cpc(
        "run waiter.elf --headless --frames 50 --model 464 --crtc 1 --json \
         --screenshot new/a.png --record a.gif --wav a.wav",
    );
    let json = ran.assert(0, &[]).json();
    assert_eq!((&json["exit"], &json["frames"]), (&json!(null), &json!(50)));
    assert!(json["nops"].as_u64().unwrap().abs_diff(50 * 19_968) < 10);

    assert_eq!(
        Picture::load_png(folder.path("new/a.png"))
            .unwrap()
            .colour(20, 100),
        BRIGHT_RED
    );
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));
    let wav = folder.read("a.wav");
    let left: Vec<_> = wav[44..]
        .chunks(4)
        .map(|s| i16::from_le_bytes([s[0], s[1]]))
        .collect();
    assert!(left.len().abs_diff(44_030) < 5, "{} samples", left.len());
    let middle = left.iter().max().unwrap() / 4;
    let cycles = left
        .windows(2)
        .filter(|pair| pair[0] < middle && pair[1] >= middle);
    assert!(cycles.count().abs_diff(440) <= 2);
}

#[test]
fn with_no_display_it_says_so_presses_fire_and_saves_a_picture() {
    let folder = with_waiter();
    let ran = folder.cpc("run waiter.elf --json");
    let json = ran
        .assert(0, &["no display", "Saved waiter-screenshot.png"])
        .json();
    assert_eq!(json["frames"], 400);
    assert!(json["marks"].as_array().unwrap().len() > 50);
    let picture = Picture::load_png(folder.path("waiter-screenshot.png")).unwrap();
    assert_eq!(picture.colour(20, 100), BRIGHT_RED);
}

#[test]
fn a_bad_script_is_refused_by_line_and_nothing_is_written() {
    let folder = with_waiter();
    folder.write("keys.txt", "1 +space\n2 +spaec\n");
    let ran = folder.cpc("run waiter.elf --headless --input keys.txt --screenshot a.png --json");
    let json = ran.assert(1, &["keys.txt", "2", "spaec"]).json();
    assert!(json["error"].as_str().unwrap().contains("spaec"));
    assert_eq!(folder.list(""), ["keys.txt", "waiter.elf"]);
}

#[test]
fn one_output_that_cannot_be_written_stops_them_all() {
    let folder = with_waiter();
    let ran =
        folder.cpc("run waiter.elf --headless --frames 1 --wav a.wav --record waiter.elf/a.gif");
    ran.assert(1, &["cannot write waiter.elf/a.gif"]);
    assert_eq!(folder.list(""), ["waiter.elf"]);
}
