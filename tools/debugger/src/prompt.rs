//! The front for a terminal, or for commands from a pipe.

use encoding_rs::UTF_8;
use std::io::{BufRead, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::Duration;

use crate::console::{Console, Outcome, show};
use crate::{Debugger, Front, Motion, Reason, Stride, hardware, refuse};

const PROMPT: &str = "(cpc) ";
const ESCAPE: char = '\x1B';
const LONGEST_LINE: u64 = 4096;
/// Nobody can pause a run that a pipe has started, so it ends after five minutes of the CPC's time.
const LONGEST_PIPED_RUN: u64 = 15_000;
/// How soon Ctrl-C is answered while nothing runs.
const PATIENCE: Duration = Duration::from_millis(100);

/// Reads commands, and prints what they give.
pub struct Prompt<W> {
    lines: Receiver<String>,
    output: W,
    is_terminal: bool,
    interrupt: Arc<AtomicBool>,
    console: Console,
    /// The last motion, and the frame in which it began.
    last: Option<(Motion, u64)>,
    needs_prompt: bool,
    /// The program's output has left a line unfinished.
    is_mid_line: bool,
    is_over: bool,
}

impl<W: Write> Prompt<W> {
    /// At a terminal, a line that is typed during a run pauses it. Otherwise each command waits for
    /// the one before, and is echoed.
    pub fn new(mut input: impl BufRead + Send + 'static, output: W, is_terminal: bool) -> Self {
        let (sender, lines) = mpsc::sync_channel(16);
        thread::spawn(move || {
            let mut line = Vec::new();
            while (&mut input)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|it| it > 0)
            {
                // The rest of a line that is too long is no command of its own.
                if !line.ends_with(b"\n") && input.skip_until(b'\n').is_err()
                    || sender
                        .send(UTF_8.decode_with_bom_removal(&line).0.trim().to_owned())
                        .is_err()
                {
                    return;
                }
                line.clear();
            }
        });
        let mut this = Self {
            lines,
            output,
            is_terminal,
            interrupt: Arc::default(),
            console: Console::default(),
            last: None,
            needs_prompt: true,
            is_mid_line: false,
            is_over: false,
        };
        if is_terminal {
            this.say("The program waits at its start. `continue` runs it, and `help` lists the commands.\n");
        }
        this
    }

    /// A flag that pauses the run when it is set, for Ctrl-C.
    pub fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.interrupt)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.is_over |= self
            .output
            .write_all(bytes)
            .and_then(|()| self.output.flush())
            .is_err();
    }

    fn say(&mut self, text: &str) {
        if std::mem::take(&mut self.is_mid_line) {
            self.write(b"\n");
        }
        self.write(text.as_bytes());
    }

    fn obey(&mut self, debugger: &mut Debugger, line: &str) {
        self.needs_prompt = true;
        if line.starts_with("//") || line.starts_with("# ") || line.is_empty() && !self.is_terminal
        {
            return;
        }
        if !self.is_terminal {
            self.say(&format!("{PROMPT}{}\n", rustrad_brief::message(line)));
        }
        let outcome = match (line, self.last) {
            ("", Some((motion, _))) => Ok(Outcome::Start(motion)),
            ("", None) => return,
            // Sent back in an error, it would move the cursor.
            _ if line.contains(ESCAPE) => refuse(
                "the arrow keys do nothing here: type the command again, and mend it with Backspace",
            ),
            _ => self.console.execute(debugger, line),
        };
        self.last = None;
        match outcome {
            Ok(Outcome::Text(text)) => self.say(&text),
            Ok(Outcome::Start(motion)) => self.start(debugger, motion),
            Ok(Outcome::Moved) => {}
            Ok(Outcome::Restarted) => self.report(debugger),
            Ok(Outcome::Quit) => self.is_over = true,
            Err(cause) => self.say(&format!("error: {cause}\n")),
        }
    }

    fn run(&mut self, debugger: &mut Debugger) {
        let is_wanted = self.interrupt.swap(false, Ordering::Relaxed);
        let is_typed = self.is_terminal && self.lines.try_recv() != Err(TryRecvError::Empty);
        let is_endless = self.last.is_some_and(|(motion, first)| {
            let is_bounded = matches!(motion, Motion::Forward(Stride::Frames(_)));
            !self.is_terminal && !is_bounded && debugger.cpc().frames() >= first + LONGEST_PIPED_RUN
        });
        if is_endless {
            self.say(&format!(
                "Nothing has stopped the program in {LONGEST_PIPED_RUN} frames.\n"
            ));
        }
        self.is_mid_line |= is_wanted;
        if is_wanted || is_typed || is_endless {
            debugger.pause();
        }
        let reason = debugger.poll();
        let output = debugger.take_output();
        if !output.is_empty() {
            self.write(&output);
            self.is_mid_line = !output.ends_with(b"\n");
        }
        if reason.is_some() {
            self.report(debugger);
        }
    }

    fn report(&mut self, debugger: &Debugger) {
        let by_instruction =
            self.last
                .is_some_and(|(Motion::Forward(stride) | Motion::Backward(stride), _)| {
                    matches!(stride, Stride::Instruction | Stride::InstructionOver)
                });
        let is_exact = by_instruction || debugger.is_at_statement();
        self.console.frame = if is_exact {
            0
        } else {
            debugger.look(|it| it.own_frame())
        };
        let mut text = show::stop(debugger, self.console.frame);
        if by_instruction {
            let cpc = debugger.cpc();
            text += &show::instruction(&hardware::decode(debugger, cpc.resolve(cpc.pc())), true);
        }
        self.say(&text);
        // The Enter that paused a run is easily pressed twice.
        self.last.take_if(|_| *debugger.reason() == Reason::Pause);
        self.needs_prompt = true;
    }
}

impl<W: Write> Front for Prompt<W> {
    fn tick(&mut self, debugger: &mut Debugger, may_wait: bool) -> bool {
        if debugger.is_running() {
            self.run(debugger);
            return !self.is_over;
        }
        if self.interrupt.swap(false, Ordering::Relaxed) {
            self.say("\n`quit` or Ctrl-D ends the debugger.\n");
            self.needs_prompt = true;
        }
        if std::mem::take(&mut self.needs_prompt) && self.is_terminal {
            self.say(PROMPT);
        }
        match self
            .lines
            .recv_timeout(if may_wait { PATIENCE } else { Duration::ZERO })
        {
            Ok(line) => self.obey(debugger, &line),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => self.close(),
        }
        !self.is_over
    }

    fn start(&mut self, debugger: &mut Debugger, motion: Motion) {
        // The prompt is on the screen, unless a command has just been read.
        self.is_mid_line |= self.is_terminal && !self.needs_prompt;
        self.last = Some((motion, debugger.cpc().frames()));
        debugger.start(motion);
    }

    fn close(&mut self) {
        if self.is_terminal && !self.is_over {
            self.write(b"\n");
        }
        self.is_over = true;
    }
}
