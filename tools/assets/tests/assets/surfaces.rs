//! What a level's tiles are to something that walks, and which of their pixels cover sprites.

use std::fs;

use rustrad_assets::tiled::{Level, Surface};

use crate::support::{CLEAR, folder, rgba_file};
use crate::tiled::write;

const FLIPPED: u32 = 1 << 31;
const UPSIDE_DOWN: u32 = 1 << 30;

/// A row of cells, on a set of tiles of 4x8. Tile 1 is a ramp with a hollow, and the others are full.
fn level(name: &str, tiles: &[&str], layers: &[(&str, &[u32])]) -> Level {
    let folder = folder(name);
    let pixel = |at: usize| match [7, 5, 6, 1].get(at % 32) {
        Some(&gap) if at / 32 < gap => CLEAR,
        _ => 0xFF_0000,
    };
    let pixels: Vec<u32> = (0..32 * 8).map(pixel).collect();
    fs::write(folder.join("t.png"), rgba_file(32, &pixels)).unwrap();
    let tile = |(id, inside)| format!("<tile id='{id}'>{inside}</tile>");
    let tiles: String = tiles.iter().enumerate().map(tile).collect();
    let size = format!("width='{}' height='1'", layers[0].1.len());
    let layer = |(start, gids): &(&str, &[u32])| {
        let gids: Vec<String> = gids.iter().map(u32::to_string).collect();
        format!(
            "<layer {size} {start}<data encoding='csv'>{}</data></layer>",
            gids.join(",")
        )
    };
    let layers: String = layers.iter().map(layer).collect();
    let map = format!(
        "<map orientation='orthogonal' {size} tilewidth='4' tileheight='8'><tileset firstgid='1' name='t' \
         tilewidth='4' tileheight='8'><image source='t.png'/>{tiles}</tileset>{layers}</map>"
    );
    Level::load(write(&folder, "a.tmx", &map)).unwrap()
}

fn set(name: &str) -> String {
    format!("<properties><property name='{name}' type='bool' value='true'/></properties>")
}

#[test]
fn surfaces_come_from_properties_and_slopes_from_shapes_or_pixels() {
    let drawn = set("slope")
        + "<objectgroup><object id='1' x='0' y='8'><polygon points='0,0 4,-4 4,0'/></object></objectgroup>";
    let tiles = [
        &set("slope"),
        &drawn,
        &set("Solid"),
        &set("one-way"),
        &set("ladder: bool"),
    ];
    let below = [
        1,
        1 | FLIPPED,
        1 | UPSIDE_DOWN,
        2,
        2 | FLIPPED,
        3,
        4,
        5,
        4,
        6,
    ];
    let above = [0, 0, 0, 0, 0, 0, 0, 0, 5, 0];
    let layers = [(">", &below[..]), ("visible='0'>", &above)];
    let level = level("surfaces", &tiles.map(String::as_str), &layers);
    let slope = |gaps: [u8; 4]| Surface::Slope(gaps.into());
    let open = |is_ladder, is_one_way| Surface::Open {
        is_ladder,
        is_one_way,
    };
    let surface = |&tile: &u8| level.surfaces[usize::from(tile)].clone();
    assert_eq!(
        level.cells.iter().map(surface).collect::<Vec<_>>(),
        [
            slope([7, 5, 5, 1]),
            slope([1, 5, 5, 7]),
            slope([0; 4]),
            slope([7, 6, 5, 4]),
            slope([4, 5, 6, 7]),
            Surface::Solid,
            open(false, true),
            open(true, false),
            open(true, true),
            open(false, false),
        ]
    );
}

#[test]
fn the_solid_pixels_of_a_foreground_layer_or_tile_cover_sprites() {
    let marked = format!(">{}", set("front"));
    let layers = [
        (">", &[3, 3, 3, 2, 3][..]),
        ("name='Foreground'>", &[1, 0, 0, 0, 0]),
        (&marked, &[0, 3, 0, 0, 0]),
        ("name='front' visible='0'>", &[0, 0, 3, 0, 0]),
    ];
    let level = level("foreground", &["", &set("front")], &layers);
    let covered = |&tile: &u8| {
        level.fronts[usize::from(tile)]
            .iter()
            .filter(|&&it| it)
            .count()
    };
    let covered: Vec<usize> = level.cells.iter().map(covered).collect();
    assert_eq!(covered, [1 + 3 + 2 + 7, 32, 0, 32, 0]);
}

#[test]
fn a_large_tile_gives_its_properties_to_the_cells_that_it_covers() {
    let folder = folder("large tiles");
    // 12x8: a ramp over two cells, and then one pixel.
    let pixel = |at: usize| match (at % 12, at / 12) {
        (x, y) if x < 8 && y >= 7 - x || (x, y) == (8, 7) => 0xFF_0000,
        _ => CLEAR,
    };
    let pixels: Vec<u32> = (0..12 * 8).map(pixel).collect();
    fs::write(folder.join("t.png"), rgba_file(12, &pixels)).unwrap();
    let load = |property: &str, placed: &str| {
        let map = format!(
            "<map orientation='orthogonal' width='4' height='1' tilewidth='4' tileheight='8'><tileset firstgid='1' \
             name='t' tilewidth='12' tileheight='8'><image source='t.png'/><tile id='0'>{}</tile></tileset>\
             <layer width='4' height='1'><data encoding='csv'>0,0,0,0</data></layer>{placed}</map>",
            set(property)
        );
        Level::load(write(&folder, "a.tmx", &map)).unwrap()
    };
    let surfaces = |property, placed: &str| -> Vec<Surface> {
        let level = load(property, placed);
        let surface = |&tile: &u8| level.surfaces[usize::from(tile)].clone();
        level.cells.iter().map(surface).collect()
    };
    let solid = |placed: &str| {
        let cells = surfaces("solid", placed);
        Vec::from_iter((0..4).filter(|&cell| cells[cell] == Surface::Solid))
    };
    let layer = |attributes| {
        format!(
            "<layer width='4' height='1' {attributes}><data encoding='csv'>1,0,0,0</data></layer>"
        )
    };
    assert_eq!(solid(&layer("")), [0, 1]);
    assert_eq!(solid(&layer("visible='0'")), [0, 1]);
    assert_eq!(
        solid("<objectgroup><object id='1' gid='1' x='4' y='8'/></objectgroup>"),
        [2]
    );
    assert_eq!(
        surfaces("slope", &layer(""))[..2],
        [[7, 6, 5, 4], [3, 2, 1, 0]].map(|gaps| Surface::Slope(gaps.into()))
    );
    let covering = |level: Level| {
        let fronts = level
            .cells
            .iter()
            .map(|&tile| &level.fronts[usize::from(tile)]);
        fronts.flatten().filter(|&&covers| covers).count()
    };
    assert_eq!(covering(load("front", &layer(""))), 37);
    assert_eq!(covering(load("front", &layer("visible='0'"))), 0);
}

#[test]
fn a_tile_stays_in_front_in_a_layer_that_has_scenery() {
    let folder = folder("front beside scenery");
    fs::write(folder.join("small.png"), rgba_file(4, &[0xFF_0000; 32])).unwrap();
    fs::write(folder.join("large.png"), rgba_file(8, &[0x00_00FF; 64])).unwrap();
    let map = format!(
        "<map orientation='orthogonal' width='3' height='1' tilewidth='4' tileheight='8'>\
         <tileset firstgid='1' name='s' tilewidth='4' tileheight='8'><image source='small.png'/><tile id='0'>{}</tile></tileset>\
         <tileset firstgid='2' name='l' tilewidth='8' tileheight='8'><image source='large.png'/></tileset>\
         <layer width='3' height='1'><data encoding='csv'>1,2,0</data></layer></map>",
        set("front")
    );
    let level = Level::load(write(&folder, "a.tmx", &map)).unwrap();
    let covers = |&tile: &u8| level.fronts[usize::from(tile)].contains(&true);
    assert_eq!(
        Vec::from_iter(level.cells.iter().map(covers)),
        [true, false, false]
    );
}
