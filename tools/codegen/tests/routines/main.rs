//! The routines in `routines/`, run on iz80 against Rust's own arithmetic and their headers.

mod bytes;
mod header;
mod machine;
mod memory;
mod random;
mod wide;
mod words;
