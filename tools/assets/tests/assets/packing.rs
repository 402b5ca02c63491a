//! The cache and the limits. The runtime's tests unpack the streams.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use rustrad_assets::{MAX_PACKED_BYTES, Packed, Song};

use crate::support::folder;

fn make_old(file: &Path, seconds: u64) {
    let file = fs::File::options().write(true).open(file).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds))
        .unwrap();
}

#[test]
fn what_has_gone_longest_unused_makes_room() {
    let cache = folder("full cache");
    for (name, seconds) in [("older", 1), ("newer", 2)] {
        fs::File::create(cache.join(name))
            .unwrap()
            .set_len(32 << 20)
            .unwrap();
        make_old(&cache.join(name), seconds);
    }
    let song = Song::parse("x.tune", b"instrument x volume 15 9\nphrase p @x c4\nA p").unwrap();
    song.pack_with_cache(Some(&cache)).unwrap();
    assert!(!cache.join("older").exists() && cache.join("newer").exists());
    assert_eq!(fs::read_dir(&cache).unwrap().count(), 2);
}

#[test]
fn a_cache_entry_is_used_if_it_is_sound_and_replaced_if_not() {
    let cache = folder("cache").join("not yet made");
    let pack = || Packed::of_bytes("level.bin", &b"cave ".repeat(100), Some(&cache)).unwrap();
    let first = pack();
    assert!(first.stream.len() < 16 && first.unpacked_size == 500);
    let entries: Vec<_> = fs::read_dir(&cache)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    let [entry] = &entries[..] else {
        panic!("{entries:?}")
    };

    // An entry that is made again replaces the file, and so parts it from this link.
    let link = cache.with_file_name("link");
    fs::hard_link(entry, &link).unwrap();
    make_old(entry, 0);
    assert_eq!(pack(), first);
    assert_ne!(link.metadata().unwrap().modified().unwrap(), UNIX_EPOCH);

    let sound = fs::read(entry).unwrap();
    let mut damaged = sound.clone();
    damaged[503] ^= 1;
    fs::write(entry, damaged).unwrap();
    assert_eq!(pack(), first);
    assert_eq!(fs::read(entry).unwrap(), sound);
}

#[test]
fn each_version_of_a_song_has_its_own_cache_entry() {
    let cache = folder("songs");
    let tune = |notes: &str| {
        let text = format!("instrument x volume 15 9\nphrase p @x {notes}\nloop\nA p*3");
        Song::parse("x.tune", text.as_bytes()).unwrap()
    };
    let songs = [tune("c4 e4"), tune("c4 g4"), tune("c4 e4").once()];
    for song in songs.iter().chain(&songs) {
        let packed = song.pack_with_cache(Some(&cache));
        assert_eq!(packed.unwrap(), song.pack().unwrap());
    }
    assert_eq!(fs::read_dir(&cache).unwrap().count(), songs.len());
}

#[test]
fn nothing_and_too_much_are_refused() {
    for size in [0, MAX_PACKED_BYTES + 1] {
        let message = Packed::of_bytes("level.bin", &vec![0; size], None)
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!(
                "level.bin: the file has {size} bytes, and 1 to 32767"
            )),
            "{message}"
        );
    }
}
