//! `include_kinds!`: a struct for each kind in a tile set, and an enum of them all.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustrad_assets::Bitmap;
use rustrad_assets::tiled::{Kind, Kinds, Properties, Shape};
use syn::Result;

use super::names::{Case, Names};
use super::property::Property;
use crate::assets::{Arguments, Files, MAX_TICKS, at, bitmap, to_tokens};

/// A collider's shapes are measured in signed bytes.
const MAX_REACH: i32 = 127;

pub fn kinds(input: TokenStream, files: &mut Files) -> Result<TokenStream> {
    let arguments = Arguments::parse(input, &["mode", "palette"])?;
    let path = &arguments.path;
    let set = Kinds::load(files.find(path)?).map_err(at(path))?;
    files.note(&set.files, path)?;

    let strip = bitmap(&set.frames, &arguments, files)?;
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

    let mut taken = Names::with(&["Kind"]);
    let declared = set
        .kinds
        .iter()
        .map(|kind| declare(kind, &mut taken).map_err(|message| at(path)(kind.error(&message))));
    let (names, declarations): (Vec<Ident>, Vec<TokenStream>) = declared.collect::<Result<_>>()?;
    Ok(quote! {
        /// The pictures of all the kinds, which an object's `frame` indexes.
        pub const FRAMES: [::rustrad::gfx::Picture<'static>; #count] = [#(#frames),*];

        #(#declarations)*

        /// An object of any of the kinds, with its starting state.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code)]
        pub(crate) enum Kind { #(#names(#names)),* }

        impl<__G: ::rustrad::engine::Layout> ::rustrad::assets::Spawn<__G> for Kind
        where #(#names: ::rustrad::engine::Behaviour<Game = __G>),*
        {
            fn spawn(
                self, world: &mut ::rustrad::engine::World<__G>, x: i16, y: i16,
            ) -> ::core::option::Option<::rustrad::engine::Handle> {
                match self {
                    #(Self::#names(state) => world.spawn(state, x, y).map(::rustrad::engine::Handle::any)),*
                }
            }
        }
    })
}

/// The fields of a kind's struct.
pub(super) fn fields(defaults: &Properties) -> std::result::Result<Vec<Property<'_>>, String> {
    let mut names = Names::with(&[]);
    defaults
        .iter()
        .map(|(key, value)| Property::new(key, value, Case::Field, &mut names))
        .collect()
}

/// What stands between the braces of a value of that struct.
pub(super) fn state(
    fields: &[Property<'_>],
    values: &Properties,
) -> std::result::Result<TokenStream, String> {
    let field = |field: &Property<'_>| {
        let (name, value) = (&field.name, field.value(values.get(field.key))?);
        Ok(quote!(#name: #value,))
    };
    fields.iter().map(field).collect()
}

fn declare(kind: &Kind, taken: &mut Names) -> std::result::Result<(Ident, TokenStream), String> {
    let name = taken.add(&kind.name, Case::Type)?;
    let fields = fields(&kind.properties)?;
    let defaults = state(&fields, &kind.properties)?;
    let (field_names, field_types) = (
        fields.iter().map(|field| &field.name),
        fields.iter().map(|field| &field.rust_type),
    );
    let (collider, zone) = (collider(&kind.collider)?, collider(&kind.zone)?);
    // A tile set has at most 256 frames.
    let ticks: Vec<u8> = kind
        .animation
        .frame_at_each_tick()
        .take(MAX_TICKS + 1)
        .map(|frame| frame as u8)
        .collect();
    let (length, first_frame) = (ticks.len(), u16::from(ticks[0]));
    if length > MAX_TICKS {
        return Err(format!(
            "its animation lasts more than {MAX_TICKS} fiftieths of a second; shorten it"
        ));
    }
    let declaration = quote! {
        /// A kind from the tile set. Its properties are its state.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code)]
        pub(crate) struct #name { #(pub #field_names: #field_types),* }

        #[allow(dead_code)]
        impl #name {
            /// The state that the tile's properties give.
            pub const NEW: Self = Self { #defaults };
            /// The frame to show in each fiftieth of a second.
            pub const ANIMATION: [u8; #length] = [#(#ticks),*];
        }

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
