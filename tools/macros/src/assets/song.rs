//! `include_song!` and `include_effect!`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rustrad_assets::{Choice, Effect, EffectStep, Song};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitInt, LitStr, Result, Token};

use super::{Files, at, far_tag, files::cache};

pub fn song(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let usage = "expected the song's path in quotes, then perhaps `once` and `subsong = 2`";
    let (mut once, mut subsong) = (false, Choice::FIRST);
    let path = arguments(input, usage, |option, input| {
        match option {
            "once" => once = true,
            "subsong" => subsong = choice(input)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let mut song = Song::load_subsong(files.find(&path)?, &subsong).map_err(at(&path))?;
    if once {
        song = song.once();
    }
    let packed = song.pack_with_cache(cache().as_deref());
    let bytes = Literal::byte_string(&packed.map_err(at(&path))?);
    let tag = far_tag(&bytes);
    Ok(quote!(const { unsafe { ::rustrad::audio::Song::from_far(#tag) } }))
}

pub fn effect(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let usage = "expected the song's path in quotes and `instrument = \"name\"`, \
                 then perhaps `note = \"c4\"` and `priority = 1`";
    let (mut instrument, mut note, mut priority) = (None, None, 0u8);
    let path = arguments(input, usage, |option, input| {
        match option {
            "instrument" => instrument = Some(choice(input)?),
            "note" => note = Some(value::<LitStr>(input)?.value()),
            "priority" => priority = value::<LitInt>(input)?.base10_parse()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let instrument = instrument.ok_or_else(|| Error::new(path.span(), usage))?;
    let effect = Effect::load(files.find(&path)?, &instrument, note.as_deref());
    let effect = effect.map_err(at(&path))?;
    let steps = effect.steps.iter().chain(&effect.looped).map(step);
    let count = effect.looped.len() as u16;
    let repeat = (count > 0).then(|| quote!(::rustrad::audio::Step::repeat(#count)));
    Ok(quote!(const { ::rustrad::audio::Effect::new(#priority, const { &[#(#steps,)* #repeat] }) }))
}

fn step(step: &EffectStep) -> TokenStream {
    let EffectStep {
        frames,
        volume,
        slide,
        ..
    } = step;
    let mut tokens = match step.tone {
        Some(period) => quote!(::rustrad::audio::Step::tone(#period, #volume)),
        None => quote!(::rustrad::audio::Step::level(#volume)),
    };
    tokens.extend(step.noise.map(|period| quote!(.with_noise(#period))));
    let sixteenths = 16 * step.fade;
    tokens.extend(match step.envelope {
        None => quote!(.slide(#slide).fade(#sixteenths)),
        Some((period, None)) => quote!(.with_envelope(#period, ::core::option::Option::None)),
        Some((period, Some(shape))) => {
            let shape = Ident::new(shape_name(shape), proc_macro2::Span::call_site());
            let shape = quote!(::rustrad::hw::psg::Envelope::#shape);
            quote!(.with_envelope(#period, ::core::option::Option::Some(#shape)))
        }
    });
    quote!(#tokens.frames(#frames))
}

/// The chip's first eight shapes are the same as two of the others.
fn shape_name(shape: u8) -> &'static str {
    match shape {
        8 => "FallingSaw",
        0..4 | 9 => "Fall",
        10 => "FallingTriangle",
        11 => "FallThenLoud",
        12 => "RisingSaw",
        13 => "Rise",
        14 => "RisingTriangle",
        _ => "RiseThenSilent",
    }
}

/// Gives the path. `read` takes what follows an option's name, and says whether it knows that.
fn arguments(
    input: TokenStream,
    usage: &str,
    mut read: impl FnMut(&str, ParseStream) -> Result<bool>,
) -> Result<LitStr> {
    let misused = |error: Error| Error::new(error.span(), usage);
    let parser = |input: ParseStream| {
        let path = input.parse().map_err(misused)?;
        let mut given = Vec::new();
        while !input.is_empty() {
            input.parse::<Token![,]>().map_err(misused)?;
            if input.is_empty() {
                break;
            }
            let option: Ident = input.parse().map_err(misused)?;
            if given.contains(&option) {
                let message = format!("`{option}` is given twice; keep one");
                return Err(Error::new(option.span(), message));
            }
            if !read(&option.to_string(), input)? {
                return Err(Error::new(option.span(), usage));
            }
            given.push(option);
        }
        Ok(path)
    };
    parser.parse2(input)
}

fn value<T: syn::parse::Parse>(input: ParseStream) -> Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn choice(input: ParseStream) -> Result<Choice> {
    match value(input)? {
        syn::Lit::Int(number) => Ok(Choice::Number(number.base10_parse()?)),
        syn::Lit::Str(name) => Ok(Choice::Name(name.value())),
        other => Err(Error::new(
            other.span(),
            "give a number, or a name in quotes",
        )),
    }
}
