//! `#[entry]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Item, Result, ReturnType, Signature, Type};

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if !arguments.is_empty() {
        return Err(Error::new_spanned(
            arguments,
            "`#[entry]` takes no arguments",
        ));
    }
    let Item::Fn(function) = syn::parse2(item.clone())? else {
        return Err(Error::new_spanned(
            item,
            "`#[entry]` belongs on `fn main() -> !`",
        ));
    };
    check(&function.sig)?;
    let name = &function.sig.ident;
    let tests = if file_has_plain_no_main() {
        quote!(without_test_harness)
    } else {
        quote!(with_test_harness)
    };
    Ok(quote! {
        #function
        ::rustrad::__entry!(#name, #tests);
    })
}

fn check(signature: &Signature) -> Result<()> {
    let refuse = |place: &dyn ToTokens, why: &str| {
        let message = format!("{why}; the entry point is `fn {}() -> !`", signature.ident);
        Err(Error::new_spanned(place, message))
    };
    if !signature.inputs.is_empty() {
        return refuse(
            &signature.inputs,
            "nothing passes arguments to a CPC program",
        );
    }
    if !signature.generics.params.is_empty() {
        return refuse(&signature.generics, "the entry point cannot be generic");
    }
    if let Some(token) = &signature.asyncness {
        return refuse(token, "there is no executor to run an `async` function");
    }
    if let Some(token) = &signature.unsafety {
        return refuse(
            token,
            "no caller could meet the conditions of an `unsafe` function",
        );
    }
    match &signature.output {
        ReturnType::Type(_, result) if matches!(**result, Type::Never(_)) => Ok(()),
        _ => refuse(
            signature,
            "there is nothing to return to: end with a loop or `rustrad::debug::exit`",
        ),
    }
}

/// Under `#![no_main]`, `cargo test` gives the crate no `main`, so one must be supplied for it to
/// link; under `#![cfg_attr(not(test), no_main)]` a second one would clash. Only the source tells.
fn file_has_plain_no_main() -> bool {
    let file = proc_macro::is_available().then(|| proc_macro::Span::call_site().local_file());
    let source = file
        .flatten()
        .and_then(|path| std::fs::read_to_string(path).ok());
    source.is_some_and(|text| {
        text.lines()
            .any(|line| line.trim().starts_with("#![no_main]"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_function_is_kept_and_named_to_the_runtime() {
        let function = quote!(
            fn start() -> ! {
                loop {}
            }
        );
        let expected = quote!(#function ::rustrad::__entry!(start, with_test_harness););
        let expansion = expand(quote!(), function).unwrap();
        assert_eq!(expansion.to_string(), expected.to_string());
    }

    #[test]
    fn misuse_is_explained() {
        let cases = [
            ("fn main() {}", "nothing to return to"),
            ("fn main() -> u8 { 0 }", "nothing to return to"),
            ("fn main(x: u8) -> ! {}", "nothing passes arguments"),
            ("fn main<T>() -> ! {}", "cannot be generic"),
            ("async fn main() -> ! {}", "no executor"),
            ("unsafe fn main() -> ! {}", "`unsafe` function"),
            ("static X: u8 = 0;", "belongs on `fn main() -> !`"),
        ];
        for (item, expected) in cases {
            let message = expand(quote!(), item.parse().unwrap())
                .unwrap_err()
                .to_string();
            assert!(message.contains(expected), "{item}: {message}");
        }
        let error = expand(quote!(fast), "fn main() -> ! {}".parse().unwrap()).unwrap_err();
        assert_eq!(error.to_string(), "`#[entry]` takes no arguments");
    }
}
