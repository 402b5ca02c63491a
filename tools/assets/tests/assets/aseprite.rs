//! Aseprite files, written here from the format's specification.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use rustrad_assets::{Mode, Picture};

use crate::support::{colours, numbers, pens, picture};

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn words(values: &[u16]) -> Vec<u8> {
    values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Frames and chunks both start with their size and a word.
fn block(kind: u16, body: &[u8]) -> Vec<u8> {
    [
        &(body.len() as u32 + 6).to_le_bytes()[..],
        &words(&[kind]),
        body,
    ]
    .concat()
}

/// A sprite one line high. Each frame is its time in milliseconds and its chunks.
fn file(width: u16, depth: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut body = words(&[frames.len() as u16, width, 1, depth, 1]);
    body.resize(122, 0);
    for (ms, chunks) in frames {
        body.extend(block(
            0xF1FA,
            &[words(&[chunks.len() as u16, *ms, 0, 0, 0]), chunks.concat()].concat(),
        ));
    }
    block(0xA5E0, &body)
}

fn layer(flags: u16, kind: u16, level: u16, blend: u16) -> Vec<u8> {
    block(
        0x2004,
        &[
            words(&[flags, kind, level, 0, 0, blend, 255, 0]),
            string("Ébauche"),
        ]
        .concat(),
    )
}

fn any_cel(layer: u16, x: i16, opacity: u8, z: i16, kind: u16, rest: &[u8]) -> Vec<u8> {
    let head = [
        words(&[layer, x as u16, 0]),
        vec![opacity],
        words(&[kind, z as u16]),
        vec![0; 5],
    ];
    block(0x2005, &[&head.concat(), rest].concat())
}

fn cel<const N: usize>(layer: u16, x: i16, opacity: u8, z: i16, pixels: &[[u8; N]]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(words(&[pixels.len() as u16, 1]), Compression::fast());
    packer.write_all(pixels.as_flattened()).unwrap();
    any_cel(layer, x, opacity, z, 2, &packer.finish().unwrap())
}

fn palette(entries: &[[u8; 4]]) -> Vec<u8> {
    let count = entries.len() as u16;
    let entries: Vec<u8> = entries
        .iter()
        .flat_map(|entry| [&[0, 0][..], entry].concat())
        .collect();
    block(
        0x2019,
        &[words(&[count, 0, 0, 0, count - 1, 0, 0, 0, 0, 0]), entries].concat(),
    )
}

fn tag(name: &str, from: u16, to: u16, direction: u8, repeats: u16) -> Vec<u8> {
    let tag = [
        words(&[1, 0, 0, 0, 0, from, to]),
        vec![direction],
        words(&[repeats]),
        vec![0; 10],
        string(name),
    ];
    block(0x2018, &tag.concat())
}

fn error(file: &[u8]) -> String {
    Picture::decode("art.aseprite", file)
        .unwrap_err()
        .to_string()
}

fn layered() -> Vec<u8> {
    let first = vec![
        layer(VISIBLE, 0, 0, 0),
        layer(0, GROUP, 0, 0),
        layer(VISIBLE, 0, 1, 0),
        layer(VISIBLE, 0, 0, 0),
        layer(VISIBLE | REFERENCE, 0, 0, 0),
        tag("all", 0, 2, 2, 3),
        cel(0, -1, 255, 0, &[BLUE, RED, RED]),
        cel(2, 0, 255, 0, &[BLUE; 3]),
        cel(3, 1, 255, 0, &[BLUE, [0; 4], BLUE]),
        cel(4, 0, 255, 0, &[BLUE; 3]),
    ];
    let linked_and_half_covered = vec![
        any_cel(0, -1, 255, 0, 1, &[0, 0]),
        cel(3, 1, 128, 0, &[BLUE]),
    ];
    let sent_behind = vec![cel(0, 0, 255, 0, &[RED]), cel(3, 0, 255, -3, &[BLUE; 2])];
    file(
        3,
        32,
        &[
            (100, first),
            (100, linked_and_half_covered),
            (100, sent_behind),
        ],
    )
}

#[test]
fn frames_look_as_they_do_in_the_editor() {
    let art = picture(&layered());
    assert_eq!((art.width(), art.frame_size()), (9, Some((3, 1))));
    let (red, blue, magenta) = (Some(6), Some(2), Some(4));
    assert_eq!(
        colours(&art),
        [[red, blue, None], [red, magenta, None], [red, blue, None]].as_flattened()
    );
    let message = art.palette(Mode::Two).unwrap_err().to_string();
    assert!(
        message.contains("magenta (4): 1 pixel, #7F0080 at (1, 0) of frame 2"),
        "{message}"
    );
}

#[test]
fn indexed_sprites_keep_their_pens_and_a_background_has_no_clear_pixels() {
    for (flags, first) in [(VISIBLE, None), (VISIBLE | BACKGROUND, Some(0))] {
        let chunks = vec![
            palette(&[BLUE, RED, RED]),
            layer(flags, 0, 0, 0),
            cel(0, 0, 255, 0, &[[0], [2], [1]]),
        ];
        let art = picture(&file(3, 8, &[(100, chunks)]));
        let palette = art.palette(Mode::One).unwrap();
        assert_eq!(numbers(&palette), [2, 6, 6]);
        assert_eq!(pens(&art, &palette), [first, Some(2), Some(1)]);
    }
}

#[test]
fn grey_sprites_are_read() {
    let chunks = vec![
        layer(VISIBLE, 0, 0, 0),
        cel(0, 0, 255, 0, &[[0x80, 255], [255, 0]]),
    ];
    assert_eq!(
        colours(&picture(&file(2, 16, &[(100, chunks)]))),
        [Some(13), None]
    );
}

#[test]
fn tags_play_in_their_direction_and_at_their_speed() {
    let tags = vec![
        tag("forward", 0, 2, 0, 0),
        tag("reverse twice", 1, 2, 1, 2),
        tag("bounce", 0, 2, 2, 0),
        tag("three ways", 0, 2, 3, 3),
        tag("still", 1, 1, 2, 0),
        tag("uneven", 3, 6, 0, 0),
        tag("twin", 0, 0, 0, 0),
        tag("twin", 1, 1, 0, 0),
    ];
    let mut frames = [20, 20, 20, 30, 30, 30, 1].map(|ms| (ms, Vec::new()));
    frames[0].1 = tags;
    let art = picture(&file(1, 32, &frames));
    let ticks = |name| {
        art.animation(name)
            .unwrap()
            .frame_at_each_tick()
            .collect::<Vec<_>>()
    };
    assert_eq!(ticks("forward"), [0, 1, 2]);
    assert_eq!(ticks("reverse twice"), [2, 1, 2, 1]);
    assert_eq!(ticks("bounce"), [0, 1, 2, 1]);
    assert_eq!(ticks("three ways"), [2, 1, 0, 1, 2, 1, 0]);
    assert_eq!(ticks("still"), [1]);
    assert_eq!(ticks("uneven"), [3, 3, 4, 5, 5, 6]);
    assert!(
        art.animation("twin")
            .unwrap_err()
            .to_string()
            .contains("several tags are called \"twin\"")
    );
    assert!(
        art.animation("run")
            .unwrap_err()
            .to_string()
            .contains("no tag \"run\"; the tags are [\"forward\", ")
    );
}

#[test]
fn what_cannot_be_shown_is_refused_by_name() {
    let one_frame = |chunks: &[Vec<u8>]| error(&file(1, 32, &[(100, chunks.to_vec())]));
    let plain = layer(VISIBLE, 0, 0, 0);
    for (message, expected) in [
        (
            one_frame(&[layer(VISIBLE, 0, 0, 1)]),
            "layer \"Ébauche\" has the blend mode Multiply",
        ),
        (
            one_frame(&[plain.clone(), any_cel(0, 0, 255, 0, 3, &[0; 32])]),
            "layer \"Ébauche\" is a tilemap",
        ),
        (
            one_frame(&[plain.clone(), any_cel(0, 0, 255, 0, 1, &[0, 0])]),
            "has no picture",
        ),
        (
            one_frame(&[plain.clone(), any_cel(0, 0, 255, 0, 0, &[255; 4])]),
            "more than 16777216 pixels",
        ),
        (
            one_frame(&[plain, cel(1, 0, 255, 0, &[RED])]),
            "a cel has no layer",
        ),
        (
            one_frame(&[tag("long", 0, 1, 0, 0)]),
            "tag \"long\" ends after the last frame",
        ),
        (
            one_frame(&[tag("a", 0, 0, 0, 60_000), tag("b", 0, 0, 0, 60_000)]),
            "with tag \"b\" the tags play more",
        ),
        (
            error(&file(5000, 32, &[(100, Vec::new())])),
            "the picture is 5000x1",
        ),
    ] {
        assert!(
            message.starts_with("art.aseprite: ") && message.contains(expected),
            "{message}"
        );
    }
}

#[test]
fn no_damage_to_a_byte_causes_a_panic() {
    let indexed = vec![
        palette(&[BLUE, RED]),
        layer(VISIBLE, 0, 0, 0),
        cel(0, 0, 255, 0, &[[0], [1]]),
    ];
    for file in [layered(), file(3, 8, &[(100, indexed)])] {
        for at in 0..file.len() {
            assert!(
                Picture::decode("art.aseprite", &file[..at]).is_err(),
                "cut at {at}"
            );
            for value in [0, 1, 3, 0x7F, 0xFF] {
                let mut damaged = file.clone();
                damaged[at] = value;
                let _ = Picture::decode("art.aseprite", &damaged)
                    .and_then(|art| art.to_bitmap(&art.palette(Mode::Zero)?));
            }
        }
    }
}
