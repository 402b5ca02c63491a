//! Shifts and rotations by a constant. Whole bytes move for free; the rest goes the shorter way.

use rustrad_z80::isa::{Alu, Shift};

use super::builder::Builder;
use crate::bytes::{Val, Word};

impl Builder {
    /// The upper half of `high:low` shifted left by at most the width of either.
    pub fn funnel(&mut self, high: &[Val], low: &[Val], bits: usize) -> Vec<Val> {
        let both = [low, high].concat();
        let end = both.len() - bits / 8;
        let start = end - high.len();
        match (bits % 8) as u8 {
            0 => both[start..end].to_vec(),
            bits => self.shift_window(&both[start - 1..end], bits),
        }
    }

    /// Shifts `window` left by 1 to 7 bits and drops its lowest byte.
    fn shift_window(&mut self, window: &[Val], bits: u8) -> Vec<Val> {
        let width = window.len() - 1;
        match *window {
            [Val::ZERO, Val::ZERO, ..] => {
                let rest = if width > 1 {
                    self.shift_window(&window[1..], bits)
                } else {
                    Vec::new()
                };
                return [vec![Val::ZERO], rest].concat();
            }
            [.., _, below, top]
                if below == top && (top == Val::ZERO || self.is_sign_of(top, top)) =>
            {
                return [self.shift_window(&window[..width], bits), vec![top]].concat();
            }
            // The carry of a sum of two bytes comes back in with the first halving.
            [low, high, Val::ZERO] if self.byte_sums.contains_key(&Word::new(low, high)) => {
                let (a, b) = self.byte_sums[&Word::new(low, high)];
                let sum = self.chained(Alu::Add, a, b, true);
                let half = self.chained_shift(Shift::Rr, sum);
                return self.funnel(&[Val::ZERO; 2], &[half, Val::ZERO], usize::from(bits) + 9);
            }
            [low, high] => {
                if let Some(byte) = self.shift_byte(high, low, bits) {
                    return vec![byte];
                }
            }
            [Val::ZERO, byte, Val::ZERO] if bits >= 3 || self.possible(byte) >> (8 - bits) == 0 => {
                return self.spread_byte(byte, bits);
            }
            _ => {}
        }
        let top = window[width];
        let filled = top == Val::ZERO || self.is_sign_of(top, window[width - 1]);
        // In half NOPs: a pair doubles in 3 NOPs, and a byte halves in 2.
        let leftward = usize::from(bits) * 3 * (width + usize::from(window[0] != Val::ZERO));
        let rightward = usize::from(8 - bits) * 4 * (width + usize::from(!filled));
        let mut bytes = window.to_vec();
        if leftward < rightward {
            for _ in 0..bits {
                bytes = self.double(&bytes);
            }
            return bytes[1..].to_vec();
        }
        let first = if filled && top != Val::ZERO {
            Shift::Sra
        } else {
            Shift::Srl
        };
        bytes.truncate(width + usize::from(!filled));
        for _ in bits..8 {
            let mut kind = first;
            for byte in bytes.iter_mut().rev() {
                *byte = self.chained_shift(kind, *byte);
                kind = Shift::Rr;
            }
        }
        bytes[..width].to_vec()
    }

    /// Doubles a number. Its lowest byte goes alone if that leaves the rest in their pairs.
    fn double(&mut self, bytes: &[Val]) -> Vec<Val> {
        let doubled_low = bytes.len() % 2 == 1 && bytes[0] != Val::ZERO;
        if !doubled_low || bytes[bytes.len() - 1] == Val::ZERO || bytes[0] != bytes[bytes.len() - 1]
        {
            return self.sum(false, bytes, bytes);
        }
        let low = self.chained(Alu::Add, bytes[0], bytes[0], true);
        [
            vec![low],
            self.sum_chain(Alu::Adc, &bytes[1..], &bytes[1..]),
        ]
        .concat()
    }

    /// The cases of one byte that need no carry chain.
    fn shift_byte(&mut self, high: Val, low: Val, bits: u8) -> Option<Val> {
        if high == low {
            Some(self.rotate(high, bits))
        } else if low == Val::ZERO && bits <= 5 {
            Some((0..bits).fold(high, |byte, _| self.alu(Alu::Add, byte, byte)))
        } else if low == Val::ZERO {
            let rotated = self.rotate(high, bits);
            Some(self.alu(Alu::And, rotated, Val::number(255 << bits)))
        } else if high == Val::ZERO && bits >= 6 {
            Some(self.shift(Shift::Srl, low, 8 - bits))
        } else if high == Val::ZERO {
            let rotated = self.rotate(low, bits);
            Some(self.alu(Alu::And, rotated, Val::number(!(255 << bits))))
        } else if self.is_sign_of(high, low) {
            Some(if bits == 1 {
                high
            } else {
                self.shift(Shift::Sra, low, 8 - bits)
            })
        } else {
            None
        }
    }

    /// One byte shifted into two: a rotation holds both parts.
    fn spread_byte(&mut self, byte: Val, bits: u8) -> Vec<Val> {
        if self.possible(byte) >> (8 - bits) == 0 && bits <= 4 {
            return [self.shift_window(&[Val::ZERO, byte], bits), vec![Val::ZERO]].concat();
        }
        let rotated = self.rotate(byte, bits);
        let high = self.alu(Alu::And, rotated, Val::number(!(255 << bits)));
        vec![self.alu(Alu::And, rotated, Val::number(255 << bits)), high]
    }

    fn rotate(&mut self, byte: Val, bits: u8) -> Val {
        if bits <= 4 {
            self.shift(Shift::Rlc, byte, bits)
        } else {
            self.shift(Shift::Rrc, byte, 8 - bits)
        }
    }
}
