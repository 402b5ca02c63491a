//! The interrupt, critical sections and the frame clock.

use rustrad_harness::{
    Config, Cpc, FaultKind, Interrupts, Model, NOPS_PER_FRAME, NOPS_PER_LINE, Registers, Result,
};

use crate::{CASES, Case, boot, gaps, run_to_fault};

const BAND_NOPS: u64 = 52 * NOPS_PER_LINE;

#[test]
fn the_entry_repairs_data_under_the_stack_and_keeps_the_flags() -> Result<()> {
    let source = format!(
        "__stack_top equ &8000
                .section .data
        sum:    ld (back+1),sp
                ld sp,data
                ld hl,0
                or a
                ei
                pop bc
                .rept 3
                adc hl,bc
                pop bc
                .endr
                di
        back:   ld sp,0
        handler: ret
        data:   .word &F000, &2000, &0300, &0040
        {}",
        include_str!("../../asm/interrupt.asm"),
    );
    let mut cpc = Cpc::from_asm(&source, 0x40, Model::Cpc464)?;
    cpc.set_sp(0x7000).write(0x38, 0xC3u8)?;
    cpc.write(0x39, cpc.address_of("__interrupt")?)?;
    cpc.write(
        cpc.address_of("__interrupt_call")? + 1,
        cpc.address_of("handler")?,
    )?;
    cpc.enable_interrupts(false)
        .set_interrupts(Interrupts::Everywhere);
    let returned = cpc.call("sum", Registers::default())?;
    assert!(returned.interrupts >= 7);
    assert_eq!(returned.registers.hl, 0x1301);
    assert_eq!(
        cpc.read::<[u16; 4]>("data")?,
        [0xF000, 0x2000, 0x0300, 0x0040]
    );
    Ok(())
}

#[test]
fn each_band_comes_at_its_line_from_the_first_frame_on() -> Result<()> {
    let mut cpc = boot(Case::Bands)?;
    for _ in 0..3 {
        for (band, line) in (0..).zip([242, 294, 34, 86, 138, 190]) {
            cpc.run_until_mark(band)?;
            assert!(
                cpc.beam_line().abs_diff(line) <= 2,
                "band {band} at {}",
                cpc.beam_line()
            );
        }
    }
    assert_eq!(cpc.marks().len(), 18);
    assert_eq!(gaps(&cpc)[6..12].iter().sum::<u64>(), NOPS_PER_FRAME);
    Ok(())
}

#[test]
fn a_vsync_interrupt_that_is_taken_late_still_starts_the_frame() -> Result<()> {
    let mut cpc = boot(Case::Bands)?;
    cpc.run_frames(3)?;
    cpc.write("WORK", 4u8)?;
    cpc.run_frames(4)?;
    assert!(
        gaps(&cpc)
            .iter()
            .any(|&gap| gap > BAND_NOPS + 14 * NOPS_PER_LINE)
    );
    for (count, mark) in cpc.marks().iter().enumerate() {
        assert_eq!(usize::from(mark.id), count % 6);
    }
    Ok(())
}

/// Runs a pass for each amount of work, and gives the frames that each took.
fn frames_taken(cpc: &mut Cpc, work: &[u8]) -> Result<Vec<u64>> {
    cpc.run_until_mark(1)?;
    let mut frames = Vec::new();
    for &units in work {
        let (start, marks) = (cpc.nops(), cpc.marks().len());
        cpc.write("WORK", units)?;
        while cpc.marks().len() == marks {
            cpc.step()?;
        }
        let time = cpc.nops() - start;
        frames.push((time + 100) / NOPS_PER_FRAME);
        assert!((time + 100) % NOPS_PER_FRAME < 200, "a pass of {time} NOPs");
    }
    Ok(frames)
}

#[test]
fn the_clock_holds_50_hz_at_every_band_and_counts_late_passes() -> Result<()> {
    for (band, line) in (0u8..).zip([242, 294, 34, 86, 138, 190]) {
        let mut cpc = boot(Case::Clock)?;
        cpc.write("BAND", band)?;
        assert_eq!(
            frames_taken(&mut cpc, &[0, 18, 20, 0, 18, 70, 1])?,
            [1, 1, 2, 1, 1, 4, 1]
        );
        assert!(
            (line..line + 6).contains(&cpc.beam_line()),
            "line {}",
            cpc.beam_line()
        );
        assert_eq!(cpc.late_frames(), 2);
        let on_time = Vec::from_iter(cpc.marks().iter().map(|mark| mark.id));
        assert_eq!(on_time, [1, 1, 1, 0, 1, 1, 0, 1]);
    }
    Ok(())
}

#[test]
fn the_clock_holds_25_hz_and_a_restart_forgives_a_long_pass() -> Result<()> {
    let mut cpc = boot(Case::Clock)?;
    cpc.write("RATE", 2u8)?;
    assert_eq!(
        frames_taken(&mut cpc, &[0, 20, 36, 40, 0])?,
        [2, 2, 2, 3, 2]
    );
    assert_eq!(cpc.late_frames(), 1);
    cpc.run_until_mark(1)?;
    cpc.write("WORK", 200u8)?;
    cpc.write("RESTART", true)?;
    cpc.run_frames(20)?;
    assert_eq!(cpc.late_frames(), 1);
    Ok(())
}

#[test]
fn waiting_needs_no_interrupts_but_a_clock_does() -> Result<()> {
    let mut cpc = boot(Case::ClockWithoutInterrupts)?;
    assert_eq!(run_to_fault(&mut cpc).kind, FaultKind::Panic);
    assert_eq!(gaps(&cpc).len(), 2);
    assert!(
        gaps(&cpc)
            .iter()
            .all(|gap| gap.abs_diff(NOPS_PER_FRAME) <= 8)
    );
    assert_eq!(cpc.interrupts_taken(), 0);
    Ok(())
}

#[test]
fn interrupts_cannot_be_started_inside_a_critical_section() -> Result<()> {
    assert_eq!(
        run_to_fault(&mut boot(Case::StartInCriticalSection)?).kind,
        FaultKind::Panic
    );
    Ok(())
}

#[test]
fn shared_data_survives_an_interrupt_after_every_instruction() -> Result<()> {
    let mut cpc = boot(Case::SharedCounter)?;
    cpc.run_until_mark(1)?;
    cpc.set_interrupts(Interrupts::Everywhere).run_to_exit()?;
    assert!(cpc.output_text().parse::<u16>().unwrap() > 200);
    Ok(())
}

#[test]
fn a_second_handler_takes_over_at_once() -> Result<()> {
    let mut cpc = boot(Case::SwitchHandler)?;
    cpc.run_to_exit()?;
    assert_eq!(cpc.output_text(), "aaaabbbbbbbbb3");
    Ok(())
}

#[test]
fn a_call_that_is_not_made_costs_the_handler_nothing() -> Result<()> {
    let mut cpc = Cpc::boot(&crate::build("rare_call"), Model::Cpc464)?;
    cpc.run_to_exit()?;
    let [alone, _, idle, _, calling] = gaps(&cpc)[..] else {
        panic!("{:?}", cpc.marks())
    };
    let each = |nops: u64| (nops - alone) * BAND_NOPS / nops;
    assert!(each(idle) <= 120, "{}", each(idle));
    assert!(each(calling) <= each(idle) + 2, "{}", each(calling));
    let on_the_host = (0..200).fold(2.0f32, |x, _| x + 7.0 + 0.1);
    assert_eq!(cpc.output_text(), on_the_host.to_bits().to_string());
    Ok(())
}

#[test]
fn the_shadow_registers_are_saved_around_global_assembly() -> Result<()> {
    let mut cpc = Cpc::boot(&crate::build("shadows"), Model::Cpc464)?;
    cpc.run_to_exit()?;
    assert_eq!(cpc.output_text(), "123456 ".repeat(4));
    Ok(())
}

#[test]
fn a_long_fill_can_be_interrupted() -> Result<()> {
    let mut cpc = Cpc::boot(&crate::build("fills"), Model::Cpc464)?;
    cpc.set_picture(false).run_to_exit()?;
    assert_eq!(cpc.output_text(), "0000");
    Ok(())
}

#[test]
fn a_cycle_goes_on_in_step_as_the_count_of_frames_wraps() -> Result<()> {
    let config = Config::new(Model::Cpc464).strict(false);
    let mut cpc = Cpc::boot(&CASES, config.frame_limit(70_000))?;
    cpc.write("CASE", Case::Cycles as u8)?;
    cpc.set_picture(false).run_to_exit()?;
    let places = (65_533..65_539).flat_map(|frame| [4, 15, 1000].map(|length| frame % length));
    let expected = String::from_iter(places.map(|it: u32| format!("{it} ")));
    assert_eq!(cpc.output_text(), expected);
    Ok(())
}
