//! What the commands print.

use rustrad_harness::Cpc;
use rustrad_z80::{Address, Frame};

use crate::hardware::hex;
use crate::program::{lines_of, plain_name};
use crate::{Breakpoint, Debugger, Item, Reason, Scene, hardware};

/// A value that is longer than this gets a line for each part, up to so many.
const LONGEST_VALUE: usize = 100;
const MOST_ROWS: usize = 64;

/// Why the program stands still, unless it has merely stepped.
pub fn reason(reason: &Reason, cpc: &Cpc) -> Option<String> {
    Some(match reason {
        Reason::Step => return None,
        Reason::Pause => "Paused".to_owned(),
        Reason::Breakpoint(ids, doubt) => {
            let ids = Vec::from_iter(ids.iter().map(u32::to_string)).join(" and ");
            format!(
                "Breakpoint {ids}{}",
                doubt.as_ref().map_or(String::new(), |it| format!(": {it}"))
            )
        }
        Reason::Watch(0, story) => story.clone(),
        Reason::Watch(id, story) => format!("Watch {id}, {story}"),
        Reason::Fault(fault) => format!("Stopped at a fault ({}): {}", fault.kind, fault.message),
        Reason::Hang(proof) => format!("The program is stuck: {proof}"),
        Reason::Exit(code) => format!("The program has exited with code {code}"),
        Reason::StartOfHistory if cpc.nops() == 0 => "This is the program's start".to_owned(),
        Reason::StartOfHistory => "Nothing earlier is kept".to_owned(),
    })
}

pub fn stop(debugger: &Debugger, frame: usize) -> String {
    let cpc = debugger.cpc();
    let mut text = reason(debugger.reason(), cpc).map_or(String::new(), |it| it + "\n");
    let time = format!(
        "frame {}, beam line {}, {:+} NOPs",
        cpc.frames(),
        cpc.beam_line(),
        debugger.elapsed()
    );
    if matches!(debugger.reason(), Reason::Exit(_)) {
        return text + &format!("[{time}]\n");
    }
    debugger.look(|scene| {
        text += &format!("{}  [{time}]\n", heading(scene, frame));
        text += &source_line(scene, frame);
        if frame > 0 {
            text += &format!("       in {}\n", heading(scene, 0));
        }
    });
    text
}

fn heading(scene: &Scene, frame: usize) -> String {
    let Some(frame) = scene.frames().get(frame) else {
        return scene.program.describe(scene.cpc.resolve(scene.cpc.pc()));
    };
    let place = frame
        .source
        .as_ref()
        .map_or(frame.address.to_string(), |it| scene.program.place(it));
    format!("{} at {place}", plain_name(&frame.name))
}

fn source_line(scene: &Scene, frame: usize) -> String {
    let source = scene.frames().get(frame).and_then(|it| it.source.as_ref());
    source.map_or(String::new(), |it| lines(it, it.line, 0))
}

pub fn frame(scene: &Scene, frame: usize) -> String {
    format!(
        "#{frame} {}\n{}",
        heading(scene, frame),
        source_line(scene, frame)
    )
}

/// The lines round `middle`, with a mark on the current one.
pub fn lines(source: &Frame, middle: u32, around: u32) -> String {
    let numbered = (1..)
        .zip(lines_of(&source.file))
        .filter(|it| middle.abs_diff(it.0) <= around);
    let mark = |number| if number == source.line { '>' } else { ' ' };
    numbered
        .map(|(number, line)| format!("{}{number:4}  {line}\n", mark(number)))
        .collect()
}

pub fn backtrace(scene: &Scene, selected: usize) -> String {
    let mut text = String::new();
    for (at, frame) in scene.frames().iter().enumerate().take(MOST_ROWS) {
        text += if frame.is_interrupted {
            "     (the interrupt)\n"
        } else {
            ""
        };
        let inlined = if frame.depth > 0 { ", inlined" } else { "" };
        text += &format!(
            "{}#{at:<3}{}{inlined}\n",
            if at == selected { '>' } else { ' ' },
            heading(scene, at)
        );
    }
    text + &rest(scene.frames().len())
}

fn rest(count: usize) -> String {
    if count > MOST_ROWS {
        format!("  and {} more\n", count - MOST_ROWS)
    } else {
        String::new()
    }
}

pub fn breakpoint(it: &Breakpoint) -> String {
    let kind = if it.target.is_watch() {
        "Watch"
    } else {
        "Breakpoint"
    };
    let copies = match it.target.copies() {
        0 | 1 => String::new(),
        copies => format!(", in {copies} places"),
    };
    let hits = match it.hits() {
        0 => String::new(),
        1 => ", hit once".to_owned(),
        hits => format!(", hit {hits} times"),
    };
    format!(
        "{kind} {}: {}{}{copies}{hits}\n",
        it.id, it.target.name, it.rules
    )
}

fn row(item: &Item) -> String {
    match item.type_name.as_str() {
        "" => format!("{} = {}\n", item.name, item.text),
        ty => format!("{}: {ty} = {}\n", item.name, item.text),
    }
}

fn clipped(item: &Item) -> String {
    let mut item = item.clone();
    if let Some((end, _)) = item.text.char_indices().nth(LONGEST_VALUE) {
        item.text.replace_range(end.., " ..");
    }
    row(&item)
}

pub fn table(items: &[Item], if_empty: &str) -> String {
    if items.is_empty() {
        format!("{if_empty}\n")
    } else {
        items.iter().map(clipped).collect()
    }
}

pub fn value(scene: &Scene, item: &Item) -> String {
    if item.text.len() <= LONGEST_VALUE || item.children == 0 {
        return row(item);
    }
    let parts = scene.children(item, 0..MOST_ROWS);
    if item.is_indexed && parts.iter().all(|it| it.children == 0) {
        return row(item);
    }
    let head = item
        .text
        .split(['{', '(', '['])
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned();
    let rows = String::from_iter(parts.iter().map(|it| format!("  {}", clipped(it))));
    row(&Item {
        text: head,
        ..item.clone()
    }) + &rows
        + &rest(item.children)
}

pub fn objects(scene: &Scene, kind: &str) -> String {
    if !scene.has_table() {
        return "The program has no `objects!`, or its variables cannot be shown.\n".to_owned();
    }
    let mut text = String::new();
    for group in scene.objects().iter().filter(|it| {
        kind.is_empty() || it.name.eq_ignore_ascii_case(kind) || it.name == crate::objects::UNKNOWN
    }) {
        text += &format!("{}: {}\n", group.name, group.text);
        text.extend(
            group
                .list
                .iter()
                .map(|it| format!("  {:<5}{}\n", it.name, it.text)),
        );
    }
    if text.is_empty() {
        "There are no such objects.\n".to_owned()
    } else {
        text
    }
}

pub fn registers(cpc: &Cpc) -> String {
    let items = hardware::registers(cpc);
    let rows = items.chunks(4).map(|row| {
        Vec::from_iter(row.iter().map(|it| format!("{:<3} {}", it.name, it.text))).join("   ")
            + "\n"
    });
    rows.collect()
}

pub fn memory(start: Address, bytes: &[u8]) -> String {
    let letter = |&byte: &u8| {
        if (32..127).contains(&byte) {
            byte.into()
        } else {
            '.'
        }
    };
    let rows = (0..).step_by(16).zip(bytes.chunks(16));
    rows.map(|(at, row)| {
        format!(
            "{}  {:<47}  {}\n",
            start.plus(at),
            hex(row),
            String::from_iter(row.iter().map(letter))
        )
    })
    .collect()
}

pub fn instruction(line: &hardware::Line, is_next: bool) -> String {
    let mark = if is_next { '>' } else { ' ' };
    format!(
        "{mark} {}  {:<12}{:<28}; {}\n",
        line.address,
        hex(&line.bytes),
        line.text,
        line.nops
    )
}

/// From `start`, or else round the next instruction.
pub fn disassembly(debugger: &Debugger, start: Option<Address>) -> String {
    let pc = debugger.cpc().resolve(debugger.cpc().pc());
    let mut lines = hardware::disassemble_before(debugger, pc, if start.is_some() { 0 } else { 6 });
    lines.extend(hardware::disassemble(debugger, start.unwrap_or(pc)).take(20));
    let (mut text, mut last) = (String::new(), None);
    for line in &lines {
        let symbol = debugger.program.info.image().label_before(line.address);
        text.extend(
            symbol
                .filter(|it| it.start() == line.address)
                .map(|it| plain_name(&it.name) + ":\n"),
        );
        if let Some(source) = debugger.program.source_at(line.address) {
            let place = debugger.program.place(&source);
            if last.replace(place.clone()).as_ref() != Some(&place) {
                let rust = lines_of(&source.file)
                    .into_iter()
                    .nth(source.line as usize - 1);
                text += &format!("{place}  {}\n", rust.unwrap_or_default().trim());
            }
        }
        text += &instruction(line, line.address == pc);
    }
    text
}
