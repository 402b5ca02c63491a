//! A library whose tests must be reported alike by `cargo cpc test` and by the host.

#![no_std]

use core::{cell::RefCell, hint::black_box};
#[cfg(target_os = "none")]
use rustrad as _;

#[derive(Debug, PartialEq)]
enum Thing {
    Coin(u8),
    Door { to: &'static str, at: (i16, i16) },
}

#[track_caller]
fn check_lives(lives: u8) {
    assert!(lives < 9, "{lives} lives");
}

#[test]
fn passes() {
    assert_eq!(black_box(2) + 2, 4);
}

#[test]
fn eq() {
    assert_eq!(black_box(-70_000), 2);
}

#[test]
fn eq_with_message() {
    let (to, at) = black_box(("Łódź\n", (3, -4)));
    assert_eq!(Thing::Door { to, at }, Thing::Coin(5), "in room {}", at.0);
}

#[test]
fn eq_in_a_later_round() {
    for round in 0..black_box(9u8) {
        assert_eq!([round / 7, 1], [0, 1], "round {round:#04x}");
    }
}

#[test]
fn ne() {
    assert_ne!(black_box(Some('a')), Some('a'), "twice");
}

#[test]
fn plain_assert() {
    assert!(black_box(1u8) > 2);
}

#[test]
fn assert_for_the_caller() {
    check_lives(black_box(3));
    check_lives(black_box(12));
}

#[test]
fn panic_of_several_lines() {
    panic!("{:>5}|{:#?}", black_box(7u8), black_box(Thing::Coin(1)));
}

#[test]
fn panic_with_nothing_to_say() {
    panic!("");
}

#[test]
fn unwrap_none() {
    black_box(None::<u8>).unwrap();
}

#[test]
fn expect_none() {
    black_box(None::<u8>).expect("a free slot");
}

#[test]
fn unwrap_error() {
    black_box("x").parse::<u8>().unwrap();
}

#[test]
fn expect_error() {
    black_box(Err::<u8, _>(Thing::Coin(2))).expect("a key");
}

#[test]
fn index() {
    black_box([1u8, 2, 3][black_box(300)]);
}

#[test]
fn range() {
    black_box(&[0u8; 2][black_box(2)..black_box(1)]);
}

#[test]
fn inside_a_character() {
    black_box(&black_box("né")[..2]);
}

#[test]
fn unequal_slices() {
    [0u8; 2].copy_from_slice(black_box(&[1u8, 2, 3][..]));
}

#[test]
fn second_overflow() {
    let sum = black_box(100u8) + black_box(100);
    black_box(sum + black_box(100));
}

#[test]
fn division() {
    black_box(1u8 / black_box(0));
}

#[test]
fn borrowed() {
    let cell = RefCell::new(0u8);
    let _held = cell.borrow();
    black_box(&cell).borrow_mut();
}

#[test]
#[should_panic(expected = "no level 9")]
fn expects_an_argument() {
    let n = black_box(9);
    panic!("no level {n}")
}

#[test]
#[should_panic(expected = "lives went wrong")]
fn expects_the_message_of_assert_eq() {
    assert_eq!(black_box(1), 2, "lives went wrong")
}

#[test]
#[should_panic(expected = "out of range")]
fn expects_the_words_of_the_library() {
    let _ = &[0u8; 2][..black_box(3)];
}

#[test]
#[should_panic(expected = "left: 1\n right: 2")]
fn expects_both_sides() {
    assert_eq!(black_box(1), 2)
}

#[test]
#[should_panic]
fn expects_anything() {
    unreachable!("{}", black_box(1))
}

#[test]
#[should_panic]
fn expects_in_vain() {}

#[test]
#[should_panic(expected = "no level 8")]
fn expects_another_argument() {
    panic!("no level {}", black_box(9))
}

#[test]
#[should_panic(expected = "level {}")]
fn expects_the_template() {
    panic!("no level {}", black_box(9))
}

#[test]
#[should_panic(expected = "out of bounds")]
fn expects_the_reason_of_the_trap() {
    let _ = &[0u8; 2][..black_box(3)];
}
