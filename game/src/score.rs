//! Scores, kept as the digits that the panel shows, since a Z80 cannot divide.

pub const DIGITS: usize = 6;

/// A number of points in ASCII digits, the most significant first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub [u8; DIGITS]);

/// Up to 990 points, in tens.
#[derive(Clone, Copy, Default)]
pub struct Points {
    hundreds: u8,
    tens: u8,
}

impl Points {
    pub const fn new(points: u16) -> Points {
        assert!(points < 1000 && points.is_multiple_of(10));
        Points {
            hundreds: (points / 100) as u8,
            tens: (points / 10 % 10) as u8,
        }
    }

    /// Three characters, with a space for a leading zero.
    pub const fn text(self) -> [u8; 3] {
        [
            if self.hundreds == 0 {
                b' '
            } else {
                b'0' + self.hundreds
            },
            b'0' + self.tens,
            b'0',
        ]
    }
}

impl Score {
    pub const ZERO: Score = Score([b'0'; DIGITS]);

    pub fn add(&mut self, points: Points) {
        let (mut carry, mut next) = (points.tens, points.hundreds);
        for digit in self.0[..DIGITS - 1].iter_mut().rev() {
            *digit += carry;
            (carry, next) = (next, 0);
            if *digit > b'9' {
                *digit -= 10;
                carry += 1;
            }
        }
    }

    /// The digit that changes every 10,000 points.
    pub fn ten_thousands(&self) -> u8 {
        self.0[DIGITS - 5]
    }
}
