//! Operations on bytes.

use rustrad_z80::isa::{Alu, Byte, Cond, Instruction, Plain, Reg, Shift};
use smallvec::SmallVec;

use super::search::{Candidate, Keep, Search, Ways};
use crate::bytes::{Address, Arithmetic, Val, Vals};
use crate::machine::{Code, Imm, Z80};
use crate::registers::{RegSet, low};

impl Search<'_> {
    /// Runs `choose` on each candidate with the load of `value` made first, as an instruction of its own.
    pub fn after_loading(
        &mut self,
        candidates: &[Candidate],
        value: Val,
        from: Address,
        other: Val,
        mut choose: impl FnMut(&mut Self, Candidate),
    ) {
        let operands = self.operands.clone();
        self.pending.push(other);
        let mut loaded = Vec::new();
        for &candidate in candidates {
            self.load_byte(candidate, value, from, &mut loaded);
        }
        self.pending.pop();
        self.operands = Vals::from_slice(&[value, other]);
        self.narrow(&mut loaded, self.width.div_ceil(2));
        loaded
            .into_iter()
            .for_each(|candidate| choose(self, candidate));
        self.operands = operands;
    }

    /// The ways to have `left` in `a` beside an operand that names the byte at `from`.
    pub fn accumulate_beside(
        &mut self,
        mut candidate: Candidate,
        left: Val,
        from: Address,
    ) -> SmallVec<[(Candidate, Byte<Imm>, RegSet); 6]> {
        let mut ways = SmallVec::new();
        self.straighten(&mut candidate, &[left]);
        if !from.base.has(left) {
            for (way, memory, pointer) in self.point(candidate, from, false) {
                if !self.is_variable(left)
                    || !way.state.holders(left).is_empty()
                    || way.state.in_memory(left)
                {
                    ways.extend(
                        self.load(way, Reg::A, left, pointer)
                            .into_iter()
                            .map(|way| (way, memory, pointer)),
                    );
                }
            }
        }
        ways
    }

    pub fn arithmetic(
        &mut self,
        candidates: &[Candidate],
        arithmetic: Arithmetic,
        out: &mut Vec<Candidate>,
    ) {
        let Some(from) = arithmetic.memory else {
            return candidates
                .iter()
                .for_each(|&candidate| self.arithmetic_on_values(candidate, arithmetic, out));
        };
        for &candidate in candidates {
            for (way, memory, pointer) in self.accumulate_beside(candidate, arithmetic.left, from) {
                self.finish_in_a(way, arithmetic, Some(memory), pointer, out);
            }
        }
        self.after_loading(
            candidates,
            arithmetic.right,
            from,
            arithmetic.left,
            |search, candidate| {
                search.arithmetic_on_values(candidate, arithmetic, out);
            },
        );
    }

    pub fn arithmetic_on_values(
        &mut self,
        mut candidate: Candidate,
        arithmetic: Arithmetic,
        out: &mut Vec<Candidate>,
    ) {
        let Arithmetic {
            op,
            to,
            left,
            right,
            carry_out,
            ..
        } = arithmetic;
        self.step_walking_pointer(candidate, arithmetic, out);
        self.straighten(&mut candidate, &[left, right]);
        for way in self.load(candidate, Reg::A, left, RegSet::EMPTY) {
            self.finish_in_a(way, arithmetic, None, RegSet::EMPTY, out);
        }
        let commutes = !matches!(op, Alu::Sub | Alu::Sbc | Alu::Cp);
        let holders = |value| candidate.state.holders(value);
        let left_is_best = holders(left).has(Reg::A)
            || (holders(right).meets(RegSet::MAIN - RegSet::A)
                && holders(left).meets(RegSet::MAIN)
                && !self.needs(left, Keep::Later));
        if commutes
            && left != right
            && !left_is_best
            && (self.is_variable(right)
                || holders(right).has(Reg::A)
                || holders(left).meets(RegSet::MAIN) && right == Val::ZERO)
        {
            for way in self.load(candidate, Reg::A, right, RegSet::EMPTY) {
                self.finish_in_a(
                    way,
                    Arithmetic {
                        left: right,
                        right: left,
                        ..arithmetic
                    },
                    None,
                    RegSet::EMPTY,
                    out,
                );
            }
        }
        if op == Alu::Sub && !carry_out && holders(right).has(Reg::A) && left != right {
            // -right + left, with the operand that is in `a` already.
            for mut way in self.vacate(candidate, RegSet::A, Keep::Later, RegSet::EMPTY) {
                let operand = self.source(&mut way, left);
                match left.as_number() {
                    Some(0) => self.emit(&mut way, Instruction::Plain(Plain::Neg)),
                    Some(number) => {
                        self.emit(&mut way, Instruction::Plain(Plain::Cpl));
                        self.emit(
                            &mut way,
                            Instruction::Alu(
                                Alu::Add,
                                Byte::Imm(Imm::Number(number.wrapping_add(1).into())),
                            ),
                        );
                    }
                    None => {
                        self.emit(&mut way, Instruction::Alu(Alu::Sub, operand));
                        self.emit(&mut way, Instruction::Plain(Plain::Neg));
                    }
                }
                way.state.define(Reg::A, to);
                way.state.zero = to;
                out.push(way);
            }
        }
        self.arithmetic_in_place(candidate, arithmetic, out);
    }

    /// With `left` in `a`, saves it if it is needed later and applies the operation.
    fn finish_in_a(
        &mut self,
        candidate: Candidate,
        arithmetic: Arithmetic,
        memory: Option<Byte<Imm>>,
        locked: RegSet,
        out: &mut Vec<Candidate>,
    ) {
        let Arithmetic {
            op,
            to,
            right,
            carry_out,
            ..
        } = arithmetic;
        let changed = if op == Alu::Cp {
            RegSet::EMPTY
        } else {
            RegSet::A
        };
        for mut way in self.vacate(candidate, changed, Keep::Later, locked) {
            let operand = memory.unwrap_or_else(|| self.source(&mut way, right));
            let complements = op == Alu::Xor && right == Val::ONES && memory.is_none();
            assert!(!(complements && carry_out));
            self.emit(
                &mut way,
                if complements {
                    Instruction::Plain(Plain::Cpl)
                } else {
                    Instruction::Alu(op, operand)
                },
            );
            if op != Alu::Cp {
                way.state.define(Reg::A, to);
                way.state.zero = if complements { way.state.zero } else { to };
            }
            out.push(way);
        }
    }

    /// Adds a constant to the low byte of a pointer that has already walked part of the way.
    fn step_walking_pointer(
        &mut self,
        candidate: Candidate,
        arithmetic: Arithmetic,
        out: &mut Vec<Candidate>,
    ) {
        let Arithmetic {
            op: Alu::Add,
            to,
            left,
            right,
            carry_out: false,
            ..
        } = arithmetic
        else {
            return;
        };
        let state = candidate.state;
        let walking = state
            .skewed_pairs()
            .find(|&pair| state.get(low(pair)) == left && state.in_page(pair));
        let (Some(pair), Some(amount)) = (walking, right.as_number()) else {
            return;
        };
        let half = low(pair);
        if self.endangered(&state, half, RegSet::of(half), Keep::Later) && !state.clean.has(half) {
            return;
        }
        let rest = amount.wrapping_sub(state.skew(pair) as u8) as i8;
        if rest.unsigned_abs() <= 8 {
            let mut way = candidate;
            let step = if rest > 0 {
                Instruction::Inc(Byte::Reg(half))
            } else {
                Instruction::Dec(Byte::Reg(half))
            };
            (0..rest.unsigned_abs()).for_each(|_| self.emit(&mut way, step));
            way.state.define(half, to);
            way.state.zero = if rest == 0 { way.state.zero } else { to };
            out.push(way);
        }
        if rest.unsigned_abs() > 3 {
            for mut way in self.vacate(candidate, RegSet::A, Keep::Later, RegSet::pair(pair)) {
                self.ld(&mut way, Reg::A, Byte::Reg(half));
                self.emit(
                    &mut way,
                    Instruction::Alu(Alu::Add, Byte::Imm(Imm::Number((rest as u8).into()))),
                );
                way.state.define(Reg::A, to);
                way.state.zero = to;
                out.push(way);
            }
        }
    }

    /// The ways to have `from` in a register of `among` that may then be overwritten with `to`.
    fn working_copies(
        &mut self,
        candidate: Candidate,
        from: Val,
        to: Val,
        among: RegSet,
    ) -> SmallVec<[(Candidate, Reg); 6]> {
        let state = candidate.state;
        let holders = state.holders(from) & among;
        let mut targets = holders;
        if holders.is_empty() || self.needs(from, Keep::Later) {
            let free = self.free_registers(
                &state,
                (among & RegSet::MAIN) - RegSet::A - holders,
                RegSet::EMPTY,
                Keep::Operands,
            );
            let home = free & self.next_use(to).home;
            targets |= if home.is_empty() {
                free.first().into_iter().collect()
            } else {
                home
            };
        }
        let mut ways = SmallVec::new();
        for reg in targets
            .iter()
            .filter(|&reg| !state.is_skewed(reg) || !holders.has(reg))
        {
            let loaded: Ways = self.load(candidate, reg, from, RegSet::EMPTY);
            for way in loaded {
                ways.extend(
                    self.vacate(way, RegSet::of(reg), Keep::Later, RegSet::EMPTY)
                        .into_iter()
                        .map(|way| (way, reg)),
                );
            }
        }
        ways
    }

    /// The operations that any register can do for itself.
    fn arithmetic_in_place(
        &mut self,
        candidate: Candidate,
        arithmetic: Arithmetic,
        out: &mut Vec<Candidate>,
    ) {
        let Arithmetic {
            op,
            to,
            left,
            right,
            carry_out,
            ..
        } = arithmetic;
        let not_a = RegSet::MAIN - RegSet::A;
        let bit = |mask: u8| mask.trailing_zeros() as u8;
        let (among, count, sets_zero, step): (RegSet, u8, bool, &dyn Fn(Byte<Imm>) -> Z80) =
            match (op, right.as_number()) {
                (Alu::Add, _) if left == right => {
                    (not_a, 1, true, &|reg| Instruction::Shift(Shift::Sla, reg))
                }
                (Alu::Adc, _) if left == right => {
                    (not_a, 1, true, &|reg| Instruction::Shift(Shift::Rl, reg))
                }
                _ if carry_out => return,
                (Alu::Add, Some(amount @ 1..=3)) => (RegSet::ALL, amount, true, &Instruction::Inc),
                (Alu::Add, Some(amount @ 253..)) => {
                    (RegSet::ALL, amount.wrapping_neg(), true, &Instruction::Dec)
                }
                (Alu::Or, Some(mask)) if mask.is_power_of_two() => (not_a, 1, false, &move |reg| {
                    Instruction::Set(bit(mask), reg)
                }),
                (Alu::And, Some(mask)) if (!mask).is_power_of_two() => {
                    (not_a, 1, false, &move |reg| {
                        Instruction::Res(bit(!mask), reg)
                    })
                }
                (Alu::Adc | Alu::Sbc, _) => return self.carry_into(candidate, arithmetic, out),
                _ => return,
            };
        for (mut way, reg) in self.working_copies(candidate, left, to, among) {
            (0..count).for_each(|_| self.emit(&mut way, step(Byte::Reg(reg))));
            way.state.define(reg, to);
            if sets_zero {
                way.state.zero = to;
            }
            out.push(way);
        }
    }

    /// The top of a sum whose other operand is 0 or 255 there, so that only the carry counts.
    fn carry_into(
        &mut self,
        candidate: Candidate,
        arithmetic: Arithmetic,
        out: &mut Vec<Candidate>,
    ) {
        let Arithmetic {
            op,
            to,
            left,
            right,
            ..
        } = arithmetic;
        let (value, constant) = if op == Alu::Adc && left == Val::ZERO {
            (right, left)
        } else {
            (left, right)
        };
        let (skip, step): (Cond, fn(Byte<Imm>) -> Z80) = match (op, constant) {
            (Alu::Adc, Val::ZERO) => (Cond::Nc, Instruction::Inc),
            (Alu::Adc, Val::ONES) => (Cond::C, Instruction::Dec),
            (Alu::Sbc, Val::ZERO) => (Cond::Nc, Instruction::Dec),
            _ => return,
        };
        for (mut way, reg) in self.working_copies(candidate, value, to, RegSet::ALL - RegSet::A) {
            self.append(&mut way, Code::Skip(skip), 2.0, 2.0);
            self.emit(&mut way, step(Byte::Reg(reg)));
            self.append(&mut way, Code::Land, 0.0, 0.0);
            way.state.define(reg, to);
            out.push(way);
        }
        // `adc a,value` and `sub old`, which needs no zero.
        let old = candidate.state.get(Reg::A);
        if op == Alu::Adc && constant == Val::ZERO && old != value && self.needs(old, Keep::Later) {
            for mut way in self.vacate(candidate, RegSet::A, Keep::Later, RegSet::EMPTY) {
                let Some(copy) = (way.state.holders(old) - RegSet::A).first() else {
                    continue;
                };
                let operand = self.source(&mut way, value);
                self.emit(&mut way, Instruction::Alu(Alu::Adc, operand));
                self.emit(&mut way, Instruction::Alu(Alu::Sub, Byte::Reg(copy)));
                way.state.define(Reg::A, to);
                way.state.zero = to;
                out.push(way);
            }
        }
    }

    pub fn shift(
        &mut self,
        mut candidate: Candidate,
        kind: Shift,
        (to, from): (Val, Val),
        count: u8,
        out: &mut Vec<Candidate>,
    ) {
        self.straighten(&mut candidate, &[from]);
        let mut ways = self.working_copies(candidate, from, to, RegSet::MAIN - RegSet::A);
        for way in self.load(candidate, Reg::A, from, RegSet::EMPTY) {
            ways.extend(
                self.vacate(way, RegSet::A, Keep::Later, RegSet::EMPTY)
                    .into_iter()
                    .map(|way| (way, Reg::A)),
            );
        }
        for (mut way, reg) in ways {
            let step = match (reg, kind) {
                (Reg::A, Shift::Rlc) => Instruction::Plain(Plain::Rlca),
                (Reg::A, Shift::Srl | Shift::Sra) if count == 1 && !self.needs(to, Keep::Later) => {
                    Instruction::Plain(Plain::Rrca)
                }
                (Reg::A, Shift::Rrc) => Instruction::Plain(Plain::Rrca),
                (Reg::A, Shift::Rr) => Instruction::Plain(Plain::Rra),
                _ => Instruction::Shift(kind, Byte::Reg(reg)),
            };
            (0..count).for_each(|_| self.emit(&mut way, step));
            way.state.define(reg, to);
            if matches!(step, Instruction::Shift(..)) {
                way.state.zero = to;
            }
            out.push(way);
        }
    }

    pub fn signed_less(
        &mut self,
        mut candidate: Candidate,
        left: Val,
        right: Val,
        carry_in: bool,
        out: &mut Vec<Candidate>,
    ) {
        self.straighten(&mut candidate, &[left, right]);
        let op = if carry_in { Alu::Sbc } else { Alu::Sub };
        for way in self.load(candidate, Reg::A, left, RegSet::EMPTY) {
            for mut way in self.vacate(way, RegSet::A, Keep::Later, RegSet::EMPTY) {
                if let Some(number) = right.as_number() {
                    // With both signs flipped the comparison is unsigned; this way spares the carry.
                    for step in [Plain::Rla, Plain::Ccf, Plain::Rra] {
                        self.emit(&mut way, Instruction::Plain(step));
                    }
                    self.emit(
                        &mut way,
                        Instruction::Alu(op, Byte::Imm(Imm::Byte(Val::number(number ^ 128)))),
                    );
                } else {
                    // The sign of the difference, which an overflow has flipped.
                    let operand = self.source(&mut way, right);
                    self.emit(&mut way, Instruction::Alu(op, operand));
                    self.append(&mut way, Code::Skip(Cond::Po), 3.0, 3.0);
                    self.emit(&mut way, Instruction::Plain(Plain::Cpl));
                    self.append(&mut way, Code::Land, 0.0, 0.0);
                    self.emit(&mut way, Instruction::Plain(Plain::Rla));
                }
                way.state.clear(Reg::A);
                out.push(way);
            }
        }
    }

    pub fn carry_mask(&mut self, candidate: Candidate, to: Val, out: &mut Vec<Candidate>) {
        for mut way in self.vacate(candidate, RegSet::A, Keep::Later, RegSet::EMPTY) {
            self.emit(&mut way, Instruction::Alu(Alu::Sbc, Byte::Reg(Reg::A)));
            way.state.define(Reg::A, to);
            way.state.zero = to;
            out.push(way);
        }
    }
}
