//! Turning a picture into Z80 code that draws it.
//!
//! The code takes the screen's address in DE, as any kernel does. [`route`] searches for the cheapest
//! way through the bytes, and [`cache`] for the constants that are best kept in B, C, D and E.
//!
//! Code that saves what it covers goes through every byte instead, and pushes them in pairs from BC,
//! as `saving/records.asm` describes. [`sparse`] has the exception.

mod cache;
mod route;
mod sparse;

use core::mem::MaybeUninit;

use super::plan::Plan;
use crate::gfx::format::Format;
use crate::gfx::kernels::{Kernel, saving, sprites};
use crate::gfx::picture::Byte;
use cache::Cache;
use route::{Route, move_nops};
use sparse::Visits;

const ADD_A: u8 = 0x80;
const AND: u8 = 0xA0;
const OR: u8 = 0xB0;
const LD_AT_HL: u8 = 0x70;
const LD_AT_HL_N: u8 = 0x36;
const LD_A_AT_HL: u8 = 0x7E;
const LD_B_AT_HL: u8 = 0x46;
const LD_A_B: u8 = 0x78;
const LD_A_E: u8 = 0x7B;
const LD_A_H: u8 = 0x7C;
const LD_A_L: u8 = 0x7D;
const LD_H_A: u8 = 0x67;
const LD_L_A: u8 = 0x6F;
const LD_B_N: u8 = 0x06;
const LD_BC_NN: u8 = 0x01;
const LD_DE_NN: u8 = 0x11;
const PUSH_BC: u8 = 0xC5;
const JP: u8 = 0xC3;
const INC_L: u8 = 0x2C;
const DEC_L: u8 = 0x2D;
const INC_HL: u8 = 0x23;
const DEC_HL: u8 = 0x2B;
const EX_DE_HL: u8 = 0xEB;
const CALL: u8 = 0xCD;
const CALL_C: u8 = 0xDC;
const CALL_Z: u8 = 0xCC;
const RET: u8 = 0xC9;
const RET_C: u8 = 0xD8;
/// Added to an opcode that takes a register, it gives the one that takes a number.
const IMMEDIATE: u8 = 0x46;
const REGISTER_A: u8 = 7;

#[allow(missing_docs, reason = "public only for the macros")]
impl Plan<'_> {
    pub const fn compile<const CAPACITY: usize, const USES: usize>(&self) -> Code<CAPACITY> {
        Code::new::<USES>(self)
    }

    /// Whether its code puts back what it saved.
    pub(super) const fn restores_itself(&self) -> bool {
        Visits::of(self).is_some()
    }
}

/// Machine code, with gaps for the addresses of the routines that it uses.
pub struct Code<const CAPACITY: usize> {
    bytes: [u8; CAPACITY],
    len: usize,
    check_call: Option<usize>,
    row_calls: [usize; 255],
    row_call_count: usize,
    /// In sparse code, calls that skip lines come before these, and the drawing ends with that call.
    first_drawing_call: usize,
    first_restoring_call: usize,
    closing_call: Option<usize>,
}

impl<const CAPACITY: usize> Code<CAPACITY> {
    pub(super) const fn new<const USES: usize>(plan: &Plan) -> Self {
        let mut code = Self {
            bytes: [0; CAPACITY],
            len: 0,
            check_call: None,
            row_calls: [0; 255],
            row_call_count: 0,
            first_drawing_call: 0,
            first_restoring_call: usize::MAX,
            closing_call: None,
        };
        if let Some(visits) = Visits::of(plan) {
            let mut cache = Cache::<USES>::new();
            code.sparse_body(plan, &visits, &mut cache);
            cache.search(2);
            (code.len, code.row_call_count) = (0, 0);
            code.emit(&[EX_DE_HL]);
            code.skip_lines(&visits);
            code.load_pairs(&mut cache);
            code.sparse_body(plan, &visits, &mut cache);
            code.sparse_restore(&visits);
            code.sparse_shape(&visits);
        } else if plan.is_compiled() && plan.saves {
            let mut cache = Cache::<USES>::new();
            code.saving_body(plan, &mut cache);
            cache.search(2);
            (code.len, code.row_call_count) = (0, 0);
            code.emit(&[EX_DE_HL]);
            code.load_pairs(&mut cache);
            code.saving_body(plan, &mut cache);
            code.emit(&[LD_DE_NN, 0, 0, JP, 0, 0]);
        } else if plan.is_compiled() {
            let route = Route::search(plan);
            // The first pass only lists the constants, in the order that the second needs them.
            let mut cache = Cache::<USES>::new();
            code.body(plan, &route, &mut cache);
            cache.search(0);
            (code.len, code.row_call_count) = (0, 0);
            code.page_test(plan);
            code.emit(&[EX_DE_HL]);
            code.load_pairs(&mut cache);
            code.body(plan, &route, &mut cache);
            code.emit(&[RET]);
        }
        code
    }

    /// With zeros in the gaps.
    pub const fn bytes(&self) -> &[u8] {
        self.bytes.split_at(self.len).0
    }

    /// Where the address of `compiled.asm` goes.
    pub const fn check_call(&self) -> Option<usize> {
        self.check_call
    }

    /// Where the address of `next_row.asm` goes.
    pub const fn row_calls(&self) -> &[usize] {
        self.row_calls.split_at(self.row_call_count).0
    }

    /// The code with its gaps filled. They hold pointers, which a `u8` may not.
    pub const fn link<F: Format, const W: usize, const H: usize, const LEN: usize>(
        &self,
        plan: &Plan,
    ) -> [MaybeUninit<u8>; LEN] {
        let mut linked = [MaybeUninit::uninit(); LEN];
        let mut at = 0;
        while at < LEN {
            linked[at] = MaybeUninit::new(self.bytes[at]);
            at += 1;
        }
        if let Some(at) = self.check_call {
            put::<Kernel>(&mut linked, at, plan.check::<F, W, H>());
        }
        let mut call = 0;
        while call < self.row_call_count {
            let next_row = if call < self.first_drawing_call {
                saving::next_row_on_any_line::<F>
            } else if call >= self.first_restoring_call {
                saving::row_above::<F>
            } else if plan.saves && call % 2 == 0 && W > saving::NARROW {
                saving::next_row_at_right::<F, W>
            } else {
                sprites::next_row::<F> as unsafe fn()
            };
            put(&mut linked, self.row_calls[call], next_row);
            call += 1;
        }
        if let Some(at) = self.closing_call {
            put::<unsafe extern "C" fn()>(&mut linked, at, saving::__saving_to);
        } else if plan.saves && plan.is_compiled() {
            put::<unsafe fn()>(
                &mut linked,
                LEN - 5,
                saving::restore::<F, W, H, { saving::IN_PAGE }>,
            );
            put::<unsafe extern "C" fn()>(&mut linked, LEN - 2, saving::__saving_done);
        }
        linked
    }

    const fn emit(&mut self, bytes: &[u8]) {
        let mut index = 0;
        while index < bytes.len() {
            self.bytes[self.len] = bytes[index];
            self.len += 1;
            index += 1;
        }
    }

    /// Leaves if a row crosses a page. In most columns the address's low bits rule that out.
    const fn page_test(&mut self, plan: &Plan) {
        let width = plan.width();
        let grain = 1 << plan.stride.trailing_zeros();
        if width == 1 {
            return;
        }
        if 2 * width <= grain {
            self.emit(&[LD_A_E, OR + IMMEDIATE, !(grain as u8 - 1)]);
            self.emit(&[ADD_A + IMMEDIATE, width as u8 - 1, CALL_C]);
        } else {
            self.emit(&[CALL]);
        }
        self.check_call = Some(self.len);
        self.emit(&[0, 0, RET_C]);
    }

    /// Loads BC and DE whole where both halves will be used, which saves a NOP each.
    const fn load_pairs<const USES: usize>(&mut self, cache: &mut Cache<USES>) {
        let mut pair = 0;
        while pair < 2 {
            if let (Some(high), Some(low)) = (cache.first(2 * pair), cache.first(2 * pair + 1)) {
                self.emit(&[LD_BC_NN + 16 * pair, low, high]);
                cache.load(2 * pair, high);
                cache.load(2 * pair + 1, low);
            }
            pair += 1;
        }
    }

    const fn body<const USES: usize>(
        &mut self,
        plan: &Plan,
        route: &Route,
        cache: &mut Cache<USES>,
    ) {
        let width = plan.width();
        let mut at = 0;
        let mut y = 0;
        while y < route.lines() {
            if y > 0 {
                self.step_down(cache);
            }
            let mut nth = 0;
            while nth < width {
                let column = if route.is_backwards(y) {
                    width - 1 - nth
                } else {
                    nth
                };
                let byte = plan.byte(column, y);
                if byte.mask != 0xFF {
                    self.step_across(at, column);
                    self.store(byte, LD_A_AT_HL, cache);
                    at = column;
                }
                nth += 1;
            }
            y += 1;
        }
    }

    const fn saving_body<const USES: usize>(&mut self, plan: &Plan, cache: &mut Cache<USES>) {
        let (width, bytes) = (plan.width(), plan.width() * plan.height());
        let steps = if width > saving::NARROW {
            [INC_L, DEC_L]
        } else {
            [INC_HL, DEC_HL]
        };
        let mut index = 0;
        while index < bytes {
            let (y, nth) = (index / width, index % width);
            let column = if y % 2 == 0 { nth } else { width - 1 - nth };
            if nth > 0 {
                self.emit(&[steps[y % 2]]);
            } else if y > 0 {
                self.step_down(cache);
            }
            let register = index as u8 % 2;
            self.emit(&[LD_B_AT_HL + 8 * register]);
            let byte = plan.byte(column, y);
            if byte.mask != 0xFF {
                self.store(byte, LD_A_B + register, cache);
            }
            index += 1;
            if register == 1 || index == bytes {
                self.emit(&[PUSH_BC]);
            }
        }
    }

    const fn step_down<const USES: usize>(&mut self, cache: &mut Cache<USES>) {
        self.emit(&[LD_A_H]);
        self.with_constant(ADD_A, 8, cache);
        self.emit(&[LD_H_A]);
        self.with_constant(AND, 0x38, cache);
        self.call_for_row(CALL_Z);
    }

    const fn call_for_row(&mut self, opcode: u8) {
        self.emit(&[opcode, 0, 0]);
        self.row_calls[self.row_call_count] = self.len - 2;
        self.row_call_count += 1;
    }

    const fn step_across(&mut self, from: usize, to: usize) {
        let mut distance = from.abs_diff(to);
        if move_nops(from, to) < distance {
            let change = to.wrapping_sub(from) as u8;
            self.emit(&[LD_A_L, ADD_A + IMMEDIATE, change, LD_L_A]);
            return;
        }
        while distance > 0 {
            self.emit(&[if to > from { INC_L } else { DEC_L }]);
            distance -= 1;
        }
    }

    /// `load` is the instruction that puts the screen's byte in A.
    const fn store<const USES: usize>(&mut self, byte: Byte, load: u8, cache: &mut Cache<USES>) {
        if byte.mask == 0 {
            self.with_constant(LD_AT_HL, byte.pixels, cache);
            return;
        }
        self.emit(&[load]);
        if byte.mask | byte.pixels != 0xFF {
            self.with_constant(AND, byte.mask, cache);
        }
        if byte.pixels != 0 {
            self.with_constant(OR, byte.pixels, cache);
        }
        self.emit(&[LD_AT_HL + REGISTER_A]);
    }

    const fn with_constant<const USES: usize>(
        &mut self,
        opcode: u8,
        value: u8,
        cache: &mut Cache<USES>,
    ) {
        match cache.next(value) {
            Some(register) => {
                if cache.load(register, value) {
                    self.emit(&[LD_B_N + 8 * register, value]);
                }
                self.emit(&[opcode + register]);
            }
            None if opcode == LD_AT_HL => self.emit(&[LD_AT_HL_N, value]),
            None => self.emit(&[opcode + IMMEDIATE, value]),
        }
    }
}

/// Writes a function's address into code. On the host, where it would not fit, the code never runs.
const fn put<T: Copy>(code: &mut [MaybeUninit<u8>], at: usize, function: T) {
    if size_of::<T>() == 2 {
        assert!(at + 2 <= code.len());
        // SAFETY: the two bytes are in `code`.
        unsafe {
            code.as_mut_ptr()
                .add(at)
                .cast::<T>()
                .write_unaligned(function)
        };
    }
}
