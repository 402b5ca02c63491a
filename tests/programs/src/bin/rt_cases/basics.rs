//! Start-up, the debug ports, inline assembly and panics.

use core::hint::black_box;

use rustrad::hw::crtc::{self, Register};
use rustrad::hw::psg::{self, Channel, Mixer};
use rustrad::hw::{Colour, Mode, gate_array};
use rustrad::interrupt::{self, Shared};
use rustrad::{debug, frame, z80_asm, z80_global_asm};

static ZEROED: [Shared<u8>; 300] = [const { Shared::new(0) }; 300];

fn print(value: impl debug::Integer) {
    debug::write_decimal(value);
    debug::write_byte(b' ');
}

pub fn debug_output() {
    debug::mark(1);
    debug::mark(2);
    debug::mark(0);
    debug::mark(0);
    debug::mark(255);
    print(ZEROED.iter().fold(0, |bits, cell| bits | cell.replace(1)));
    print(black_box(-128i8));
    print(black_box(60_009u16));
    print(black_box(i32::MIN));
    debug::write_hex(black_box(0x0AF9u16));
    psg::set_volume(Channel::C, 15);
    debug::exit(7)
}

z80_global_asm!(
    ".section .text.triple",
    ".global triple",
    "triple: ld b,a",
    "        add a,a",
    "        add a,b",
    "        ret",
);

#[cfg(cpc)]
unsafe extern "C" {
    safe fn triple(value: u8) -> u8;
}

#[cfg(not(cpc))]
fn triple(value: u8) -> u8 {
    value * 3
}

extern "C" fn add(byte: u8, word: u16) -> u16 {
    word + u16::from(byte)
}

static TABLE: [u8; 3] = [10, 20, 30];

/// Two copies of this in one function would clash if the label were not private.
#[inline(always)]
fn times_four(mut value: u8) -> u8 {
    // SAFETY: changes only what it names.
    unsafe { z80_asm!("ld b,2", "again: add a,a", "djnz again", inout("a") value, out("b") _) };
    value
}

pub fn inline_asm() {
    let [a, b, c, d, e, h, l]: [u8; 7] = black_box([1, 2, 3, 4, 5, 6, 7]);
    let mut bytes = [0u8; 7];
    // SAFETY: changes only what it names, and balances the stack.
    unsafe {
        z80_asm!(
            "push af", "ld a,b", "ex af,af'", "ld b,c", "ld c,d", "ld d,e", "ld e,h", "ld h,l",
            "pop af", "ld l,a", "ex af,af'",
            inout("a") a => bytes[0], inout("b") b => bytes[1], inout("c") c => bytes[2],
            inout("d") d => bytes[3], inout("e") e => bytes[4], inout("h") h => bytes[5],
            inout("l") l => bytes[6],
        );
    }
    bytes.into_iter().for_each(print);

    let [mut ix, mut iy, bc, de]: [u16; 4] = black_box([1000, 2000, 30, 4]);
    // SAFETY: changes only what it names.
    unsafe {
        z80_asm!("add ix,bc", "add iy,de", inout("ix") ix, inout("iy") iy, in("bc") bc, in("de") de);
    }
    [ix, iy, bc, de].into_iter().for_each(print);

    let sum: u16;
    // SAFETY: reads the table, and names all that the standard convention clobbers.
    unsafe {
        z80_asm!(
            "ld a,({table}+{LAST})",
            "call {add}",
            table = sym TABLE, add = sym add, LAST = const 2,
            inout("hl") 500 => sum,
            out("a") _, out("bc") _, out("de") _, out("ix") _, out("iy") _,
        );
    }
    print(sum);
    print(times_four(times_four(black_box(3))));
    print(triple(black_box(11)));
}

pub fn panic_amid_chaos() {
    interrupt::start(|_| gate_array::set_border(Colour::Lime));
    gate_array::set_mode(Mode::Zero);
    gate_array::set_palette(&[Colour::Black; 16]);
    crtc::write(Register::HorizontalDisplayed, 32);
    crtc::write(Register::HorizontalSync, 42);
    crtc::write(Register::VerticalDisplayed, 3);
    crtc::set_start(crtc::start_for(0x0100));
    psg::set_mixer(Mixer::OFF.tone(Channel::A, true));
    psg::use_envelope(Channel::A);
    frame::wait();
    print(TABLE[black_box(3)]); // panics here
}
