use super::*;

fn tune(text: &str) -> Song {
    Song::parse("x.tune", text.as_bytes()).unwrap()
}

pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    Song::parse(name, bytes.as_ref())
        .and_then(|song| song.pack())
        .unwrap_err()
        .to_string()
}

/// One channel's volume and period in each frame.
pub fn channel(song: &Song, index: usize) -> Vec<(u8, u16)> {
    let voices = song.frames().iter().map(|frame| frame.voices[index]);
    voices
        .map(|voice| (voice.volume, voice.tone.unwrap_or(0)))
        .collect()
}

#[test]
fn notes_phrases_and_instruments_sound_as_written() {
    let song = tune(
        "speed 2 # two frames a step
        instrument bell volume 15 | 9 8 arpeggio 12 0 pitch 0 0 0 -3
        instrument hat volume 7 0 tone 0 noise 3
        phrase up a4 | Bb4
        A up-12*2
        B @bell a3 . - c#0
        loop
        A a4+12
        C @hat c4",
    );
    let [a3, b_flat3] = [(15, 284), (15, 268)];
    assert_eq!(
        channel(&song, 0)[..9],
        [a3, a3, b_flat3, b_flat3, a3, a3, b_flat3, b_flat3, (15, 71)]
    );
    assert_eq!(
        channel(&song, 1),
        [
            (15, 142),
            (9, 284),
            (8, 284),
            (9, 287),
            (0, 0),
            (0, 0),
            (15, 1804),
            (9, 3608),
            (0, 0),
            (0, 0)
        ]
    );
    assert_eq!(channel(&song, 2)[7..], [(0, 0), (7, 0), (0, 0)]);
    assert_eq!(
        [8, 9].map(|frame| song.frames()[frame].noise),
        [Some(3), None]
    );
    assert_eq!(song.loop_frame(), Some(8));
}

#[test]
fn a_file_as_people_keep_it_gives_the_same_song() {
    let clean = tune("speed 3\nA c4 d4\n");
    assert_eq!(
        tune("\u{FEFF}speed\t3  \r\n\r\n  a\tC4 D4 \r\n").frames(),
        clean.frames()
    );
    assert_eq!(tune("speed 3 # slow\rA c4 d4\r").frames(), clean.frames());
}

#[test]
fn mistakes_in_a_tune_are_explained() {
    for (text, expected) in [
        ("", "x.tune: the song is empty"),
        ("\n\nD c4", "x.tune: line 3: a line is"),
        ("A h4", "`h4` is not a note"),
        ("A é*2", "`é` is not a note"),
        ("A c9", "outside c0 to b8"),
        ("A c4*0", "a count is a whole number"),
        ("A c4+x", "a transposition is"),
        ("A @flute", "no instrument `flute`"),
        ("speed 0", "from 1 to 255, not `0`"),
        (
            "instrument x volume 16",
            "a value of `volume` is a whole number from 0 to 15",
        ),
        ("instrument x volume 1 |", "must end with a number"),
        ("instrument x volume | 1 | 2", "two `|`"),
        ("instrument x 5", "has no `5`"),
        ("instrument x\ninstrument x", "already an instrument"),
        ("phrase a1 c4", "cannot be a name"),
        ("phrase p p", "or a phrase from above"),
        ("phrase p c4\nphrase p d4", "already a phrase"),
        ("A c4 c4\nB c4", "at the end: channel B is 1 steps"),
        ("A c4\nB c4 c4\nloop", "line 3: channel A is"),
        ("loop\nloop", "second `loop`"),
        ("A c4\nloop", "no notes after `loop`"),
        ("A c4*6000", "ten minutes"),
        ("phrase p c4*30000\nphrase q p*30000", "over 500000 steps"),
    ] {
        let message = refusal("x.tune", text);
        assert!(message.contains(expected), "{text:?}: {message}");
    }
    assert!(refusal("x.tune", b"a C4\na \xFF").contains("line 2"));
    assert!(refusal("x.mp3", "").contains("must end in .tune"));
}

const FRAMES: [[u8; 16]; 2] = [
    [
        0x1C, 1, 0, 0, 5, 0, 9, 0x1E, 15, 3, 16, 0x00, 0x20, 10, 0, 0,
    ],
    [
        0x1E, 1, 0, 0, 5, 0, 9, 0x3E, 14, 0, 16, 0x02, 0x20, 0xFF, 0, 0,
    ],
];

fn ym6(frames: &[[u8; 16]], is_interleaved: bool, rate: u8) -> Vec<u8> {
    let mut file = b"YM6!LeOnArD!".to_vec();
    file.extend((frames.len() as u32).to_be_bytes());
    file.extend([0, 0, 0, is_interleaved.into(), 0, 0]);
    file.extend(2_000_000u32.to_be_bytes());
    file.extend([0, rate, 0, 0, 0, 1, 0, 0]);
    file.extend(b"title\0\0\0");
    match is_interleaved {
        true => file.extend((0..16).flat_map(|register| frames.iter().map(move |it| it[register]))),
        false => file.extend(frames.concat()),
    }
    file
}

fn assert_is_the_dump(song: Song) {
    assert_eq!(channel(&song, 0), [(15, 142), (14, 143)]);
    assert_eq!(channel(&song, 2), [(16, 0), (16, 0)]);
    let rest = |frame: &SongFrame| (frame.noise, frame.envelope_period, frame.envelope_shape);
    assert_eq!(
        Vec::from_iter(song.frames().iter().map(rest)),
        [(Some(5), 0x1000, Some(10)), (None, 0x1001, None)]
    );
    assert_eq!(song.loop_frame(), Some(1));
}

#[test]
fn each_kind_of_ym_dump_is_retuned_for_the_cpc() {
    let mut ym3 = b"YM3b".to_vec();
    ym3.extend((0..14).flat_map(|register| FRAMES.map(|frame| frame[register])));
    ym3.extend(1u32.to_le_bytes());
    for file in [ym6(&FRAMES, true, 50), ym6(&FRAMES, false, 50), ym3] {
        assert_is_the_dump(Song::parse("X.YM", &file).unwrap());
    }
}

#[test]
fn ym_files_that_cannot_be_played_are_refused() {
    let file = ym6(&FRAMES, true, 50);
    for length in 0..file.len() {
        let message = refusal("x.ym", &file[..length]);
        assert!(
            message.contains(if length < 4 {
                "not a YM3"
            } else {
                "ends too soon"
            }),
            "{message}"
        );
    }
    assert!(refusal("x.ym", ym6(&FRAMES, true, 0)).contains("plays at 0 Hz"));
    let mut with_drum = FRAMES;
    with_drum[1][3] = 0x10;
    // With its timer stopped, an effect is silent.
    assert_is_the_dump(Song::parse("x.ym", &ym6(&with_drum, true, 50)).unwrap());
    (with_drum[1][8], with_drum[1][15]) = (0x2E, 100);
    assert!(refusal("x.ym", ym6(&with_drum, true, 50)).contains("frame 1 has a sample"));
}

#[test]
fn what_repeats_costs_almost_nothing() {
    let size = |bars: usize| {
        let text = format!(
            "instrument x volume 15 14 12 9 arpeggio | 0 4 7\nphrase p @x c4 e4 . g4\nloop\nA p*{bars}"
        );
        tune(&text).pack().unwrap().len()
    };
    assert!(size(250) < size(1) + 250, "{} and {}", size(1), size(250));
}

#[test]
fn an_instrument_of_a_tune_is_an_effect() {
    let text = b"instrument zap volume 15 13 11 9 0 pitch 0 -5 -10 -15
        instrument siren volume 3 | 9 pitch | 0 0 4";
    let effect = |name: &str, note| Effect::parse("x.tune", text, &Choice::Name(name.into()), note);
    let step = |frames, volume, fade, period, slide| EffectStep {
        frames,
        volume,
        fade,
        tone: Some(period),
        slide,
        ..EffectStep::default()
    };
    let zap = effect("zap", Some("a4")).unwrap();
    assert_eq!(
        (zap.steps, zap.looped),
        (vec![step(4, 15, -2, 142, 5)], vec![])
    );
    let siren = effect("siren", Some("A-3")).unwrap();
    assert_eq!(siren.steps, [step(1, 3, 0, 284, 0)]);
    assert_eq!(
        siren.looped,
        [step(2, 9, 0, 284, -4), step(1, 9, 0, 284, 0)]
    );
    for (name, note, expected) in [
        ("zap", None, "give the instrument a note"),
        ("zap", Some("h4"), "\"h4\" is not a note"),
        ("zip", None, "choose from 1 \"zap\", 2 \"siren\""),
    ] {
        let message = effect(name, note).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[cfg(feature = "trackers")]
mod lha {
    use super::*;

    #[test]
    fn a_ym_dump_is_taken_out_of_its_archive_and_checked() {
        let dump = ym6(&FRAMES, true, 50);
        let crc = dump.iter().fold(0u16, |crc, &byte| {
            (0..8).fold(crc ^ u16::from(byte), |crc, _| {
                (crc >> 1) ^ ((crc & 1) * 0xA001)
            })
        });
        let size = (dump.len() as u32).to_le_bytes();
        let header = [
            &b"-lh0-"[..],
            &size,
            &size,
            &[0, 0, 0x21, 0, 0x20, 0, 1, b'X'],
            &crc.to_le_bytes(),
        ]
        .concat();
        let sum = header.iter().fold(0u8, |sum, &byte| sum.wrapping_add(byte));
        let mut archive = [&[header.len() as u8, sum][..], &header, &dump].concat();
        assert_is_the_dump(Song::parse("x.ym", &archive).unwrap());
        *archive.last_mut().unwrap() ^= 1;
        assert!(refusal("x.ym", archive).contains("damaged"));
    }
}
