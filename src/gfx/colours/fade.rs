//! The way from one palette to another.

use core::sync::atomic::Ordering::Relaxed;

use super::shades;
use crate::frame;
use crate::hw::{Colour, gate_array};

/// The palettes on the way from one to another. In each of at most six steps, every pen changes one
/// of its three levels by one.
///
/// A fade to all black or all bright white takes the colours of any splits with it, when it is shown by
/// [`play`](Self::play) or [`show_next`](Self::show_next). They stay so until the next fade, or a
/// [`set_palette`](gate_array::set_palette).
///
/// ```
/// use rustrad::gfx::Fade;
/// use rustrad::hw::Colour;
///
/// let mut fade = Fade::new([Colour::BrightWhite, Colour::Blue], [Colour::Black; 2]);
/// assert_eq!(fade.next(), Some([Colour::PastelMagenta, Colour::Black]));
/// assert_eq!(fade.count(), 5);
/// ```
#[derive(Clone, Debug)]
pub struct Fade<const N: usize> {
    now: [Colour; N],
    goal: [Colour; N],
}

impl<const N: usize> Fade<N> {
    /// A fade that starts one step after `from`, and ends with `to`.
    pub const fn new(from: [Colour; N], to: [Colour; N]) -> Self {
        Self {
            now: from,
            goal: to,
        }
    }

    /// Shows each step for some frames, changing the pens while the beam flies back.
    pub fn play(mut self, frames_per_step: u8) {
        if frames_per_step != 0 {
            // Only splits that run during these waits are part of the picture.
            shades::ARE_SHOWN.store(false, Relaxed);
        }
        let mut goes_on = self.now != self.goal;
        while goes_on {
            for _ in 0..frames_per_step {
                frame::wait();
                self.hold_splits();
            }
            goes_on = self.show_next();
        }
    }

    /// Shows the next step at once, for a game that fades as it runs. Returns whether there is another.
    pub fn show_next(&mut self) -> bool {
        let has_splits = self.hold_splits();
        self.next();
        if has_splits {
            gate_array::set_pens(&self.now);
        } else {
            gate_array::set_palette(&self.now);
        }
        let splits_go_on = has_splits && !shades::step(flat(&self.goal), towards);
        splits_go_on || self.now != self.goal
    }

    /// Brings any splits to where the fade is, and returns whether there are any.
    fn hold_splits(&self) -> bool {
        let has_splits = shades::ARE_SHOWN.load(Relaxed);
        if has_splits {
            shades::hold(flat(&self.now));
        }
        has_splits
    }
}

/// The colour of a palette that is all black or all bright white.
fn flat(palette: &[Colour]) -> Option<Colour> {
    let first = *palette.first()?;
    let is_an_end = matches!(first, Colour::Black | Colour::BrightWhite);
    (is_an_end && palette.iter().all(|&colour| colour == first)).then_some(first)
}

impl<const N: usize> Iterator for Fade<N> {
    type Item = [Colour; N];

    fn next(&mut self) -> Option<Self::Item> {
        let mut changed = false;
        for (colour, &goal) in self.now.iter_mut().zip(&self.goal) {
            changed |= *colour != goal;
            *colour = towards(*colour, goal);
        }
        changed.then_some(self.now)
    }
}

/// Moves the level that is furthest from the goal's. Green, the brightest, is the first to fall and
/// the last to rise, so that dim steps lean to blue, as dusk does.
fn towards(colour: Colour, goal: Colour) -> Colour {
    let [mut red, mut green, mut blue] = colour.levels();
    let [to_red, to_green, to_blue] = goal.levels();
    // The branches are written out: with Rust 1.93, a step that walked arrays overran its frame.
    for gap in (1..3).rev() {
        if green == to_green + gap {
            green -= 1;
        } else if blue + gap == to_blue {
            blue += 1;
        } else if red == to_red + gap {
            red -= 1;
        } else if red + gap == to_red {
            red += 1;
        } else if blue == to_blue + gap {
            blue -= 1;
        } else if green + gap == to_green {
            green += 1;
        } else {
            continue;
        }
        return Colour::from_levels([red, green, blue]);
    }
    colour
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distance(from: Colour, to: Colour) -> usize {
        let gaps = from.levels().into_iter().zip(to.levels());
        gaps.map(|(from, to)| usize::from(from.abs_diff(to))).sum()
    }

    #[test]
    fn every_fade_takes_the_shortest_way_one_level_at_a_time() {
        for from in Colour::ALL {
            for to in Colour::ALL {
                let mut before = from;
                let mut steps = 0;
                for [colour] in Fade::new([from], [to]).take(7) {
                    assert_eq!(distance(before, colour), 1);
                    before = colour;
                    steps += 1;
                }
                assert_eq!((before, steps), (to, distance(from, to)));
            }
        }
    }
}
