//! The picture, against a plain model of the screen's layout.

use fastrand::Rng;
use rustrad_harness::{Config, Cpc, CrtcType, NOPS_PER_FRAME, NOPS_PER_LINE, Picture};

use crate::support::{
    BLACK, BLUE, GREEN, RED, WHITE, YELLOW, lenient, load, load_on, noise, printed,
};

const LEFT: usize = Picture::STANDARD_LEFT;
const TOP: usize = Picture::STANDARD_TOP;

/// The Gate Array's byte for each colour number.
const HARDWARE: [u8; 27] = [
    0x54, 0x44, 0x55, 0x5C, 0x58, 0x5D, 0x4C, 0x45, 0x4D, 0x56, 0x46, 0x57, 0x5E, 0x40, 0x5F, 0x4E,
    0x47, 0x4F, 0x52, 0x42, 0x53, 0x5A, 0x59, 0x5B, 0x4A, 0x43, 0x4B,
];

/// Makes pen n colour n + 5, and the border colour 3.
pub fn numbered_inks() -> String {
    (0..17)
        .map(|pen| {
            format!(
                "ink {pen}, {}\n",
                HARDWARE[if pen == 16 { 3 } else { pen + 5 }]
            )
        })
        .collect()
}
const BORDER: u8 = 3;

/// A machine with [`numbered_inks`] and a random screen, some frames into `source`.
fn showing(config: impl Into<Config>, source: &str) -> Cpc {
    let mut cpc = load_on(config, &format!("{}\n{source}\n jr $", numbered_inks()));
    cpc.write_bytes(0x8000, &noise(&mut Rng::with_seed(1), 0x3F00))
        .unwrap();
    cpc.write_bytes(0xC000, &noise(&mut Rng::with_seed(2), 0x4000))
        .unwrap();
    cpc.run_frames(5).unwrap();
    cpc
}

/// The colour of pixel `x` of a line of memory, by the tables of the hardware's manual.
fn model(ram: &[u8], mode: u8, character: usize, raster: usize, x: usize) -> u8 {
    let character = character + x / 16;
    let byte = ram[(character & 0x3000) * 4 + raster * 0x800 + (character & 0x3FF) * 2 + x / 8 % 2];
    let bits = match (mode, x % 8) {
        (0, 0..4) => vec![7, 3, 5, 1],
        (0, _) => vec![6, 2, 4, 0],
        (1, pixel) => vec![7 - pixel / 2, 3 - pixel / 2],
        (2, pixel) => vec![7 - pixel],
        (_, pixel) => vec![7 - pixel / 4, 3 - pixel / 4],
    };
    5 + bits
        .iter()
        .enumerate()
        .map(|(place, bit)| ((byte >> bit) & 1) << place)
        .sum::<u8>()
}

/// Checks a rectangle of the picture, `width` characters wide, that shows memory from `start`.
#[track_caller]
fn assert_shows(
    cpc: &Cpc,
    (left, top): (usize, usize),
    (width, height): (usize, usize),
    start: usize,
) {
    for y in 0..height {
        for x in 0..width * 16 {
            let expected = model(cpc.ram(), cpc.mode(), start + y / 8 * width, y % 8, x);
            assert_eq!(
                cpc.screen().colour(left + x, top + y),
                expected,
                "at ({x}, {y})"
            );
        }
    }
}

/// The first and last row, in the picture's middle column, that are not the border.
fn rows_shown(cpc: &Cpc) -> Option<(usize, usize)> {
    let mut rows =
        (0..Picture::HEIGHT).filter(|y| ![BORDER, BLACK].contains(&cpc.screen().colour(384, *y)));
    rows.next().zip(rows.next_back())
}

#[test]
fn a_program_starts_on_the_firmwares_blue_screen() {
    let mut cpc = load("jr $");
    assert!(cpc.screen().colours().iter().all(|colour| *colour == BLACK));
    cpc.write::<u8>(0xC000, 0x80).unwrap();
    cpc.run_frames(1).unwrap();
    assert_eq!(
        cpc.screen()
            .colours()
            .iter()
            .filter(|colour| **colour != BLUE)
            .count(),
        2
    );
    assert_eq!(
        cpc.screen().standard_area().colours()[..3],
        [YELLOW, YELLOW, BLUE]
    );
}

#[test]
fn each_mode_decodes_its_pixels_on_every_crtc() {
    for (mode, crtc) in [0, 1, 2, 3, 0].into_iter().zip(CrtcType::ALL) {
        let cpc = showing(Config::default().crtc(crtc), &format!("mode {mode}"));
        assert_shows(&cpc, (LEFT, TOP), (40, 200), 0x3000);
        assert_eq!(
            cpc.screen()
                .colours()
                .iter()
                .filter(|colour| **colour == BORDER)
                .count(),
            768 * 272 - 640 * 200
        );
    }
}

#[test]
fn all_32_hardware_colours_have_their_numbers() {
    let repeats = [(0x41, 13), (0x48, 7), (0x49, 25), (0x50, 1), (0x51, 19)];
    for (byte, number) in HARDWARE.into_iter().zip(0..).chain(repeats) {
        let mut cpc = load(&format!("ink 16, {byte}\n exit"));
        cpc.run_to_exit().unwrap();
        assert_eq!((cpc.border(), cpc.screen().colour(0, 0)), (number, number));
    }
    assert_eq!(
        [RED, GREEN, 1, 13].map(Picture::rgb),
        [[255, 0, 0], [0, 255, 0], [0, 0, 128], [128; 3]]
    );
}

#[test]
fn scrolling_wraps_within_each_2_kb_unless_it_is_overscan() {
    for start in [0x3001, 0x33F0, 0x2028, 0x2FF0] {
        let cpc = showing(
            Config::default(),
            &format!("mode 0\n crtc 12, {start} >> 8\n crtc 13, {start}"),
        );
        assert_shows(&cpc, (LEFT, TOP), (40, 200), start);
    }
}

#[test]
fn the_screen_can_be_resized_and_moved() {
    let narrow = showing(
        Config::default(),
        "crtc 1, 32\n crtc 2, 42\n crtc 6, 20\n crtc 7, 28",
    );
    assert_shows(&narrow, (LEFT + 64, TOP + 16), (32, 160), 0x3000);
    assert_eq!(rows_shown(&narrow), Some((TOP + 16, TOP + 175)));
}

#[test]
fn an_hsync_of_5_moves_the_picture_one_byte_right() {
    for (width, shift) in [(14, 0), (6, 0), (5, 8), (4, 16)] {
        assert_shows(
            &showing(Config::default(), &format!("crtc 3, &80 + {width}")),
            (LEFT + shift, TOP),
            (40, 200),
            0x3000,
        );
    }
}

#[test]
fn a_colour_changes_at_once_and_a_mode_at_the_next_line() {
    let mut cpc = load(
        "send &7F, 0\n ld bc,&7F00\n ld de,&4C8E\nwait: .rept 64\n nop\n .endr\n jp wait\nchange: out (c),d\n out (c),e\n jr $",
    );
    cpc.write_bytes(0xC000, &[0x08; 0x4000]).unwrap();
    cpc.run_nops((72 + 100) * NOPS_PER_LINE + 20).unwrap();
    let column = (cpc.nops() % NOPS_PER_LINE) as usize + 3;
    cpc.set_pc(cpc.address_of("change").unwrap())
        .run_frames(1)
        .unwrap();
    let screen = cpc.screen().standard_area();
    assert_eq!(
        [
            screen.colour(column * 16 - 1, 100),
            screen.colour(column * 16 + 2, 100)
        ],
        [BLUE, RED]
    );
    // &08 is pen 2 in the first pixel of mode 1, and pen 1 in the fifth of mode 2.
    assert_eq!(
        screen.crop(632, 100, 8, 1).colours(),
        [20, 20, RED, RED, RED, RED, RED, RED]
    );
    assert_eq!(
        screen.crop(0, 101, 8, 1).colours(),
        [RED, RED, RED, RED, YELLOW, RED, RED, RED]
    );
}

#[test]
fn a_write_behind_the_beam_waits_for_the_next_frame() {
    let mut cpc =
        load("jr $\ndraw: ld (&C000 + 5 * 80 + 20),a\n ld (&C000 + 5 * 80 + 60),a\n jr $");
    cpc.set_registers(rustrad_harness::Registers {
        a: 0xF0,
        ..Default::default()
    });
    cpc.run_nops((72 + 40) * NOPS_PER_LINE + 12).unwrap();
    cpc.set_pc(cpc.address_of("draw").unwrap());
    for expected in [[BLUE, YELLOW], [YELLOW, YELLOW]] {
        cpc.run_frames(1).unwrap();
        assert_eq!(
            [20, 60].map(|byte| cpc.screen().colour(LEFT + byte * 8, TOP + 40)),
            expected
        );
    }
}

#[test]
fn a_slow_fill_tears_and_a_still_screen_does_not() {
    let mut cpc = load("ld hl,&C000\n ld de,&C001\n ld bc,&3FFF\n ld (hl),&F0\n ldir\n jr $");
    cpc.run_frames(1).unwrap();
    let filled = |picture: &Picture| {
        picture
            .colours()
            .iter()
            .filter(|colour| **colour == YELLOW)
            .count()
    };
    assert!((1..filled(&cpc.still_screen())).contains(&filled(cpc.screen())));
}

#[test]
fn the_types_take_a_new_start_at_their_own_times() {
    // Which of lines 0, 4 and 8 show the second screen, when it is chosen at this line and column.
    let second_screen = |crtc, line: u64, column: u64| {
        let mut cpc = load_on(
            lenient().crtc(crtc),
            "send &BC, 12\n jr $\nflip: send &BD, &20\n jr $",
        );
        cpc.write_bytes(0x8000, &[0xF0; 0x4000]).unwrap();
        cpc.run_nops(line * NOPS_PER_LINE + column - 8).unwrap();
        cpc.set_pc(cpc.address_of("flip").unwrap())
            .run_frames(1)
            .unwrap();
        [0, 4, 8].map(|y| cpc.screen().colour(LEFT, TOP + y) == YELLOW)
    };
    for crtc in CrtcType::ALL {
        assert_eq!(second_screen(crtc, 71, 20), [true; 3]);
        assert_eq!(second_screen(crtc, 71, 50), [crtc != CrtcType::Type2; 3]);
        assert_eq!(
            second_screen(crtc, 74, 20),
            [false, crtc == CrtcType::Type1, crtc == CrtcType::Type1]
        );
        assert_eq!(second_screen(crtc, 81, 20), [false; 3]);
    }
}

/// Two CRTC frames of 19 and 20 rows, showing &C000 above and &8000 below.
pub const SPLIT: &str = "
    vsync
    send &7F, &9D
    ei
frame:
    halt
    ld b,&F5
    in a,(c)
    rra
    jr nc,frame
    crtc 7, 127
    crtc 12, &30
    halt
    halt
    crtc 4, 18
    crtc 12, &20
    crtc 6, 25
    halt
    halt
    halt
    crtc 4, 19
    crtc 7, 11
    crtc 6, 6
    jp frame";

#[test]
fn a_vertical_split_holds_on_every_type() {
    for crtc in CrtcType::ALL {
        let mut cpc = showing(Config::default().crtc(crtc), SPLIT);
        cpc.run_frames(20).unwrap();
        // R6 is 6 from the lower frame's row 4 until the upper frame's.
        assert_shows(&cpc, (LEFT, TOP), (40, 152), 0x3000);
        assert_shows(&cpc, (LEFT, TOP + 152), (40, 48), 0x2000);
        assert_eq!(rows_shown(&cpc), Some((TOP, TOP + 199)));
    }
}

#[test]
fn extra_lines_move_the_picture_down_one_at_a_time() {
    for lines in [1, 7] {
        assert_shows(
            &showing(Config::default(), &format!("crtc 5, {lines}")),
            (LEFT, TOP + lines),
            (40, 200),
            0x3000,
        );
    }
}

#[test]
fn types_3_and_4_hold_the_row_counter_through_the_extra_lines() {
    // 24 rows and 16 extra lines, then the next frame. R6 names the row after the last.
    let setting = "crtc 4, 23\n crtc 5, 16\n crtc 6, 24\n crtc 7, 127";
    for crtc in CrtcType::ALL {
        let mut cpc = showing(lenient().crtc(crtc), &format!("jr $\nlater: {setting}"));
        cpc.run_nops((72 + 8) * NOPS_PER_LINE).unwrap();
        cpc.set_pc(cpc.address_of("later").unwrap())
            .run_frames(1)
            .unwrap();
        assert_shows(&cpc, (LEFT, TOP), (40, 192), 0x3000);
        if matches!(crtc, CrtcType::Type3 | CrtcType::Type4) {
            // The address goes on to the next row, and then stands still too.
            for top in [192, 200] {
                assert_shows(&cpc, (LEFT, TOP + top), (40, 8), 0x3000 + 24 * 40);
            }
        } else {
            assert!((192..208).all(|y| cpc.screen().colour(LEFT, TOP + y) == BORDER));
        }
    }
}

#[test]
fn a_frame_that_the_monitor_cannot_hold_rolls() {
    for setting in ["crtc 7, 100", "crtc 4, 31", "crtc 4, 50", "crtc 0, 59"] {
        let mut cpc = showing(lenient(), setting);
        let before = cpc.screen().clone();
        cpc.run_nops(NOPS_PER_FRAME + 32 * NOPS_PER_LINE).unwrap();
        assert_ne!(&before, cpc.screen(), "{setting}");
    }
}

#[test]
fn a_limit_set_below_its_counter_lets_it_run_on() {
    // At row 30, R4 = 10 is met only after row 127.
    let mut cpc = load_on(lenient(), "crtc 4, 10\n jr $");
    cpc.run_nops((98 * 8 + 11 * 8 - 1) * NOPS_PER_LINE).unwrap();
    assert_eq!(cpc.beam_line(), (128 + 11) * 8 - 1);
    cpc.run_nops(NOPS_PER_LINE).unwrap();
    assert_eq!(cpc.beam_line(), 0);
}

#[test]
fn vsync_lasts_16_lines_on_types_1_and_2() {
    let lines = CrtcType::ALL.map(|crtc| {
        let mut cpc = load_on(
            Config::default().crtc(crtc),
            "ld b,&F5\nwait: in a,(c)\n rra\n jr c,wait\n exit",
        );
        cpc.run_to_exit().unwrap();
        cpc.nops() / NOPS_PER_LINE
    });
    assert_eq!(lines, [8, 16, 16, 8, 8]);
}

#[test]
fn type_2_loses_a_vsync_that_starts_during_hsync() {
    let sees_vsync = |crtc, width| {
        let mut cpc = load_on(
            lenient().crtc(crtc),
            &format!("crtc 2, 50\n crtc 3, &80 + {width}\n vsync\n exit"),
        );
        cpc.run_frames(3).unwrap();
        cpc.exit_code().is_some()
    };
    assert_eq!(
        CrtcType::ALL.map(|crtc| sees_vsync(crtc, 14)),
        [true, true, false, true, true]
    );
    assert!(sees_vsync(CrtcType::Type2, 13));
}

#[test]
fn the_types_differ_in_what_forces_the_border() {
    let last_row_shown = |crtc, setting: &str| {
        let mut cpc = showing(lenient().crtc(crtc), &format!("jr $\nlater: {setting}"));
        cpc.run_nops((72 + 100) * NOPS_PER_LINE + 40).unwrap();
        cpc.set_pc(cpc.address_of("later").unwrap())
            .run_frames(1)
            .unwrap();
        rows_shown(&cpc).unwrap().1 - TOP
    };
    assert_eq!(
        CrtcType::ALL.map(|crtc| last_row_shown(crtc, "crtc 8, &30")),
        [100, 199, 199, 100, 100]
    );
    assert_eq!(
        CrtcType::ALL.map(|crtc| last_row_shown(crtc, "crtc 6, 0") == 100),
        [false, true, false, false, false]
    );
}

#[test]
fn only_some_types_let_the_start_be_read() {
    let read = CrtcType::ALL.map(|crtc| {
        printed(
            Config::default().crtc(crtc),
            "send &BC, 12\n ld b,&BF\n in a,(c)\n print",
        )[0]
    });
    assert_eq!(read, [0x30, 0, 0, 0x30, 0x30]);
}

#[test]
fn the_screen_comes_from_the_first_64_kb() {
    let mut cpc = load(
        "ink 3, &4B\n send &7F, &C1\n ld a,&FF\n ld (&C000),a\n send &7F, &C0\n ld (&C001),a\n send &7F, &C1\n exit",
    );
    cpc.run_to_exit().unwrap();
    assert_eq!(
        [0, 8].map(|x| cpc.screen().colour(LEFT + x, TOP)),
        [BLUE, WHITE]
    );
}

#[test]
fn turning_the_picture_off_changes_nothing_else() {
    let mut with = showing(Config::default(), SPLIT);
    let mut without = with.clone();
    without.set_picture(false).run_frames(5).unwrap();
    without.set_picture(true).run_frames(2).unwrap();
    with.run_frames(7).unwrap();
    assert_eq!(
        (with.nops(), with.registers(), with.screen()),
        (without.nops(), without.registers(), without.screen())
    );
}
