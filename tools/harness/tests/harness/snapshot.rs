//! Starting from a `.sna` file.

use fastrand::Rng;
use rustrad_harness::{Cpc, CrtcType, Disc, Drive, Firmware, Model, Registers, Snapshot};
use rustrad_media::{Executable, Release};

use crate::support::{ORIGIN, assert_says, noise, whole_source};

pub fn release(source: &str) -> Release {
    let bytes = rustrad_z80::assemble_at(&whole_source(source), ORIGIN)
        .unwrap()
        .bytes;
    Release::new("test", Executable::new(ORIGIN, ORIGIN, bytes).unwrap()).unwrap()
}

/// A header of `version` in which each register has a value of its own, and `kilobytes` of RAM.
fn numbered(version: u8, kilobytes: u8) -> Vec<u8> {
    let mut file = b"MV - SNA\0\0\0\0\0\0\0\0".to_vec();
    file.extend(0x10..=0xFF);
    (
        file[0x10], file[0x1B], file[0x25], file[0x40], file[0x41], file[0x6B], file[0x6C],
    ) = (version, 1, 1, 0x8E, 0, kilobytes, 0);
    file.extend(noise(&mut Rng::with_seed(6), usize::from(kilobytes) << 10));
    file
}

#[test]
fn our_own_snapshot_runs() {
    let file = release("psg 8, 1\n ld a,'k'\n print\n exit").snapshot();
    for model in Model::ALL {
        let mut cpc = Cpc::from_snapshot(&file, model).unwrap();
        cpc.run_to_exit().unwrap();
        assert_eq!(cpc.output(), b"k");
    }
}

#[test]
fn every_register_is_restored() {
    let file = numbered(1, 128);
    let cpc = Cpc::from_snapshot(&file, Model::Cpc6128).unwrap();
    let registers = Registers {
        f: 0x11,
        a: 0x12,
        bc: 0x1413,
        de: 0x1615,
        hl: 0x1817,
        ix: 0x1E1D,
        iy: 0x201F,
        af_alt: 0x2726,
        bc_alt: 0x2928,
        de_alt: 0x2B2A,
        hl_alt: 0x2D2C,
    };
    assert_eq!(
        (
            cpc.registers(),
            cpc.sp(),
            cpc.pc(),
            cpc.interrupts_enabled()
        ),
        (registers, 0x2221, 0x2423, true)
    );
    // Hardware colours 15 and 31.
    assert_eq!((cpc.mode(), cpc.palette()[0], cpc.border()), (2, 17, 14));
    assert_eq!(
        (cpc.crtc_registers()[1], cpc.psg_registers()[0]),
        (0x44, 0x5B)
    );
    assert!(cpc.ram() == &file[0x100..]);
}

#[test]
fn version_3_may_pack_its_ram() {
    let packed = [
        [1, 0xE5, 0, 0xE5, 254, 7].as_slice(),
        &[0xE5, 255, 9].repeat(256),
    ]
    .concat();
    let chunk =
        |name: &[u8], data: &[u8]| [name, &(data.len() as u32).to_le_bytes(), data].concat();
    let file = [
        numbered(3, 0),
        chunk(b"CPC+", b"other"),
        chunk(b"MEM0", &packed),
    ]
    .concat();
    let cpc = Cpc::from_snapshot(&file, Model::Cpc464).unwrap();
    assert!(cpc.ram() == [[1, 0xE5].as_slice(), &[7; 254], &[9; 255 * 256]].concat());

    let short = [numbered(3, 0), chunk(b"MEM0", &packed[3..])].concat();
    assert_says(
        Cpc::from_snapshot(&short, Model::Cpc464).unwrap_err(),
        &["does not unpack"],
    );
    assert_says(
        Cpc::from_snapshot(&file[..file.len() - 1], Model::Cpc464).unwrap_err(),
        &["ends within a chunk"],
    );
}

#[test]
fn a_bad_snapshot_is_refused_with_the_reason() {
    let cases = [
        (b"ZXTape!".to_vec(), "does not start with `MV - SNA`"),
        (numbered(1, 64)[..100].to_vec(), "within its header"),
        (numbered(1, 64)[..5000].to_vec(), "should hold 65536 bytes"),
        (numbered(9, 64), "version 9"),
        (numbered(2, 0), "less than 64 KB"),
        (numbered(2, 128), "128 KB of RAM, more than a CPC 464 has"),
    ];
    for (file, reason) in cases {
        assert_says(
            Cpc::from_snapshot(&file, Model::Cpc464).unwrap_err(),
            &[reason],
        );
    }
}

#[test]
fn any_header_gives_a_machine_that_runs() {
    let (mut random, mut file) = (Rng::with_seed(7), numbered(3, 64));
    for _ in 0..200 {
        file[0x11..0x6B].copy_from_slice(&noise(&mut random, 0x5A));
        file[0x6D..0x100].copy_from_slice(&noise(&mut random, 0x93));
        let mut cpc = Cpc::from_snapshot(&file, Model::Cpc6128).unwrap();
        // Faults are to be expected of noise.
        let _ = cpc.run_frames(1);
        assert_eq!(cpc.still_screen().height(), 272);
    }
}

/// `source` in a snapshot of `version`, with these bytes of the file changed.
fn saved(source: &str, version: u8, bytes: &[(usize, u8)]) -> Vec<u8> {
    let mut file = release(source).snapshot();
    file[0x10] = version;
    bytes.iter().for_each(|&(at, byte)| file[at] = byte);
    file
}

fn on_its_own_machine(file: &[u8]) -> Cpc {
    Cpc::from_snapshot(file, Snapshot::parse(file).unwrap().config()).unwrap()
}

#[test]
fn a_snapshot_names_its_machine_as_far_as_its_version_can() {
    use {CrtcType::*, Model::*};
    for (version, byte, model, crtc, kilobytes) in [
        (1, 0, None, None, 128),
        (2, 0, Some(Cpc464), None, 64),
        (2, 1, Some(Cpc664), None, 64),
        (3, 2, Some(Cpc6128), Some(Type2), 128),
        (3, 3, None, Some(Type2), 128),
        (3, 5, Some(Cpc6128), Some(Type3), 64),
    ] {
        let file = saved("exit", version, &[(0x6D, byte), (0xA4, 2)]);
        let snapshot = Snapshot::parse(&file).unwrap();
        assert_eq!((snapshot.model(), snapshot.crtc()), (model, crtc));
        assert_eq!(on_its_own_machine(&file).ram().len(), kilobytes << 10);
    }
}

#[test]
fn the_firmware_in_its_ram_tells_which_roms_it_needs() {
    let Some(folder) = rustrad_mame::outside::firmware() else {
        return;
    };
    for model in Model::ALL {
        let mut cpc = Cpc::power_on(&Firmware::load(&folder, model).unwrap(), model);
        cpc.set_picture(false).run_frames(10).unwrap();
        let file = [&saved("exit", 1, &[])[..0x100], &cpc.ram()[..0x1_0000]].concat();
        let snapshot = Snapshot::parse(&file).unwrap();
        assert_eq!([snapshot.firmware(), snapshot.model()], [Some(model); 2]);
    }
}

fn filled_chunk(name: &str, size: usize, byte: u8) -> Vec<u8> {
    let packed = [0xE5, 128, byte].repeat(size / 128);
    [
        name.as_bytes(),
        &(packed.len() as u32).to_le_bytes(),
        &packed,
    ]
    .concat()
}

#[test]
fn a_464_has_the_expansion_and_the_roms_that_its_snapshot_holds() {
    let source = "ld hl,look\n ld de,&8000\n ld bc,100\n ldir\n jp &8000
        look: ld a,(&4000)\n print\n send &7F, &C4\n ld a,(&4000)\n print
        send &7F, &CF\n ld a,(&4000)\n print
        send &DF, 10\n send &7F, &81\n ld a,(0)\n print\n ld a,(&C000)\n print\n exit";
    let file = [
        saved(source, 3, &[]),
        filled_chunk("MEM1", 0x1_0000, 1),
        filled_chunk("MEM2", 0x1_0000, 2),
        filled_chunk("LOWR", 0x4000, 3),
        filled_chunk("RM09", 0x4000, 4),
        filled_chunk("RM0A", 0x4000, 5),
        vec![0x1A; 100],
    ]
    .concat();
    let mut cpc = on_its_own_machine(&file);
    let mut with_firmware = cpc.clone();
    with_firmware.fit_firmware(&Firmware::new(&[9; 0x8000], None).unwrap());
    for cpc in [&mut cpc, &mut with_firmware] {
        cpc.run_to_exit().unwrap();
        assert_eq!(cpc.output(), [0xF3, 1, 2, 3, 5]);
    }
}

#[test]
fn version_3_goes_on_from_the_beams_place() {
    // Character 20 of line 83, and 40 lines after an interrupt.
    let place = [(0xA9, 20), (0xAB, 10), (0xAC, 3), (0xB3, 40)];
    let mut cpc = on_its_own_machine(&saved("ei\n halt\n di\n jr $", 3, &place));
    cpc.run_to(0x0038).unwrap();
    // HSYNC ends at character 60, and taking the interrupt needs a few NOPs more.
    assert!((0..8).contains(&(cpc.nops() - (11 * 64 + 40))));
    cpc.run_frames(1).unwrap();
    assert_eq!(cpc.last_vsync(), (240 - 83) * 64 - 20);
    cpc.run_frames(1).unwrap();
    assert!(*cpc.screen() == cpc.still_screen());
}

#[test]
fn a_drives_head_and_motor_are_as_they_were() {
    // "Sense drive status" has bit 5 for ready, and bit 4 for track 0.
    let source = "ld bc,&FB7F\n ld a,4\n out (c),a\n xor a\n out (c),a\n in a,(c)\n print\n exit";
    for (motor, cylinder, status) in [(1, 0, 0x30), (0, 9, 0x00)] {
        let mut cpc = on_its_own_machine(&saved(source, 3, &[(0x9C, motor), (0x9D, cylinder)]));
        cpc.insert_disc(Drive::A, Disc::new())
            .run_to_exit()
            .unwrap();
        assert_eq!(cpc.output(), [status]);
    }
}
