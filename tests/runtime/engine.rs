//! The engine on the Z80.

#[path = "../programs/src/bin/rt_engine/maths.rs"]
mod maths;
#[path = "../programs/src/bin/rt_engine/objects.rs"]
mod objects;
#[path = "../programs/src/bin/rt_engine/spawning.rs"]
mod spawning;

use std::sync::LazyLock;

use rustrad::hw::Colour;
use rustrad_harness::{Cpc, Key, Model, NOPS_PER_FRAME, Program, Result};

use crate::{build, gaps};

static ENGINE: LazyLock<Program> = LazyLock::new(|| build("rt_engine"));

pub fn run(case: u8) -> Result<Cpc> {
    let mut cpc = Cpc::boot(&ENGINE, Model::Cpc464)?;
    cpc.write("CASE", case)?;
    assert_eq!(cpc.set_picture(false).hold(Key::Space).run_to_exit()?, 0);
    Ok(cpc)
}

#[test]
fn records_lie_16_bytes_apart_in_the_documented_layout() -> Result<()> {
    let cpc = run(b'r')?;
    let [first, second] =
        [0, 2].map(|at| u16::from_le_bytes([cpc.output()[at], cpc.output()[at + 1]]));
    assert_eq!(second - first, 16);
    for (address, flags) in [(first, 0x81), (second, 0x86)] {
        let record = cpc.read_bytes(address, 14)?;
        assert_eq!(record[..7], [0x02, 0x01, 0xFE, 0xFF, 0x04, 0x03, flags]);
        assert_eq!(record[7..], *b"abcdefh");
        let program = ENGINE
            .image()
            .function_at(cpc.read::<u16>(address + 14)?)
            .unwrap();
        assert!(program.name.contains("program"), "{}", program.name);
    }
    Ok(())
}

#[test]
fn objects_behave_as_the_model_on_the_host_and_the_z80() -> Result<()> {
    let mut trial = objects::Trial::new();
    let mut tallies = Vec::new();
    trial.run(40, |bytes| tallies.extend_from_slice(bytes));
    trial.run(8000, |_| {});
    assert!(tallies.chunks(2).all(|count| count[0] >= 10), "{tallies:?}");
    assert_eq!(run(b'o')?.output(), tallies);
    Ok(())
}

#[test]
fn a_level_s_objects_come_and_go_by_the_rules_on_the_host_and_the_z80() -> Result<()> {
    let mut tallies = Vec::new();
    spawning::run(200, |bytes| tallies.push(bytes.to_vec()));
    for count in 0..tallies[0].len() {
        assert!(tallies.iter().any(|tally| tally[count] > 0), "{count}");
    }
    let cpc = run(b's')?;
    assert_eq!(cpc.output(), tallies[..2].concat());
    assert_eq!(cpc.warnings().len(), 1);
    assert!(cpc.warnings()[0].to_string().contains("roster.clear"));
    Ok(())
}

#[test]
fn objects_can_be_made_again_once_they_are_dropped() -> Result<()> {
    assert_eq!(run(b'a')?.output(), [0, 1, 0, 1]);
    Ok(())
}

#[test]
fn a_search_by_a_kind_with_no_shape_is_warned_of() -> Result<()> {
    let warnings = Vec::from_iter(run(b'a')?.warnings().iter().map(|it| it.to_string()));
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert!(warnings[0].contains("no COLLIDER") && warnings[1].contains("no ZONE"));
    Ok(())
}

#[test]
fn following_the_view_keeps_to_its_time() -> Result<()> {
    let nops = Vec::from_iter(gaps(&run(b'n')?).into_iter().step_by(2));
    let (first, rest) = (nops[0], &nops[1..]);
    let (mean, worst) = (rest.iter().sum::<u64>() / 89, *rest.iter().max().unwrap());
    println!("first {first}, then mean {mean}, worst {worst}");
    assert!(mean <= 1300 && worst <= 3000);
    Ok(())
}

#[test]
fn the_engine_s_own_handler_shows_a_panel() -> Result<()> {
    let mut cpc = Cpc::boot(&ENGINE, Model::Cpc464)?;
    cpc.write("CASE", b'p')?;
    cpc.run_frames(60)?;
    let picture = cpc.screen().standard_area();
    let is_red = |line: &usize| picture.colour(320, *line) == Colour::BrightRed.number();
    assert_eq!((0..200).filter(is_red).count(), 16);
    assert_eq!(cpc.warnings(), []);
    Ok(())
}

#[test]
fn arithmetic_gives_the_host_s_results() -> Result<()> {
    let mut expected = Vec::new();
    maths::results(|bytes| expected.extend_from_slice(bytes));
    assert_eq!(run(b'm')?.output(), expected);
    Ok(())
}

#[test]
fn a_game_of_two_players_runs_its_steps_in_order_and_on_time() -> Result<()> {
    let cpc = run(b'f')?;
    assert_eq!(
        cpc.output_text(),
        "intro front new start002 iscxd iscxd \
         start102 iscxd done102 start113 iscxd \
         start001 iscxd over000 score000 \
         start112 iscxd won112 score112 \
         front demo start002 iscxd front "
    );
    assert_eq!(gaps(&cpc)[0], NOPS_PER_FRAME);
    assert_eq!(cpc.late_frames(), 0);
    Ok(())
}

#[test]
fn a_game_with_no_song_has_no_music_player() {
    let has = |program: &Program, name| program.image().symbol(name).is_some();
    assert!(has(&ENGINE, "PLAYER") && !has(&ENGINE, "DECODER"));
    assert!(has(&crate::CASES, "DECODER"));
}
