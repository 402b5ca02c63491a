//! The collections and pointers of `alloc`.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BinaryHeap, VecDeque};
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::hint::black_box;

use compiler_tests::{Digest, show};

fn scrambled(count: u8) -> impl Iterator<Item = u8> {
    (0..black_box(count)).map(|it| it.wrapping_mul(113) ^ 0x47)
}

#[inline(never)]
fn vectors() {
    let mut numbers: Vec<u8> = scrambled(40).collect();
    numbers.retain(|it| it % 3 != 0);
    numbers.insert(2, 99);
    numbers.sort_by_key(|it| it >> 5);
    show!(
        numbers.drain(3..9).collect::<VecDeque<_>>().pop_back(),
        numbers
    );
    let mut heap = BinaryHeap::from(numbers);
    show!(heap.pop(), heap.pop(), heap.len());
}

#[inline(never)]
fn strings() {
    let mut text = format!("{}-{}", black_box(12u8), black_box("dozen"));
    text.insert(0, 'é');
    text.extend(scrambled(5).map(|it| char::from(b'a' + it % 26)));
    let mut shared = Cow::Borrowed(text.as_str());
    shared.to_mut().push('!');
    show!(text, shared, String::from_utf8_lossy(black_box(b"a\xFFb")));
}

#[inline(never)]
fn maps() {
    let mut map = BTreeMap::new();
    for (key, value) in scrambled(60).zip(0u16..) {
        *map.entry(key % 50).or_insert(1000) += value;
    }
    let mut digest = Digest::default();
    map.iter().for_each(|entry| digest.add(&entry));
    show!(map.len(), map.get(&7), digest);
}

#[inline(never)]
fn pointers() {
    let shared = Rc::new(black_box(7u32));
    let weak = Rc::downgrade(&shared);
    let actions: Vec<Box<dyn FnOnce(u32) -> u32>> =
        vec![Box::new(move |it| it * *shared), Box::new(|it| it + 1)];
    show!(weak.upgrade(), weak.strong_count());
    show!(
        black_box(actions)
            .into_iter()
            .fold(6, |value, action| action(value)),
        weak.upgrade()
    );
}

#[rustrad::entry]
fn main() -> ! {
    vectors();
    strings();
    maps();
    pointers();
    rustrad::debug::exit(0)
}
