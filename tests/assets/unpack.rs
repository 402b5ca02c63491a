//! The ZX0 kernel and its Rust twin, against streams from the `zx0` crate's compressor.

use fastrand::Rng;
use rustrad::assets::Packed;
use rustrad_assets::{Bitmap, Mode};
use rustrad_harness::{Cpc, Interrupts, Model, Registers, Result};

const KERNEL: &str = concat!("unpack:\n", include_str!("../../asm/unpack.asm"), "ret\n");
const STREAM: u16 = 0x0200;
const OUTPUT: u16 = 0x3001;

/// CPCtelera's ZX7 routine takes 460,741.
const TARGET_NOPS_FOR_16K: u64 = 360_000;

fn pack(bytes: &[u8]) -> Vec<u8> {
    let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("zx0");
    rustrad_assets::Packed::of_bytes("test", bytes, Some(&cache))
        .unwrap()
        .stream
}

/// Checks that the kernel writes these bytes and no others, and gives its time.
fn run_kernel(stream: &[u8], expected: &[u8], interrupts: Interrupts) -> Result<u64> {
    let mut cpc = Cpc::from_asm(KERNEL, 0x0040, Model::Cpc464)?;
    cpc.write_bytes(STREAM, stream)?;
    cpc.set_interrupts(interrupts).watch_writes(..0xBF00);
    let returned = cpc.call(
        "unpack",
        Registers {
            hl: STREAM,
            de: OUTPUT,
            bc: 0xA55A,
            ..Default::default()
        },
    )?;
    let writes: Vec<(u16, u8)> = cpc
        .take_writes()
        .iter()
        .map(|write| (write.address, write.value))
        .collect();
    assert!(
        writes
            .into_iter()
            .eq((OUTPUT..).zip(expected.iter().copied())),
        "stream {stream:02X?}"
    );
    Ok(returned.nops)
}

fn check<const N: usize>(bytes: &[u8], interrupts: Interrupts) -> Result<u64> {
    let stream = pack(bytes).leak();
    let mut unpacked = [0x55; N];
    Packed::<N>::new(stream).unpack(&mut unpacked);
    assert!(unpacked == bytes);
    run_kernel(stream, bytes, interrupts)
}

/// Noise, runs and copies of every length and distance.
fn mixture(random: &mut Rng, size: usize) -> Vec<u8> {
    let mut bytes = vec![random.u8(..)];
    while bytes.len() < size {
        let longest = 2 << random.usize(..9);
        let (length, distance) = (1 + random.usize(..longest), 1 + random.usize(..bytes.len()));
        let is_copy = random.usize(..3) != 0;
        for _ in 0..length {
            bytes.push(if is_copy {
                bytes[bytes.len() - distance]
            } else {
                random.u8(..)
            });
        }
    }
    bytes[..size].to_vec()
}

#[test]
fn random_data_comes_back_whenever_an_interrupt_falls() -> Result<()> {
    let mut random = Rng::with_seed(7);
    check::<1>(&[42], Interrupts::Everywhere)?;
    for _ in 0..30 {
        check::<40>(&mixture(&mut random, 40), Interrupts::Everywhere)?;
        check::<900>(&mixture(&mut random, 900), Interrupts::Hardware)?;
    }
    Ok(())
}

#[test]
fn the_longest_run_and_the_farthest_copy_come_back() -> Result<()> {
    let (stream, expected) = far_copy();
    let mut unpacked = [0; 32_642];
    Packed::new(stream.clone().leak()).unpack(&mut unpacked);
    assert!(unpacked[..] == expected);
    run_kernel(&stream, &expected, Interrupts::Never).map(drop)
}

/// Two literals, a run of 32,638, and a copy of the two from 32,640 back, written bit by bit.
fn far_copy() -> (Vec<u8>, Vec<u8>) {
    let gamma = |number: u32, inverted: bool| -> String {
        let digits = format!("{number:b}");
        let pair = |digit| {
            if (digit == '1') != inverted {
                "01"
            } else {
                "00"
            }
        };
        digits[1..].chars().map(pair).chain(["1"]).collect()
    };
    let parts: [(String, &[u8]); 4] = [
        (gamma(2, false), &[7, 9]),
        (format!("0{}", gamma(32_638, false)), &[]),
        (format!("1{}", gamma(255, true)), &[1]),
        (format!("1{}", gamma(256, true)), &[]),
    ];
    let (mut stream, mut bits, mut bit_byte) = (Vec::new(), 0, 0);
    for (code, bytes) in parts {
        for bit in code.bytes() {
            if bits % 8 == 0 {
                bit_byte = stream.len();
                stream.push(0);
            }
            stream[bit_byte] |= (bit - b'0') << (7 - bits % 8);
            bits += 1;
        }
        stream.extend(bytes);
    }
    (stream, [&[7][..], &[9; 32_639], &[7, 9]].concat())
}

#[test]
fn a_screen_of_tiles_unpacks_within_the_target() -> Result<()> {
    // The formula by which the baseline's screen was made.
    let mut state = 1;
    let mut below = |limit: usize| {
        state = (75 * state + 74) % 65537;
        state % limit
    };
    let tiles: Vec<_> = (0..16)
        .map(|_| Bitmap::from_fn(8, 8, |_, _| Some(below(4) as u8)).bytes(Mode::Zero))
        .collect();
    let mut screen = [0; 0x4000];
    for cell in 0..500 {
        for (line, bytes) in tiles[below(16)].iter().enumerate() {
            screen[line * 0x800 + cell * 4..][..4].copy_from_slice(bytes);
        }
    }
    let crc = !screen.iter().fold(u32::MAX, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte), |crc, _| {
            crc >> 1 ^ 0xEDB8_8320 & (crc & 1).wrapping_neg()
        })
    });
    assert_eq!(
        crc, 0x28D3_4596,
        "this is not the screen that the baseline was measured on"
    );
    let nops = check::<0x4000>(&screen, Interrupts::Never)?;
    println!("{nops} NOPs from {} bytes", pack(&screen).len());
    assert!(nops <= TARGET_NOPS_FOR_16K, "{nops}");
    Ok(())
}

#[test]
fn a_damaged_stream_is_refused_or_does_the_same_on_the_cpc_as_on_the_host() -> Result<()> {
    let sound = pack(&mixture(&mut Rng::with_seed(3), 60));
    let mut refused = 0;
    for bit in 0..sound.len() * 8 {
        let stream = sound.clone().leak();
        stream[bit / 8] ^= 1 << (bit % 8);
        let stream = &*stream;
        let Ok(packed) = std::panic::catch_unwind(|| Packed::<60>::new(stream)) else {
            refused += 1;
            continue;
        };
        let mut unpacked = [0; 60];
        packed.unpack(&mut unpacked);
        run_kernel(stream, &unpacked, Interrupts::Never)?;
    }
    assert!(refused > 0);
    Ok(())
}
