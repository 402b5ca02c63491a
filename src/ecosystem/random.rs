//! `rand_core` 0.10 and 0.6. The older is for `rand` 0.8, the last that builds with 16-bit pointers.

use core::convert::Infallible;

use rand_core::{Rng, SeedableRng, TryRng};

use crate::engine::Random;

/// Wider numbers are runs of [`Random::word`], low word first. There are still only 65,535 of
/// them, which suits a game and nothing that needs secrets or statistics.
impl TryRng for Random {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from(self.word()) | u32::from(self.word()) << 16)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from(self.try_next_u32()?) | u64::from(self.try_next_u32()?) << 32)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for pair in bytes.chunks_mut(2) {
            pair.iter_mut()
                .zip(self.word().to_le_bytes())
                .for_each(|(byte, value)| *byte = value);
        }
        Ok(())
    }
}

/// The seed is that of [`Random::new`], low byte first.
impl SeedableRng for Random {
    type Seed = [u8; 2];

    fn from_seed(seed: [u8; 2]) -> Self {
        Self::new(u16::from_le_bytes(seed))
    }
}

impl rand_core_06::RngCore for Random {
    fn next_u32(&mut self) -> u32 {
        Rng::next_u32(self)
    }

    fn next_u64(&mut self) -> u64 {
        Rng::next_u64(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        Rng::fill_bytes(self, bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        Rng::fill_bytes(self, bytes);
        Ok(())
    }
}
