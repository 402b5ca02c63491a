//! An `.aks` file as a tree of elements. It is XML, in a zip or gzip file or in neither.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::music::{Reading, damaged, unpack};

/// A song's elements nest 8 deep.
const MAX_DEPTH: usize = 32;
/// A real song of the largest size has about half as many.
const MAX_ELEMENTS: usize = 1 << 20;

pub fn unwrap(bytes: &[u8]) -> Reading<Vec<u8>> {
    match bytes {
        [b'P', b'K', ..] => unzip(bytes),
        [0x1F, 0x8B, ..] => unpack(flate2::read::GzDecoder::new(bytes)),
        _ => Ok(bytes.to_vec()),
    }
}

fn unzip(bytes: &[u8]) -> Reading<Vec<u8>> {
    let archive = rawzip::ZipArchive::from_slice(bytes).map_err(damaged)?;
    let header = archive.entries().next_entry().map_err(damaged)?;
    let header = header.ok_or_else(|| damaged("its archive is empty"))?;
    let entry = archive.get_entry(header.wayfinder()).map_err(damaged)?;
    match header.compression_method() {
        rawzip::CompressionMethod::Store => unpack(entry.verifying_reader(entry.data())),
        _ => unpack(entry.verifying_reader(flate2::read::DeflateDecoder::new(entry.data()))),
    }
}

/// Values are the text of child elements. There are no attributes, and prefixes are dropped.
pub struct Element<'a> {
    pub name: &'a str,
    text: Cow<'a, str>,
    children: Vec<Element<'a>>,
    /// All of the file before it, for errors.
    before: &'a str,
}

fn on_line(before: &str, what: impl Display) -> String {
    let line = 1 + before.matches('\n').count();
    damaged(format_args!("line {line} of its XML: {what}"))
}

impl<'a> Element<'a> {
    pub fn parse(text: &'a str) -> Reading<Element<'a>> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().trim_text(true);
        let mut open: Vec<Element> = Vec::new();
        let mut count = 0;
        loop {
            let event = reader.read_event();
            let before = text
                .get(..reader.buffer_position() as usize)
                .unwrap_or(text);
            let wrong = |cause: &dyn Display| on_line(before, cause);
            match (event.map_err(|it| wrong(&it))?, open.last_mut()) {
                (Event::Start(start), _) => {
                    if open.len() == MAX_DEPTH {
                        return Err(wrong(&format_args!("it nests over {MAX_DEPTH} deep")));
                    }
                    count += 1;
                    if count > MAX_ELEMENTS {
                        return Err(format!(
                            "the song has over {MAX_ELEMENTS} elements of XML, which is the limit; shorten it"
                        ));
                    }
                    let tag = &before[before.rfind('<').map_or(0, |at| at + 1)..];
                    let name = start.local_name().as_ref().len();
                    let end = start.name().as_ref().len();
                    open.push(Element {
                        name: tag.get(end - name..end).unwrap_or_default(),
                        text: Cow::Borrowed(""),
                        children: Vec::new(),
                        before,
                    });
                }
                (Event::Text(text), Some(element)) => {
                    element.text += text.unescape().map_err(|it| wrong(&it))?;
                }
                (Event::CData(text), Some(element)) => {
                    element.text += text.decode().map_err(|it| wrong(&it))?;
                }
                (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                    (Some(element), Some(parent)) => parent.children.push(element),
                    (root, _) => return root.ok_or_else(|| wrong(&"an end has no start")),
                },
                (Event::Eof, _) => return Err(wrong(&"it ends too soon")),
                _ => {}
            }
        }
    }

    pub fn error(&self, what: impl Display) -> String {
        on_line(self.before, what)
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter(move |it| it.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Element<'a>> {
        self.all(name).next()
    }

    /// The elements called `item` in the one called `list`, which need not be there.
    pub fn list(
        &self,
        list: &'static str,
        item: &'static str,
    ) -> impl Iterator<Item = &Element<'a>> {
        self.all(list).flat_map(move |list| list.all(item))
    }

    pub fn text(&self, name: &'static str) -> &str {
        self.child(name).map_or("", |it| &it.text)
    }

    pub fn flag(&self, name: &'static str) -> bool {
        let text = self.text(name);
        text.eq_ignore_ascii_case("true") || text == "1"
    }

    /// Its own text, as a number.
    pub fn value<T>(&self, range: RangeInclusive<T>) -> Reading<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let number = self.text.parse().ok().filter(|it| range.contains(it));
        number.ok_or_else(|| {
            let (name, text) = (self.name, &self.text);
            let (least, most) = range.into_inner();
            self.error(format_args!(
                "`{name}` is {text:.20?}, not a number from {least} to {most}"
            ))
        })
    }

    pub fn optional<T>(&self, name: &'static str, range: RangeInclusive<T>) -> Reading<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.child(name).map(|it| it.value(range)).transpose()
    }

    /// A number that is 0 if it is left out.
    pub fn number<T>(&self, name: &'static str, range: RangeInclusive<T>) -> Reading<T>
    where
        T: FromStr + PartialOrd + Display + Default,
    {
        Ok(self.optional(name, range)?.unwrap_or_default())
    }

    pub fn required<T>(&self, name: &'static str, range: RangeInclusive<T>) -> Reading<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let missing = || self.error(format_args!("`{}` has no `{name}`", self.name));
        self.optional(name, range)?.ok_or_else(missing)
    }
}
