//! Random numbers.

/// A 16-bit xorshift generator. One seed always gives the same numbers, so replays stay in step;
/// they repeat after 65,535.
#[derive(Clone, Debug)]
pub struct Random(u16);

impl Random {
    /// A generator. Seed 0, on which xorshift would stick, stands for 1.
    pub const fn new(seed: u16) -> Self {
        Self(if seed == 0 { 1 } else { seed })
    }

    /// Any value but 0.
    pub const fn word(&mut self) -> u16 {
        // Shifts of 7, 9 and 8, a byte at a time: each is then one rotation or none.
        let [mut low, mut high] = self.0.to_le_bytes();
        high ^= high << 7 | low >> 1;
        low ^= low << 7 ^ high >> 1;
        high ^= low;
        self.0 = u16::from_le_bytes([low, high]);
        self.0
    }

    /// Any byte.
    pub const fn byte(&mut self) -> u8 {
        self.word() as u8
    }

    /// A value from 0 to `limit - 1`, or 0 if `limit` is 0. Each is as likely as the next, to within 1 part in 256.
    pub const fn below(&mut self, limit: u8) -> u8 {
        // The word's bytes, swapped, are a fraction of the limit.
        let [first, second] = self.word().to_le_bytes();
        let rest = (second as u16 * limit as u16) >> 8;
        ((first as u16 * limit as u16 + rest) >> 8) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_xorshift_7_9_8_and_has_the_full_period() {
        let (mut random, mut plain) = (Random::new(0), 1u16);
        for count in 1..=u16::MAX {
            plain ^= plain << 7;
            plain ^= plain >> 9;
            plain ^= plain << 8;
            assert_eq!(random.word(), plain);
            assert_eq!(plain == 1, count == u16::MAX);
        }
    }

    #[test]
    fn values_below_a_limit_are_even() {
        for limit in 1..=u8::MAX {
            let (mut random, mut counts) = (Random::new(7), [0u32; 256]);
            for _ in 0..u16::MAX {
                counts[usize::from(random.below(limit))] += 1;
            }
            let (counts, share) = (&counts[..limit.into()], 65_535 / u32::from(limit));
            assert!(
                counts
                    .iter()
                    .all(|count| (share..=share + 1).contains(count)),
                "{limit}: {counts:?}"
            );
        }
    }
}
