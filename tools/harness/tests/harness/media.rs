//! The disc controller, cartridges, and the real firmware loading from disc and tape.

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, CrtcType, Disc, Drive, Firmware, Model};
use rustrad_mame::{Machine, Mame, outside};

use crate::snapshot::release;
use crate::support::{assert_says, lenient, load_on, noise, printed};

/// Sends a command, given as the text of its bytes.
fn command(bytes: &str) -> String {
    format!("ld hl,6f\n ld e,7f - 6f\n call send_command\n jr 7f\n6: .byte {bytes}\n7:\n")
}

fn read(unit: u8, cylinder: u8, first: u8, last: u8) -> String {
    command(&format!(
        "&46, {unit}, {cylinder}, 0, {first}, 2, {last}, &2A, &FF"
    )) + "call read_data\n"
}

fn write(unit: u8, cylinder: u8, sector: u8) -> String {
    command(&format!(
        "&45, {unit}, {cylinder}, 0, {sector}, 2, {sector}, &2A, &FF"
    )) + "call write_data\n"
}

fn seek(unit: u8, cylinder: u8) -> String {
    command(&format!("&0F, {unit}, {cylinder}")) + "call end_seek\n"
}

fn with_driver(source: &str) -> String {
    format!("{}\n{source}\n exit\n jr $", include_str!("disc.asm"))
}

fn random_disc() -> Disc {
    let (mut disc, mut random) = (Disc::new(), Rng::with_seed(8));
    for cylinder in 0..40 {
        disc.track_mut(cylinder, 0)
            .iter_mut()
            .for_each(|sector| sector.data = noise(&mut random, 512));
    }
    disc
}

fn sector(disc: &Disc, cylinder: u8, number: u8) -> &[u8] {
    &disc
        .track(cylinder, 0)
        .iter()
        .find(|sector| sector.id[2] == number)
        .unwrap()
        .data
}

/// A machine with a random disc in `drive`, about to switch the motor on and run `source`.
fn spinning(drive: Drive, source: &str) -> Cpc {
    let mut cpc = load_on(Model::Cpc464, &with_driver(&format!("motor_on\n{source}")));
    cpc.set_picture(false).insert_disc(drive, random_disc());
    cpc.write_bytes(0x8000, &[0x77; 512]).unwrap();
    cpc
}

fn results(cpc: &mut Cpc) -> Vec<u8> {
    cpc.run_to_exit().unwrap();
    cpc.output().to_vec()
}

/// ST0 to ST2 after a transfer that went well, on drive A.
const GOOD: [u8; 3] = [0x40, 0x80, 0];

#[test]
fn a_whole_track_is_read_in_the_time_that_its_interleave_takes() {
    let mut cpc = spinning(
        Drive::B,
        &format!(
            "mark 1\n{}mark 2\n{}mark 3",
            seek(1, 10),
            read(1, 10, 0xC1, 0xC9)
        ),
    );
    assert_eq!(results(&mut cpc), [0x21, 10, 0x41, 0x80, 0]);
    let disc = random_disc();
    assert!(
        cpc.read_bytes(0x8000, 9 * 512).unwrap()
            == (0xC1..=0xC9)
                .map(|number| sector(&disc, 10, number))
                .collect::<Vec<_>>()
                .concat()
    );
    // Ten steps of 12 ms; then up to a turn to find the first sector, and nearly two for the rest.
    assert_eq!(cpc.time_between(1, 2).unwrap() / 1000, 120);
    assert!((370..580).contains(&(cpc.time_between(2, 3).unwrap() / 1000)));
}

#[test]
fn a_written_sector_is_on_the_disc_and_on_no_clone_of_it() {
    let mut cpc = spinning(Drive::A, &write(0, 0, 0xC3));
    let before = cpc.clone();
    assert_eq!(results(&mut cpc), GOOD);
    assert_eq!(
        sector(&cpc.eject_disc(Drive::A).unwrap(), 0, 0xC3),
        [0x77; 512]
    );
    assert!(cpc.disc(Drive::A).is_none() && before.disc(Drive::A) == Some(&random_disc()));
}

#[test]
fn each_failure_has_its_status() {
    let first = read(0, 0, 0xC1, 0xC1);
    assert_eq!(
        results(&mut spinning(Drive::B, &first)),
        [0x48, 0, 0],
        "no disc"
    );
    assert_eq!(
        results(load_on(Model::Cpc664, &with_driver(&first)).insert_disc(Drive::A, Disc::new())),
        [0x48, 0, 0],
        "no motor"
    );
    assert_eq!(
        results(spinning(Drive::A, &write(0, 0, 0xC1)).protect_disc(Drive::A, true)),
        [0x40, 0x02, 0],
        "protected"
    );
    assert_eq!(
        results(&mut spinning(Drive::A, &read(0, 0, 0x41, 0x41))),
        [0x40, 0x04, 0],
        "no such sector"
    );
    assert_eq!(
        results(&mut spinning(Drive::A, &read(0, 3, 0xC1, 0xC1))),
        [0x40, 0x04, 0x10],
        "wrong cylinder"
    );
    assert_eq!(
        results(&mut spinning(
            Drive::A,
            &(seek(0, 41) + &read(0, 41, 0xC1, 0xC1))
        ))[2..],
        [0x40, 0x01, 0],
        "not formatted"
    );
    assert_eq!(
        results(spinning(Drive::A, &first.repeat(2)).fail_disc_reads(1)),
        [[0x40, 0x20, 0x20], GOOD].concat(),
        "dust"
    );
    assert_eq!(
        results(&mut spinning(
            Drive::A,
            &(command("&1F") + "call print_result")
        )),
        [0x80],
        "no such command"
    );

    let mut damaged = random_disc();
    damaged.track_mut(0, 0)[0].status = [0x20, 0x20];
    let mut cpc = spinning(
        Drive::A,
        &[first.as_str(), &first, &write(0, 0, 0xC1), &first].concat(),
    );
    assert_eq!(
        results(cpc.insert_disc(Drive::A, damaged)),
        [[0x40, 0x20, 0x20], [0x40, 0x20, 0x20], GOOD, GOOD].concat()
    );
}

#[test]
fn an_interrupt_during_a_transfer_loses_data() {
    let slow_handler =
        "handler tick\n jr 1f\ntick: push bc\n ld b,10\n djnz $\n pop bc\n ei\n ret\n1: ei\n";
    assert_eq!(
        results(&mut spinning(
            Drive::A,
            &format!("{slow_handler}{}", read(0, 0, 0xC1, 0xC1))
        )),
        [0x40, 0x10, 0]
    );
}

#[test]
fn a_byte_is_lost_after_26_nops() {
    let (take, give) = ("in a,(c)\n    dec c", "ld a,(hl)\n    out (c),a\n    dec c");
    // By the table of NOPs: 7 for a look that just misses, and the rest until the byte has moved.
    for (job, moves, stores, unpadded) in [
        (read(0, 0, 0xC1, 0xC1), take, "\n    ld (hl),a", 7 + 12),
        (write(0, 0, 0xC1), give, "", 7 + 14),
    ] {
        for wait in [26, 27] {
            let driver = with_driver(&format!("motor_on\n{job}")).replace(
                &format!("{moves}{stores}"),
                &format!(".rept {}\n nop\n .endr\n {moves}", wait - unpadded),
            );
            let mut cpc = load_on(Model::Cpc464, &driver);
            cpc.set_picture(false).insert_disc(Drive::A, Disc::new());
            cpc.write_bytes(0x8000, &[0x77; 512]).unwrap();
            assert_eq!(results(&mut cpc) == GOOD, wait == 26, "{moves}");
            assert_eq!(cpc.longest_disc_wait(), wait, "{moves}");
        }
    }
}

#[test]
fn recalibrating_from_far_out_takes_two_goes() {
    let recalibrate = command("7, 0") + "call end_seek\n";
    assert_eq!(
        results(&mut spinning(
            Drive::A,
            &(seek(0, 79) + &recalibrate + &recalibrate)
        )),
        [0x20, 79, 0x70, 2, 0x20, 0]
    );
}

#[test]
fn a_track_can_be_formatted_anew() {
    let mut cpc = spinning(
        Drive::A,
        &(command("&4D, 0, 2, 9, &52, &AA") + "call write_data\n" + &read(0, 0, 0x45, 0x45)),
    );
    cpc.write_bytes(
        0x8000,
        &(0x41..=0x49)
            .flat_map(|number| [0, 0, number, 2])
            .collect::<Vec<_>>(),
    )
    .unwrap();
    assert_eq!(results(&mut cpc), [[0; 3], GOOD].concat());
    assert_eq!(cpc.read_bytes(0x8000, 512).unwrap(), [0xAA; 512]);
}

#[test]
fn a_bare_464_has_no_controller() {
    let status = "ld bc,&FB7E\n in a,(c)\n print";
    assert_eq!(
        Model::ALL.map(|model| printed(model, status)[0]),
        [0xFF, 0x80, 0x80]
    );
}

#[test]
fn any_bytes_to_the_controller_leave_the_harness_standing() {
    // Sends noise from &9000 on, cut down to likely values, and takes whatever is offered.
    let source = "ld hl,&9000\nagain: ld bc,&FB7E\n in a,(c)\n jp p,again\n inc c\n and &40\n jr z,1f\n in a,(c)\n jr again\n1: ld a,(hl)\n out (c),a\n inc hl\n res 5,h\n set 4,h\n jr again";
    let mut random = Rng::with_seed(9);
    for _ in 0..6 {
        let mut cpc = load_on(lenient(), &with_driver(&format!("motor_on\n{source}")));
        let likely = [
            0, 0, 0, 0, 1, 2, 2, 3, 4, 7, 8, 9, 0x0F, 0x45, 0x46, 0x49, 0x4A, 0x4C, 0x4D, 0x66,
            0xC1, 0xC9, 0xFF,
        ];
        cpc.write_bytes(
            0x9000,
            &(0..0x1000)
                .map(|_| likely[random.usize(..likely.len())])
                .collect::<Vec<_>>(),
        )
        .unwrap();
        cpc.set_picture(false)
            .insert_disc(Drive::A, random_disc())
            .run_frames(400)
            .unwrap();
        assert!(cpc.registers().hl > 0x9010);
    }
}

#[test]
fn the_controller_answers_as_mames_does() {
    let Some(mame) = Mame::new(Machine::Cpc6128) else {
        return;
    };
    let steps = [
        command("3, &A1, 3"),
        command("7, 0") + "call end_seek\n",
        seek(0, 5),
        read(0, 5, 0xC2, 0xC4),
        "ld a,(&8000 + 1500)\n print\n".to_owned(),
        write(0, 5, 0xC9),
        read(0, 5, 0xC9, 0xC9),
        "ld a,(&8000 + 500)\n print\n".to_owned(),
        read(0, 5, 0x11, 0x11),
        command("&4A, 0") + "call print_result\n",
        command("8") + "call print_result\n",
    ];
    let file = release(&with_driver(&format!("motor_on\n{}", steps.concat()))).snapshot();
    let theirs = mame
        .snapshot(&file)
        .disc(&random_disc().to_bytes())
        .wait_for_exit()
        .run();
    assert_eq!(
        results(
            Cpc::from_snapshot(&file, Model::Cpc6128)
                .unwrap()
                .insert_disc(Drive::A, random_disc())
        ),
        theirs.output
    );
}

const GREETING: &str = "ld a,'!'\n print\n ink 16, &4C\n exit";

#[test]
fn our_cartridge_sets_the_machine_up_by_itself() {
    let file = release(GREETING).cartridge().unwrap();
    let mut cpc =
        Cpc::from_cartridge(&file, Config::new(Model::Cpc464).crtc(CrtcType::Type3)).unwrap();
    assert_eq!(results(&mut cpc), b"!");
    let mut plain = load_on(Model::Cpc464, GREETING);
    plain.run_to_exit().unwrap();
    assert_eq!(cpc.screen(), plain.screen());

    assert_says(
        Cpc::from_cartridge(&file[..5000], Model::Cpc464).unwrap_err(),
        &["cartridge"],
    );
    assert_says(
        Cpc::from_cartridge(b"RIFF\x04\0\0\0AMS!", Model::Cpc464).unwrap_err(),
        &["no bank 0"],
    );
}

#[test]
fn missing_or_wrong_roms_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let load = |model| Firmware::load(folder.path(), model);
    assert_says(load(Model::Cpc664).unwrap_err(), &["cpc664.rom"]);
    for (name, size) in [
        ("cpc464.rom", 0x8000),
        ("cpc664.rom", 0x8080),
        ("cpc6128.rom", 0x8000),
    ] {
        std::fs::write(folder.path().join(name), vec![0; size]).unwrap();
    }
    assert_says(
        load(Model::Cpc664).unwrap_err(),
        &["cpc664.rom", "should be 32768 bytes"],
    );
    assert_says(
        load(Model::Cpc6128).unwrap_err(),
        &["cpcados.rom or amsdos.rom"],
    );
    load(Model::Cpc464).unwrap();
    assert_says(
        Firmware::new(&[0; 0x8000], Some(&[])).unwrap_err(),
        &["the disc ROM", "16384"],
    );
    let with_rom = |slot, rom: &[u8]| load(Model::Cpc464)?.with_rom(slot, rom);
    assert_says(with_rom(9, &[0; 100]).unwrap_err(), &["slot 9", "16384"]);
    assert_says(with_rom(0, &[0; 0x4000]).unwrap_err(), &["1 to 15"]);
}

fn firmware(model: Model) -> Option<Firmware> {
    Some(Firmware::load(outside::firmware()?, model).unwrap())
}

#[test]
fn the_firmware_runs_a_disc_on_every_model() {
    for (model, crtc) in Model::ALL.into_iter().zip(CrtcType::ALL) {
        let Some(firmware) = firmware(model) else {
            return;
        };
        let mut cpc = Cpc::power_on(&firmware, Config::new(model).crtc(crtc).frame_limit(500));
        cpc.insert_disc(Drive::A, release(GREETING).disc().unwrap())
            .run_frames(Firmware::BOOT_FRAMES)
            .unwrap();
        cpc.type_text("run\"test\n").unwrap();
        // A machine with no firmware must start a program in the same state.
        cpc.run_to(0x4000).unwrap();
        let plain = load_on(model, GREETING);
        let state = |cpc: &Cpc| {
            (
                cpc.sp(),
                cpc.interrupts_enabled(),
                cpc.mode(),
                cpc.palette()[..14].to_vec(),
                cpc.crtc_registers(),
                cpc.still_screen(),
            )
        };
        assert_eq!(state(&cpc), state(&plain));
        assert_eq!(results(&mut cpc), b"!");
    }
}

#[test]
fn the_firmware_loads_a_tape() {
    let Some(firmware) = firmware(Model::Cpc464) else {
        return;
    };
    let mut cpc = Cpc::power_on(&firmware, Config::new(Model::Cpc464).frame_limit(2000));
    cpc.set_picture(false)
        .insert_tape(&release(GREETING).tape().unwrap())
        .run_frames(Firmware::BOOT_FRAMES)
        .unwrap();
    cpc.type_text("run\"\n ").unwrap();
    assert_eq!(results(&mut cpc), b"!");
}

#[test]
fn basic_takes_every_character_and_saves_to_disc() {
    let Some(firmware) = firmware(Model::Cpc6128) else {
        return;
    };
    let text: String = (' '..='}').filter(|c| *c != '"').collect();
    let mut cpc = Cpc::power_on(&firmware, Model::Cpc6128);
    cpc.set_picture(false)
        .insert_disc(Drive::A, Disc::new())
        .run_frames(Firmware::BOOT_FRAMES)
        .unwrap();
    cpc.type_text(&format!(
        "openout\"note.txt\":print#9,\"{text}\":closeout\n"
    ))
    .unwrap();
    cpc.run_frames(250).unwrap();
    let disc = cpc.disc(Drive::A).unwrap();
    assert!(
        disc.read(disc.files().unwrap()[0])
            .unwrap()
            .starts_with(text.as_bytes())
    );
    assert_says(cpc.type_text("é").unwrap_err(), &["no key for 'é'"]);
}

#[test]
fn a_program_can_quit_to_the_same_prompt_as_mames() {
    let (Some(firmware), Some(mame)) = (firmware(Model::Cpc6128), Mame::new(Machine::Cpc6128))
    else {
        return;
    };
    let quit = "send &7F, &C0\n send &7F, &89\n jp 0";
    let theirs = mame
        .snapshot(&release(quit).snapshot())
        .wait(100)
        .capture()
        .run();
    let mut cpc = load_on(Model::Cpc6128, quit);
    cpc.fit_firmware(&firmware).run_frames(100).unwrap();
    assert_eq!(
        cpc.screen(),
        &rustrad_harness::Picture::load_png(theirs.screenshot(0)).unwrap()
    );
}
