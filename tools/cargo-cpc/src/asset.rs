//! `cargo cpc asset`

use crate::{files, report::Report};
use anyhow::Result;
use rustrad_assets::Mode;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A PNG or Aseprite picture, or a Tiled map or tile set
    file: PathBuf,
    /// The screen mode: 0 has 16 pens, 1 has 4, and 2 has 2
    #[arg(long, value_name = "0|1|2", default_value = "0", value_parser = parse_mode)]
    mode: Mode,
    /// Save it in the CPC's colours, one image pixel for each CPC pixel
    #[arg(long, value_name = "FILE.png")]
    preview: Option<PathBuf>,
}

fn parse_mode(text: &str) -> Result<Mode, &'static str> {
    text.parse()
        .ok()
        .and_then(Mode::new)
        .ok_or("choose 0, 1 or 2")
}

pub fn asset(args: &Args) -> Result<Report> {
    let asset = rustrad_assets::inspect(&args.file, args.mode)?;
    if let Some(path) = &args.preview {
        files::write_all(&[(path.clone(), asset.preview_png())])?;
    }
    let (width, height, pens) = (asset.width, asset.height, asset.pens);
    let text = format!(
        "{}: {width}x{height} in mode {}, {pens} pens, {} bytes\n{}\n",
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
