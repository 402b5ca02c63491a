//! Chooses what to run on someone else's disc, as a person would from its catalogue.

use rustrad_brief::list;
use rustrad_media::{Disc, FileKind, FileName};

/// What `RUN"` tries after a name that has no extension, in order.
const EXTENSIONS: [&str; 3] = ["", "BAS", "BIN"];
const CUSTOMARY: [&str; 2] = ["DISC", "DISK"];
const LOADERS: [&str; 14] = [
    "DISQUE", "DISQ", "DISCO", "LOADER", "RUNME", "RUN", "START", "AUTORUN", "AUTOEXEC", "BOOT",
    "MENU", "LOAD", "CARGADOR", "GO",
];
/// How the names of instructions and cheats begin.
const EXTRAS: [&str; 11] = [
    "README", "READ-ME", "HELP", "INSTR", "LISEZ", "AIDE", "NOTICE", "LEEME", "CHEAT", "POKE",
    "TRAINER",
];

pub struct Choice {
    pub command: String,
    /// Why the command may be the wrong one, and what to do then.
    pub doubt: Option<String>,
}

/// A file that `RUN"` would take.
struct Program {
    name: FileName,
    is_basic: bool,
    contents: Vec<u8>,
}

/// What speaks against a program, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_not_customary: bool,
    is_hidden: bool,
    is_an_extra: bool,
    has_an_odd_extension: bool,
    /// The place among the [`LOADERS`], for BASIC.
    loader: usize,
    is_loaded_by_another: bool,
    /// Authors bring a file to the top of the catalogue with a name such as `-GAME`.
    is_not_on_top: bool,
    is_plain_machine_code: bool,
    is_not_the_title: bool,
    /// As `GAME2` or `GAME.BIN` beside `GAME.BAS`.
    follows_another: bool,
}

/// `title` is the name of the disc's image.
pub fn choose(disc: &Disc, title: &str) -> Choice {
    let names = disc.files().unwrap_or_default();
    let mut programs: Vec<Program> = Vec::new();
    for &name in &names {
        if programs.iter().all(|known| known.name != name) {
            programs.extend(Program::read(disc, name));
        }
    }
    let rank = |program: &Program| (program.rank(disc, &programs, title), program.name);
    let mut ranked: Vec<_> = programs.iter().map(rank).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));

    let is_for_cpm = |name: &FileName| matches!(name.extension().as_str(), "COM" | "EMS");
    let boots = |best: &Rank| best.is_not_customary && names.iter().any(is_for_cpm);
    if disc.has_boot_sector() && ranked.first().is_none_or(|(best, _)| boots(best)) {
        let others = Vec::from_iter(ranked.iter().map(|(_, name)| *name));
        return Choice {
            command: "|cpm".to_owned(),
            doubt: others.first().map(|&name| {
                let cause = format!("the disc starts CP/M, but also has {}", list(&others));
                with_cure(&cause, &command(name, &names))
            }),
        };
    }
    let Some((best, first)) = ranked.first() else {
        let cause = "nothing on the disc looks like a program, so it may be a second side";
        return Choice {
            command: "cat".to_owned(),
            doubt: Some(with_cure(cause, "run\"name")),
        };
    };
    let rivals = ranked.iter().filter(|(rank, _)| rank.rivals(best));
    let rivals = Vec::from_iter(rivals.map(|(_, name)| *name));
    Choice {
        command: command(*first, &names),
        doubt: rivals.get(1).map(|&second| {
            let cause = format!("any of these may start the disc: {}", list(&rivals));
            with_cure(&cause, &command(second, &names))
        }),
    }
}

impl Program {
    fn read(disc: &Disc, name: FileName) -> Option<Self> {
        if !name.can_be_typed() || matches!(name.extension().as_str(), "BAK" | "$$$") {
            return None;
        }
        let (kind, contents) = match disc.read(name) {
            Ok(contents) => (FileKind::of(&contents), contents),
            // Protection can hide a file from all but AMSDOS.
            Err(_) if name.extension() == "BAS" => (FileKind::Basic, Vec::new()),
            Err(_) => return None,
        };
        // Data can begin with a number as well as a listing can.
        let is_odd_text = contents
            .trim_ascii_start()
            .first()
            .is_some_and(u8::is_ascii_digit)
            && !matches!(name.extension().as_str(), "" | "BAS" | "ASC");
        (kind != FileKind::Data && !is_odd_text).then(|| Self {
            name,
            is_basic: kind == FileKind::Basic,
            contents: contents.to_ascii_uppercase(),
        })
    }

    fn rank(&self, disc: &Disc, all: &[Self], title: &str) -> Rank {
        let (stem, extension) = (self.name.stem(), self.name.extension());
        let others = || all.iter().filter(|other| other.name != self.name);
        let is_customary = CUSTOMARY.contains(&&*stem) && EXTENSIONS.contains(&&*extension);
        // Machine code with no extension is there to be typed, as BASIC is.
        let is_a_front = self.is_basic || extension.is_empty();
        let loader = LOADERS
            .iter()
            .position(|usual| *usual == stem && is_a_front);
        let is_on_top = stem.starts_with(|c: char| c < '0');
        let (word, title) = (letters(&stem), letters(title));
        Rank {
            is_not_customary: !is_customary,
            // A person types the stem that they see, which may reach a hidden file.
            is_hidden: (all.iter().filter(|it| it.name.stem() == stem))
                .all(|it| disc.is_hidden(it.name)),
            is_an_extra: EXTRAS.iter().any(|extra| stem.starts_with(extra)),
            has_an_odd_extension: !EXTENSIONS.contains(&&*extension) && !is_on_top,
            loader: loader.unwrap_or(LOADERS.len()),
            is_loaded_by_another: others().any(|other| other.loads(self.name)),
            is_not_on_top: !is_on_top,
            is_plain_machine_code: !is_a_front,
            is_not_the_title: word.len() < 3 || !title.contains(&word),
            follows_another: others().any(|other| {
                let order = |name: FileName| (name.stem().len(), tried_at(name));
                stem.starts_with(&other.name.stem()) && order(other.name) < order(self.name)
            }),
        }
    }

    /// Whether it is BASIC with that name in quotes.
    fn loads(&self, name: FileName) -> bool {
        let (stem, whole) = (name.stem(), name.to_string());
        let strings = self.contents.split(|byte| *byte == b'"').skip(1);
        let mut names = strings.filter_map(|text| {
            let text = text.strip_prefix(b"!").unwrap_or(text);
            text.split(|byte| *byte < b' ').next()
        });
        let is_meant = |text: &[u8]| text == whole.as_bytes() || text == stem.as_bytes();
        self.is_basic && names.any(is_meant)
    }
}

impl Rank {
    /// Whether only weak signs put it behind `best`. A name of the custom leaves no doubt.
    fn rivals(&self, best: &Self) -> bool {
        let is_named = !best.is_not_customary || best.loader < LOADERS.len();
        let strong = |rank: &Self| {
            [
                rank.is_hidden,
                rank.is_an_extra,
                rank.has_an_odd_extension,
                rank.is_loaded_by_another,
                rank.is_not_on_top,
                rank.follows_another,
            ]
        };
        self == best || !is_named && strong(self) == strong(best)
    }
}

fn letters(text: &str) -> String {
    let letters = text.chars().filter(char::is_ascii_alphanumeric);
    letters.collect::<String>().to_ascii_uppercase()
}

/// When `RUN"` tries the extension of `name`.
fn tried_at(name: FileName) -> usize {
    let place = EXTENSIONS.iter().position(|it| *it == name.extension());
    place.unwrap_or(EXTENSIONS.len())
}

/// The shortest command that reaches `name` among `names`.
fn command(name: FileName, names: &[FileName]) -> String {
    let comes_first =
        |other: &FileName| other.stem() == name.stem() && tried_at(*other) < tried_at(name);
    let text = match tried_at(name) == EXTENSIONS.len() || names.iter().any(comes_first) {
        true => name.to_string(),
        false => name.stem(),
    };
    // BASIC takes one `!` for itself, to mean that a tape should load in silence.
    let spare = if text.starts_with('!') { "!" } else { "" };
    format!("run\"{spare}{}", text.to_lowercase())
}

fn with_cure(cause: &str, example: &str) -> String {
    let quoted = example.replace('\'', r"'\''");
    format!("{cause}\nhelp: choose with --command, as in --command '{quoted}'")
}

#[cfg(test)]
mod tests;
