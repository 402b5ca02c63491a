//! Directions, in 256 steps.

use core::ops::{Add, AddAssign, Sub, SubAssign};

/// A direction in 256ths of a turn: 0 is right and 64 is down, since `y` grows downwards. Sums wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(pub u8);

/// For 0 to a quarter turn. Only ever run at build time.
const fn exact_sine(steps: f32) -> f32 {
    let x = steps * core::f32::consts::TAU / 256.0;
    let (mut term, mut sum, mut power) = (x, x, 1.0);
    while power < 13.0 {
        term *= -x * x / ((power + 1.0) * (power + 2.0));
        sum += term;
        power += 2.0;
    }
    sum
}

const SINES: [i8; 256] = {
    let (mut table, mut step) = ([0; 256], 0);
    while step <= 64 {
        let sine = (exact_sine(step as f32) * 127.0 + 0.5) as i8;
        table[step] = sine;
        table[128 - step] = sine;
        table[128 + step] = -sine;
        table[(256 - step) % 256] = -sine;
        step += 1;
    }
    table
};

/// The angle whose tangent is (n + 1/2) / 64, for an eighth of a turn.
const ARCTANGENTS: [u8; 64] = {
    let (mut table, mut index, mut step) = ([0; 64], 0, 0.5);
    while index < 64 {
        if exact_sine(step) / exact_sine(64.0 - step) < (index as f32 + 0.5) / 64.0 {
            step += 1.0;
        } else {
            table[index] = step as u8;
            index += 1;
        }
    }
    table
};

/// `value` x `sine` / 127, rounded.
pub(super) const fn scale(value: i8, sine: i8) -> i8 {
    // 1 / 127 is 1 / 128 and one 128th more. Doubling the product would make LLVM double a factor
    // instead, which then needs the routine for 16 bits.
    let product = value as i16 * sine as i16;
    ((product + (product >> 7) + 64) >> 7) as i8
}

impl Angle {
    /// Towards greater `x`.
    pub const RIGHT: Self = Self(0);
    /// Towards greater `y`.
    pub const DOWN: Self = Self(64);
    /// Towards smaller `x`.
    pub const LEFT: Self = Self(128);
    /// Towards smaller `y`.
    pub const UP: Self = Self(192);

    /// Its sine, from -127 to 127.
    pub const fn sin(self) -> i8 {
        let sines = &SINES;
        sines[self.0 as usize]
    }

    /// Its cosine, from -127 to 127.
    pub const fn cos(self) -> i8 {
        Self(self.0.wrapping_add(64)).sin()
    }

    /// The step of length `length` in this direction, as `dx`, `dy`.
    pub const fn reach(self, length: i8) -> (i8, i8) {
        (scale(length, self.cos()), scale(length, self.sin()))
    }

    /// The direction of a step of `dx`, `dy`, right to within one 256th. No step at all is 0.
    pub fn towards(dx: i16, dy: i16) -> Self {
        let (across, down) = (dx.unsigned_abs(), dy.unsigned_abs());
        let steep = down > across;
        let (mut rest, long) = if steep {
            (across, down)
        } else {
            (down, across)
        };
        let mut angle = 0;
        if rest != 0 {
            // Six bits of rest / long, by long division.
            let mut tangent: u8 = 0;
            for _ in 0..6 {
                tangent <<= 1;
                let lack = long - rest;
                if rest >= lack {
                    rest -= lack;
                    tangent += 1;
                } else {
                    rest += rest;
                }
            }
            let arctangents = &ARCTANGENTS;
            angle = arctangents[usize::from(tangent & 63)];
        }
        if steep {
            angle = 64 - angle;
        }
        if dx < 0 {
            angle = 128 - angle;
        }
        Self(if dy < 0 { angle.wrapping_neg() } else { angle })
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Angle {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::TAU;

    #[test]
    fn sines_and_cosines_are_the_host_s_rounded() {
        for step in 0..=255 {
            let (sin, cos) = (f64::from(step) * TAU / 256.0).sin_cos();
            assert_eq!(f64::from(Angle(step).sin()), (sin * 127.0).round());
            assert_eq!(f64::from(Angle(step).cos()), (cos * 127.0).round());
        }
    }

    #[test]
    fn scaling_rounds_and_keeps_a_full_length() {
        for (value, sine) in (-127..=127).flat_map(|a| (-127..=127).map(move |b| (a, b))) {
            let exact = f64::from(value) * f64::from(sine) / 127.0;
            assert!(
                (f64::from(scale(value, sine)) - exact).abs() < 0.52,
                "{value} {sine}"
            );
        }
        assert_eq!(Angle::UP.reach(127), (0, -127));
        assert_eq!(Angle::RIGHT.reach(-128), (-128, 0));
    }

    #[test]
    fn aim_is_within_a_step_of_the_host_s() {
        let values = || (-200..=200).chain([i16::MIN, -20_001, 999, 16_384, i16::MAX]);
        for (dx, dy) in values().flat_map(|dx| values().map(move |dy| (dx, dy))) {
            let exact = f64::from(dy).atan2(dx.into()) * 256.0 / TAU;
            let error =
                (f64::from(Angle::towards(dx, dy).0) - exact + 128.0).rem_euclid(256.0) - 128.0;
            assert!(error.abs() < 1.0, "{dx}, {dy}: {error}");
        }
        assert_eq!(Angle::towards(0, -5), Angle::UP);
        assert_eq!(Angle::towards(-9, 9), Angle(96));
    }
}
