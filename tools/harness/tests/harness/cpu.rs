//! Each known fault of `iz80`, and that the harness cures it. Its timing is in `timing`.

use rustrad_harness::{Cpc, Interrupts, Model, Registers};

use crate::support::{ORIGIN, lenient, load, load_on, printed};

#[test]
fn block_output_uses_b_after_the_decrement() {
    for (instruction, ports) in [("outi", 1), ("outd", 1), ("otir", 3), ("otdr", 3)] {
        let mut cpc = load_on(
            lenient(),
            &format!("ld hl,&D000\n ld bc,&0312\n {instruction}\nend:"),
        );
        cpc.watch_ports().run_to("end").unwrap();
        let written: Vec<_> = cpc
            .take_port_writes()
            .iter()
            .map(|write| write.port)
            .collect();
        assert_eq!(written, [0x0212, 0x0112, 0x0012][..ports], "{instruction}");
    }
}

#[test]
fn block_input_uses_b_before_the_decrement() {
    // &F6 is the PPI's port C; &F5, one less, reads otherwise.
    for instruction in ["ini", "ind"] {
        let source = format!("send &F6, 9\n ld hl,&9000\n {instruction}\n ld a,(&9000)\n print");
        assert_eq!(printed(Model::Cpc464, &source), [9]);
    }
}

#[test]
fn interrupts_work_in_every_mode() {
    let vector = "ld a,&90\n ld i,a\n ld hl,&1234\n ld (&90FF),hl";
    for (mode, handler, nops) in [(0, 0x0038, 5), (1, 0x0038, 5), (2, 0x1234, 7)] {
        let mut cpc = load(&format!("{vector}\n im {mode}\n ei\n nop\nnext: nop"));
        cpc.run_to("next").unwrap();
        let (before, sp) = (cpc.nops(), cpc.sp());
        cpc.set_interrupts(Interrupts::After(0)).step().unwrap();
        // None of the handler has run yet.
        assert_eq!(
            (cpc.pc(), cpc.nops() - before, cpc.sp()),
            (handler, nops, sp - 2),
            "IM {mode}"
        );
        assert_eq!(
            cpc.read::<u16>(sp - 2).unwrap(),
            cpc.address_of("next").unwrap()
        );
        assert!(!cpc.interrupts_enabled());
    }
}

#[test]
fn a_taken_request_is_acknowledged() {
    let mut cpc = load("ei\n jr $");
    cpc.run_frames(1).unwrap();
    assert_eq!(cpc.interrupts_taken(), 6);
}

#[test]
fn a_request_does_not_end_a_halt_with_interrupts_off() {
    let mut cpc = load("exit\n halt\n mark 1");
    cpc.run_to_exit().unwrap();
    cpc.resume().run_frames(2).unwrap();
    assert_eq!((cpc.frames(), cpc.marks().len()), (2, 0));
}

#[test]
fn time_passes_in_halt_one_nop_at_a_time() {
    let mut cpc = load("ei\n halt");
    cpc.run_nops(3).unwrap();
    for nops in 4..10 {
        cpc.step().unwrap();
        assert_eq!(cpc.nops(), nops);
    }
}

#[test]
fn the_second_register_set_can_be_set_and_read() {
    let given = Registers {
        a: 1,
        f: 2,
        bc: 0x0304,
        de: 0x0506,
        hl: 0x0708,
        ix: 0x090A,
        iy: 0x0B0C,
        af_alt: 0x1112,
        bc_alt: 0x1314,
        de_alt: 0x1516,
        hl_alt: 0x1718,
    };
    let swapped = Registers {
        a: 0x11,
        f: 0x12,
        bc: 0x1314,
        de: 0x1516,
        hl: 0x1718,
        af_alt: 0x0102,
        bc_alt: 0x0304,
        de_alt: 0x0506,
        hl_alt: 0x0708,
        ..given
    };
    let mut cpc = load("swap: exx\n ex af,af'\n ret");
    assert_eq!(cpc.call("swap", given).unwrap().registers, swapped);
    assert_eq!(cpc.set_registers(given).clone().registers(), given);
}

#[test]
fn r_counts_fetches_and_keeps_its_top_bit() {
    // One fetch for the nop, and two for each prefixed instruction.
    let source = "ld a,&FD\n ld r,a\n nop\n ld ix,0\n rlc b\n ld a,r\n print";
    assert_eq!(
        printed(Model::Cpc464, source),
        [0x80 | ((0x7D + 1 + 2 + 2 + 2) & 0x7F)]
    );
}

#[test]
fn reading_i_or_r_sets_all_the_flags() {
    let mut cpc = load("read_i: ld i,a\n ld a,i\n ret\nread_r: ld r,a\n ld a,r\n ret");
    cpc.set_interrupts(Interrupts::Never);
    let mut flags = |routine: &str, a, f, enabled| {
        cpc.enable_interrupts(enabled)
            .call(
                routine,
                Registers {
                    a,
                    f,
                    ..Registers::default()
                },
            )
            .unwrap()
            .registers
            .f
    };
    assert_eq!(flags("read_i", 0x00, 0xBF, false), 0x41);
    assert_eq!(flags("read_i", 0xA8, 0x52, true), 0xAC);
    assert_eq!(flags("read_r", 0x7E, 0x00, false), 0x40);
}

#[test]
fn an_interrupt_straight_after_reading_i_hides_that_they_were_on() {
    let mut cpc = load("read: ld a,i\n ret");
    for (interrupts, parity) in [(Interrupts::Never, 4), (Interrupts::After(1), 0)] {
        assert_eq!(
            cpc.set_interrupts(interrupts)
                .call("read", Registers::default())
                .unwrap()
                .registers
                .f
                & 4,
            parity
        );
    }
}

#[test]
fn disassembling_disturbs_nothing() {
    let mut cpc = load("ld hl,1\n ld ix,2");
    cpc.step().unwrap();
    assert_eq!(
        cpc.disassemble(ORIGIN + 4).unwrap().split(',').next(),
        Some("ld ix")
    );
    cpc.step().unwrap();
    assert_eq!(
        (cpc.pc(), cpc.registers().hl, cpc.registers().ix),
        (ORIGIN + 4, 1, 0)
    );
}

#[test]
fn every_alias_of_indexed_bit_tests_memory() {
    for prefix in [0xDD, 0xFD] {
        for code in 0x40..=0x7F_u8 {
            let mut cpc =
                Cpc::from_bytes(ORIGIN, &[prefix, 0xCB, 1, code, 0xC9], Model::Cpc464).unwrap();
            let bit = 1 << ((code >> 3) & 7);
            for (byte, fill) in [(bit, 0_u16), (!bit, 0xFFFF)] {
                cpc.write::<u8>(0x9001, byte).unwrap();
                let registers = Registers {
                    a: fill as u8,
                    bc: fill,
                    de: fill,
                    hl: fill,
                    ix: 0x9000,
                    iy: 0x9000,
                    ..Registers::default()
                };
                let returned = cpc.call(ORIGIN, registers).unwrap();
                assert_eq!(
                    (returned.registers.zero(), returned.nops),
                    (byte != bit, 5 + 6 + 3),
                    "{code:02X}"
                );
            }
        }
    }
}

#[test]
fn no_interrupt_is_taken_straight_after_ei() {
    let mut cpc = load("ei\n ei\n inc a\nnext: inc a");
    cpc.step().unwrap();
    cpc.set_interrupts(Interrupts::After(0))
        .run_to(0x38)
        .unwrap();
    assert_eq!(
        cpc.read::<u16>(cpc.sp()).unwrap(),
        cpc.address_of("next").unwrap()
    );
}

#[test]
fn any_bytes_run_without_upsetting_the_harness() {
    for seed in 0..40 {
        let mut cpc = Cpc::from_bytes(
            ORIGIN,
            &[],
            rustrad_harness::Config::default()
                .seed(seed)
                .strict(seed % 2 == 0),
        )
        .unwrap();
        cpc.record_sound(8000);
        for restart in 0..300 {
            let before = cpc.nops();
            // Faults are to be expected of noise.
            let _ = cpc.resume().set_pc(0x4000 + restart * 97).run_nops(200);
            assert!(cpc.nops() > before);
        }
    }
}
