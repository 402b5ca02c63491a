//! The requests for frames, instructions and memory.

use base64::{Engine, prelude::BASE64_STANDARD};
use std::io::Write;
use std::path::Path;

use rustrad_z80::{Address, Frame};
use serde_json::{Value, json};

use super::{Adapter, integer, required, text};
use crate::program::{Program, plain_name};
use crate::{Debugger, Error, Result, expression, hardware, refuse};

/// No request gets more instructions than this.
const MOST_INSTRUCTIONS: usize = 1 << 16;

/// An address as the ELF file has it, with its bank and pack above the Z80's 16 bits.
pub fn reference(address: Address) -> String {
    format!("0x{:04X}", address.to_elf())
}

pub fn address(reference: &str) -> Result<Address> {
    let number = expression::number(reference).and_then(|it| it.try_into().ok());
    number
        .and_then(Address::from_elf)
        .ok_or_else(|| Error(format!("`{reference}` is no address")))
}

/// `None` outside the reference's space.
fn offset_address(arguments: &Value) -> Result<Option<Address>> {
    let start = address(text(arguments, "memoryReference")?)?;
    let cpu = i64::from(start.cpu).saturating_add(integer(arguments, "offset")?.unwrap_or(0));
    let cpu = u16::try_from(cpu)
        .ok()
        .filter(|it| start.space.extent().contains(&u32::from(*it)));
    Ok(cpu.map(|it| start.space.at(it)))
}

pub fn read_memory(debugger: &Debugger, arguments: &Value) -> Result<Value> {
    let count: usize = required(arguments, "count")?;
    let Some(start) = offset_address(arguments)? else {
        return Ok(json!({ "address": arguments["memoryReference"], "unreadableBytes": count }));
    };
    let bytes = hardware::read(debugger.cpc(), start, count);
    Ok(
        json!({ "address": reference(start), "data": BASE64_STANDARD.encode(&bytes), "unreadableBytes": count - bytes.len() }),
    )
}

/// An editor passes over a source that is played down, and shows the game's own line.
fn source(program: &Program, frame: &Frame, is_wanted: bool) -> Value {
    json!({
        "name": Path::new(&frame.file).file_name().map(|it| it.to_string_lossy()),
        "path": frame.file,
        "presentationHint": (!is_wanted && !program.is_own(frame)).then_some("deemphasize"),
    })
}

impl<W: Write> Adapter<W> {
    pub(super) fn editors_line(&self, line: u32) -> i64 {
        i64::from(line.max(1)) - 1 + self.first_line
    }

    pub(super) fn own_line(&self, line: u32) -> u32 {
        line.saturating_add((self.first_line == 0).into())
    }

    pub(super) fn stack_trace(&self, debugger: &Debugger, arguments: &Value) -> Result<Value> {
        let start: usize = integer(arguments, "startFrame")?.unwrap_or(0);
        let count = integer(arguments, "levels")?
            .filter(|it| *it > 0)
            .unwrap_or(usize::MAX);
        Ok(debugger.look(|scene| {
            let frames = scene.frames().iter().enumerate().skip(start).take(count).map(|(at, frame)| {
                let (place, is_wanted) = (frame.source.as_ref(), at == 0 && debugger.is_at_statement());
                json!({
                    "id": at + 1,
                    "name": plain_name(&frame.name),
                    "source": place.map(|it| source(scene.program, it, is_wanted)),
                    "line": place.map_or(0, |it| self.editors_line(it.line)),
                    "column": place.map_or(0, |it| i64::from(it.column.max(1)) - 1 + self.first_column),
                    "instructionPointerReference": reference(frame.address),
                    "presentationHint": place.is_none().then_some("subtle"),
                })
            });
            json!({ "stackFrames": Vec::from_iter(frames), "totalFrames": scene.frames().len() })
        }))
    }

    /// The protocol wants exactly the number asked for, so what is outside memory is filled in.
    pub(super) fn disassemble(&self, debugger: &Debugger, arguments: &Value) -> Result<Value> {
        let count: usize = required(arguments, "instructionCount")?;
        let offset: i32 = integer(arguments, "instructionOffset")?.unwrap_or(0);
        let start = offset_address(arguments)?
            .ok_or_else(|| Error("that offset is outside memory".to_owned()))?;
        if count.max(offset.unsigned_abs() as usize) > MOST_INSTRUCTIONS {
            return refuse(format!(
                "no more than {MOST_INSTRUCTIONS} instructions can be had at once"
            ));
        }
        let (before, skipped) = (
            offset.min(0).unsigned_abs() as usize,
            offset.max(0) as usize,
        );
        let earlier = hardware::disassemble_before(debugger, start, before);
        let missing = std::iter::repeat_with(|| None).take(before - earlier.len());
        let lines = earlier
            .into_iter()
            .chain(hardware::disassemble(debugger, start).skip(skipped));
        let lines = missing
            .chain(lines.map(Some))
            .chain(std::iter::repeat_with(|| None))
            .take(count);
        let instructions = lines.map(|line| {
            let Some(line) = line else {
                return json!({ "address": "-1", "instruction": "", "presentationHint": "invalid" });
            };
            let (program, nops) = (&debugger.program, &line.nops);
            let place = program.source_at(line.address);
            let symbol = program
                .info
                .image()
                .label_before(line.address)
                .filter(|it| it.start() == line.address);
            json!({
                "address": reference(line.address),
                "instructionBytes": hardware::hex(&line.bytes),
                "instruction": format!("{:<24} ; {nops}", line.text),
                "symbol": symbol.map(|it| plain_name(&it.name)),
                "location": place.as_ref().map(|it| source(program, it, true)),
                "line": place.map(|it| self.editors_line(it.line)),
            })
        });
        Ok(json!({ "instructions": Vec::from_iter(instructions) }))
    }
}
