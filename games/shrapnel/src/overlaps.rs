//! Listing the objects' sprites, with masks for those that overlap. There is no time to mask them all.

use heapless::Vec;
use rustrad::engine::Objects;
use rustrad::gfx::{Frame, Stamped};
use rustrad::interrupt::{self, Band};

use crate::art::{self, Narrow};
use crate::cave::Cave;
use crate::foes::Guardian;
use crate::spot::{Placed, Spot};

/// The weight of masking a bullet or a shard, and anything larger.
const SMALL: u8 = 1;
const LARGE: u8 = 3;
/// The least spare time in which it is worth looking for what is over a shard.
const PLENTY: u8 = 12;

/// Masks take a little longer than from the pass's last interrupt to its end. So that must still be to come
/// at this one of the objects.
const HEAD_START: u8 = 4;

/// Whether the pass's last interrupt has come. Weights leave out hits and sounds, which now and then all come in one pass.
pub fn is_pressed() -> bool {
    interrupt::last_band() == Some(Band::Line138)
}

/// Whether a sprite as large as a bat, with its last pixel at `end`, meets a rectangle.
fn meets(end: Spot, other: Spot, width: u8, height: u8) -> bool {
    end.y.wrapping_sub(other.y) < height + 13 && end.x.wrapping_sub(other.x) < width + 7
}

/// `spare` is the weight that masks may add.
pub fn put_objects(frame: &mut Frame<Narrow, Stamped>, objects: &Objects<Cave>, mut spare: u8) {
    // What has been listed, and may be under what follows. All are taken to be of one size.
    let mut listed = Vec::<Spot, 22, u8>::new();
    for &(picture, at) in &objects.spike_tips {
        art::put(frame, picture, at);
        _ = listed.push(at);
    }
    if spare == 0 {
        return (objects.visible()).for_each(|it| art::put(frame, it.frame as u8, it.spot()));
    }
    let first_listed = if spare >= PLENTY {
        art::SHARD
    } else {
        art::BALL
    };
    let mut count = 0;
    for object in objects.visible() {
        count += 1;
        if count == HEAD_START && is_pressed() {
            spare = 0;
        }
        let (picture, mut at) = (object.frame as u8, object.spot());
        at.x &= !1;
        let (end, weight) = (at.moved(7, 13), mask_weight(picture));
        let is_masked = weight <= spare
            && (meets(end, objects.guardian, Guardian::WIDTH, Guardian::HEIGHT)
                || listed.iter().any(|&other| meets(end, other, 8, 14)));
        if picture >= first_listed {
            _ = listed.push(at);
        }
        if is_masked {
            spare -= weight;
            art::put_masked(frame, picture, at);
        } else {
            art::put(frame, picture, at);
        }
    }
}

fn mask_weight(picture: u8) -> u8 {
    match picture {
        art::BULLET..art::BALL => SMALL,
        // A guardian is under all else, and its limbs keep clear of it.
        art::LIMB.. => u8::MAX,
        _ => LARGE,
    }
}
