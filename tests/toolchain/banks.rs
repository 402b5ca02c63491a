//! The commands on a program that needs the banks.

use crate::measuring::row;
use crate::support::*;

const SETTINGS: &str = "memory = 128\nscreens = 2";

/// Four tables of which no two fit in a block, each with a function that takes its own time.
fn items() -> String {
    let part = |(number, bytes): (u8, u32)| {
        format!(
            "static TABLE_{number}: [u8; {bytes}] = {{ let mut all = [{number}; {bytes}]; all[0] = 0; all }};
            #[inline(never)]
            fn take_{number}(at: usize) -> u8 {{
                unsafe {{ z80_asm!(\"1: djnz 1b\", inout(\"b\") {number}0u8 => _) }}
                TABLE_{number}[at]
            }}\n"
        )
    };
    let parts = [(1, 13_001), (2, 13_002), (3, 13_003), (4, 13_004)].map(part);
    let sum = "fn sum(at: usize) -> u8 {
        let at = core::hint::black_box(at);
        take_4(at) + take_3(at) + take_2(at) + take_1(at)
    }";
    parts.concat() + sum
}

/// In the end it reads past the first table alone.
const MAIN: &str = "for _ in 0..5 {
        debug::mark(1);
        debug::write_bytes(&[b'0' + sum(9) - 3]);
    }
    debug::exit(sum(13_001))";

#[test]
fn each_command_knows_which_bank_is_which() {
    let package = Folder::with_package(&source(&items(), MAIN), SETTINGS);
    let ran = package.cpc("size --out-dir out --json");
    let json = ran.assert(0, &["  bank 7: ", "demo::TABLE_2  ("]).json();
    let six = ["code", "rodata", "data", "bss", "stack", "free"];
    let sum = six.map(|it| json["size"][it].as_u64().unwrap());
    assert_eq!(sum.iter().sum::<u64>(), 65_536);
    let blocks = json["blocks"].as_array().unwrap();
    let mut tables = Vec::new();
    for block in blocks.iter().filter(|it| it["name"] != "screen") {
        let parts = block["map"].as_array().unwrap();
        let bytes = parts.iter().map(|it| it["bytes"].as_u64().unwrap());
        assert_eq!(bytes.sum::<u64>(), 16_384, "{block}");
        tables.extend(
            parts
                .iter()
                .filter(|it| it["name"].to_string().contains("TABLE")),
        );
    }
    assert_eq!(tables.len(), 4);
    assert!(package.text("out/demo.memory.svg").contains("bank 4: "));

    package.cpc("build --out-dir out").assert(0, &[]);
    let symbols = package.text("out/demo.sym");
    for table in tables.iter().filter(|it| it["bank"].is_u64()) {
        let name = table["name"].as_str().unwrap().replace(':', "_");
        let (bank, address) = (&table["bank"], table["address"].as_u64().unwrap());
        assert!(symbols.contains(&format!("{name}__bank{bank} #{address:04X}\n")));
    }

    let ran = package.cpc("run out/demo.dsk --headless --model 464 --memory 128 --json");
    let json = ran
        .assert(101, &["panic in demo::take_1", "demo::main"])
        .json();
    assert_eq!(json["output"], "77777");
    let plain = package.cpc("profile out/demo.elf --model 464");
    plain.assert(1, &["needs 128 KB", "--memory 128"]);

    package.write(
        "src/main.rs",
        source(
            &items(),
            "loop { debug::mark(1); debug::write_bytes(&[sum(9)]) }",
        ),
    );
    let ran = package.cpc("profile --mark 1 --frames 2 --out-dir out --json");
    let json = ran.assert(0, &[]).json();
    for number in 1..=4 {
        let take = row(
            &json["functions"],
            "function",
            format!("demo::take_{number}"),
        );
        let nops = take["own_worst"].as_u64().unwrap();
        assert!((40 * number..40 * (number + 1)).contains(&nops), "{take}");
    }
}

#[test]
fn unit_tests_may_fill_the_banks() {
    let tests = "#[test] fn good() { assert_eq!(sum(5), 10) }\n#[test] fn bad() { sum(13_001); }";
    let package = Folder::with_package("", SETTINGS);
    std::fs::remove_file(package.path("src/main.rs")).unwrap();
    let library = format!("#![no_std]\nuse rustrad::*;\n{}\n{tests}", items());
    package.write("src/lib.rs", library);
    let runner = format!(
        "\n[dev-dependencies]\nrustrad-test = {{ path = {:?} }}",
        root().join("tools/test")
    );
    package.write("Cargo.toml", package.text("Cargo.toml") + &runner);
    let ran = package.cpc("test --model 464 --memory 128");
    for phrase in [
        "test good ... ok",
        "0: demo::take_1 at ",
        "1 passed; 1 failed",
    ] {
        assert!(ran.assert(101, &[]).stdout.contains(phrase), "{ran:?}");
    }
    assert!(!ran.stderr.contains("warning: `"), "{ran:?}");
    package.cpc("test --model 664").assert(1, &["--memory 128"]);
}

#[test]
fn what_a_part_of_a_large_function_calls_has_the_callers_that_the_source_gives() {
    let items = "use core::hint::black_box;
    #[inline(always)]
    fn prelude(step: u32) { black_box(black_box(step) + 77_777); }
    static BALLAST: [&[u8]; 2] = [&[1; 15_000], &[2; 15_000]];
    #[inline(never)]
    fn play(turn: u8) { debug::mark(1); assert!(turn < 250) }";
    let filler = String::from_iter((0..60).map(|step| format!("prelude({step});")));
    let main = format!(
        "black_box(BALLAST[0]); black_box(BALLAST[1]);
        let mut turn = 0; loop {{ {filler} turn += 1; play(turn); {filler} }}"
    );
    let package = Folder::with_package(&source(items, &main), SETTINGS);
    package
        .cpc("build --out-dir out --format sna")
        .assert(0, &[]);
    assert!(package.text("out/demo.map").contains("{part "));
    let ran = package.cpc("profile out/demo.elf --mark 1 --frames 5 --out-dir out --json");
    let json = ran.assert(0, &[]).json();
    let prelude = row(&json["functions"], "function", "demo::prelude");
    assert_eq!(prelude["worst"], prelude["own_worst"]);
    let ran = package.cpc("run out/demo.elf --headless");
    ran.assert(101, &["panic in demo::play", "demo::main"]);
    assert_eq!(ran.stderr.matches("demo::main").count(), 1, "{ran:?}");
}
