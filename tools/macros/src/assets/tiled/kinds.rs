//! `include_kinds!`: a struct for each kind in a tile set, and an enum of them all.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustrad_assets::tiled::{Kind, Kinds, Properties, Shape};
use rustrad_assets::{Animation, Bitmap};
use syn::Result;

use super::enums::Enums;
use super::names::{Case, Names};
use super::property::{Place, Property, Scope};
use crate::assets::pens::bitmap;
use crate::assets::{Arguments, Files, MAX_TICKS, at, to_tokens};

/// A collider's shapes are measured in signed bytes.
const MAX_REACH: i32 = 127;
/// What an object's record has for its state.
const STATE_BYTES: usize = 7;

pub fn kinds(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette", "doubled", "behaviour"])?;
    let path = &arguments.path;
    let mut set = Kinds::load(files.find(path)?).map_err(at(path))?;
    files.note(&set.files, path)?;
    if arguments.doubled == Some(true) {
        set.halve().map_err(at(path))?;
    }

    let strip = bitmap("picture", &set.frames, &arguments, files)?;
    let (pitch, count) = (strip.width() / set.frame_sizes.len(), set.frame_sizes.len());
    let frames = set
        .frame_sizes
        .iter()
        .enumerate()
        .map(|(number, &(width, height))| {
            to_tokens(&Bitmap::from_fn(width, height, |x, y| {
                strip.pixel(number * pitch + x, y)
            }))
        });

    for kind in &set.kinds {
        if let Ok((_, left_out)) = fit(&kind.properties)
            && !left_out.is_empty()
        {
            let message = format!(
                "an object's state has {STATE_BYTES} bytes, of which a string takes 2 and a float 4, so the game does \
                 not get {left_out:?}; remove some properties"
            );
            files.warn([kind.error(&message)], path);
        }
    }

    let scope = Scope {
        enums: Enums::new(&set.enums, None),
        targets: BTreeMap::new(),
    };
    let enums = scope.enums.declaration();
    let mut taken = Names::with(&["Kind"]);
    let declared = set.kinds.iter().map(|kind| {
        declare(kind, arguments.has_behaviour, &mut taken, &scope)
            .map_err(|message| at(path)(kind.error(&message)))
    });
    let (names, declarations): (Vec<Ident>, Vec<TokenStream>) = declared.collect::<Result<_>>()?;
    // Small kinds keep the allowance of 32, since a game may draw more than a kind's own picture.
    let (width, height) = (set.frame_sizes.iter()).fold((32, 32), |(width, height), size| {
        (size.0.max(width), size.1.max(height))
    });
    let [width, height] = [width, height].map(|side| side.min(4096) as i16);
    let spawn = quote! {
        impl<__G: ::rustrad::engine::Layout> ::rustrad::assets::Spawn<__G> for Kind
        // Without the `for`, rustc would report each missing `Update` a second time.
        where #(#names: ::rustrad::engine::Behaviour<Game = __G>, for<'__any> #names: ::rustrad::assets::Update),*
        {
            const LARGEST: (i16, i16) = (#width, #height);

            fn is_resident(self) -> bool {
                match self {
                    #(Self::#names(_) => <#names as ::rustrad::assets::Update>::IS_RESIDENT),*
                }
            }

            fn class(self) -> u8 {
                match self {
                    #(Self::#names(_) => <<#names as ::rustrad::engine::Kind>::Class as ::rustrad::engine::Class>::ID),*
                }
            }

            fn spawn(
                self, world: &mut ::rustrad::engine::World<__G>, x: i16, y: i16,
            ) -> ::core::option::Option<::rustrad::engine::Handle> {
                match self {
                    #(Self::#names(state) => world.spawn(state, x, y).map(::rustrad::engine::Handle::any)),*
                }
            }
        }
    };
    let spawn = arguments.has_behaviour.then_some(spawn);
    let eq = (!set.kinds.iter().any(has_float)).then_some(quote!(Eq));
    Ok(quote! {
        /// The pictures of all the kinds, which an object's `frame` indexes.
        pub const FRAMES: [::rustrad::gfx::Picture<'static>; #count] = [#(#frames),*];

        #enums

        #(#declarations)*

        /// An object of any of the kinds, with its starting state.
        #[derive(Clone, Copy, Debug, PartialEq, #eq)]
        #[allow(dead_code)]
        pub(crate) enum Kind { #(#names(#names)),* }

        #spawn
    })
}

/// The fields of a kind's struct, from the properties of its tiles.
pub(super) fn fields(
    tiles: &[Properties],
) -> std::result::Result<Vec<(Ident, Property<'_>)>, String> {
    let mut names = Names::with(if tiles.len() > 1 { &["variant"] } else { &[] });
    let properties = fit(tiles)?.0.into_iter();
    properties
        .map(|property| Ok((names.add(property.stem, Case::Field)?, property)))
        .collect()
}

/// The properties for a kind's state, and the strings and floats that it has no room for, which may be only notes.
fn fit(tiles: &[Properties]) -> std::result::Result<(Vec<Property<'_>>, Vec<&str>), String> {
    let (mut kept, mut left_out) = (Property::all(tiles, Place::State)?, Vec::new());
    let room = STATE_BYTES - usize::from(tiles.len() > 1);
    // Strings make way for floats, but not for one that would not fit even then.
    let without_strings = |kept: &[Property<'_>]| -> usize {
        let others = kept.iter().filter(|it| !it.is_text());
        others.map(Property::bytes).sum()
    };
    while without_strings(&kept) > room
        && let Some(last) = kept.iter().rposition(Property::is_float)
    {
        left_out.push(kept.remove(last).key);
    }
    while kept.iter().map(Property::bytes).sum::<usize>() > room
        && let Some(last) = kept.iter().rposition(Property::is_text)
    {
        left_out.push(kept.remove(last).key);
    }
    Ok((kept, left_out))
}

fn has_float(kind: &Kind) -> bool {
    fit(&kind.properties).is_ok_and(|(kept, _)| kept.iter().any(Property::is_float))
}

/// What stands between the braces of a value of that struct. Only a kind of several tiles has a `variant`.
pub(super) fn state(
    fields: &[(Ident, Property<'_>)],
    values: &Properties,
    variant: Option<usize>,
    scope: &Scope<'_>,
) -> std::result::Result<TokenStream, String> {
    let field = |(name, property): &(Ident, Property<'_>)| {
        let value = property.value(values, scope)?;
        Ok(quote!(#name: #value,))
    };
    // A kind has at most 256 tiles.
    let variant = variant
        .map(|variant| variant as u8)
        .map(|variant| Ok(quote!(variant: #variant)));
    fields.iter().map(field).chain(variant).collect()
}

/// The frame for each fiftieth of a second. A tile set has at most 256 frames.
fn ticks(animation: &Animation) -> std::result::Result<Vec<u8>, String> {
    let ticks = animation.frame_at_each_tick().take(MAX_TICKS + 1);
    let ticks: Vec<u8> = ticks.map(|frame| frame as u8).collect();
    if ticks.len() > MAX_TICKS {
        return Err(format!(
            "its animation lasts more than {MAX_TICKS} fiftieths of a second; shorten it"
        ));
    }
    Ok(ticks)
}

fn declare(
    kind: &Kind,
    has_behaviour: bool,
    taken: &mut Names,
    scope: &Scope<'_>,
) -> std::result::Result<(Ident, TokenStream), String> {
    let name = taken.add(&kind.name, Case::Type)?;
    let (fields, count) = (fields(&kind.properties)?, kind.properties.len());
    let (mut members, mut states, mut animations) = (Vec::new(), Vec::new(), Vec::new());
    for (name, property) in &fields {
        let rust_type = property.rust_type(scope)?;
        members.push(quote!(pub #name: #rust_type));
    }
    for (variant, (values, animation)) in kind.properties.iter().zip(&kind.animations).enumerate() {
        states.push(state(
            &fields,
            values,
            (count > 1).then_some(variant),
            scope,
        )?);
        animations.push(ticks(animation)?);
    }
    let (collider, zone) = (collider(&kind.collider)?, collider(&kind.zone)?);
    let (defaults, ticks, length) = (&states[0], &animations[0], animations[0].len());
    let first_frame = u16::from(ticks[0]);
    let (mut first_frame, mut variants) = (quote!(#first_frame), None);
    if count > 1 {
        let firsts = animations.iter().map(|ticks| ticks[0]);
        members.push(quote!(#[doc = "Which of the kind's tiles it is, from 0."] pub variant: u8));
        first_frame = quote!(u16::from(const { &[#(#firsts),*] }[usize::from(me.state.variant)]));
        variants = Some(quote! {
            /// The state that each of its tiles gives.
            pub const VARIANTS: [Self; #count] = [#(Self { #states }),*];
            /// The animation of each.
            pub const ANIMATIONS: [&'static [u8]; #count] = [#(&[#(#animations),*]),*];
        });
    }
    let behaviour = quote! {
        impl ::rustrad::engine::Behaviour for #name {
            const COLLIDER: ::rustrad::engine::Collider = #collider;
            const ZONE: ::rustrad::engine::Collider = #zone;

            fn init(me: &mut ::rustrad::engine::Object<Self>, game: &mut Self::Game) {
                me.frame = #first_frame;
                <Self as ::rustrad::assets::Update>::init(me, game);
            }

            fn update(me: &mut ::rustrad::engine::Object<Self>, world: &mut ::rustrad::engine::World<Self::Game>) {
                <Self as ::rustrad::assets::Update>::update(me, world);
            }
        }
    };
    let behaviour = has_behaviour.then_some(behaviour);
    let eq = (!has_float(kind)).then_some(quote!(Eq));
    let declaration = quote! {
        /// A kind from the tile set. Its properties are its state.
        #[derive(Clone, Copy, Debug, PartialEq, #eq)]
        #[allow(dead_code)]
        pub(crate) struct #name { #(#members),* }

        #[allow(dead_code)]
        impl #name {
            /// The state that the tile's properties give.
            pub const NEW: Self = Self { #defaults };
            /// The frame to show in each fiftieth of a second.
            pub const ANIMATION: [u8; #length] = [#(#ticks),*];
            #variants
        }

        #behaviour
    };
    Ok((name, declaration))
}

fn collider(shapes: &[Shape]) -> std::result::Result<TokenStream, String> {
    let mut parts = Vec::new();
    for shape in shapes {
        // A point is one pixel.
        let Shape { x, y, is_round, .. } = *shape;
        let (width, height) = (shape.width.max(1), shape.height.max(1));
        if x.min(y) < -MAX_REACH || (x + width).max(y + height) > MAX_REACH {
            return Err(format!(
                "the shape at ({x}, {y}) reaches more than {MAX_REACH} pixels from the tile's corner; shrink it"
            ));
        }
        let (x, y, width, height) = (x as i8, y as i8, width as u8, height as u8);
        match (is_round, shapes.len()) {
            (false, 1) => {
                return Ok(quote!(::rustrad::engine::Collider::rect(#x, #y, #width, #height)));
            }
            (false, _) => {
                parts.push(quote!(::rustrad::engine::Shape::rect(#x, #y, #width, #height)))
            }
            (true, _) if width == height => {
                let radius = width / 2;
                let (x, y) = (
                    x.wrapping_add_unsigned(radius),
                    y.wrapping_add_unsigned(radius),
                );
                parts.push(quote!(::rustrad::engine::Shape::circle(#x, #y, #radius)));
            }
            (true, _) => {
                return Err(format!(
                    "the ellipse at ({x}, {y}) is {width}x{height}; make it a circle or a rectangle"
                ));
            }
        }
    }
    Ok(quote!(::rustrad::engine::Collider::of(&[#(#parts),*])))
}
