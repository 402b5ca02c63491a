//! What each misuse of an asset macro says. The `assets` tests of `rustrad` use their results.

use std::fs;
use std::path::Path;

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
        (picture, r#""moth.png", size = (8, 6)"#, "there is no option `size` here, only `mode`, `palette`, `clear`"),
        (picture, r#""moth.png", mode = 2"#, "moth.png: the picture has 4 of the CPC's colours, and mode 2 has only 2"),
        (picture, r#""moth.png", clear = 0x1000000"#, "write the clear colour as 0xRRGGBB"),
        (picture, r#""moth.png", palette = PALETTE"#, "a palette is a picture's path in quotes, or colour numbers"),
        (picture, r#""moth.png", palette = [0, 27]"#, "a colour is its firmware number, 0 to 26"),
        (picture, r#""moth.png", palette = []"#, "a palette for mode 0 has 1 to 16 colours, not 0"),
        (picture, r#""moth.png", palette = [1, 2, 3], mode = 2"#, "a palette for mode 2 has 1 to 2 colours, not 3"),
        (picture, r#""moth.png", palette = "moth.aseprite""#, "moth.png: the palette has no pen for:\n  bright magenta (8)"),
        (palette, r#""moth.png", palette = [0]"#, "there is no option `palette` here"),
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
fn names_and_values_from_tiled_are_refused_unless_they_make_sound_rust() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/minefield");
    let root = std::env::temp_dir().join(format!("rustrad-macros-{}", std::process::id()));
    fs::create_dir_all(&root).unwrap();
    #[rustfmt::skip]
    let cases: &[(Macro, &str, &str, &str, &str)] = &[
        (kinds, "kinds.tsx", r#""mine""#, r#""X; fn evil() {}""#, r#"tile 1: "X; fn evil() {}" cannot be a name in Rust"#),
        (kinds, "kinds.tsx", r#""mine""#, r#""self""#, r#""self" cannot be a name in Rust"#),
        (kinds, "kinds.tsx", r#""mine""#, r#""9 lives""#, "start with a letter"),
        (kinds, "kinds.tsx", r#""mine""#, r#""Walker""#, r#""Walker" would be `Walker` in Rust, which is taken"#),
        (kinds, "kinds.tsx", r#""fuse""#, r#""type""#, r#""type" cannot be a name in Rust"#),
        (kinds, "kinds.tsx", r#""fuse""#, r#""fuse: f32""#, "must end in `: u8`"),
        (kinds, "kinds.tsx", r#""15""#, r#""-1""#, r#"tile 1: the property "fuse" is -1, which does not fit `u8`"#),
        (kinds, "kinds.tsx", r#""bool""#, r#""string""#, r#"the property "lit" is a "string""#),
        (kinds, "kinds.tsx", r#"height="96""#, r#"height="48""#, "the ellipse at (-42, -42) is 96x48"),
        (kinds, "kinds.tsx", r#"x="-42""#, r#"x="-200""#, "reaches more than 127 pixels"),
        (level, "field.tmx", r#""fuse""#, r#""fuze""#, r#"layer "objects": object 2: its kind has no property "fuze""#),
        (level, "field.tmx", r#"value="5""#, r#"value="256""#, r#"object 2: the property "fuse" is 256"#),
        (level, "field.tmx", r#"name="exit""#, "", "object 6: it has no class or name"),
        (level, "field.tmx", r#""exit""#, r#""cells""#, "`CELLS` in Rust, which is taken"),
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
        let expansion = expander(input.parse().unwrap(), &mut Files::under(root.clone()));
        let message = expansion.expect_err(new).to_string();
        assert!(
            message.contains(file) && message.contains(expected),
            "{new}: {message}"
        );
    }
    fs::remove_dir_all(root).unwrap();
}
