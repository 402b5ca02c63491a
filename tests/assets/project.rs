//! A user's project with assets of its own, built for the CPC and run.

use std::fs;
use std::path::{Path, PathBuf};

use rustrad_build::Build;
use rustrad_harness::{Cpc, Model};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

const PROGRAM: &str = r#"#![no_std]
#![no_main]
#![forbid(unsafe_code)]
use rustrad::assets::{Packed, include_packed, include_palette, include_screen};
use rustrad::gfx::{Mode1, Screen};

static TEXT: Packed<5> = include_packed!("données/a \"text\".txt");
static PICTURE: Packed<0x4000> = include_screen!("données/screen.png", mode = 1);

#[rustrad::entry]
fn main() -> ! {
    rustrad::hw::gate_array::set_palette(&include_palette!("données/screen.png", mode = 1));
    Screen::<Mode1>::single().unpack(&PICTURE);
    let mut text = [0; 5];
    TEXT.unpack(&mut text);
    rustrad::debug::write_bytes(&text);
    rustrad::debug::exit(0)
}
"#;

pub fn project(name: &str, program: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("asset projects")
        .join(name);
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::create_dir_all(folder.join("données")).unwrap();
    let manifest = format!(
        "[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\nrustrad.path = {ROOT:?}\n[workspace]\n"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(
        Path::new(ROOT).join("Cargo.lock"),
        folder.join("Cargo.lock"),
    )
    .unwrap();
    fs::write(folder.join("src/main.rs"), program).unwrap();
    folder
}

pub fn build(folder: &Path) -> Result<rustrad_build::Program, rustrad_build::Error> {
    Build::new(folder)
        .target_dir(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("cpc"))
        .build()
}

/// Red, with a white diagonal from `(x, 0)`. It is left uncompressed, so it is larger than the CPC's memory.
fn screen_png(x: usize) -> Vec<u8> {
    let pixel = |at: usize| {
        if at % 320 == x + at / 320 {
            [255; 3]
        } else {
            [255, 0, 0]
        }
    };
    let data: Vec<u8> = (0..320 * 200).flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 320, 200);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::NoCompression);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&data)
        .unwrap();
    file
}

#[test]
fn the_program_follows_each_change_to_its_files() -> rustrad_harness::Result<()> {
    let folder = project("changing-assets", PROGRAM);
    let mut on_disc = (None, None);
    for (text, x) in [("first", 3), ("first", 100), ("again", 100)] {
        if on_disc.0.replace(text) != Some(text) {
            fs::write(folder.join("données/a \"text\".txt"), text).unwrap();
        }
        if on_disc.1.replace(x) != Some(x) {
            fs::write(folder.join("données/screen.png"), screen_png(x)).unwrap();
        }
        let mut cpc = Cpc::boot(&build(&folder).unwrap(), Model::Cpc464)?;
        cpc.run_to_exit()?;
        assert_eq!(cpc.output_text(), text);
        let shown = cpc.screen().standard_area();
        let white: Vec<usize> = (0..640 * 200)
            .step_by(2)
            .filter(|&at| shown.colour(at % 640, at / 640) != 6)
            .collect();
        assert!(
            white
                .into_iter()
                .eq((0..200).map(|y| 640 * y + 2 * (x + y)))
        );
    }
    Ok(())
}

#[test]
fn a_kind_with_no_behaviour_gets_the_function_to_paste() {
    let kinds = format!("{ROOT}/examples/minefield/kinds.tsx");
    let program = format!(
        "#![no_std]\n#![no_main]\nrustrad::assets::include_kinds!({kinds:?});\nstruct Field;\n\
         rustrad::objects! {{ impl Objects for Field {{ class All[9] {{ Walker, Mine, Spikes, Shrapnel }} }} }}\n\
         #[rustrad::entry]\nfn main() -> ! {{ rustrad::debug::exit(0) }}\n"
    );
    let message = build(&project("no-behaviour", &program))
        .expect_err("it must not build")
        .to_string();
    assert!(
        message.contains("the kind `Mine` from Tiled has no behaviour"),
        "{message}"
    );

    let is_pasted = |line: &&str| {
        [
            "impl rustrad::assets::Update for",
            "fn update(me: &mut rustrad",
        ]
        .iter()
        .any(|start| line.starts_with(start))
    };
    let pasted: Vec<&str> = message.lines().map(str::trim).filter(is_pasted).collect();
    let pasted: String = pasted
        .chunks(2)
        .map(|lines| lines.concat() + "}\n")
        .collect();
    build(&project("no-behaviour", &(program + &pasted))).unwrap();
}

#[test]
fn a_picture_in_the_pens_of_another_palette_is_noticed() {
    let files = format!("{ROOT}/tests/assets/files");
    let warnings = |palette: &str| {
        let program = format!(
            "#![no_std]\n#![no_main]\nuse rustrad::assets::*;\n\
             const _: rustrad::gfx::Picture = include_picture!(\"{files}/moth.png\");\n\
             const _: rustrad::gfx::Picture = include_picture!(\"{files}/keep/tiles.png\");\n\
             {palette}\n#[rustrad::entry]\nfn main() -> ! {{ rustrad::debug::exit(0) }}\n"
        );
        build(&project("two-palettes", &program))
            .unwrap()
            .warnings()
            .to_vec()
    };
    let of = |file| {
        format!("const _: [rustrad::hw::Colour; 16] = include_palette!(\"{files}/{file}\");")
    };
    for (palettes, expected) in [
        (
            of("moth.png"),
            "keep/tiles.png will have the wrong colours in every palette",
        ),
        (
            String::new(),
            "moth.png and another picture have different palettes",
        ),
    ] {
        let warnings = warnings(&palettes);
        assert!(
            warnings.len() == 1 && warnings[0].contains(expected),
            "{warnings:?}"
        );
    }
    assert_eq!(warnings(&(of("moth.png") + &of("keep/tiles.png"))), [""; 0]);
}

#[test]
fn what_tiled_gives_is_the_same_on_the_cpc() -> rustrad_harness::Result<()> {
    let keep = format!("{ROOT}/tests/assets/files/keep");
    let program = format!(
        r#"#![no_std]
#![no_main]
use core::hint::black_box;
use kinds::*;
use rustrad::{{assets::*, debug}};
mod kinds {{ rustrad::assets::include_kinds!("{keep}/kinds.tsx"); }}
mod hall {{ rustrad::assets::include_level!("{keep}/hall.tmx", kinds = crate::kinds); }}
struct Keep;
rustrad::objects! {{ impl Objects for Keep {{ class All[4] {{ Lift, Sign }} }} }}
impl Update for Lift {{}}
impl Update for Sign {{}}
#[rustrad::entry]
fn main() -> ! {{
    debug::write_str(hall::TITLE);
    for placed in black_box(&hall::OBJECTS) {{
        match placed.kind {{
            Kind::Sign(sign) => debug::write_str(sign.words),
            Kind::Lift(lift) => {{
                let (x, y) = lift.way.unwrap().route.at(14);
                debug::write_bytes(&[b'A' + x as u8, b'A' + y as u8, b'0' + lift.heading as u8]);
            }}
        }}
    }}
    let water = black_box(&hall::TILE_ANIMATIONS[0]);
    debug::exit(u8::from(water.at(10) == water.tile() || water.at(15) != water.tile()))
}}
"#
    );
    let mut cpc = Cpc::boot(&build(&project("keep", &program)).unwrap(), Model::Cpc464)?;
    assert_eq!(cpc.run_to_exit()?, 0);
    assert_eq!(cpc.output_text(), "The \"great\" hallKeep\noutIE1");
    Ok(())
}

#[test]
fn a_kind_gets_its_floats_and_a_new_tiled_project_counts_at_once() {
    let program = r#"#![no_std]
#![no_main]
mod kinds { rustrad::assets::include_kinds!("données/kinds.tsx", behaviour = false); }

#[rustrad::entry]
fn main() -> ! {
    rustrad::debug::exit((kinds::Bat::NEW.pace * 4.0) as u8 + size_of::<kinds::Bat>() as u8)
}
"#;
    let folder = project("floats", program);
    let classes = folder.join("données/game.tiled-project");
    _ = fs::remove_file(&classes);
    let picture = Path::new(ROOT).join("examples/minefield/kinds.png");
    fs::copy(picture, folder.join("données/kinds.png")).unwrap();
    let set = "<tileset name='k' tilewidth='8' tileheight='8'><image source='kinds.png'/><tile id='0' type='bat'>\
               <properties><property name='pace' type='float' value='2.5'/></properties></tile></tileset>";
    fs::write(folder.join("données/kinds.tsx"), set).unwrap();
    let exit = || {
        let mut cpc = Cpc::boot(&build(&folder).unwrap(), Model::Cpc464).unwrap();
        cpc.run_to_exit().unwrap()
    };
    assert_eq!(exit(), 10 + 4);

    let bat = r#"{"propertyTypes": [{"name": "bat", "type": "class",
        "members": [{"name": "lives", "type": "int", "value": 3}]}]}"#;
    fs::write(classes, bat).unwrap();
    assert_eq!(exit(), 10 + 5);
}

#[test]
fn a_game_with_a_library_does_not_depend_on_its_tests() {
    let program = "#![no_std]\n#![no_main]\n\
        #[rustrad::entry]\nfn main() -> ! { rustrad::debug::exit(tested::COLOURS.len() as u8) }";
    let folder = project("tested", program);
    fs::write(folder.join("données/screen.png"), screen_png(0)).unwrap();
    let library = "#![no_std]\npub const COLOURS: &[rustrad::hw::Colour] = \
        &rustrad::assets::include_palette!(\"données/screen.png\", mode = 1);";
    fs::write(folder.join("src/lib.rs"), library).unwrap();
    fs::create_dir_all(folder.join("tests")).unwrap();
    fs::write(folder.join("tests/play.rs"), "").unwrap();
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("cpc");
    let ir = Build::new(&folder).target_dir(target).ir().unwrap();
    let reads = |file: &str| ir.sources().iter().any(|it| it.ends_with(file));
    assert!(
        reads("screen.png") && !reads("tests/play.rs"),
        "{:?}",
        ir.sources()
    );
}
