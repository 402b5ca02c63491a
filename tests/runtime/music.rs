//! The music player, against the register dump that each song was packed from.

use fastrand::Rng;
use rustrad::debug::MARK_NOPS;
use rustrad_assets::{Choice, Song, SongFrame};
use rustrad_harness::{Cpc, Result};

use crate::effects::{BANG, BANGING, STOP, SWEEP, SWEEPING, sound};
use crate::{Case, boot};

const STOP_MUSIC: u8 = 0x04;
const PLAY_MUSIC: u8 = 0x08;
const PAUSE_MUSIC: u8 = 0x0C;
const RESUME_MUSIC: u8 = 0x8C;
/// With `PLAY_MUSIC` or `BANG`, the song or the effect that the program has from an Arkos file.
const ARKOS: u8 = 0x80;
const ARKOS_SONGS: &str = "tools/assets/src/music/arkos/songs/two.aks";
const LANTERNS: &str = "examples/sound/lanterns.tune";

fn loaded(song: &Song) -> Result<Cpc> {
    let mut cpc = boot(Case::Effects)?;
    cpc.write_bytes(0x4000, &song.pack().unwrap())?;
    cpc.set_picture(false).watch_psg().run_frames(3)?;
    Ok(cpc)
}

/// Gives a command, and returns what can be heard in the next frame.
fn listen(cpc: &mut Cpc, command: u8) -> Result<SongFrame> {
    cpc.write("COMMAND", command)?;
    cpc.run_frames(1)?;
    let shape = cpc
        .take_psg_writes()
        .iter()
        .rfind(|it| it.register == 13)
        .map(|it| it.value);
    Ok(SongFrame::from_registers(
        *cpc.psg_registers().first_chunk().unwrap(),
        shape,
    ))
}

/// Once through, and then round the loop for ever.
fn performance(song: &Song) -> impl Iterator<Item = SongFrame> {
    let looped = &song.frames()[song.loop_frame().unwrap()..];
    song.frames().iter().chain(looped.iter().cycle()).copied()
}

/// Gives the NOPs of the worst frame.
fn assert_plays(song: &Song, frames: usize) -> Result<u64> {
    let mut cpc = loaded(song)?;
    for (frame, expected) in performance(song).take(frames).enumerate() {
        let command = if frame == 0 { PLAY_MUSIC } else { 0 };
        assert_eq!(listen(&mut cpc, command)?, expected, "frame {frame}");
    }
    Ok(worst_tick(&cpc))
}

fn worst_tick(cpc: &Cpc) -> u64 {
    let ticks = cpc.marks().windows(2).filter(|pair| pair[0].id == 0);
    ticks
        .map(|pair| pair[1].nops - pair[0].nops - u64::from(MARK_NOPS))
        .max()
        .unwrap()
}

/// The tones and volumes of `song`, as a YM dump for another rate.
fn at_rate(song: &Song, hertz: u16) -> Song {
    let mut file = b"YM5!LeOnArD!".to_vec();
    file.extend((song.frames().len() as u32).to_be_bytes());
    file.extend([0; 6]);
    file.extend(1_000_000u32.to_be_bytes());
    file.extend(hertz.to_be_bytes());
    file.extend([0; 9]);
    for SongFrame { voices, .. } in song.frames() {
        file.extend(
            voices
                .iter()
                .flat_map(|it| it.tone.unwrap_or(0).to_le_bytes()),
        );
        file.extend([0, 0x38]);
        file.extend(voices.map(|it| it.volume));
        file.extend([0, 0, 0xFF, 0, 0]);
    }
    Song::parse("x.ym", &file).unwrap()
}

/// A YM dump in which each register wanders, leaps, rests and repeats its own past.
fn random_song(random: &mut Rng, frames: usize) -> Song {
    let mut file = b"YM3b".to_vec();
    for register in 0..14 {
        let mut values = vec![random.u8(..)];
        while values.len() < frames {
            let (last, length) = (values[values.len() - 1], 1 + usize::from(random.u8(..90)));
            match random.u8(..8) {
                _ if register == 12 => {
                    values.extend([[0, 0xC0, 0xFF][values.len() / 200 % 3]; 200])
                }
                0 => values.extend(vec![if register == 13 { 0xFF } else { last }; length]),
                1 => values.push(last.wrapping_add(random.u8(..120)).wrapping_sub(60)),
                2 => values.push(if register == 11 {
                    4 * random.u8(..20)
                } else {
                    random.u8(..)
                }),
                _ => {
                    let back = 1 + usize::from(random.u16(..)) % values.len();
                    (0..length).for_each(|_| values.push(values[values.len() - back]));
                }
            }
        }
        file.extend(&values[..frames]);
    }
    file.extend((u32::from(random.u16(..)) % frames as u32).to_le_bytes());
    Song::parse("random.ym", &file).unwrap()
}

#[test]
fn every_frame_of_a_tune_equals_its_source_through_the_loop() -> Result<()> {
    let song = Song::load(LANTERNS).unwrap();
    let (seconds, bytes) = (song.frames().len() / 50, song.pack().unwrap().len());
    assert!(
        seconds >= 120 && bytes < 5000,
        "{seconds} s in {bytes} bytes"
    );
    let worst = assert_plays(&song, song.frames().len() + 300)?;
    assert!(worst <= 1000, "{worst} NOPs");
    Ok(())
}

#[test]
fn a_frame_at_another_rate_takes_no_longer() -> Result<()> {
    let song = at_rate(&Song::load(LANTERNS).unwrap(), 300);
    let mut cpc = loaded(&song)?;
    listen(&mut cpc, PLAY_MUSIC)?;
    cpc.run_frames(1200)?;
    let worst = worst_tick(&cpc);
    assert!((500..=1000).contains(&worst), "{worst} NOPs");
    Ok(())
}

#[test]
fn random_dumps_play_back_exactly() -> Result<()> {
    let mut random = Rng::with_seed(4);
    for frames in [1, 2, 70, 300, 700, 1500] {
        assert_plays(&random_song(&mut random, frames), 2 * frames + 5)?;
    }
    Ok(())
}

#[test]
fn effects_borrow_a_channel_and_the_song_has_it_back() -> Result<()> {
    let song = Song::load(LANTERNS).unwrap();
    let mut cpc = loaded(&song)?;
    let mut effect = Vec::new();
    for (frame, expected) in performance(&song).take(600).enumerate() {
        let channel = frame / 13 % 3;
        let mut command = if frame == 0 { PLAY_MUSIC } else { 0 };
        if frame % 13 == 0 {
            let (kind, sounds) = [(SWEEP, &SWEEPING[..]), (BANG, &[BANGING; 3])][frame % 2];
            command |= kind | channel as u8;
            effect = sounds.iter().rev().collect();
        }
        let mut heard = listen(&mut cpc, command)?;
        if let Some(&borrowed) = effect.pop() {
            assert_eq!(sound(&cpc, channel), borrowed, "frame {frame}");
            heard.voices[channel] = expected.voices[channel];
            let others_have_noise = (0..3).any(|it| it != channel && expected.voices[it].noise);
            if borrowed.2.is_some() || !others_have_noise {
                heard.noise = expected.noise;
            }
        }
        assert_eq!(heard, expected, "frame {frame}");
    }
    Ok(())
}

#[test]
fn a_paused_song_is_silent_and_goes_on_where_it_was_whatever_effects_have_done() -> Result<()> {
    let mut random = Rng::with_seed(9);
    for song in [Song::load(LANTERNS).unwrap(), random_song(&mut random, 300)] {
        let mut cpc = loaded(&song)?;
        let (mut frames, mut command) = (performance(&song), PLAY_MUSIC);
        // The frames for which an effect still has its channel.
        let (mut busy, mut channel) = (0_usize, 0);
        for round in 0..40 {
            for expected in frames.by_ref().take(1 + usize::from(random.u8(..12))) {
                let heard = listen(&mut cpc, std::mem::take(&mut command))?;
                for voice in (0..3).filter(|&voice| busy == 0 || voice != channel) {
                    assert_eq!(heard.voices[voice], expected.voices[voice], "round {round}");
                }
                if busy == 0 {
                    assert_eq!(heard.noise, expected.noise, "round {round}");
                    if expected.voices.iter().any(|it| it.volume == 16) {
                        assert_eq!(heard.envelope_period, expected.envelope_period);
                    }
                } else {
                    assert_eq!(sound(&cpc, channel), SWEEPING[SWEEPING.len() - busy]);
                }
                busy = busy.saturating_sub(1);
            }
            if busy == 0 {
                (busy, channel) = (SWEEPING.len(), round % 3);
                command = SWEEP | channel as u8;
            }
            for _ in 0..1 + random.u8(..12) {
                listen(&mut cpc, PAUSE_MUSIC | std::mem::take(&mut command))?;
                for voice in (0..3).filter(|&voice| busy == 0 || voice != channel) {
                    assert_eq!(cpc.psg_registers()[8 + voice], 0, "round {round}");
                }
                assert_eq!(cpc.output().last().unwrap() & 2, 2, "it counts as playing");
                busy = busy.saturating_sub(1);
            }
            command = RESUME_MUSIC;
        }
        for command in [STOP | channel as u8, STOP_MUSIC, RESUME_MUSIC, 0] {
            assert_eq!(
                listen(&mut cpc, command)?.voices,
                SongFrame::default().voices
            );
        }
    }
    Ok(())
}

fn arkos(title: &str) -> Song {
    Song::load_subsong(ARKOS_SONGS, &Choice::Name(title.to_owned())).unwrap()
}

#[test]
fn an_arkos_instrument_loops_with_the_envelope_and_the_song_has_that_back() -> Result<()> {
    let (song, links) = (arkos("retrig"), arkos("links"));
    let mut cpc = loaded(&song)?;
    let mut effect = links.frames().iter();
    for (frame, mut expected) in performance(&song).take(20).enumerate() {
        let command = match frame {
            0 => ARKOS | PLAY_MUSIC,
            3 => ARKOS | BANG | 1,
            13 => STOP | 1,
            _ => 0,
        };
        if (3..13).contains(&frame) {
            let effect = effect.next().unwrap();
            expected.voices[1] = effect.voices[0];
            expected.envelope_period = effect.envelope_period;
            expected.envelope_shape = effect.envelope_shape;
        } else if frame == 13 {
            expected.envelope_shape = Some(14);
        }
        assert_eq!(listen(&mut cpc, command)?, expected, "frame {frame}");
    }
    Ok(())
}

#[test]
fn a_song_plays_at_its_own_rate_and_effects_at_theirs() -> Result<()> {
    let text = std::fs::read_to_string(ARKOS_SONGS).unwrap();
    for hertz in [12.5, 25.0, 60.0, 100.0, 200.0, 300.0] {
        let text = text.replace("Frequency>50<", &format!("Frequency>{hertz}<"));
        let arpeggio = Choice::Name("arpeggio4Notes".to_owned());
        let song = Song::parse_subsong("x.aks", text.as_bytes(), &arpeggio).unwrap();
        let mut cpc = loaded(&song)?;
        let mut writes = Vec::new();
        for frame in 0..40 {
            cpc.write(
                "COMMAND",
                if frame == 0 {
                    PLAY_MUSIC | SWEEP | 2
                } else {
                    0
                },
            )?;
            cpc.run_frames(1)?;
            writes.extend(
                cpc.take_psg_writes()
                    .into_iter()
                    .filter(|it| it.register == 0),
            );
            if let Some(&expected) = SWEEPING.get(frame) {
                assert_eq!(sound(&cpc, 2), expected, "{hertz} Hz");
            }
        }
        // Its period changes in every frame.
        assert!(writes.len() as f64 >= 0.78 * hertz, "{hertz} Hz");
        for (index, (write, frame)) in writes.iter().zip(performance(&song)).enumerate() {
            assert_eq!(Some(write.value.into()), frame.voices[0].tone);
            let due = index as f64 * 50.0 * 19_968.0 / hertz;
            let late = (write.nops - writes[0].nops) as f64 - due;
            assert!(late.abs() < 3328.0, "{hertz} Hz, frame {index}: {late}");
        }
    }
    Ok(())
}

#[test]
fn a_song_ends_stops_and_starts_again() -> Result<()> {
    let song = Song::parse("x.tune", b"speed 2\nA c4 d4\nC e4 .").unwrap();
    let mut cpc = loaded(&song)?;
    let [first, _, second, _] = song.frames().try_into().unwrap();
    let silence = SongFrame::default();
    for (command, expected) in [
        (PLAY_MUSIC, first),
        (0, first),
        (0, second),
        (0x80, second),
        (0, silence),
        (0x80, silence),
        (PLAY_MUSIC, first),
        (PLAY_MUSIC, first),
        (STOP_MUSIC, silence),
        (0, silence),
    ] {
        assert_eq!(listen(&mut cpc, command)?, expected);
    }
    assert_eq!(
        cpc.output(),
        [2, 2, 0, 2, 2, 0],
        "whether it says that it is playing"
    );
    Ok(())
}

#[test]
fn the_note_a4_is_heard_at_440_hz() -> Result<()> {
    let mut cpc = loaded(&Song::parse("x.tune", b"loop\nB a4").unwrap())?;
    listen(&mut cpc, PLAY_MUSIC)?;
    cpc.record_sound(44_100).run_frames(51)?;
    let sound = cpc.take_sound();
    let left = Vec::from_iter(
        sound
            .samples()
            .iter()
            .step_by(2)
            .take(44_100)
            .map(|&it| i64::from(it)),
    );
    let mean = left.iter().sum::<i64>() / 44_100;
    let cycles = left
        .windows(2)
        .filter(|pair| pair[0] <= mean && pair[1] > mean)
        .count();
    assert!((438..=442).contains(&cycles), "{cycles} Hz");
    Ok(())
}
