//! The XML forms: `.tmx`, `.tsx` and `.tx`.

use std::error::Error;
use std::path::Path;
use std::rc::Rc;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::{Element, check_limits, check_values};

pub(super) fn parse(text: &str, file: &Rc<Path>) -> Result<Element, String> {
    // XML makes every line end one line feed, and the crate leaves that to its user.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader, file).map_err(|cause| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        format!(
            "line {}: {cause}",
            1 + read.filter(|&byte| byte == b'\n').count()
        )
    })
}

fn read_root(reader: &mut Reader<&[u8]>, file: &Rc<Path>) -> Result<Element, Box<dyn Error>> {
    let mut open: Vec<Element> = Vec::new();
    let (mut count, mut values) = (0, 0);
    loop {
        match (reader.read_event()?, open.last_mut()) {
            (Event::Start(start), _) => {
                check_limits(&mut count, open.len())?;
                let mut element = Element::new(std::str::from_utf8(start.name().as_ref())?, file);
                // The crate's check for repeats takes quadratic time.
                for attribute in start.attributes().with_checks(false) {
                    values += 1;
                    check_values(values)?;
                    let attribute = attribute?;
                    let name = std::str::from_utf8(attribute.key.as_ref())?;
                    element
                        .attributes
                        .insert(name.to_owned(), attribute.unescape_value()?.into_owned());
                }
                open.push(element);
            }
            (Event::Text(text), Some(element)) => element.text += &text.unescape()?,
            (Event::CData(text), Some(element)) => element.text += std::str::from_utf8(&text)?,
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(element), Some(parent)) => parent.children.push(element),
                (root, _) => return Ok(root.ok_or("an element ends that never began")?),
            },
            (Event::Eof, _) => return Err("the file is cut short".into()),
            _ => {}
        }
    }
}
