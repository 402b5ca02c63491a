//! What the debugger's tests work on. They find a line by the comment at its end.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::sync::atomic::{AtomicU16, Ordering::Relaxed};
use rustrad::engine::{Behaviour, Object, Objects, World};
use rustrad::gfx::{Mode1, Screen};
use rustrad::input::{self, Key};
use rustrad::storage::{Disc, Drive, FileName};
use rustrad::{debug, frame, interrupt};

/// The passes of the loop that have begun.
static PASSES: AtomicU16 = AtomicU16::new(0);

struct Field {
    score: u16,
    lives: u8,
}

#[derive(Clone, Copy)]
struct Hero;

#[derive(Clone, Copy)]
struct Rock {
    speed: i8,
}

rustrad::objects! {
    impl Objects for Field {
        class Heroes[1] { Hero }
        class Rocks[3] { Rock }
    }
}

impl Behaviour for Hero {
    fn update(me: &mut Object<Self>, world: &mut World<Field>) {
        if input::pressed(Key::Space) {
            world.lives -= 1; // hurt
        }
        me.x += i16::from(input::held(Key::P));
    }
}

impl Behaviour for Rock {
    fn update(me: &mut Object<Self>, world: &mut World<Field>) {
        me.y = me.y.wrapping_add(me.state.speed.into()); // fall
        world.score = world.score.wrapping_add(100); // score
    }
}

/// No two of these tables fit in a block, so most of the functions are in banks.
macro_rules! tables {
    ($($name:ident $number:literal)*) => {$(
        #[inline(never)]
        fn $name(at: usize) -> u8 {
            static TABLE: [u8; 12_000] = {
                let mut all = [$number; 12_000];
                all[0] = 0;
                all
            };
            TABLE[at] // take
        }
    )*};
}

tables!(take_1 1 take_2 2 take_3 3 take_4 4 take_5 5);

#[inline(always)]
fn shout(letter: u8) {
    debug::write_byte(letter); // shout
}

#[inline(never)]
fn add_up(numbers: &[u8]) -> u16 {
    let mut sum = 0; // begin
    for &number in numbers {
        sum += u16::from(black_box(number)); // add
    }
    sum
}

#[inline(never)]
fn prologue() {
    let numbers = black_box([3, 50, 200, 7]); // first
    let sum = add_up(black_box(&numbers)); // second
    debug::write_decimal(sum); // third
    shout(b'!'); // fourth
    shout(b'\n'); // fifth
    let at = black_box(9);
    debug::mark(take_1(at) + take_2(at) + take_3(at) + take_4(at) + take_5(at));
}

/// Its tables do not fit in one block, so the back end cuts it into parts.
#[inline(never)]
fn in_parts(at: usize) {
    static LOW: [u8; 9_000] = ramp(1);
    static HIGH: [u8; 9_000] = ramp(2);
    debug::mark(0); // whole 1
    debug::mark(LOW[at] ^ LOW[black_box(at + 1)] ^ LOW[black_box(at + 2)]); // whole 2
    debug::mark(LOW[black_box(at + 3)] ^ LOW[black_box(at + 4)]); // whole 3
    debug::mark(HIGH[at] ^ HIGH[black_box(at + 1)] ^ HIGH[black_box(at + 2)]); // whole 4
    debug::mark(HIGH[black_box(at + 3)] ^ HIGH[black_box(at + 4)]); // whole 5
    debug::mark(0); // whole 6
}

#[inline(never)]
fn show(holder: &(u16, &Objects<Field>)) {
    debug::mark(black_box(holder).1.lives); // held
}

const fn ramp<const N: usize>(last: u8) -> [u8; N] {
    let mut all = [0; N];
    all[N - 1] = last;
    all
}

#[rustrad::entry]
fn main() -> ! {
    let mut screen = Screen::<Mode1>::single();
    prologue(); // prologue
    in_parts(black_box(9)); // parts
    black_box({
        static TWIN: [u8; 2] = [1, 2];
        &TWIN
    });
    black_box({
        static TWIN: [u8; 2] = [3, 4];
        &TWIN
    });
    let mut objects = Objects::new(Field { score: 0, lives: 3 });
    objects.spawn(Hero, 10, 20);
    objects.spawn(Rock { speed: 1 }, 30, 0);
    objects.spawn(Rock { speed: -2 }, 40, 0);
    interrupt::start(input::scan);
    loop {
        let pass = PASSES.load(Relaxed).wrapping_add(1);
        PASSES.store(pass, Relaxed); // count
        input::poll();
        objects.update(); // update
        screen.canvas().plot(pass.cast_signed(), 50, 3); // plot
        if input::pressed(Key::S) {
            let bytes = objects.score.to_le_bytes();
            let saved =
                Disc::open(Drive::A).and_then(|mut it| it.save(&FileName::new("SCORE"), &bytes));
            debug::mark(saved.is_ok().into()); // saved
        }
        if input::pressed(Key::H) {
            show(&(pass, &objects));
        }
        if input::pressed(Key::U) {
            let code = black_box(add_up as *mut u8);
            // SAFETY: none. The harness ends the run here.
            unsafe { code.write_volatile(0) }; // spoil
        }
        if input::pressed(Key::Q) {
            debug::exit(objects.lives);
        }
        assert!(objects.lives > 0, "no lives are left"); // die
        frame::wait();
    }
}
