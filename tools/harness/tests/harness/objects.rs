//! Finding a game's objects by their classes. The games' own tests read live ones.

use rustrad_harness::ObjectTable;

use crate::support::{assert_says, boot, load};

#[test]
fn comments_and_similar_names_are_passed_over() {
    let table = ObjectTable::declared_in(
        "// class Gone[9] {}\r\n let text = \"a class of 3[\"; class Foes[10] { Rat }\r\n\
         /// A class Foe[1].\n pub class Foe[2] { Bat } class Fo[1] { Imp } // class",
    );
    let slots = ["Foes", "Foe", "Fo"].map(|class| table.slots(class));
    assert_eq!((slots, table.slot_count()), ([0..10, 10..12, 12..13], 13));
}

#[test]
fn neither_spaces_nor_a_block_comment_move_the_later_classes() {
    let table =
        ObjectTable::declared_in("\"art/*.png\" class  Foes [ 10 ] { Rat } class Hero[1] { Wren }");
    assert_eq!(table.slots("Hero"), 10..11);
    let table = ObjectTable::declared_in("/* class Gone[9] {} */ class Hero[1] { Wren }");
    assert_eq!(table.slots("Hero"), 0..1);
}

#[test]
#[should_panic(expected = "no such class")]
fn an_unknown_class_is_refused() {
    ObjectTable::declared_in("class Foes[10] { Rat }").slots("Foe");
}

#[test]
#[should_panic(expected = "a plain number")]
fn a_size_that_is_not_a_number_is_refused() {
    ObjectTable::declared_in("class Foes[MOST] { Rat } class Hero[1] { Wren }").slots("Hero");
}

#[test]
fn a_program_with_no_table_is_an_error() {
    assert_says(load("nop").objects(0..1).unwrap_err(), &["ELF"]);
    assert_says(boot("nop").objects(0..1).unwrap_err(), &["one `objects!`"]);
}
