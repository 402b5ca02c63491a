//! Random programs that always end and do nothing undefined.

mod objects;

use fastrand::Rng;

use crate::ir::Binary::*;
use crate::ir::Predicate::*;
use crate::ir::*;

pub const BINARIES: [Binary; 13] = [
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr,
];
pub const PREDICATES: [Predicate; 6] = [Eq, Ne, ULt, ULe, SLt, SLe];
const WIDTHS: [u8; 16] = [1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 4, 4, 3, 8, 16];
const GLOBALS: &str = "g0 = variable 1400\ng1 = variable 120\ng2 = local f0 90\ng3 = constant 40 [3, 9, 1, 20, 7, 7, 2]\ng4 = local f0 12\ng5 = local f0 12\ng6 = local f0 12";

/// What the generator asks of its source of choices.
pub trait Draw {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T;
    /// Often small, or near a power of two.
    fn number(&mut self, width: u8) -> u128;
}

impl Draw for Rng {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        *self.choice(from).unwrap()
    }

    fn number(&mut self, width: u8) -> u128 {
        let power = 1u128 << self.usize(..8 * usize::from(width));
        let bits = match self.usize(..8) {
            0 | 1 => self.usize(..12) as u128,
            2 => self.usize(..300) as u128,
            3 => (self.usize(..130) as u128).wrapping_neg(),
            4 => power,
            5 => power - 1,
            _ => self.u128(..),
        };
        bits & mask(width)
    }
}

/// A module whose first function takes a byte, a word and a long, and calls the others.
pub fn generate(random: &mut Rng) -> Module {
    let mut module = Module::parse(GLOBALS);
    module
        .functions
        .resize(1 + random.usize(..3), Function::default());
    module.global_asm.push(AsmText {
        pieces: vec![AsmPiece::Address(Symbol::Function(FunctionId(0)), 0)],
        file: None,
    });
    for at in (0..module.functions.len()).rev() {
        let mut function = Function {
            name: format!("f{at}"),
            results: (0..1 + random.usize(..2))
                .map(|_| random.pick(&WIDTHS))
                .collect(),
            blocks: vec![Block::new(Exit::Unreachable)],
            ..Function::default()
        };
        function.params = [1, 2, 4].map(|width| function.new_value(width)).to_vec();
        let mut writer = Writer {
            values: function.params.iter().map(|&param| param.into()).collect(),
            at: BlockId(0),
            id: at,
            module: &module,
            function,
            random,
        };
        writer.clear_locals();
        writer.statements(0);
        let results = writer.function.results.clone();
        let results = results
            .into_iter()
            .map(|width| writer.value(width))
            .collect();
        writer.end(Exit::Return(results));
        module.functions[at] = writer.function;
    }
    module
}

struct Writer<'a> {
    random: &'a mut Rng,
    module: &'a Module,
    function: Function,
    id: usize,
    at: BlockId,
    /// What is in scope.
    values: Vec<Operand>,
}

impl Writer<'_> {
    fn add(&mut self, op: Op, widths: &[u8]) -> Vec<Operand> {
        let results: Vec<_> = widths.iter().map(|&w| self.function.new_value(w)).collect();
        let operands = results.iter().map(|&result| result.into()).collect();
        let place = None;
        (self.function.blocks[self.at].instructions).push(Instruction { results, op, place });
        operands
    }

    fn emit(&mut self, op: Op, width: u8) -> Operand {
        self.add(op, &[width])[0]
    }

    fn by(&mut self, binary: Binary, a: Operand, number: u128) -> Operand {
        let width = self.function.width(a);
        self.emit(
            Op::Binary(binary, a, Operand::int(number, width), Facts::default()),
            width,
        )
    }

    fn block(&mut self) -> BlockId {
        self.function.add_block(Block::new(Exit::Unreachable))
    }

    fn end(&mut self, exit: Exit) {
        self.function.blocks[self.at].exit = exit;
    }

    fn branch(&mut self, condition: Operand, if_true: BlockId, if_false: BlockId) {
        self.end(Exit::Branch {
            condition,
            if_true,
            if_false,
            likelihood: None,
        });
    }

    fn convert(&mut self, a: Operand, width: u8) -> Operand {
        let extension = self
            .random
            .pick(&[Cast::ZeroExtend, Cast::ZeroExtend, Cast::SignExtend]);
        match self.function.width(a) {
            from if from == width => a,
            from if from > width => self.emit(Op::Cast(Cast::Truncate, a), width),
            _ => self.emit(Op::Cast(extension, a), width),
        }
    }

    /// Mostly a recent one.
    fn any_value(&mut self) -> Operand {
        let reach = self.random.pick(&[1, 2, 4, 100]).min(self.values.len());
        self.random.pick(&self.values[self.values.len() - reach..])
    }

    fn value(&mut self, width: u8) -> Operand {
        let value = self.any_value();
        self.convert(value, width)
    }

    fn operand(&mut self, width: u8) -> Operand {
        match self.random.usize(..2) {
            0 => Operand::Int(self.random.number(width), width),
            _ => self.value(width),
        }
    }

    fn condition(&mut self) -> Operand {
        if self.random.usize(..4) == 0 {
            let (a, b, fixed) = (
                self.condition(),
                self.condition(),
                self.random.usize(..2) as u128,
            );
            let op = match self.random.usize(..5) {
                0 => Op::Select(a, b, Operand::Int(fixed, 1)),
                1 => Op::Select(a, Operand::Int(fixed, 1), b),
                _ => Op::Binary(self.random.pick(&[And, Or, Xor]), a, b, Facts::default()),
            };
            return self.emit(op, 1);
        }
        let a = self.any_value();
        let b = self.operand(self.function.width(a));
        let (predicate, (a, b)) = (
            self.random.pick(&PREDICATES),
            self.random.pick(&[(a, b), (b, a)]),
        );
        self.emit(Op::Compare(predicate, a, b), 1)
    }

    fn expression(&mut self) -> Operand {
        let width = self.random.pick(&WIDTHS);
        let (a, mut b, bits) = (self.value(width), self.operand(width), 8 * width);
        let op = match self.random.usize(..16) {
            0 => {
                use Unary::*;
                Op::Unary(
                    self.random.pick(&[
                        SwapBytes,
                        ReverseBits,
                        CountOnes,
                        LeadingZeros,
                        TrailingZeros,
                    ]),
                    a,
                )
            }
            1 => Op::Funnel {
                high: a,
                low: b,
                bits: 1 + self.random.usize(..usize::from(bits) - 1) as u8,
            },
            2 if width > 1 => Op::Concat(vec![self.operand(1), self.operand(width - 1)]),
            3 | 4 => Op::Select(self.condition(), self.operand(width), b),
            5 => return self.condition(),
            6 => Op::Load(self.access(width)),
            7 => {
                let bits = self.random.usize(..512) as u128;
                return self.by(And, a, bits);
            }
            _ => {
                let binary = self
                    .random
                    .pick(&[&BINARIES[..], &[Add, Add, Add, Sub, Shl, Or]].concat());
                match binary {
                    Shl | LShr | AShr => b = self.by(URem, b, bits.into()),
                    UDiv | URem | SDiv | SRem => {
                        let near_zero = self.by(Add, b, 1);
                        let is_bad =
                            self.emit(Op::Compare(ULt, near_zero, Operand::Int(2, width)), 1);
                        b = self.emit(Op::Select(is_bad, Operand::Int(10, width), b), width);
                    }
                    _ => {}
                }
                Op::Binary(binary, a, b, Facts::default())
            }
        };
        self.emit(op, width)
    }

    /// An address with `room` bytes after it, kept inside its object by a mask or by a trap.
    fn address(&mut self, room: u8, writable: bool) -> Operand {
        let id = GlobalId::at(self.random.pick(&[
            0,
            0,
            1,
            if self.id == 0 { 2 } else { 1 },
            if writable { 0 } else { 3 },
        ]));
        let (start, scale) = (
            self.random.usize(..4) as u16,
            self.random.pick(&[1, 1, 2, 4, 7]),
        );
        let count = u128::from((self.module.globals[id].size - start - u16::from(room)) / scale);
        let mut index = self.operand(2);
        if self.random.usize(..4) == 0 {
            let is_inside = self.emit(Op::Compare(ULt, index, Operand::Int(count, 2)), 1);
            let (inside, outside) = (self.block(), self.block());
            self.branch(is_inside, inside, outside);
            self.function.blocks[outside].exit = Exit::Trap(Some("bounds".into()));
            self.at = inside;
        } else {
            index = self.by(And, index, (1 << count.ilog2()) - 1);
        }
        let offset = self.by(Mul, index, scale.into());
        let facts = Facts {
            in_bounds: true,
            no_unsigned_wrap: true,
            ..Facts::default()
        };
        let base = Operand::Address(Symbol::Global(id), start);
        self.emit(Op::Binary(Add, base, offset, facts), 2)
    }

    fn access(&mut self, width: u8) -> Access {
        let offset = self.random.usize(..4) as u8;
        Access::new(self.address(width + offset, false), offset.into())
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..=self.random.usize(..if depth == 0 { 12 } else { 4 }) {
            match self.random.usize(..27) {
                0 | 1 if depth < 3 => self.choice(depth + 1),
                2 | 3 if depth < 2 && self.id == 0 || depth == 0 && self.random.usize(..9) == 0 => {
                    self.repeat(depth + 1)
                }
                4..=6 => {
                    let value = self.any_value();
                    let mut access = Access::new(self.address(self.function.width(value), true), 0);
                    access.volatile = self.random.usize(..4) == 0;
                    self.add(Op::Store(access, value), &[]);
                }
                7 => {
                    let (to, from, length) = (
                        self.address(16, true),
                        self.address(16, false),
                        self.operand(2),
                    );
                    let (length, byte) = (self.by(And, length, 15), self.operand(1));
                    let ops = [
                        Op::Fill { to, byte, length },
                        Op::Copy {
                            to,
                            from,
                            length,
                            may_overlap: true,
                        },
                    ];
                    let op = ops[self.random.usize(..2)].clone();
                    self.add(op, &[]);
                }
                8 if self.id + 1 < self.module.functions.len() => {
                    let callee = FunctionId::at(self.id + 1);
                    let arguments = [1, 2, 4].map(|width| self.operand(width)).to_vec();
                    let call = Op::Call(Callee::Direct(Symbol::Function(callee)), arguments);
                    let results = self.add(call, &self.module.functions[callee].results);
                    self.values.extend(results);
                }
                9 => self.probes(),
                10 => self.constant_switch(),
                11 | 12 if self.id == 0 => self.use_record(),
                14 if depth < 2 => self.split_loop(),
                15 if depth == 0 => self.inclusive_loop(),
                13 if self.id == 0 && depth < 2 => self.short_list(),
                _ => {
                    let value = self.expression();
                    self.values.push(value);
                }
            }
        }
    }

    fn phi(&mut self, block: BlockId, incoming: Vec<(BlockId, Operand)>) -> Operand {
        let result = self.function.new_value(self.function.width(incoming[0].1));
        self.function.blocks[block]
            .phis
            .push(Phi { result, incoming });
        self.values.push(result.into());
        result.into()
    }

    fn choice(&mut self, depth: u32) {
        let arms: Vec<_> = (0..self.random.pick(&[2, 2, 2, 3, 5]))
            .map(|_| self.block())
            .collect();
        if let [if_true, if_false] = arms[..] {
            let condition = self.condition();
            self.branch(condition, if_true, if_false);
        } else {
            let value = self.any_value();
            let (first, gap) = (
                self.random.pick(&[0, 0, 1, 90]),
                self.random.pick(&[1, 1, 9]),
            );
            let cases = (0..2 + self.random.usize(..14))
                .map(|at| (first + gap * at as u128, arms[at % arms.len()]));
            let (cases, default) = (cases.collect(), arms[arms.len() - 1]);
            self.end(Exit::Switch {
                value,
                cases,
                default,
            });
        }
        let reached = self.function.blocks[self.at].exit.successors();
        let (join, scope) = (self.block(), self.values.len());
        let mut merges = [(); 2].map(|()| (self.random.pick(&WIDTHS), Vec::new()));
        for arm in reached {
            self.at = arm;
            if self.random.usize(..3) > 0 {
                self.statements(depth);
            }
            for (width, incoming) in &mut merges {
                incoming.push((self.at, self.operand(*width)));
            }
            self.end(Exit::Jump(join));
            self.values.truncate(scope);
        }
        self.at = join;
        for (_, incoming) in merges {
            self.phi(join, incoming);
        }
    }

    fn repeat(&mut self, depth: u32) {
        let (width, step) = (
            self.random.pick(&[1, 2, 2, 2, 4]),
            self.random.pick(&[1, 1, 1, 2, 7, u128::MAX]),
        );
        let start = self.random.pick(&[Some(0), Some(0), Some(3), None]);
        let start = start.map_or_else(|| self.operand(width), |start| Operand::Int(start, width));
        let count = self.operand(width);
        let most = self.random.pick(if depth == 1 {
            &[3, 15, 15, 255, 511]
        } else {
            &[3, 7]
        });
        let count = self.by(And, count, most);
        let count = self.by(Add, count, 1);
        let span = self.by(Mul, count, step);
        let limit = self.emit(Op::Binary(Add, start, span, Facts::default()), width);
        let carried = self.any_value();
        let (entry, header) = (self.at, self.block());
        self.end(Exit::Jump(header));
        self.at = header;
        self.phi(header, vec![(entry, carried)]);
        let variable = self.phi(header, vec![(entry, start)]);
        let next = self.by(Add, variable, step);
        self.statements(depth);
        let carried = self.value(self.function.width(carried));
        let predicate = if step == 1 {
            self.random.pick(&[Ne, Ne, ULt])
        } else {
            Ne
        };
        let (goes_on, exit) = (
            self.emit(Op::Compare(predicate, next, limit), 1),
            self.block(),
        );
        self.branch(goes_on, header, exit);
        for (phi, operand) in self.function.blocks[header]
            .phis
            .iter_mut()
            .zip([carried, next])
        {
            phi.incoming.push((self.at, operand));
        }
        self.at = exit;
    }
}
