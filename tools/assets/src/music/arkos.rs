//! Arkos Tracker 2 and 3 songs, played by `ym2149-arkos-replayer` while its chip is watched.

use std::io::Cursor;
use std::num::NonZeroU8;
use std::panic::catch_unwind;

use quick_xml::events::Event;
use ym2149_arkos_replayer::format::{Instrument, InstrumentType, SongFormat};
use ym2149_arkos_replayer::{AksSong, ArkosPlayer, Subsong, load_aks};

use super::{CLOCK_HZ, Reading, Recording, SongFrame, check_length, check_rate, damaged, unpack};

/// Told that the song runs at its own sample rate, the replayer plays a frame for each sample.
const SAMPLE_RATE: f32 = 44_100.0;
const SHAPE: u8 = 13;
/// The tracker uses shapes 8 to 15, so when this has gone the envelope was restarted.
const NO_SHAPE: u8 = 0;

pub fn read(bytes: &[u8]) -> Reading<Recording> {
    let xml = match bytes {
        [b'P', b'K', ..] => {
            let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
            unpack(archive.by_index(0).map_err(damaged)?)?
        }
        [0x1F, 0x8B, ..] => unpack(flate2::read::GzDecoder::new(bytes))?,
        _ => bytes.to_vec(),
    };
    // The replayer indexes with the file's numbers.
    catch_unwind(|| {
        let mut song = load_aks(&xml).map_err(damaged)?;
        if song.format == SongFormat::Legacy {
            number_instruments(&mut song, &xml)?;
        }
        play(song)
    })
    .unwrap_or_else(|_| Err(damaged("its parts do not fit together")))
}

/// Puts the instruments of an Arkos Tracker 2 song at their numbers. The replayer skips samples and
/// ignores the numbers, so each later instrument would play as another.
fn number_instruments(song: &mut AksSong, xml: &[u8]) -> Reading<()> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    let mut read = std::mem::take(&mut song.instruments).into_iter();
    let mut open = Vec::new();
    let mut index = 0;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(start) => open.push(start.local_name().as_ref().to_vec()),
            Event::End(_) => drop(open.pop()),
            Event::Text(text) => {
                let [.., owner, field] = &open[..] else {
                    continue;
                };
                let text = text.unescape().map_err(damaged)?;
                match (&owner[..], &field[..]) {
                    (b"fmInstrument" | b"sampleInstrument", b"number") => {
                        let number: NonZeroU8 = text.trim().parse().map_err(damaged)?;
                        index = usize::from(number.get() - 1);
                        let count = song.instruments.len().max(index + 1);
                        song.instruments.resize_with(count, Instrument::default);
                        if owner == b"fmInstrument" {
                            song.instruments[index] = read.next().unwrap_or_default();
                        } else {
                            song.instruments[index].instrument_type = InstrumentType::Digi;
                        }
                    }
                    (b"sampleInstrument", b"title") => song.instruments[index].name = text.into(),
                    _ => {}
                }
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn play(mut song: AksSong) -> Reading<Recording> {
    song.subsongs.truncate(1);
    let Some(subsong) = song.subsongs.first() else {
        return Err("there is no song in it; save it from Arkos Tracker 2 or 3".to_owned());
    };
    if subsong.psgs.len() != 1 {
        let chips = subsong.psgs.len();
        return Err(format!(
            "the song is for {chips} sound chips; a CPC has one, with 3 channels"
        ));
    }
    check_rate(subsong.replay_frequency_hz)?;
    check_no_samples(&song, subsong)?;
    let (length, loop_frame) = measure(subsong)?;

    song.subsongs[0].replay_frequency_hz = SAMPLE_RATE;
    song.subsongs[0].psgs[0].psg_frequency = CLOCK_HZ;
    let mut player = ArkosPlayer::new(song, 0).map_err(damaged)?;
    let mut frames = Vec::new();
    for _ in 0..length {
        // This also has the next sample start a frame.
        player.play().map_err(damaged)?;
        player.generate_samples_into(&mut [0.0]);
        let chip = player
            .chip_mut(0)
            .ok_or_else(|| damaged("it has no sound chip"))?;
        let shape = Some(chip.read_register(SHAPE)).filter(|&shape| shape != NO_SHAPE);
        chip.write_register(SHAPE, NO_SHAPE);
        let registers = std::array::from_fn(|number| chip.read_register(number as u8));
        frames.push(SongFrame::from_registers(registers, shape));
    }
    Ok(Recording {
        frames,
        loop_frame: Some(loop_frame),
    })
}

fn check_no_samples(song: &AksSong, subsong: &Subsong) -> Reading<()> {
    let cells = subsong.tracks.values().flat_map(|track| &track.cells);
    let notes = cells
        .filter(|cell| cell.instrument_present)
        .map(|cell| cell.instrument);
    let events = subsong.event_tracks.values().flat_map(|track| &track.cells);
    // Arkos Tracker 2 counts from 1, which the replayer has allowed for only in the notes.
    let first = usize::from(song.format == SongFormat::Legacy);
    let events = events.map(|cell| (cell.value as usize).wrapping_sub(first));
    let used: Vec<usize> = notes.chain(events).collect();
    for (index, instrument) in song.instruments.iter().enumerate() {
        if instrument.instrument_type == InstrumentType::Digi && used.contains(&index) {
            return Err(format!(
                "the instrument {:?} is a sample, which a 50 Hz player cannot make; replace it",
                instrument.name
            ));
        }
    }
    Ok(())
}

/// The song's length in frames, and the frame where its loop starts.
fn measure(subsong: &Subsong) -> Reading<(usize, usize)> {
    let (mut length, mut loop_frame) = (0, 0);
    let mut speed = usize::from(subsong.initial_speed.max(1));
    for (index, position) in subsong.positions.iter().enumerate() {
        check_length(position.height)?;
        if index > subsong.end_position {
            continue;
        }
        if index == subsong.loop_start_position {
            loop_frame = length;
        }
        let pattern = subsong.patterns.get(position.pattern_index);
        let speeds = pattern.and_then(|it| subsong.speed_tracks.get(&it.speed_track_index));
        for line in 0..position.height.max(1) {
            if let Some(value) = speeds.and_then(|track| track.latest_value(line)) {
                speed = value.clamp(1, 255) as usize;
            }
            length += speed;
            check_length(length)?;
        }
    }
    Ok((length, loop_frame))
}
