//! `cargo cpc asset`

use crate::{
    files,
    report::{self, Report},
};
use anyhow::Result;
use rustrad_assets::{Mode, Options};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A PNG or Aseprite picture, a Tiled map or tile set, a palette file, or a song
    file: PathBuf,
    /// The screen mode: 0 has 16 pens, 1 has 4, and 2 has 2
    #[arg(long, value_name = "0|1|2", default_value = "0", value_parser = parse_mode)]
    mode: Mode,
    /// Use the palette of this file [default: its own]
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Each CPC pixel is drawn as two, side by side [default: only in a whole screen that must be]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    doubled: Option<bool>,
    /// Save it in the CPC's colours, one image pixel for each CPC pixel
    #[arg(long, value_name = "FILE.png")]
    preview: Option<PathBuf>,
    /// Of a song, the subsong with this number or title
    #[arg(long, value_name = "N|TITLE")]
    subsong: Option<String>,
}

fn parse_mode(text: &str) -> Result<Mode, &'static str> {
    text.parse()
        .ok()
        .and_then(Mode::new)
        .ok_or("choose 0, 1 or 2")
}

pub fn asset(args: &Args) -> Result<Report> {
    if args.subsong.is_some() || rustrad_assets::Song::is_named(&args.file) {
        anyhow::ensure!(
            args.preview.is_none(),
            "a song has no picture; leave out --preview"
        );
        return crate::song::describe(&args.file, args.subsong.as_deref());
    }
    let options = Options {
        mode: args.mode,
        palette: args.palette.clone(),
        doubled: args.doubled,
    };
    let asset = rustrad_assets::inspect(&args.file, options)?;
    files::note_inputs(&asset.files);
    report::warn(&asset.warnings);
    if let Some(path) = &args.preview {
        files::write_all(&[(path.clone(), asset.preview_png())])?;
    }
    let (width, height, pens) = (asset.width, asset.height, asset.pens);
    let text = format!(
        "{}: {width}x{height} in mode {}, {pens} pens, {} bytes\nits palette, from pen 0: {}\n",
        args.file.display(),
        args.mode.number(),
        asset.bytes,
        asset.palette.to_string().trim_end(),
    );
    Ok(Report::new(
        json!({ "width": width, "height": height, "pens": pens }),
        text,
    ))
}
