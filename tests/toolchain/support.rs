//! A package outside the project, and the command run on it.

use serde_json::Value;
use std::{
    cell::Cell,
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    path::{Path, PathBuf},
    process::Command,
    thread,
};
use tempfile::TempDir;

pub const SAMPLE: &str = include_str!("../programs/src/bin/sample.rs");

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .canonicalize()
        .unwrap()
}

/// A whole program, from its items and the body of its `main`.
pub fn source(items: &str, main: &str) -> String {
    format!(
        "#![no_std]\n#![no_main]\nuse rustrad::*;\n{items}\n\
         #[entry]\nfn main() -> ! {{\n{main}\n}}\n"
    )
}

/// Cargo makes one build at a time in a target folder, so half the packages have a second one.
/// The project's own programs stay where its other tests build them.
pub fn target_dir(package: &Path) -> PathBuf {
    let name = match package != root() && hash(package) & 1 == 1 {
        true => "cpc-second",
        false => "cpc",
    };
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(name)
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// The command, with no display, and with a `core` that is already built.
pub fn cargo_cpc(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-cpc"));
    command
        .current_dir(folder)
        .args(arguments.split_whitespace());
    command.env("RUSTRAD_TARGET_DIR", target_dir(folder));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// A temporary folder, with a space in its path.
pub struct Folder(TempDir);

impl Folder {
    /// A test gets the same path in each run, if it is free, so that what was built there still serves.
    pub fn new() -> Self {
        thread_local!(static MADE: Cell<u32> = const { Cell::new(0) });
        let key = hash((
            root(),
            thread::current().name(),
            MADE.replace(MADE.get() + 1),
        ));
        let name = format!("my game {key:x}");
        let make = |random| {
            tempfile::Builder::new()
                .prefix(&name)
                .rand_bytes(random)
                .tempdir()
        };
        Self(make(0).or_else(|_| make(6)).unwrap())
    }

    /// The package `demo`, whose only dependency is `rustrad`.
    pub fn with_package(main: &str, settings: &str) -> Self {
        let folder = Self::new();
        let manifest = format!(
            "[package]\nname = 'demo'\nversion = '0.1.0'\nedition = '2024'\n\
             [dependencies]\nrustrad = {{ path = {:?} }}\n[package.metadata.cpc]\n{settings}",
            root()
        );
        folder.write("Cargo.toml", manifest);
        folder.write("src/main.rs", main);
        // The same versions as the project's, so that nothing has to be fetched.
        fs::copy(root().join("Cargo.lock"), folder.path("Cargo.lock")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in a folder, sorted; none if it does not exist.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|e| e.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        cargo_cpc(self.0.path(), arguments)
    }

    pub fn cpc(&self, arguments: &str) -> Ran {
        Ran::new(&mut self.command(arguments))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn new(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Checks the exit code, and that standard error has each of these phrases.
    #[track_caller]
    pub fn assert(&self, code: i32, phrases: &[&str]) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        for phrase in phrases {
            assert!(
                self.stderr.contains(phrase),
                "no `{phrase}` in:\n{}",
                self.stderr
            );
        }
        self
    }

    /// Standard output, which must be one JSON object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        let json: Value = serde_json::from_str(&self.stdout).expect(&self.stderr);
        assert!(json.is_object());
        json
    }
}

/// Upright stripes of red and white, 8 pixels wide.
pub fn stripes_png(width: u32, height: u32) -> Vec<u8> {
    png(width, height, |x| {
        [[255, 0, 0], [255; 3]][(x / 8 % 2) as usize]
    })
}

/// A picture with a colour for each column.
pub fn png(width: u32, height: u32, colour: impl Fn(u32) -> [u8; 3]) -> Vec<u8> {
    let pixel = |index| colour(index % width);
    let pixels: Vec<u8> = (0..width * height).flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    file
}
