//! The procedural macros of rustrad. Use them through that crate, which also documents them.

mod asm;
mod entry;

use proc_macro::TokenStream;

fn or_error(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Marks the function that the program starts in, which must be `fn() -> !`.
#[proc_macro_attribute]
pub fn entry(arguments: TokenStream, item: TokenStream) -> TokenStream {
    or_error(entry::expand(arguments.into(), item.into()))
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
