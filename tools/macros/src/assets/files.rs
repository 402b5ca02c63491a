//! Finds the files that a macro names, and has the crate rebuilt when they change.

use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, LitStr, Result};

/// The files read for one use of a macro.
pub struct Files {
    root: PathBuf,
    read: Vec<String>,
}

impl Files {
    /// Paths start from the folder of the package that is being built.
    pub fn of_this_package() -> Result<Files> {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| {
            Error::new(
                Span::call_site(),
                "CARGO_MANIFEST_DIR is not set; build with cargo",
            )
        })?;
        Ok(Files::under(root.into()))
    }

    pub fn under(root: PathBuf) -> Files {
        Files {
            root,
            read: Vec::new(),
        }
    }

    /// Backslashes count as slashes, so that a project moves between systems.
    pub fn find(&mut self, name: &LitStr) -> Result<PathBuf> {
        let path = self.root.join(name.value().replace('\\', "/"));
        self.note(std::slice::from_ref(&path), name)?;
        Ok(path)
    }

    /// Adds files that the one called `name` led to.
    pub fn note(&mut self, paths: &[PathBuf], name: &LitStr) -> Result<()> {
        for path in paths {
            let text = path.to_str().ok_or_else(|| {
                let message = format!(
                    "{}: the path is not UTF-8; rename the folder",
                    path.display()
                );
                Error::new(name.span(), message)
            })?;
            self.read.push(text.to_owned());
        }
        Ok(())
    }

    /// `value` as an expression that depends on the files.
    pub fn track(self, value: TokenStream) -> TokenStream {
        let paths = self.read;
        quote!({
            #( ::rustrad::__depend_on_file!(#paths); )*
            #value
        })
    }
}

/// A folder in cargo's target folder for results that are slow to make. Cargo tells a macro of no
/// such place, but it tells the rustc that the macro runs in.
pub fn cache() -> Option<PathBuf> {
    let out_dir = std::env::args_os()
        .skip_while(|argument| argument != "--out-dir")
        .nth(1)?;
    Some(PathBuf::from(out_dir).with_file_name("rustrad-assets"))
}
