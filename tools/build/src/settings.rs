//! The `[package.metadata.cpc]` table of a manifest.

use serde_json::Value;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// What the compiler favours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimize {
    /// The fewest NOPs.
    #[default]
    Speed,
    /// The fewest bytes.
    Size,
}

/// A program's settings. Each has a default.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many 16 KB screens lie at the top of memory: 1 or 2.
    pub screens: u8,
    /// The kilobytes of RAM that the program may use: 64, or 128 with the 6128's banks.
    pub memory: u16,
    /// Bytes kept among the code for a scroller's panel: its width times its lines.
    pub panel: u16,
    /// What the compiler favours.
    pub optimize: Optimize,
    /// Bytes kept for the stack, if that is more than the compiler works out.
    pub stack: u16,
    /// The picture shown while a disc or tape loads.
    pub loading_screen: Option<PathBuf>,
    /// Further files for the disc.
    pub disc_files: Vec<PathBuf>,
    /// What its web page says.
    pub about: About,
}

/// What a program's web page says of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    /// The heading; by default, the program's name.
    pub title: String,
    /// The package's description, if it has one.
    pub description: String,
    /// A line for each hint.
    pub how_to_play: Vec<String>,
    /// The package's name.
    pub package: String,
    /// The folder of its manifest.
    pub folder: PathBuf,
    /// What a browser keeps its saves under, if the package says.
    pub save_name: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            screens: 1,
            memory: 64,
            panel: 0,
            optimize: Optimize::Speed,
            stack: 0,
            loading_screen: None,
            disc_files: Vec::new(),
            about: About::default(),
        }
    }
}

const TABLE: &str = "package.metadata.cpc";
const KEYS: &str = "screens, memory, panel, optimize, stack, palette, loading-screen, disc-files, \
    title, how-to-play and save-name";

/// Where a panel's first strip starts: clear of the restart vectors and the start-up code.
const PANEL: u32 = 0x100;

impl Settings {
    /// Whether the program may grow into the 6128's banks.
    pub fn has_banks(&self) -> bool {
        self.memory > 64
    }

    /// What the program must leave alone below the screens. The CRTC takes each line of a character
    /// row from a different 2 KB, so a panel is eight strips, 2 KB apart.
    pub(crate) fn reserved_regions(&self) -> Vec<Range<u32>> {
        let starts = (0..8).map(|line| PANEL + line * 0x800);
        let strips = starts.map(|start| start..start + u32::from(self.panel / 8));
        strips.filter(|strip| !strip.is_empty()).collect()
    }

    /// What the runtime and `link.x` are told.
    pub(crate) fn linker_symbols(&self) -> Vec<(&'static str, u32)> {
        // Without `panel`, a scroller's panel has the second screen, if there is one.
        let (panel, strip) = match (self.panel, self.screens) {
            (0, 2) => (0x8000, 0x800),
            (0, _) => (0x8000, 0),
            (bytes, _) => (PANEL, u32::from(bytes / 8)),
        };
        let mut symbols = vec![
            ("__screens", self.screens.into()),
            ("__stack_reserve", self.stack.into()),
            ("__panel", panel),
            ("__panel_strip", strip),
        ];
        symbols.extend(self.has_banks().then_some(("__memory", self.memory.into())));
        symbols
    }

    /// The settings of `program`, which is one of the package's `programs`, each given as
    /// `("bin" or "example", name)`. Its own sub-table overrides the package's keys.
    pub(crate) fn read(
        table: &Value,
        folder: &Path,
        program: (&str, &str),
        programs: &[(&str, &str)],
    ) -> Result<Self, String> {
        let mut package = Self::default();
        if table.is_null() {
            return Ok(package);
        }
        let (groups, keys): (Vec<_>, Vec<_>) =
            entries(table, TABLE)?.partition(|(key, _)| matches!(*key, "bin" | "example"));
        package.apply(keys, TABLE, folder)?;

        // Every sub-table is checked, so that a slip shows whichever program is built.
        let mut chosen = package.clone();
        for (kind, group) in groups {
            for (name, keys) in entries(group, &format!("{TABLE}.{kind}"))? {
                let title = format!("{TABLE}.{kind}.{name}");
                if !programs.contains(&(kind, name)) {
                    return Err(format!("[{title}]: the package has no {kind} `{name}`"));
                }
                let mut own = package.clone();
                own.apply(entries(keys, &title)?, &title, folder)?;
                if (kind, name) == program {
                    chosen = own;
                }
            }
        }
        Ok(chosen)
    }

    fn apply<'a>(
        &mut self,
        keys: impl IntoIterator<Item = (&'a str, &'a Value)>,
        title: &str,
        folder: &Path,
    ) -> Result<(), String> {
        for (key, value) in keys {
            let is_quoted = value.as_str().is_some_and(|it| it.parse::<u64>().is_ok());
            let cure = if is_quoted {
                "\nhelp: write a number without quotes"
            } else {
                ""
            };
            let wrong = |wanted| format!("[{title}]: `{key}` must be {wanted}, not {value}{cure}");
            let number = |low, high| value.as_u64().filter(|n| (low..=high).contains(n));
            // Manifests written on Windows use backslashes.
            let path = |value: &Value| Some(folder.join(value.as_str()?.replace('\\', "/")));
            let text = |value: &Value| value.as_str().map(str::to_owned);
            match key {
                "screens" => self.screens = number(1, 2).ok_or_else(|| wrong("1 or 2"))? as u8,
                "memory" => {
                    let size = value.as_u64().filter(|size| matches!(size, 64 | 128));
                    self.memory = size.ok_or_else(|| wrong("64 or 128"))? as u16;
                }
                "panel" => {
                    let bytes = number(0, 6144).filter(|bytes| bytes.is_multiple_of(32));
                    let wanted =
                        "the panel's width in bytes times its lines: a multiple of 32, up to 6144";
                    self.panel = bytes.ok_or_else(|| wrong(wanted))? as u16;
                }
                "optimize" => {
                    self.optimize = match value.as_str().map(str::to_lowercase).as_deref() {
                        Some("speed") => Optimize::Speed,
                        Some("size") => Optimize::Size,
                        _ => return Err(wrong("\"speed\" or \"size\"")),
                    }
                }
                "stack" => {
                    let bytes = number(0, 0xC000).ok_or_else(|| wrong("0 to 49152 bytes"))?;
                    self.stack = bytes as u16;
                }
                // The asset macros read it, as they do when no `cargo cpc` is at work.
                "palette" if value.is_string() || value.is_array() => {}
                "palette" => return Err(wrong("a path, or a list of colour numbers")),
                "loading-screen" => {
                    self.loading_screen = Some(path(value).ok_or_else(|| wrong("a path"))?);
                }
                "disc-files" => {
                    let paths = value.as_array().and_then(|a| a.iter().map(path).collect());
                    self.disc_files = paths.ok_or_else(|| wrong("a list of paths"))?;
                }
                "title" => self.about.title = text(value).ok_or_else(|| wrong("a string"))?,
                "how-to-play" => {
                    let lines = value.as_array().and_then(|a| a.iter().map(text).collect());
                    self.about.how_to_play = lines.ok_or_else(|| wrong("a list of strings"))?;
                }
                "save-name" => {
                    let name = text(value).ok_or_else(|| wrong("a string"))?;
                    self.about.save_name = Some(name).filter(|name| !name.is_empty());
                }
                _ => {
                    return Err(format!(
                        "[{title}]: unknown key `{key}`; the keys are {KEYS}"
                    ));
                }
            }
        }
        Ok(())
    }
}

fn entries<'a>(
    table: &'a Value,
    title: &str,
) -> Result<impl Iterator<Item = (&'a str, &'a Value)> + use<'a>, String> {
    match table.as_object() {
        Some(table) => Ok(table.iter().map(|(key, value)| (key.as_str(), value))),
        None => Err(format!("`{title}` must be a table, not {table}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    const PROGRAMS: &[(&str, &str)] = &[("bin", "game"), ("example", "flip")];

    fn read(table: Value, program: usize) -> Result<Settings, String> {
        Settings::read(&table, Path::new("here"), PROGRAMS[program], PROGRAMS)
    }

    #[test]
    fn a_missing_table_gives_the_defaults() {
        assert_eq!(read(Value::Null, 0), Ok(Settings::default()));
    }

    #[test]
    fn a_programs_own_table_overrides_the_packages() {
        let table = json!({"optimize": "Size", "example": {"flip": {"screens": 2}}});
        let (game, flip) = (read(table.clone(), 0).unwrap(), read(table, 1).unwrap());
        assert_eq!((game.screens, game.optimize), (1, Optimize::Size));
        assert_eq!((flip.screens, flip.optimize), (2, Optimize::Size));
    }

    #[test]
    fn paths_start_at_the_package() {
        let settings = read(json!({"disc-files": ["data\\a.bin"]}), 0).unwrap();
        assert_eq!(settings.disc_files, [Path::new("here/data/a.bin")]);
    }

    #[test]
    fn slips_are_named() {
        for (table, wanted) in [
            (json!({"screen": 2}), "unknown key `screen`"),
            (json!({"screens": 3}), "`screens` must be 1 or 2, not 3"),
            (json!({"screens": "2"}), "must be 1 or 2, not \"2\""),
            (json!({"memory": 96}), "`memory` must be 64 or 128, not 96"),
            (json!({"stack": "300"}), "without quotes"),
            (json!({"optimize": "fast"}), "\"speed\" or \"size\""),
            (json!({"stack": -1}), "0 to 49152 bytes"),
            (json!({"palette": 3}), "a list of colour numbers"),
            (json!({"disc-files": "a"}), "a list of paths"),
            (json!({"how-to-play": "jump"}), "a list of strings"),
            (json!({"title": 1942}), "`title` must be a string"),
            (json!({"example": {"flop": {}}}), "no example `flop`"),
            (json!({"example": {"flip": {"x": 1}}}), "example.flip]"),
            (json!(3), "must be a table"),
        ] {
            let message = read(table, 0).unwrap_err();
            assert!(message.contains(wanted), "{message}");
        }
    }
}
