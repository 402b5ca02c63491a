//! Crates from crates.io that hold and encode data.

#![no_std]
#![no_main]

use core::hash::Hasher;
use core::hint::black_box;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use compiler_tests::show;

bitflags::bitflags! {
    #[derive(Clone, Copy, Hash)]
    struct Powers: u16 {
        const SHIELD = 1;
        const LASER = 1 << 4;
        const SPEED = 1 << 9;
    }
}

#[inline(never)]
fn containers(bytes: &[u8]) {
    let mut list: arrayvec::ArrayVec<u8, 12> = bytes.iter().copied().take(11).collect();
    show!(
        list.try_insert(3, 1).is_ok(),
        list.try_push(2).is_ok(),
        list.swap_remove(0),
        list
    );
    let mut counts = heapless::LinearMap::<u8, u8, 32>::new();
    let mut recent = heapless::Deque::<u8, 4>::new();
    for &byte in bytes {
        let count = counts.get(&byte).map_or(1, |count| count + 1);
        if counts.insert(byte, count).is_ok() && recent.push_back(byte).is_err() {
            recent.pop_front();
        }
    }
    show!(
        counts.len(),
        counts.remove(&b'o'),
        recent.front(),
        recent.back()
    );
    let powers = Powers::from_bits_truncate(black_box(0xFF11)) - Powers::LASER;
    show!(powers, Powers::from_name(black_box("SPEED")));
    powers.iter_names().for_each(|(name, _)| show!(name));
}

#[inline(never)]
fn encodings(bytes: &[u8]) -> Option<()> {
    let (mut encoded, mut decoded) = ([0; 80], [0; 80]);
    let length = STANDARD.encode_slice(bytes, &mut encoded).ok()?;
    show!(
        encoded[..length],
        STANDARD.decode_slice(&encoded[..length], &mut decoded).ok(),
        decoded[..9]
    );
    let length = cobs::encode(bytes, &mut encoded);
    show!(
        encoded[..length],
        cobs::decode_in_place(&mut encoded[..length]).ok(),
        encoded[..9]
    );
    show!(itoa::Buffer::new().format(black_box(-2_000_000_001i32)));
    Some(())
}

#[inline(never)]
fn hashes(bytes: &[u8]) {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut sip = siphasher::sip::SipHasher13::new_with_keys(1, 2);
    sip.write(bytes);
    let mut random = oorandom::Rand32::new(sip.finish());
    show!(
        CRC.checksum(bytes),
        random.rand_u32(),
        random.rand_range(10..1000)
    );
}

#[rustrad::entry]
fn main() -> ! {
    let bytes = black_box(&b"Pack\0my box with five dozen\0\0liquor jugs"[..]);
    containers(bytes);
    hashes(bytes);
    rustrad::debug::exit(encodings(bytes).is_none().into())
}
