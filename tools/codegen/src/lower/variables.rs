//! Finds which variables are in scope at each instruction, and what the debug records bind them to.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::Builder;
use super::ghosts::Ghosts;
use super::reference::{Comparison, Misplaced, Names, Part};
use super::shape::{Shape, Step};
use super::{PROGRAM, is_standard_library};
use crate::debug::{Binding, Doubt, Moment, Point, Variable, follow};
use crate::ir::{Operand, Symbol};
use crate::llvm::{Kind, Location, Result, Signature, Source, Value};
use crate::sort::Sort;

/// A variable's node, and the call that its function was inlined at.
type Instance = (u32, Option<u32>);

/// The variables of one function, by number.
#[derive(Default)]
struct Variables {
    all: Vec<Variable>,
    instances: Vec<Instance>,
    numbers: FxHashMap<Instance, Option<usize>>,
    /// By a scope, and the call that it was inlined at.
    visible: FxHashMap<Instance, Arc<[usize]>>,
}

fn locations<'s>(source: &'s Source, node: Option<u32>) -> impl Iterator<Item = Location> + 's {
    let first = node.and_then(|it| source.location(it));
    std::iter::successors(first, |it| source.location(it.inlined_at?)).take(1000)
}

impl<'a> Builder<'_, '_, 'a> {
    /// Gives the function its trail. Moments are numbered as the steps are.
    pub fn follow_variables(
        &mut self,
        signature: &Signature<'a>,
        shape: &Shape<'_, 'a>,
    ) -> Result<()> {
        let source = self.lowering.source(PROGRAM)?;
        let (actual, reference) = ((source, signature, shape), self.lowering.reference);
        let mut comparison = Comparison::new(&mut Names::default(), actual, reference)?;
        let (mut ghosts, mut variables) = (Ghosts::default(), Variables::default());
        let mut shared = FxHashMap::<(usize, Vec<Part>), Arc<[Binding]>>::default();
        let mut points = Vec::new();
        for (step, is_in_order) in shape.steps.iter().zip(comparison.order()) {
            let mut point = Point {
                is_out_of_order: !is_in_order,
                ..Point::default()
            };
            self.note_initialised(source, step, &mut point);
            for location in locations(source, step.instruction.attachment("dbg")) {
                for &number in self.visible(source, &mut variables, location).iter() {
                    let Variable { depth, size, .. } = variables.all[number];
                    let known = comparison
                        .actual
                        .variables
                        .get(&variables.instances[number]);
                    let parts = known.copied().flatten();
                    let parts = parts.map(|it| comparison.parts((it, depth), step.number));
                    let bindings = shared.entry((number, parts.unwrap_or_default()));
                    let bindings = bindings.or_insert_with_key(|(_, parts)| {
                        let bind = |it: &Part| {
                            Some(Binding {
                                offset: it.offset,
                                size: it.size.min(size),
                                to: self.ghost(&mut ghosts, &comparison.actual.nodes, it.node)?,
                                in_memory: it.in_memory,
                            })
                        };
                        parts.iter().filter_map(bind).collect()
                    });
                    point.shown.push((number, bindings.clone()));
                }
            }
            points.push(point);
        }
        let moment = |point| Moment {
            point,
            ..Moment::default()
        };
        ghosts.trail.moments = (0..points.len()).map(moment).collect();
        self.note_doubts(source, &comparison, &mut ghosts);
        for (step, moment) in shape.steps.iter().zip(&mut ghosts.trail.moments) {
            // Within a call that has been moved, memory is that of some other line.
            let is_pure = matches!(&step.instruction.kind, Kind::Call(it) if source.is_pure(it));
            if is_pure && points[step.number].is_out_of_order {
                moment.doubts.push(Doubt::default());
            }
        }
        let mut trail = ghosts.trail;
        (trail.points, trail.variables) = (points.into(), variables.all.into());
        self.function.trail = Some(Box::new(trail));
        follow::remember(&mut self.function, |_| true);
        Ok(())
    }

    fn note_doubts(
        &mut self,
        source: &Source<'a>,
        comparison: &Comparison<'a>,
        ghosts: &mut Ghosts,
    ) {
        for misplaced in comparison.misplaced_stores(source) {
            let bytes = misplaced.bytes.and_then(|(node, offset, size)| {
                let base = self.ghost(ghosts, &comparison.actual.nodes, node)?;
                Some((base, offset, size))
            });
            let object = misplaced
                .object
                .and_then(|it| self.ghost(ghosts, &comparison.actual.nodes, it));
            let global = misplaced
                .global
                .map(|it| self.ghost_of_global(&mut ghosts.trail, it));
            let part = || {
                let bytes = self.part_of_static(source, &misplaced)?;
                Some((global?, bytes.start, bytes.end - bytes.start))
            };
            let doubt = Doubt {
                bytes: bytes.or_else(part),
                object: global.or(object),
            };
            for step in misplaced.steps {
                let doubts = &mut ghosts.trail.moments[step].doubts;
                doubts.extend((!doubts.contains(&doubt)).then_some(doubt));
            }
        }
    }

    fn part_of_static(&mut self, source: &Source, misplaced: &Misplaced) -> Option<Range<u16>> {
        let (extent, name) = (misplaced.extent.as_ref()?, misplaced.global?);
        let [(node, expression)] = &Vec::from_iter(source.statics_in(name))[..] else {
            return None;
        };
        let declaration = source
            .declaration(*node)
            .filter(|_| expression.is_empty())?;
        let types = self.lowering.rust_types.as_mut()?;
        let ty = types.get(source, declaration.ty);
        extent.bytes(&types.types, ty)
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
                point.initialised.extend(spans);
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
            source
                .file(function)
                .filter(|it| !is_standard_library(it))?;
            let types = self.lowering.rust_types.as_mut()?;
            let ty = types.get(source, declaration.ty);
            variables.instances.push(instance);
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
