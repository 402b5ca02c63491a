//! An array whose elements each see their index as a constant, which a loop cannot give.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, LitInt, Result, Token};

const MAX_COUNT: usize = 1024;

/// From `COUNT, ELEMENT`, where the element may use `__INDEX`.
pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let parts = |input: ParseStream| {
        let count: LitInt = input.parse()?;
        input.parse::<Token![,]>()?;
        Ok((count, input.parse::<TokenStream>()?))
    };
    let (literal, element) = parts.parse2(input)?;
    let count: usize = literal.base10_parse()?;
    if count > MAX_COUNT {
        let message = format!("there can be {MAX_COUNT} at most");
        return Err(Error::new(literal.span(), message));
    }
    let elements = (0..count).map(|index| quote!({ const __INDEX: usize = #index; #element }));
    Ok(quote!([#(#elements),*]))
}
