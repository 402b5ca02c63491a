//! Unpacking ZX0, version 2, as `asm/unzx0.asm` does.

pub(super) const DECODER: &str = include_str!("../../asm/unzx0.asm");

/// `None` unless the stream is whole and gives exactly `length` bytes. It leaves what follows.
pub(super) fn decompress(stream: &mut &[u8], length: usize) -> Option<Vec<u8>> {
    decompress_version(2, stream, length)
}

/// Version 1 differs only in that the digits of an offset are not inverted.
pub(super) fn decompress_version(
    version: u8,
    stream: &mut &[u8],
    length: usize,
) -> Option<Vec<u8>> {
    let mut input = Bits {
        bytes: stream,
        buffer: 0,
        left: 0,
    };
    let mut output = Vec::with_capacity(length);
    let copy = |output: &mut Vec<u8>, offset: usize, count: usize| {
        let start = output.len().checked_sub(offset)?;
        (output.len() + count <= length)
            .then(|| (start..start + count).for_each(|from| output.push(output[from])))
    };
    let mut offset = 1;
    loop {
        let count = input.number()?;
        output.extend(input.bytes.split_off(..count)?);
        let mut is_new_offset = input.bit()?;
        if !is_new_offset {
            copy(&mut output, offset, input.number()?)?;
            is_new_offset = input.bit()?;
        }
        while is_new_offset {
            let is_complete = input.bit()?;
            let high = input.number_after(is_complete, version == 2)?;
            if high == 256 {
                *stream = input.bytes;
                return (output.len() == length).then_some(output);
            }
            let low = input.byte()?;
            offset = high * 128 - usize::from(low >> 1);
            copy(
                &mut output,
                offset,
                input.number_after(low & 1 == 1, false)? + 1,
            )?;
            is_new_offset = input.bit()?;
        }
    }
}

struct Bits<'a> {
    bytes: &'a [u8],
    buffer: u8,
    left: u8,
}

impl Bits<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    fn bit(&mut self) -> Option<bool> {
        if self.left == 0 {
            (self.buffer, self.left) = (self.byte()?, 8);
        }
        self.left -= 1;
        Some(self.buffer >> self.left & 1 == 1)
    }

    fn number(&mut self) -> Option<usize> {
        let is_complete = self.bit()?;
        self.number_after(is_complete, false)
    }

    /// An Elias gamma code with its stop bits between the digits; the first has been read.
    fn number_after(&mut self, mut is_complete: bool, is_inverted: bool) -> Option<usize> {
        let mut value = 1u16;
        while !is_complete {
            value = value.checked_mul(2)? | u16::from(self.bit()? != is_inverted);
            is_complete = self.bit()?;
        }
        Some(value.into())
    }
}
