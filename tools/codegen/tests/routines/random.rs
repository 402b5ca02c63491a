//! Seeded values that favour the edges.

use fastrand::Rng;

pub trait Values {
    fn noise(&mut self, length: usize) -> Vec<u8>;
    /// A little-endian value, often short or negative, and with many bytes at their limits.
    fn value(&mut self, length: usize) -> Vec<u8>;

    fn word(&mut self) -> u16 {
        u16::from_le_bytes(self.value(2).try_into().unwrap())
    }

    fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.value(4).try_into().unwrap())
    }
}

impl Values for Rng {
    fn noise(&mut self, length: usize) -> Vec<u8> {
        (0..length).map(|_| self.u8(..)).collect()
    }

    fn value(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = self.noise(length);
        if self.usize(..2) == 0 {
            for byte in &mut bytes {
                *byte = [0, 1, 0x7F, 0x80, 0xFE, 0xFF, 0xFF, *byte][self.usize(..8)];
            }
        }
        let (used, fill) = (self.usize(..length) + 1, [0, 0, 0, 0xFF][self.usize(..4)]);
        bytes[used..].fill(fill);
        bytes
    }
}
