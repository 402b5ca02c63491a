//! The sprites' frames, from the game's own list of them and from their files.

use std::io::Cursor;
use std::ops::Range;

/// A line of the list in `art.rs`, like `BAT: stamp "bat.png", 8 x 14, [0, 1 mirrored];`.
struct Entry {
    name: &'static str,
    path: &'static str,
    width: usize,
    /// Each one's place in the file, and how it is changed.
    frames: Vec<(usize, &'static str)>,
}

fn entries() -> impl Iterator<Item = Entry> {
    include_str!("../../src/art.rs").lines().filter_map(|line| {
        let (head, rest) = line.split_once("stamp \"")?;
        let (path, rest) = rest.split_once("\", ")?;
        let frames = rest.split(['[', ']']).nth(1)?.split(", ").map(|frame| {
            let (nth, way) = frame.split_once(' ').unwrap_or((frame, ""));
            (nth.parse().unwrap(), way)
        });
        Some(Entry {
            name: head.trim().split(':').next()?,
            path,
            width: rest.split(' ').next()?.parse().unwrap(),
            frames: frames.collect(),
        })
    })
}

/// The numbers of the frames that have this name.
pub fn frames(name: &str) -> Range<u16> {
    let mut first = 0;
    for entry in entries() {
        let end = first + entry.frames.len() as u16;
        if entry.name == name {
            return first..end;
        }
        first = end;
    }
    panic!("art.rs has no {name}")
}

/// A frame's width and height, and its pixels that are not black.
pub type Shape = ((i16, i16), Vec<(i16, i16)>);

/// Whether each pixel of each line is neither clear nor black.
fn sheet(path: &str) -> Vec<Vec<bool>> {
    let mut decoder = png::Decoder::new(Cursor::new(std::fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    assert_eq!(info.color_type, png::ColorType::Rgba);
    let is_lit = |pixel: &[u8]| pixel[3] != 0 && pixel[..3] != [0; 3];
    let lines = bytes.chunks(info.line_size);
    lines
        .map(|line| line.chunks(4).map(is_lit).collect())
        .collect()
}

/// That of each frame.
pub fn shapes() -> Vec<Shape> {
    let mut shapes = Vec::new();
    for entry in entries() {
        let (width, sheet) = (entry.width, sheet(entry.path));
        for (nth, way) in entry.frames {
            let pixels = (0..sheet.len()).flat_map(|y| (0..width).map(move |x| (x, y)));
            let lit = pixels.filter(|&(x, y)| sheet[y][width * nth + x]);
            let place = |(x, y): (usize, usize)| match way {
                "mirrored" => ((width - 1 - x) as i16, y as i16),
                "nudged" => (x as i16 + 1, y as i16),
                _ => (x as i16, y as i16),
            };
            shapes.push(((width as i16, sheet.len() as i16), lit.map(place).collect()));
        }
    }
    shapes
}
