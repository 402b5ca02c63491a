//! The AY-3-8912 sound chip, at 1 MHz.
//!
//! ```text
//!  data bus, function <-> |           | -> channels A, B, C
//!                         | AY-3-8912 | <- the keyboard, as register 14
//! ```
//!
//! Not modelled: the analogue stage. Volume steps are an even 3 dB, where real chips vary.

/// The generators step at 125 kHz.
pub(crate) const NOPS_PER_STEP: u64 = 8;

const NOISE_PERIOD: usize = 6;
const MIXER: usize = 7;
const VOLUMES: usize = 8;
const ENVELOPE_PERIOD: usize = 11;
const ENVELOPE_SHAPE: usize = 13;
const KEYBOARD: usize = 14;

/// The bits that each register has.
const WIDTHS: [u8; 16] = [
    0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF,
];

/// A channel's output at each volume.
const LEVELS: [u16; 16] = [
    0, 128, 181, 256, 362, 512, 724, 1024, 1448, 2048, 2896, 4096, 5793, 8192, 11585, 16384,
];

/// Counts steps up to a period.
#[derive(Clone, Copy, Default)]
struct Divider(u32);

impl Divider {
    fn fires(&mut self, period: u32) -> bool {
        self.0 += 1;
        let fires = self.0 >= period;
        if fires {
            self.0 = 0;
        }
        fires
    }
}

#[derive(Clone)]
pub(crate) struct Psg {
    registers: [u8; 16],
    selected: u8,
    tones: [(Divider, bool); 3],
    noise_divider: Divider,
    noise: u32,
    envelope_divider: Divider,
    /// Steps since the shape was written. The third ramp and on are folded back.
    envelope_step: u8,
}

impl Psg {
    /// The chip as the firmware leaves it: silent.
    pub fn new() -> Self {
        let mut registers = [0; 16];
        registers[MIXER] = 0x3F;
        Self {
            registers,
            selected: 0,
            tones: Default::default(),
            noise_divider: Divider::default(),
            noise: 1,
            envelope_divider: Divider::default(),
            envelope_step: 0,
        }
    }

    pub fn registers(&self) -> &[u8; 16] {
        &self.registers
    }

    pub fn selected(&self) -> u8 {
        self.selected
    }

    /// A number over 15 addresses no register.
    pub fn select(&mut self, register: u8) {
        self.selected = register;
    }

    pub fn write(&mut self, value: u8) {
        let register = usize::from(self.selected);
        if let Some(width) = WIDTHS.get(register) {
            self.registers[register] = value & width;
        }
        if register == ENVELOPE_SHAPE {
            (self.envelope_divider, self.envelope_step) = Default::default();
        }
    }

    /// Reads the selected register, given what the keyboard puts on the chip's port.
    pub fn read(&self, keyboard: impl FnOnce() -> u8) -> u8 {
        match usize::from(self.selected) {
            KEYBOARD if self.registers[MIXER] & 0x40 == 0 => keyboard(),
            KEYBOARD => self.registers[KEYBOARD] & keyboard(),
            register => self.registers.get(register).copied().unwrap_or(0xFF),
        }
    }

    /// Runs one step, and returns the levels of A, B and C, from 0 to 16,384.
    pub fn step(&mut self) -> [u16; 3] {
        let registers = self.registers;
        let word = |low: usize| u32::from(u16::from_le_bytes([registers[low], registers[low + 1]]));
        if self
            .noise_divider
            .fires(2 * u32::from(registers[NOISE_PERIOD].max(1)))
        {
            self.noise = self.noise >> 1 | ((self.noise ^ self.noise >> 3) & 1) << 16;
        }
        if self
            .envelope_divider
            .fires(2 * word(ENVELOPE_PERIOD).max(1))
        {
            self.envelope_step = if self.envelope_step == 47 {
                16
            } else {
                self.envelope_step + 1
            };
        }
        let (noise, envelope) = (self.noise & 1 != 0, self.envelope());
        std::array::from_fn(|channel| {
            let (divider, tone) = &mut self.tones[channel];
            *tone ^= divider.fires(word(2 * channel));
            let off = registers[MIXER] >> channel;
            let high = (*tone || off & 1 != 0) && (noise || off & 8 != 0);
            let volume = registers[VOLUMES + channel];
            let volume = if volume & 16 != 0 { envelope } else { volume };
            if high { LEVELS[usize::from(volume)] } else { 0 }
        })
    }

    fn envelope(&self) -> u8 {
        let [goes_on, attack, alternate, hold] =
            [8, 4, 2, 1].map(|bit| self.registers[ENVELOPE_SHAPE] & bit != 0);
        let (ramp, step) = (self.envelope_step / 16, self.envelope_step % 16);
        match ramp {
            1.. if !goes_on => 0,
            1.. if hold => 15 * u8::from(attack != alternate),
            _ if attack != (alternate && ramp == 1) => step,
            _ => 15 - step,
        }
    }
}
