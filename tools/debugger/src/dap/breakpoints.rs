//! The requests that set breakpoints and watches.

use std::collections::BTreeSet;
use std::io::Write;

use serde_json::{Value, json};

use super::wire::Request;
use super::{Adapter, code, frame_of, integer, required, text};
use crate::{Debugger, Error, Result, Rules, Target, console, hardware, refuse};

impl<W: Write> Adapter<W> {
    /// Each request replaces all of its group. Those that it repeats keep their counts.
    pub(super) fn set_breakpoints(
        &mut self,
        debugger: &mut Debugger,
        request: &Request,
    ) -> Result<Value> {
        let (command, arguments) = (request.command.as_str(), &request.arguments);
        let file = if command == "setBreakpoints" {
            text(&arguments["source"], "path")?
        } else {
            ""
        };
        let lines = arguments["lines"]
            .as_array()
            .map(|it| it.iter().map(|line| json!({ "line": line })).collect());
        let wanted = arguments["breakpoints"]
            .as_array()
            .cloned()
            .or(lines)
            .unwrap_or_default();

        let group = format!("{command}{file}");
        let (mut old, mut new) = (self.groups.remove(&group).unwrap_or_default(), Vec::new());
        let mut answers = Vec::new();
        for it in wanted {
            let kept = old.iter().position(|(same, id)| {
                *same == it && debugger.breakpoints().iter().any(|it| it.id == *id)
            });
            let id = match kept {
                Some(at) => Ok(old.swap_remove(at).1),
                None if self.launch.ignores_breakpoints => {
                    refuse("the program runs without debugging")
                }
                None => self
                    .target(debugger, command, file, &it)
                    .and_then(|target| {
                        let [condition, count, log] = ["condition", "hitCondition", "logMessage"]
                            .map(|name| it[name].as_str());
                        Ok(debugger
                            .add(
                                target,
                                Rules {
                                    condition,
                                    count,
                                    log,
                                },
                            )?
                            .id)
                    }),
            };
            answers.push(match id {
                Ok(id) => {
                    new.push((it, id));
                    let line = debugger.breakpoints().iter().find(|it| it.id == id).and_then(|it| it.target.line);
                    json!({ "id": id, "verified": true, "line": line.map(|it| self.editors_line(it)), "source": arguments["source"] })
                }
                Err(cause) => json!({ "verified": false, "message": cause.0, "reason": "failed" }),
            });
        }
        // One may have been deleted in the console.
        old.into_iter().for_each(|it| _ = debugger.remove(it.1));
        self.groups.insert(group, new);
        Ok(json!({ "breakpoints": answers }))
    }

    fn target(&self, debugger: &Debugger, command: &str, file: &str, it: &Value) -> Result<Target> {
        match command {
            "setBreakpoints" => debugger.line(file, self.own_line(required(it, "line")?)),
            "setFunctionBreakpoints" => debugger.function(text(it, "name")?),
            "setInstructionBreakpoints" => {
                let address = code::address(text(it, "instructionReference")?)?;
                Ok(Target::of_instruction(address.plus(
                    integer::<i16>(it, "offset")?.unwrap_or(0).cast_unsigned(),
                )))
            }
            _ if it["accessType"].as_str().is_some_and(|it| it != "write") => {
                refuse("only writes can be watched")
            }
            _ => {
                let target = text(it, "dataId")?
                    .parse()
                    .ok()
                    .and_then(|at: usize| self.data.get(at));
                target
                    .cloned()
                    .ok_or_else(|| Error("that `dataId` is not of this session".to_owned()))
            }
        }
    }

    pub(super) fn kind_of_breakpoint(&self, ids: &[u32]) -> &'static str {
        let has = |group: &str| {
            self.groups
                .get(group)
                .is_some_and(|it| it.iter().any(|it| ids.contains(&it.1)))
        };
        match (
            has("setFunctionBreakpoints"),
            has("setInstructionBreakpoints"),
        ) {
            (true, _) => "function breakpoint",
            (_, true) => "instruction breakpoint",
            _ => "breakpoint",
        }
    }

    pub(super) fn breakpoint_locations(
        &self,
        debugger: &Debugger,
        arguments: &Value,
    ) -> Result<Value> {
        let first = required(arguments, "line")?;
        let lines =
            self.own_line(first)..=self.own_line(integer(arguments, "endLine")?.unwrap_or(first));
        let file = debugger
            .program
            .find_file(text(&arguments["source"], "path")?)
            .ok();
        let sources = debugger.program.statements.iter().map(|it| &it.source);
        let found = BTreeSet::from_iter(
            sources
                .filter(|it| Some(it.file.as_str()) == file && lines.contains(&it.line))
                .map(|it| it.line),
        );
        Ok(
            json!({ "breakpoints": Vec::from_iter(found.into_iter().map(|it| json!({ "line": self.editors_line(it) }))) }),
        )
    }

    pub(super) fn data_breakpoint_info(
        &mut self,
        debugger: &Debugger,
        arguments: &Value,
    ) -> Result<Value> {
        let name = text(arguments, "name")?;
        let target = match integer::<usize>(arguments, "variablesReference")?.filter(|it| *it > 0) {
            Some(reference) => self.target_in(debugger, reference, name),
            None if arguments["asAddress"] == true => {
                let length = integer(arguments, "bytes")?.unwrap_or(1);
                let address = hardware::parse_address(debugger.cpc(), name)
                    .map_or_else(|| code::address(name), Ok);
                address.map(|it| Target::of_bytes(it, length))
            }
            None => console::data(debugger, frame_of(debugger, arguments)?, name),
        };
        Ok(match target {
            Ok(target) => {
                let answer = json!({ "dataId": self.data.len().to_string(), "description": target.name, "accessTypes": ["write"] });
                self.data.push(target);
                answer
            }
            Err(cause) => json!({ "dataId": null, "description": cause.0 }),
        })
    }
}
