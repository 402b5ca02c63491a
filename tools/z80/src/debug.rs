//! What a compiler knows of a program's variables, statements and stack. An [`Object`](crate::Object)
//! writes it as DWARF.
//!
//! DWARF's registers are bytes: those of [`Reg`](crate::isa::Reg) in order from 0, then [`FLAGS`],
//! then `a'` to `l'` from [`SHADOWS`], and `f'`. [`STACK_POINTER`] and [`RETURN_ADDRESS`] are words.

use std::ops::Range;
use std::sync::Arc;

/// The number of the flag register.
pub const FLAGS: u8 = 11;
/// The number of `a'`.
pub const SHADOWS: u8 = 12;
/// How many registers of a byte there are.
pub const REGISTERS: usize = 20;
/// The number of `sp`.
pub const STACK_POINTER: u8 = 20;
/// The number of the column that says where the return address is.
pub const RETURN_ADDRESS: u8 = 21;
/// The name of a function's artificial variable, whose pieces are the memory that is not as the
/// source has it just now. A piece that is gone stands for all memory that can change.
pub const STALE: &str = "{stale}";

/// All that there is beyond the line tables.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Indexed by [`TypeId`].
    pub types: Vec<Type>,
    /// Those that are gone too.
    pub statics: Vec<Static>,
    /// Arguments and locals, each inlined copy by itself.
    pub locals: Vec<Local>,
    /// In any order.
    pub stops: Vec<Stop>,
    /// Those that follow one another should do so here.
    pub unwinding: Vec<Unwinding>,
}

/// A byte of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    /// The section's number.
    pub section: usize,
    /// The distance from its start.
    pub offset: usize,
}

/// A position in a list of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub usize);

/// A Rust type.
#[derive(Clone, Debug, Default)]
pub struct Type {
    /// Its path.
    pub name: String,
    /// In bytes.
    pub size: u16,
    /// What it is made of.
    pub shape: Shape,
}

/// What a type is made of. References to slices and to `dyn` are structs.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// Code, or anything else that has no parts to show.
    #[default]
    Opaque,
    /// A number, a truth or a letter.
    Scalar(Scalar),
    /// An address of this type.
    Pointer(TypeId),
    /// So many of this type.
    Array(TypeId, u16),
    /// A struct or a tuple, and the types that it is generic over.
    Struct(Vec<Field>, Vec<TypeId>),
    /// Fields that overlap.
    Union(Vec<Field>),
    /// An enum without fields: the integer that it is kept as, and each name with its bits.
    Names(TypeId, Vec<(String, u128)>),
    /// An enum with fields: its tag, and each variant with the tag's bits. One with none has all
    /// other values, as where the tag is a niche.
    Variants(Option<Field>, Vec<(Option<u128>, Field)>),
    /// The methods of this type, for a `dyn`.
    Vtable(TypeId),
}

/// How the bits of a scalar are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Scalar {
    Unsigned,
    Signed,
    Bool,
    Char,
    Float,
}

/// A part of a type.
#[derive(Clone, Debug)]
pub struct Field {
    /// Those of a tuple are `__0` and so on.
    pub name: String,
    /// In bytes.
    pub offset: u16,
    /// Its type.
    pub ty: TypeId,
}

/// A number of 32 bits that the machine's state gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    /// A constant.
    Number(u32),
    /// An address plus a distance. Its upper half is its [`Space`](crate::Space).
    Address(Spot, i16),
    /// What a register holds.
    Register(u8),
    /// The stack pointer as it was before the function was called.
    Frame,
    /// The byte at an address.
    Load(Arc<Expression>),
    /// An operation on two.
    Binary(Operator, Arc<Expression>, Arc<Expression>),
}

/// Division and order are signed; the remainder is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Equal,
    Less,
}

impl Operator {
    /// `None` for a division that has no result.
    pub fn apply(self, a: u32, b: u32) -> Option<u32> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a
                .cast_signed()
                .checked_div(b.cast_signed())?
                .cast_unsigned(),
            Self::Remainder => a.checked_rem(b)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.unbounded_shl(b),
            Self::ShiftRight => a.unbounded_shr(b),
            Self::ShiftRightSigned => a.cast_signed().unbounded_shr(b).cast_unsigned(),
            Self::Equal => (a == b).into(),
            Self::Less => (a.cast_signed() < b.cast_signed()).into(),
        })
    }
}

/// Where some bytes of a variable are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Nowhere.
    Gone,
    /// In memory, from this address on.
    Memory(Arc<Expression>),
    /// They are the low bytes of this.
    Value(Arc<Expression>),
}

/// A variable's pieces in order, each with its size.
pub type Location = Vec<(Piece, u16)>;

/// A `static`, or a vtable.
#[derive(Clone, Debug)]
pub struct Static {
    /// Its path.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Empty if it is gone.
    pub location: Location,
}

/// An argument or a local of one function, or of one inlined call.
#[derive(Clone, Debug)]
pub struct Local {
    /// As in the source.
    pub name: String,
    /// Only [`STALE`] has none.
    pub ty: Option<TypeId>,
    /// Where it is declared.
    pub line: u32,
    /// Whether it is an argument.
    pub is_argument: bool,
    /// A `.place` in its function that some of its scope comes from.
    pub place: usize,
    /// The section that its code is in.
    pub section: usize,
    /// The code in which it can be named.
    pub scope: Vec<Range<usize>>,
    /// Where it is before each instruction, and while a call there lasts.
    pub locations: Vec<(Range<usize>, Location)>,
}

/// Where a statement starts.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// Its first instruction.
    pub at: Spot,
    /// The `.place` of that instruction, or one that it was inlined at.
    pub place: usize,
    /// It is the first of its function.
    pub is_entry: bool,
}

/// How to find the caller from some instructions.
#[derive(Clone, Debug)]
pub struct Unwinding {
    /// The first of them.
    pub at: Spot,
    /// Their bytes.
    pub length: usize,
    /// The bytes on the stack, with the return address.
    pub depth: u16,
    /// Where the caller's registers are.
    pub registers: [Saved; REGISTERS],
}

/// Where a register of the caller is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    /// Nowhere.
    Lost,
    /// In this register.
    Register(u8),
    /// This far below [`Expression::Frame`].
    Stack(u16),
}
