//! Each feature, run on the Z80.

use std::convert::Infallible;
use std::sync::LazyLock;

use ecosystem_tests::{case, chance, scene};
use embedded_graphics::prelude::{DrawTarget, OriginDimensions, Pixel, Size};
use rand::RngCore;
use rustrad::ecosystem::Pen;
use rustrad::engine::Random;
use rustrad_harness::{Cpc, Interrupts, Model, Program, Result, Script, build_package};

static PROGRAM: LazyLock<Program> = LazyLock::new(|| build_package(".").unwrap());

fn boot(case: u8, amount: u32) -> Result<Cpc> {
    let mut cpc = Cpc::boot(&PROGRAM, Model::Cpc464)?;
    cpc.write("CASE", case)?;
    cpc.write("AMOUNT", amount)?;
    Ok(cpc)
}

fn run(case: u8, amount: u32) -> Result<Cpc> {
    let mut cpc = boot(case, amount)?;
    assert_eq!(cpc.watch_ports().run_to_exit()?, 0);
    Ok(cpc)
}

#[test]
fn a_delay_is_never_short_and_not_much_too_long() -> Result<()> {
    const MARK_NOPS: u64 = rustrad::debug::MARK_NOPS as u64;
    let waited =
        |case, amount| Result::<u64>::Ok(run(case, amount)?.time_between(1, 2)? - MARK_NOPS);
    let overhead = waited(case::DELAY_US, 0)?;
    assert!((3..80).contains(&overhead), "{overhead}");
    for us in [3, 4, 255, 256, 257, 1000, 65_535, 65_536, 0x100_0004] {
        assert_eq!(waited(case::DELAY_US, us)?, u64::from(us & !3) + overhead);
    }
    for ns in [0, 1, 999, 32_767, 1_000_000, 50_000_000] {
        let (nops, us) = (waited(case::DELAY_NS, ns)?, u64::from(ns.div_ceil(1000)));
        assert!(
            (us..us + us / 100 + 300).contains(&nops),
            "{ns} ns took {nops} NOPs"
        );
    }
    for ms in [0, 1, 20] {
        let (nops, us) = (waited(case::DELAY_MS, ms)?, u64::from(ms) * 1000);
        assert!((us..us + 800).contains(&nops), "{ms} ms took {nops} NOPs");
    }
    Ok(())
}

#[test]
fn a_stepper_motors_driver_works_the_printer_port() -> Result<()> {
    let mut writes = run(case::STEPPER, 0)?.take_port_writes();
    writes.retain(|write| write.port >> 8 == 0xEF);
    let (steps, strobes) = writes.split_at(8 * 4);
    let settled: Vec<_> = steps.chunks(4).map(|step| step[3]).collect();
    assert_eq!(
        settled.iter().map(|write| write.value).collect::<Vec<_>>(),
        [0x40, 0x44, 0x04, 0x06, 0x02, 0x03, 0x01, 0x41]
    );
    assert!(
        settled
            .windows(2)
            .all(|pair| (2000..3500).contains(&(pair[1].nops - pair[0].nops)))
    );
    // The strobe's pin goes low, then high again.
    assert_eq!(
        strobes.iter().map(|write| write.value).collect::<Vec<_>>(),
        [0xC1, 0x41]
    );
    Ok(())
}

#[test]
fn two_keys_turn_a_rotary_encoder() -> Result<()> {
    let script = Script::parse("3 +joy-fire\n4 +z\n5 -joy-fire\n6 -z\n7 +z\n8 +joy-fire\n9 +x")?;
    let mut cpc = boot(case::ENCODER, 0)?;
    cpc.play(&script).run_frames(11)?;
    assert_eq!(cpc.output_text(), ">>>><<");
    Ok(())
}

#[test]
fn a_channel_loses_nothing_wherever_the_interrupt_falls() -> Result<()> {
    for interrupts in [Interrupts::Hardware, Interrupts::Everywhere] {
        let mut cpc = boot(case::CHANNEL, 0)?;
        cpc.run_until_mark(1)?;
        cpc.set_interrupts(interrupts).run_until_mark(2)?;
        assert_eq!(cpc.output(), Vec::from_iter(0..100));
        assert!(
            !cpc.interrupts_enabled(),
            "a critical section inside `free` turned interrupts on"
        );
    }
    Ok(())
}

/// Mode 1's pixels in plain memory.
struct Plain(Vec<[u8; 320]>);

impl OriginDimensions for Plain {
    fn size(&self) -> Size {
        Size::new(320, 200)
    }
}

impl DrawTarget for Plain {
    type Color = Pen;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Pen>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, pen) in pixels {
            if (0..320).contains(&point.x) && (0..200).contains(&point.y) {
                self.0[point.y as usize][point.x as usize] = pen.0;
            }
        }
        Ok(())
    }
}

#[test]
fn embedded_graphics_draws_what_it_does_on_the_host() -> Result<()> {
    let mut plain = Plain(vec![[0; 320]; 200]);
    let Ok(()) = scene(&mut plain);
    let cpc = run(case::GRAPHICS, 0)?;
    let (screen, palette) = (cpc.screen().standard_area(), cpc.palette());
    for (y, row) in plain.0.iter().enumerate() {
        for (x, pen) in row.iter().enumerate() {
            assert_eq!(
                screen.colour(2 * x, y),
                palette[usize::from(*pen)],
                "at ({x}, {y})"
            );
        }
    }
    assert!((0..4).all(|pen| plain.0.as_flattened().contains(&pen)
        && !palette[..pen.into()].contains(&palette[usize::from(pen)])));
    Ok(())
}

#[test]
fn ufmt_writes_to_the_output_and_to_a_string() -> Result<()> {
    assert_eq!(
        run(case::TEXT, 4_000_000_000)?.output_text(),
        "score 4000000000 Ship { x: -3, shield: Some(2) }\n"
    );
    Ok(())
}

#[test]
fn rand_gives_what_it_does_on_the_host() -> Result<()> {
    assert_eq!(run(case::RANDOM, 0)?.output(), chance());

    let (mut words, mut wide) = (Random::new(0x1234), Random::new(0x1234));
    let expected: Vec<_> = (0..6).flat_map(|_| words.word().to_le_bytes()).collect();
    assert_eq!(wide.next_u64().to_le_bytes(), expected[..8]);
    let mut odd = [0; 3];
    wide.fill_bytes(&mut odd);
    assert_eq!(odd, expected[8..11]);
    Ok(())
}
