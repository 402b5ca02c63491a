//! The picture that shows while a program loads.

use crate::{Result, bytes::put, error::error};

const LINES: usize = 200;
const LINE_BYTES: usize = 80;

/// A full screen, with its mode and colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadingScreen {
    pub(super) mode: u8,
    pub(super) inks: [u8; 16],
    /// In the order of screen memory.
    pub(super) memory: Vec<u8>,
}

impl LoadingScreen {
    /// `colours` has a firmware colour, 0 to 26, for each pen in use; the border gets the first.
    /// `lines` has 200 lines of 80 screen bytes, from the top.
    pub fn new(mode: u8, colours: &[u8], lines: &[impl AsRef<[u8]>]) -> Result<Self> {
        if mode > 2 || colours.len() > 16 || colours.iter().any(|&colour| colour > 26) {
            return Err(error!(
                "a loading screen needs mode 0, 1 or 2, and up to 16 colours from 0 to 26"
            ));
        }
        if lines.len() != LINES || lines.iter().any(|line| line.as_ref().len() != LINE_BYTES) {
            return Err(error!("a loading screen needs 200 lines of 80 bytes"));
        }
        let mut inks = [0; 16];
        put(&mut inks, 0, colours);
        let mut memory = vec![0; 0x4000];
        for (y, line) in lines.iter().enumerate() {
            put(
                &mut memory,
                y % 8 * 0x800 + y / 8 * LINE_BYTES,
                line.as_ref(),
            );
        }
        Ok(Self { mode, inks, memory })
    }
}
