//! The 8255 PPI, three ports between the CPU and the slow devices.
//!
//! ```text
//!  &F4 <-> | A | <-> the sound chip's data bus
//!  &F5 <-  | B | <-  VSYNC, maker, 50 Hz, printer busy, tape
//!  &F6  -> | C |  -> keyboard line, tape motor and output, the sound chip's function
//!  &F7  -> control
//! ```
//!
//! Not modelled: modes 1 and 2, and C as an input, none of which the CPC's wiring can use.

/// What bits 7 and 6 of port C tell the sound chip to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PsgFunction {
    Idle,
    Read,
    Write,
    Select,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Ppi {
    outputs: [u8; 3],
    control: u8,
    /// A real 8255 clears its outputs when its mode is set; the Plus's imitation does not.
    clears_on_control: bool,
}

impl Ppi {
    /// The chip as the firmware leaves it: A and C out, B in.
    pub fn new() -> Self {
        Self {
            outputs: [0; 3],
            control: 0x82,
            clears_on_control: true,
        }
    }

    /// A Plus's PPI in the same state as this one.
    pub fn on_a_plus(&self) -> Self {
        Self {
            clears_on_control: false,
            ..self.clone()
        }
    }

    /// Writes port A, B, C or the control register, by bits 9 and 8 of the address.
    pub fn write(&mut self, port: u16, value: u8) {
        match usize::from(port >> 8) & 3 {
            3 if value & 0x80 != 0 => {
                self.control = value;
                if self.clears_on_control {
                    self.outputs = [0; 3];
                }
            }
            3 => {
                let bit = (value >> 1) & 7;
                self.outputs[2] = self.outputs[2] & !(1 << bit) | (value & 1) << bit;
            }
            output => self.outputs[output] = value,
        }
    }

    /// Reads a port, given what lies on the pins of A and B.
    pub fn read(&self, port: u16, a: impl FnOnce() -> u8, b: u8) -> u8 {
        match usize::from(port >> 8) & 3 {
            0 if self.a_is_input() => a(),
            1 if self.control & 0x02 != 0 => b,
            3 => 0xFF,
            output => self.outputs[output],
        }
    }

    pub fn a_is_input(&self) -> bool {
        self.control & 0x10 != 0
    }

    /// What the sound chip finds on its data bus.
    pub fn psg_data(&self) -> u8 {
        if self.a_is_input() {
            0xFF
        } else {
            self.outputs[0]
        }
    }

    pub fn psg_function(&self) -> PsgFunction {
        use PsgFunction::{Idle, Read, Select, Write};
        [Idle, Read, Write, Select][usize::from(self.outputs[2] >> 6)]
    }

    pub fn keyboard_line(&self) -> u8 {
        self.outputs[2] & 15
    }

    pub fn tape_motor(&self) -> bool {
        self.outputs[2] & 0x10 != 0
    }
}
