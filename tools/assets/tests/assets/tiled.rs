//! Tiled's files, checked against Tiled's own renderer and exporter.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use rustrad_assets::tiled::{Form, Kinds, Level, Value};
use rustrad_assets::{Mode, inspect};

use crate::support::{colours, folder, has_program, picture, rgba_file};

/// Four 4x4 tiles with a margin and spacing of 1. Magenta is clear.
const TILESET: &str = r#"<tileset name="rock &amp; ore" tilewidth="4" tileheight="4" margin="1" spacing="1">
 <image source="art/rock é.png" trans="ff00ff" width="11" height="11"/>
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2" type="mine">
  <properties><property name="fuse" type="int" value="9"/><property name="armed" type="bool" value="false"/></properties>
  <objectgroup><object id="1" x="1" y="0" width="2" height="4"/><object id="2" type="zone" x="-6" y="-6" width="16" height="16"><ellipse/></object></objectgroup>
  <animation><frame tileid="2" duration="40"/><frame tileid="3" duration="20"/></animation>
 </tile>
</tileset>"#;

const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="rock.tsx"/>
<object gid="3" width="4" height="4"><properties><property name="armed" type="bool" value="true"/></properties></object></template>"#;

/// Every flip of tile 0, and then two other tiles and two gaps.
const GIDS: [u32; 12] = [
    5,
    0x2000_0005,
    0x4000_0005,
    0x6000_0005,
    0x8000_0005,
    0xA000_0005,
    0xC000_0005,
    0xE000_0005,
    6,
    0,
    0,
    8,
];

const OBJECTS: &str = r#"<group name="upper">
 <layer name="moss" width="4" height="3"><data encoding="csv">8,0,0,0, 0,0,0,0, 8,0,0,0</data></layer>
 <layer name="walls" width="4" height="3" visible="0"><data encoding="csv">0,0,0,0, 0,0,0,0, 0,0,6,0</data></layer>
 <objectgroup name="things" visible="0" offsetx="2" offsety="0">
  <object id="1" gid="2147483655" x="4" y="8" width="4" height="4"/>
  <object id="2" template="mine.tx" x="7.6" y="12"><properties><property name="fuse" type="int" value="30"/></properties></object>
  <object id="3" name="start" x="1" y="2"><point/></object>
  <object id="4" name="lift" x="1" y="2" rotation="90"><properties><property name="to" type="object" value="3"/>
   <property name="tint" type="color" value='#ffff8000'/></properties><polyline points="0,0 3,-1.2"/></object>
 </objectgroup></group>"#;

fn map(attributes: &str, body: &str) -> String {
    format!(
        r#"<map version="1.8" {attributes} tilewidth="4" tileheight="4"><tileset firstgid="5" source="rock.tsx"/>{body}</map>"#
    )
}

fn small_map(body: &str) -> String {
    map(r#"orientation="orthogonal" width="4" height="3""#, body)
}

fn ground(data: &str) -> String {
    small_map(&format!(
        r#"<layer name="ground" width="4" height="3">{data}</layer>{OBJECTS}"#
    ))
}

fn csv() -> String {
    GIDS.map(|gid| gid.to_string()).join(",\n")
}

fn base64(compression: &str, bytes: &[u8]) -> String {
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>")
}

/// A folder with the tile set, its picture and the template.
fn project(name: &str) -> PathBuf {
    let folder = folder(name);
    let paints = [0xFF_0000, 0x00_FF00, 0x00_80FF, 0xFF_00FF, 0xFF_FFFF];
    let pixels: Vec<u32> = (0..121).map(|at| paints[at * at * at / 7 % 5]).collect();
    fs::create_dir(folder.join("art")).unwrap();
    fs::write(folder.join("art/rock é.png"), rgba_file(11, &pixels)).unwrap();
    fs::write(folder.join("rock.tsx"), TILESET).unwrap();
    fs::write(folder.join("mine.tx"), TEMPLATE).unwrap();
    folder
}

pub fn write(folder: &Path, name: &str, text: &str) -> PathBuf {
    // ext4 waits for the disk when a file is written over.
    _ = fs::remove_file(folder.join(name));
    fs::write(folder.join(name), text).unwrap();
    folder.join(name)
}

/// Everything that a level gives a program.
fn summary(path: &Path) -> String {
    let level = Level::load(path).unwrap();
    let objects = level.objects.iter().map(|object| {
        (
            &object.class,
            object.is_flipped,
            object.shape,
            &object.points,
            &object.properties,
        )
    });
    format!(
        "{:?}",
        (
            level.columns,
            &level.cells,
            colours(&level.tiles),
            &level.tile_properties,
            objects.collect::<Vec<_>>()
        )
    )
}

fn on_black(file: &[u8]) -> Vec<u8> {
    let colours = colours(&picture(file)).into_iter();
    colours.map(|colour| colour.unwrap_or(0)).collect()
}

pub fn run_tiled(folder: &Path, program: &str, arguments: &str) {
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("LANG", "C.UTF-8");
    command
        .env("HOME", folder)
        .env("XDG_RUNTIME_DIR", folder)
        .env("QT_QPA_PLATFORM", "offscreen");
    let output = command
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn layers_properties_and_objects_arrive() {
    let folder = project("level");
    let level = Level::load(write(
        &folder,
        "a.tmx",
        &ground(&format!("<data encoding='csv'>{}</data>", csv())),
    ))
    .unwrap();
    assert_eq!(
        (
            level.columns,
            level.rows,
            level.tile_size,
            level.files.len()
        ),
        (4, 3, (4, 4), 4)
    );
    let is_solid = |&cell: &u8| {
        level.tile_properties[usize::from(cell)].get("solid") == Some(&Value::Bool(true))
    };
    let solid: Vec<usize> = (0..12).filter(|&at| is_solid(&level.cells[at])).collect();
    assert_eq!(solid, [8, 10]);

    let objects = level.objects.iter().map(|object| {
        let values: Vec<&Value> = object.properties.values().collect();
        format!(
            "{} {} ({}, {}) {values:?}",
            object.class, object.is_flipped, object.shape.x, object.shape.y
        )
    });
    assert_eq!(
        objects.collect::<Vec<_>>(),
        [
            "mine true (6, 4) [Bool(false), Int(9)]",
            "mine false (10, 8) [Bool(true), Int(30)]",
            "start false (3, 2) []",
            "lift false (3, 2) [Colour(Colour(15)), Object(3)]"
        ]
    );
}

#[test]
fn a_kind_has_its_frames_shapes_and_properties() {
    let set = Kinds::load(project("kinds").join("rock.tsx")).unwrap();
    let [mine] = &set.kinds[..] else {
        panic!("{:?}", set.kinds)
    };
    assert_eq!(
        mine.animations[0].frame_at_each_tick().collect::<Vec<_>>(),
        [0, 0, 1]
    );
    assert_eq!(set.frame_sizes, [(4, 4); 2]);
    let (body, zone) = (mine.collider[0], mine.zone[0]);
    assert_eq!(
        (body.x, body.width, body.is_round, zone.x, zone.is_round),
        (1, 2, false, -6, true)
    );
    assert_eq!(mine.properties[0]["fuse"], Value::Int(9));
}

#[test]
fn a_tile_set_is_previewed_as_its_kinds_or_else_its_sheet() {
    let folder = project("previews");
    let plain = write(&folder, "plain.tsx", &TILESET.replace(" type=\"mine\"", ""));
    let widths =
        [folder.join("rock.tsx"), plain].map(|path| inspect(path, Mode::Zero).unwrap().width);
    assert_eq!(widths, [2 * 4, 11]);
}

#[test]
fn json_from_a_script_may_write_whole_numbers_with_a_point() {
    let folder = project("script");
    let json = r#"{"width": 2.0, "height": 1.0, "tilewidth": 4.0, "tileheight": 4.0,
        "tilesets": [{"firstgid": 5.0, "source": "rock.tsx"}],
        "layers": [{"width": 2.0, "height": 1.0, "data": [6.0, 2147483653.0]}]}"#;
    assert_eq!(
        summary(&write(&folder, "a.json", json)),
        summary(&write(&folder, "b.json", &json.replace(".0", "")))
    );
}

#[test]
fn every_encoding_and_untidy_files_give_the_same_level() {
    let folder = project("encodings");
    let plain = ground(&format!("<data encoding='csv'>{}</data>", csv()));
    let expected = summary(&write(&folder, "a.tmx", &plain));
    let bytes = GIDS.map(u32::to_le_bytes).concat();
    let (mut zlib, mut gzip) = (
        ZlibEncoder::new(Vec::new(), Compression::fast()),
        GzEncoder::new(Vec::new(), Compression::fast()),
    );
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let untidy = |text: &str| {
        format!("\u{FEFF}<?xml version='1.0'?>\n<!-- a -->\n{text}  \n").replace('\n', "\r\n\t")
    };
    write(
        &folder,
        "untidy.tsx",
        &untidy(TILESET)
            .replace("art/", "art\\")
            .replace(" type=\"mine", " class=\"mine"),
    );
    for text in [
        ground(&format!(
            "<data>{}</data>",
            GIDS.map(|gid| format!("<tile gid='{gid}'/>")).concat()
        )),
        ground(&base64("", &bytes)),
        ground(&base64("zlib", &zlib.finish().unwrap())),
        ground(&base64("gzip", &gzip.finish().unwrap())),
        ground(&base64("zstd", &zstd)),
        untidy(&plain.replace("rock.tsx", "art\\..\\untidy.tsx")),
        plain.replace(
            r#"<tileset firstgid="5" source="rock.tsx"/>"#,
            &TILESET.replace("<tileset", "<tileset firstgid='5'"),
        ),
    ] {
        assert_eq!(summary(&write(&folder, "b.tmx", &text)), expected, "{text}");
    }
}

#[test]
fn tiled_draws_the_same_picture_and_its_exports_give_the_same_level() {
    if !has_program("tiled") || !has_program("tmxrasterizer") {
        return;
    }
    let folder = project("real");
    let path = write(
        &folder,
        "a.tmx",
        &ground(&format!("<data encoding='csv'>{}</data>", csv())),
    );
    // The renderer widens its picture by any layer's offset.
    write(
        &folder,
        "flush.tmx",
        &fs::read_to_string(&path)
            .unwrap()
            .replace("offsetx=\"2\"", ""),
    );
    run_tiled(&folder, "tmxrasterizer", "flush.tmx a.png");
    let preview = inspect(&path, Mode::Zero).unwrap().preview_png();
    assert_eq!(
        on_black(&preview),
        on_black(&fs::read(folder.join("a.png")).unwrap())
    );

    let chunk = format!(
        "<data encoding='csv'><chunk x='-18' y='-1' width='4' height='3'>{}</chunk></data>",
        csv()
    );
    let body = format!(
        "<layer width='4' height='3'>{chunk}</layer><objectgroup><object id='1' gid='7' x='-70' y='4'/></objectgroup>"
    );
    let infinite = write(
        &folder,
        "i.tmx",
        &map(
            "orientation='orthogonal' infinite='1' width='9' height='9'",
            &body,
        ),
    );
    let level = Level::load(&infinite).unwrap();
    assert_eq!(
        (
            level.columns,
            level.rows,
            level.objects[0].shape.x,
            level.objects[0].shape.y
        ),
        (4, 3, 2, 4)
    );

    run_tiled(&folder, "tiled", "--export-tileset json rock.tsx rock.tsj");
    write(
        &folder,
        "mine.tj",
        r#"{"tileset": {"firstgid": 1, "source": "rock.tsj"}, "object": {"gid": 3, "properties": [{"name": "armed", "type": "bool", "value": true}]}}"#,
    );
    for (original, options) in [
        (&path, "--export-map tmx"),
        (&path, "--export-map json"),
        (&infinite, "--embed-tilesets --export-map json"),
    ] {
        run_tiled(
            &folder,
            "tiled",
            &format!("{options} {} out", original.file_name().unwrap().display()),
        );
        let text = fs::read_to_string(folder.join("out"))
            .unwrap()
            .replace(".tsx", ".tsj")
            .replace(".tx", ".tj");
        assert_eq!(
            summary(&write(&folder, "out", &text)),
            summary(original),
            "{options}"
        );
    }
}

#[test]
fn what_lies_off_the_grid_is_drawn_where_tiled_draws_it() {
    let folder = project("scenery");
    let image = "<image source='art/rock é.png' trans='ff00ff'/>";
    let objects = "<object id='1' gid='5' x='3' y='7' name='bush'/><object id='2' gid='2147483654' x='1' y='6'/>
        <object id='3' gid='1073741832' x='8' y='12' width='8' height='4'/>
        <object id='4' gid='5' x='9' y='1' width='4' height='4' rotation='90'/><object id='5' type='sign' gid='6' x='-2' y='14'/>";
    let tiles =
        "<layer width='4' height='3'><data encoding='csv'>8,0,8,0, 0,5,0,0, 0,0,0,6</data></layer>";
    let large = format!(
        "<tileset firstgid='20' name='large' tilewidth='5' tileheight='7'><tileoffset x='-1' y='2'/>{image}</tileset>"
    );
    let mixed = tiles.replace("0,5,0,0, 0,0", "20,5,2147483669,0, 0,536870932");
    for body in [
        format!("{tiles}<objectgroup>{objects}</objectgroup>"),
        format!("<objectgroup draworder='index'>{objects}</objectgroup>{tiles}"),
        format!("{large}{mixed}"),
        format!("{large}{mixed}").replace("<tileoffset x='-1' y='2'/>", ""),
        format!("<imagelayer>{image}</imagelayer>{tiles}"),
        format!("{tiles}<imagelayer repeatx='1'>{image}</imagelayer>"),
    ] {
        let path = write(&folder, "a.tmx", &small_map(&body));
        let level = Level::load(&path).unwrap();
        if let Some(bush) = level.objects.first() {
            assert_eq!((bush.form, bush.shape.x, bush.shape.y), (Form::Area, 3, 3));
            assert_eq!(level.objects[1].form, Form::Note);
            let warnings: Vec<String> = level.warnings.iter().map(|it| it.to_string()).collect();
            assert!(
                matches!(&warnings[..], [one] if one.contains("object 5: its tile has no class"))
            );
        }
        if has_program("tmxrasterizer") {
            run_tiled(&folder, "tmxrasterizer", "--no-smoothing a.tmx a.png");
            let preview = inspect(&path, Mode::Zero).unwrap().preview_png();
            let drawn = fs::read(folder.join("a.png")).unwrap();
            assert_eq!(on_black(&preview), on_black(&drawn), "{body}");
        }
    }
}

#[test]
fn what_cannot_be_used_is_refused_with_its_place() {
    let folder = project("refusals");
    write(
        &folder,
        "loop.tx",
        "<template><object template='loop.tx'/></template>",
    );
    write(&folder, "loop.tsx", "<tileset source='loop.tsx'/>");
    let object = |attributes: &str, inside: &str| {
        small_map(&format!(
            "<group name='cave'><objectgroup name='foes'><object id='7' {attributes}>{inside}</object></objectgroup></group>"
        ))
    };
    let layer = |attributes: &str, gid: u32| {
        small_map(&format!(
            "<layer name='rock' width='1' height='1' {attributes}><data encoding='csv'>{gid}</data></layer>"
        ))
    };
    let mut bomb = ZlibEncoder::new(Vec::new(), Compression::fast());
    bomb.write_all(&vec![0; 1 << 20]).unwrap();
    #[rustfmt::skip]
    let cases = [
        (map("orientation='isometric' width='1' height='1'", ""), "the map is isometric"),
        (map("width='60000' height='60000'", ""), "the map is 60000x60000 tiles"),
        (map("width='-1' height='1'", ""), "`width` is \"-1\""),
        (object("gid='7' rotation='90'", ""), "group \"cave\": layer \"foes\": object 7: a rotation of 90"),
        (object("name='gate' width='4' rotation='30'", ""), "object 7 \"gate\": a rotation of 30"),
        (object("", "<polygon points='0,0 1'/>"), "object 7: its points are damaged"),
        (object("gid='7' width='8' height='8'", ""), "object 7: an object cannot be scaled"),
        (object("gid='1073741831'", ""), "object 7: an object can be flipped only left to right"),
        (object("gid='7' type='bat'", ""), "its class is \"bat\" and its tile's is \"mine\""),
        (object("x='NaN'", ""), "object 7: `x` is NaN"),
        (object("template='loop.tx'", ""), "loop.tx: a template must hold one object, which has no template"),
        (object("template='a.tmx'", ""), "a Tiled template is needed here, and this is a map"),
        (object("template='gone.tx'", ""), "gone.tx: cannot read this file"),
        (layer("", 20).replace("<layer", "<tileset firstgid='20' source='loop.tsx'/><layer"), "loop.tsx: a tile set's file may not lead on to another"),
        (layer("", 9), "layer \"rock\": tile number 9 is in no tile set"),
        (layer("opacity='0.5'", 5), "layer \"rock\": an opacity of 0.5"),
        (layer("offsetx='1'", 6), "layer \"rock\": a tile layer cannot be offset"),
        (layer("tintcolor='#ff0000'", 5), "layer \"rock\": a tint"),
        (small_map("<imagelayer name='sky' opacity='0.3'><image source='art/rock é.png'/></imagelayer>"), "layer \"sky\": an opacity of 0.3"),
        (ground("<data encoding='csv'>5,5</data>"), "layer \"ground\": its tiles are damaged (there should be 12)"),
        (ground(&base64("zlib", &bomb.finish().unwrap())), "there should be 12"),
        (small_map("<layer width='60000' height='60000'><data encoding='csv'>5</data></layer>"), "the layers have more than"),
        (small_map(&"<group>".repeat(100_000)), "nested 64 deep"),
        ("{\"layers\": [".repeat(100_000), "recursion limit exceeded"),
        ("<map>\n<layer>\n</map>".to_owned(), "line 3: "),
    ];
    for (text, expected) in cases {
        let message = Level::load(write(&folder, "a.tmx", &text))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(folder.to_str().unwrap()) && message.contains(expected),
            "{expected}\n{message}"
        );
    }
}

#[test]
fn no_number_in_a_map_or_tile_set_causes_a_panic() {
    let folder = project("numbers");
    let map = ground(&format!("<data encoding='csv'>{}</data>", csv()));
    let path = write(&folder, "a.tmx", &map);
    for (name, text) in [("a.tmx", map.as_str()), ("rock.tsx", TILESET)] {
        let numbers = text
            .match_indices("=\"")
            .map(|(at, _)| at + 2)
            .filter(|&at| text.as_bytes()[at].is_ascii_digit());
        for start in numbers {
            let end = start + text[start..].find('"').unwrap();
            for value in ["0", "-1", "65535", "4294967295", "18446744073709551615", ""] {
                write(
                    &folder,
                    name,
                    &[&text[..start], value, &text[end..]].concat(),
                );
                let _ = (Level::load(&path), Kinds::load(folder.join("rock.tsx")));
            }
        }
        write(&folder, name, text);
    }
}
