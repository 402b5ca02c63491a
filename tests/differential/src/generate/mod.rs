//! Makes a random program of safe Rust from a seed.
//!
//! A program ends, and does the same on every machine: it may panic, but it shows no NaN, and a
//! `usize` holds only numbers that fit 16 bits. Each program draws its own few types and its own
//! odds for each construct, so that rare ones meet each other.

mod calls;
mod expressions;
mod iterators;
mod literals;
mod loops;
mod operators;
mod places;
mod statements;
mod types;

use crate::marked::{Marked, STATEMENT, mark};
use crate::random::Random;
use calls::Callee;
use places::Variable;
use types::{Int, Type};

/// The seeds of a run this long agree on whether to use floats, whose routines are large.
pub const NEIGHBOURS: u64 = 32;
/// The most times that loops and recursion may repeat a statement.
const MOST_REPEATS: usize = 400;

/// The program of this seed.
pub fn generate(seed: u64) -> Marked {
    Generator::new(seed).program()
}

/// As [`generate`], but with about this many statements.
pub fn generate_long(seed: u64, statements: usize) -> Marked {
    let mut generator = Generator::new(seed);
    generator.fuel = statements;
    generator.program()
}

struct Generator {
    random: Random,
    /// Decides how much this program likes each construct.
    taste: u64,
    integers: Vec<Int>,
    float: Option<Type>,
    compounds: Vec<Type>,
    may_panic: bool,
    /// How deep expressions nest.
    depth: usize,
    /// How many more statements and functions there may be.
    fuel: usize,
    names: usize,
    items: Vec<String>,
    tables: Vec<Variable>,
    globals: Vec<(String, Type)>,
    callees: Vec<Callee>,
    scope: Scope,
}

/// Where in a function the generator is.
#[derive(Default)]
struct Scope {
    variables: Vec<Variable>,
    loops: Vec<String>,
    result: Option<Type>,
    /// How many functions are being written round this one.
    level: usize,
    /// How often the present statement may run in one call.
    repeats: usize,
    /// How many statements one call may run.
    work: usize,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = Random::new(seed);
        let widths = [(40, 8), (36, 16), (10, 32), (3, 64), (1, 128)];
        let integers = (0..random.between(1, 4)).map(|_| Int {
            bits: random.weighted(&widths),
            signed: random.percent(40),
        });
        let integers = integers.collect();
        let float = match seed / NEIGHBOURS % 32 {
            1 | 17 => Some(Type::Float(32)),
            9 => Some(Type::Float(64)),
            _ => None,
        };
        Self {
            taste: random.next(),
            integers,
            float,
            compounds: Vec::new(),
            may_panic: random.percent(15),
            depth: random.weighted(&[(5, 1), (4, 2), (1, 3)]),
            fuel: random.weighted(&[(30, 4), (20, 7), (8, 12), (1, 30)]),
            names: 0,
            items: Vec::new(),
            tables: Vec::new(),
            globals: Vec::new(),
            callees: Vec::new(),
            scope: Scope {
                repeats: 1,
                ..Scope::default()
            },
            random,
        }
    }

    /// Its body holds opaque values, statements, and the output of every variable.
    fn program(mut self) -> Marked {
        let mut body = String::new();
        let count = self.random.weighted(&[(6, 2), (6, 3), (4, 5), (1, 11)]);
        for _ in 0..count {
            let ty = self.any_type();
            let value = format!("black_box({})", self.literal(&ty));
            body += &self.declare(&ty, &mark(&ty.to_string(), &value));
        }
        while self.fuel > 0 {
            body += &self.statement();
        }
        body += &self.show_variables(0, 100);

        // The compiler takes a loop to be hot, and so compiles what is in it for speed.
        let mut call = mark(STATEMENT, "body();\n");
        for _ in 0..self.random.weighted(&[(1, 0), (1, 1), (3, 3)]) {
            let round = format!("loop {{\n{call}if black_box(true) {{ break }}\n}}\n");
            call = mark(STATEMENT, &round);
        }
        let items = self.items.concat();
        Marked(format!(
            "{items}#[inline(never)]\nfn body() {{\n{body}}}\npub fn run() {{\n{call}}}\n"
        ))
    }

    fn name(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}", self.names)
    }

    fn add_item(&mut self, text: &str) {
        self.items.push(mark(STATEMENT, text));
    }

    /// Picks by weight, with each weight scaled by this program's taste.
    fn choose<T: Clone>(&mut self, choices: &[(usize, T)]) -> T {
        let mut taste = Random::new(self.taste ^ choices.len() as u64);
        let scale =
            |(weight, choice): &(usize, T)| (weight * taste.pick(&[1, 4, 4, 16]), choice.clone());
        let choices: Vec<_> = choices.iter().map(scale).collect();
        self.random.weighted(&choices)
    }

    /// Runs `write`, and undoes what it did to the variables in view.
    fn scoped<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> R {
        let variables = self.scope.variables.clone();
        let written = write(self);
        self.scope.variables = variables;
        written
    }

    /// Runs `write` for code that may run `times` times over.
    fn repeated<R>(&mut self, times: usize, write: impl FnOnce(&mut Self) -> R) -> R {
        let repeats = self.scope.repeats;
        self.scope.repeats *= times.max(1);
        let written = self.scoped(write);
        self.scope.repeats = repeats;
        written
    }

    fn can_repeat(&self, times: usize) -> bool {
        self.scope.repeats * times <= MOST_REPEATS
    }
}
