//! Saving code for a narrow sprite that is much of it clear. It saves only the bytes that it changes, and
//! is followed by code of its own that puts them back, which is the routine of its record. Last comes
//! its shape, by which `saving/lasting.asm` can do the same once that code has gone.

use super::cache::Cache;
use super::*;

/// Each line has two calls, of the 255 that code may have.
const MOST_LINES: usize = 120;

/// The bytes of a record with a shape that are neither saved nor bits of the shape.
const BESIDE_SHAPE: usize = 12;

const CP_IXL: [u8; 2] = [0xDD, 0xBD];
const CP: u8 = 0xB8;
const LD_C_N: u8 = 0x0E;
const LD_AT_HL_D: u8 = LD_AT_HL + 2;
const POP_DE: u8 = 0xD1;
const POP_HL: u8 = 0xE1;
const PUSH_HL: u8 = 0xE5;
const SUB_C: u8 = 0x91;

/// The line and column of each byte that a sprite changes, in the order that they are drawn.
pub struct Visits {
    places: [(u8, u8); saving::NARROW * MOST_LINES],
    count: usize,
}

impl Visits {
    /// `None` unless such code spares an eighth of the time, which is worth its bytes.
    pub const fn of(plan: &Plan) -> Option<Self> {
        let (width, height) = (plan.width(), plan.height());
        if !plan.is_compiled() || !plan.saves || width > saving::NARROW || height > MOST_LINES {
            return None;
        }
        let (mut places, mut count) = ([(0, 0); _], 0);
        let (mut at, mut steps, mut index) = (0_usize, 0, 0);
        let mut is_backwards = false;
        while index < width * height {
            let (y, nth) = (index / width, index % width);
            if nth == 0 {
                is_backwards = 2 * at >= width;
            }
            let column = if is_backwards { width - 1 - nth } else { nth };
            if plan.byte(column, y).mask != 0xFF {
                places[count] = (y as u8, column as u8);
                (count, steps, at) = (count + 1, steps + at.abs_diff(column), column);
            }
            index += 1;
        }
        if count == 0 {
            return None;
        }
        // In half NOPs, to save and restore.
        let lines = (places[count - 1].0 - places[0].0) as usize + 1;
        let (own, shared) = (
            15 * count + 8 * steps + 30 * lines,
            (21 * width + 16) * height,
        );
        if own > shared - shared / 8 {
            return None;
        }
        let visits = Self { places, count };
        // Its record must fit in its places with the shape too.
        let record = count.next_multiple_of(2) + visits.shape_len() + BESIDE_SHAPE;
        if record > (width * height).next_multiple_of(2) + saving::OVERHEAD {
            return None;
        }
        Some(visits)
    }

    const fn lines(&self) -> u8 {
        self.places[self.count - 1].0 - self.places[0].0 + 1
    }

    /// The bytes of the shape's bits, which are even.
    const fn shape_len(&self) -> usize {
        ((saving::NARROW + 1) * (self.lines() as usize + 1)).div_ceil(16) * 2
    }
}

impl<const CAPACITY: usize> Code<CAPACITY> {
    /// Goes down to the first line that is drawn.
    pub(super) const fn skip_lines(&mut self, visits: &Visits) {
        let mut lines = visits.places[0].0;
        while lines > 0 {
            let step = if lines < 8 { lines } else { 8 };
            self.emit(&[LD_A_H, ADD_A + IMMEDIATE, 8 * step, LD_H_A]);
            self.emit(&[AND + IMMEDIATE, 0x38, CP + IMMEDIATE, 8 * step]);
            self.call_for_row(CALL_C);
            lines -= step;
        }
        self.first_drawing_call = self.row_call_count;
    }

    pub(super) const fn sparse_body<const USES: usize>(
        &mut self,
        plan: &Plan,
        visits: &Visits,
        cache: &mut Cache<USES>,
    ) {
        let (mut line, mut at, mut nth) = (visits.places[0].0, 0, 0);
        while nth < visits.count {
            let (y, column) = visits.places[nth];
            while line < y {
                self.step_down(cache);
                line += 1;
            }
            self.wide_steps(at, column);
            at = column;
            let register = nth as u8 % 2;
            self.emit(&[LD_B_AT_HL + 8 * register]);
            let byte = plan.byte(column as usize, y as usize);
            self.store(byte, LD_A_B + register, cache);
            nth += 1;
            if register == 1 || nth == visits.count {
                self.emit(&[PUSH_BC]);
            }
        }
    }

    /// The call that ends the drawing pushes the address of what follows it.
    pub(super) const fn sparse_restore(&mut self, visits: &Visits) {
        self.emit(&[PUSH_HL, CALL, 0, 0]);
        self.closing_call = Some(self.len - 2);
        self.first_restoring_call = self.row_call_count;
        self.emit(&[POP_HL, LD_C_N, 8]);
        let mut nth = visits.count;
        let (mut line, mut at) = visits.places[nth - 1];
        while nth > 0 {
            nth -= 1;
            let (y, column) = visits.places[nth];
            while line > y {
                self.emit(&[LD_A_H, CP_IXL[0], CP_IXL[1]]);
                self.call_for_row(CALL_C);
                self.emit(&[SUB_C, LD_H_A]);
                line -= 1;
            }
            self.wide_steps(at, column);
            at = column;
            if nth % 2 == 1 || nth + 1 == visits.count {
                self.emit(&[POP_DE]);
            }
            self.emit(&[LD_AT_HL_D + nth as u8 % 2]);
        }
        self.emit(&[RET]);
    }

    /// As `lasting.asm` describes it.
    pub(super) const fn sparse_shape(&mut self, visits: &Visits) {
        const COLUMNS: u8 = saving::NARROW as u8;
        self.emit(&[visits.lines()]);
        let mut at = 8 * self.len;
        self.len += visits.shape_len();
        self.emit(&[visits.shape_len() as u8]);

        let mut left = visits.count;
        let (mut line, last_column) = visits.places[left - 1];
        self.put_bit(&mut at, left % 2 == 1);
        let mut step = 0;
        while step <= last_column {
            self.put_bit(&mut at, step < last_column);
            step += 1;
        }
        while left > 0 {
            let is_leftwards = left > 1
                && visits.places[left - 2].0 == line
                && visits.places[left - 2].1 < visits.places[left - 1].1;
            self.put_bit(&mut at, is_leftwards);
            let mut nth = 0;
            while nth < COLUMNS {
                let column = if is_leftwards { COLUMNS - 1 - nth } else { nth };
                let is_saved = left > 0
                    && visits.places[left - 1].0 == line
                    && visits.places[left - 1].1 == column;
                self.put_bit(&mut at, is_saved);
                (left, nth) = (left - is_saved as usize, nth + 1);
            }
            line = line.wrapping_sub(1);
        }
    }

    const fn put_bit(&mut self, at: &mut usize, bit: bool) {
        self.bytes[*at / 8] |= (bit as u8) << (7 - *at % 8);
        *at += 1;
    }

    const fn wide_steps(&mut self, from: u8, to: u8) {
        let mut distance = from.abs_diff(to);
        while distance > 0 {
            self.emit(&[if to > from { INC_HL } else { DEC_HL }]);
            distance -= 1;
        }
    }
}
