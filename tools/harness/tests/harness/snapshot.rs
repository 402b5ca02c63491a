//! Starting from a `.sna` file.

use rustrad_harness::{Cpc, Model, Registers};
use rustrad_media::{Executable, Release};

use crate::support::{ORIGIN, Random, assert_says, whole_source};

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
    file.extend(Random(6).bytes(usize::from(kilobytes) << 10));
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
    let (mut random, mut file) = (Random(7), numbered(1, 64));
    for _ in 0..200 {
        file[0x11..0x6B].copy_from_slice(&random.bytes(0x5A));
        let mut cpc = Cpc::from_snapshot(&file, Model::Cpc6128).unwrap();
        // Faults are to be expected of noise.
        let _ = cpc.run_frames(1);
        assert_eq!(cpc.still_screen().height(), 272);
    }
}
