//! The values of a function, as a graph.

use rustc_hash::FxHashMap;

use super::Action;
use crate::llvm::{Call, Instruction, Kind, Signature, Source, Type, Typed, Value};
use crate::lower::builder::low_bits;
use crate::lower::memory::{Distance, distances};

pub type NodeId = usize;

/// A value. An aggregate is the number that its bytes make.
#[derive(Clone)]
pub struct Node<'a> {
    pub form: Form<'a>,
    pub bits: u32,
    /// The instruction that it comes from, or else 0.
    pub step: usize,
    /// The instructions that use it, if it has a name.
    pub users: Vec<usize>,
    /// Its name in the IR.
    pub name: Option<&'a str>,
    /// The first number that it can be, and the one after the last.
    pub range: Option<(u128, u128)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form<'a> {
    /// It is undefined, or too wide.
    Unknown,
    Number(u128),
    Global(&'a str),
    /// The address of a local of this size.
    Local(u32),
    Parameter,
    Call,
    Load(NodeId),
    /// With the block that each comes from.
    Phi(Vec<(usize, NodeId)>),
    /// An opcode, a predicate or an intrinsic's name. `offset` is a sum that stays in one object.
    Made(&'a str, Vec<NodeId>),
}

pub struct Nodes<'a> {
    pub all: Vec<Node<'a>>,
    named: FxHashMap<&'a str, NodeId>,
    /// Those that are no instruction, so that two records which say the same are equal.
    shared: FxHashMap<(Form<'a>, u32), NodeId>,
}

impl Node<'_> {
    pub fn number(&self) -> Option<u128> {
        match self.form {
            Form::Number(number) => Some(number),
            _ => None,
        }
    }
}

fn bits_of(ty: &Type) -> u32 {
    ty.bits().unwrap_or(ty.size().saturating_mul(8))
}

/// How many bits into an aggregate a member starts.
fn start_of(mut ty: &Type, path: &[u32]) -> Option<(u32, u32)> {
    let mut start = 0_u32;
    for &index in path {
        let offset;
        (offset, ty) = ty.member(index)?;
        start = start.checked_add(offset.checked_mul(8)?)?;
    }
    Some((start, bits_of(ty)))
}

impl<'a> Nodes<'a> {
    pub fn new(signature: &Signature<'a>) -> Self {
        let mut nodes = Self {
            all: Vec::new(),
            named: FxHashMap::default(),
            shared: FxHashMap::default(),
        };
        for param in &signature.params {
            let id = nodes.add(Form::Parameter, bits_of(&param.ty));
            nodes.all[id].name = Some(param.name);
            nodes.all[id].range = param.attributes.range;
            nodes.named.insert(param.name, id);
        }
        nodes
    }

    fn add(&mut self, form: Form<'a>, bits: u32) -> NodeId {
        let fits = (1..=128).contains(&bits);
        self.all.push(Node {
            form: if fits { form } else { Form::Unknown },
            bits: if fits { bits } else { 1 },
            step: 0,
            users: Vec::new(),
            name: None,
            range: None,
        });
        self.all.len() - 1
    }

    pub fn share(&mut self, form: Form<'a>, bits: u32) -> NodeId {
        if let Some(&id) = self.shared.get(&(form.clone(), bits)) {
            return id;
        }
        let id = self.add(form.clone(), bits);
        self.shared.insert((form, bits), id);
        id
    }

    pub fn number(&mut self, number: u128, bits: u32) -> NodeId {
        self.share(Form::Number(number & low_bits(bits.min(128))), bits)
    }

    pub fn made(&mut self, operator: &'a str, operands: &[NodeId], bits: u32) -> NodeId {
        self.share(Form::Made(operator, operands.to_vec()), bits)
    }

    pub fn operand(&mut self, it: &Typed<'a>) -> NodeId {
        let bits = bits_of(&it.ty);
        let form = match &it.value {
            Value::Local(name) => match self.named.get(name) {
                Some(&id) => return id,
                None => Form::Unknown,
            },
            Value::Bits(number) => return self.number(*number, bits),
            Value::Zero => Form::Number(0),
            Value::Global(name) => Form::Global(name),
            Value::Expression(kind) => self.form(kind).0,
            Value::Aggregate(members) => {
                let mut whole = self.number(0, bits);
                for (index, member) in (0..).zip(members).take(16) {
                    let form = self.inserted((whole, &it.ty), member, &[index]);
                    whole = self.share(form, bits);
                }
                return whole;
            }
            Value::Undefined | Value::Bytes(_) => Form::Unknown,
        };
        self.share(form, bits)
    }

    fn inserted(&mut self, (whole, ty): (NodeId, &Type), new: &Typed<'a>, at: &[u32]) -> Form<'a> {
        let Some((start, bits)) = start_of(ty, at) else {
            return Form::Unknown;
        };
        let [whole, new] = [(whole, bits_of(ty)), (self.operand(new), bits)].map(|(id, bits)| {
            match self.all[id].form {
                Form::Unknown => self.number(0, bits),
                _ => id,
            }
        });
        Form::Made("insert", vec![whole, new, self.number(start.into(), 16)])
    }

    /// With its bits.
    fn form(&mut self, kind: &Kind<'a>) -> (Form<'a>, u32) {
        let mut made = |operator, operands: &[&Typed<'a>], bits| {
            let operands = operands.iter().map(|it| self.operand(it));
            (Form::Made(operator, operands.collect()), bits)
        };
        match kind {
            Kind::Binary(opcode, _, a, b) => made(opcode, &[a, b], bits_of(&a.ty)),
            Kind::Compare(predicate, _, a, b) => made(predicate, &[a, b], 1),
            Kind::Cast(opcode, _, a, ty) => made(opcode, &[a], bits_of(ty)),
            Kind::Negate(a) => made("fneg", &[a], bits_of(&a.ty)),
            Kind::Freeze(a) => made("zext", &[a], bits_of(&a.ty)),
            Kind::Select(all) => made("select", &all.each_ref(), bits_of(&all[1].ty)),
            Kind::ElementPointer(_, element, base, indices) => {
                let form = distances(element, indices).map(|it| self.address(base, it));
                (form.unwrap_or(Form::Unknown), 16)
            }
            Kind::Extract(whole, path) => {
                let (start, bits) = start_of(&whole.ty, path).unwrap_or((0, 0));
                let operands = vec![self.operand(whole), self.number(start.into(), 16)];
                (Form::Made("lshr", operands), bits)
            }
            Kind::Insert(whole, new, path) => {
                let old = (self.operand(whole), &whole.ty);
                (self.inserted(old, new, path), bits_of(&whole.ty))
            }
            Kind::Alloca(size, _) => (Form::Local(*size), 16),
            Kind::Load(_, _, ty, address) => (Form::Load(self.operand(address)), bits_of(ty)),
            Kind::Phi(ty, incoming) => {
                // Its constants must come before it.
                incoming.iter().for_each(|it| _ = self.operand(&it.0));
                (Form::Phi(Vec::new()), bits_of(ty))
            }
            Kind::Call(call) => match intrinsic(call) {
                Some(name) => made(
                    name,
                    &Vec::from_iter(&call.arguments),
                    bits_of(&call.result),
                ),
                None => (Form::Call, bits_of(&call.result)),
            },
            _ => (Form::Unknown, 0),
        }
    }

    fn address(&mut self, base: &Typed<'a>, distances: Vec<Distance<'_, 'a>>) -> Form<'a> {
        let mut whole = None;
        for distance in distances {
            let part = match distance {
                Distance::Fixed(bytes) => self.number(bytes.into(), 16),
                Distance::Scaled(index, size) => {
                    let (index, size) = (self.operand(index), self.number(size.into(), 16));
                    let index = self.made("sext", &[index], 16);
                    self.made("mul", &[index, size], 16)
                }
            };
            whole = Some(whole.map_or(part, |it| self.made("add", &[it, part], 16)));
        }
        let whole = whole.unwrap_or_else(|| self.number(0, 16));
        Form::Made("offset", vec![self.operand(base), whole])
    }

    /// Adds the result of an instruction, and tells what else it does.
    pub fn define(&mut self, source: &Source, it: &Instruction<'a>, step: usize) -> Action {
        if let Some(name) = it.result {
            let (form, bits) = self.form(&it.kind);
            let id = self.add(form, bits);
            let range = it.attachment("range").and_then(|it| source.integers(it));
            self.all[id].range = match (&it.kind, range.as_deref()) {
                (_, Some(&[first, end])) => Some((first, end)),
                (Kind::Call(call), _) => call.result_attributes.range,
                _ => None,
            };
            (self.all[id].step, self.all[id].name) = (step, Some(name));
            self.named.insert(name, id);
        }
        match &it.kind {
            // Such as the rest of a `None`. No value that can be shown depends on it.
            Kind::Store(_, _, value, _) if matches!(value.value, Value::Undefined) => Action::Other,
            Kind::Store(_, _, value, address) => Action::Store {
                address: self.operand(address),
                size: value.ty.size().try_into().ok(),
                value: Some(self.operand(value)),
            },
            Kind::Call(call) => match (intrinsic(call), &call.arguments[..]) {
                (None, _) if source.is_pure(call) => Action::Other,
                (None, _) => Action::Call,
                (Some("memcpy" | "memmove" | "memset"), [address, _, size, _]) => {
                    let size = self.operand(size);
                    Action::Store {
                        address: self.operand(address),
                        size: self.all[size].number().map(|it| it as u16),
                        value: None,
                    }
                }
                _ => Action::Other,
            },
            Kind::Branch(..) | Kind::Switch(..) => Action::Branch,
            Kind::Jump(_) => Action::Jump,
            _ => Action::Other,
        }
    }

    /// See [`Step::written`](super::Step::written).
    pub fn written(&mut self, source: &Source, kind: &Kind<'a>, action: Action) -> Vec<NodeId> {
        match (kind, action) {
            (Kind::Store(_, _, value, address), _) if value.ty == Type::Pointer => {
                vec![self.operand(address), self.operand(value)]
            }
            (_, Action::Store { address, .. }) => vec![address],
            (Kind::Call(call), Action::Call) => {
                let pointees = call.callee().map_or(Vec::new(), |it| source.pointees(it));
                let is_written = |&(at, it): &(usize, &Typed)| {
                    it.ty == Type::Pointer && pointees.get(at).is_none_or(|it| !it.is_unwritten)
                };
                let pointers = call.arguments.iter().enumerate().filter(is_written);
                pointers.map(|it| self.operand(it.1)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn note_uses(&mut self, user: &Instruction<'a>, step: usize) {
        user.kind.for_each_operand(|it| {
            if let Value::Local(name) = it.value
                && let Some(&id) = self.named.get(name)
            {
                self.all[id].users.push(step);
            }
        });
    }

    /// Gives a phi its values, once all of them have been defined.
    pub fn join<'t>(
        &mut self,
        phi: &Instruction<'a>,
        incoming: impl Iterator<Item = (usize, &'t Typed<'a>)>,
    ) where
        'a: 't,
    {
        let defined = incoming.filter(|it| it.1.value != Value::Undefined);
        let defined = Vec::from_iter(defined.map(|(from, it)| (from, self.operand(it))));
        if let Some(&id) = phi.result.and_then(|it| self.named.get(it))
            && let Form::Phi(incoming) = &mut self.all[id].form
        {
            *incoming = defined;
        }
    }
}

/// Its name, without the types at the end.
fn intrinsic<'a>(call: &Call<'a>) -> Option<&'a str> {
    let mut name = call.callee()?.strip_prefix("llvm.")?;
    while let Some((rest, last)) = name.rsplit_once('.')
        && last.ends_with(|it: char| it.is_ascii_digit())
    {
        name = rest;
    }
    Some(name)
}
