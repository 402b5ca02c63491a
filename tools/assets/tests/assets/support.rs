//! Makes the pictures that the tests read.

use std::path::{Path, PathBuf};

use png::{BitDepth, ColorType, Encoder};
use rustrad_assets::{Mode, Palette, Picture};

pub const CLEAR: u32 = 0x0100_0000;

/// An empty folder for one test.
pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("assets")
        .join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Whether a program is installed. In CI it must be.
pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(name).is_file());
    if !found {
        assert!(
            std::env::var_os("CI").is_none(),
            "CI must have `{name}` installed"
        );
        eprintln!("skipped: `{name}` is not installed");
    }
    found
}

/// A true-colour PNG file of pixels that are `0xRRGGBB` or [`CLEAR`].
pub fn rgba_file(width: usize, pixels: &[u32]) -> Vec<u8> {
    let rgba = |&pixel: &u32| (pixel << 8 | if pixel == CLEAR { 0 } else { 0xFF }).to_be_bytes();
    let data: Vec<u8> = pixels.iter().flat_map(rgba).collect();
    encode(width, pixels.len() / width, &data, |encoder| {
        encoder.set_color(ColorType::Rgba)
    })
}

/// An indexed PNG file of one row.
pub fn indexed_file(table: &[u32], indices: &[u8]) -> Vec<u8> {
    encode(indices.len(), 1, indices, |encoder| {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(
            table
                .iter()
                .flat_map(|entry| entry.to_be_bytes().into_iter().skip(1))
                .collect::<Vec<u8>>(),
        );
        encoder.set_trns(
            table
                .iter()
                .map(|&entry| if entry == CLEAR { 0 } else { 0xFF })
                .collect::<Vec<u8>>(),
        );
    })
}

fn encode(
    width: usize,
    height: usize,
    data: &[u8],
    set_up: impl FnOnce(&mut Encoder<'_, &mut Vec<u8>>),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_depth(BitDepth::Eight);
    set_up(&mut encoder);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    file
}

pub fn picture(file: &[u8]) -> Picture {
    Picture::decode("art.png", file).unwrap()
}

pub fn numbers(palette: &Palette) -> Vec<u8> {
    palette
        .colours()
        .iter()
        .map(|colour| colour.number())
        .collect()
}

/// Each pixel's firmware colour, by way of the picture's own mode 0 palette.
pub fn colours(picture: &Picture) -> Vec<Option<u8>> {
    let palette = picture.palette(Mode::Zero).unwrap();
    let colour = |pen: u8| palette.colours()[usize::from(pen)].number();
    pens(picture, &palette)
        .into_iter()
        .map(|pen| pen.map(colour))
        .collect()
}

pub fn pens(picture: &Picture, palette: &Palette) -> Vec<Option<u8>> {
    let bitmap = picture.to_bitmap(palette).unwrap();
    let width = bitmap.width();
    (0..width * bitmap.height())
        .map(|at| bitmap.pixel(at % width, at / width))
        .collect()
}
