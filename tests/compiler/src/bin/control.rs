//! Iterators, slices, closures, `dyn`, enums, function pointers, recursion, statics and `async`.

#![no_std]
#![no_main]

use core::any::Any;
use core::cell::{Cell, RefCell};
use core::hint::black_box;
use core::pin::pin;
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicU16, Ordering};
use core::task::{Context, Poll, Waker};

use compiler_tests::{print, show};

#[inline(never)]
fn iterators(numbers: &[i16]) {
    let each = || numbers.iter().copied();
    show!(
        each().map(i32::from).sum::<i32>(),
        each().min(),
        each().max_by_key(|it| it % 7)
    );
    show!(
        each().rposition(|it| it < 0),
        each().skip_while(|&it| it != 0).nth(2)
    );
    show!(each().zip(each().rev()).filter(|(a, b)| a < b).count());
    show!(
        each()
            .step_by(3)
            .chain(1..=3)
            .try_fold(1i16, i16::checked_mul)
    );
    show!(
        each().flat_map(i16::to_be_bytes).enumerate().last(),
        each().lt(each().skip(1))
    );
    numbers
        .windows(3)
        .take(4)
        .for_each(|window| print(&window.is_sorted()));
    numbers.rchunks(4).for_each(|chunk| print(&chunk));
    show!(
        (black_box(250u8)..=255)
            .rev()
            .scan(0u8, |sum, it| Some(*sum ^ it))
            .fold(0, u8::wrapping_add)
    );
}

#[inline(never)]
fn slices(numbers: &mut [i16]) {
    numbers.rotate_left(black_box(3));
    numbers[1..6].reverse();
    numbers.copy_within(0..4, black_box(2));
    numbers.copy_within(5..9, black_box(4));
    show!(numbers);
    numbers.sort_unstable();
    show!(
        numbers,
        numbers.binary_search(&9).is_ok(),
        numbers.partition_point(|&it| it < 0)
    );
    let (low, high) = numbers.split_at_mut(5);
    low.swap_with_slice(&mut high[..5]);
    high[2..].fill(black_box(0x1234));
    show!(
        numbers,
        numbers[..3] == numbers[3..6],
        numbers.contains(&300)
    );
}

trait Named: Any {
    fn name(&self) -> &'static str {
        "nameless"
    }
}

trait Solid: Named {
    fn volume(&self, scale: u8) -> u32;
}

struct Cube(u16);
struct Ghost;

impl Named for Cube {
    fn name(&self) -> &'static str {
        "cube"
    }
}

impl Solid for Cube {
    fn volume(&self, scale: u8) -> u32 {
        u32::from(self.0).pow(3) * u32::from(scale)
    }
}

impl Named for Ghost {}

impl Solid for Ghost {
    fn volume(&self, _: u8) -> u32 {
        0
    }
}

#[inline(never)]
fn apply(times: u8, action: &mut dyn FnMut(u8, u32, u64) -> u64) -> u64 {
    (0..times).fold(1, |sum, round| action(round, 70_000, sum))
}

fn objects() {
    for solid in black_box([&Cube(41) as &dyn Solid, &Ghost]) {
        let named: &dyn Named = black_box(solid);
        show!(
            solid.volume(3),
            named.name(),
            size_of_val(solid),
            (named as &dyn Any).is::<Cube>()
        );
    }
    let mut calls = 0u8;
    let mut action = |round: u8, step: u32, sum: u64| {
        calls += 1;
        (sum << round) + u64::from(step)
    };
    show!(apply(9, black_box(&mut action)), calls);
}

#[derive(Clone, Copy, Hash)]
enum Expression {
    Number(i8),
    Pair {
        left: &'static Expression,
        right: &'static Expression,
        join: Join,
    },
    Negated(&'static Expression),
}

#[derive(Clone, Copy, Hash)]
enum Join {
    Sum = 3,
    Product = 200,
}

static SEVEN: Expression = Expression::Number(7);
static TREE: Expression = Expression::Pair {
    left: &Expression::Negated(&SEVEN),
    right: &Expression::Pair {
        left: &SEVEN,
        right: &Expression::Number(-100),
        join: Join::Sum,
    },
    join: Join::Product,
};

fn evaluate(expression: &Expression) -> i32 {
    match *expression {
        Expression::Number(number) => number.into(),
        Expression::Negated(inner) => -evaluate(inner),
        Expression::Pair {
            left,
            right,
            join: Join::Sum,
        } => evaluate(left) + evaluate(right),
        Expression::Pair { left, right, .. } => evaluate(left) * evaluate(right),
    }
}

fn ackermann(m: u8, n: u16) -> u16 {
    match (m, n) {
        (0, _) => n + 1,
        (_, 0) => ackermann(m - 1, 1),
        _ => ackermann(m - 1, ackermann(m, n - 1)),
    }
}

/// A list that lives in the frames of a recursion, with each link aligned.
#[repr(align(4))]
struct Link<'a> {
    bytes: [u8; 5],
    outer: Option<&'a Link<'a>>,
}

fn descend(depth: u8, outer: Option<&Link>) {
    let link = Link {
        bytes: [depth; 5],
        outer,
    };
    print(&(black_box(&raw const link).addr() % 4));
    match depth {
        0 => core::iter::successors(Some(&link), |link| link.outer)
            .for_each(|link| print(&link.bytes)),
        _ => STEPS[usize::from(black_box(depth) & 1)](depth - 1, Some(&link)),
    }
    show!(black_box(&link).bytes);
}

static STEPS: [fn(u8, Option<&Link>); 2] = [descend, |depth, outer| descend(depth / 2, outer)];

#[inline(never)]
fn classify(code: u16) -> &'static str {
    match code {
        0 => "none",
        1 | 3 | 5 => "odd",
        2 => "two",
        4 => "four",
        6..=99 => "small",
        256 | 1000 | 65535 => "marked",
        _ => "other",
    }
}

struct Noisy<'a>(u8, &'a RefCell<[u8; 4]>, &'a Cell<usize>);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.1.borrow_mut()[self.2.replace(self.2.get() + 1)] = self.0;
    }
}

fn cells_and_drops() {
    let (log, count) = (RefCell::new([0; 4]), Cell::new(0));
    {
        let mut kept = black_box([1, 2, 3].map(|id| Some(Noisy(id, &log, &count))));
        kept[black_box(1)] = Some(Noisy(4, &log, &count));
    }
    let reader = log.borrow();
    show!(*reader, black_box(&log).try_borrow_mut().is_err());
}

fn statics() {
    static COUNTS: [AtomicU16; 2] = [AtomicU16::new(0x1FF), AtomicU16::new(5)];
    static READY: AtomicBool = AtomicBool::new(false);
    static LAST: AtomicPtr<u8> = AtomicPtr::new(core::ptr::null_mut());
    for index in black_box([0, 1, 0]) {
        COUNTS[index].store(COUNTS[index].load(Ordering::Acquire) + 1, Ordering::Release);
        show!(
            READY.load(Ordering::SeqCst),
            LAST.load(Ordering::Relaxed).is_null()
        );
        READY.store(index == 1, Ordering::SeqCst);
        LAST.store(COUNTS[index].as_ptr().cast(), Ordering::Relaxed);
    }
    show!(
        COUNTS[0].load(Ordering::Relaxed),
        COUNTS[1].load(Ordering::Relaxed)
    );
}

async fn pause() {
    let mut waited = false;
    core::future::poll_fn(|_| match core::mem::replace(&mut waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

async fn count_down(from: u8) -> u32 {
    let mut product = 1;
    for step in (1..=from).rev() {
        product *= u32::from(step);
        pause().await;
    }
    product
}

fn futures() {
    let mut future =
        pin!(async { count_down(black_box(4)).await + count_down(black_box(9)).await });
    let mut context = Context::from_waker(Waker::noop());
    for polls in 0u8.. {
        if let Poll::Ready(result) = black_box(future.as_mut()).poll(&mut context) {
            return show!(polls, result);
        }
    }
}

#[rustrad::entry]
fn main() -> ! {
    let mut numbers = black_box([9, -4, 300, 0, 17, -32768, 5, 5, 32767, -1, 64]);
    iterators(black_box(&numbers));
    slices(black_box(&mut numbers));
    objects();
    show!(
        evaluate(black_box(&TREE)),
        black_box(TREE),
        ackermann(black_box(2), black_box(5))
    );
    descend(black_box(6), None);
    for code in (0..8).chain([99, 100, 256, 257, 1000, 65535]) {
        show!(classify(black_box(code)));
    }
    cells_and_drops();
    statics();
    futures();
    rustrad::debug::exit(0)
}
