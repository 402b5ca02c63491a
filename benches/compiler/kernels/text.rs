//! Wraps a story to eight widths, in capitals, with numbers put in, on a 32x16 text screen.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

const COLUMNS: usize = 32;
static STORY: &[u8] = b"You bring # coins and # gems out of the mine. The ferryman wants # for \
the crossing, and the troll under the far bank has # teeth.";

struct Console {
    cells: [[u8; COLUMNS]; 16],
    row: u8,
    column: u8,
}

impl Console {
    fn write_word(&mut self, word: &[u8], width: u8) {
        if self.column + word.len() as u8 > width {
            self.row += 1;
            self.column = 0;
        }
        let line = &mut self.cells[usize::from(self.row)][usize::from(self.column)..];
        for (cell, letter) in line.iter_mut().zip(word) {
            *cell = letter.to_ascii_uppercase();
        }
        self.column += word.len() as u8 + 1;
    }
}

fn decimal(mut number: u16, digits: &mut [u8; 5]) -> &[u8] {
    let mut start = digits.len();
    loop {
        start -= 1;
        digits[start] = b'0' + (number % 10) as u8;
        number /= 10;
        if number == 0 {
            return &digits[start..];
        }
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let (mut a, mut b) = (0u8, 0u8);
    for width in 18..26 {
        let mut console = Console {
            cells: [[b' '; COLUMNS]; 16],
            row: 0,
            column: 0,
        };
        let mut digits = [0; 5];
        for mut word in STORY.split(|&letter| letter == b' ') {
            if word == b"#" {
                rng.next();
                word = decimal(rng.0, &mut digits);
            }
            console.write_word(word, width);
        }
        for line in &console.cells[..=usize::from(console.row)] {
            for &cell in line {
                a = a.wrapping_add(cell);
                b = b.wrapping_add(a);
            }
        }
    }
    u16::from_le_bytes([a, b])
}
