//! `include_song!`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustrad_assets::Song;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitStr, Result, Token};

use super::{Files, at};

pub fn song(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let (path, once) = arguments.parse2(input)?;
    let mut song = Song::load(files.find(&path)?).map_err(at(&path))?;
    if once {
        song = song.once();
    }
    let bytes = Literal::byte_string(&song.pack().map_err(at(&path))?);
    Ok(quote!(unsafe { ::rustrad::audio::Song::from_packed(#bytes) }))
}

fn arguments(input: ParseStream) -> Result<(LitStr, bool)> {
    let usage = |span| {
        Error::new(
            span,
            "expected the song's path in quotes, then perhaps `once`",
        )
    };
    let path = input.parse().map_err(|error| usage(error.span()))?;
    input.parse::<Option<Token![,]>>()?;
    let option: Option<Ident> = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    match option {
        Some(option) if option != "once" => Err(usage(option.span())),
        _ if !input.is_empty() => Err(usage(input.span())),
        _ => Ok((path, option.is_some())),
    }
}
