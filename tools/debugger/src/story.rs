//! Says why a run has stopped, and for a watch what has happened to it.

use rustrad_harness::Cpc;

use crate::breakpoint::{Bytes, Kind, Meaning};
use crate::history::History;
use crate::lookout::{Hit, What};
use crate::program::{INNERMOST, Program};
use crate::{Breakpoint, Reason, Scene, hardware, pixel};

/// Of bytes that have no type, no more are shown.
const MOST_BYTES: usize = 16;

/// With no `hits`, the stride is done.
pub fn reason(
    program: &Program,
    history: &History,
    breakpoints: &[Breakpoint],
    hits: &[Hit],
) -> Reason {
    let doubt = hits.iter().find_map(|it| it.doubt.clone());
    let watched = hits.iter().find_map(|hit| {
        let target = &breakpoints.iter().find(|it| it.id == hit.id)?.target;
        let story = match (&hit.what, &target.kind) {
            (What::Change(story), _) => story.clone(),
            (What::Write, Kind::Memory(bytes)) => {
                let [before, after] = [hit.before, hit.after].map(|it| history.at(it.nops));
                let [old, new] = [&before, &after].map(|cpc| held(program, bytes, cpc));
                let place = Scene::of(program, &before, INNERMOST, |it| it.own_place());
                format!("{old} -> {new}, written at {place}")
            }
            _ => return None,
        };
        let doubt = doubt.as_ref().map_or(String::new(), |it| format!("; {it}"));
        Some(Reason::Watch(
            hit.id,
            format!("{}: {story}{doubt}", target.name),
        ))
    });
    watched.unwrap_or_else(|| match hits {
        [] => Reason::Step,
        _ => Reason::Breakpoint(hits.iter().map(|it| it.id).collect(), doubt),
    })
}

fn held(program: &Program, bytes: &Bytes, cpc: &Cpc) -> String {
    let ram = cpc.ram().iter().copied();
    let held = ram
        .take(bytes.offsets.end as usize)
        .skip(bytes.offsets.start as usize);
    match &bytes.meaning {
        Meaning::Typed(value) => Scene::of(program, cpc, INNERMOST, |it| it.view.display(value)),
        Meaning::Pixel(bits) => held
            .map(|byte| format!("pen {}", pixel::pen(byte, bits)))
            .collect(),
        Meaning::Plain => hardware::hex(&Vec::from_iter(held.take(MOST_BYTES))),
    }
}
