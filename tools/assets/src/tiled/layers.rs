//! Takes the layers out of their groups.

use super::document::Element;
use crate::Result;

/// A tile or object layer, with what its groups add to it.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub element: &'a Element,
    pub is_visible: bool,
    pub offset: (i32, i32),
}

/// The layers from the bottom up.
pub(super) fn of(map: &Element) -> Result<Vec<Layer<'_>>> {
    let mut layers = Vec::new();
    gather(
        &mut vec![Layer {
            element: map,
            is_visible: true,
            offset: (0, 0),
        }],
        &mut layers,
    )?;
    Ok(layers)
}

/// `groups` is the map and the groups that lead to the one to look in.
fn gather<'a>(groups: &mut Vec<Layer<'a>>, layers: &mut Vec<Layer<'a>>) -> Result<()> {
    let group = groups[groups.len() - 1];
    for element in &group.element.children {
        if !["layer", "objectgroup", "imagelayer", "group"].contains(&element.name.as_str()) {
            continue;
        }
        let is_visible = group.is_visible && element.get("visible") != Some("0");
        let offset = (
            group.offset.0 + element.pixels("offsetx")?,
            group.offset.1 + element.pixels("offsety")?,
        );
        let layer = Layer {
            element,
            is_visible,
            offset,
        };
        groups.push(layer);
        match element.name.as_str() {
            "group" => gather(groups, layers)?,
            "imagelayer" if is_visible => {
                return Err(element.error(
                    "an image layer cannot be part of a tile map; hide it, or draw it with tiles",
                ));
            }
            "imagelayer" => {}
            "layer" if offset != (0, 0) => {
                return Err(element.error("a tile layer cannot be offset from the grid; set its offset, and its groups', to 0"));
            }
            name => {
                if name == "layer" && is_visible {
                    groups
                        .iter()
                        .try_for_each(|layer| check_plain(layer.element))?;
                }
                layers.push(layer);
            }
        }
        groups.pop();
    }
    Ok(())
}

fn check_plain(layer: &Element) -> Result<()> {
    layer.refuse_unless("opacity", 1.0, "an opacity")?;
    layer.refuse_unless("parallaxx", 1.0, "a parallax factor")?;
    layer.refuse_unless("parallaxy", 1.0, "a parallax factor")?;
    let is_tinted = layer
        .get("tintcolor")
        .is_some_and(|tint| !tint.trim_matches(['#', 'f', 'F']).is_empty());
    if is_tinted || layer.get("mode").is_some_and(|mode| mode != "normal") {
        return Err(layer.error("a tint or blend mode cannot be shown on a CPC; remove it"));
    }
    Ok(())
}
