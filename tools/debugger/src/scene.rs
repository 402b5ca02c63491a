//! The frames and values of a machine that stands still.

use std::ops::Range;

use rustrad_harness::Cpc;
use rustrad_inspect::{Machine, Registers, Value, Variable, View};
use rustrad_z80::Address;

use crate::breakpoint::{Kind, Meaning};
use crate::expression::Expression;
use crate::frames::{self, Frame};
use crate::hardware::Clock;
use crate::program::Program;
use crate::{Result, Target, refuse};

/// A local of this size or less may move among registers.
const LARGEST_IN_REGISTERS: usize = 4;

/// What can be seen at one moment.
pub struct Scene<'a> {
    pub(crate) program: &'a Program,
    pub(crate) cpc: &'a Cpc,
    pub(crate) machine: &'a dyn Machine,
    pub(crate) clock: Clock,
    pub(crate) view: View<'a>,
    frames: Vec<Frame>,
}

/// A named value, which may have others inside it.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// What it is called.
    pub name: String,
    /// As `{:?}` would write it.
    pub text: String,
    /// Empty if it has no Rust type.
    pub type_name: String,
    /// No part of it is gone.
    pub is_available: bool,
    /// Where it is, or for a register where it points.
    pub address: Option<Address>,
    /// How many [`children`](Scene::children) it has.
    pub children: usize,
    /// Whether those are elements.
    pub is_indexed: bool,
    pub(crate) value: Option<Value>,
    pub(crate) list: Vec<Item>,
}

impl Item {
    pub(crate) fn plain(name: impl Into<String>, text: impl ToString) -> Self {
        Self {
            name: name.into(),
            text: text.to_string(),
            is_available: true,
            ..Self::default()
        }
    }

    pub(crate) fn group(name: impl Into<String>, text: impl ToString, list: Vec<Item>) -> Self {
        Self {
            children: list.len(),
            list,
            ..Self::plain(name, text)
        }
    }
}

/// A stopped CPC, as the reader of variables sees it.
pub struct Seen<'a>(pub &'a Cpc);

impl Machine for Seen<'_> {
    fn registers(&self) -> Registers {
        let it = self.0.registers();
        Registers {
            af: u16::from_be_bytes([it.a, it.f]),
            bc: it.bc,
            de: it.de,
            hl: it.hl,
            ix: it.ix,
            iy: it.iy,
            af_alt: it.af_alt,
            bc_alt: it.bc_alt,
            de_alt: it.de_alt,
            hl_alt: it.hl_alt,
            sp: self.0.sp(),
            pc: self.0.pc(),
        }
    }

    fn ram(&self) -> &[u8] {
        self.0.ram()
    }

    fn map(&self) -> u8 {
        self.0.ram_map()
    }

    fn is_loaded(&self, pack: u8) -> bool {
        self.0.is_loaded(pack)
    }
}

impl Scene<'_> {
    /// `depth` is that of the last statement that has been reached at the next instruction.
    pub(crate) fn of<T>(
        program: &Program,
        cpc: &Cpc,
        depth: usize,
        look: impl FnOnce(&Scene) -> T,
    ) -> T {
        Self::recalled(program, cpc, (&Seen(cpc), Clock::of(cpc)), depth, look)
    }

    /// The variables are those of `machine`, which is all that is left of a moment near `cpc`'s.
    pub(crate) fn recalled<T>(
        program: &Program,
        cpc: &Cpc,
        (machine, clock): (&dyn Machine, Clock),
        depth: usize,
        look: impl FnOnce(&Scene) -> T,
    ) -> T {
        let view = program.info.view(machine);
        let frames = frames::under_way(program, cpc, &view, depth);
        look(&Scene {
            program,
            cpc,
            machine,
            clock,
            view,
            frames,
        })
    }

    /// The calls that are under way, innermost first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// A frame's number in the view. One that the view lacks has no variables, but sees the statics.
    fn unwound(&self, frame: usize) -> usize {
        self.frames
            .get(frame)
            .and_then(|it| it.unwound)
            .unwrap_or(usize::MAX)
    }

    fn variables(&self, frame: usize) -> Vec<Variable> {
        self.view.variables(self.unwound(frame))
    }

    /// The innermost frame that is in the program's own source, or else the innermost.
    pub fn own_frame(&self) -> usize {
        let is_own = |it: &Frame| it.source.as_ref().is_some_and(|it| self.program.is_own(it));
        self.frames().iter().position(is_own).unwrap_or(0)
    }

    /// The line of that frame.
    pub(crate) fn own_place(&self) -> String {
        match self
            .frames()
            .get(self.own_frame())
            .and_then(|it| it.source.as_ref())
        {
            Some(source) => self.program.place(source),
            None => self.program.describe(self.cpc.resolve(self.cpc.pc())),
        }
    }

    pub(crate) fn item(&self, name: impl Into<String>, value: Value) -> Item {
        let (view, type_name) = (&self.view, self.view.type_name(&value));
        // The table of objects keeps the game's data so.
        let within = type_name
            .strip_prefix("UnsafeCell<MaybeUninit<")
            .and_then(|it| it.strip_suffix(">>"));
        Item {
            name: name.into(),
            text: view.display(&value),
            type_name: within.unwrap_or(&type_name).to_owned(),
            is_available: view.is_available(&value),
            address: view.address(&value),
            children: view.child_count(&value),
            is_indexed: view.is_indexed(&value),
            value: Some(value),
            list: Vec::new(),
        }
    }

    /// A variable or a field. A world shows the game's data.
    fn member(&self, name: String, value: Value) -> Item {
        match self.game_behind(&value) {
            Some((_, game)) => Item {
                type_name: self.view.type_name(&value),
                ..self.item(name, game)
            },
            None => self.item(name, value),
        }
    }

    /// A frame's arguments and locals.
    pub fn locals(&self, frame: usize) -> Vec<Item> {
        let variables = self.variables(frame).into_iter();
        variables.map(|it| self.member(it.name, it.value)).collect()
    }

    /// The program's own statics, and then Rustrad's in a group.
    pub fn statics(&self) -> Vec<Item> {
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for (path, value) in self.view.statics() {
            match path.trim_start_matches('<').strip_prefix("rustrad::") {
                Some(rest) => others.push(self.item(rest, value)),
                None => {
                    let within_crate = path.split_once("::").map_or(path, |it| it.1);
                    own.push(self.item(within_crate.trim_start_matches("_::"), value));
                }
            }
        }
        own.sort_by(|a, b| a.name.cmp(&b.name));
        if !others.is_empty() {
            own.push(Item::group(
                "rustrad",
                format!("{} statics", others.len()),
                others,
            ));
        }
        own
    }

    /// Some of an item's fields or elements.
    pub fn children(&self, item: &Item, range: Range<usize>) -> Vec<Item> {
        match &item.value {
            Some(value) if item.list.is_empty() => {
                let children = self.view.children(value, range).into_iter();
                children
                    .map(|(name, value)| self.member(name, value))
                    .collect()
            }
            _ => item
                .list
                .iter()
                .take(range.end)
                .skip(range.start)
                .cloned()
                .collect(),
        }
    }

    /// The value of an expression in a frame.
    pub fn evaluate(&self, frame: usize, text: &str) -> Result<Item> {
        Expression::parse(text)?.item(self, frame)
    }

    /// What `hero.x`, `table[3]` or `*p` names. A world stands for the game's data, as in Rust.
    pub(crate) fn place(&self, frame: usize, text: &str) -> Result<Value> {
        let frame = self.unwound(frame);
        let cause = match self.view.evaluate(frame, text) {
            Ok(value) => return Ok(self.game_behind(&value).map_or(value, |it| it.1)),
            Err(cause) => cause,
        };
        let path = text.trim_start_matches(['*', ' ']);
        let ends = path.match_indices(['.', '[']).map(|it| it.0);
        let world = ends.chain([path.len()]).find_map(|end| {
            let value = self.view.evaluate(frame, &path[..end]).ok()?;
            Some((path.split_at(end), self.game_behind(&value)?))
        });
        match world.ok_or(cause)? {
            ((_, ""), (_, game)) => Ok(game),
            ((head, rest), (table, _)) => {
                let (stars, game) = (&text[..text.len() - path.len()], format!("{table}.game"));
                let value = self.view.evaluate(frame, &format!("{stars}{game}{rest}"));
                value.or_else(|cause| refuse(cause.to_string().replace(&game, head)))
            }
        }
    }

    /// A message, with the value of each expression in braces.
    pub(crate) fn interpolate(&self, frame: usize, mut message: &str) -> String {
        let mut line = String::new();
        while let Some((before, rest)) = message.split_once('{')
            && let Some((expression, after)) = rest.split_once('}')
        {
            line += before;
            line += &self
                .evaluate(frame, expression)
                .map_or_else(|it| format!("<{it}>"), |it| it.text);
            message = after;
        }
        line + message
    }

    /// What to watch for an item. If it is a local or part of one, `frame` is where, and its name
    /// is an expression.
    pub fn target(&self, frame: Option<usize>, item: &Item) -> Result<Target> {
        let name = item.name.clone();
        let Some(value) = &item.value else {
            return refuse(format!("`{name}` is no variable, so it cannot be watched"));
        };
        let size = self.view.size(value);
        let head = name.split(['.', '[']).next().unwrap_or_default();
        let variables = frame.map(|it| self.variables(it));
        let local = variables
            .iter()
            .flatten()
            .find(|it| it.name == head && self.game_behind(&it.value).is_none());
        let may_move = local.is_some_and(|it| {
            item.address.is_none() && !self.view.type_name(&it.value).starts_with(['&', '*'])
                || head == name && size <= LARGEST_IN_REGISTERS
        });
        let source = frame.and_then(|it| self.frames().get(it)?.source.as_ref());
        match (item.address, source) {
            (_, Some(source)) if may_move => {
                let kind = Kind::Local {
                    function: source.function.clone(),
                    expression: Expression::parse(&name)?,
                };
                Ok(Target {
                    name,
                    line: None,
                    kind,
                })
            }
            (Some(address), _) if size > 0 => Ok(Target::of_memory(
                name,
                address,
                size,
                Meaning::Typed(value.clone()),
            )),
            _ => refuse(format!(
                "`{name}` has no one place in memory; if it has fields, watch one of them"
            )),
        }
    }
}
