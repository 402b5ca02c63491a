//! The calls that are under way.

use rustrad_harness::Cpc;
use rustrad_inspect::View;
use rustrad_z80::{Address, Image};

use crate::program::Program;
use crate::statements::whole_function;

/// A call that is under way, which may have been inlined.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The function's path, or for assembly its label.
    pub name: String,
    /// The line that it has got to, unless it is assembly.
    pub source: Option<rustrad_z80::Frame>,
    /// Its next instruction, or its call if the stack could not be read.
    pub address: Address,
    /// How many inlined calls deep it is.
    pub depth: usize,
    /// The frames before it are those of the interrupt.
    pub is_interrupted: bool,
    /// Its number among the frames that have variables.
    pub(crate) unwound: Option<usize>,
}

/// Innermost first, from the statement at `depth`: deeper ones have not begun.
pub fn under_way(program: &Program, cpc: &Cpc, view: &View, depth: usize) -> Vec<Frame> {
    let frames = view.frames().iter().enumerate().map(|(at, it)| {
        // A caller's address is the last byte of its call.
        let is_waiting = it.address.cpu != cpc.pc() && !it.is_interrupted;
        Frame {
            name: label(&it.name),
            source: it.source.clone(),
            address: it.address.plus(is_waiting.into()),
            depth: it.depth,
            is_interrupted: it.is_interrupted,
            unwound: Some(at),
        }
    });
    let mut frames = Vec::from_iter(frames);
    let is_own = |it: &Frame| it.source.as_ref().is_some_and(|it| program.is_own(it));
    if !frames.iter().any(is_own) {
        let innermost = frames.iter().position(|it| it.depth == 0);
        frames.truncate(innermost.map_or(0, |it| it + 1));
        frames.extend(followed_callers(program, cpc));
    }
    drop_callers_of_parts(program.info.image(), &mut frames, |it| {
        (it.address, it.depth)
    });
    let is_standard = |it: &rustrad_z80::Frame| rustrad_z80::Frame::is_standard_library(&it.file);
    let is_hidden = |it: &Frame| {
        it.depth > depth || it.depth > 0 && it.source.as_ref().is_some_and(is_standard)
    };
    frames.into_iter().skip_while(is_hidden).collect()
}

/// A part of a function has all the frames that the user knows of, so whatever has called it adds none.
/// `place` gives a frame's address, and how many inlined calls deep it is.
pub fn drop_callers_of_parts<F>(
    image: &Image,
    frames: &mut Vec<F>,
    place: fn(&F) -> (Address, usize),
) {
    let mut awaited = None;
    frames.retain(|it| {
        let (address, depth) = place(it);
        let (name, is_part) = whole_function(image, address);
        let is_kept = awaited != Some(name);
        if depth == 0 {
            awaited = is_part.then_some(name);
        }
        is_kept
    });
}

/// The callers as the harness has followed them. While a kernel has borrowed SP, the stack cannot
/// be read.
fn followed_callers(program: &Program, cpc: &Cpc) -> Vec<Frame> {
    let mut places = cpc.backtrace();
    places.dedup_by_key(|it| (it.space, it.address));
    let callers = places.into_iter().skip(1).flat_map(|place| {
        let address = place.space.at(place.address);
        let mut sources = Vec::from_iter(
            program
                .info
                .image()
                .frames_at(address)
                .into_iter()
                .map(Some),
        );
        sources.resize(sources.len().max(1), None);
        let name = place.function.map_or(address.to_string(), |it| label(&it));
        (0..sources.len())
            .rev()
            .zip(sources)
            .map(move |(depth, source)| Frame {
                name: source
                    .as_ref()
                    .map_or(name.clone(), |it| it.function.clone()),
                source,
                address,
                depth,
                is_interrupted: false,
                unwound: None,
            })
    });
    callers.collect()
}

/// Code that lies among the constants has no name of its own.
fn label(name: &str) -> String {
    if name.starts_with("constant.") {
        "compiled graphics"
    } else {
        name
    }
    .to_owned()
}
