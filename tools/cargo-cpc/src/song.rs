//! `cargo cpc asset`, for a song.

use crate::report::Report;
use anyhow::Result;
use rustrad_assets::{Choice, Song};
use serde_json::{Value, json};
use std::{fmt::Write, path::Path};

pub fn describe(file: &Path, subsong: Option<&str>) -> Result<Report> {
    let subsong = subsong.map_or(Choice::FIRST, |text| match text.parse() {
        Ok(number) => Choice::Number(number),
        Err(_) => Choice::Name(text.to_owned()),
    });
    let song = Song::load_subsong(file, &subsong)?;
    let (frames, hertz, bytes) = (song.frames().len(), song.hertz(), song.pack()?.len());
    let seconds = |frames: usize| frames as f32 / hertz;
    let end = match song.loop_frame() {
        Some(frame) => format!("loops from {:.1} s", seconds(frame)),
        None => "does not loop".to_owned(),
    };
    let mut text = format!(
        "{}: {:.1} s at {hertz} Hz, {end}, {bytes} bytes\n",
        file.display(),
        seconds(frames),
    );
    let contents = Song::contents(file)?;
    let mut list = |what: &str, items: &[(usize, String)]| -> Result<Value> {
        for (number, name) in items {
            let line = rustrad_brief::message(format_args!("{what} {number:>2}  {name:?}"));
            writeln!(text, "{line}")?;
        }
        let items = items.iter();
        Ok((items.map(|(number, name)| json!({ "number": number, "name": name }))).collect())
    };
    let json = json!({
        "frames": frames,
        "hertz": hertz,
        "loop_frame": song.loop_frame(),
        "bytes": bytes,
        "subsongs": list("subsong", &contents.subsongs)?,
        "instruments": list("instrument", &contents.instruments)?,
    });
    Ok(Report::new(json, text))
}
