//! Has a loop's pointer point at the field that each round reads first, and not at its record.
//!
//! A scan that mostly looks at one flag then steps once a round, where it walked there and on.

use rustrad_z80::isa::Alu;

use super::{
    Address, Arithmetic, Block, Drift, Exit, Function, Op, Step, Test, Val, Values, Word, WordSum,
};
use crate::flow::Loops;

/// Over a shorter stride the pointer passes the field anyway.
const SHORTEST_STRIDE: u16 = 5;
/// The share of rounds in which the record's own address may have to be made again.
const MOST_REMADE: f32 = 0.6;
/// With more accesses in a round, a pointer that may leave its page is best in an index register.
const MOST_ACCESSES: f32 = 3.0;
/// The furthest that an access may lie from its pointer.
const REACH: u8 = 112;

/// A pointer that a loop steps by a constant.
#[derive(Clone, Copy)]
struct Walker {
    header: usize,
    /// The first access of a round, whose base is the pointer.
    first: Address,
    /// The pointer of the next round. If the high half is the same, it stays in its page.
    next: Word,
}

/// Moves the pointer of each loop that gains by it.
pub fn rebase(function: &mut Function) {
    let cfg = function.cfg();
    let loops = Loops::new(&cfg);
    for (id, each) in loops.loops.iter().enumerate() {
        let edges = cfg.predecessors[each.header].iter().copied();
        let (latches, entries): (Vec<_>, Vec<_>) = edges.partition(|&it| loops.contains(id, it));
        let Some(walker) = Walker::find(function, each.header, &each.blocks, &latches) else {
            continue;
        };
        let mut trial = function.clone();
        let blocks = cfg
            .order
            .iter()
            .filter(|&&it| cfg.dominates(each.header, it));
        let remade: Option<f32> = blocks
            .map(|&index| walker.rewrite(&mut trial, index, latches.contains(&index)))
            .sum();
        if remade.is_some_and(|it| it <= MOST_REMADE * trial.blocks[each.header].frequency) {
            entries
                .into_iter()
                .for_each(|index| walker.enter(&mut trial, index));
            let (word, distance) = (walker.first.base, walker.first.offset);
            trial
                .origins
                .note([word, walker.next].map(|word| Drift::Moved {
                    word,
                    distance,
                    in_page: walker.in_page(),
                }));
            *function = trial;
        }
    }
}

impl Walker {
    fn find(
        function: &Function,
        header: usize,
        blocks: &[usize],
        latches: &[usize],
    ) -> Option<Self> {
        // The access may come after a test of the count.
        let head = &function.blocks[header];
        let onward = head
            .exit
            .successors()
            .into_iter()
            .filter(|it| blocks.contains(it));
        let onward: Vec<usize> = onward.collect();
        let second = Some(&onward)
            .filter(|it| it.len() == 1)
            .map(|it| &function.blocks[it[0]]);
        let mut accesses = [head].into_iter().chain(second).flat_map(|it| &it.steps);
        let first = accesses.find_map(|step| {
            step.op
                .address()
                .filter(|at| head.phis.contains(&at.base.low))
        })?;

        let after = |half: Val| {
            let Some(phi) = head.phis.iter().position(|&phi| phi == half) else {
                return Some(half);
            };
            let mut arguments = latches
                .iter()
                .map(|&latch| function.blocks[latch].exit.uses()[phi]);
            let argument = arguments.next()?;
            arguments.all(|it| it == argument).then_some(argument)
        };
        let next = Word::new(after(first.base.low)?, after(first.base.high)?);
        let walker = Self {
            header,
            first,
            next,
        };
        let mut steps = blocks
            .iter()
            .flat_map(|&block| &function.blocks[block].steps);
        let stride = steps.find_map(|step| walker.stride(step.op))?;
        let accesses = blocks.iter().map(|&block| {
            let Block {
                steps, frequency, ..
            } = &function.blocks[block];
            let through = steps.iter().filter_map(|step| step.op.address());
            frequency * through.filter(|at| at.base == first.base).count() as f32
        });
        // The low half alone can be moved only if the first field is in the page on every path.
        let suits = match walker.in_page() {
            true => first.in_row && !function.values.is_variable(next.high),
            false => accesses.sum::<f32>() <= MOST_ACCESSES * head.frequency,
        };
        (suits && first.offset != 0 && stride.unsigned_abs() >= SHORTEST_STRIDE).then_some(walker)
    }

    fn in_page(self) -> bool {
        self.next.high == self.first.base.high
    }

    /// The stride, if `op` is the step from one round to the next.
    fn stride(self, op: Op) -> Option<i16> {
        match op {
            Op::Arithmetic(it) if self.in_page() && it.op == Alu::Add && !it.carry_out => {
                let steps = (it.left, it.to) == (self.first.base.low, self.next.low);
                Some(it.right.as_number().filter(|_| steps)? as i8 as i16)
            }
            Op::WordSum(it) if it.op == Alu::Add && !it.carry_out => {
                let steps = (it.left, it.to) == (self.first.base, self.next);
                Some(it.right.as_number().filter(|_| steps)? as i16)
            }
            _ => None,
        }
    }

    /// Whether a byte is one of those whose value changes.
    fn moves(self, word: Word, value: Val) -> bool {
        word.low == value || (word.high == value && !self.in_page())
    }

    /// Makes a block do without the record's address, and says how often it has to make that
    /// again. `None` if the pointer is used in a way that cannot be followed.
    fn rewrite(self, function: &mut Function, index: usize, is_latch: bool) -> Option<f32> {
        let old = self.first.base;
        let phis = function.blocks[self.header].phis.clone();
        let Function {
            values,
            blocks,
            calls,
            ..
        } = function;
        let Block {
            steps,
            exit,
            frequency,
            ..
        } = &mut blocks[index];
        let (mut record, mut is_followed) = (None, true);
        let mut replace = |value: &mut Val, values: &mut Values| {
            is_followed &= !self.moves(self.next, *value);
            if self.moves(old, *value) {
                let record: Word = *record.get_or_insert_with(|| self.fresh(values));
                *value = if *value == old.low {
                    record.low
                } else {
                    record.high
                };
            }
        };
        for step in steps
            .iter_mut()
            .filter(|step| self.stride(step.op).is_none())
        {
            match &mut step.op {
                Op::Load { from: at, .. } if at.base == old => *at = self.moved(*at)?,
                Op::Store { to: at, value } if at.base == old => {
                    *at = self.moved(*at)?;
                    replace(value, values);
                }
                &mut Op::Call(call) => {
                    (calls[call].inputs.iter_mut()).for_each(|input| replace(&mut input.1, values))
                }
                op => op.for_each_use(|value| replace(value, values)),
            }
        }
        match exit {
            Exit::Jump(_, arguments) if is_latch => {
                let others = arguments
                    .iter_mut()
                    .zip(phis)
                    .filter(|it| !self.moves(old, it.1));
                others.for_each(|(argument, _)| replace(argument, values));
            }
            Exit::Branch { test, .. } => match self.moved_end(*test, values) {
                Some(moved) => *test = moved,
                None => exit.for_each_use(|value| replace(value, values)),
            },
            _ => exit.for_each_use(|value| replace(value, values)),
        }
        let Some(record) = record else {
            return is_followed.then_some(0.0);
        };
        let reads = |step: &Step| step.op.uses(calls).iter().any(|&it| self.moves(record, it));
        let mut at = steps.iter().position(reads).unwrap_or(steps.len());
        let tests_carry = matches!(
            exit,
            Exit::Branch {
                test: Test::Carry,
                ..
            }
        );
        while steps
            .get(at)
            .map_or(tests_carry, |step| step.op.reads_carry())
        {
            at -= 1;
        }
        let place = steps.get(at).or(steps.last()).and_then(|step| step.place);
        let op = self.sum(record, old, -i16::from(self.first.offset));
        steps.insert(at, Step { op, place });
        is_followed.then_some(*frequency)
    }

    /// An access through the moved pointer.
    fn moved(self, at: Address) -> Option<Address> {
        let offset = at.offset.checked_sub(self.first.offset)?;
        (offset.unsigned_abs() <= REACH).then_some(Address {
            offset,
            same_page: at.same_page && self.first.in_row,
            in_row: at.in_row && self.first.in_row,
            ..at
        })
    }

    /// A test of the pointer against a constant end, with the end moved as well.
    fn moved_end(self, test: Test, values: &mut Values) -> Option<Test> {
        let is_pointer = |word: Word| [self.first.base, self.next].contains(&word);
        let is_low = |value: Val| [self.first.base.low, self.next.low].contains(&value);
        let distance = self.first.offset as u16;
        let (left, right) = match test {
            Test::EqualWords(left, right) if is_pointer(left) && !self.in_page() => {
                return Some(Test::EqualWords(left, values.displaced(right, distance)?));
            }
            Test::Compare {
                less: false,
                left,
                right,
                ..
            } if is_low(left) => (left, right),
            Test::Zero(left) if is_low(left) => (left, Val::ZERO),
            _ => return None,
        };
        Some(Test::Compare {
            less: false,
            left,
            right: values.low_displaced(right, distance)?,
            memory: None,
        })
    }

    /// Moves the pointer that a jump from outside the loop starts it with.
    fn enter(self, function: &mut Function, index: usize) {
        let phis = &function.blocks[self.header].phis;
        let positions =
            (self.first.base.bytes()).map(|half| phis.iter().position(|&it| it == half));
        let Block {
            steps,
            exit,
            exit_place,
            ..
        } = &mut function.blocks[index];
        let Exit::Jump(_, arguments) = exit else {
            unreachable!("only a jump leads to a header");
        };
        let [low, high] = positions.map(|it| it.map_or(self.next.high, |it| arguments[it]));
        let (start, values) = (Word::new(low, high), &mut function.values);
        let constant = match self.in_page() {
            true => (values.low_displaced(low, self.first.offset as u16))
                .map(|low| Word::new(low, high)),
            false => values.displaced(start, self.first.offset as u16),
        };
        let moved = constant.unwrap_or_else(|| {
            let to = self.fresh(values);
            let op = self.sum(to, start, self.first.offset.into());
            steps.push(Step {
                op,
                place: *exit_place,
            });
            to
        });
        for (position, half) in positions.into_iter().zip(moved.bytes()) {
            position.into_iter().for_each(|it| arguments[it] = half);
        }
    }

    fn fresh(self, values: &mut Values) -> Word {
        let high = if self.in_page() {
            self.next.high
        } else {
            values.variable()
        };
        Word::new(values.variable(), high)
    }

    /// `to = from + distance`, in the halves that move.
    fn sum(self, to: Word, from: Word, distance: i16) -> Op {
        let (op, right, carry_out) = (Alu::Add, Word::number(distance as u16), false);
        let defined = |half: Val| if half == Val::NONE { Val::ZERO } else { half };
        let left = Word::new(defined(from.low), defined(from.high));
        if !self.in_page() {
            return Op::WordSum(WordSum {
                op,
                to,
                left,
                right,
                carry_out,
            });
        }
        let (to, left, right) = (to.low, left.low, right.low);
        Op::Arithmetic(Arithmetic {
            op,
            to,
            left,
            right,
            memory: None,
            carry_out,
        })
    }
}
