//! Reading and writing the program's memory, by address or by symbol.

use std::ops::{Bound, RangeBounds};

use super::Cpc;
use crate::{Error, Result, Write};

/// A place in the program: a `u16` address, or a symbol such as `"SCORE"` or `"game::SCORE"`.
pub trait Place {
    /// Its address, and its size if that is known.
    #[doc(hidden)]
    fn locate(&self, cpc: &Cpc) -> Result<(u16, Option<usize>)>;
}

impl Place for u16 {
    fn locate(&self, _: &Cpc) -> Result<(u16, Option<usize>)> {
        Ok((*self, None))
    }
}

impl Place for str {
    fn locate(&self, cpc: &Cpc) -> Result<(u16, Option<usize>)> {
        cpc.symbols.require(self)
    }
}

impl Place for String {
    fn locate(&self, cpc: &Cpc) -> Result<(u16, Option<usize>)> {
        self.as_str().locate(cpc)
    }
}

impl<P: Place + ?Sized> Place for &P {
    fn locate(&self, cpc: &Cpc) -> Result<(u16, Option<usize>)> {
        (**self).locate(cpc)
    }
}

/// A type that [`Cpc::read`] and [`Cpc::write`] can carry: numbers, `bool`, and arrays of them.
/// The CPC's `usize` and pointers are `u16`.
pub trait Value: Sized {
    /// Its size on the CPC.
    const SIZE: usize;

    /// Makes one from exactly [`SIZE`](Self::SIZE) bytes.
    fn from_bytes(bytes: &[u8]) -> Self;

    /// Gives its [`SIZE`](Self::SIZE) bytes.
    fn to_bytes(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Value for $number {
            const SIZE: usize = size_of::<Self>();

            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|n| bytes[n]))
            }

            fn to_bytes(&self) -> Vec<u8> {
                self.to_le_bytes().to_vec()
            }
        }
    )*};
}

numbers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 f32 f64);

impl Value for bool {
    const SIZE: usize = 1;

    fn from_bytes(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn to_bytes(&self) -> Vec<u8> {
        vec![u8::from(*self)]
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const SIZE: usize = N * T::SIZE;

    fn from_bytes(bytes: &[u8]) -> Self {
        std::array::from_fn(|n| T::from_bytes(&bytes[n * T::SIZE..][..T::SIZE]))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.iter().flat_map(T::to_bytes).collect()
    }
}

impl Cpc {
    /// The address of a symbol: its whole path, or an ending that no other has.
    pub fn address_of(&self, symbol: &str) -> Result<u16> {
        Ok(symbol.locate(self)?.0)
    }

    /// Reads a value. It is an error if the symbol is smaller than the type.
    pub fn read<T: Value>(&self, place: impl Place) -> Result<T> {
        Ok(T::from_bytes(&self.read_bytes(place, T::SIZE)?))
    }

    /// Writes a value. It is an error if the symbol is smaller than the type.
    pub fn write<T: Value>(&mut self, place: impl Place, value: T) -> Result<()> {
        self.write_bytes(place, &value.to_bytes())
    }

    /// Reads bytes as the CPU would now, through the banks and ROMs that are switched in.
    pub fn read_bytes(&self, place: impl Place, length: usize) -> Result<Vec<u8>> {
        Ok(self
            .addresses(place, length)?
            .map(|address| self.peek(address))
            .collect())
    }

    /// Writes bytes as the CPU would now, but with no check on what they overwrite.
    pub fn write_bytes(&mut self, place: impl Place, bytes: &[u8]) -> Result<()> {
        for (address, byte) in self.addresses(place, bytes.len())?.zip(bytes) {
            self.board.store(address, *byte);
        }
        self.hang.restart();
        Ok(())
    }

    /// Reads one byte as the CPU would now.
    pub fn peek(&self, address: u16) -> u8 {
        self.board.memory.peek(address)
    }

    /// All of RAM, whatever is switched in: the first 64 KB, then a 6128's second.
    pub fn ram(&self) -> &[u8] {
        self.board.memory.ram()
    }

    /// Records the program's writes to `addresses`, beside any watched already.
    pub fn watch_writes(&mut self, addresses: impl RangeBounds<u16>) -> &mut Self {
        let first = match addresses.start_bound() {
            Bound::Included(first) => Some(*first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let last = match addresses.end_bound() {
            Bound::Included(last) => Some(*last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(u16::MAX),
        };
        self.watches
            .ranges
            .extend(first.zip(last).map(|(first, last)| first..=last));
        self
    }

    /// The watched writes since the last time, in order.
    pub fn take_writes(&mut self) -> Vec<Write> {
        std::mem::take(&mut self.watches.writes)
    }

    fn addresses<P: Place>(
        &self,
        place: P,
        length: usize,
    ) -> Result<impl Iterator<Item = u16> + use<P>> {
        let (start, size) = place.locate(self)?;
        let room = 0x1_0000 - usize::from(start);
        if length > size.unwrap_or(room).min(room) {
            let (name, room) = (self.symbols.describe(start), size.unwrap_or(room));
            return Err(Error::Invalid(format!(
                "{length} bytes do not fit in the {room} at {name}"
            )));
        }
        Ok((start..=u16::MAX).take(length))
    }
}
