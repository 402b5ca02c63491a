//! Messages stay short and memory small, whatever the input.

use crate::support::*;

#[track_caller]
fn assert_short(ran: &Ran, code: i32, phrases: &[&str]) {
    let length = ran.stdout.len() + ran.stderr.len();
    assert!(length < 3000, "it printed {length} bytes");
    assert!(!ran.assert(code, phrases).stderr.contains('\x1B'));
}

#[test]
fn long_text_in_a_file_is_cut_and_the_cause_stays() {
    let folder = Folder::new();
    for (name, form, phrase) in [
        ("a.tmx", "<map orientation='@'/>", "only an orthogonal one"),
        ("b.tmx", "<map></@>", "save it again"),
        ("c.tune", "a @", "line 1"),
        ("d.aks", "<song></@>", "save it again"),
        ("e.gpl", "GIMP Palette\n@", "is not a colour"),
    ] {
        for piece in ["x", "x y\n", "\x1B[2J"] {
            folder.write(name, form.replace('@', &piece.repeat(50_000)));
            let ran = folder.cpc(&format!("asset {name} --json"));
            assert_short(&ran, 1, &[name, phrase]);
        }
    }
    let ran = folder.cpc(&format!("run --model {}", "4".repeat(20_000)));
    assert_short(&ran, 2, &["choose 464"]);
}

#[test]
fn a_file_of_too_many_parts_is_refused_with_the_limit() {
    let folder = Folder::new();
    let attributes = format!("<a {}/>", "b='' ".repeat(1100));
    for (name, form, piece, count, limit) in [
        (
            "a.tmj",
            "{\"layers\":[@0]}",
            "0,",
            1 << 20,
            "1048576 values",
        ),
        ("b.tmj", "{\"layers\":[@", "{},", 1 << 18, "262144 elements"),
        ("c.tmx", "<map>@</map>", &attributes, 1000, "1048576 values"),
        (
            "d.aks",
            "<song>@</song>",
            "<a/>",
            1 << 20,
            "1048576 elements",
        ),
    ] {
        folder.write(name, form.replace('@', &piece.repeat(count)));
        assert_short(&folder.cpc(&format!("asset {name}")), 1, &[name, limit]);
    }
    folder.write("keys.txt", format!("1{}", " +a".repeat(5_000_001)));
    let ran = folder.cpc("run demo.sna --input keys.txt");
    assert_short(&ran, 1, &["keys.txt:1", "5000000 changes"]);
}

#[test]
fn a_build_names_the_start_of_a_long_cycle_and_of_a_long_word() {
    let function = |at: u32| {
        let next = (at + 1) % 40;
        format!(
            "#[inline(never)] fn state_{at}(n: u8) -> u8 {{ \
             if n == 0 {{ {at} }} else {{ state_{next}(n - 1) ^ n }} }}\n"
        )
    };
    let items = String::from_iter((0..40).map(function));
    let main = "debug::exit(state_0(core::hint::black_box(3)))";
    let package = Folder::with_package(&source(&items, main), "");
    let build = || {
        let mut command = package.command("build --format sna --out-dir out");
        Ran::new(command.env("CARGO_TERM_QUIET", "true"))
    };
    assert_short(&build(), 0, &["and 34 more may call each other"]);

    package.write("a.tune", format!("a {}", "x".repeat(50_000)));
    let main = "_ = assets::include_song!(\"a.tune\");\ndebug::exit(0)";
    package.write("src/main.rs", source("", main));
    assert_short(&build(), 1, &["a.tune", "is not a note"]);
}

#[test]
fn text_is_read_as_windows_saves_it() {
    let folder = Folder::new();
    for (name, text) in [
        ("a.tune", "# thème\r\na C4 D4\r\n"),
        ("b.gpl", "GIMP Palette\r\n255 0 0 rosé\r\n0 0 255\r\n"),
    ] {
        let describe = |bytes: Vec<u8>| {
            folder.write(name, bytes);
            folder
                .cpc(&format!("asset {name}"))
                .assert(0, &[])
                .stdout
                .clone()
        };
        let (plain, marked) = (describe(text.into()), format!("\u{FEFF}{text}"));
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin1 = text.chars().map(|it| it as u8).collect();
        for bytes in [marked.into_bytes(), utf16, latin1] {
            assert_eq!(describe(bytes), plain);
        }
    }
}
