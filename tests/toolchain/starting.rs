//! `cargo cpc new`, and the tutorial that starts from it.

use crate::support::*;

fn new_game(flags: &str) -> Folder {
    let folder = Folder::new();
    let ran = folder.cpc(&format!("new . --json {flags}"));
    let json = ran.assert(0, &[]).json();
    assert!(json["name"].as_str().unwrap().starts_with("my-game-"));
    folder
}

const PLATFORMER: &str = "--template platformer";

/// A new game's own tests. Under `cargo test` there, they would first build the harness again.
macro_rules! own_tests {
    ($flags:expr, $path:literal) => {
        mod rustrad_harness {
            pub use ::rustrad_harness::*;

            pub fn build_package(folder: &str) -> Result<Program> {
                let game = crate::starting::new_game($flags);
                let package = game.path(folder);
                let target_dir = crate::support::target_dir(&package);
                Ok(rustrad_build::Build::new(package)
                    .target_dir(target_dir)
                    .build()?)
            }
        }

        include!($path);
    };
}

mod garden {
    own_tests!("", "../../tools/cargo-cpc/template/garden/tests/play.rs");
}

mod platformer {
    own_tests!(
        crate::starting::PLATFORMER,
        "../../tools/cargo-cpc/template/platformer/tests/play.rs"
    );

    /// From places all along the replay, since random keys alone never get far.
    #[test]
    fn random_play_has_no_fault_and_no_late_frame() -> Result<()> {
        let replay = include_str!("../../tools/cargo-cpc/template/platformer/replays/complete.txt");
        let (mut random, lines) = (fastrand::Rng::with_seed(1), Vec::from_iter(replay.lines()));
        let mut on_course = Cpc::boot(&GAME, Model::Cpc6128)?;
        on_course.set_picture(false).play(&Script::parse(replay)?);
        for line in lines.iter().skip(4).step_by(2) {
            let frame: u64 = line.split(' ').next().unwrap().parse().unwrap();
            on_course.run_frames(frame - on_course.frames())?;
            let mut cpc = on_course.clone();
            cpc.play(&Script::new());
            for _ in 0..40 {
                let across = random.choice([Key::JoyLeft, Key::JoyRight]).unwrap();
                let other = random.choice([Key::JoyUp, Key::JoyDown, Key::JoyFire, Key::JoyFire]);
                let keys = [other.unwrap(), across];
                hold(&mut cpc, &[across], 2)?;
                hold(&mut cpc, &keys[..random.usize(1..=2)], random.u8(2..30))?;
            }
            assert_eq!(
                (cpc.late_frames(), cpc.warnings()),
                (0, &[][..]),
                "from frame {frame}"
            );
        }
        Ok(())
    }
}

#[test]
fn each_new_game_passes_its_unit_test_and_clippy() {
    for flags in ["", PLATFORMER] {
        let game = new_game(flags);
        let ran = game.cpc("test");
        assert!(ran.assert(0, &[]).stdout.contains("1 passed; 0 failed"));
        game.cpc("clippy -- -D warnings").assert(0, &[]);
    }
}

/// The score lies in one static with the objects, where LLVM drops stores as it spawns them.
#[test]
fn the_debugger_shows_a_new_games_score_and_flags() {
    let game = new_game("");
    let program = game.text("src/main.rs");
    let line = |text| 1 + program.lines().position(|it| it.contains(text)).unwrap();
    game.write("fly.txt", "25 +joy-right");
    let (sip, hit) = (line("write_str(\"sip"), line("first_hit(me, Hero)"));
    let drawn = line("Digits::<5>");
    let commands = format!(
        "break src/main.rs:{sip}\ncontinue\nprint world.score\n\
         break src/main.rs:{hit}\ncontinue\nprint me\n\
         delete\nbreak src/main.rs:{drawn}\ncontinue\nobjects\n"
    );
    let ran = crate::debugging::debug_with(&game, "--input fly.txt", &commands);
    let text = &ran.assert(0, &[]).stdout;
    for phrase in ["world.score: u16 = 10\n", "flags: none, state: Flower"] {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
    // A table that cannot be believed here must not pass for an empty one.
    assert!(text.contains("\n  #12 "), "{text}");
}

#[test]
fn nothing_is_overwritten_and_a_bad_name_makes_nothing() {
    let folder = Folder::new();
    folder.write("mine/notes.txt", "mine");
    for (arguments, phrase) in [
        ("new mine", "mine already exists"),
        ("new mine/notes.txt", "already exists"),
        ("new 1942", "must start with a letter"),
        ("new core", "--name"),
        ("new a --name a\"b", "letters, digits"),
        ("new a --rustrad mine", "not a checkout of Rustrad"),
    ] {
        folder.cpc(arguments).assert(1, &[phrase]);
    }
    let phrases = ["'shooter'", "garden, platformer"];
    folder.cpc("new a --template shooter").assert(2, &phrases);
    assert_eq!(folder.list(""), ["mine"]);
    assert_eq!(folder.list("mine"), ["notes.txt"]);
}

/// Makes the edit that a block of the tutorial shows.
fn apply(diff: &str, program: &str) -> String {
    let side = |other| {
        let lines = diff.lines().filter(|line| !line.starts_with(other));
        String::from_iter(lines.map(|line| format!("\n{}", line.get(1..).unwrap_or_default())))
    };
    let (old, new) = (side('+') + "\n", side('-') + "\n");
    assert_eq!(program.matches(&old).count(), 1, "no one place for:{old}");
    program.replace(&old, &new)
}

#[test]
fn each_step_of_the_tutorial_runs() {
    let tutorial = std::fs::read_to_string(root().join("docs/tutorial.md")).unwrap();
    let steps = tutorial.split("\n## ");
    let steps = Vec::from_iter(steps.filter(|step| step.starts_with(char::is_numeric)));
    assert_eq!(steps.len(), 5);

    let (game, mut program, mut output) = (new_game(""), String::new(), String::new());
    for step in steps {
        for block in step.split("```").skip(1).step_by(2) {
            program = match block.split_once('\n').unwrap() {
                ("rust", whole) => whole.to_owned(),
                ("diff", diff) => apply(diff, &program),
                (other, _) => panic!("a block of {other}"),
            };
        }
        game.write("src/main.rs", &program);
        if step.contains("#[test]") {
            assert!(game.cpc("test").assert(0, &[]).stdout.contains("1 passed"));
            continue;
        }
        let ran = game.cpc("run --headless --frames 600 --json");
        let json = ran.assert(0, &[]).json();
        assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
        assert_eq!(json["late_frames"], 0);
        output = json["output"].as_str().unwrap().to_owned();
    }
    assert!(output.starts_with("bitten\n"));
}
