//! Reading and writing input scripts.

use fastrand::Rng;
use rustrad_harness::Change::{MoveMouse, Press, Release};
use rustrad_harness::{Key, Script};

use crate::support::assert_says;

const CLEAN: &str =
    "# Start the game\n50 +space\n52 -space\n\n60 +joy-up +joy-fire  # climb\n61 mouse=4,-2\n";

#[test]
fn a_script_is_a_list_of_changes() {
    let expected = [
        (50, Press(Key::Space)),
        (52, Release(Key::Space)),
        (60, Press(Key::JoyUp)),
        (60, Press(Key::JoyFire)),
        (61, MoveMouse(4, -2)),
    ];
    assert_eq!(Script::parse(CLEAN).unwrap().changes(), expected);
    assert_eq!(Script::parse("").unwrap(), Script::new());
}

#[test]
fn files_as_people_keep_them_read_the_same() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{CLEAN}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let texts = [
        format!("\u{FEFF}{CLEAN}"),
        CLEAN.replace('\n', "\r\n") + "\x1A",
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(' ', "\t").replace('\n', " \t\n  "),
        CLEAN.replace(' ', "\u{A0}"),
        CLEAN.to_uppercase().replace("JOY-", "Joy_"),
        CLEAN.trim_end().replace("50", "0050").replace("  # ", "#"),
        CLEAN.lines().rev().collect::<Vec<_>>().join("\n"),
    ];
    let others = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [b"# caf\xE9\n", CLEAN.as_bytes()].concat(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my keys.txt");
    for bytes in texts.map(String::into_bytes).into_iter().chain(others) {
        std::fs::write(&path, &bytes).unwrap();
        assert_eq!(
            Script::load(&path).unwrap(),
            Script::parse(CLEAN).unwrap(),
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_line_is_named_with_its_cause_and_cure() {
    let cases = [
        ("+space", "`+space` is not a frame number"),
        ("-5 +space", "`-5` is not a frame number"),
        ("1.5 +space", "a line looks like `50 +space"),
        ("99999999999999999999999 +a", "the last is 4294967295"),
        ("5", "frame 5 has no change"),
        ("5 space", "write `+key` to press"),
        ("5 + space", "as in `+space`"),
        ("5 +spcae", "no key `spcae`: did you mean `space`?"),
        ("5 +fire", "did you mean `joy-fire`?"),
        ("5 +ééé", "the keys are a to z, 0 to 9, f0 to f9, up, right"),
        ("5 –space", "`–space` is not a change"),
        ("5 mouse=1", "as in `mouse=4,-2`"),
        ("5 mouse=40000,0", "within ±32767"),
    ];
    for (line, expected) in cases {
        assert_says(
            Script::parse(&format!("1 +a\r\n\r\n{line}")).unwrap_err(),
            &["line 3: ", expected],
        );
    }
}

#[test]
fn a_file_is_named_in_its_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.txt");
    assert_says(Script::load(&path).unwrap_err(), &["keys.txt: "]);
    assert_says(
        Script::load(folder.path()).unwrap_err(),
        &[&folder.path().display().to_string()],
    );

    std::fs::write(
        &path,
        [b"1 +a\n2 +\x1B[2J".as_slice(), &[b'x'; 100_000]].concat(),
    )
    .unwrap();
    let error = Script::load(&path).unwrap_err().to_string();
    assert_says(&error, &["keys.txt:2: "]);
    assert!(error.len() < 1000 && !error.contains('\x1B'), "{error}");

    std::fs::File::create(&path)
        .unwrap()
        .set_len(Script::LARGEST_FILE + 1)
        .unwrap();
    assert_says(Script::load(&path).unwrap_err(), &["too large"]);
}

#[test]
fn any_script_survives_being_written_and_read() {
    let (mut random, mut script) = (Rng::with_seed(3), Script::new());
    for key in Key::ALL {
        script
            .push(random.usize(..50) as u64, Press(*key))
            .push(random.usize(..50) as u64, Release(*key));
        script.push(
            random.usize(..50) as u64,
            MoveMouse(random.u8(..).cast_signed().into(), i16::MIN),
        );
    }
    assert_eq!(Script::parse(&script.to_string()).unwrap(), script);
}
