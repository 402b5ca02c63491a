//! Words, names, numbers and strings.

use super::{Result, Source};

/// Types and constants nest no deeper than this.
const DEEPEST: u32 = 100;

/// A position in the text of one item or instruction.
#[derive(Clone)]
pub struct Cursor<'s, 'a> {
    pub source: &'s Source<'a>,
    rest: &'a str,
    depth: u32,
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-' | b'+')
}

/// Splits off the name that `text` starts with, which may be quoted. Its escapes are kept.
pub fn split_name(text: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = text.strip_prefix('"') {
        return quoted.split_once('"');
    }
    let length = text.bytes().take_while(|&byte| in_word(byte)).count();
    (length > 0).then(|| text.split_at(length))
}

/// The bytes of a string, in which `\\` is a backslash and `\4A` is a byte.
pub fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                (Some(high), Some(low)) => (high << 4 | low, 3),
                _ => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// A string as text.
pub fn text_of(escaped: &str) -> String {
    String::from_utf8_lossy(&unescape(escaped)).into_owned()
}

impl<'s, 'a> Cursor<'s, 'a> {
    pub fn new(source: &'s Source<'a>, text: &'a str) -> Self {
        Self {
            source,
            rest: text.trim_ascii_start(),
            depth: 0,
        }
    }

    /// A cursor on other text that counts towards the same nesting limit.
    pub fn over(&self, text: &'a str) -> Self {
        Self {
            depth: self.depth,
            ..Self::new(self.source, text)
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            return Err(format!("a type or constant nests more than {DEEPEST} deep"));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_ascii_start();
    }

    pub fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub fn starts_with(&self, text: &str) -> bool {
        self.rest.starts_with(text)
    }

    /// The next word, which is empty if something else comes next.
    pub fn peek_word(&self) -> &'a str {
        &self.rest[..self.rest.bytes().take_while(|&byte| in_word(byte)).count()]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.starts_with(word) && self.peek_word() == word;
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Takes punctuation, if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    /// Refuses any text that has not been read.
    pub fn end(&self) -> Result<()> {
        match self.peek() {
            None | Some(b';') => Ok(()),
            Some(_) => Err(self.expected("no more")),
        }
    }

    pub fn expected(&self, what: &str) -> String {
        let line = self.rest.lines().next().unwrap_or_default();
        match line.chars().take(30).collect::<String>().as_str() {
            "" => format!("expected {what}, but the text ends"),
            found => format!("expected {what} at `{found}`"),
        }
    }

    /// A name after its `%`, `@` or `!`.
    pub fn name(&mut self, sigil: char) -> Result<&'a str> {
        let split = self.rest.strip_prefix(sigil).and_then(split_name);
        let (name, rest) = split.ok_or_else(|| self.expected(&format!("a `{sigil}` name")))?;
        self.rest = rest.trim_ascii_start();
        Ok(name)
    }

    /// A quoted string, with its escapes.
    pub fn string(&mut self) -> Result<&'a str> {
        let split = self
            .rest
            .strip_prefix('"')
            .and_then(|it| it.split_once('"'));
        let (text, rest) = split.ok_or_else(|| self.expected("a string"))?;
        self.rest = rest.trim_ascii_start();
        Ok(text)
    }

    /// Takes metadata such as `!dbg !5`, and gives its kind and number. LLVM lets any be dropped.
    pub fn attachment(&mut self) -> Result<(&'a str, u32)> {
        let kind = self.name('!')?;
        self.expect("!")?;
        Ok((kind, self.count()?))
    }

    pub fn count(&mut self) -> Result<u32> {
        let count = self.peek_word().parse();
        let count = count.map_err(|_| self.expected("a count"))?;
        self.word();
        Ok(count)
    }

    /// An integer in two's complement.
    pub fn integer(&mut self) -> Result<u128> {
        let number = match self.peek_word() {
            "true" => Some(1),
            "false" => Some(0),
            word if word.starts_with('-') => word.parse().ok().map(i128::cast_unsigned),
            word => word.parse().ok(),
        };
        let number = number.ok_or_else(|| self.expected("an integer of at most 128 bits"))?;
        self.word();
        Ok(number)
    }

    /// Takes `(..)` if it comes next, and gives what is inside.
    pub fn parentheses(&mut self) -> Result<Option<&'a str>> {
        if self.peek() != Some(b'(') {
            return Ok(None);
        }
        let (mut depth, mut quoted) = (0usize, false);
        for (index, byte) in self.rest.bytes().enumerate() {
            match byte {
                b'"' => quoted = !quoted,
                b'(' if !quoted => depth += 1,
                b')' if !quoted => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                let inside = &self.rest[1..index];
                self.advance(index + 1);
                return Ok(Some(inside));
            }
        }
        Err(self.expected("balanced parentheses"))
    }

    /// Items with commas between them, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
