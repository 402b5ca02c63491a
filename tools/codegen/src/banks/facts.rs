//! What a program does with addresses: all that is needed to share it out among banks.

/// The position of an [`Object`]. The functions come first, so it is theirs too.
pub type ObjectId = usize;
/// The position of a [`Site`].
pub type SiteId = usize;
/// A position in [`Facts::places`].
pub type Line = Option<usize>;

/// A whole program, with all left out but the flow of addresses.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// All that has an address.
    pub objects: Vec<Object>,
    /// The bodies of the first objects.
    pub functions: Vec<Body>,
    /// The calls of functions.
    pub sites: Vec<Site>,
    /// `file:line`, or nothing for a line of the standard library.
    pub places: Vec<Option<String>>,
}

/// Something that has an address.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// Its symbol.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Its section, unless it lies in the static frames, on the stack, or outside compiled code.
    pub section: Option<String>,
    /// Its first bytes; empty for zeroes.
    pub bytes: Vec<u8>,
    /// The words that start as addresses: where, of what, and how far into it.
    pub pointers: Vec<(u16, ObjectId, u16)>,
}

/// What an [`Object`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Compiled code.
    Function,
    /// Data that is never written.
    Constant,
    /// A static, or a local that several functions name.
    #[default]
    Variable,
    /// A local that only its own function names.
    Local,
    /// A block of global assembly. Its `pointers` are what it names.
    Assembly,
    /// Memory that the linker names, such as the heap.
    Outside,
}

/// What a function does.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// How many values it has.
    pub values: usize,
    /// The value and the width of each parameter.
    pub parameters: Vec<(usize, u8)>,
    /// In no order that matters.
    pub steps: Vec<Step>,
    /// Tables that it reads, and that no step tells of.
    pub tables: Vec<ObjectId>,
    /// How it is entered, if not by a call.
    pub entry: Option<Entry>,
    /// Whether a crossing can keep its arguments and results, whatever the caller's map.
    pub may_be_crossed_to: bool,
    /// It is part of a cycle of calls.
    pub is_recursive: bool,
    /// Where it is defined.
    pub line: Line,
}

/// What starts a function that no other need call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// The start-up code, with the first 64 KB in view.
    Start,
    /// The interrupt or global assembly, at any time.
    AnyTime,
}

/// One call in the code.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The function that it calls by name.
    pub callee: Option<ObjectId>,
    /// An estimate of how often it runs.
    pub frequency: f32,
    /// Where it is.
    pub line: Line,
}

/// What a [`Step`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A value of the function.
    Value(usize),
    /// So far into an object.
    Address(ObjectId, u16),
    /// A constant too small to be, or to be part of, an address of the screen.
    Small,
    /// Any other constant.
    Large,
}

/// The type that LLVM gives to what is loaded, stored or handed to assembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Holds {
    /// It is not known.
    #[default]
    Anything,
    /// A pointer.
    Pointer,
    /// A number.
    Integer,
    /// Bytes that are loaded as a number, but perhaps only to be copied, and so may be a pointer's.
    Bytes,
}

/// A load or a store.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The pointer.
    pub base: Source,
    /// How far beyond it.
    pub offset: i16,
    /// In bytes.
    pub width: u8,
    /// Its type.
    pub holds: Holds,
    /// Where it is.
    pub line: Line,
}

/// Something that a function does. A bare `usize` is the value that gets the result.
#[derive(Clone, Debug)]
pub enum Step {
    /// A copy of some or all of the bits.
    Move(usize, Source),
    /// A pointer plus a distance and any multiple of a stride, within its object.
    Within(usize, Source, i16, u16),
    /// A number or an address, plus a constant.
    Plus(usize, Source, i16),
    /// Other arithmetic, which may give an address in any object that an operand is in.
    Mix(usize, Source, Source),
    /// The first less the second.
    Difference(usize, Source, Source),
    /// Arithmetic that no address survives.
    Number(usize),
    /// A test of whether two words are equal, or of their order as addresses.
    Compare(Source, Source, Line),
    /// Reads memory.
    Load(usize, Access),
    /// Writes memory.
    Store(Access, Source),
    /// To, from, and the length if it is known.
    Copy(Source, Source, Option<u16>, Line),
    /// Reads or writes bytes that are no addresses.
    Touch(Source, Line),
    /// Calls a function.
    Call(Call),
    /// Runs assembly, inline or global.
    Assembly(Assembly),
    /// Gives the results.
    Return(Vec<Source>),
}

/// A call by name or through a pointer.
#[derive(Clone, Debug)]
pub struct Call {
    /// Which it is.
    pub site: SiteId,
    /// What is called.
    pub callee: Source,
    /// The functions that the call graph allows, in order.
    pub targets: Vec<ObjectId>,
    /// The arguments.
    pub arguments: Vec<Source>,
    /// The values that get the results.
    pub results: Vec<usize>,
}

/// A block of assembly, or a call of one.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    /// What it is handed.
    pub inputs: Vec<(Source, Holds)>,
    /// What its text names. One that writes to itself names a variable that stands for its own bytes.
    pub named: Vec<ObjectId>,
    /// The values that it gives.
    pub outputs: Vec<(usize, Holds)>,
    /// It may read or write memory, or leave its own text.
    pub reaches_out: bool,
    /// The words of its `;banks` lines.
    pub promises: Vec<String>,
    /// Where it is.
    pub line: Line,
}

/// Where the functions lie, and which calls change the map.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routing {
    /// For each function, a number that it shares with those of its block. If it is empty, no two share any code.
    pub blocks: Vec<u8>,
    /// For each [`Site`] that calls by name, if any crosses.
    pub calls: Vec<Option<Crossing>>,
    /// For each function, what its address leads to, if any is not the function itself.
    pub pointers: Vec<Option<Crossing>>,
}

/// A few resident instructions on the way to a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crossing {
    /// Only a jump, which gives it an address that nothing in another bank has.
    Jump,
    /// Selects a map, calls it, and selects the caller's again.
    Switch {
        /// The callee's map, as the Gate Array takes it.
        to: u8,
        /// The caller's, if it is always the same.
        back: Option<u8>,
        /// Its time matters more than its size.
        is_hot: bool,
    },
}
