//! Checks constant texts against constant alphabets, where a program asks for that.
//!
//! The request is a block of assembly, `.alphabet "MESSAGE"`. Its operands are a text's start and length, an
//! alphabet, and the first code and the count of a run of Latin-1. If all are constants, each character
//! of the text must be in the run or be allowed by the alphabet; `%c` in the message names one that is not.
//!
//! An alphabet is a constant: [`MAGIC`], a byte that is 1 if texts are read as Latin-1 and not as UTF-8, and
//! pairs of words. Each has a character, and the one of the run that it needs, or else &FFFF.
//!
//! Neither requests nor alphabets reach the back end.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::owners::module::{Module, unescaped_bytes};
use crate::{Error, ErrorKind, Result};

const REQUEST: &str = r"\0A.alphabet \22";
const MAGIC: &str = r"\00alphabet\00";
const NEEDS_NOTHING: u16 = 0xFFFF;

/// The module with no requests, and with each alphabet empty.
pub(crate) fn stripped(text: String) -> String {
    if !text.contains(REQUEST) && !text.contains(MAGIC) {
        return text;
    }
    let mut kept = String::with_capacity(text.len());
    for line in text.split_inclusive('\n').filter(|it| !is_request(it)) {
        match constant(line).filter(|it| it.bytes.starts_with(MAGIC)) {
            Some(it) => kept.extend([it.before, " constant [0 x i8] zeroinitializer", it.after]),
            None => kept += line,
        }
    }
    kept
}

/// Fails with every character that a request refuses, by file and line.
pub(crate) fn check(text: &str) -> Result<()> {
    if !text.contains(REQUEST) {
        return Ok(());
    }
    let constants = HashMap::from_iter(
        text.lines()
            .filter_map(constant)
            .map(|it| (it.name, it.bytes)),
    );
    let requests = text.lines().filter(|it| is_request(it));
    let refused = requests.filter_map(|line| Some((line, refused(line, &constants)?)));
    let refused = Vec::from_iter(refused.filter(|it| !it.1.is_empty()));
    if refused.is_empty() {
        return Ok(());
    }
    let module = Module::scan(text);
    let mut problems = BTreeSet::new();
    for (line, characters) in refused {
        let (_, message) = line.split_once(REQUEST).unwrap_or_default();
        let (message, _) = message.split_once(r"\22").unwrap_or_default();
        for character in characters {
            let name = format!("{character:?} (U+{:04X})", u32::from(character));
            problems.insert((caller(&module, line), message.replace("%c", &name)));
        }
    }
    let lines = problems.into_iter().map(|(place, message)| match place {
        Some((file, line)) => format!("{}:{line}: {message}", file.display()),
        None => message,
    });
    Err(Error::new(
        ErrorKind::Rust,
        rustrad_brief::messages(lines).join("\n"),
    ))
}

fn is_request(line: &str) -> bool {
    let assembly = line.strip_prefix("  ").and_then(|it| it.split_once('"'));
    assembly.is_some_and(|(call, rest)| call.contains(" asm ") && rest.contains(REQUEST))
}

/// The line that defines a constant of plain bytes, in parts.
struct Constant<'a> {
    name: &'a str,
    before: &'a str,
    /// With LLVM's escapes.
    bytes: &'a str,
    after: &'a str,
}

fn constant(line: &str) -> Option<Constant<'_>> {
    let (name, _) = line.strip_prefix('@')?.split_once(" = ")?;
    let (before, value) = line.split_once(" constant [")?;
    let (length, value) = value.split_once(" x i8] c\"")?;
    let (bytes, after) = value.split_once('"')?;
    let is_plain = length.parse::<usize>().is_ok() && !before[1 + name.len()..].contains('"');
    is_plain.then_some(Constant {
        name,
        before,
        bytes,
        after,
    })
}

/// The characters that a request refuses, or `None` if an operand is not a constant.
fn refused(line: &str, constants: &HashMap<&str, &str>) -> Option<Vec<char>> {
    let (_, operands) = line.split_once("\"(")?;
    let mut operands = Operands(operands);
    let (text, length) = (operands.bytes(constants)?, operands.number()?);
    let alphabet = operands.bytes(constants)?;
    let (first, count) = (operands.number()? as u8, operands.number()?);

    let text = text.get(..length.into())?;
    let alphabet = alphabet.strip_prefix(unescaped_bytes(MAGIC).as_slice())?;
    let (&is_latin_1, entries) = alphabet.split_first()?;
    let is_in_run =
        |code: u32| u8::try_from(code).is_ok_and(|it| u16::from(it.wrapping_sub(first)) < count);
    let is_allowed = |code: u32| {
        let allows = |&[a, b, c, d]: &[u8; 4]| {
            let needs = u16::from_le_bytes([c, d]);
            code == u32::from_le_bytes([a, b, 0, 0])
                && (needs == NEEDS_NOTHING || is_in_run(needs.into()))
        };
        is_in_run(code) || entries.as_chunks().0.iter().any(allows)
    };
    let mut refused = Vec::new();
    for chunk in text.utf8_chunks() {
        refused.extend(chunk.valid().chars().filter(|&it| match is_latin_1 {
            0 => !is_allowed(it.into()),
            _ => !it.to_string().bytes().all(|byte| is_allowed(byte.into())),
        }));
        let others = chunk.invalid().iter().map(|&byte| char::from(byte));
        refused.extend(others.filter(|&it| !is_allowed(it.into())));
    }
    Some(refused)
}

/// What is left of a call's arguments.
struct Operands<'a>(&'a str);

impl<'a> Operands<'a> {
    /// The last word before the next comma or closing bracket.
    fn word(&mut self) -> Option<&'a str> {
        let (operand, rest) = self.0.split_once([',', ')'])?;
        self.0 = rest;
        operand.rsplit(' ').next()
    }

    fn number(&mut self) -> Option<u16> {
        self.word()?.parse::<i32>().ok().map(|it| it as u16)
    }

    /// A constant's bytes, from where the operand points.
    fn bytes(&mut self, constants: &HashMap<&str, &str>) -> Option<Vec<u8>> {
        let (name, offset) = match self.word()? {
            // `getelementptr (i8, ptr @name, i16 offset)`
            "(i8" => {
                let place = (self.word()?, self.number()?);
                self.word()?;
                place
            }
            name => (name, 0),
        };
        let bytes = unescaped_bytes(constants.get(name.strip_prefix('@')?)?);
        Some(bytes.get(offset.into()..)?.to_vec())
    }
}

/// Where the crate that made a request was called: the request was inlined there.
fn caller(module: &Module, request: &str) -> Option<(PathBuf, usize)> {
    let places = module.inlined_places(request);
    let sources = places.first()?.0.ancestors().find(|it| it.ends_with("src"));
    let is_outside = |file: &PathBuf| sources.is_none_or(|it| !file.starts_with(it));
    (places
        .iter()
        .skip(1)
        .find(|it| is_outside(&it.0))
        .or(places.last()))
    .cloned()
}
