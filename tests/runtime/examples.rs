//! The runtime's and the engine's examples.

use rustrad_harness::{Cpc, Interrupts, Key, Model, ObjectTable, Result, build_example};

fn boot(example: &str) -> Result<Cpc> {
    Cpc::boot(&build_example(example)?, Model::Cpc464)
}

#[test]
fn hello_and_inline_asm_print_their_results() -> Result<()> {
    for (example, expected) in [
        ("hello", "1 + 2 + .. + 100 = 5050\n"),
        ("inline_asm", "20 7"),
    ] {
        let mut cpc = boot(example)?;
        assert_eq!(cpc.run_to_exit()?, 0);
        assert_eq!(cpc.output_text(), expected);
    }
    Ok(())
}

#[test]
fn interrupt_paints_a_band_for_each_interrupt() -> Result<()> {
    let mut cpc = boot("interrupt")?;
    for expected in [[1, 5, 16, 15, 25], [5, 16, 15, 25, 11]] {
        cpc.run_frames(20)?;
        let picture = cpc.screen().standard_area();
        assert_eq!(
            [30, 38, 90, 142, 196].map(|line| picture.colour(320, line)),
            expected
        );
    }
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn input_draws_and_names_keys() -> Result<()> {
    let mut cpc = boot("input")?;
    cpc.run_frames(10)?;
    cpc.hold(Key::P).hold(Key::Q).run_frames(30)?;
    cpc.release_all().tap(Key::Space)?;
    cpc.hold(Key::JoyDown).run_frames(60)?;
    cpc.release_all().run_frames(4)?;
    cpc.assert_screen("tests/runtime/frames/input.png");
    Ok(())
}

#[test]
fn sound_plays_and_stops_its_music() -> Result<()> {
    let mut cpc = boot("sound")?;
    cpc.run_frames(30)?;
    assert_ne!(cpc.psg_registers()[8..11], [0; 3]);
    cpc.tap(Key::M)?;
    assert_eq!(cpc.psg_registers()[8..11], [0; 3]);
    cpc.tap(Key::Digit2)?;
    assert_eq!(
        [6, 7].map(|register| cpc.psg_registers()[register]),
        [28, 0b11_0111]
    );
    Ok(())
}

#[test]
fn the_heap_survives_an_allocating_interrupt_after_every_instruction() -> Result<()> {
    let mut cpc = boot("heap")?;
    cpc.set_picture(false).run_until_mark(1)?;
    cpc.set_interrupts(Interrupts::Everywhere)
        .run_until_mark(2)?;
    cpc.set_interrupts(Interrupts::Hardware).run_to_exit()?;
    let output = cpc.output_text();
    let sizes = output
        .strip_prefix("2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 53 59 ")
        .unwrap();
    let sizes = Vec::from_iter(
        sizes
            .split_terminator("K ")
            .map(|it| it.parse::<u8>().unwrap()),
    );
    assert!(
        sizes[0] == sizes[1] && (40..47).contains(&sizes[0]),
        "{output}"
    );
    Ok(())
}

/// The `x` and `y` of each object of a class.
fn positions(cpc: &Cpc, class: &str) -> Result<Vec<[i16; 2]>> {
    const TABLE: ObjectTable = ObjectTable::declared_in(include_str!("../../examples/catch.rs"));
    let objects = cpc.objects(TABLE.slots(class))?.into_iter().flatten();
    Ok(objects.map(|it| [it.x, it.y]).collect())
}

#[test]
fn catch_is_played_from_its_title_to_its_score_table() -> Result<()> {
    let mut cpc = boot("catch")?;
    cpc.run_frames(15)?;
    cpc.tap(Key::Space)?;
    // Steer under the lowest star for a level and a half, then stand in a corner and lose.
    // Time counts from the first star, as the level may start a frame sooner or later.
    while positions(&cpc, "Stars")?.is_empty() {
        cpc.run_frames(1)?;
    }
    for frame in 0..1077 {
        let lowest = positions(&cpc, "Stars")?
            .into_iter()
            .max_by_key(|&[_, y]| y);
        cpc.release_all();
        if let (Some([star, _]), [[basket, _]]) = (lowest, &positions(&cpc, "Player")?[..]) {
            match star - basket {
                ..3 => cpc.hold(Key::JoyLeft),
                7.. => cpc.hold(Key::JoyRight),
                _ => &mut cpc,
            };
        }
        cpc.run_frames(1)?;
        if frame == 378 {
            cpc.assert_screen("tests/runtime/frames/catch-play.png");
        }
    }
    cpc.release_all().hold(Key::O).run_frames(600)?;
    cpc.release_all();
    cpc.tap_each(&[Key::C, Key::P, Key::C, Key::Return], 0)?;
    cpc.run_frames(10)?;
    cpc.assert_screen("tests/runtime/frames/catch-scores.png");
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}
