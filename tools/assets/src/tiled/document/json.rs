//! The JSON forms (`.tmj`, `.tsj`, `.tj`, `.json`, `.tiled-project`), turned into the elements of the XML ones.

use std::path::Path;
use std::rc::Rc;

use serde_json::Value;

use super::{Element, check_limits, check_values};

pub(super) fn parse(text: &str, file: &Rc<Path>) -> Result<Element, String> {
    // Counted first, as the tree can take a hundred times the memory of its text.
    check_values(text.matches([',', '[']).count())?;
    check_limits(&mut text.matches('{').count().saturating_sub(1), 0)?;
    let root: Value = serde_json::from_str(text).map_err(|cause| cause.to_string())?;
    let has = |keys: &[&str]| keys.iter().any(|key| root.get(key).is_some());
    let name = match root["type"].as_str() {
        Some(name @ ("map" | "tileset" | "template")) => name,
        // Older files do not say what they are.
        _ if has(&["layers"]) => "map",
        _ if has(&["object"]) => "template",
        _ if has(&["tilewidth", "tiles"]) => "tileset",
        _ => "JSON file of another kind",
    };
    let mut converter = Converter { file, count: 0 };
    if root.is_array() {
        return Ok(Element {
            children: converter.each("the file", "objecttype", &root, 0)?,
            ..Element::new(name, file)
        });
    }
    converter.element(name, &root, 0)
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
                (_, Value::Null) => {}
                ("propertyTypes", _) => {
                    element
                        .children
                        .extend(self.each(key, "propertytype", member, depth)?);
                }
                ("folders" | "useAs" | "values", Value::Array(items)) => {
                    for item in items {
                        check_limits(&mut self.count, depth)?;
                        element.children.push(self.with_text(key, text_of(item)));
                    }
                }
                ("propertyType", _) => {
                    element
                        .attributes
                        .insert("propertytype".to_owned(), text_of(member));
                }
                ("value", Value::Object(members)) => {
                    let members = members.iter().map(as_property).collect();
                    element
                        .children
                        .push(self.properties(key, &members, depth)?);
                }
                ("properties" | "members", _) => {
                    element.children.push(self.properties(key, member, depth)?);
                }
                ("polygon" | "polyline", Value::Array(points)) => {
                    let point = |point: &Value| {
                        format!("{},{} ", text_of(&point["x"]), text_of(&point["y"]))
                    };
                    let mut line = Element::new(key, self.file);
                    line.attributes
                        .insert("points".to_owned(), points.iter().map(point).collect());
                    element.children.push(line);
                }
                ("text", _) => {
                    let text = member["text"].as_str().unwrap_or_default();
                    element.children.push(self.with_text(key, text.to_owned()));
                }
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
                ("animation", _) => {
                    let children = self.each(key, "frame", member, depth)?;
                    element.children.push(Element {
                        children,
                        ..Element::new(key, self.file)
                    });
                }
                ("tileset" | "object" | "objectgroup" | "tileoffset", Value::Object(_)) => {
                    element.children.push(self.element(key, member, depth + 1)?);
                }
                ("ellipse" | "point" | "capsule", Value::Bool(true)) => {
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

    fn with_text(&self, name: &str, text: String) -> Element {
        Element {
            text,
            ..Element::new(name, self.file)
        }
    }

    fn properties(&mut self, key: &str, list: &Value, depth: usize) -> Result<Element, String> {
        Ok(Element {
            children: self.each(key, "property", list, depth)?,
            ..Element::new("properties", self.file)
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

/// A member of a property that is a class. Its type is a guess, for want of the project that declares it.
fn as_property((name, value): (&String, &Value)) -> Value {
    let kind = match value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::String(_) => "string",
        Value::Object(_) => "class",
        Value::Array(_) | Value::Null => "list",
    };
    serde_json::json!({ "name": name, "type": kind, "value": value })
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
