//! A level's pens, background and animations, and the tiles that levels share.

use std::fs;
use std::path::{Path, PathBuf};

use rustrad_assets::tiled::{Kinds, Level, Value};
use rustrad_assets::{Colour, Mode, Palette, Picture, inspect};

use crate::support::{colours, folder, has_program, numbers, picture, rgba_file};
use crate::tiled::{run_tiled, write};

const RED: u32 = 0xFF_0000;
const BLUE: u32 = 0x00_00FF;
const GREEN: u32 = 0x00_FF00;
const KEY: u32 = 0xFF_00FF;

/// A folder with four tiles of 2x1: red, red and blue, green, and green beside a clear pixel.
pub fn project(name: &str, tiles: &str) -> PathBuf {
    let folder = folder(name);
    let pixels = [RED, RED, RED, BLUE, GREEN, GREEN, GREEN, KEY];
    fs::write(folder.join("t.png"), rgba_file(4, &pixels)).unwrap();
    fs::write(folder.join("Cargo.toml"), "").unwrap();
    fs::create_dir(folder.join("more")).unwrap();
    let set = format!(
        "<tileset name='t' tilewidth='2' tileheight='1'><image source='t.png' trans='ff00ff'/>{tiles}</tileset>"
    );
    write(&folder, "t.tsx", &set);
    folder
}

/// A map of one row, with a layer for each list of tile numbers.
pub fn map(attributes: &str, layers: &[&str], rest: &str) -> String {
    let size = format!("width='{}' height='1'", layers[0].split(',').count());
    let layer = |gids| format!("<layer {size}><data encoding='csv'>{gids}</data></layer>");
    let layers: String = layers.iter().map(layer).collect();
    format!(
        "<map orientation='orthogonal' {size} tilewidth='2' tileheight='1' {attributes}><tileset firstgid='1' source='t.tsx'/>{layers}{rest}</map>"
    )
}

/// The colours of a tile of the level, or of all its cells.
fn seen(level: &Level, tiles: &[u8]) -> Vec<u8> {
    let palette = level.palette(Mode::Zero, &|_| None).unwrap();
    let bitmap = level.to_bitmap(&palette, &mut Vec::new()).unwrap();
    let pens = tiles
        .iter()
        .flat_map(|&tile| [0, 1].map(|x| bitmap.pixel(2 * usize::from(tile) + x, 0)));
    pens.map(|pen| numbers(&palette)[usize::from(pen.unwrap_or(0))])
        .collect()
}

#[test]
fn a_map_and_its_kinds_number_pens_as_their_whole_picture_does() {
    let folder = project("one rule", "<tile id='3' type='gem'/>");
    let sheet = Picture::load(folder.join("t.png"))
        .unwrap()
        .with_clear_colour([255, 0, 255]);
    let level = Level::load(write(&folder, "a.tmx", &map("", &["3,2"], ""))).unwrap();
    let kinds = Kinds::load(folder.join("t.tsx")).unwrap();
    for art in [&sheet, &level.tiles, &kinds.frames] {
        assert_eq!(numbers(&art.palette(Mode::Zero).unwrap()), [0, 6, 2, 18]);
    }
    // The whole has too many colours for mode 2, so only the part counts.
    assert_eq!(numbers(&kinds.frames.palette(Mode::Two).unwrap()), [0, 18]);
}

#[test]
fn the_background_colour_shows_where_tiles_do_not() {
    let folder = project("background", "");
    let load = |attributes| {
        Level::load(write(&folder, "a.tmx", &map(attributes, &["0,4,1"], ""))).unwrap()
    };
    for (attributes, ground) in [
        ("", 0),
        ("backgroundcolor='#00ffff'", 20),
        ("backgroundcolor='#ff0000ff'", 2),
    ] {
        let level = load(attributes);
        assert_eq!(
            seen(&level, &level.cells),
            [ground, ground, 18, ground, 6, 6]
        );
    }
    let palette = Palette::new(
        Mode::One,
        [1, 6, 18].map(|it| Colour::new(it).unwrap()).into(),
    )
    .unwrap();
    let mut warnings = Vec::new();
    load("backgroundcolor='#00ffff'")
        .to_bitmap(&palette, &mut warnings)
        .unwrap();
    assert!(
        warnings[0]
            .to_string()
            .contains("no pen for the map's background colour, bright cyan")
    );

    // A sheet with no clear pixels leaves no pen 0 for the empty cells, which stay black.
    write(
        &folder,
        "t.tsx",
        &fs::read_to_string(folder.join("t.tsx"))
            .unwrap()
            .replace("trans=", "no="),
    );
    let level = load("");
    assert_eq!(seen(&level, &level.cells), [0, 0, 18, 8, 6, 6]);
}

fn animation(tile: u8, frames: &[(u8, u16)]) -> String {
    let frame = |(id, ms): &(u8, u16)| format!("<frame tileid='{id}' duration='{ms}'/>");
    let frames: String = frames.iter().map(frame).collect();
    format!(
        "<tile id='{tile}'><properties><property name='wet' type='bool' value='true'/></properties><animation>{frames}</animation></tile>"
    )
}

#[test]
fn animated_tiles_show_what_tiled_draws_at_each_moment() {
    let tiles = animation(0, &[(1, 40), (0, 20)]) + &animation(3, &[(3, 20), (2, 20)]);
    let folder = project("animations", &tiles);
    let path = write(
        &folder,
        "a.tmx",
        &map("", &["1,2147483649,2,1", "0,0,0,2147483652"], ""),
    );
    let level = Level::load(&path).unwrap();
    let at = |tick: usize| {
        let shown = level.cells.iter().map(|&cell| {
            let Some(animation) = level.tile_animations.iter().find(|it| it.tile == cell) else {
                return cell;
            };
            let ticks = animation
                .steps
                .iter()
                .flat_map(|&(tile, ticks)| vec![tile; ticks.into()]);
            let tile = ticks.cycle().nth(tick).unwrap();
            assert_eq!(
                level.tile_properties[usize::from(tile)]["wet"],
                Value::Bool(true)
            );
            tile
        });
        seen(&level, &shown.collect::<Vec<_>>())
    };
    assert_eq!(at(0), [6, 2, 2, 6, 6, 2, 6, 18]);
    assert_eq!(at(5), [6, 6, 6, 6, 6, 2, 18, 18]);
    if has_program("tmxrasterizer") {
        for tick in [1, 2, 4] {
            let arguments = format!("--advance-animations {} a.tmx a.png", 20 * tick + 10);
            run_tiled(&folder, "tmxrasterizer", &arguments);
            let drawn = colours(&picture(&fs::read(folder.join("a.png")).unwrap()));
            assert_eq!(
                drawn,
                at(tick).into_iter().map(Some).collect::<Vec<_>>(),
                "{tick}"
            );
        }
    }
}

#[test]
fn scenery_off_the_grid_becomes_tiles_and_keeps_its_animation() {
    let folder = project("off the grid", &animation(2, &[(2, 20), (1, 20)]));
    let scenery =
        "<imagelayer offsetx='5' offsety='-1'><image source='t.png' trans='ff00ff'/></imagelayer>
        <objectgroup offsetx='1'><object id='1' gid='3' x='0' y='1'/></objectgroup>";
    let level = Level::load(write(&folder, "a.tmx", &map("", &["1,1,1,1,1"], scenery))).unwrap();
    assert_eq!(
        seen(&level, &level.cells),
        [6, 18, 18, 6, 6, 18, 18, 18, 6, 6]
    );
    assert_eq!(level.tile_animations[0].tile, level.cells[0]);
    let second = level.tile_animations.iter().map(|it| it.steps[1].0);
    assert_eq!(seen(&level, &second.collect::<Vec<_>>()), [6, 6, 2, 6]);
}

fn among(folder: &Path, name: &str) -> Level {
    Level::load_among(folder.join(name), &[folder.to_owned()]).unwrap()
}

#[test]
fn levels_on_one_tile_set_have_the_same_tiles_whatever_else_is_in_the_folder() {
    let folder = project("family", &animation(2, &[(2, 20), (0, 20)]));
    write(&folder, "a.tmx", &map("", &["2,1,0"], ""));
    write(
        &folder,
        "more/b.tmx",
        &map("", &["3,1,2147483650,1", "0,0,0,4"], "").replace("t.tsx", "../t.tsx"),
    );
    write(
        &folder,
        "c.tmx",
        &map("backgroundcolor='#ffffff'", &["0,2"], ""),
    );
    write(&folder, "broken.tmx", &map("", &["2147483652,99"], ""));
    write(&folder, "notes.json", "{");
    let other_set = fs::read_to_string(folder.join("t.tsx"))
        .unwrap()
        .replace("trans=", "no=");
    write(&folder, "u.tsx", &other_set);
    write(
        &folder,
        "apart.tmx",
        &map("", &["4"], "").replace("t.tsx", "u.tsx"),
    );

    let first = among(&folder, "a.tmx");
    assert_eq!(first.tile_properties.len(), 8);
    for name in ["a.tmx", "more/b.tmx", "c.tmx"] {
        let (level, alone) = (
            among(&folder, name),
            Level::load(folder.join(name)).unwrap(),
        );
        assert_eq!(
            seen(&first, &level.cells),
            seen(&alone, &alone.cells),
            "{name}"
        );
        assert_eq!(level.tile_properties, first.tile_properties);
        assert_eq!(level.tile_animations, first.tile_animations);
        assert!(level.files.iter().any(|file| file.ends_with("b.tmx")));
    }
    assert_eq!(among(&folder, "apart.tmx").tile_properties.len(), 1);

    // A palette need only have the colours of the level that it is for.
    let palette =
        Palette::new(Mode::Two, [6, 2].map(|it| Colour::new(it).unwrap()).into()).unwrap();
    assert!(first.to_bitmap(&palette, &mut Vec::new()).is_ok());
}

#[test]
fn levels_with_too_many_tiles_between_them_must_say_which_share() {
    let tile = |id| {
        format!(
            "<tile id='{id}'><properties><property name='n' type='int' value='{id}'/></properties></tile>"
        )
    };
    let folder = project("crowd", &(0..300).map(tile).collect::<String>());
    fs::write(folder.join("t.png"), rgba_file(600, &[RED; 600])).unwrap();
    for (name, first) in [("a.tmx", 1), ("b.tmx", 101)] {
        let gids: Vec<String> = (first..first + 200).map(|gid| gid.to_string()).collect();
        write(&folder, name, &map("", &[&gids.join(",")], ""));
    }
    let path = folder.join("b.tmx");
    let refusal = Level::load_among(&path, &[folder]).unwrap_err();
    assert!(refusal.to_string().contains("`levels = []`"), "{refusal}");
    assert_eq!(Level::load(path).unwrap().tile_properties.len(), 200);
}

#[test]
fn what_would_not_show_is_passed_over() {
    let folder = project(
        "extras",
        "<tile id='0' type='wall'><objectgroup><object><polygon points='0,0 1,1'/></object></objectgroup></tile><tile id='1' type='wall'/>",
    );
    let extras = "<tileset firstgid='50' source='gone.tsx'/><imagelayer name='empty'/>
        <layer width='1' height='1' opacity='0.5' offsetx='3'><data encoding='csv'>0</data></layer>
        <group visible='0'><layer width='1' height='1' offsetx='3'><data encoding='csv'>9</data></layer>
        <imagelayer><image source='sketch.jpg'/></imagelayer>
        <objectgroup><object id='1'><text>to do</text></object><object id='2' gid='3' width='99' rotation='5'/>
        <object id='3' name='guide' width='9' rotation='5'/></objectgroup></group>";
    let level = Level::load(write(&folder, "a.tmx", &map("", &["2"], extras))).unwrap();
    assert_eq!(
        (seen(&level, &level.cells), level.warnings),
        (vec![6, 2], vec![])
    );
    assert_eq!(inspect(folder.join("t.tsx"), Mode::Zero).unwrap().width, 4);
}
