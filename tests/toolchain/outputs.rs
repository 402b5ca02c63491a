//! No output replaces an input or another output.

use crate::support::*;

const IS_READ: &str = "this command also reads it";
const IS_WRITTEN: &str = "one would replace the other";

#[test]
fn a_run_is_refused_before_it_starts() {
    let package = Folder::with_package(SAMPLE, "");
    package.cpc("build --out-dir .").assert(0, &[]);
    package.write("keys.txt", "1 +a");
    let mut clashes = vec![
        ("--screenshot a --wav a", IS_WRITTEN),
        ("--record ./a --record-input new/../a", IS_WRITTEN),
        ("--screenshot a --wav a/b", IS_WRITTEN),
        ("--input keys.txt --record-input src/../keys.txt", IS_READ),
        ("--disc new.dsk --wav new.dsk", IS_READ),
        ("--screenshot demo.dsk", IS_READ),
        ("--screenshot demo.elf", IS_READ),
    ];
    if cfg!(unix) {
        #[cfg(unix)]
        for (link, target) in [("here", "."), ("dangling", "a"), ("script", "keys.txt")] {
            std::os::unix::fs::symlink(target, package.path(link)).unwrap();
        }
        clashes.extend([
            ("--screenshot here/a --wav a", IS_WRITTEN),
            ("--screenshot dangling --wav a", IS_WRITTEN),
            ("--input keys.txt --wav script", IS_READ),
            ("--json --wav /dev/stdout", "the JSON goes there"),
        ]);
    }
    let before = (package.list(""), package.read("demo.dsk"));
    for (flags, phrase) in clashes {
        let ran = package.cpc(&format!("run demo.dsk --headless --frames 1 {flags}"));
        ran.assert(1, &[phrase, "help: "]);
        assert!(
            (package.list(""), package.read("demo.dsk")) == before,
            "{flags}"
        );
    }
    assert_eq!(package.text("keys.txt"), "1 +a");
}

#[test]
fn a_build_keeps_its_sources_and_the_files_of_its_disc() {
    let main = "debug::write_str(include_str!(\"demo.asm\"));\ndebug::exit(0)";
    let package = Folder::with_package(&source("", main), "disc-files = ['data/demo.sna']");
    package.write("src/demo.asm", "mine");
    package.write("data/demo.sna", "mine");
    package
        .cpc("build --emit asm --out-dir src")
        .assert(1, &["demo.asm", IS_READ]);
    package
        .cpc("run --headless --wav src/demo.asm")
        .assert(1, &[IS_READ]);
    // It makes no snapshot, and would remove an old one.
    package.cpc("build --out-dir data").assert(0, &[]);
    assert_eq!(
        [package.text("src/demo.asm"), package.text("data/demo.sna")],
        ["mine"; 2]
    );
}

#[test]
fn a_preview_keeps_the_pictures_that_it_is_made_from() {
    let (folder, picture) = (Folder::new(), stripes_png(8, 8));
    folder.write("a.png", &picture);
    folder.write("b.png", &picture);
    let set = "<tileset tilewidth='8' tileheight='8'><image source='a.png'/></tileset>";
    folder.write("set.tsx", set);
    for input in ["a.png", "b.png --palette a.png", "set.tsx"] {
        folder
            .cpc(&format!("asset {input} --preview ./a.png"))
            .assert(1, &[IS_READ]);
    }
    assert_eq!(folder.read("a.png"), picture);
}
