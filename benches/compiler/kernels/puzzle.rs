//! Clears runs of three from an 8x12 board of gems and lets the rest fall, twelve times.

struct Rng(u16);

impl Rng {
    fn next(&mut self) -> u8 {
        self.0 ^= self.0 << 7;
        self.0 ^= self.0 >> 9;
        self.0 ^= self.0 << 8;
        self.0 as u8
    }
}

const WIDTH: usize = 8;
const HEIGHT: usize = 12;
const MATCHED: u8 = 0x80;

struct Board([[u8; WIDTH]; HEIGHT]);

impl Board {
    fn mark_if_alike(&mut self, cells: [(usize, usize); 3]) {
        let gem = |(x, y): (usize, usize)| self.0[y][x] & !MATCHED;
        if gem(cells[0]) == gem(cells[1]) && gem(cells[0]) == gem(cells[2]) {
            for (x, y) in cells {
                self.0[y][x] |= MATCHED;
            }
        }
    }

    fn mark_runs(&mut self) {
        for y in 0..HEIGHT {
            for x in 0..WIDTH - 2 {
                self.mark_if_alike([(x, y), (x + 1, y), (x + 2, y)]);
            }
        }
        for y in 0..HEIGHT - 2 {
            for x in 0..WIDTH {
                self.mark_if_alike([(x, y), (x, y + 1), (x, y + 2)]);
            }
        }
    }

    /// Fills each column up again from the top, and counts the new gems.
    fn collapse(&mut self, rng: &mut Rng) -> u8 {
        let mut cleared = 0;
        for x in 0..WIDTH {
            let mut top = HEIGHT;
            for y in (0..HEIGHT).rev() {
                if self.0[y][x] & MATCHED == 0 {
                    top -= 1;
                    self.0[top][x] = self.0[y][x];
                }
            }
            for row in &mut self.0[..top] {
                row[x] = rng.next() % 3;
                cleared += 1;
            }
        }
        cleared
    }
}

pub fn run(seed: u16) -> u16 {
    let mut rng = Rng(seed);
    let mut board = Board([[MATCHED; WIDTH]; HEIGHT]);
    let mut sum = 0u16;
    for _ in 0..12u8 {
        sum = sum.rotate_left(3) ^ u16::from(board.collapse(&mut rng));
        board.mark_runs();
    }
    sum
}
