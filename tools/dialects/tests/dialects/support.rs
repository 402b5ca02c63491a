//! What the tests share.

use std::path::PathBuf;
use std::process::Command;

use rustrad_dialects::{Dialect, Piece, translate};
use rustrad_z80::{Flat, assemble, assemble_at};
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        // ext4 waits for the disk when a file is written over.
        _ = std::fs::remove_file(&path);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// What pasmo makes of `source`. `None` if it is not installed, which in CI it must be.
    #[track_caller]
    pub fn pasmo(&self, source: &str) -> Option<Vec<u8>> {
        self.write("pasmo.asm", source);
        let mut pasmo = Command::new("pasmo");
        let Ok(output) = pasmo
            .args(["pasmo.asm", "out.bin"])
            .current_dir(&self.0)
            .output()
        else {
            assert!(std::env::var_os("CI").is_none(), "CI needs pasmo");
            eprintln!("skipped: pasmo is not installed");
            return None;
        };
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Some(std::fs::read(self.0.path().join("out.bin")).unwrap())
    }
}

pub fn text(source: &str) -> Piece {
    Piece::Text {
        text: source.to_owned(),
        file: "main.rs".into(),
        line: 1,
    }
}

/// The translation placed at `address`. It must also be fit for a linker.
pub fn placed(dialect: Dialect, pieces: &[Piece], address: u16) -> Result<Flat, String> {
    let text = translate(dialect, pieces, &[])
        .map_err(|it| it.to_string())?
        .text;
    assemble(&text).map_err(|it| it.to_string())?;
    assemble_at(&text, address).map_err(|it| it.to_string())
}

#[track_caller]
pub fn bytes(dialect: Dialect, source: &str) -> Vec<u8> {
    match placed(dialect, &[text(source)], 0) {
        Ok(flat) => flat.bytes,
        Err(error) => panic!("{error}"),
    }
}

/// Each source must give the bytes of the one after it, which is for Rustrad's assembler.
#[track_caller]
pub fn assert_all_mean(dialect: Dialect, cases: &[(&str, &str)]) {
    for (source, plain) in cases {
        assert_eq!(
            bytes(dialect, source),
            assemble_at(plain, 0).unwrap().bytes,
            "{source}"
        );
    }
}

pub fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}
