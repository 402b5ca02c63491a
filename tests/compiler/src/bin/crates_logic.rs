//! Crates from crates.io that parse text and look things up.

#![no_std]
#![no_main]

use core::hint::black_box;

use compiler_tests::show;
use nom::branch::alt;
use nom::character::complete::{char, i16 as number, one_of};
use nom::multi::fold_many0;
use nom::sequence::delimited;
use nom::{IResult, Parser};

fn sum(text: &str) -> IResult<&str, i16> {
    let term = || alt((number, delimited(char('('), sum, char(')'))));
    let (rest, first) = term().parse(text)?;
    let step =
        |total: i16, (sign, it): (char, i16)| if sign == '+' { total + it } else { total - it };
    fold_many0((one_of("+-"), term()), move || first, step).parse(rest)
}

#[inline(never)]
fn versions() -> Option<()> {
    let wanted = semver::VersionReq::parse(black_box(">=1.2.3, <1.8")).ok()?;
    for text in black_box(["1.7.12", "1.8.0", "1.3.0-rc.1+b", "1.x"]) {
        let version = semver::Version::parse(text).ok();
        show!(
            version
                .as_ref()
                .map(|it| (it.patch, it.pre.as_str(), wanted.matches(it)))
        );
    }
    Some(())
}

#[inline(never)]
fn table() {
    let hash = |key: &u16| u64::from(key.wrapping_mul(40503)) * 0x0001_0001_0001_0001;
    let mut table = hashbrown::HashTable::new();
    for key in (0..black_box(50)).map(|it| it * 7 % 37) {
        table
            .entry(hash(&key), |it| *it == key, hash)
            .or_insert(key);
    }
    table.retain(|key| *key % 3 != 0);
    show!(
        table.len(),
        table.iter().sum::<u16>(),
        table.find(hash(&5), |&it| it == 5)
    );
}

#[rustrad::entry]
fn main() -> ! {
    for text in black_box(["1+(20-(3+4))-500", "(7", "-3+x"]) {
        show!(sum(text).ok());
    }
    table();
    rustrad::debug::exit(versions().is_none().into())
}
