//! The Gate Array's interrupt counter, and memory banks.

use rustrad_harness::{Config, Cpc, CrtcType, Model, NOPS_PER_FRAME, NOPS_PER_LINE};

use crate::support::{lenient, load, load_on, printed};

const IDLE: &str = "ei\nidle: halt\n jr idle";

/// The line and time at which each of the next handlers starts.
fn handlers(cpc: &mut Cpc, count: usize) -> Vec<(u16, u64)> {
    let mut next = || {
        cpc.run_to(0x38)
            .map(|()| (cpc.beam_line(), cpc.nops()))
            .unwrap()
    };
    (0..count).map(|_| next()).collect()
}

fn lines(handlers: &[(u16, u64)]) -> Vec<u16> {
    handlers.iter().map(|(line, _)| *line).collect()
}

#[test]
fn six_come_a_frame_on_the_standard_lines() {
    let handlers = handlers(&mut load(IDLE), 13);
    assert_eq!(
        lines(&handlers),
        [242, 294, 34, 86, 138, 190, 242, 294, 34, 86, 138, 190, 242]
    );
    assert!(
        handlers
            .windows(2)
            .all(|pair| pair[1].1 - pair[0].1 == 3328)
    );
    // The second HSYNC of VSYNC ends at its line's character 60.
    assert_eq!(handlers[0].1, NOPS_PER_LINE + 60 + 5);
}

#[test]
fn types_3_and_4_interrupt_one_nop_later() {
    let first = CrtcType::ALL
        .map(|crtc| handlers(&mut load_on(Config::default().crtc(crtc), IDLE), 1)[0].1);
    assert_eq!(first, [129, 129, 129, 130, 130]);
}

#[test]
fn only_the_first_of_a_frame_sees_vsync() {
    for crtc in CrtcType::ALL {
        let source = "ei\n .rept 7\n halt\n ld b,&F5\n in a,(c)\n print\n .endr";
        assert_eq!(
            printed(Config::default().crtc(crtc), source),
            [0x5F, 0x5E, 0x5E, 0x5E, 0x5E, 0x5E, 0x5F]
        );
    }
}

#[test]
fn one_taken_32_lines_late_shifts_those_that_follow() {
    let late_by = |lines: u64| {
        let mut cpc = load("jr $");
        cpc.run_nops((2 + lines) * NOPS_PER_LINE + 10).unwrap();
        handlers(cpc.enable_interrupts(true), 7)
    };
    assert_eq!(lines(&late_by(31)), [273, 294, 34, 86, 138, 190, 242]);
    // VSYNC then finds the counter at 20, and clears it without a request.
    assert_eq!(lines(&late_by(32)), [274, 14, 66, 118, 170, 222, 294]);
}

#[test]
fn the_counter_can_be_restarted() {
    let mut cpc = load(&format!("ld b,160\n djnz $\n send &7F, &9D\n {IDLE}"));
    // It waits until line 250; the request of line 242 is dropped.
    assert_eq!(lines(&handlers(&mut cpc, 2)), [302, 42]);
}

#[test]
fn hsync_width_0_stops_interrupts_on_types_0_and_1() {
    let taken = CrtcType::ALL.map(|crtc| {
        let mut cpc = load_on(lenient().crtc(crtc), &format!("crtc 3, &80\n {IDLE}"));
        cpc.run_nops(NOPS_PER_FRAME).unwrap();
        cpc.interrupts_taken()
    });
    assert_eq!(taken, [0, 0, 6, 6, 6]);
}

#[test]
fn a_6128_has_eight_ram_maps_and_the_others_one() {
    const MAPS: [[usize; 4]; 8] = [
        [0, 1, 2, 3],
        [0, 1, 2, 7],
        [4, 5, 6, 7],
        [0, 3, 2, 7],
        [0, 4, 2, 3],
        [0, 5, 2, 3],
        [0, 6, 2, 3],
        [0, 7, 2, 3],
    ];
    for model in Model::ALL {
        for (number, map) in MAPS.into_iter().enumerate() {
            let mut cpc = load_on(model, &format!("send &7F, &C0 + {number}\nend:"));
            cpc.run_to("end").unwrap();
            let map = if model == Model::Cpc6128 {
                map
            } else {
                MAPS[0]
            };
            for (quarter, block) in (0..).zip(map) {
                let text = format!("quarter {quarter}");
                cpc.write_bytes(quarter * 0x4000 + 0x100, text.as_bytes())
                    .unwrap();
                assert!(
                    cpc.ram()[block * 0x4000 + 0x100..].starts_with(text.as_bytes()),
                    "{model}, map {number}"
                );
            }
            assert_eq!(
                cpc.ram().len() >> 10,
                if model == Model::Cpc6128 { 128 } else { 64 }
            );
        }
    }
}

#[test]
fn a_rom_hides_ram_from_reads_only() {
    let source = "send &7F, &85\n ld a,7\n ld (&C000),a\n ld a,(&C000)\n print\n mode 1\n ld a,(&C000)\n print";
    assert_eq!(printed(lenient(), source), [0xFF, 7]);
}
