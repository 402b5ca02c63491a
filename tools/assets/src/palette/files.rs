//! Reads the palette files that paint programs write.

use crate::{Colour, Rgb};

/// The extensions that mean a palette file. Adobe's `.ase` is told from Aseprite's by its signature.
pub(crate) const EXTENSIONS: [&str; 6] = ["act", "gpl", "hex", "pal", "psppalette", "txt"];
pub(crate) const SWATCHES_SIGNATURE: &[u8] = b"ASEF";

const TABLE_BYTES: usize = 3 * 256;
const ART_STUDIO_BYTES: usize = 239;
const AMSDOS_HEADER_BYTES: usize = 128;

/// The firmware's number for each of the Gate Array's 32.
const FIRMWARE_NUMBERS: [u8; 32] = [
    13, 13, 19, 25, 1, 7, 10, 16, 7, 25, 24, 26, 6, 8, 15, 17, 1, 19, 18, 20, 0, 2, 9, 11, 4, 22,
    21, 23, 3, 5, 12, 14,
];

type Parsed<T> = Result<T, String>;

/// The colours in the file's order, without the padding that fills a table of fixed size.
pub(crate) fn parse(bytes: &[u8]) -> Parsed<Vec<Rgb>> {
    let text = &*crate::file::text(bytes);
    let damaged = || "this palette is cut short or damaged; export it again".to_owned();
    let mut colours = if bytes.starts_with(b"RIFF") {
        riff(bytes).ok_or_else(damaged)?
    } else if bytes.starts_with(SWATCHES_SIGNATURE) {
        swatches(bytes)
            .ok_or("these swatches are damaged or not RGB; export the palette as .gpl")?
    } else if let Some(colours) = art_studio(bytes) {
        colours
    } else if text.trim_start().starts_with("GIMP Palette") {
        gimp(text)?
    } else if text.trim_start().starts_with("JASC-PAL") {
        jasc(text)?
    } else {
        hexadecimal(text).or_else(|cause| table(bytes).ok_or(cause))?
    };
    let pens = crate::Mode::Zero.pens();
    let rest = colours.get(pens..).unwrap_or_default();
    if colours.len() == 256 || rest.len() > 1 && rest.iter().all(|&colour| colour == rest[0]) {
        colours.truncate(pens);
    }
    match colours.len() {
        0 => Err("the palette has no colours; add one for each pen".to_owned()),
        count if count > pens => Err(format!(
            "the palette has {count} colours, and a CPC shows {pens} at once; keep one for each pen, in the pens' order"
        )),
        _ => Ok(colours),
    }
}

/// The lines that are neither empty nor comments, with their numbers.
fn lines<'a>(text: &'a str, comments: &'a [&str]) -> impl Iterator<Item = (usize, &'a str)> {
    let ends = if text.contains('\n') { '\n' } else { '\r' };
    (1..)
        .zip(text.split(ends).map(str::trim))
        .filter(|(_, line)| {
            !line.is_empty() && !comments.iter().any(|start| line.starts_with(start))
        })
}

fn decimal((number, line): (usize, &str)) -> Parsed<Rgb> {
    let mut levels = line.split_whitespace().map(|level| level.parse().ok());
    match [(); 3].map(|()| levels.next().flatten()) {
        [Some(red), Some(green), Some(blue)] => Ok([red, green, blue]),
        _ => Err(format!(
            "line {number}: {:?} is not a colour; write red, green and blue from 0 to 255, with spaces between",
            excerpt(line)
        )),
    }
}

fn excerpt(line: &str) -> String {
    line.chars().take(24).collect()
}

fn gimp(text: &str) -> Parsed<Vec<Rgb>> {
    let entries = lines(text, &["#", "Name:", "Columns:", "Channels:"]);
    entries.skip(1).map(decimal).collect()
}

fn jasc(text: &str) -> Parsed<Vec<Rgb>> {
    let mut entries = lines(text, &["#"]).skip(2);
    let (number, count) = entries.next().unwrap_or((3, ""));
    let colours: Vec<Rgb> = entries.map(decimal).collect::<Parsed<_>>()?;
    if count.parse() != Ok(colours.len()) {
        return Err(format!(
            "line {number}: the count is {:?}, and {} colours follow; make them agree",
            excerpt(count),
            colours.len()
        ));
    }
    Ok(colours)
}

/// Lospec's `RRGGBB`, or Paint.NET's `AARRGGBB`, on each line.
fn hexadecimal(text: &str) -> Parsed<Vec<Rgb>> {
    let colour = |(number, line): (usize, &str)| {
        let entry = line.split(';').next().unwrap_or_default().trim_end();
        let digits = entry.trim_start_matches('#').trim_start_matches("0x");
        // After `#`, eight digits end with the alpha in CSS and start with it elsewhere.
        let is_plain = digits.len() == 6 || digits.len() == 8 && !entry.starts_with('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, rgb @ ..]) if is_plain => Ok(rgb),
            _ => Err(format!(
                "line {number}: {:?} is not a colour; write one RRGGBB a line, or export the palette as .gpl",
                excerpt(line)
            )),
        }
    };
    lines(text, &[";", "//", "# "]).map(colour).collect()
}

/// 256 entries, as in Photoshop's `.act`, where a count may follow.
fn table(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let (entries, rest) = bytes.split_at_checked(TABLE_BYTES)?;
    let count = match *rest {
        [] => 256,
        [high, low, _, _] => u16::from_be_bytes([high, low]).into(),
        _ => return None,
    };
    // The VGA's levels have six bits. With eight, these would all be black.
    let scale = if entries.iter().all(|&level| level < 64) {
        4
    } else {
        1
    };
    let entries = entries.as_chunks::<3>().0.get(..count)?;
    Some(
        entries
            .iter()
            .map(|rgb| rgb.map(|level| level * scale))
            .collect(),
    )
}

/// Microsoft's `.pal`.
fn riff(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let count = u16::from_le_bytes(*bytes.get(22..)?.first_chunk()?);
    let entries = bytes[24..].as_chunks::<4>().0.get(..count.into())?;
    (&bytes[8..16] == b"PAL data").then(|| entries.iter().map(|&[rgb @ .., _]| rgb).collect())
}

/// Adobe's swatch exchange: blocks of a type, a length, a name, a colour model and its levels.
fn swatches(bytes: &[u8]) -> Option<Vec<Rgb>> {
    const COLOUR: [u8; 2] = [0, 1];
    let (mut colours, mut rest) = (Vec::new(), bytes.get(12..)?);
    while let Some((kind, after)) = rest.split_first_chunk::<2>() {
        let (length, after) = after.split_first_chunk()?;
        let (block, after) = after.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        if *kind == COLOUR {
            let name = 2 + 2 * usize::from(u16::from_be_bytes(*block.first_chunk()?));
            let levels = block.get(name..)?.strip_prefix(b"RGB ")?.as_chunks().0;
            let levels: &[[u8; 4]; 3] = levels.first_chunk()?;
            colours.push(levels.map(|level| (f32::from_be_bytes(level) * 255.0).round() as u8));
        }
        rest = after;
    }
    Some(colours)
}

/// The CPC's own `.PAL`, from The Advanced OCP Art Studio: the mode, two bytes about colour cycling,
/// and twelve of the Gate Array's colours for each pen.
fn art_studio(bytes: &[u8]) -> Option<Vec<Rgb>> {
    let body = |start: usize| -> Option<Vec<Rgb>> {
        let body = bytes.get(start..)?.get(..ART_STUDIO_BYTES)?;
        let inks = body[3..].iter().step_by(12).take(16);
        let is_whole = bytes.len() - start <= 256 && inks.clone().all(|ink| ink & 0xE0 == 0x40);
        let mode = crate::Mode::new(body[0]).filter(|_| is_whole)?;
        let colour = |ink: &u8| Colour::new(FIRMWARE_NUMBERS[usize::from(ink & 0x1F)]);
        inks.take(mode.pens())
            .map(|ink| Some(colour(ink)?.rgb()))
            .collect()
    };
    body(0).or_else(|| body(AMSDOS_HEADER_BYTES))
}
