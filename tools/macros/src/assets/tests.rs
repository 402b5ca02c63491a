//! What each misuse of an asset macro says. The `assets` tests of `rustrad` use their results.

use std::path::Path;

use super::{Files, Macro, animation, frames, packed, palette, picture};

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
        (packed, r#""story.txt", mode = 0"#, "this macro takes only a path"),
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/files");
    for &(expander, input, expected) in cases {
        let expansion = expander(input.parse().unwrap(), &mut Files::under(root.clone()));
        let message = expansion.expect_err(input).to_string();
        assert!(message.contains(expected), "{input}: {message}");
    }
}
