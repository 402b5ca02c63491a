//! A function's parameters, blocks and control flow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, leaves, low_bits};
use super::bulk::{Bulk, is_bulky};
use super::shape::{Shape, Step};
use super::{Lowering, PROGRAM, Unit};
use crate::banks::Holds;
use crate::debug::MomentId;
use crate::ir::{Block, BlockId, Exit, Function, FunctionId, Op, Operand, Phi};
use crate::llvm::{Attributes, Instruction, Kind, Result, Signature, Type, Typed};

/// Gives `function` its parameters and results.
pub fn declare(function: &mut Function, signature: &Signature) -> Result<()> {
    for param in &signature.params {
        for leaf in leaves(&param.ty)? {
            let value = function.new_value(leaf.width);
            function.params.push(value);
        }
    }
    function.results = leaves(&signature.result)?
        .iter()
        .map(|leaf| leaf.width)
        .collect();
    Ok(())
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn lower_function(
        &mut self,
        id: FunctionId,
        unit: Unit,
        signature: &Signature<'a>,
        body: &'a str,
    ) -> Result<()> {
        self.place = self.place_of(unit, signature.subprogram);
        let body = self.source(unit)?.body(body)?;
        let shape = self.shape(unit, &body)?;
        let function = Function {
            place: self.place,
            ..self.module.functions[id].clone()
        };
        let mut builder = Builder {
            lowering: self,
            unit,
            id,
            function,
            instructions: Vec::new(),
            locals: FxHashMap::default(),
            bulk: Bulk::default(),
            trusts_flags: true,
        };
        builder.params(signature)?;
        for block in &shape.blocks {
            builder.block(&shape, &shape.steps[block.clone()])?;
        }
        builder.join_phis(&shape)?;
        builder.rejoin()?;
        if builder.follows_variables() {
            builder.follow_variables(signature, &shape)?;
        }
        self.module.functions[id] = builder.function;
        Ok(())
    }
}

impl<'a> Builder<'_, '_, 'a> {
    fn params(&mut self, signature: &Signature<'a>) -> Result<()> {
        let mut values = self.function.params.clone().into_iter().map(Operand::Value);
        for param in &signature.params {
            let mut operands: Vec<_> = values.by_ref().take(leaves(&param.ty)?.len()).collect();
            self.promise_attributes(&operands, &param.ty, &param.attributes)?;
            if let (Some(align @ 2..), &[Operand::Value(pointer)], None) = (
                param.attributes.align,
                &operands[..],
                &param.attributes.by_value,
            ) {
                self.function.aligned.push((pointer, align.min(256) as u16));
            }
            if let (true, &[Operand::Value(pointer)]) = (param.attributes.no_alias, &operands[..]) {
                self.function.unaliased.push(pointer);
            }
            if let (Some(ty), Type::Pointer) = (&param.attributes.by_value, &param.ty) {
                let copy = self.local(ty.size(), param.attributes.align.unwrap_or(1))?;
                let op = Op::Copy {
                    to: copy,
                    from: operands[0],
                    length: Operand::int(ty.size().into(), 2),
                    may_overlap: false,
                };
                self.emit_many(op, &[]);
                operands = vec![copy];
            }
            self.locals.insert(param.name, operands);
        }
        Ok(())
    }

    /// A range says nothing of a value that may be poison.
    pub fn promise_attributes(
        &mut self,
        operands: &[Operand],
        ty: &Type,
        it: &Attributes,
    ) -> Result<()> {
        let range = it.range.filter(|_| it.defined && operands.len() == 1);
        let range = range.map_or(Vec::new(), |(first, end)| vec![first, end]);
        for (&operand, leaf) in operands.iter().zip(leaves(ty)?) {
            self.promise(operand, leaf.bits, &range);
        }
        Ok(())
    }

    fn follows_variables(&self) -> bool {
        self.unit == PROGRAM && self.lowering.rust_types.is_some()
    }

    fn go_to(&mut self, step: &Step) {
        let moment = self
            .follows_variables()
            .then_some(MomentId::at(step.number));
        let place = self
            .lowering
            .place_of(self.unit, step.instruction.attachment("dbg"));
        self.lowering.place = place.map(|it| it.during(moment));
    }

    fn block(&mut self, shape: &Shape<'_, 'a>, steps: &[Step<'_, 'a>]) -> Result<()> {
        let (mut phis, mut bulky_phis) = (Vec::new(), Vec::new());
        let (exit, steps) = steps.split_last().ok_or("a block has no instructions")?;
        for step in steps.iter().filter(|step| step.is_needed) {
            let instruction = step.instruction;
            self.go_to(step);
            self.trusts_flags = !step.is_frozen;
            if !matches!(instruction.kind, Kind::Phi(..)) {
                self.settle_phis(std::mem::take(&mut bulky_phis))?;
            }
            if self
                .bulk(&instruction.kind, instruction.result)
                .inspect_err(|_| self.fall_back_to_function())?
            {
                continue;
            }
            let results = match &instruction.kind {
                Kind::Phi(ty, _) if is_bulky(ty) => {
                    let (result, incoming) = (self.function.new_value(2), Vec::new());
                    phis.push(Phi { result, incoming });
                    bulky_phis.extend(
                        instruction
                            .result
                            .map(|name| (name, Operand::Value(result), ty)),
                    );
                    continue;
                }
                Kind::Phi(ty, _) => {
                    let first = phis.len();
                    phis.extend(leaves(ty)?.iter().map(|leaf| Phi {
                        result: self.function.new_value(leaf.width),
                        incoming: Vec::new(),
                    }));
                    phis[first..]
                        .iter()
                        .map(|phi| Operand::Value(phi.result))
                        .collect()
                }
                Kind::Load(flags, ordering, ty, pointer) => {
                    let holds = match self.holds(ty) {
                        // rustc puts this on each load of a typed value.
                        Holds::Integer if instruction.attachment("noundef").is_none() => {
                            Holds::Bytes
                        }
                        holds => holds,
                    };
                    let results =
                        self.load(*flags, *ordering, (ty, holds), pointer, step.vtable_slot)?;
                    self.promise_loaded(instruction, &results, ty)?;
                    results
                }
                kind => self
                    .compute(kind)
                    .inspect_err(|_| self.fall_back_to_function())?,
            };
            if let Some(name) = instruction.result {
                self.locals.insert(name, results);
            }
        }
        self.settle_phis(bulky_phis)?;
        self.go_to(exit);
        let exit = self
            .exit(shape, exit)
            .inspect_err(|_| self.fall_back_to_function())?;
        self.function.blocks.push(Block {
            phis,
            instructions: std::mem::take(&mut self.instructions),
            exit,
            exit_place: self.lowering.place,
        });
        Ok(())
    }

    fn fall_back_to_function(&mut self) {
        self.lowering.place = self.lowering.place.or(self.function.place);
    }

    fn integers(&self, instruction: &Instruction, name: &str) -> Option<Vec<u128>> {
        let source = self.lowering.source(self.unit).ok()?;
        source.integers(instruction.attachment(name)?)
    }

    fn promise_loaded(&mut self, load: &Instruction, results: &[Operand], ty: &Type) -> Result<()> {
        if let (Some(_), [result], Some(bits)) = (load.attachment("noundef"), results, ty.bits()) {
            self.promise(
                *result,
                bits,
                &self.integers(load, "range").unwrap_or_default(),
            );
        }
        Ok(())
    }

    /// Lowers anything that is neither a phi, a load nor an exit.
    pub fn compute(&mut self, kind: &Kind<'a>) -> Result<Vec<Operand>> {
        if let Some(limbs) = self.wide(kind)? {
            return Ok(limbs);
        }
        Ok(vec![match kind {
            Kind::Binary(opcode, _, left, right) if opcode.starts_with('f') => {
                self.float_arithmetic(opcode, left, right)?
            }
            Kind::Binary(opcode, flags, left, right) => {
                self.arithmetic(opcode, *flags, left, right)?
            }
            Kind::Compare(predicate, _, left, right) if matches!(left.ty, Type::Float(_)) => {
                self.float_comparison(predicate, left, right)?
            }
            Kind::Compare(predicate, flags, left, right) => {
                self.comparison(predicate, *flags, left, right)?
            }
            Kind::Cast(opcode, flags, operand, ty) => self.cast(opcode, *flags, operand, ty)?,
            Kind::Negate(operand) => self.float_negation(operand)?,
            Kind::ElementPointer(flags, element, base, indices) => {
                self.element_pointer(*flags, element, base, indices)?
            }
            Kind::Alloca(size, align) => self.local(*size, *align)?,
            Kind::Freeze(operand) => return self.freeze(operand),
            Kind::Select(operands) => return self.select_each(operands),
            Kind::Extract(aggregate, path) => {
                let range = member_range(&aggregate.ty, path)?;
                return Ok(self.operands(aggregate)?[range].to_vec());
            }
            Kind::Insert(aggregate, member, path) => {
                let mut operands = self.operands(aggregate)?;
                operands.splice(member_range(&aggregate.ty, path)?, self.operands(member)?);
                return Ok(operands);
            }
            Kind::Store(flags, ordering, value, pointer) => {
                self.store(*flags, *ordering, value, pointer)?;
                return Ok(Vec::new());
            }
            Kind::Fence => {
                self.barrier();
                return Ok(Vec::new());
            }
            Kind::Call(call) => return self.call(call),
            Kind::Unsupported(cause) => return Err(cause.clone()),
            _ => return Err("a block goes on after its end".to_owned()),
        }])
    }

    fn freeze(&mut self, operand: &Typed<'a>) -> Result<Vec<Operand>> {
        let operands = self.operands(operand)?.into_iter();
        let fixed = operands.map(|operand| match operand {
            Operand::Undefined(width) => Operand::Int(0, width),
            _ => operand,
        });
        Ok(fixed.collect())
    }

    fn select_each(&mut self, [condition, yes, no]: &[Typed<'a>; 3]) -> Result<Vec<Operand>> {
        let condition = self.scalar(condition)?;
        let pairs = self.operands(yes)?.into_iter().zip(self.operands(no)?);
        Ok(pairs
            .map(|(yes, no)| self.select(condition, yes, no))
            .collect())
    }

    fn exit(&mut self, shape: &Shape<'_, 'a>, step: &Step<'_, 'a>) -> Result<Exit> {
        let block = |label| {
            shape
                .labels
                .get(label)
                .copied()
                .flatten()
                .ok_or("a block is missing")
        };
        Ok(match &step.instruction.kind {
            Kind::Call(call) if step.is_panic => {
                Exit::Trap(self.lowering.explain_panic(self.unit, call)?)
            }
            Kind::Jump(label) => Exit::Jump(block(label)?),
            Kind::Branch(_, if_true, if_false) if if_true == if_false => {
                Exit::Jump(block(if_true)?)
            }
            Kind::Branch(condition, if_true, if_false) => Exit::Branch {
                condition: self.scalar(condition)?,
                if_true: block(if_true)?,
                if_false: block(if_false)?,
                likelihood: match self.integers(step.instruction, "prof").as_deref() {
                    Some(&[yes, no]) if yes | no != 0 => {
                        let (yes, no) = (yes as u32 as f32, no as u32 as f32);
                        Some(yes / (yes + no))
                    }
                    _ => None,
                },
            },
            Kind::Switch(value, default, cases) => {
                let (value, bits) = self.sized(value)?;
                let cases = cases
                    .iter()
                    .map(|(number, label)| Ok((number & low_bits(bits), block(label)?)));
                Exit::Switch {
                    value,
                    cases: cases.collect::<Result<_>>()?,
                    default: block(default)?,
                }
            }
            Kind::Return(None) => Exit::Return(Vec::new()),
            Kind::Return(Some(value)) => Exit::Return(self.operands(value)?),
            Kind::Unreachable => Exit::Unreachable,
            Kind::Unsupported(cause) => return Err(cause.clone()),
            _ => return Err("a block has no end".to_owned()),
        })
    }

    /// Gives the phis their operands, now that every value has been defined.
    fn join_phis(&mut self, shape: &Shape<'_, 'a>) -> Result<()> {
        let blocks = self.function.blocks.iter().enumerate();
        let edges = blocks.flat_map(|(from, block)| {
            block
                .exit
                .successors()
                .into_iter()
                .map(move |to| (BlockId::at(from), to.index()))
        });
        let edges: FxHashSet<_> = edges.collect();
        for (to, range) in shape.blocks.iter().enumerate() {
            let mut first = 0;
            for step in shape.steps[range.clone()]
                .iter()
                .filter(|step| step.is_needed)
            {
                let Kind::Phi(ty, incoming) = &step.instruction.kind else {
                    continue;
                };
                self.go_to(step);
                let mut seen = FxHashSet::default();
                for (value, label) in incoming {
                    let from = shape.labels.get(label).copied().unwrap_or(Some(BlockId(0)));
                    let Some(from) =
                        from.filter(|&it| edges.contains(&(it, to)) && seen.insert(it))
                    else {
                        continue;
                    };
                    let operands = match is_bulky(ty) {
                        true => vec![self.in_memory(value)?],
                        false => self.operands(value)?,
                    };
                    // A constant that the linker cannot compute is computed on the way in.
                    self.function.blocks[from]
                        .instructions
                        .append(&mut self.instructions);
                    for (phi, operand) in self.function.blocks[to].phis[first..]
                        .iter_mut()
                        .zip(operands)
                    {
                        phi.incoming.push((from, operand));
                    }
                }
                first += if is_bulky(ty) { 1 } else { leaves(ty)?.len() };
            }
        }
        Ok(())
    }
}

/// Where a member's scalars are among those of its aggregate.
fn member_range(mut ty: &Type, path: &[u32]) -> Result<std::ops::Range<usize>> {
    let all = leaves(ty)?;
    let mut offset = 0;
    for &index in path {
        let distance;
        (distance, ty) = ty.member(index).ok_or("there is no such member")?;
        offset += distance;
    }
    let first = all.partition_point(|leaf| leaf.offset < offset);
    Ok(first..first + leaves(ty)?.len())
}
