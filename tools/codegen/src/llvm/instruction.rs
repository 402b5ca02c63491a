//! Instructions.

use super::cursor::Cursor;
use super::{Attributes, Item, Result, Source, Type, Typed, Value, vocabulary};

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction<'a> {
    pub result: Option<&'a str>,
    pub kind: Kind<'a>,
    /// Its own text, and that of its metadata attachments.
    text: &'a str,
    attachments: &'a str,
    /// The lines of debug records before it.
    pub(super) records: &'a str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub no_unsigned_wrap: bool,
    pub no_signed_wrap: bool,
    pub in_bounds: bool,
    /// An `or` of operands with no bit in common.
    pub disjoint: bool,
    /// The operands of a comparison have the same sign, or that of a conversion has none.
    pub sign_is_known: bool,
    pub volatile: bool,
}

/// How a load or store is ordered against an interrupt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ordering {
    NotAtomic,
    Relaxed,
    /// Other accesses may not move across it.
    Barrier,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind<'a> {
    /// The opcode and the operands.
    Binary(&'a str, Flags, Typed<'a>, Typed<'a>),
    /// The predicate and the operands, which may be floats.
    Compare(&'a str, Flags, Typed<'a>, Typed<'a>),
    Cast(&'a str, Flags, Typed<'a>, Type),
    Negate(Typed<'a>),
    Freeze(Typed<'a>),
    Select(Box<[Typed<'a>; 3]>),
    /// The element type, the pointer and the indices.
    ElementPointer(Flags, Type, Typed<'a>, Vec<Typed<'a>>),
    Extract(Typed<'a>, Vec<u32>),
    /// The aggregate, the new member and its path.
    Insert(Typed<'a>, Typed<'a>, Vec<u32>),
    /// The size and the alignment.
    Alloca(u32, u32),
    Load(Flags, Ordering, Type, Typed<'a>),
    /// The value, then the pointer.
    Store(Flags, Ordering, Typed<'a>, Typed<'a>),
    Fence,
    Phi(Type, Vec<(Typed<'a>, &'a str)>),
    Call(Box<Call<'a>>),
    Jump(&'a str),
    Branch(Typed<'a>, &'a str, &'a str),
    /// The value, the default and the cases.
    Switch(Typed<'a>, &'a str, Vec<(u128, &'a str)>),
    Return(Option<Typed<'a>>),
    Unreachable,
    /// Why it could not be read. This is an error only if the instruction can run.
    Unsupported(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call<'a> {
    pub target: Target<'a>,
    pub arguments: Vec<Typed<'a>>,
    pub result: Type,
    pub result_attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target<'a> {
    Pointer(Typed<'a>),
    /// Both are still escaped.
    Asm {
        text: &'a str,
        constraints: &'a str,
    },
}

impl<'a> Call<'a> {
    /// The name of the function, if the call is direct.
    pub fn callee(&self) -> Option<&'a str> {
        match self.target {
            Target::Pointer(Typed {
                value: Value::Global(name),
                ..
            }) => Some(name),
            _ => None,
        }
    }
}

impl<'a> Instruction<'a> {
    pub(super) fn parse(source: &Source<'a>, text: &'a str) -> Self {
        let after_strings = text.rfind('"').unwrap_or(0);
        let end = text[after_strings..].find(", !");
        let (text, attachments) = text.split_at(end.map_or(text.len(), |it| it + after_strings));
        let mut cursor = Cursor::new(source, text);
        let mut result = None;
        if cursor.peek() == Some(b'%') {
            result = cursor.name('%').ok();
            cursor.eat("=");
        }
        let kind = cursor.kind().and_then(|kind| cursor.end().map(|()| kind));
        Self {
            result,
            kind: kind.unwrap_or_else(Kind::Unsupported),
            text,
            attachments,
            records: "",
        }
    }

    /// The list of alias scopes that it declares, as LLVM does where it has inlined a call.
    pub fn declared_scopes(&self) -> Option<u32> {
        let (_, list) = self.text.split_once(".noalias.scope.decl(metadata !")?;
        list.split(')').next()?.parse().ok()
    }

    /// The number of the metadata node that is attached as `name`, such as `dbg`.
    pub fn attachment(&self, name: &str) -> Option<u32> {
        self.attachments.split(", !").find_map(|attachment| {
            let number = attachment.strip_prefix(name)?.strip_prefix(" !")?;
            number.trim_ascii_end().parse().ok()
        })
    }
}

impl<'a> Kind<'a> {
    /// Visits the operands, without looking inside constants.
    pub fn for_each_operand(&self, mut visit: impl FnMut(&Typed<'a>)) {
        match self {
            Kind::Binary(_, _, first, second)
            | Kind::Compare(_, _, first, second)
            | Kind::Store(_, _, first, second)
            | Kind::Insert(first, second, _) => [first, second].into_iter().for_each(visit),
            Kind::Cast(_, _, only, _)
            | Kind::Negate(only)
            | Kind::Freeze(only)
            | Kind::Extract(only, _)
            | Kind::Load(_, _, _, only)
            | Kind::Branch(only, ..)
            | Kind::Switch(only, ..)
            | Kind::Return(Some(only)) => visit(only),
            Kind::Select(operands) => operands.iter().for_each(visit),
            Kind::ElementPointer(_, _, base, indices) => {
                visit(base);
                indices.iter().for_each(visit);
            }
            Kind::Phi(_, incoming) => incoming.iter().for_each(|(value, _)| visit(value)),
            Kind::Call(call) => {
                if let Target::Pointer(pointer) = &call.target {
                    visit(pointer);
                }
                call.arguments.iter().for_each(visit);
            }
            Kind::Alloca(..)
            | Kind::Fence
            | Kind::Jump(_)
            | Kind::Return(None)
            | Kind::Unreachable
            | Kind::Unsupported(_) => {}
        }
    }

    /// The labels that it may go to.
    pub fn successors(&self) -> Vec<&'a str> {
        match self {
            Kind::Jump(label) => vec![label],
            Kind::Branch(_, if_true, if_false) => vec![if_true, if_false],
            Kind::Switch(_, default, cases) => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl<'a> Cursor<'_, 'a> {
    fn kind(&mut self) -> Result<Kind<'a>> {
        let _ = self.eat_word("tail") || self.eat_word("notail") || self.eat_word("musttail");
        let opcode = self.word();
        let flags = self.flags();
        Ok(match opcode {
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "and" | "or" | "xor"
            | "shl" | "lshr" | "ashr" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                let (left, right) = self.two_of_a_type()?;
                Kind::Binary(opcode, flags, left, right)
            }
            "icmp" | "fcmp" => {
                let predicate = self.word();
                let (left, right) = self.two_of_a_type()?;
                Kind::Compare(predicate, flags, left, right)
            }
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast"
            | "addrspacecast" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" => {
                self.cast(opcode, flags)?
            }
            "fneg" => Kind::Negate(self.typed()?),
            "freeze" => Kind::Freeze(self.typed()?),
            "select" => Kind::Select(Box::new([self.typed()?, self.next()?, self.next()?])),
            "getelementptr" => self.element_pointer(flags)?,
            "extractvalue" => Kind::Extract(self.typed()?, self.path()?),
            "insertvalue" => Kind::Insert(self.typed()?, self.next()?, self.path()?),
            "alloca" => self.alloca()?,
            "load" => {
                let (ty, pointer) = (self.ty()?, self.next()?);
                Kind::Load(flags, self.ordering()?, ty, pointer)
            }
            "store" => {
                let (value, pointer) = (self.typed()?, self.next()?);
                Kind::Store(flags, self.ordering()?, value, pointer)
            }
            "fence" => self.ordering().map(|_| Kind::Fence)?,
            "phi" => self.phi()?,
            "call" => Kind::Call(Box::new(self.call()?)),
            "br" if self.starts_with("label") => Kind::Jump(self.label()?),
            "br" => Kind::Branch(self.typed()?, self.label()?, self.label()?),
            "switch" => self.switch()?,
            "ret" if self.eat_word("void") => Kind::Return(None),
            "ret" => Kind::Return(Some(self.typed()?)),
            "unreachable" => Kind::Unreachable,
            _ => return Err(refusal(opcode)),
        })
    }

    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        loop {
            match self.peek_word() {
                "nuw" => flags.no_unsigned_wrap = true,
                "nsw" => flags.no_signed_wrap = true,
                "inbounds" => flags.in_bounds = true,
                "disjoint" => flags.disjoint = true,
                "samesign" | "nneg" => flags.sign_is_known = true,
                "volatile" => flags.volatile = true,
                "nusw" | "exact" | "atomic" | "fast" | "nnan" | "ninf" | "nsz" | "arcp"
                | "contract" | "afn" | "reassoc" => {}
                _ => return flags,
            }
            self.word();
        }
    }

    /// A comma and an operand.
    fn next(&mut self) -> Result<Typed<'a>> {
        self.expect(",")?;
        self.typed()
    }

    fn two_of_a_type(&mut self) -> Result<(Typed<'a>, Typed<'a>)> {
        let left = self.typed()?;
        self.expect(",")?;
        let right = self.value(left.ty.clone())?;
        Ok((left, right))
    }

    pub(super) fn cast(&mut self, opcode: &'a str, flags: Flags) -> Result<Kind<'a>> {
        let operand = self.typed()?;
        self.expect("to")?;
        Ok(Kind::Cast(opcode, flags, operand, self.ty()?))
    }

    pub(super) fn element_pointer(&mut self, flags: Flags) -> Result<Kind<'a>> {
        let (element, base) = (self.ty()?, self.next()?);
        let mut indices = Vec::new();
        while self.eat(",") {
            indices.push(self.typed()?);
        }
        Ok(Kind::ElementPointer(flags, element, base, indices))
    }

    fn path(&mut self) -> Result<Vec<u32>> {
        let mut path = Vec::new();
        while self.eat(",") {
            path.push(self.count()?);
        }
        Ok(path)
    }

    fn alloca(&mut self) -> Result<Kind<'a>> {
        let (mut size, mut align) = (self.ty()?.size(), 1);
        while self.eat(",") {
            if self.eat_word("align") {
                align = self.count()?;
            } else {
                self.ty()?;
                let cure = "a local's size must be known when compiling; use an array or a `Vec`";
                size = size.saturating_mul(self.count().map_err(|_| cure)?);
            }
        }
        Ok(Kind::Alloca(size, align))
    }

    /// Also takes the alignment after it, which a Z80 does not need.
    fn ordering(&mut self) -> Result<Ordering> {
        if self.eat_word("syncscope") {
            self.parentheses()?;
        }
        let ordering = match self.word() {
            "" => Ordering::NotAtomic,
            "unordered" | "monotonic" => Ordering::Relaxed,
            "acquire" | "release" | "acq_rel" | "seq_cst" => Ordering::Barrier,
            word => return Err(vocabulary::unknown("ordering", word)),
        };
        if self.eat(", align ") {
            self.count()?;
        }
        Ok(ordering)
    }

    fn phi(&mut self) -> Result<Kind<'a>> {
        let ty = self.ty()?;
        let mut incoming = Vec::new();
        loop {
            self.expect("[")?;
            let value = self.value(ty.clone())?;
            self.expect(",")?;
            incoming.push((value, self.name('%')?));
            self.expect("]")?;
            if !self.eat(",") {
                return Ok(Kind::Phi(ty, incoming));
            }
        }
    }

    fn label(&mut self) -> Result<&'a str> {
        self.eat(",");
        self.expect("label")?;
        self.name('%')
    }

    fn switch(&mut self) -> Result<Kind<'a>> {
        let (value, default) = (self.typed()?, self.label()?);
        self.expect("[")?;
        let mut cases = Vec::new();
        while !self.eat("]") {
            self.ty()?;
            cases.push((self.integer()?, self.label()?));
        }
        Ok(Kind::Switch(value, default, cases))
    }

    fn call(&mut self) -> Result<Call<'a>> {
        let result_attributes = self.attributes_before_type()?;
        let result = self.ty()?;
        if self.parentheses()?.is_some_and(|it| it.contains("...")) {
            return Err(VARIADIC.to_owned());
        }
        let target = if self.eat_word("asm") {
            while self.eat_word("sideeffect") || self.eat_word("alignstack") {}
            let text = self.string()?;
            self.expect(",")?;
            let constraints = self.string()?;
            Target::Asm { text, constraints }
        } else {
            Target::Pointer(self.value(Type::Pointer)?)
        };
        // Only hints take metadata, and they are dropped whole.
        let arguments = if self.starts_with("(metadata") {
            self.parentheses()?;
            Vec::new()
        } else {
            self.expect("(")?;
            self.list(")", |cursor| {
                let ty = cursor.ty()?;
                cursor.attributes_before_value()?;
                cursor.value(ty)
            })?
        };
        while self.attribute_or_group(&mut Attributes::default())? {}
        let call = Call {
            target,
            arguments,
            result,
            result_attributes,
        };
        // What is assumed may go unused. Any other call's bundles say how it is to be made.
        if call.callee() == Some("llvm.assume") && self.eat("[") {
            self.list("]", |bundle| {
                bundle.string().and_then(|_| bundle.parentheses())
            })?;
        }
        self.refuse_unknown_effect(&call)?;
        Ok(call)
    }

    /// `lower` drops an intrinsic unseen if its result is unused, or if a panic is sure to follow.
    fn refuse_unknown_effect(&self, call: &Call) -> Result<()> {
        if let Some(name) = call.callee()
            && name
                .strip_prefix("llvm.")
                .is_some_and(|it| !vocabulary::is_known_effect(it))
            && let Some((_, Item::Declaration { header })) = self.source.item(name)
            && !self.source.signature(header)?.attributes.read_only
        {
            return Err(vocabulary::unknown("intrinsic", name));
        }
        Ok(())
    }
}

pub(super) const VARIADIC: &str =
    "C-style variadic functions are not supported; pass the arguments in a slice";

fn refusal(opcode: &str) -> String {
    match opcode {
        "atomicrmw" | "cmpxchg" => "a Z80 has no atomic read-modify-write; \
            load and store with interrupts off instead"
            .to_owned(),
        "invoke" | "landingpad" | "resume" => {
            "unwinding is not supported; build with `panic = \"abort\"`".to_owned()
        }
        "callbr" => "assembly cannot jump to a Rust `label`; give it an output to test".to_owned(),
        "va_arg" => VARIADIC.to_owned(),
        _ => vocabulary::unknown("instruction", opcode),
    }
}
