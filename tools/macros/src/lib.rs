//! The procedural macros of rustrad. Use them through that crate, which also documents them.

mod asm;
mod assets;
mod contents;
mod entry;
mod indexed;

use proc_macro::TokenStream;

fn or_error(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    let shorten = |error: syn::Error| match rustrad_brief::message(&error) {
        short if short == error.to_string() => error.into_compile_error(),
        short => syn::Error::new(error.span(), short).into_compile_error(),
    };
    expansion
        .unwrap_or_else(|errors| errors.into_iter().map(shorten).collect())
        .into()
}

/// Marks the function that the program starts in, which must be `fn() -> !`.
#[proc_macro_attribute]
pub fn entry(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_error(entry::expand(arguments.into(), item.into()))
}

/// Lets a struct be what a pack holds, or a part of that.
#[proc_macro_derive(Contents)]
pub fn contents(item: TokenStream) -> TokenStream {
    or_error(contents::expand(item.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn z80_asm(input: TokenStream) -> TokenStream {
    or_error(asm::inline(input.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn z80_global_asm(input: TokenStream) -> TokenStream {
    or_error(asm::global(input.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn indexed(input: TokenStream) -> TokenStream {
    or_error(indexed::expand(input.into()))
}

/// The line and column at which a token was written. `line!` gives those of the outermost macro.
#[doc(hidden)]
#[proc_macro]
pub fn place_of(input: TokenStream) -> TokenStream {
    let first = input.into_iter().next();
    let span = first.map_or_else(proc_macro::Span::call_site, |token| token.span());
    let (line, column) = (span.line() as u32, span.column() as u32);
    quote::quote!([#line, #column]).into()
}

/// A picture file as a `gfx::Picture`.
#[proc_macro]
pub fn include_picture(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::picture, input.into()))
}

/// The frames of a sheet or of an Aseprite file, as an array of `gfx::Picture`.
#[proc_macro]
pub fn include_frames(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::frames, input.into()))
}

/// A file's palette, or the package's, as an array with a `hw::Colour` for each pen of the mode.
#[proc_macro]
pub fn include_palette(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::palette, input.into()))
}

/// An Aseprite tag as an array of `u8`: the frame to show in each fiftieth of a second.
#[proc_macro]
pub fn include_animation(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::animation, input.into()))
}

/// A file compressed with ZX0, as an `assets::Packed`.
#[proc_macro]
pub fn include_packed(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::packed, input.into()))
}

/// The kinds of object in a Tiled tile set, as items of the module that it stands in.
#[proc_macro]
pub fn include_kinds(input: TokenStream) -> TokenStream {
    or_error(assets::expand_items(assets::kinds, input.into()))
}

/// A Tiled map, as items of the module that it stands in.
#[proc_macro]
pub fn include_level(input: TokenStream) -> TokenStream {
    or_error(assets::expand_items(assets::level, input.into()))
}

/// A whole screen compressed with ZX0, as an `assets::Packed` for `gfx::Screen::unpack`.
#[proc_macro]
pub fn include_screen(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::screen, input.into()))
}

/// A `.tune`, `.ym` or `.aks` file as an `audio::Song`.
#[proc_macro]
pub fn include_song(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::song, input.into()))
}

/// An instrument of an `.aks` or `.tune` file as an `audio::Effect`.
#[proc_macro]
pub fn include_effect(input: TokenStream) -> TokenStream {
    or_error(assets::expand(assets::effect, input.into()))
}
