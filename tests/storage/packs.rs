//! Loading packs while sound plays and the screen is split.

use std::sync::LazyLock;

use rustrad_harness::{Cpc, Drive, Medium, Model, NOPS_PER_FRAME, Program, Result, build_bin};
use rustrad_mame::{Machine, Mame};
use rustrad_media::Release;

/// Its first pack stays in the banks, and its last does not.
static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| build_bin("tests/programs", "packs_in_play").unwrap());

/// Runs from `mark`, where it stands, to the next, with every VSYNC on time and the mode as it was. Gives the
/// share of that time in which the siren sounded.
fn load_steadily(cpc: &mut Cpc, mark: u8) -> Result<f32> {
    let (first, mut samples, mut heard) = (cpc.last_vsync(), 0, 0);
    while cpc.marks().len() == usize::from(mark) {
        cpc.run_nops(1000)?;
        assert_eq!((cpc.last_vsync() - first) % NOPS_PER_FRAME, 0);
        assert!(cpc.nops() - cpc.last_vsync() <= NOPS_PER_FRAME);
        assert_eq!(cpc.mode(), 0);
        (samples, heard) = (samples + 1, heard + u32::from(cpc.psg_registers()[9] != 0));
    }
    Ok(heard as f32 / samples as f32)
}

#[test]
fn the_picture_is_steady_and_sound_pauses_only_for_a_medium() -> Result<()> {
    for (medium, most) in [
        (Medium::Disc, 3_000_000),
        (Medium::Cartridge, 500_000),
        (Medium::Tape, 100_000_000),
    ] {
        let mut cpc = Cpc::boot_from(&PROGRAM, medium, Model::Cpc6128)?;
        cpc.run_until_mark(1)?;
        let (before, interrupts) = (cpc.screen().clone(), cpc.interrupts_taken());
        assert_eq!(load_steadily(&mut cpc, 1)?, 1.0);
        assert!(*cpc.screen() == before && cpc.interrupts_taken() > interrupts + 80);

        cpc.set_picture(false).run_until_mark(3)?;
        assert!(load_steadily(&mut cpc, 3)? < 0.2);
        cpc.run_to_exit()?;
        let saved = if medium == Medium::Disc { " saved" } else { "" };
        assert_eq!(cpc.output_text(), format!("15{saved}"));
        let times = [cpc.time_between(1, 2)?, cpc.time_between(3, 4)?];
        println!("NOPs from banks, and from {medium:?}: {times:?}");
        assert!(times[0] <= 500_000 && times[1] <= most);
    }
    Ok(())
}

#[test]
fn sprites_from_before_a_load_are_neither_left_behind_nor_erased_later() -> Result<()> {
    const PEN_2: u8 = 0x0C;
    let program = build_bin("tests/programs", "packs_under_sprites")?;
    let mut cpc = Cpc::boot(&program, Model::Cpc6128)?;
    for (mark, banks) in [
        (1, 0x8000..0x10000),
        (2, 0xC000..0x10000),
        (3, 0xC000..0x10000),
    ] {
        cpc.set_picture(false).run_until_mark(mark)?;
        for lines in cpc.ram()[banks].chunks(0x800) {
            assert_eq!(lines[..20 * 64], [PEN_2; 20 * 64], "mark {mark}");
        }
    }
    let panel = usize::from(cpc.address_of("__panel")?);
    for lines in cpc.ram()[panel..].chunks(0x800).take(8) {
        assert_eq!(lines[..2 * 64], [PEN_2; 2 * 64], "the panel");
    }
    for (mark, stamped_bytes) in [(4, 4), (5, 0)] {
        cpc.run_until_mark(mark)?;
        let lit = cpc.ram()[0xC000..0x10000].iter().filter(|&&byte| byte != 0);
        assert_eq!(lit.count(), stamped_bytes);
    }
    let mut holes = Vec::new();
    for mark in [6, 7] {
        cpc.run_until_mark(mark)?;
        let lines = cpc.ram()[0xC000..0x10000].chunks(0x800);
        let playfield = lines.flat_map(|it| &it[..20 * 64]);
        holes.push(playfield.filter(|&&byte| byte != PEN_2).count());
    }
    assert_eq!(holes, [0, 0], "after a drop, and a clear above a panel");
    Ok(())
}

#[test]
fn saved_sprites_on_a_still_screen_are_erased_after_their_pack_has_gone() -> Result<()> {
    for name in ["still_64", "still_128"] {
        let mut cpc = Cpc::boot(&build_bin("tests/programs", name)?, Model::Cpc6128)?;
        cpc.set_picture(false).run_until_mark(1)?;
        let bare = cpc.ram()[0x8000..0x10000].to_vec();
        cpc.start_profile();
        for round in 0..40 {
            cpc.run_until_mark(2)?;
            assert!(cpc.ram()[0x8000..0x10000] != bare);
            cpc.run_until_mark(3)?;
            assert!(cpc.ram()[0x8000..0x10000] == bare, "{name}, round {round}");
        }
        // Only sparse code and its shapes call this.
        let functions = cpc.take_profile().by_function();
        assert!(functions.iter().any(|it| it.0.contains("row_above")));
        assert_eq!(cpc.warnings(), []);
    }
    Ok(())
}

#[test]
fn a_missing_disc_is_an_error_value() -> Result<()> {
    let mut cpc = Cpc::boot(&PROGRAM, Model::Cpc6128)?;
    cpc.eject_disc(Drive::A);
    cpc.set_picture(false).run_to_exit()?;
    assert_eq!(cpc.output_text(), "1NO DISC");
    Ok(())
}

#[test]
fn it_says_what_it_needs_on_a_464_and_runs_with_an_expansion() -> Result<()> {
    let mut cpc = Cpc::boot(&PROGRAM, Model::Cpc464)?;
    assert_eq!(cpc.run_to_exit()?, 1);
    assert_eq!(cpc.output_text(), "needs 128 KB of memory\n");
    let expanded = rustrad_harness::Config::new(Model::Cpc464).memory(128);
    let mut cpc = Cpc::boot(&PROGRAM, expanded)?;
    cpc.set_picture(false).run_to_exit()?;
    assert_eq!(cpc.output_text(), "15 saved");
    Ok(())
}

#[test]
#[ignore = "`.ci/long` runs it"]
fn packs_on_mame_load_in_play() -> Result<()> {
    let release = Release::of_image(PROGRAM.name(), PROGRAM.image())?;
    let (Some(classic), Some(plus)) =
        (Mame::new(Machine::Cpc6128), Mame::new(Machine::Cpc6128Plus))
    else {
        return Ok(());
    };
    let from_disc = classic.disc(&release.disc()?.to_bytes());
    let from_disc = from_disc.command(&format!("run\"{}", release.name().stem()));
    assert_eq!(from_disc.wait_for_exit().run().output, b"15 saved");
    let from_cartridge = plus.cartridge(&release.cartridge()?);
    assert_eq!(from_cartridge.wait_for_exit().run().output, b"15");
    Ok(())
}
