//! Update and collision for a hero, 3 bullets and 10, 28 or 60 enemies. Each follows a wave and
//! animates, and the hero and each bullet are tested against each enemy. All stay level with each
//! other and never meet, so every test has to look at both axes.
//!
//! Each span of time starts at mark 0, and ends at the mark that names it.

#![no_std]
#![no_main]

use rustrad::engine::{Animation, Behaviour, Collider, Object, Objects, World};
use rustrad::{debug, z80_asm};

const PASSES: u8 = 64;
const FLAP: Animation = Animation::new(0, 4, 4);
static WAVE: [i8; 16] = [0, 1, 1, 2, 2, 2, 1, 1, 0, -1, -1, -2, -2, -2, -1, -1];

#[derive(Clone, Copy)]
struct Flight {
    phase: u8,
    climb: i8,
    timer: u8,
}

#[inline(always)]
fn fly(x: &mut i16, y: &mut i16, frame: &mut u16, flight: &mut Flight) {
    flight.phase = flight.phase.wrapping_add(1);
    *x += i16::from(WAVE[usize::from(flight.phase & 15)]);
    *y += i16::from(flight.climb);
    FLAP.advance(frame, &mut flight.timer);
}

/// The other way to reach a record: copy it to a fixed address, work there, and copy it back.
#[repr(C)]
struct CopyArea {
    x: i16,
    y: i16,
    frame: u16,
    flags: u8,
    flight: Flight,
    rest: [u8; 4],
}

static mut COPY_AREA: core::mem::MaybeUninit<CopyArea> = core::mem::MaybeUninit::uninit();

/// # Safety
/// `record` must be a record whose state is a `Flight`.
#[inline(always)]
unsafe fn fly_in_copy_area(record: *mut CopyArea) {
    let area = (&raw mut COPY_AREA).cast::<CopyArea>();
    // SAFETY: both have 14 bytes, and nothing else uses the area.
    unsafe {
        let copy = |from: *mut CopyArea, to: *mut CopyArea| {
            z80_asm!(".rept 14", "ldi", ".endr", inout("hl") from => _, inout("de") to => _, out("bc") _);
        };
        copy(record, area);
        fly(
            &mut (*area).x,
            &mut (*area).y,
            &mut (*area).frame,
            &mut (*area).flight,
        );
        copy(area, record);
    }
}

macro_rules! kinds {
    ($copied:literal, $($kind:ident: $collider:expr),*) => {$(
        #[derive(Clone, Copy)]
        struct $kind(Flight);

        impl Behaviour for $kind {
            const COLLIDER: Collider = $collider;

            fn update(me: &mut Object<Self>, _: &mut World<Sky>) {
                if $copied {
                    // SAFETY: it is such a record.
                    unsafe { fly_in_copy_area((&raw mut *me).cast()) };
                } else {
                    fly(&mut me.x, &mut me.y, &mut me.frame, &mut me.state.0);
                }
            }
        }
    )*};
}

macro_rules! scene {
    ($name:ident, $enemies:literal, $copied:literal, $mark:literal) => {
        mod $name {
            use super::*;

            struct Sky {
                hits: u8,
            }

            rustrad::objects! {
                impl Objects for Sky {
                    class Hero[1] { Ship }
                    class Bullets[3] { Bullet }
                    class Enemies[$enemies] { Drone }
                }
            }

            kinds! {
                $copied,
                Ship: Collider::rect(1, 2, 6, 12),
                Bullet: Collider::rect(0, 0, 2, 4),
                Drone: Collider::rect(0, 0, 8, 16)
            }

            #[inline(never)]
            fn pass(objects: &mut Objects<Sky>) {
                objects.update();
                objects.collide(Hero, Enemies, |world, _, _| world.hits += 1);
                objects.collide(Bullets, Enemies, |world, _, _| world.hits += 1);
            }

            /// Returns the number of hits, which should be 1.
            #[inline(never)]
            pub fn run() -> u8 {
                let mut objects = Objects::new(Sky { hits: 0 });
                let flight = |phase| Flight {
                    phase,
                    climb: 1,
                    timer: 0,
                };
                objects.spawn(Ship(flight(0)), 10, 20);
                for phase in 0..3 {
                    objects.spawn(Bullet(flight(phase)), 30, 20);
                }
                let mut last = None;
                for phase in 0..$enemies {
                    debug::mark(0);
                    last = objects.spawn(Drone(flight(phase)), 80 + i16::from(phase), 20);
                    debug::mark($mark + 1);
                }
                for _ in 0..PASSES {
                    debug::mark(0);
                    pass(&mut objects);
                    debug::mark($mark);
                }
                let Some(last) = last else { return 0 };
                objects[last].x = 10;
                debug::mark(0);
                pass(&mut objects);
                debug::mark($mark + 3);
                debug::mark(0);
                objects.delete(last);
                debug::mark($mark + 2);
                objects.hits
            }
        }
    };
}

scene!(of_14, 10, false, 10);
scene!(of_32, 28, false, 20);
scene!(of_64, 60, false, 30);
scene!(copied, 10, true, 40);

#[rustrad::entry]
fn main() -> ! {
    debug::write_bytes(&[of_14::run(), of_32::run(), of_64::run(), copied::run()]);
    debug::exit(0)
}
