//! Grids, tables and records, as the passes on memory look for them.

use super::{Draw, Writer};
use crate::ir::Binary::*;
use crate::ir::Operand::Int;
use crate::ir::Predicate::*;
use crate::ir::*;

/// The small locals of the first function.
const RECORDS: [u32; 3] = [4, 5, 6];
const RECORD: u128 = 12;

fn address(global: u32, offset: usize) -> Operand {
    Operand::Address(Symbol::Global(GlobalId(global)), offset as u16)
}

impl Writer<'_> {
    fn offset(&mut self, base: Operand, offset: Operand) -> Operand {
        let facts = Facts {
            in_bounds: true,
            ..Facts::default()
        };
        self.emit(Op::Binary(Add, base, offset, facts), 2)
    }

    fn fill(&mut self, to: Operand, byte: Operand, length: u128) {
        let length = Int(length, 2);
        self.add(Op::Fill { to, byte, length }, &[]);
    }

    fn copy(&mut self, to: Operand, from: Operand, length: u128) {
        let op = Op::Copy {
            to,
            from,
            length: Int(length, 2),
            may_overlap: false,
        };
        self.add(op, &[]);
    }

    fn load(&mut self, from: Operand, width: u8) {
        let value = self.emit(Op::Load(Access::new(from, 0)), width);
        self.values.push(value);
        // So that a wrong value is seen, whatever becomes of it.
        let mut seen = Access::new(address(1, self.random.usize(..100)), 0);
        seen.volatile = self.random.usize(..4) == 0;
        self.add(Op::Store(seen, value), &[]);
    }

    /// A local holds nothing until it is written.
    pub(super) fn clear_locals(&mut self) {
        if self.id != 0 {
            return;
        }
        let byte = Int(self.random.number(1), 1);
        self.fill(address(2, 0), byte, 90);
        let (start, length) = (
            self.random.usize(..9),
            self.random.pick(&[9, 30, 256, 601, 1030]),
        );
        self.fill(address(0, start), byte, length);
        for record in RECORDS {
            match self.random.usize(..4) {
                0 => self.fill(address(record, 0), byte, RECORD),
                1 => self.copy(address(record, 0), address(3, 1), RECORD),
                2 => self.copy(address(record, 0), address(1, 20), RECORD),
                _ => {
                    for offset in (0..RECORD as usize).step_by(2) {
                        let value = self.operand(2);
                        self.add(
                            Op::Store(Access::new(address(record, offset), 0), value),
                            &[],
                        );
                    }
                }
            }
        }
    }

    pub(super) fn use_record(&mut self) {
        let (record, other) = (self.random.pick(&RECORDS), self.random.pick(&RECORDS));
        let width = self.random.pick(&[1, 2, 2]);
        let field = match self.random.usize(..2) {
            0 => address(record, self.random.pick(&[0, 1, 2, 4, 10])),
            _ => {
                let (index, bits) = (self.value(2), self.random.pick(&[3, 6, 7]));
                let (index, start) = (self.by(And, index, bits), self.random.usize(..3));
                self.offset(address(record, start), index)
            }
        };
        match self.random.usize(..8) {
            0 | 1 => {
                let value = self.operand(width);
                let value = self.by(And, value, 0x31F);
                self.add(Op::Store(Access::new(field, 0), value), &[]);
            }
            2 if record != other => self.copy(address(other, 0), address(record, 0), RECORD),
            3 => self.copy(address(1, 20), address(record, 0), RECORD),
            _ => self.load(field, width),
        }
    }

    /// A loop that reads each element of a few.
    pub(super) fn short_list(&mut self) {
        let (list, rounds) = (self.random.pick(&[3, 4, 5]), 1 + self.random.usize(..5));
        let (entry, header) = (self.at, self.block());
        self.end(Exit::Jump(header));
        self.at = header;
        let index = self.phi(header, vec![(entry, Int(0, 2))]);
        let start = address(list, 0);
        let shadow = self.phi(header, vec![(entry, start)]);
        // An address differs from run to run of the compiler.
        self.values.pop();
        let element = self.offset(start, index);
        let element = self.random.pick(&[element, element, shadow]);
        self.load(element, 2);
        if self.random.usize(..2) == 0 {
            self.statements(3);
        }
        let (next, exit) = (self.by(Add, index, 2), self.block());
        let beyond = self.offset(start, next);
        let goes_on = self.emit(Op::Compare(Ne, next, Int(2 * rounds as u128, 2)), 1);
        self.branch(goes_on, header, exit);
        for (phi, operand) in self.function.blocks[header]
            .phis
            .iter_mut()
            .zip([next, beyond])
        {
            phi.incoming.push((self.at, operand));
        }
        self.at = exit;
    }

    /// A loop with a `continue` as LLVM leaves it, which is one inside another, or one that is
    /// tested at its top.
    pub(super) fn split_loop(&mut self) {
        let (entry, outer, inner, exit) = (self.at, self.block(), self.block(), self.block());
        let (carried, last) = (self.value(1), Int(self.random.usize(..7) as u128, 1));
        self.end(Exit::Jump(outer));
        self.at = outer;
        let first = self.phi(outer, vec![(entry, Int(0, 1))]);
        let carried = self.phi(outer, vec![(entry, carried)]);
        self.end(Exit::Jump(inner));
        self.at = inner;
        let index = self.phi(inner, vec![(outer, first)]);
        let (next, scope) = (self.by(Add, index, 1), self.values.len());
        let (is_last, at_top) = (
            self.emit(Op::Compare(Eq, index, last), 1),
            self.random.usize(..2) == 0,
        );
        if at_top {
            let body = self.block();
            self.branch(is_last, exit, body);
            self.at = body;
        }
        let (condition, skipped, taken) = (self.condition(), self.block(), self.block());
        self.branch(condition, skipped, taken);
        self.at = skipped;
        match at_top {
            true => self.end(Exit::Jump(inner)),
            false => self.branch(is_last, exit, inner),
        }
        self.function.blocks[inner].phis[0]
            .incoming
            .push((skipped, next));
        self.at = taken;
        self.statements(3);
        let sum = self.emit(Op::Binary(Add, carried, index, Facts::default()), 1);
        let goes_on = self.emit(Op::Compare(ULt, index, last), 1);
        match at_top {
            true => self.end(Exit::Jump(outer)),
            false => self.branch(goes_on, outer, exit),
        }
        for (phi, operand) in self.function.blocks[outer].phis.iter_mut().zip([next, sum]) {
            phi.incoming.push((self.at, operand));
        }
        self.values.truncate(scope);
        self.at = exit;
        self.add(Op::Store(Access::new(address(1, 102), 0), carried), &[]);
    }

    /// `for i in a..=b` as LLVM leaves it, now and then with a check that no round changes.
    pub(super) fn inclusive_loop(&mut self) {
        let [first, last] = [(); 2].map(|()| {
            let bound = self.operand(1);
            self.by(And, bound, 0x87)
        });
        let (below, at_most) = self.random.pick(&[(ULt, ULe), (SLt, SLe)]);
        let (is_empty, fixed) = (
            self.emit(Op::Compare(below, last, first), 1),
            self.condition(),
        );
        let (entry, [header, step, body, again, exit]) = (self.at, [(); 5].map(|()| self.block()));
        let scope = self.values.len();
        self.branch(is_empty, exit, header);
        self.at = header;
        let index = self.phi(header, vec![(entry, first)]);
        if self.random.usize(..8) == 0 {
            let (next, trap) = (self.block(), self.block());
            self.branch(fixed, next, trap);
            self.function.blocks[trap].exit = Exit::Trap(Some("fixed".into()));
            self.at = next;
        }
        let (tested, is_last) = (self.at, self.emit(Op::Compare(at_most, last, index), 1));
        self.branch(is_last, body, step);
        self.at = step;
        let stepped = self.by(Add, index, 1);
        self.end(Exit::Jump(body));
        self.at = body;
        let next = self.phi(body, vec![(tested, index), (step, stepped)]);
        if self.random.usize(..4) > 0 {
            self.values.pop();
        }
        self.statements(3);
        let mut seen = Access::new(address(1, 104), 0);
        seen.volatile = true;
        self.add(Op::Store(seen, index), &[]);
        let is_beyond = self.emit(Op::Compare(below, last, next), 1);
        self.branch(is_last, exit, again);
        self.at = again;
        self.branch(is_beyond, exit, header);
        self.function.blocks[header].phis[0]
            .incoming
            .push((again, next));
        self.values.truncate(scope);
        self.at = exit;
    }

    /// Checked accesses at several offsets from one index, which is often near an end.
    pub(super) fn probes(&mut self) {
        let width = self.random.pick(&[1, 2, 2]);
        let size = self.random.pick(&[100, 200, 900][..usize::from(width) + 1]);
        let (index, near) = (
            self.value(width),
            self.random.pick(&[0, 0, 50, size - 14, size - 48]),
        );
        let index = self.by(And, index, 15);
        let index = self.by(Add, index, near);
        // The passes must not know its bounds.
        let mut hidden = Access::new(address(1, 110), 0);
        hidden.volatile = true;
        self.add(Op::Store(hidden, index), &[]);
        let index = self.emit(Op::Load(hidden), width);
        let mut length = Int(size, width);
        if self.random.usize(..3) == 0 {
            self.add(Op::Store(hidden, length), &[]);
            length = self.emit(Op::Load(hidden), width);
        }
        let lines = self.random.pick(&[1, 100]);
        for line in 0..2 + self.random.usize(..4) {
            let (scope, skip) = (self.values.len(), self.block());
            if self.random.usize(..3) == 0 {
                let (condition, next) = (self.condition(), self.block());
                self.branch(condition, next, skip);
                self.at = next;
            }
            let offset = self.random.pick(&[-9, -2, -1, 0, 1, 1, 2, 7, 40]);
            let element = self.by(Add, index, offset as u128);
            let is_inside = self.emit(Op::Compare(ULt, element, length), 1);
            let (inside, outside) = (self.block(), self.block());
            self.branch(is_inside, inside, outside);
            self.function.blocks[outside].exit =
                Exit::Trap(Some(format!("probe {}", line % lines)));
            self.at = inside;
            let element = self.emit(Op::Cast(Cast::ZeroExtend, element), 2);
            let cell = self.offset(address(0, 0), element);
            match self.random.usize(..4) {
                0 => self.statements(3),
                1 => self.load(cell, 1),
                _ => {
                    let value = self.operand(1);
                    self.add(Op::Store(Access::new(cell, 0), value), &[]);
                }
            }
            self.end(Exit::Jump(skip));
            self.values.truncate(scope);
            self.at = skip;
        }
    }

    /// A switch whose arms, or most of them, only yield numbers.
    pub(super) fn constant_switch(&mut self) {
        let width = self.random.pick(&[1, 1, 2]);
        let value = self.value(width);
        let value = self.by(And, value, 15);
        let arms: Vec<_> = (0..4 + self.random.usize(..9))
            .map(|_| self.block())
            .collect();
        let (first, gap) = (self.random.usize(..3), self.random.pick(&[1, 1, 1, 2]));
        let cases = arms[1..].iter().enumerate();
        self.end(Exit::Switch {
            value,
            cases: cases
                .map(|(at, &arm)| ((first + gap * at) as u128, arm))
                .collect(),
            default: arms[0],
        });
        let (join, width) = (self.block(), self.random.pick(&[1, 1, 2]));
        let mut incoming = Vec::new();
        for arm in arms {
            self.at = arm;
            let yielded = match self.random.usize(..12) {
                0 => self.value(width),
                _ => Int(self.random.number(width), width),
            };
            incoming.push((arm, yielded));
            self.end(Exit::Jump(join));
        }
        self.at = join;
        let yielded = self.phi(join, incoming);
        self.add(Op::Store(Access::new(address(1, 100), 0), yielded), &[]);
    }
}
