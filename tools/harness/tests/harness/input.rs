//! The keyboard, joysticks and mouse, read through the PPI and the sound chip.

use rustrad_harness::{Change, Config, Cpc, Key, Model, Script};

use crate::support::{load, load_on, printed};

const SCAN_ALL: &str = ".rept 10, line\n scan line\n cpl\n print\n .endr\n exit";

/// The closed switches of each line.
fn matrix(config: impl Into<Config>, keys: &[Key]) -> Vec<u8> {
    let mut cpc = load_on(config, SCAN_ALL);
    for key in keys {
        cpc.hold(*key);
    }
    cpc.run_to_exit().unwrap();
    cpc.output().to_vec()
}

#[test]
fn every_key_is_where_the_manual_has_it() {
    let lines = [
        "up right down f9 f6 f3 enter f.",
        "left copy f7 f8 f5 f1 f2 f0",
        "clr [ return ] f4 shift \\ control",
        "^ - @ P ; : / .",
        "0 9 O I L K M ,",
        "8 7 U Y H J N space",
        "6 5 R T G F B V",
        "4 3 E W S D C X",
        "1 2 esc Q tab A caps Z",
        "joy-up joy-down joy-left joy-right joy-fire joy-fire2 joy-fire3 del",
    ];
    let shared = [
        (
            6,
            0,
            "joy2-up joy2-down joy2-left joy2-right joy2-fire joy2-fire2 joy2-fire3",
        ),
        (9, 4, "mouse-left mouse-right mouse-middle"),
    ];
    let mut count = 0;
    for (line, first, names) in lines
        .into_iter()
        .enumerate()
        .map(|(line, names)| (line, 0, names))
        .chain(shared)
    {
        for (bit, name) in (first..).zip(names.split(' ')) {
            let mut expected = [0; 10];
            expected[line] = 1 << bit;
            assert_eq!(
                matrix(Model::Cpc464, &[name.parse().unwrap()]),
                expected,
                "{name}"
            );
            count += 1;
        }
    }
    assert_eq!(count, Key::ALL.len());
}

#[test]
fn three_corners_of_a_rectangle_press_the_fourth() {
    let keys = [Key::JoyUp, Key::JoyFire, Key::Joy2Up];
    assert_eq!(
        matrix(Model::Cpc464, &keys),
        [0, 0, 0, 0, 0, 0, 0x11, 0, 0, 0x11]
    );
    assert_eq!(
        matrix(Config::default().ghosting(false), &keys),
        [0, 0, 0, 0, 0, 0, 0x01, 0, 0, 0x11]
    );
    // A chain of lines: 0 and 9 by bit 0, 9 and 4 by bit 1, 4 and 1 by bit 2.
    let chain = [
        Key::Up,
        Key::JoyUp,
        Key::JoyDown,
        Key::Digit9,
        Key::O,
        Key::F7,
    ];
    assert_eq!(
        matrix(Model::Cpc464, &chain),
        [7, 7, 0, 0, 7, 0, 0, 0, 0, 7]
    );
}

#[test]
fn no_mix_of_qaop_and_space_makes_a_ghost_of_one_of_them() {
    let five = [Key::Q, Key::A, Key::O, Key::P, Key::Space];
    for mix in 0..32 {
        let held: Vec<_> = (0..5)
            .filter(|n| mix >> n & 1 != 0)
            .map(|n| five[n])
            .collect();
        let lines = matrix(Model::Cpc464, &held);
        let seen: Vec<_> = five
            .into_iter()
            .filter(|key| lines[usize::from(key.place().0)] >> key.place().1 & 1 != 0)
            .collect();
        assert_eq!(seen, held);
    }
}

#[test]
fn keys_that_share_a_switch_both_hold_it() {
    let mut cpc = load("scan 6\n print\n exit");
    cpc.hold(Key::G)
        .hold(Key::Joy2Fire)
        .release(Key::G)
        .run_to_exit()
        .unwrap();
    assert_eq!(cpc.output(), [!0x10]);
}

#[test]
fn the_keyboard_stops_if_the_sound_chips_port_is_an_output() {
    assert_eq!(
        printed(
            Model::Cpc464,
            "scan 5\n print\n psg 7, &7F\n scan 5\n print"
        ),
        [0xFF, 0]
    );
}

#[test]
fn the_ppi_sets_single_bits_and_clears_its_ports_with_a_mode() {
    let read_c = "ld b,&F6\n in a,(c)\n print";
    let source = format!(
        "send &F6, 1\n send &F7, 3 * 2 + 1\n {read_c}\n send &F7, 0\n {read_c}\n send &F7, &82\n {read_c}"
    );
    assert_eq!(printed(Model::Cpc464, &source), [9, 8, 0]);
}

/// Prints the joystick's line at the start of each frame.
fn joystick_reader() -> Cpc {
    load("frame: scan 9\n cpl\n print\n vsync\n jp frame")
}

#[test]
fn a_script_acts_at_the_start_of_its_frames() {
    let mut cpc = joystick_reader();
    cpc.play(&Script::parse("0 +joy-up\n2 -joy-up +joy-fire\n3 -joy-fire").unwrap())
        .run_frames(5)
        .unwrap();
    assert_eq!(cpc.output(), [1, 1, 0x10, 0, 0]);
}

#[test]
fn a_tap_is_three_frames_down_and_three_up() {
    let mut cpc = joystick_reader();
    cpc.tap(Key::JoyLeft).unwrap();
    cpc.hold(Key::JoyUp)
        .hold(Key::Del)
        .release_all()
        .run_frames(1)
        .unwrap();
    assert_eq!(cpc.output(), [4, 4, 4, 0, 0, 0, 0]);
}

#[test]
fn the_mouse_gives_one_pulse_for_each_step() {
    let mut cpc = joystick_reader();
    cpc.play(&Script::parse("1 mouse=3,-1\n5 mouse=-1,1 +mouse-right").unwrap())
        .run_frames(7)
        .unwrap();
    assert_eq!(cpc.output(), [0, 8 | 1, 8, 8, 0, 0x20 | 4 | 2, 0x20]);
}

#[test]
fn the_mouse_steps_only_when_its_line_is_selected_anew() {
    let open = "send &F4, 14\n send &F6, &C0\n send &F6, 0\n send &F7, &92";
    let read = "send &F6, &49\n ld b,&F4\n in a,(c)\n cpl\n print";
    let mut cpc = load(&format!(
        "{open}\n {read}\n {read}\n send &F6, &48\n {read}\n exit"
    ));
    cpc.move_mouse(1, 0).run_to_exit().unwrap();
    assert_eq!(cpc.output(), [8, 8, 0]);
}

#[test]
fn a_recording_replays_the_run_even_on_a_keyboard_with_ghosts() {
    let mut played = joystick_reader();
    played
        .apply(Change::Ghosting(false))
        .hold(Key::Up)
        .record_input();
    played
        .play(&Script::parse("2 +right +joy-up").unwrap())
        .run_frames(3)
        .unwrap();
    played.move_mouse(2, 0).tap(Key::JoyFire).unwrap();
    let text = played.recorded_input().unwrap().to_string();
    assert_eq!(
        text,
        "0 ghosting=off +up\n2 +right +joy-up\n3 mouse=2,0 +joy-fire\n6 -joy-fire\n"
    );

    let mut replayed = joystick_reader();
    replayed
        .play(&Script::parse(&text).unwrap())
        .run_frames(9)
        .unwrap();
    assert_eq!(replayed.output(), played.output());
    assert_eq!(played.output()[2], 1);
}
