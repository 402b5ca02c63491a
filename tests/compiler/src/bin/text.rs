//! `str`, `char` and `core::fmt`.

#![no_std]
#![no_main]

use core::fmt::{self, Write};
use core::hint::black_box;

use compiler_tests::{print, show};
use rustrad::debug::Output;

#[derive(Debug)]
#[expect(dead_code, reason = "the fields are only printed")]
enum Shape<'a> {
    Dot,
    Circle(u8),
    Group {
        name: &'a str,
        parts: &'a [Shape<'a>],
    },
}

struct Money(i32);

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "£{}.{:02}", self.0 / 100, (self.0 % 100).abs())
    }
}

#[inline(never)]
fn strings(text: &str) {
    show!(text.len(), text.chars().count(), text.chars().next_back());
    show!(
        text.find("café"),
        text.rfind('a'),
        text.trim().ends_with('🚀')
    );
    show!(text.get(3..9), text.get(..10), text.cmp("  Zebra"));
    text.split_whitespace().for_each(|word| print(&word));
    text.rsplit(',').for_each(|part| print(&part.trim_start()));
    show!(text.char_indices().find(|(_, it)| !it.is_ascii()));
    show!(text.encode_utf16().fold(0, u16::wrapping_add));
    for bytes in [text.as_bytes(), b"ok\xC3", b"\xED\xA0\x80"] {
        show!(core::str::from_utf8(black_box(bytes)).map_err(|error| error.valid_up_to()));
    }
    for number in black_box(["-128", "128", "+7", "", "1x"]) {
        show!(
            number.parse::<i8>().ok(),
            u32::from_str_radix(number, 36).ok()
        );
    }
}

#[inline(never)]
fn formatting(out: &mut dyn Write) -> fmt::Result {
    let (byte, word, long) = black_box((200u8, -1234i16, 4_000_000_000u32));
    writeln!(
        out,
        "{byte} {word} {long} {} {}",
        black_box(i64::MIN),
        black_box(true)
    )?;
    writeln!(
        out,
        "[{byte:>5}] [{word:<+7}] [{byte:#010b}] [{word:#x}] [{long:*^14}]"
    )?;
    writeln!(
        out,
        "[{:1$.3}] [{2:é>3}] {3}",
        black_box("naïve"),
        black_box(6),
        'ß',
        Money(-1999)
    )?;
    let parts = [Shape::Dot, Shape::Circle(byte)];
    let group = Shape::Group {
        name: "a \"b\"\n",
        parts: &parts,
    };
    writeln!(
        out,
        "{group:?}\n{group:#?}\n{:?}",
        (Some(word), Err::<(), _>(1..byte))
    )
}

#[rustrad::entry]
fn main() -> ! {
    strings(black_box("  Zoë's café, a crêpe,\tand 3 € 🚀 "));
    rustrad::debug::exit(formatting(black_box(&mut Output)).is_err().into())
}
