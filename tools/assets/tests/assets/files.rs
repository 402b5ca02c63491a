//! Reading files, good and bad.

use std::fs;
use std::process::Command;

use rustrad_assets::{MAX_FILE_BYTES, Mode, Picture, inspect};

use crate::support::{CLEAR, colours, folder, has_program, indexed_file, picture, rgba_file};

#[test]
fn every_colour_type_and_depth_that_imagemagick_writes_gives_the_same_colours() {
    if !has_program("convert") {
        return;
    }
    const GREY: u8 = 0;
    const RGB: u8 = 2;
    const INDEXED: u8 = 3;
    const GREY_ALPHA: u8 = 4;
    const RGBA: u8 = 6;
    let (black, white, clear) = ((0, Some(0)), (0xFF_FFFF, Some(26)), (CLEAR, None));
    let (grey, orange, sky) = (
        (0x55_5555, Some(13)),
        (0xFF_8000, Some(15)),
        (0x00_80FF, Some(11)),
    );
    let cases = [
        (GREY, vec![1], vec![black, white]),
        (GREY, vec![2, 4, 8, 16], vec![black, white, grey]),
        (GREY, vec![8], vec![white, grey, clear]),
        (GREY_ALPHA, vec![8, 16], vec![black, white, grey, clear]),
        (INDEXED, vec![1], vec![orange, sky]),
        (INDEXED, vec![2, 4, 8], vec![orange, sky, white]),
        (RGB, vec![8, 16], vec![orange, sky, black]),
        (RGB, vec![8], vec![orange, sky, clear]),
        (RGBA, vec![8, 16], vec![orange, sky, black, clear]),
    ];
    let folder = folder("colour types");
    for (colour_type, depths, paints) in cases {
        // An odd width, so that packed rows end inside a byte.
        let (pixels, expected): (Vec<u32>, Vec<_>) = (0..13 * 9)
            .map(|at| paints[at * at / 7 % paints.len()])
            .unzip();
        fs::write(folder.join("in.png"), rgba_file(13, &pixels)).unwrap();
        for (depth, interlace) in depths
            .iter()
            .flat_map(|&depth| [(depth, "None"), (depth, "PNG")])
        {
            let arguments = format!(
                "in.png -strip -interlace {interlace} -define png:color-type={colour_type} -define png:bit-depth={depth} out.png"
            );
            let status = Command::new("convert")
                .args(arguments.split(' '))
                .current_dir(&folder)
                .status();
            assert!(status.unwrap().success(), "{arguments}");
            let file = fs::read(folder.join("out.png")).unwrap();
            assert_eq!(
                [file[24], file[25], file[28]],
                [depth, colour_type, u8::from(interlace == "PNG")],
                "{arguments}"
            );
            assert_eq!(colours(&picture(&file)), expected, "{arguments}");
        }
    }
}

#[test]
fn a_file_that_is_no_picture_is_named_with_the_cure() {
    let folder = folder("not pictures é");
    fs::write(folder.join("empty.png"), "").unwrap();
    fs::write(
        folder.join("pointer.png"),
        "version https://git-lfs.github.com/spec/v1\n",
    )
    .unwrap();
    fs::File::create(folder.join("huge.png"))
        .unwrap()
        .set_len(MAX_FILE_BYTES + 1)
        .unwrap();
    for (name, expected) in [
        ("missing.png", "cannot read this file"),
        ("empty.png", "export the picture as PNG"),
        ("pointer.png", "git lfs pull"),
        ("huge.png", "the limit is 16 MB"),
        (".", "this is a folder"),
    ] {
        let path = folder.join(name);
        let message = Picture::load(&path).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("{}: ", path.display())) && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn too_large_a_picture_is_refused_from_its_header() {
    for (width, height) in [
        (4097, 1),
        (1, 4097),
        (1025, 1024),
        (0x7FFF_FFFF, 0x7FFF_FFFF),
    ] {
        let mut header = Vec::new();
        drop(png::Encoder::new(&mut header, width, height).write_header());
        let message = Picture::decode("art.png", &header).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!(
                "art.png: the picture is {width}x{height}, and the limits"
            )),
            "{message}"
        );
    }
}

#[test]
fn a_damaged_file_is_an_error_or_still_the_same_picture() {
    let file = indexed_file(&[0, 0xFF_0000, 0x00_FF00], &[0, 1, 2, 2, 1]);
    let expected = colours(&picture(&file));
    for at in 0..file.len() {
        let mut flipped = file.clone();
        flipped[at] ^= 0x14;
        for damaged in [&file[..at], &flipped] {
            if let Ok(picture) = Picture::decode("art.png", damaged) {
                assert_eq!(colours(&picture), expected, "byte {at}");
            }
        }
    }
    let message = Picture::decode("art.png", &indexed_file(&[0, 0xFF], &[1, 7]))
        .unwrap_err()
        .to_string();
    assert!(message.contains("pixel (1, 0) uses entry 7"), "{message}");
}

#[test]
fn a_preview_has_the_cpcs_colours_pixel_for_pixel() {
    let path = folder("preview").join("art.png");
    fs::write(
        &path,
        rgba_file(
            3,
            &[0xF0_7010, CLEAR, 0x10_1010, 0xFF_8000, 0xFF_8000, 0x60_60E0],
        ),
    )
    .unwrap();
    let report = inspect(&path, Mode::One).unwrap();
    assert_eq!(
        (report.width, report.height, report.pens, report.bytes),
        (3, 2, 3, 2)
    );

    let mut preview = png::Decoder::new(std::io::Cursor::new(report.preview_png()))
        .read_info()
        .unwrap();
    let mut data = [0; 24];
    assert_eq!(preview.next_frame(&mut data).unwrap().width, 3);
    let expected = [
        0xFF80_00FF_u32,
        0,
        0xFF,
        0xFF80_00FF,
        0xFF80_00FF,
        0x8080_FFFF,
    ];
    assert_eq!(data, expected.map(u32::to_be_bytes).as_flattened());
}
