//! The µPD765 disc controller: sectors by number, with retries.

use core::sync::atomic::{AtomicBool, Ordering};

use crate::hw::Pause;
use crate::storage::{Error, Result};
use crate::{frame, z80_asm};

pub(super) const SECTOR_BYTES: usize = 512;
const SECTORS_IN_TRACK: u16 = 9;
/// The data format numbers its sectors from here.
const FIRST_ID: u8 = 0xC1;

const SPIN_UP_FRAMES: u8 = 50;
/// 80 tracks take a second.
const SEEK_FRAMES: u8 = 100;
const TRIES: u8 = 5;

const SPECIFY: u8 = 0x03;
const RECALIBRATE: u8 = 0x07;
const SENSE_INTERRUPT: u8 = 0x08;
const SEEK: u8 = 0x0F;
const WRITE: u8 = 0x45;
const READ: u8 = 0x46;

/// In the first result byte.
const NOT_READY: u8 = 0x08;
const SEEK_ENDED: u8 = 0x20;
/// In the second.
const NOT_WRITABLE: u8 = 0x02;
/// A CPC cannot end a transfer in the proper way, so every good one reports this.
const END_OF_TRACK: u8 = 0x80;

/// In a program that has no packs, the optimiser leaves it out.
static MOTOR_IS_ON: AtomicBool = AtomicBool::new(false);

/// A disc drive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drive {
    /// The built-in one.
    A,
    /// The second.
    B,
}

/// One job on a drive, and a sector in memory. It is large, so it is never moved.
pub(super) struct Controller {
    drive: Drive,
    /// Where the head is, if that is known.
    track: Option<u8>,
    pub sector: [u8; SECTOR_BYTES],
    /// A byte cannot wait for an interrupt, and a sector takes most of a frame.
    _pause: Pause,
}

impl Controller {
    pub fn new(drive: Drive) -> Self {
        Self {
            drive,
            track: None,
            sector: [0; SECTOR_BYTES],
            _pause: Pause::new(),
        }
    }

    /// Goes on with another drive.
    pub fn select(&mut self, drive: Drive) {
        (self.drive, self.track) = (drive, None);
    }

    /// Reads a sector, counted from the start of the disc.
    pub fn read(&mut self, number: u16) -> Result<()> {
        self.transfer(READ, number)
    }

    pub fn write(&mut self, number: u16) -> Result<()> {
        self.transfer(WRITE, number)
    }

    fn transfer(&mut self, command: u8, number: u16) -> Result<()> {
        let (track, sector) = track_and_sector(number);
        let id = FIRST_ID + sector;
        let drive = self.drive as u8;
        for _ in 0..TRIES {
            if self.track.is_none() {
                // A 12 ms step, which a 3-inch drive needs, and no DMA.
                self.command(&[SPECIFY, 0xA1, 0x03]);
                // One recalibration gives up after 77 steps.
                self.move_head(&[RECALIBRATE, drive])?;
                self.move_head(&[RECALIBRATE, drive])?;
            }
            if self.track != Some(track) {
                self.move_head(&[SEEK, drive, track])?;
            }
            match self.command(&[command, drive, track, 0, id, 2, id, 0x2A, 0xFF]) {
                [first, ..] if first & NOT_READY != 0 => return Err(Error::NoDisc),
                [_, END_OF_TRACK, 0] => {
                    self.track = Some(track);
                    return Ok(());
                }
                [_, second, _] if second & NOT_WRITABLE != 0 => return Err(Error::Protected),
                // The head may be off its track.
                _ => self.track = None,
            }
        }
        Err(Error::Damaged)
    }

    fn move_head(&mut self, command: &[u8]) -> Result<()> {
        self.command(command);
        for _ in 0..SEEK_FRAMES {
            let [status, ..] = self.command(&[SENSE_INTERRUPT]);
            // After the last step, this lets the head settle.
            frame::wait();
            if status & (SEEK_ENDED | 3) == SEEK_ENDED | self.drive as u8 {
                return Ok(());
            }
        }
        Err(Error::NoDisc)
    }

    /// Returns the first three results, for a command that has them.
    #[inline(never)] // LLVM would copy assembly of any size.
    fn command(&mut self, command: &[u8]) -> [u8; 3] {
        if !is_idle() {
            return [NOT_READY, 0, 0];
        }
        let mut packet = [0; 9];
        let bytes = packet.iter_mut().zip(command);
        let length = bytes.map(|(place, byte)| *place = *byte).count() as u8;
        let sector = self.sector.as_mut_ptr();
        // SAFETY: the packet has room for all results, and the commands above move at most one
        // sector of 512 bytes. The pause holds interrupts off.
        unsafe {
            z80_asm!(
                include_str!("../../../asm/disc_command.asm"),
                inout("hl") packet.as_mut_ptr() => _,
                inout("d") length => _,
                inout("ix") sector => _,
                out("a") _,
                out("bc") _,
                out("e") _,
                options(stack = 4),
            );
        }
        [packet[0], packet[1], packet[2]]
    }
}

/// Dividing would link a routine of 100 bytes, which many programs need for nothing else.
fn track_and_sector(mut number: u16) -> (u8, u8) {
    let mut track = 0u8;
    while let Some(rest) = number.checked_sub(SECTORS_IN_TRACK) {
        // LLVM would turn the loop back into a division.
        (track, number) = (core::hint::black_box(track).wrapping_add(1), rest);
    }
    (track, number as u8)
}

/// Starts the motors, and waits until they are up to speed.
pub(super) fn start() -> Result<()> {
    if !is_idle() {
        return Err(Error::NoController);
    }
    set_motor(true);
    (0..SPIN_UP_FRAMES).for_each(|_| frame::wait());
    Ok(())
}

/// With no controller the port reads as all ones, or on a Plus as the last opcode.
#[inline(never)] // LLVM would copy assembly of any size.
fn is_idle() -> bool {
    let phase: u8;
    // SAFETY: the ports select only the controller.
    unsafe {
        z80_asm!(
            include_str!("../../../asm/disc_phase.asm"),
            out("a") phase,
            out("bc") _,
            out("e") _,
            options(nomem),
        );
    }
    phase == 0x80
}

/// Stops the motors after a pack has been read, unless a `Disc` is open.
pub(in crate::storage) fn restore_motor() {
    set_motor(MOTOR_IS_ON.load(Ordering::Relaxed));
}

pub(super) fn set_motor(on: bool) {
    MOTOR_IS_ON.store(on, Ordering::Relaxed);
    // SAFETY: the port selects only the motors.
    unsafe {
        z80_asm!("ld bc,&FA7E", "out (c),a", in("a") u8::from(on), out("bc") _, options(nomem))
    };
}
