//! The player in a real window, on an X server and a sound server that each test starts for itself.

#![cfg(target_os = "linux")]

mod desktop;
#[path = "../../examples/test_card.rs"]
mod test_card;

use desktop::{Card, Display, SoundServer, eventually, has_programs};

const WINDOW_TOOLS: [&str; 3] = ["Xvfb", "xdotool", "import"];

/// The tests start this binary again to run this, with a display and sound server of their own.
#[test]
#[ignore = "not a test: the program that the tests drive"]
fn card() {
    test_card::main();
}

#[test]
fn with_no_display_it_says_so() {
    let mut card = Card::start(None, None);
    assert_eq!(card.errors(), "there is no display: DISPLAY is not set\n");
}

#[test]
fn it_shows_the_picture_and_passes_on_keys_with_no_sound_server() {
    if !has_programs(&WINDOW_TOOLS) {
        return;
    }
    let display = Display::start();
    let mut card = Card::start(Some(&display), None);
    card.expect("sound: no PulseAudio or PipeWire server is running on this computer");
    card.expect("0 []");
    let window = display.focus("Test card");

    // Wider than 4:3, so there are black bars at the sides.
    display.xdotool(&["windowsize", &window, "600", "300"]);
    let (black, red, green, blue, white) =
        ([0; 3], [255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]);
    let row: Vec<u8> = [black, red, green, blue, white, black]
        .map(|rgb| rgb.repeat(100))
        .concat();
    eventually("the picture fits the window", || {
        display.screenshot(&window) == row.repeat(300)
    });

    display.xdotool(&["keydown", "Left", "keydown", "space"]);
    card.expect("[left space joy-left joy-fire]");
    display.xdotool(&["keyup", "Left", "keyup", "space"]);
    card.expect("[]");
    display.xdotool(&["key", "--delay", "0", "F8", "Up"]);
    card.expect("[up]");
    card.expect("[]");
    display.xdotool(&["key", "Escape"]);
    card.expect("Stopped");
}

#[test]
fn it_pauses_steps_and_fast_forwards() {
    if !has_programs(&WINDOW_TOOLS) {
        return;
    }
    let display = Display::start();
    let mut card = Card::start(Some(&display), None);
    card.expect("0 []");
    display.focus("Test card");
    let mut frame_after = |steps: &str, held: &str| -> u64 {
        display.xdotool(&Vec::from_iter(steps.split(' ')));
        let line = card.expect(held);
        line.split(' ').next().unwrap().parse().unwrap()
    };

    let first = frame_after("key F5 sleep 0.1 keydown a key F6", "[a]");
    let second = frame_after("sleep 0.2 keydown b key F6", "[a b]");
    assert_eq!(second, first + 1);

    // Keys are read once for each picture, and there are now eight frames to a picture.
    let start = frame_after("keydown F7 key F5 keydown c", "[a b c]");
    for (steps, held) in [
        ("keydown d", "c d]"),
        ("keydown e", "d e]"),
        ("keydown f", "e f]"),
    ] {
        assert_eq!((frame_after(steps, held) - start) % 8, 0);
    }
}

#[test]
fn a_tone_reaches_the_sound_server_and_play_outlives_the_server() {
    if !has_programs(&WINDOW_TOOLS) || !has_programs(&["pulseaudio", "parec"]) {
        return;
    }
    let (display, server) = (Display::start(), SoundServer::start());
    let mut card = Card::start(Some(&display), Some(&server));
    card.expect("sound: on");
    display.focus("Test card");
    display.xdotool(&["keydown", "a"]);

    // A busy machine may leave gaps, so wait for a twentieth of a second that has none.
    let mut recording = server.record();
    eventually("440 Hz plays on the left only", || {
        let samples = recording.take(2205);
        let edges = samples
            .windows(2)
            .filter(|pair| pair[0][0] == -pair[1][0])
            .count();
        samples
            .iter()
            .all(|&[left, right]| left.abs() == 8000 && right == 0)
            && edges == 44
    });

    drop(server);
    display.xdotool(&["keyup", "a"]);
    card.expect("[a]");
    card.expect("[]");
    display.xdotool(&["key", "F10"]);
    card.expect("Closed");
}
