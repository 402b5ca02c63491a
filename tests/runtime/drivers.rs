//! The drivers, judged by the state that they leave the harness's chips in.

use rustrad_harness::{Cpc, Interrupts, Key, Model, Registers, Result};

use crate::{Case, boot};

#[test]
fn every_driver_sets_what_it_says() -> Result<()> {
    let mut cpc = boot(Case::Drivers)?;
    let standard = cpc.crtc_registers();
    cpc.hold(Key::Up).hold(Key::Space).hold(Key::JoyFire);
    for colour in 0..27 {
        cpc.run_until_mark(1)?;
        assert_eq!(cpc.border(), colour);
    }
    for mode in [2, 0] {
        cpc.run_until_mark(2)?;
        assert_eq!(cpc.mode(), mode);
    }
    cpc.run_until_mark(3)?;
    assert_eq!(
        cpc.palette(),
        [5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    );
    assert_eq!(cpc.border(), 26);
    let crtc = cpc.crtc_registers();
    assert_eq!([crtc[1], crtc[6], crtc[12], crtc[13]], [32, 20, 0x11, 0x23]);
    assert_eq!(
        cpc.psg_registers()[..14],
        [
            0x23, 1, 142, 0, 0xFF, 0x0F, 17, 0b01_1101, 15, 9, 16, 0x67, 0x45, 14
        ]
    );
    assert_eq!(
        cpc.output(),
        [
            0xFE, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0xFF, 0xFF, 0xFF, 0xEF, 0, 1
        ]
    );
    cpc.run_until_mark(4)?;
    assert_eq!(cpc.crtc_registers(), standard);
    assert_eq!(cpc.psg_registers()[8..11], [0, 0, 0]);
    assert!(!cpc.interrupts_enabled());
    Ok(())
}

#[test]
fn a_handler_that_uses_the_same_chips_cannot_come_between() -> Result<()> {
    let mut cpc = boot(Case::DriversOnBothSides)?;
    cpc.hold(Key::Z).run_until_mark(1)?;
    cpc.set_interrupts(Interrupts::Everywhere)
        .run_until_mark(2)?;
    assert_eq!(cpc.palette()[1..3], [16, 21]);
    assert_eq!([cpc.crtc_registers()[1], cpc.crtc_registers()[6]], [39, 24]);
    assert_eq!(cpc.psg_registers()[8..10], [3, 11]);
    assert_eq!(
        cpc.output(),
        [0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 0xFF]
    );
    assert!(cpc.interrupts_taken() > 30);
    Ok(())
}

#[test]
fn kernels_cost_what_their_headers_say() -> Result<()> {
    let time = |source: &[&str], registers| {
        let mut cpc = Cpc::from_asm(&(source.concat() + " ret"), 0x40, Model::Cpc464)?;
        Result::<u64>::Ok(cpc.enable_interrupts(false).call(0x40, registers)?.nops)
    };
    let scan = [
        include_str!("../../asm/keyboard_open.asm"),
        include_str!("../../asm/keyboard_scan.asm"),
    ];
    let registers = Registers {
        hl: 0x40FB,
        ..Registers::default()
    };
    assert_eq!(time(&scan, registers)?, 170);
    assert_eq!(
        time(&[include_str!("../../asm/psg_write.asm")], registers)?,
        35 + 8
    );
    Ok(())
}
