//! `cargo cpc new`

mod origin;
mod template;

use crate::{files, report::Report};
use anyhow::{Context, Result, bail};
pub use origin::Origin;
use serde_json::json;
use std::{
    fs,
    hash::{BuildHasher, RandomState},
    path::{self, PathBuf},
};
use template::{MANIFEST, Template};

/// Cargo refuses these for a binary, or the game's dependencies have them.
const TAKEN: &str = "alloc build core deps examples incremental rustrad std test";
const LONGEST_NAME: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "\
The game has sprites, a level for the Tiled editor, a tune and tests. To play it, go to DIR and
run `cargo cpc run`.")]
pub struct Args {
    /// A folder that is empty, or does not exist yet
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to start from
    #[arg(long, value_enum, default_value_t = Template::Garden)]
    template: Template,
    /// The package's name [default: from the folder's]
    #[arg(long)]
    name: Option<String>,
    /// A checkout or git URL of Rustrad to depend on [default: where this command came from]
    #[arg(long, value_name = "FOLDER|URL")]
    rustrad: Option<String>,
}

pub fn new(args: &Args) -> Result<Report> {
    let shown = args.folder.display();
    let folder = fs::canonicalize(&args.folder)
        .or_else(|_| path::absolute(&args.folder))
        .with_context(|| format!("cannot find {shown}"))?;
    let is_empty = |mut entries: fs::ReadDir| {
        entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
    };
    if folder.exists() && !fs::read_dir(&folder).is_ok_and(is_empty) {
        bail!("{shown} already exists\nhelp: name a new folder, or an empty one");
    }
    let name = match &args.name {
        Some(name) => name.clone(),
        None => name_from(&folder.file_name().unwrap_or_default().to_string_lossy()),
    };
    check_name(&name)?;
    let origin = match &args.rustrad {
        Some(place) => Origin::named(place)?,
        None => Origin::of_this_command()?,
    };

    let manifest = manifest(&name, &origin, args.template);
    let mut contents = vec![("Cargo.toml", manifest.into_bytes())];
    contents.extend(
        origin
            .lock_file(&[])
            .map(|text| ("Cargo.lock", text.into())),
    );
    contents.extend((args.template.files()).map(|&(file, bytes)| (file, bytes.to_vec())));
    let outputs = contents.into_iter();
    let outputs = Vec::from_iter(outputs.map(|(file, bytes)| (folder.join(file), bytes)));
    files::write_all(&outputs)?;

    let paths = Vec::from_iter(outputs.iter().map(|(path, _)| path.to_string_lossy()));
    let text =
        format!("Made the game `{name}` in {shown}. Go there, and play it with `cargo cpc run`.\n");
    Ok(Report::new(json!({ "name": name, "files": paths }), text))
}

fn manifest(name: &str, origin: &Origin, template: Template) -> String {
    let fill = |line: &str| match line.split_once(" = ") {
        Some(("name", _)) => format!("name = \"{name}\"\n"),
        Some(("save-name", _)) => format!("save-name = \"{}\"\n", save_name(name)),
        Some((package, "ORIGIN")) => format!("{package} = {}\n", origin.dependency(package)),
        None if line == "SETTINGS" => template.settings().to_owned(),
        _ => format!("{line}\n"),
    };
    String::from_iter(MANIFEST.lines().map(fill)) + &origin.patches(&[])
}

/// A host such as itch.io gives all its games one storage, and many of them are called `game`.
fn save_name(name: &str) -> String {
    format!("{name}-{:016x}", RandomState::new().hash_one(name))
}

/// `Mon Château!` gives `mon-chateau`.
fn name_from(folder: &str) -> String {
    let plain = |letter: char| {
        let mut pairs = "àáâãäåçèéêëìíîïñòóôõöøùúûüýÿ"
            .chars()
            .zip("aaaaaaceeeeiiiinoooooouuuuyy".chars());
        pairs.find(|it| it.0 == letter).map_or(letter, |it| it.1)
    };
    // macOS may give an accent as a character of its own.
    let is_accent = |letter: &char| ('\u{300}'..='\u{36F}').contains(letter);
    let folder = String::from_iter(
        folder
            .to_lowercase()
            .chars()
            .filter(|it| !is_accent(it))
            .map(plain),
    );
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let problem = if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        "it must start with a letter from A to Z"
    } else if !name.chars().all(is_plain) || name.len() > LONGEST_NAME {
        "it may have up to 64 letters, digits, `-` and `_`"
    } else if TAKEN.split(' ').any(|taken| taken == name) || name.starts_with("rustrad-") {
        "Rust or Rustrad uses that name"
    } else {
        return Ok(());
    };
    bail!("a package cannot be called {name:?}: {problem}\nhelp: choose another with --name")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_with_an_accent_stays_in_the_name() {
        assert_eq!(
            name_from("Étoile du Château, año 2!"),
            "etoile-du-chateau-ano-2"
        );
        assert_eq!(name_from("Cha\u{302}teau"), "chateau");
    }

    #[test]
    fn two_games_of_one_name_do_not_share_their_saves() {
        let [first, second] = [(); 2].map(|()| {
            let manifest = manifest("game", &Origin::Registry, Template::Garden);
            let line = manifest.lines().find(|it| it.starts_with("save-name"));
            line.unwrap().to_owned()
        });
        assert!(first.starts_with("save-name = \"game-"), "{first}");
        assert_ne!(first, second);
    }
}
