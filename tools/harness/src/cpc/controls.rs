//! The keyboard, joysticks and mouse, worked by a test or by a script.

use super::Cpc;
use crate::{Change, Error, Key, Result, Script};

/// Long enough for a game that runs at 25 Hz to see a key, and for the firmware's debouncing.
const TAP_FRAMES: u64 = 3;

impl Cpc {
    /// Presses `key` and keeps it down.
    pub fn hold(&mut self, key: Key) -> &mut Self {
        self.apply(Change::Press(key))
    }

    /// Lets go of `key`.
    pub fn release(&mut self, key: Key) -> &mut Self {
        self.apply(Change::Release(key))
    }

    /// Lets go of every key.
    pub fn release_all(&mut self) -> &mut Self {
        for key in Key::ALL {
            if self.is_held(*key) {
                self.release(*key);
            }
        }
        self
    }

    /// Goes from holding the keys `before` to holding those `after`. All others stay as they are.
    pub fn change_keys(&mut self, before: &[Key], after: &[Key]) -> &mut Self {
        for &key in before.iter().filter(|key| !after.contains(key)) {
            self.release(key);
        }
        for &key in after.iter().filter(|key| !before.contains(key)) {
            self.hold(key);
        }
        self
    }

    /// Whether `key` is down, ghosts aside.
    pub fn is_held(&self, key: Key) -> bool {
        self.board.keyboard.is_held(key)
    }

    /// Runs three frames with `key` down, then three with it up.
    pub fn tap(&mut self, key: Key) -> Result<()> {
        self.hold(key).run_frames(TAP_FRAMES)?;
        self.release(key).run_frames(TAP_FRAMES)
    }

    /// Taps each key in turn, and waits `pause` frames after each for a slow menu to answer.
    pub fn tap_each(&mut self, keys: &[Key], pause: u64) -> Result<()> {
        for &key in keys {
            self.tap(key)?;
            self.run_frames(pause)?;
        }
        Ok(())
    }

    /// Types `text` as on a British CPC, with a [`tap`](Self::tap) for each character. A newline is
    /// Return.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        let keys = text.chars().map(|c| {
            Key::for_character(c)
                .ok_or_else(|| Error::Invalid(format!("a CPC has no key for {c:?}")))
        });
        for (key, shifted) in keys.collect::<Result<Vec<_>>>()? {
            if shifted {
                self.hold(Key::Shift);
            }
            self.hold(key).run_frames(TAP_FRAMES)?;
            // The firmware takes a frame or two to believe that Shift is up.
            self.release(key)
                .release(Key::Shift)
                .run_frames(TAP_FRAMES)?;
        }
        Ok(())
    }

    /// Moves the AMX mouse. The program sees one step each time that it reads the joystick.
    pub fn move_mouse(&mut self, right: i16, down: i16) -> &mut Self {
        self.apply(Change::MoveMouse(right, down))
    }

    /// Makes one change of input now.
    pub fn apply(&mut self, change: Change) -> &mut Self {
        match change {
            Change::Press(key) => self.board.keyboard.set(key, true),
            Change::Release(key) => self.board.keyboard.set(key, false),
            Change::MoveMouse(right, down) => self.board.mouse.push(right, down),
            Change::Ghosting(on) => self.board.keyboard.set_ghosting(on),
        }
        let frame = self.frames();
        if let Some(recording) = &mut self.watches.input {
            recording.push(frame, change);
        }
        self
    }

    /// Starts to record the input, from a script or not. If every change is made at the start of
    /// a frame, the recording replays the run exactly.
    pub fn record_input(&mut self) -> &mut Self {
        let mut recording = Script::new();
        if !self.board.keyboard.has_ghosting() {
            recording.push(self.frames(), Change::Ghosting(false));
        }
        for key in Key::ALL.iter().filter(|key| self.is_held(**key)) {
            recording.push(self.frames(), Change::Press(*key));
        }
        self.watches.input = Some(recording);
        self
    }

    /// The input since [`record_input`](Self::record_input).
    pub fn recorded_input(&self) -> Option<&Script> {
        self.watches.input.as_ref()
    }

    /// Follows `script` in the runs to come, in place of any other. Its frames count from the
    /// program's entry, and changes already due are made at once.
    pub fn play(&mut self, script: &Script) -> &mut Self {
        (self.script, self.played) = (script.clone(), 0);
        self.play_script();
        self
    }

    pub(super) fn play_script(&mut self) {
        while let Some(&(frame, change)) = self.script.changes().get(self.played)
            && frame <= self.frames()
        {
            self.apply(change);
            self.played += 1;
        }
    }
}
