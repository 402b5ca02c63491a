//! Finds the files that a macro names, has the crate rebuilt when they change, and passes on what
//! there is to say of them.

use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, LitStr, Result};

/// The files read for one use of a macro.
pub struct Files {
    root: PathBuf,
    read: Vec<String>,
    pub warnings: Vec<(String, Span)>,
    records: Vec<String>,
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
            warnings: Vec::new(),
            records: Vec::new(),
        }
    }

    /// Backslashes count as slashes, so that a project moves between systems.
    pub fn path(&self, name: &LitStr) -> PathBuf {
        self.root.join(name.value().replace('\\', "/"))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The [`path`](Self::path) of a file that the macro reads.
    pub fn find(&mut self, name: &LitStr) -> Result<PathBuf> {
        let path = self.path(name);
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
            if !self.read.iter().any(|known| known == text) {
                self.read.push(text.to_owned());
            }
        }
        Ok(())
    }

    /// Has rustc show these at the argument `name`.
    pub fn warn(
        &mut self,
        warnings: impl IntoIterator<Item = rustrad_assets::Error>,
        name: &LitStr,
    ) {
        let warnings = rustrad_brief::messages(warnings).into_iter();
        self.warnings
            .extend(warnings.map(|warning| (warning, name.span())));
    }

    /// Leaves a record of pens for `rustrad-build`, which alone sees the whole program, and whose
    /// `palettes.rs` has the fields. It goes as the name of an environment variable: rustc lists those
    /// for cargo, and nothing reaches the program.
    pub fn record(&mut self, fields: [&str; 5]) {
        let name = fields
            .join("|")
            .replace(|letter: char| letter == '=' || letter.is_control(), "?");
        self.records
            .push(format!("RUSTRAD_PENS|{}", name.replace('\\', "/")));
    }

    /// `value` as an expression that depends on the files.
    pub fn track(self, value: TokenStream) -> TokenStream {
        let (paths, records) = (self.read, self.records);
        // On stable Rust, a macro has no other way to warn.
        let warnings = self.warnings.iter().map(|(message, span)| {
            quote_spanned!(*span=> const _: () = { #[deprecated(note = #message)] const ASSET: () = (); ASSET };)
        });
        quote!({
            #( ::rustrad::__depend_on_file!(#paths); )*
            #( const _: ::core::option::Option<&str> = ::core::option_env!(#records); )*
            // `rustrad-build` lists Tiled's projects there, so that a new one counts at once.
            const _: ::core::option::Option<&str> = ::core::option_env!("RUSTRAD_TILED_PROJECTS");
            #(#warnings)*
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

/// The file that rustc was given, by its canonical path.
pub fn crate_root() -> Option<PathBuf> {
    let mut arguments = std::env::args_os().map(PathBuf::from);
    let root = arguments.find(|it| it.extension().is_some_and(|it| it == "rs"))?;
    root.canonicalize().ok()
}

/// Whether the macro runs in a build by cargo, and not in an editor or a test.
pub fn is_in_rustc() -> bool {
    cache().is_some()
}
