//! `include_course!`: a map of two walls, packed for a reel.

use proc_macro2::TokenStream;
use quote::quote;
use rustrad_assets::Packed;
use rustrad_assets::tiled::Level;
use syn::Result;

use crate::assets::{Arguments, Files, at, bitmap, files::cache, packed_tokens};

pub fn course(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette", "classes", "values"])?;
    let Arguments {
        path,
        mode,
        classes,
        values,
        ..
    } = &arguments;
    let file = files.find(path)?;
    let level = Level::load(&file).map_err(at(path))?;
    files.note(&level.files, path)?;
    let tiles = bitmap(&level.tiles, &arguments, files)?;
    let bytes = (level.course_bytes(&tiles, *mode, classes, values)).map_err(at(path))?;
    let packed = Packed::of_bytes(&file, &bytes, cache().as_deref()).map_err(at(path))?;
    let packed = packed_tokens(&packed);
    Ok(quote!(const { ::rustrad::gfx::PackedCourse::new(#packed) }))
}
