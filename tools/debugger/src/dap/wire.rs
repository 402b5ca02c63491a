//! The protocol's messages: a header with a length, and then JSON.

use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::{Error, Result, refuse};

const LONGEST_MESSAGE: u64 = 4 << 20;
const LONGEST_HEADER: u64 = 1024;

pub struct Request {
    pub seq: i64,
    pub command: String,
    pub arguments: Value,
}

/// The requests that come in. They end with the input, or with the error of a malformed message.
pub fn listen(mut input: impl BufRead + Send + 'static) -> Receiver<Result<Request>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        while let Some(request) = read(&mut input).transpose() {
            let is_last = request.is_err();
            let request =
                request.map_err(|it| Error(format!("the editor sent a malformed message: {it}")));
            if sender.send(request).is_err() || is_last {
                return;
            }
        }
    });
    receiver
}

/// `None` if the client has gone, even in the middle of a message.
fn read_body(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let (mut header, mut length) = (input.take(LONGEST_HEADER), None);
    loop {
        let mut line = Vec::new();
        if header.read_until(b'\n', &mut line).is_err() || !line.ends_with(b"\n") {
            return match header.limit() {
                0 => refuse(format!("its header is longer than {LONGEST_HEADER} bytes")),
                _ => Ok(None),
            };
        }
        let line = String::from_utf8_lossy(&line);
        match line.trim().split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<u64>().ok()
            }
            Some(_) => {}
            None if line.trim().is_empty() => break,
            None => return refuse(format!("{:?} is no header", line.trim())),
        }
    }
    let Some(length) = length.filter(|it| *it <= LONGEST_MESSAGE) else {
        return refuse(format!(
            "it needs a Content-Length of up to {LONGEST_MESSAGE} bytes"
        ));
    };
    let mut body = Vec::new();
    let read = input.take(length).read_to_end(&mut body);
    Ok(read.is_ok_and(|it| it as u64 == length).then_some(body))
}

fn read(input: &mut impl BufRead) -> Result<Option<Request>> {
    while let Some(body) = read_body(input)? {
        let mut message: Value =
            serde_json::from_slice(&body).or_else(|it| refuse(format!("it is not JSON: {it}")))?;
        match (
            message["type"].as_str(),
            message["seq"].as_i64(),
            message["command"].as_str(),
        ) {
            (Some("request"), Some(seq), Some(command)) => {
                let command = command.to_owned();
                return Ok(Some(Request {
                    seq,
                    command,
                    arguments: message["arguments"].take(),
                }));
            }
            (Some("response" | "event"), ..) => {}
            _ => return refuse("it is no request with a `seq` and a `command`"),
        }
    }
    Ok(None)
}

pub struct Sender<W> {
    output: W,
    seq: i64,
    /// The client no longer reads.
    pub is_closed: bool,
}

impl<W: Write> Sender<W> {
    pub fn new(output: W) -> Self {
        Self {
            output,
            seq: 0,
            is_closed: false,
        }
    }

    fn send(&mut self, mut message: Value) {
        self.seq += 1;
        message["seq"] = self.seq.into();
        drop_nulls(&mut message);
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.is_closed |= self
            .output
            .write_all(framed.as_bytes())
            .and_then(|()| self.output.flush())
            .is_err();
    }

    pub fn respond(&mut self, request: &Request, outcome: Result<Value>) {
        let mut message = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": outcome.is_ok(),
        });
        match outcome {
            Ok(body) => message["body"] = body,
            Err(cause) => (message["message"], message["body"]) = (cause.0.into(), json!({})),
        }
        self.send(message);
    }

    pub fn event(&mut self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    pub fn print(&mut self, category: &str, text: &str) {
        self.event("output", json!({ "category": category, "output": text }));
    }
}

/// The protocol leaves out what is absent, but for the id of data that cannot be watched.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, it| !it.is_null() || name == "dataId");
            fields.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
