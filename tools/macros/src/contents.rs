//! `#[derive(Contents)]`: the shape of a struct, which tells the build what a pack may take with it.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{
    Error, GenericArgument, GenericParam, Index, Item, Lifetime, Member, PathArguments, Result,
    Type,
};

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    let item = match syn::parse2(item)? {
        Item::Struct(item) => item,
        other => {
            let message = "only a struct can be a pack's contents; an enum with no lifetime can be a field of one as it is";
            return Err(Error::new(other.span(), message));
        }
    };
    let own = match Vec::from_iter(&item.generics.params)[..] {
        [] => None,
        [GenericParam::Lifetime(own)] => Some(&own.lifetime),
        _ => {
            let message = "a pack's contents may have one lifetime, and no other parameter";
            return Err(Error::new(item.generics.span(), message));
        }
    };
    let loan = own.cloned().unwrap_or_else(|| syn::parse_quote!('a));
    let name = &item.ident;
    let (lent, whole) = match own {
        Some(_) => (quote!(#name<#loan>), quote!(#name<'_>)),
        None => (quote!(#name), quote!(#name)),
    };
    let fields = item.fields.members().zip(&item.fields);
    let shape = record(&lent, fields.map(|(at, field)| (at, &field.ty)), &loan)?;
    Ok(quote! {
        const _: () = {
            use ::rustrad::__private::PlainLeaf as _;

            unsafe impl<#loan> ::rustrad::pack::Within<#loan> for #lent {
                const SHAPE: ::rustrad::__private::Shape = #shape;
            }

            unsafe impl ::rustrad::pack::Contents for #whole {
                type Lent<#loan> = #lent;

                fn lend<#loan>(contents: &#loan Self::Lent<'static>) -> &#loan Self::Lent<#loan> {
                    contents
                }
            }
        };
    })
}

fn record<'a>(
    whole: &impl ToTokens,
    fields: impl Iterator<Item = (Member, &'a Type)>,
    loan: &Lifetime,
) -> Result<TokenStream> {
    let field = |(member, of): (Member, &Type)| {
        let (name, shape) = (member.to_token_stream().to_string(), shape(of, loan)?);
        Ok(
            quote!(::rustrad::__private::Field::new(#name, ::core::mem::offset_of!(#whole, #member), #shape)),
        )
    };
    let fields = fields.map(field).collect::<Result<Vec<_>>>()?;
    Ok(quote!(::rustrad::__private::Shape::record::<#whole>(&[#(#fields),*])))
}

/// A reference is known to be bound to the loan only here, by its spelling: traits cannot tell lifetimes apart.
fn shape(of: &Type, loan: &Lifetime) -> Result<TokenStream> {
    let maker = quote!(::rustrad::__private::Shape);
    Ok(match of {
        Type::Group(inner) => shape(&inner.elem, loan)?,
        Type::Paren(inner) => shape(&inner.elem, loan)?,
        Type::Array(array) => {
            let (element, count) = (shape(&array.elem, loan)?, &array.len);
            quote!(#maker::array::<#of>(&#element, #count))
        }
        Type::Reference(reference) if reference.mutability.is_some() => {
            let message =
                "a pack cannot hold a `&mut`; for a map that changes, use `gfx::Editable`";
            return Err(Error::new(of.span(), message));
        }
        _ if !mentions(of.to_token_stream(), &loan.ident) => {
            quote_spanned!(of.span()=> ::rustrad::__private::Leaf::<#of>::SHAPE)
        }
        Type::Reference(reference)
            if reference
                .lifetime
                .as_ref()
                .is_some_and(|it| it.ident == loan.ident) =>
        {
            match ungrouped(&reference.elem) {
                Type::Slice(slice) => {
                    let element = shape(&slice.elem, loan)?;
                    quote!(#maker::slice(&#element))
                }
                Type::Path(path) if path.path.is_ident("str") => {
                    // Were `str` a type of the user's, this would not compile.
                    quote!({
                        let _: fn(#of) -> &#loan ::core::primitive::str = |text| text;
                        #maker::slice(&#maker::plain::<u8>())
                    })
                }
                target => {
                    let target = shape(target, loan)?;
                    quote!(#maker::reference(&#target))
                }
            }
        }
        Type::Tuple(tuple) => {
            let members = (0..).map(|at| Member::Unnamed(Index::from(at)));
            record(of, members.zip(&tuple.elems), loan)?
        }
        other => match option_of(other) {
            Some(inner) => {
                let shape = shape(inner, loan)?;
                quote!({
                    let _: fn(#of) -> ::core::option::Option<#inner> = |option| option;
                    #shape.optional::<#of>()
                })
            }
            None => quote_spanned!(of.span()=> <#of as ::rustrad::pack::Within<#loan>>::SHAPE),
        },
    })
}

fn ungrouped(of: &Type) -> &Type {
    match of {
        Type::Group(inner) => ungrouped(&inner.elem),
        Type::Paren(inner) => ungrouped(&inner.elem),
        _ => of,
    }
}

fn option_of(of: &Type) -> Option<&Type> {
    let Type::Path(path) = of else {
        return None;
    };
    let last = path
        .path
        .segments
        .last()
        .filter(|it| it.ident == "Option")?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first()? {
            GenericArgument::Type(inner) => Some(inner),
            _ => None,
        },
        _ => None,
    }
}

fn mentions(tokens: TokenStream, lifetime: &Ident) -> bool {
    let mut is_after_tick = false;
    tokens.into_iter().any(|token| {
        let found = match &token {
            TokenTree::Group(group) => mentions(group.stream(), lifetime),
            TokenTree::Ident(name) => is_after_tick && name == lifetime,
            _ => false,
        };
        is_after_tick = matches!(token, TokenTree::Punct(it) if it.as_char() == '\'');
        found
    })
}
