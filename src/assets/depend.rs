//! Has a crate rebuilt when a file changes: rustc tells cargo of each file that is included.

/// As an expression, a file of 64 KB or more would have a length that is no `usize`, and rustc
/// would crash. The value of a tool's attribute is never given a type.
#[cfg(cpc)]
#[doc(hidden)]
#[macro_export]
#[allow_internal_unstable(concat_bytes)]
macro_rules! __depend_on_file {
    ($path:literal) => {
        #[rustfmt::depends_on = ::core::concat_bytes!(::core::include_bytes!($path))]
        const _: () = ();
    };
}

#[cfg(not(cpc))]
#[doc(hidden)]
#[macro_export]
macro_rules! __depend_on_file {
    ($path:literal) => {
        const _: &[u8] = ::core::include_bytes!($path);
    };
}
