//! The JSON forms (`.tmj`, `.tsj`, `.tj`, `.json`), turned into the elements of the XML ones.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::{Element, check_limits};

pub(super) fn parse(text: &str, file: &Rc<Path>) -> Result<Element, String> {
    let root: Value = serde_json::from_str(text).map_err(|cause| cause.to_string())?;
    // Older files do not say what they are.
    let name = match ["layers", "object"].map(|key| root.get(key).is_some()) {
        [true, _] => "map",
        [_, true] => "template",
        _ => "tileset",
    };
    Converter { file, count: 0 }.element(name, &root, 0)
}

struct Converter<'a> {
    file: &'a Rc<Path>,
    count: usize,
}

impl Converter<'_> {
    fn element(&mut self, name: &str, value: &Value, depth: usize) -> Result<Element, String> {
        check_limits(&mut self.count, depth)?;
        let mut element = Element::new(name, self.file);
        let members = value
            .as_object()
            .ok_or_else(|| format!("a {name} is not a JSON object"))?;
        for (key, member) in members {
            match (key.as_str(), member) {
                ("layers", _) => {
                    for layer in list(key, member)? {
                        let name = layer["type"]
                            .as_str()
                            .filter(|name| matches!(*name, "group" | "objectgroup" | "imagelayer"))
                            .unwrap_or("layer");
                        element.children.push(self.element(name, layer, depth + 1)?);
                    }
                }
                ("tilesets" | "objects" | "tiles" | "chunks", _) => {
                    element.children.extend(self.each(
                        key,
                        &key[..key.len() - 1],
                        member,
                        depth,
                    )?);
                }
                ("properties" | "animation", _) => {
                    let item = if key == "animation" {
                        "frame"
                    } else {
                        "property"
                    };
                    let children = self.each(key, item, member, depth)?;
                    element.children.push(Element {
                        children,
                        ..Element::new(key, self.file)
                    });
                }
                ("tileset" | "object" | "objectgroup" | "tileoffset", Value::Object(_)) => {
                    element.children.push(self.element(key, member, depth + 1)?);
                }
                ("ellipse" | "point" | "capsule", Value::Bool(true))
                | ("polygon" | "polyline" | "text", _) => {
                    element.children.push(Element::new(key, self.file));
                }
                ("image", Value::String(source)) => {
                    let mut image = Element::new(key, self.file);
                    image.attributes.insert("source".to_owned(), source.clone());
                    let key_colour = value["transparentcolor"].as_str().unwrap_or_default();
                    image
                        .attributes
                        .insert("trans".to_owned(), key_colour.to_owned());
                    element.children.push(image);
                }
                ("data", Value::Array(gids)) => {
                    element.text = gids.iter().map(text_of).collect::<Vec<_>>().join(",");
                }
                ("data", Value::String(encoded)) => element.text = encoded.clone(),
                (_, Value::Bool(set)) if name != "property" => {
                    element
                        .attributes
                        .insert(key.clone(), u8::from(*set).to_string());
                }
                (_, Value::Bool(_) | Value::Number(_) | Value::String(_)) => {
                    element.attributes.insert(key.clone(), text_of(member));
                }
                _ => {}
            }
        }
        Ok(if name == "layer" {
            with_data_element(element)
        } else {
            element
        })
    }

    fn each(
        &mut self,
        key: &str,
        item: &str,
        value: &Value,
        depth: usize,
    ) -> Result<Vec<Element>, String> {
        list(key, value)?
            .iter()
            .map(|value| self.element(item, value, depth + 1))
            .collect()
    }
}

/// As XML would have it. Scripts write whole numbers such as 12 as `12.0`.
fn text_of(value: &Value) -> String {
    match (value.as_str(), value.as_f64()) {
        (Some(text), _) => text.to_owned(),
        (_, Some(number)) => number.to_string(),
        _ => value.to_string(),
    }
}

fn list<'a>(key: &str, value: &'a Value) -> Result<&'a Vec<Value>, String> {
    value
        .as_array()
        .ok_or_else(|| format!("`{key}` is not a list, as it has been since Tiled 1.2"))
}

/// In XML a layer's tiles, chunks and encoding are in a `data` element.
fn with_data_element(mut layer: Element) -> Element {
    let mut data = Element::new("data", &layer.file);
    data.text = std::mem::take(&mut layer.text);
    data.children = layer
        .children
        .extract_if(.., |child| child.name == "chunk")
        .collect();
    for (attribute, default) in [("encoding", "csv"), ("compression", "")] {
        data.attributes.insert(
            attribute.to_owned(),
            layer.get(attribute).unwrap_or(default).to_owned(),
        );
    }
    layer.children.push(data);
    layer
}
