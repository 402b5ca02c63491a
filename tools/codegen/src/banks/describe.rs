//! Reads the [`Facts`] from the middle IR.
//!
//! The steps are taken midway through the optimiser: after the passes that move a load or a store
//! from one function to another, and before those that hide which operand of a sum is the pointer.

use rustc_hash::FxHashMap;

use super::assembly::{promises, reaches_out};
use super::crossings::way;
use super::facts::{self, *};
use crate::compile::Program;
use crate::flow::Loops;
use crate::ir::{self, AsmText, Binary, Callee, Exit, FunctionId, Instruction, Module, Op};
use crate::ir::{Operand, Place, PlaceId, Predicate, Storage, Symbol};
use crate::lower::asm_text::{exports_of, words_of};
use crate::program::{CallGraph, Definitions, named_in, returns};
use crate::sort::Sort;
use crate::{Arranged, Error};

/// The linker's names for the ends of the heap.
const HEAP: [&str; 4] = ["__heap_start", "__heap_end", "__free_start", "__free_end"];

/// How its names start for a section's map and pack.
const NUMBERS: [&str; 2] = ["__map.", "__pack."];

/// The facts, short of what only the final code shows.
pub struct Draft {
    facts: Facts,
    pub first_site: PlaceId,
    /// How many globals there were.
    globals: usize,
}

struct Describer<'m> {
    module: &'m Module,
    graph: &'m CallGraph,
    first_site: PlaceId,
    facts: Facts,
    /// The objects of the names in assembly and of the externals.
    outside: FxHashMap<&'m str, ObjectId>,
}

impl Draft {
    /// Also gives each call a place of its own.
    pub fn new(module: &mut Module) -> Result<Self, Error> {
        let graph = CallGraph::new(module)?;
        let (first_site, sites) = (PlaceId::at(module.places.len()), number_sites(module));
        let mut describer = Describer {
            module,
            graph: &graph,
            first_site,
            facts: Facts {
                sites,
                places: lines(module),
                ..Facts::default()
            },
            outside: FxHashMap::default(),
        };
        describer.objects();
        for &id in graph.components.iter().flatten() {
            describer.function(id);
        }
        describer.entries();
        Ok(Self {
            facts: describer.facts,
            first_site,
            globals: module.globals.len(),
        })
    }

    pub fn complete(mut self, arranged: &Arranged, program: &Program) -> Facts {
        let Arranged { module, graph, .. } = arranged;
        let mut tables = FxHashMap::default();
        for (id, section) in arranged.layout.sections() {
            let mut at = module.functions.len() + id.index();
            if id.index() >= self.globals {
                at = self.facts.objects.len();
                tables.insert(id, at);
                self.facts
                    .objects
                    .push(object(&module.globals[id].name, Kind::Constant));
            }
            self.facts.objects[at].section = Some(section.to_owned());
        }
        for compiled in &program.functions {
            let (id, function) = (compiled.id, &module.functions[compiled.id]);
            self.facts.objects[id.index()].section = Some(crate::emit::section_of(module, id));
            let body = &mut self.facts.functions[id.index()];
            body.may_be_crossed_to = way(module, graph, compiled).is_some();
            body.is_recursive = graph.info[id].recursive;
            let cfg = function.cfg();
            let runs = function.frequencies(&cfg, &Loops::new(&cfg));
            for (block, runs) in function.blocks.iter().zip(runs) {
                body.tables
                    .extend(block.operands().filter_map(|operand| match operand {
                        Operand::Address(Symbol::Global(id), _) => tables.get(&id),
                        _ => None,
                    }));
                let places = block.instructions.iter().filter(|it| is_site(&it.op));
                let first = self.first_site.index();
                for site in places.filter_map(|it| it.place?.index().checked_sub(first)) {
                    self.facts.sites[site].frequency += runs * graph.info[id].frequency;
                }
            }
        }
        self.facts
    }
}

fn is_site(op: &Op) -> bool {
    matches!(
        op,
        Op::Call(Callee::Direct(Symbol::Function(_)) | Callee::Indirect(_), _)
    )
}

fn number_sites(module: &mut Module) -> Vec<Site> {
    let mut sites = Vec::new();
    for function in &mut module.functions {
        let all = function
            .blocks
            .iter_mut()
            .flat_map(|it| &mut it.instructions);
        for call in all.filter(|it| is_site(&it.op)) {
            let place = call
                .place
                .or(function.place)
                .map(|id| module.places[id].clone());
            let moment = call.place.and_then(PlaceId::moment);
            call.place = Some(PlaceId::at(module.places.len()).during(moment));
            module.places.push(place.unwrap_or_else(|| Place {
                function: function.name.clone(),
                file: function.name.clone(),
                line: 0,
                column: 0,
                inlined_at: None,
            }));
            sites.push(Site {
                callee: match call.op {
                    Op::Call(Callee::Direct(Symbol::Function(id)), _) => Some(id.index()),
                    _ => None,
                },
                frequency: 0.0,
                line: line(call.place),
            });
        }
    }
    sites
}

fn lines(module: &Module) -> Vec<Option<String>> {
    let mut lines: Vec<Option<String>> = Vec::new();
    for place in &module.places {
        let is_own = place.line > 0 && !place.file.replace('\\', "/").contains("/library/");
        let own = is_own.then(|| format!("{}:{}", place.file, place.line));
        lines.push(own.or_else(|| lines[place.inlined_at?.index()].clone()));
    }
    lines
}

fn line(place: Option<PlaceId>) -> Line {
    place.map(PlaceId::index)
}

fn object(name: &str, kind: Kind) -> Object {
    Object {
        name: name.to_owned(),
        kind,
        ..Object::default()
    }
}

impl<'m> Describer<'m> {
    fn add(&mut self, name: &str, kind: Kind) -> ObjectId {
        self.facts.objects.push(object(name, kind));
        self.facts.objects.len() - 1
    }

    fn objects(&mut self) {
        let module = self.module;
        self.facts.functions = vec![Body::default(); module.functions.len()];
        for function in &module.functions {
            self.add(&function.name, Kind::Function);
        }
        for global in &module.globals {
            let kind = match global.storage {
                Storage::Constant => Kind::Constant,
                Storage::Variable => Kind::Variable,
                Storage::Frame(_) => Kind::Local,
            };
            let at = self.add(&global.name, kind);
            self.facts.objects[at].bytes = global.bytes.clone();
        }
        let first_block = self.facts.objects.len();
        for text in &module.global_asm {
            let at = self.add(
                exports_of(text).next().unwrap_or("assembly"),
                Kind::Assembly,
            );
            self.outside.extend(exports_of(text).map(|name| (name, at)));
        }
        let heap = self.add("the heap", Kind::Outside);
        self.outside.extend(HEAP.map(|name| (name, heap)));
        for name in &module.externals {
            if !self.outside.contains_key(name.as_str()) {
                let at = self.add(name, Kind::Outside);
                self.outside.insert(name, at);
            }
        }

        for (at, global) in (module.functions.len()..).zip(&module.globals) {
            let pointers = global.pointers.iter().filter(|it| !self.is_number(it.1));
            let pointers = pointers.map(|&(offset, to, into)| (offset, self.id(to), into));
            self.facts.objects[at].pointers = pointers.collect();
        }
        for (at, text) in (first_block..).zip(&module.global_asm) {
            let named = self.named(text).into_iter();
            self.facts.objects[at].pointers = named.map(|to| (0, to, 0)).collect();
        }
    }

    fn id(&self, symbol: Symbol) -> ObjectId {
        match symbol {
            Symbol::Function(id) => id.index(),
            Symbol::Global(id) => self.module.functions.len() + id.index(),
            Symbol::External(id) => self.outside[self.module.externals[id].as_str()],
        }
    }

    fn is_number(&self, symbol: Symbol) -> bool {
        matches!(symbol, Symbol::External(_))
            && NUMBERS
                .iter()
                .any(|it| self.module.name(symbol).starts_with(it))
    }

    fn named(&self, text: &AsmText) -> Vec<ObjectId> {
        // These two never come back, and select the first 64 KB if they need it.
        let words = words_of(text).filter(|it| !matches!(it.text, "__trap" | "__rest"));
        let words = words.filter_map(|word| self.outside.get(word.text).copied());
        let mut named = Vec::from_iter(named_in(text).map(|it| self.id(it)).chain(words));
        named.order();
        named.dedup();
        named
    }

    fn entries(&mut self) {
        for text in &self.module.global_asm {
            let starts = exports_of(text).any(|name| name == "_start");
            for symbol in named_in(text) {
                if let Symbol::Function(id) = symbol {
                    let is_main = starts && !returns(&self.module.functions[id]);
                    let entry = &mut self.facts.functions[id.index()].entry;
                    if *entry != Some(Entry::AnyTime) {
                        *entry = Some(if is_main {
                            Entry::Start
                        } else {
                            Entry::AnyTime
                        });
                    }
                }
            }
        }
        for (body, info) in self.facts.functions.iter_mut().zip(&self.graph.info) {
            if info.interrupt_root {
                body.entry = Some(Entry::AnyTime);
            }
        }
    }

    fn source(&self, operand: Operand) -> Source {
        match operand {
            Operand::Value(value) => Source::Value(value.index()),
            Operand::Address(symbol, _) if self.is_number(symbol) => Source::Large,
            Operand::Address(symbol, offset) => Source::Address(self.id(symbol), offset),
            Operand::Int(0..0x40, 1) | Operand::Int(0..0x4000, 2..) | Operand::Undefined(_) => {
                Source::Small
            }
            Operand::Int(..) => Source::Large,
        }
    }

    fn function(&mut self, id: FunctionId) {
        let module = self.module;
        let function = &module.functions[id];
        let (definitions, mut steps) = (Definitions::new(function), Vec::new());
        for block in &function.blocks {
            for operand in block.operands() {
                if let Operand::Address(symbol @ Symbol::Global(local), _) = operand
                    && matches!(module.globals[local].storage, Storage::Frame(owner) if owner != id)
                {
                    let at = self.id(symbol);
                    self.facts.objects[at].kind = Kind::Variable;
                }
            }
            for phi in &block.phis {
                let incoming = phi.incoming.iter();
                steps.extend(incoming.map(|it| Step::Move(phi.result.index(), self.source(it.1))));
            }
            for instruction in &block.instructions {
                self.instruction(id, instruction, &definitions, &mut steps);
            }
            if let Exit::Return(operands) = &block.exit {
                steps.push(Step::Return(
                    operands.iter().map(|&it| self.source(it)).collect(),
                ));
            }
        }
        let parameters = function.params.iter();
        self.facts.functions[id.index()] = Body {
            values: function.widths.len(),
            parameters: parameters
                .map(|&it| (it.index(), function.widths[it]))
                .collect(),
            steps,
            line: line(function.place),
            ..Body::default()
        };
    }

    fn instruction(
        &mut self,
        id: FunctionId,
        it: &Instruction,
        definitions: &Definitions,
        steps: &mut Vec<Step>,
    ) {
        let (function, line) = (&self.module.functions[id], line(it.place));
        let to = it.results.first().map_or(0, |value| value.index());
        let width = it
            .results
            .first()
            .map_or(0, |&value| function.widths[value]);
        let sources = Vec::from_iter(it.op.operands().map(|operand| self.source(operand)));
        let access = |access: ir::Access, width| facts::Access {
            base: sources[0],
            offset: access.offset,
            width,
            holds: access.holds,
            line,
        };
        match it.op {
            Op::Binary(binary, _, right, facts) => {
                let (left, constant) = (sources[0], right.as_int().map(|bits| bits as i16));
                match (binary, constant) {
                    (Binary::Add, Some(distance)) if facts.in_bounds => {
                        steps.push(Step::Within(to, left, distance, 0));
                    }
                    (Binary::Add, None) if facts.in_bounds => {
                        steps.push(Step::Within(to, left, 0, definitions.stride(right)));
                    }
                    (Binary::Add, Some(distance)) if width == 2 => {
                        steps.push(Step::Plus(to, left, distance))
                    }
                    (Binary::Sub, None) => steps.push(Step::Difference(to, left, sources[1])),
                    // This is how LLVM packs the fields of a small value, and takes them out.
                    (Binary::Shl | Binary::LShr | Binary::And | Binary::Or, _) if width > 2 => {
                        steps.extend(sources.iter().map(|&from| Step::Move(to, from)));
                    }
                    (Binary::Shl | Binary::LShr, Some(8))
                    | (Binary::And, Some(0xFF | -0x100))
                    | (Binary::Or, _) => {
                        steps.extend([
                            Step::Mix(to, left, sources[1]),
                            Step::Move(to, left),
                            Step::Move(to, sources[1]),
                        ]);
                    }
                    (Binary::URem | Binary::SRem, _) => steps.push(Step::Number(to)),
                    _ => steps.push(Step::Mix(to, left, sources[1])),
                }
            }
            Op::Compare(predicate, left, _) => {
                steps.push(Step::Move(to, Source::Small));
                if !matches!(predicate, Predicate::SLt | Predicate::SLe) && function.width(left) > 1
                {
                    steps.push(Step::Compare(sources[0], sources[1], line));
                }
            }
            Op::Cast(..) => steps.push(Step::Move(to, sources[0])),
            Op::Select(..) => steps.extend(sources[1..].iter().map(|&from| Step::Move(to, from))),
            Op::Concat(ref parts) if parts.iter().all(|&part| function.width(part) > 1) => {
                steps.extend(sources.iter().map(|&from| Step::Move(to, from)));
            }
            Op::Unary(..) | Op::Funnel { .. } | Op::Concat(_) => {
                steps.extend(
                    sources
                        .iter()
                        .flat_map(|&from| [Step::Mix(to, from, from), Step::Move(to, from)]),
                );
            }
            Op::Load(from) => steps.push(Step::Load(to, access(from, width))),
            Op::Store(at, value) => {
                steps.push(Step::Store(access(at, function.width(value)), sources[1]))
            }
            Op::Copy { length, .. } => {
                let length = length.as_int().map(|it| it as u16);
                steps.push(Step::Copy(sources[0], sources[1], length, line));
            }
            Op::Fill { .. } => steps.push(Step::Touch(sources[0], line)),
            // So far the only routine is the comparison of memory.
            Op::Call(Callee::Routine(_), _) => {
                steps.extend(sources.iter().take(2).map(|&at| Step::Touch(at, line)));
                steps.push(Step::Number(to));
            }
            Op::Call(Callee::Direct(symbol @ Symbol::External(_)), _) => {
                steps.push(Step::Assembly(Assembly {
                    inputs: sources.iter().map(|&it| (it, Holds::Anything)).collect(),
                    named: vec![self.id(symbol)],
                    outputs: Vec::from_iter(
                        it.results.iter().map(|it| (it.index(), Holds::Anything)),
                    ),
                    reaches_out: true,
                    promises: Vec::new(),
                    line,
                }));
            }
            Op::Call(ref callee, ref arguments) => {
                let targets = self.graph.targets(self.module, id, it).into_iter();
                steps.push(Step::Call(Call {
                    site: line.expect("a site has a place") - self.first_site.index(),
                    callee: match *callee {
                        Callee::Direct(symbol) => Source::Address(self.id(symbol), 0),
                        _ => sources[0],
                    },
                    targets: targets.map(FunctionId::index).collect(),
                    arguments: sources[sources.len() - arguments.len()..].to_vec(),
                    results: it.results.iter().map(|it| it.index()).collect(),
                }));
            }
            Op::Asm(ref asm) => {
                let holds = |all: &[Holds], at: usize| all.get(at).copied().unwrap_or_default();
                let inputs = sources.iter().enumerate();
                let outputs = it.results.iter().enumerate();
                let mut named = self.named(&asm.text);
                if asm.self_modifying {
                    named.push(self.add(&function.name, Kind::Variable));
                }
                steps.push(Step::Assembly(Assembly {
                    inputs: inputs
                        .map(|(at, &it)| (it, holds(&asm.input_types, at)))
                        .collect(),
                    named,
                    outputs: outputs
                        .map(|(at, it)| (it.index(), holds(&asm.output_types, at)))
                        .collect(),
                    reaches_out: reaches_out(&asm.text),
                    promises: promises(&asm.text),
                    line,
                }));
            }
            Op::StackAddress(_) | Op::LifetimeStart(_) | Op::LifetimeEnd(_) => {}
        }
    }
}
