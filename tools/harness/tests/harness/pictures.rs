//! Screenshots, recordings, and comparing with a kept picture.

use std::io::Cursor;
use std::process::Command;

use fastrand::Rng;
use rustrad_harness::{Cpc, Gif, Picture};

use crate::support::{RED, assert_says, load, noise};

fn colourful() -> Cpc {
    let mut cpc = load("mode 0\n jr $");
    cpc.write_bytes(0xC000, &noise(&mut Rng::with_seed(4), 0x4000))
        .unwrap();
    cpc.run_frames(1).unwrap();
    cpc
}

fn with_a_byte_changed(mut cpc: Cpc) -> Cpc {
    cpc.write(0xC000 + 80 + 3, !cpc.peek(0xC000 + 80 + 3))
        .unwrap();
    cpc.run_frames(1).unwrap();
    cpc
}

/// RGB with each line twice.
fn tall_rgb(picture: &Picture) -> Vec<u8> {
    picture
        .to_rgb()
        .chunks(3 * picture.width())
        .flat_map(|row| [row, row].concat())
        .collect()
}

#[test]
fn a_screenshot_has_the_monitors_shape_and_colours() {
    let cpc = colourful();
    let mut decoder = png::Decoder::new(Cursor::new(cpc.screen().to_png()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut rgb).unwrap();
    assert_eq!(reader.info().size(), (768, 544));
    assert!(rgb == tall_rgb(cpc.screen()));
}

#[test]
fn a_screenshot_reads_back() {
    let (cpc, folder) = (colourful(), tempfile::tempdir().unwrap());
    let path = folder.path().join("new folder/shot.png");
    for picture in [cpc.screen().clone(), cpc.screen().standard_area()] {
        picture.save_png(&path).unwrap();
        assert_eq!(Picture::load_png(&path).unwrap(), picture);
    }
    assert_eq!(
        std::fs::read_dir(path.parent().unwrap()).unwrap().count(),
        1
    );
}

#[test]
fn a_missing_picture_fails_every_time_and_leaves_one_to_look_at() {
    let (cpc, folder) = (colourful(), tempfile::tempdir().unwrap());
    let path = folder.path().join("frames/title.png");
    for picture in [cpc.screen().crop(100, 50, 33, 7), cpc.screen().clone()] {
        let _ = std::fs::remove_file(&path);
        for _ in 0..2 {
            assert_says(
                picture.compare_with_png(&path).unwrap_err(),
                &["title.png", "no such picture", "title.actual.png"],
            );
        }
        std::fs::rename(path.with_extension("actual.png"), &path).unwrap();
        picture.compare_with_png(&path).unwrap();
    }
    cpc.assert_screen(&path);
    assert_says(
        cpc.screen()
            .standard_area()
            .compare_with_png(&path)
            .unwrap_err(),
        &["768 x 272", "640 x 200"],
    );
}

#[test]
#[ignore = "not a test: the next one runs it, with an environment of its own"]
fn held_to_a_png() {
    colourful().assert_screen("a.png");
}

#[test]
fn a_picture_is_recorded_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let run = |record: &str| {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["--ignored", "--exact", "pictures::held_to_a_png"]);
        test.current_dir(&folder).env("RUSTRAD_RECORD", record);
        let output = test.arg("--nocapture").output().unwrap();
        (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
    };
    let path = folder.path().join("a.png");
    for cause in ["no such picture", "8 pixels differ"] {
        for record in ["", "0"] {
            assert_says(run(record).unwrap(), &[cause, "RUSTRAD_RECORD=1"]);
        }
        assert_eq!(run("1"), None);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(&Picture::load_png(&path).unwrap(), colourful().screen());
        assert_eq!(run(""), None);
        let changed = with_a_byte_changed(colourful());
        changed.screen().save_png(&path).unwrap();
    }
}

#[test]
fn a_mismatch_writes_the_actual_picture_and_the_difference() {
    let (cpc, folder) = (colourful(), tempfile::tempdir().unwrap());
    let [path, actual, difference] =
        ["a.png", "a.actual.png", "a.diff.png"].map(|name| folder.path().join(name));
    cpc.screen().save_png(&path).unwrap();
    let changed = with_a_byte_changed(cpc.clone());

    assert_says(
        changed.screen().compare_with_png(&path).unwrap_err(),
        &["8 pixels differ", "(88, 45)", "a.actual.png", "a.diff.png"],
    );
    assert_eq!(&Picture::load_png(&path).unwrap(), cpc.screen());
    assert_eq!(&Picture::load_png(&actual).unwrap(), changed.screen());
    let marked = Picture::load_png(&difference).unwrap();
    assert_eq!(marked.crop(88, 45, 8, 1).colours(), [RED; 8]);
    assert_eq!(
        marked
            .colours()
            .iter()
            .filter(|colour| **colour == RED)
            .count(),
        8
    );

    cpc.assert_screen(&path);
    assert!(!actual.exists() && !difference.exists());
}

#[test]
fn a_bad_file_is_an_error_that_names_it() {
    let (cpc, folder) = (colourful(), tempfile::tempdir().unwrap());
    let path = folder.path().join("bad.png");
    let mut huge = Vec::new();
    png::Encoder::new(&mut huge, 3000, 1)
        .write_header()
        .unwrap()
        .write_image_data(&[0; 3000])
        .unwrap();
    for (bytes, cause) in [
        (b"text".as_slice(), "not a PNG"),
        (&cpc.screen().to_png()[..500], "not a PNG"),
        (&huge, "the limit is 2048"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert_says(
            cpc.screen().compare_with_png(&path).unwrap_err(),
            &["bad.png", cause],
        );
    }
    assert_says(
        cpc.screen()
            .save_png(path.join("under a file.png"))
            .unwrap_err(),
        &["under a file.png"],
    );
}

#[test]
fn a_recording_plays_back_each_picture_for_its_time() {
    let first = colourful();
    let second = with_a_byte_changed(first.clone());
    let mut recording = Gif::new();
    for cpc in [&first, &first, &first, &second, &first] {
        recording.push(cpc.screen());
    }
    let file = recording.finish();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file.as_slice()).unwrap();
    let mut canvas = vec![0; 768 * 544 * 3];
    for (cpc, hundredths, width) in [(&first, 6, 768), (&second, 2, 8), (&first, 2, 8)] {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        for (n, pixel) in frame
            .buffer
            .chunks(4)
            .enumerate()
            .filter(|(_, pixel)| pixel[3] != 0)
        {
            let (x, y) = (
                usize::from(frame.left) + n % width,
                usize::from(frame.top) + n / width,
            );
            canvas[(y * 768 + x) * 3..][..3].copy_from_slice(&pixel[..3]);
        }
        assert_eq!((frame.delay, usize::from(frame.width)), (hundredths, width));
        assert!(canvas == tall_rgb(cpc.screen()));
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
    assert!(
        gif::Decoder::new(Gif::new().finish().as_slice())
            .unwrap()
            .read_next_frame()
            .unwrap()
            .is_some()
    );
}
