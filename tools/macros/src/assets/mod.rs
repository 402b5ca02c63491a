//! The macros that bring files into a program. `rustrad-assets` does the converting.

mod arguments;
mod files;
mod song;
#[cfg(test)]
mod tests;
mod tiled;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustrad_assets::tiled::Level;
use rustrad_assets::{Bitmap, Colour, Packed, Palette, Picture};
use syn::{Error, LitStr, Result};

use arguments::{Arguments, GivenPalette};
use files::Files;
pub use song::song;
pub use tiled::{course, kinds, level};

/// What `rustrad::gfx::CLEAR` is.
const CLEAR: u8 = 255;
/// Far more than fit in memory: so many mean that the size is wrong.
const MAX_FRAMES: usize = 1024;
/// A minute.
const MAX_TICKS: usize = 3000;

/// One of the macros below.
pub type Macro = fn(TokenStream, &mut Files) -> Result<TokenStream>;

pub fn expand(expander: Macro, input: TokenStream) -> Result<TokenStream> {
    let mut files = Files::of_this_package()?;
    let value = expander(input, &mut files)?;
    Ok(files.track(value))
}

/// As [`expand`], for a macro that gives items.
pub fn expand_items(expander: Macro, input: TokenStream) -> Result<TokenStream> {
    let mut files = Files::of_this_package()?;
    let items = expander(input, &mut files)?;
    let tracked = files.track(TokenStream::new());
    Ok(quote!(const _: () = #tracked; #items))
}

pub fn palette(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "clear"])?;
    let palette = palette_of(&arguments.path, &arguments, files)?;
    let pens = (0..arguments.mode.pens()).map(|pen| {
        let number = palette
            .colours()
            .get(pen)
            .unwrap_or(&Colour::BLACK)
            .number();
        quote!(::rustrad::hw::Colour::ALL[#number as usize])
    });
    Ok(quote!([#(#pens),*]))
}

pub fn picture(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette", "clear"])?;
    let picture = load(&arguments.path, &arguments, files)?;
    Ok(to_tokens(&bitmap(&picture, &arguments, files)?))
}

pub fn frames(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["size", "mode", "palette", "clear"])?;
    let path = &arguments.path;
    let picture = load(path, &arguments, files)?;
    let Some((width, height)) = arguments.size.or(picture.frame_size()) else {
        return Err(Error::new(
            path.span(),
            "add the size of one frame in pixels, such as `size = (8, 16)`",
        ));
    };
    let frames = bitmap(&picture, &arguments, files)?
        .frames(width, height)
        .map_err(at(path))?;
    if frames.len() > MAX_FRAMES {
        let message = format!(
            "{}: the sheet has {} frames of {width}x{height}, and the limit is {MAX_FRAMES}; check the size",
            path.value(),
            frames.len()
        );
        return Err(Error::new(path.span(), message));
    }
    let frames = frames.iter().map(to_tokens);
    Ok(quote!([#(#frames),*]))
}

pub fn animation(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["tag"])?;
    let Some(tag) = &arguments.tag else {
        return Err(Error::new(
            arguments.path.span(),
            "add the tag's name, such as `tag = \"walk\"`",
        ));
    };
    let picture = load(&arguments.path, &arguments, files)?;
    let ticks = picture
        .animation(&tag.value())
        .map_err(at(tag))?
        .frame_at_each_tick();
    match ticks
        .take(MAX_TICKS + 1)
        .map(u8::try_from)
        .collect::<std::result::Result<Vec<u8>, _>>()
    {
        Ok(frames) if frames.len() <= MAX_TICKS => Ok(quote!([#(#frames),*])),
        _ => {
            let message = format!(
                "{}: a tag may use the first 256 frames, and last {MAX_TICKS} fiftieths of a second; shorten this one",
                arguments.path.value()
            );
            Err(Error::new(tag.span(), message))
        }
    }
}

pub fn packed(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let Arguments { path, .. } = Arguments::parse(input, &[])?;
    let packed =
        Packed::of_file(files.find(&path)?, files::cache().as_deref()).map_err(at(&path))?;
    Ok(packed_tokens(&packed))
}

pub fn screen(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette"])?;
    let (path, file) = (&arguments.path, files.find(&arguments.path)?);
    let is_map = file.extension().is_some_and(|extension| {
        ["tmx", "tmj", "json"]
            .iter()
            .any(|map| extension.eq_ignore_ascii_case(map))
    });
    let whole = if is_map {
        let level = Level::load(&file).map_err(at(path))?;
        files.note(&level.files, path)?;
        if let Some(object) = level.objects.first() {
            return Err(at(path)(object.error(
                "a screen has only tiles; remove its objects, or use `include_level!`",
            )));
        }
        level.lay_out(&bitmap(&level.tiles, &arguments, files)?)
    } else {
        bitmap(&load(path, &arguments, files)?, &arguments, files)?
    };
    let bytes = whole.screen_bytes(arguments.mode).map_err(at(path))?;
    let packed = Packed::of_bytes(&file, &bytes, files::cache().as_deref()).map_err(at(path))?;
    Ok(packed_tokens(&packed))
}

fn packed_tokens(packed: &Packed) -> TokenStream {
    let (size, stream) = (packed.unpacked_size, Literal::byte_string(&packed.stream));
    quote!(const { ::rustrad::assets::Packed::<#size>::new(#stream) })
}

fn bitmap(picture: &Picture, arguments: &Arguments, files: &mut Files) -> Result<Bitmap> {
    let Arguments { path, mode, .. } = arguments;
    let palette = match &arguments.palette {
        None => picture.palette(*mode).map_err(at(path))?,
        Some(GivenPalette::File(other)) => palette_of(other, arguments, files)?,
        Some(GivenPalette::Colours(colours, span)) => Palette::new(*mode, colours.clone())
            .ok_or_else(|| {
                let message = format!(
                    "a palette for {mode} has 1 to {} colours, not {}",
                    mode.pens(),
                    colours.len()
                );
                Error::new(*span, message)
            })?,
    };
    picture.to_bitmap(&palette).map_err(at(path))
}

fn palette_of(path: &LitStr, arguments: &Arguments, files: &mut Files) -> Result<Palette> {
    load(path, arguments, files)?
        .palette(arguments.mode)
        .map_err(at(path))
}

fn load(path: &LitStr, arguments: &Arguments, files: &mut Files) -> Result<Picture> {
    let picture = Picture::load(files.find(path)?).map_err(at(path))?;
    Ok(match arguments.clear {
        Some(key) => picture.with_clear_colour(key),
        None => picture,
    })
}

fn to_tokens(bitmap: &Bitmap) -> TokenStream {
    // A row at a time, since no array on the CPC may be longer than 32,767 bytes.
    let rows = (0..bitmap.height()).map(|y| {
        let pens: Vec<u8> = (0..bitmap.width())
            .map(|x| bitmap.pixel(x, y).unwrap_or(CLEAR))
            .collect();
        Literal::byte_string(&pens)
    });
    quote!(::rustrad::gfx::Picture::from_rows(&[#(#rows),*]))
}

/// Points an error at the argument that names its file.
fn at(path: &LitStr) -> impl FnOnce(rustrad_assets::Error) -> Error {
    move |error| Error::new(path.span(), error)
}
