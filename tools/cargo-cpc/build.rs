//! Gives the command on Windows the 8 MB of stack that it has elsewhere, in place of 1 MB. The limits
//! on nesting count on that, and the work cannot move to a thread, as a window needs the main one.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let flag = match env::var("CARGO_CFG_TARGET_ENV").as_deref() {
            Ok("msvc") => "/STACK:",
            _ => "-Wl,--stack,",
        };
        println!("cargo::rustc-link-arg-bins={flag}{}", 8 << 20);
    }
}
