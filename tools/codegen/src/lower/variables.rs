//! Finds which variables are in scope at each instruction, and what the debug records bind them to.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use rustrad_z80::debug;

use super::builder::Builder;
use super::mutables::{self, Mentions, Origin};
use super::shape::{Shape, Step};
use super::{PROGRAM, is_standard_library};
use crate::debug::{Binding, Moment, Point, Trail, Variable, follow};
use crate::flow::Cfg;
use crate::ir::{Operand, Symbol};
use crate::llvm::{Kind, Location, Record, Result, Source, Typed, Value};
use crate::sort::Sort;

/// A variable's node, and the call that its function was inlined at.
type Instance = (u32, Option<u32>);
/// What is known of each variable.
type State = BTreeMap<usize, Arc<[Binding]>>;

/// The variables of one function, by number.
#[derive(Default)]
struct Variables {
    all: Vec<Variable>,
    origins: Vec<Origin>,
    numbers: FxHashMap<Instance, Option<usize>>,
    /// By a scope, and the call that it was inlined at.
    visible: FxHashMap<Instance, Arc<[usize]>>,
}

fn locations<'s>(source: &'s Source, node: Option<u32>) -> impl Iterator<Item = Location> + 's {
    let first = node.and_then(|it| source.location(it));
    std::iter::successors(first, |it| source.location(it.inlined_at?)).take(1000)
}

fn bind(state: &mut State, variable: usize, new: Binding) {
    let end = |it: &Binding| it.offset.saturating_add(it.size);
    let old = state
        .get(&variable)
        .into_iter()
        .flat_map(|it| it.iter().copied());
    let mut kept = Vec::from_iter(old.filter(|it| end(it) <= new.offset || end(&new) <= it.offset));
    kept.extend((!matches!(new.to, Operand::Undefined(_))).then_some(new));
    kept.order_by_key(|it| it.offset);
    state.insert(variable, kept.into());
}

/// Keeps what holds in both.
fn meet(state: &mut State, other: &State) {
    for (variable, bindings) in state.iter_mut() {
        let others = other.get(variable).map_or(&[][..], |it| it);
        if **bindings != *others {
            *bindings = bindings
                .iter()
                .filter(|it| others.contains(it))
                .copied()
                .collect();
        }
    }
}

impl<'a> Builder<'_, '_, 'a> {
    /// Gives the function its trail. Moments are numbered as the steps are.
    pub fn follow_variables(&mut self, shape: &Shape<'_, 'a>) -> Result<()> {
        let source = self.lowering.source(PROGRAM)?;
        let (mut trail, mut variables) = (Trail::default(), Variables::default());
        // A variable that is declared to be in a local is there throughout.
        let (mut fixed, mut changes) = (State::new(), Vec::new());
        let definitions = shape.steps.iter().map(|it| it.instruction);
        let definitions = definitions
            .filter_map(|it| Some((it.result?, it.attachment("dbg")?)))
            .collect();
        let (merges, mut mentions) = (merges(shape), Vec::new());
        for step in &shape.steps {
            let (mut own, mut said) = (Vec::new(), Mentions::default());
            said.is_fixed = is_fixed(step);
            let before = step
                .number
                .checked_sub(1)
                .map(|it| shape.steps[it].instruction.result);
            let is_within_block = before.is_some() && {
                let kind = &shape.steps[step.number - 1].instruction.kind;
                !matches!(kind, Kind::Phi(..))
                    && shape
                        .blocks
                        .binary_search_by_key(&step.number, |it| it.start)
                        .is_err()
            };
            for record in source.records(step.instruction) {
                let instance = (record.variable, record.inlined_at);
                if let Some(number) = self.variable(source, &mut variables, instance) {
                    let mut binding = self.binding(&mut trail, &record, variables.all[number].size);
                    if self.is_of_temporary(source, &mut variables, number, (&record, &definitions))
                    {
                        binding.to = Operand::Undefined(1);
                    }
                    if record.is_declaration && matches!(binding.to, Operand::Address(..)) {
                        bind(&mut fixed, number, binding);
                    }
                    let is_merge = |it: &Typed| matches!(it.value, Value::Local(name) if merges.contains(name));
                    if !binding.in_memory
                        && binding.size >= variables.all[number].size
                        && !record.arguments.iter().any(is_merge)
                    {
                        said.assigned.push(number);
                    }
                    let is_direct = matches!(
                        (&record.arguments[..], before),
                        ([Typed { value: Value::Local(name), .. }], Some(Some(result))) if *name == result
                    );
                    if is_within_block || before.is_some() && !record.arguments.iter().any(is_merge)
                    {
                        said.changed.push((number, is_direct));
                    }
                    own.push((number, binding));
                }
            }
            changes.push(own);
            mentions.push(said);
        }
        let cfg = self.function.cfg();
        let starts = starts(&cfg, shape, &changes, fixed);
        let (late, none) = (late_steps(source, &cfg, shape), Arc::<[Binding]>::default());
        let mut points = vec![Point::default(); shape.steps.len()];
        for (steps, mut state) in shape.blocks.iter().cloned().zip(starts) {
            for at in steps {
                changes[at]
                    .iter()
                    .for_each(|&(number, it)| bind(&mut state, number, it));
                points[at].is_late = late[at] || self.ends_braces(source, &shape.steps[at]);
                self.note_initialised(source, &shape.steps[at], &mut points[at]);
                for location in locations(source, shape.steps[at].instruction.attachment("dbg")) {
                    let visible = self.visible(source, &mut variables, location);
                    let bound = |&it: &usize| (it, state.get(&it).unwrap_or(&none).clone());
                    points[at].shown.extend(visible.iter().map(bound));
                    mentions[at]
                        .lines
                        .extend(visible.iter().map(|_| location.line));
                }
            }
        }
        mutables::hide(
            (&cfg, &shape.blocks),
            &variables.origins,
            &mentions,
            &mut points,
        );
        let moment = |point| Moment {
            point,
            ..Moment::default()
        };
        trail.moments = (0..points.len()).map(moment).collect();
        (trail.points, trail.variables) = (points.into(), variables.all.into());
        self.function.trail = Some(Box::new(trail));
        follow::remember(&mut self.function, |_| true);
        Ok(())
    }

    /// rustc may let a temporary have the place of a variable that it has finished with, and the
    /// name with it. One that is never assigned cannot have a value that was made within its scope.
    fn is_of_temporary(
        &mut self,
        source: &Source,
        variables: &mut Variables,
        number: usize,
        (record, definitions): (&Record, &FxHashMap<&str, u32>),
    ) -> bool {
        let (
            [
                Typed {
                    value: Value::Local(name),
                    ..
                },
            ],
            false,
        ) = (&record.arguments[..], record.is_declaration)
        else {
            return false;
        };
        let Some(made) = locations(source, definitions.get(name).copied())
            .find(|it| it.inlined_at == record.inlined_at)
        else {
            return false;
        };
        self.visible(source, variables, made).contains(&number)
            && variables.origins[number].is_settled_until(made.line)
    }

    /// The jump at the end of a block has the place of its opening brace.
    fn ends_braces(&mut self, source: &Source, step: &Step) -> bool {
        let location = locations(source, step.instruction.attachment("dbg")).next();
        let jump = location.filter(|_| matches!(step.instruction.kind, Kind::Jump(_)));
        let Some((file, at)) = jump.and_then(|it| Some((source.file(it.scope)?, it))) else {
            return false;
        };
        let text = mutables::text_of(&mut self.lowering.texts, file);
        let line = text.get((at.line as usize).wrapping_sub(1));
        line.is_some_and(|it| it.ends_with('{') && !mutables::starts_loop(it))
    }

    fn note_initialised(&self, source: &Source, step: &Step<'_, 'a>, point: &mut Point) {
        let Kind::Call(call) = &step.instruction.kind else {
            return;
        };
        point.is_blind = source.is_blind(call);
        let parameters = call
            .callee()
            .map(|it| source.pointees(it))
            .unwrap_or_default();
        for (argument, pointee) in call.arguments.iter().zip(parameters) {
            if let Value::Local(name) = argument.value
                && let Some(&[Operand::Address(Symbol::Global(local), offset)]) =
                    self.locals.get(name).map(Vec::as_slice)
            {
                let moved = |it: Range<u16>| {
                    (
                        local,
                        it.start.saturating_add(offset)..it.end.saturating_add(offset),
                    )
                };
                point.unread.extend(pointee.is_unread.then_some(local));
                let spans = pointee.initialised.into_iter().map(moved);
                match pointee.is_result {
                    true => point.returned.extend(spans),
                    false => point.initialised.extend(spans),
                }
            }
        }
    }

    /// `None` for those of the standard library.
    fn variable(
        &mut self,
        source: &Source,
        variables: &mut Variables,
        instance: Instance,
    ) -> Option<usize> {
        *variables.numbers.entry(instance).or_insert_with(|| {
            let declaration = source.declaration(instance.0)?;
            let function = *source.scopes(declaration.scope?).last()?;
            let file = source
                .file(function)
                .filter(|it| !is_standard_library(it))?;
            let types = self.lowering.rust_types.as_mut()?;
            let ty = types.get(source, declaration.ty);
            variables.origins.push(Origin {
                text: mutables::text_of(&mut self.lowering.texts, file),
                name: declaration.name.clone(),
                line: declaration.line,
                is_scalar: matches!(types.types[ty.0].shape, debug::Shape::Scalar(_)),
                has_cell: mutables::has_cell(&types.types, ty),
            });
            variables.all.push(Variable {
                name: declaration.name,
                ty,
                size: types.types[ty.0].size,
                line: declaration.line,
                is_argument: declaration.argument.is_some(),
                depth: locations(source, instance.1).count(),
            });
            Some(variables.all.len() - 1)
        })
    }

    /// The variables of one function that can be named at a location.
    fn visible(
        &mut self,
        source: &Source,
        variables: &mut Variables,
        at: Location,
    ) -> Arc<[usize]> {
        if let Some(known) = variables.visible.get(&(at.scope, at.inlined_at)) {
            return known.clone();
        }
        let scopes = source.scopes(at.scope);
        let declared = source.members(scopes[scopes.len() - 1], "retainedNodes");
        let mut found = Vec::from_iter(declared.into_iter().filter_map(|node| {
            let declaration = source.declaration(node)?;
            let distance = scopes
                .iter()
                .position(|&it| Some(it) == declaration.scope)?;
            Some((
                distance,
                declaration.argument.is_some(),
                node,
                declaration.name,
            ))
        }));
        found.order();
        let mut names = FxHashSet::default();
        found.retain(|it| names.insert(it.3.clone()));
        let number = |it: &(_, _, u32, _)| self.variable(source, variables, (it.2, at.inlined_at));
        let visible: Arc<[usize]> = found.iter().filter_map(number).collect();
        variables
            .visible
            .insert((at.scope, at.inlined_at), visible.clone());
        visible
    }
}

/// The values that may be what a variable held before.
fn merges<'a>(shape: &Shape<'_, 'a>) -> FxHashSet<&'a str> {
    let all = shape.steps.iter().map(|it| it.instruction);
    let merges = all.filter(|it| matches!(it.kind, Kind::Phi(..) | Kind::Select(_)));
    merges.filter_map(|it| it.result).collect()
}

/// What holds on every path to each block.
fn starts(cfg: &Cfg, shape: &Shape, changes: &[Vec<(usize, Binding)>], entry: State) -> Vec<State> {
    let mut starts = vec![None; shape.blocks.len()];
    starts[0] = Some(entry);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &at in &cfg.order {
            let mut end: State = starts[at].clone().unwrap_or_default();
            let own = changes[shape.blocks[at].clone()].iter().flatten();
            own.for_each(|&(number, binding)| bind(&mut end, number, binding));
            for &next in &cfg.successors[at] {
                let old = starts[next].clone();
                meet(starts[next].get_or_insert_with(|| end.clone()), &end);
                changed |= starts[next] != old;
            }
        }
    }
    starts.into_iter().map(Option::unwrap_or_default).collect()
}

/// Whether LLVM leaves it in order.
fn is_fixed(step: &Step) -> bool {
    match &step.instruction.kind {
        Kind::Call(call) => !call.callee().is_some_and(|it| it.starts_with("llvm.")),
        kind => matches!(
            kind,
            Kind::Store(..) | Kind::Branch(..) | Kind::Switch(..) | Kind::Return(_)
        ),
    }
}

/// Whether each step could have been moved, and comes after a later line that could not.
fn late_steps(source: &Source, cfg: &Cfg, shape: &Shape) -> Vec<bool> {
    let mut late = vec![false; shape.steps.len()];
    // For the end of each block, the line that each inlined call and the function itself have reached.
    let mut reached = vec![FxHashMap::<Option<u32>, u32>::default(); shape.blocks.len()];
    for &block in &cfg.order {
        let mut lines = cfg
            .idom(block)
            .map(|it| reached[it].clone())
            .unwrap_or_default();
        for at in shape.blocks[block].clone() {
            let step = &shape.steps[at];
            for it in locations(source, step.instruction.attachment("dbg")).filter(|it| it.line > 0)
            {
                match is_fixed(step) {
                    true => _ = lines.insert(it.inlined_at, it.line),
                    false => {
                        late[at] |= lines
                            .get(&it.inlined_at)
                            .is_some_and(|&line| it.line < line)
                    }
                }
            }
        }
        reached[block] = lines;
    }
    late
}
