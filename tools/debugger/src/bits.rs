//! A set of addresses, or of places in RAM.

#[derive(Clone, Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    /// An empty set with room for the numbers below `end`.
    pub fn new(end: usize) -> Self {
        Self(vec![0; end.div_ceil(64)])
    }

    pub fn of_addresses(addresses: impl IntoIterator<Item = u16>) -> Self {
        let mut bits = Self::new(1 << 16);
        addresses.into_iter().for_each(|it| bits.add(it.into()));
        bits
    }

    #[inline]
    pub fn add(&mut self, number: u32) {
        if let Some(word) = self.0.get_mut(number as usize / 64) {
            *word |= 1 << (number % 64);
        }
    }

    #[inline]
    pub fn has(&self, number: u32) -> bool {
        let word = self.0.get(number as usize / 64);
        word.is_some_and(|word| word >> (number % 64) & 1 != 0)
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }
}
