//! What each misuse of an asset macro says. The `assets` tests of `rustrad` use their results.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Files, Macro, animation, frames, kinds, level, packed, palette, picture, screen};

#[test]
fn each_misuse_names_its_cause_and_cure() {
    #[rustfmt::skip]
    let cases: &[(Macro, &str, &str)] = &[
        (picture, "", "expected the file's path in quotes"),
        (picture, "MOTH", "expected the file's path in quotes"),
        (picture, r#""nothing.png""#, "nothing.png: cannot read this file"),
        (picture, r#""story.txt""#, "story.txt: this is not a PNG or Aseprite file"),
        (picture, r#""moth.png", mode = 3"#, "the mode is 0, 1 or 2"),
        (picture, r#""moth.png", mode = 256"#, "the mode is 0, 1 or 2"),
        (picture, r#""moth.png", mode = 1, mode = 1"#, "`mode` is given twice"),
        (picture, r#""moth.png", size = (8, 6)"#, "there is no option `size` here, only `mode`, `palette`, `clear`, `doubled`"),
        (picture, r#""moth.png", mode = 2"#, "moth.png: the picture has 4 of the CPC's colours, and mode 2 has only 2"),
        (picture, r#""moth.png", clear = 0x1000000"#, "write the clear colour as 0xRRGGBB"),
        (picture, r#""moth.png", palette = PALETTE"#, "a palette is a file's path in quotes, or colour numbers"),
        (picture, r#""moth.png", palette = [0, 27]"#, "a colour is its firmware number, 0 to 26"),
        (picture, r#""moth.png", palette = []"#, "a palette for mode 0 has 1 to 16 colours, not 0"),
        (picture, r#""moth.png", palette = [1, 2, 3], mode = 2"#, "a palette for mode 2 has 1 to 2 colours, not 3"),
        (picture, r#""moth.png", palette = "moth.aseprite""#, "moth.png: the palette has no pen for:\n  bright magenta (8)"),
        (palette, r#""moth.png", palette = [0]"#, "there is no option `palette` here"),
        (palette, "", "name the package's palette in Cargo.toml"),
        (palette, r#""story.txt""#, "story.txt: line 1: "),
        (picture, r#""moth.png", doubled = 2"#, "`doubled` is `true` or `false`"),
        (picture, r#""moth.png", doubled = true"#, "moth.png: its pixels are not all doubled: (1, 0) differs"),
        (level, r#""keep/hall.tmx", levels = ["nowhere"]"#, "nowhere: cannot look for levels here"),
        (frames, r#""moth.png""#, "add the size of one frame"),
        (frames, r#""moth.png", size = 8"#, "write the size as (width, height)"),
        (frames, r#""moth.png", size = (8, 6, 1)"#, "write the size as (width, height)"),
        (frames, r#""moth.png", size = (7, 6)"#, "the sheet is 24x6, which does not divide into frames of 7x6"),
        (animation, r#""moth.aseprite""#, "add the tag's name"),
        (animation, r#""moth.aseprite", tag = "fly""#, r#"there is no tag "fly"; the tags are ["flap"]"#),
        (animation, r#""moth.png", tag = "flap""#, "the picture has no tags"),
        (screen, r#""moth.png", mode = 2, palette = [0]"#, "the palette has no pen for"),
        (level, r#""../../../examples/minefield/field.tmx""#, "add an option such as `kinds = crate::kinds`"),
        (level, r#""moth.png", scroll = sideways"#, "the scroll is `up`"),
        (level, r#""moth.png", encoding = reel"#, "the encoding is `cells` or `walls`"),
        (level, r#""moth.png", encoding = walls, scroll = down"#, "walls scroll up and share no tiles"),
        (kinds, r#""moth.png", behaviour = none"#, "`behaviour` is `true` or `false`"),
        (super::song, r#""x.aks", twice"#, "then perhaps `once` and `subsong = 2`"),
        (super::song, r#""x.aks", subsong = 1.5"#, "give a number, or a name in quotes"),
        (super::song, r#""../../../examples/sound/lanterns.tune", subsong = 2"#, "only an .aks file has subsongs"),
        (super::effect, r#""x.aks", priority = 1"#, "in quotes and `instrument = "),
        (super::effect, r#""x.aks", note = "c4", note = "c4""#, "`note` is given twice"),
        (packed, r#""story.txt", mode = 0"#, "this macro takes only a path"),
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/files");
    for &(expander, input, expected) in cases {
        let expansion = expander(input.parse().unwrap(), &mut Files::under(root.clone()));
        let message = expansion.expect_err(input).to_string();
        assert!(message.contains(expected), "{input}: {message}");
    }
}

#[test]
fn names_and_values_from_tiled_that_make_no_sound_rust_get_a_message() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/minefield");
    let root = std::env::temp_dir().join(format!("rustrad-macros-{}", std::process::id()));
    fs::create_dir_all(&root).unwrap();
    #[rustfmt::skip]
    let cases: &[(Macro, &str, &str, &str, &str)] = &[
        (kinds, "kinds.tsx", r#""mine""#, r#""; {}""#, r#"tile 1: "; {}" cannot be a name in Rust"#),
        (kinds, "kinds.tsx", r#""mine""#, r#""Walker""#, r#""Walker" would be `Walker` in Rust, which is taken"#),
        (kinds, "kinds.tsx", r#""fuse""#, r#""fuse: f32""#, "must end in `: u8`"),
        (kinds, "kinds.tsx", r#""fuse" type="int" value="15""#, r#""fuse: u8" type="int" value="-1""#, r#"tile 1: the property "fuse: u8" is -1, which does not fit `u8`"#),
        (kinds, "kinds.tsx", r#"name="lit""#, r#"name="a"/><property name="b"/><property name="c"/><property name="lit""#, r#"the game does not get ["c"]"#),
        (kinds, "kinds.tsx", r#"name="lit""#, r#"name="a" type="float"/><property name="b" type="float"/><property name="lit""#, r#"the game does not get ["b"]"#),
        (kinds, "kinds.tsx", r#"name="lit""#, r#"name="a: u16" type="int" value="1"/><property name="b"/><property name="c" type="float"/><property name="lit""#, r#"the game does not get ["c"]"#),
        (kinds, "kinds.tsx", r#""lit""#, r#""lit: u8""#, r#"the property "lit: u8" is not an int"#),
        (kinds, "kinds.tsx", r#""spikes""#, r#""mine""#, r#"tile 2: an earlier tile of the class "mine" has other collision shapes"#),
        (kinds, "kinds.tsx", r#"height="96""#, r#"height="48""#, "the ellipse at (-42, -42) is 96x48"),
        (kinds, "kinds.tsx", r#"x="-42""#, r#"x="-200""#, "reaches more than 127 pixels"),
        (level, "field.tmx", r#""fuse""#, r#""fuze""#, r#"layer "objects": object 2: its kind has no property "fuze""#),
        (level, "field.tmx", r#"value="5""#, r#"value="256""#, r#"object 2: the property "fuse" is 256"#),
        (level, "field.tmx", r#"type="int" value="5""#, r#"value="5""#, r#""fuse" is a string here and an int elsewhere"#),
    ];
    for &(expander, file, old, new, expected) in cases {
        for name in ["field.tmx", "kinds.tsx", "kinds.png", "tiles.png"] {
            fs::copy(example.join(name), root.join(name)).unwrap();
        }
        fs::write(
            root.join(file),
            fs::read_to_string(root.join(file))
                .unwrap()
                .replace(old, new),
        )
        .unwrap();
        let input = format!(
            "{file:?}, {}",
            if file == "field.tmx" {
                "kinds = kinds"
            } else {
                ""
            }
        );
        let mut files = Files::under(root.clone());
        let message = match expander(input.parse().unwrap(), &mut files) {
            Ok(_) => files.warnings.pop().expect(new).0,
            Err(error) => error.to_string(),
        };
        assert!(
            message.contains(file) && message.contains(expected),
            "{new}: {message}"
        );
    }
    fs::remove_dir_all(root).unwrap();
}

#[test]
fn any_name_with_a_letter_or_digit_becomes_one_identifier() {
    use super::tiled::names::{Case, identifier};
    for (text, case, expected) in [
        ("X; fn evil() {}", Case::Type, "XFnEvil"),
        ("self", Case::Type, "Self_"),
        ("type", Case::Field, "type_"),
        ("9 lives", Case::Field, "_9_lives"),
        ("año²", Case::Constant, "AÑO"),
        ("an\u{303}o", Case::Field, "an\u{303}o"),
        ("editor:oneWay", Case::Constant, "EDITOR_ONE_WAY"),
    ] {
        assert_eq!(identifier(text, case).unwrap(), expected);
    }
}

#[test]
fn a_package_names_its_palette_once() {
    let root = std::env::temp_dir().join(format!("rustrad-package-{}", std::process::id()));
    fs::create_dir_all(&root).unwrap();
    let moth = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/files/moth.png");
    fs::copy(moth, root.join("moth.png")).unwrap();
    fs::write(
        root.join("pens.hex"),
        "ffffff\nff00ff\nffff00\nff8000\n000080\n",
    )
    .unwrap();
    let expand = |expander: Macro, input: &str, setting: &str| {
        fs::write(
            root.join("Cargo.toml"),
            format!("[package.metadata]\ncpc.{setting}\n"),
        )
        .unwrap();
        let expansion = expander(input.parse().unwrap(), &mut Files::under(root.clone()));
        expansion.map_or_else(|error| error.to_string(), |tokens| tokens.to_string())
    };
    let named = expand(
        picture,
        r#""moth.png", mode = 1, palette = [26, 8, 24, 15]"#,
        "screens = 1",
    );
    let colours = expand(palette, r#""pens.hex", mode = 1"#, "screens = 1");
    assert!(
        named.contains("from_rows") && colours.contains("[26usize]"),
        "{named} {colours}"
    );
    for setting in ["palette = 'pens.hex'", "palette = [26, 8, 24, 0xF, 1]"] {
        assert_eq!(expand(picture, r#""moth.png", mode = 1"#, setting), named);
        assert_eq!(expand(palette, "mode = 1", setting), colours);
    }
    for (setting, expected) in [
        ("palette = [0, 27]", "Cargo.toml: `palette` must be"),
        ("palette = 'gone.gpl'", "the `palette` in Cargo.toml: "),
        (
            "palette = [0]",
            r#"for the file's own, add `palette = "moth.png"`"#,
        ),
    ] {
        let message = expand(picture, r#""moth.png""#, setting);
        assert!(message.contains(expected), "{message}");
    }
    fs::remove_dir_all(root).unwrap();
}

/// A package with the keep's files, and a way to expand a macro in it, given its source.
fn keep(name: &str) -> (PathBuf, impl Fn(&str, Macro, &str) -> String) {
    let root = std::env::temp_dir().join(format!("rustrad-{name}-{}", std::process::id()));
    fs::create_dir_all(root.join("src")).unwrap();
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/files");
    fs::copy(files.join("moth.png"), root.join("moth.png")).unwrap();
    for entry in fs::read_dir(files.join("keep")).unwrap().flatten() {
        fs::copy(entry.path(), root.join(entry.file_name())).unwrap();
    }
    let package = root.clone();
    let expand = move |source: &str, expander: Macro, input: &str| {
        fs::write(package.join("src/main.rs"), source).unwrap();
        let tokens = expander(input.parse().unwrap(), &mut Files::under(package.clone()));
        tokens.unwrap().to_string()
    };
    (root, expand)
}

#[test]
fn a_key_that_is_named_anywhere_counts_for_every_macro() {
    let (root, expand) = keep("keys");
    let set =
        "<tileset tilewidth='8' tileheight='6'><image source='moth.png' trans='ffff00'/></tileset>";
    fs::write(root.join("moth.tsx"), set).unwrap();
    let colours = |source| {
        let tokens = expand(source, palette, r#""moth.png""#);
        let numbers = tokens
            .split('[')
            .filter_map(|part| part.split_once("usize"));
        numbers
            .take(5)
            .map(|(number, _)| number.parse().unwrap())
            .collect::<Vec<u8>>()
    };
    let plain = colours("");
    let mut keyed: Vec<u8> = plain[..4].iter().copied().filter(|&it| it != 24).collect();
    keyed.insert(0, 0);
    keyed.push(24);
    assert_ne!(plain, keyed);
    for source in [
        r#"mod a { const P: Picture = assets::include_picture!("./moth.png", clear = 0xFFFF00); }"#,
        r#"sprite!(Mode0, include_picture!("moth.png", clear = 0xFFFF00))"#,
        r#"include_kinds!("moth.tsx");"#,
    ] {
        assert_eq!(colours(source), keyed, "{source}");
    }
    for source in [
        r#"// include_kinds!("moth.tsx");"#,
        r#"include_kinds!("moth.tsx", palette = "moth.png");"#,
        r#"include_picture!("moth.png", clear = 0xFFFF00, palette = [15, 8, 26])"#,
    ] {
        assert_eq!(colours(source), plain, "{source}");
    }
    fs::remove_dir_all(root).unwrap();
}

#[test]
fn only_the_maps_that_are_levels_of_the_package_share_tiles() {
    let (root, expand) = keep("levels");
    let tower = |others: &str| {
        let source = format!(r#"include_level!("tower.tmj"); {others}"#);
        expand(&source, level, r#""tower.tmj""#)
    };
    let [alone, shared] = ["", r#""hall.tmx""#]
        .map(|list| expand("", level, &format!(r#""tower.tmj", levels = [{list}]"#)));
    assert_ne!(alone, shared);
    for (others, expected) in [
        ("", &alone),
        (r#"// include_level!("hall.tmx");"#, &alone),
        (r#"include_screen!("hall.tmx");"#, &alone),
        (r#"include_level!("hall.tmx", levels = []);"#, &alone),
        (
            r#"mod hall { include_level!("hall.tmx", kinds = crate::kinds); }"#,
            &shared,
        ),
        (r#"levels! { hall: ("hall.tmx", 3) }"#, &shared),
    ] {
        assert!(tower(others) == *expected, "{others}");
    }
    assert!(expand("", level, r#""tower.tmj""#) == shared);
    fs::remove_dir_all(root).unwrap();
}
