//! How a run ended: the JSON, the message and the exit code.

use crate::report::{self, FAILURE, PANIC, Report};
use rustrad_harness::{Cpc, Fault, FaultKind, Location, Warning};
use serde_json::{Value, json};

/// A runaway recursion has thousands of calls.
const BACKTRACE_DEPTH: usize = 64;

pub fn show_warnings(cpc: &Cpc) {
    report::warn(cpc.warnings());
}

pub fn report(cpc: &Cpc) -> Report {
    show_warnings(cpc);
    let exit = match (cpc.fault(), cpc.exit_code()) {
        (Some(fault), _) => {
            eprintln!("error: {}", rustrad_brief::message(fault));
            if fault.kind == FaultKind::NoFirmware {
                eprintln!("help: run it as a FILE, with a folder of the CPC's ROMs as --firmware");
            }
            if fault.kind == FaultKind::Panic {
                PANIC
            } else {
                FAILURE
            }
        }
        (None, Some(code)) => {
            if code != 0 {
                eprintln!("note: the program exited with code {code}");
            }
            code
        }
        (None, None) => {
            if let Some(place) = cpc.stuck_at() {
                eprintln!("note: the program is stuck in an endless loop in {place}");
            }
            0
        }
    };
    if cpc.late_frames() > 0 {
        eprintln!(
            "note: the game loop missed its frame in {} of its passes; `cargo cpc profile` shows why",
            cpc.late_frames()
        );
    }
    let marks = cpc.marks().iter();
    let marks: Vec<_> = marks
        .map(|mark| json!({ "id": mark.id, "nops": mark.nops }))
        .collect();
    let mut json = json!({
        "exit": cpc.exit_code(),
        "frames": cpc.frames(),
        "nops": cpc.nops(),
        "output": cpc.output_text(),
        "marks": marks,
        "late_frames": cpc.late_frames(),
        "faults": Vec::from_iter(cpc.fault().map(fault_json)),
    });
    // They are no faults, which would mean that the run had failed.
    if !cpc.warnings().is_empty() {
        json["warnings"] = cpc.warnings().iter().map(warning_json).collect();
    }
    Report::new(json, "").with_exit(exit)
}

fn warning_json(warning: &Warning) -> Value {
    let mut json = location_json(&warning.location);
    json["kind"] = warning.kind.name().into();
    json["message"] = warning.message.as_str().into();
    json["frame"] = warning.frame().into();
    json["times"] = warning.times.into();
    json
}

fn fault_json(fault: &Fault) -> Value {
    let mut json = location_json(&fault.location);
    json["kind"] = fault.kind.name().into();
    json["message"] = fault.message.as_str().into();
    json["backtrace"] = fault
        .backtrace
        .iter()
        .take(BACKTRACE_DEPTH)
        .map(location_json)
        .collect();
    json
}

fn location_json(location: &Location) -> Value {
    let mut json = json!({
        "address": location.address,
        "function": location.function,
        "file": location.file,
        "line": location.line,
    });
    if let Some(bank) = location.space.bank() {
        json["bank"] = bank.into();
    }
    if let Some(pack) = &location.pack {
        json["pack"] = pack.as_str().into();
    }
    json
}
