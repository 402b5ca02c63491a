//! Seeded values that favour the edges.

/// A xorshift generator.
pub struct Random(u64);

impl Random {
    pub fn new() -> Self {
        Self(0x9E37_79B9_7F4A_7C15)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() >> 16) as usize % limit
    }

    pub fn noise(&mut self, length: usize) -> Vec<u8> {
        (0..length).map(|_| (self.bits() >> 24) as u8).collect()
    }

    /// A little-endian value, often short or negative, and with many bytes at their limits.
    pub fn value(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = self.noise(length);
        if self.below(2) == 0 {
            for byte in &mut bytes {
                *byte = [0, 1, 0x7F, 0x80, 0xFE, 0xFF, 0xFF, *byte][self.below(8)];
            }
        }
        let (used, fill) = (self.below(length) + 1, [0, 0, 0, 0xFF][self.below(4)]);
        bytes[used..].fill(fill);
        bytes
    }

    pub fn word(&mut self) -> u16 {
        u16::from_le_bytes(self.value(2).try_into().unwrap())
    }

    pub fn long(&mut self) -> u32 {
        u32::from_le_bytes(self.value(4).try_into().unwrap())
    }
}
