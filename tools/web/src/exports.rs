//! The functions that `page/machine.js` calls.
//!
//! Bytes go in through [`argument`], once for each. A function gives the length of its result, which
//! lies at [`result`]; a negative length is that of an error's message.

use crate::{
    Game,
    console::{self, Console},
};
use rustrad_harness::{Error, Picture, Result};
use std::cell::RefCell;

#[derive(Default)]
struct State {
    console: Option<Console>,
    arguments: Vec<Vec<u8>>,
    result: Vec<u8>,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

/// Makes room for the next argument, which the caller fills.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn argument(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        let mut argument = vec![0; length];
        let start = argument.as_mut_ptr();
        state.arguments.push(argument);
        start
    })
}

/// Where the last result is.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn result() -> *const u8 {
    STATE.with_borrow(|state| state.result.as_ptr())
}

/// Takes a [`Game`], and its disc or cartridge.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn load() -> i32 {
    answer(|console, arguments| {
        let [game, medium] = arguments else {
            return Err(invalid("there is no game"));
        };
        let game = Game::parse(game).ok_or_else(|| invalid("the game is damaged"))?;
        *console = Some(Console::new(game, medium)?);
        Ok(Vec::new())
    })
}

/// Takes the saves, or no bytes. If they cannot be used it fails, and the game starts without.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn restart() -> i32 {
    on_console(|console, saves| console.restart(saves).map(|()| Vec::new()))
}

/// Takes an input script, and starts again with that.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn replay() -> i32 {
    on_console(|console, script| {
        console.replay(&String::from_utf8_lossy(script))?;
        Ok(Vec::new())
    })
}

/// Takes the names of the keys that are down. Gives the exit code once there is one.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn run_frame() -> i32 {
    on_console(|console, names| {
        let names = String::from_utf8_lossy(names);
        let held = names.split_whitespace().map(str::parse);
        console.run_frame(held.collect::<Result<_>>()?)?;
        Ok(Vec::from_iter(console.cpc().exit_code()))
    })
}

/// Gives red, green, blue and alpha for each pixel of the monitor.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn picture() -> i32 {
    let palette: [_; 256] = std::array::from_fn(|colour| {
        let [red, green, blue] = Picture::rgb(colour as u8);
        [red, green, blue, u8::MAX]
    });
    on_console(|console, _| {
        let pixels = console.colours().iter().map(|&it| palette[usize::from(it)]);
        Ok(Vec::from_iter(pixels).into_flattened())
    })
}

/// Starts to record `rate` samples a second.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn record_sound(rate: u32) -> i32 {
    on_console(|console, _| {
        console.cpc().record_sound(rate);
        Ok(Vec::new())
    })
}

/// Gives the samples since the last call: left and right in turn, of 16 bits each.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn take_sound() -> i32 {
    on_console(|console, _| {
        let sound = console.cpc().take_sound();
        Ok(Vec::from_iter(sound.samples().iter().map(|it| it.to_le_bytes())).into_flattened())
    })
}

/// Gives the id of each `debug::mark` so far.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn marks() -> i32 {
    on_console(|console, _| Ok(console.cpc().marks().iter().map(|it| it.id).collect()))
}

/// Gives a byte if the game has written to its disc since the last [`keep`].
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn has_unkept_changes() -> i32 {
    on_console(|console, _| Ok(Vec::from_iter(console.has_unkept_changes().then_some(1))))
}

/// Takes the stored saves, and gives those to store in their place.
#[cfg_attr(target_family = "wasm", unsafe(no_mangle))]
pub extern "C" fn keep() -> i32 {
    on_console(Console::keep)
}

fn on_console(work: impl FnOnce(&mut Console, &[u8]) -> Result<Vec<u8>>) -> i32 {
    answer(|console, arguments| match console {
        Some(console) => work(console, arguments.first().map_or(&[], Vec::as_slice)),
        None => Err(invalid("no game is loaded")),
    })
}

fn answer(work: impl FnOnce(&mut Option<Console>, &[Vec<u8>]) -> Result<Vec<u8>>) -> i32 {
    STATE.with_borrow_mut(|state| {
        let arguments = std::mem::take(&mut state.arguments);
        let outcome = work(&mut state.console, &arguments);
        let sign = if outcome.is_ok() { 1 } else { -1 };
        state.result = outcome.unwrap_or_else(|error| {
            let message = error.fault().map(console::describe);
            message.unwrap_or_else(|| error.to_string()).into_bytes()
        });
        sign * state.result.len() as i32
    })
}

fn invalid(message: &str) -> Error {
    Error::Invalid(message.to_owned())
}
