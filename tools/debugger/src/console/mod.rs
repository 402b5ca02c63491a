//! The commands that are typed at the prompt, or in an editor's console.

mod help;
pub mod show;

use rustrad_harness::{Change, Key};

use crate::{Debugger, Error, Motion, Result, Rules, Stride, Target, expression, hardware, refuse};

/// `memory` shows no more at once.
const MOST_BYTES: u16 = 4096;

pub enum Outcome {
    Text(String),
    /// The front is to start this, and to report its end.
    Start(Motion),
    /// The program is somewhere else, and the debugger's next `poll` says why.
    Moved,
    Restarted,
    Quit,
}

#[derive(Default)]
pub struct Console {
    /// The frame that names are looked up in.
    pub frame: usize,
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

fn whole_number<T: TryFrom<i128>>(text: &str, what: &str) -> Result<T> {
    let number = expression::number(text).and_then(|it| it.try_into().ok());
    number.ok_or_else(|| Error(format!("`{text}` is no {what}")))
}

fn count_or<T: TryFrom<i128>>(text: &str, default: T) -> Result<T> {
    if text.is_empty() {
        Ok(default)
    } else {
        whole_number(text, "count")
    }
}

/// `PLACE [hit COUNT] [if CONDITION] [log MESSAGE]`
fn split_rules(text: &str) -> (&str, Rules<'_>) {
    fn cut<'a>(text: &'a str, word: &str) -> (&'a str, Option<&'a str>) {
        text.split_once(word)
            .map_or((text, None), |it| (it.0, Some(it.1)))
    }
    let (text, log) = cut(text, " log ");
    let (text, condition) = cut(text, " if ");
    let (place, count) = cut(text, " hit ");
    let (condition, later_count) = condition.map(|it| cut(it, " hit ")).unzip();
    (
        place.trim(),
        Rules {
            condition,
            count: count.or(later_count.flatten()),
            log,
        },
    )
}

fn stride(command: &str, rest: &str) -> Result<Option<Stride>> {
    let stride = match command {
        "frame" => return Ok(Some(Stride::Frames(count_or(rest, 1)?))),
        "continue" => Stride::Run,
        "step" => Stride::Into,
        "next" => Stride::Over,
        "finish" => Stride::Out,
        "stepi" => Stride::Instruction,
        "nexti" => Stride::InstructionOver,
        _ => return Ok(None),
    };
    match rest {
        "" => Ok(Some(stride)),
        _ => refuse(format!("`{command}` takes nothing after it")),
    }
}

/// Whether a line starts with a command.
pub fn is_command(line: &str) -> bool {
    help::resolve(split_word(line).0).is_some()
}

impl Console {
    pub fn execute(&mut self, debugger: &mut Debugger, line: &str) -> Result<Outcome> {
        let (word, rest) = split_word(line);
        let Some(command) = help::resolve(word) else {
            return refuse(format!(
                "there is no command `{word}`: `help` lists them, and `print {word}` shows a value"
            ));
        };
        if let Some(stride) = stride(command, rest)? {
            return Ok(Outcome::Start(Motion::Forward(stride)));
        }
        let needs = |what: &str| match rest {
            "" => refuse(format!("`{command}` needs {what}")),
            _ => Ok(rest),
        };
        if let Some(forward) = command.strip_prefix("back ") {
            return self.execute(debugger, &format!("back {forward} {rest}"));
        }
        Ok(Outcome::Text(match command {
            "back" => {
                let (word, rest) = split_word(rest);
                let command = if word.is_empty() {
                    Some("next")
                } else {
                    help::resolve(word)
                };
                let Some(stride) = stride(command.unwrap_or_default(), rest)? else {
                    return refuse(
                        "`back` goes before continue, step, next, finish, stepi, nexti or frame",
                    );
                };
                return Ok(Outcome::Start(Motion::Backward(stride)));
            }
            "who" => {
                let target = data(
                    debugger,
                    self.frame,
                    needs("a variable, `pixel X Y` or an address")?,
                )?;
                return debugger.go_to_last_write(target).map(|_| Outcome::Moved);
            }
            "restart" => {
                debugger.restart();
                return Ok(Outcome::Restarted);
            }
            "quit" => return Ok(Outcome::Quit),
            "break" | "watch" => {
                let (place, rules) = split_rules(needs("a place; see `help`")?);
                let target = match command {
                    "break" => self.code(debugger, place)?,
                    _ => data(debugger, self.frame, place)?,
                };
                show::breakpoint(debugger.add(target, rules)?)
            }
            "breaks" if debugger.breakpoints().is_empty() => {
                "There are no breakpoints or watches.\n".to_owned()
            }
            "breaks" => debugger
                .breakpoints()
                .iter()
                .map(show::breakpoint)
                .collect(),
            "delete" => {
                let ids = match rest {
                    "" => debugger.breakpoints().iter().map(|it| it.id).collect(),
                    _ => rest
                        .split_whitespace()
                        .map(|it| whole_number(it, "breakpoint's number"))
                        .collect::<Result<Vec<u32>>>()?,
                };
                ids.into_iter().try_for_each(|it| debugger.remove(it))?;
                String::new()
            }
            "press" | "release" => {
                let keys = needs("keys, such as `space` or `joy-left`")?
                    .split_whitespace()
                    .map(str::parse::<Key>);
                let change = if command == "press" {
                    Change::Press
                } else {
                    Change::Release
                };
                let keys = keys.collect::<std::result::Result<Vec<_>, _>>()?;
                keys.into_iter().for_each(|it| debugger.apply(change(it)));
                String::new()
            }
            "screenshot" => {
                debugger
                    .cpc()
                    .screen()
                    .save_png(needs("the name of a PNG file")?)?;
                format!("Saved {rest}\n")
            }
            "up" | "down" => {
                let count = debugger.look(|it| it.frames().len());
                self.frame = match (command, count_or(rest, 1)?) {
                    ("up", by) => self.frame.saturating_add(by).min(count.saturating_sub(1)),
                    (_, by) => self.frame.saturating_sub(by),
                };
                debugger.look(|it| show::frame(it, self.frame))
            }
            "print" => debugger.look(|it| {
                Ok::<_, Error>(show::value(
                    it,
                    &it.evaluate(self.frame, needs("an expression")?)?,
                ))
            })?,
            "locals" => debugger
                .look(|it| show::table(&it.locals(self.frame), "There are no variables here.")),
            "statics" => debugger.look(|it| show::table(&it.statics(), "There are no statics.")),
            "objects" => debugger.look(|it| show::objects(it, rest)),
            "backtrace" => debugger.look(|it| show::backtrace(it, self.frame)),
            "list" => self.list(debugger, rest)?,
            "registers" => show::registers(debugger.cpc()),
            "machine" => show::table(&hardware::machine(debugger), ""),
            "memory" => {
                let (place, length) = split_word(needs("an address or a variable")?);
                let start = hardware::locate(debugger, self.frame, place)?;
                show::memory(
                    start,
                    &hardware::read(
                        debugger.cpc(),
                        start,
                        count_or(length, 64)?.min(MOST_BYTES).into(),
                    ),
                )
            }
            "disassemble" => {
                let start = Some(rest).filter(|it| !it.is_empty());
                let start = start
                    .map(|it| hardware::locate(debugger, self.frame, it))
                    .transpose()?;
                show::disassembly(debugger, start)
            }
            _ => help::text(),
        }))
    }

    fn source(&self, debugger: &Debugger) -> Result<rustrad_z80::Frame> {
        let source = debugger.look(|it| it.frames().get(self.frame)?.source.clone());
        source.ok_or_else(|| {
            Error("there is no line of Rust here: name a file, as in `main.rs:12`".to_owned())
        })
    }

    fn list(&self, debugger: &Debugger, line: &str) -> Result<String> {
        let source = self.source(debugger)?;
        let middle = if line.is_empty() {
            source.line
        } else {
            whole_number(line, "line")?
        };
        Ok(show::lines(&source, middle, 8))
    }

    /// `FILE:LINE`, `LINE`, `FUNCTION` or `&ADDRESS`
    fn code(&self, debugger: &Debugger, place: &str) -> Result<Target> {
        if let Ok(line) = place.parse() {
            return debugger.line(&self.source(debugger)?.file, line);
        }
        if let Some(address) = hardware::parse_address(debugger.cpc(), place) {
            return Ok(Target::of_instruction(address));
        }
        match place
            .rsplit_once(':')
            .map(|(file, line)| (file, line.parse()))
        {
            Some((file, Ok(line))) => debugger.line(file, line),
            _ => debugger.function(place),
        }
    }
}

/// What to watch for `pixel X Y`, `&ADDRESS [LENGTH]` or an expression.
pub fn data(debugger: &Debugger, frame: usize, text: &str) -> Result<Target> {
    let (word, rest) = split_word(text);
    if word == "pixel" && !rest.is_empty() {
        let both = rest.replace(',', " ");
        let (x, y) = split_word(&both);
        return debugger.pixel(
            whole_number(x, "column of pixels")?,
            whole_number(y, "line of pixels")?,
        );
    }
    match hardware::parse_address(debugger.cpc(), word) {
        Some(address) => Ok(Target::of_bytes(address, count_or(rest, 1)?)),
        None => debugger.look(|it| it.target(Some(frame), &it.evaluate(frame, text)?)),
    }
}
