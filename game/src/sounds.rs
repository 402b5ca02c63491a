//! The sound effects. Channel A has the ship's gun, C the explosions, and B what the player must notice.

use rustrad::audio::{Channel, Effect, Step, play};
use rustrad::hw::psg::period;

/// Makes a function for each effect.
macro_rules! effects {
    ($($name:ident on $channel:ident priority $priority:literal $steps:tt)*) => {$(
        pub fn $name() {
            static EFFECT: Effect = Effect::new($priority, &$steps);
            play(Channel::$channel, &EFFECT);
        }
    )*};
}

/// A plucked note.
const fn note(hz: u16, frames: u8) -> Step {
    Step::tone(period(hz), 13).fade(-6).frames(frames)
}

effects! {
    shot on A priority 1 [Step::tone(70, 12).slide(22).fade(-14).frames(9)]
    dent on C priority 1 [Step::tone(300, 13).with_noise(6).slide(60).fade(-24).frames(5)]
    ricochet on C priority 1 [Step::tone(34, 11).slide(1).fade(-24).frames(6)]
    explosion on C priority 2 [Step::noise(9, 15).frames(2), Step::noise(24, 14).fade(-14).frames(14)]
    wreck on C priority 3 [Step::noise(12, 15).frames(4), Step::tone(900, 15).with_noise(31).slide(40).fade(-4).frames(56)]
    dive on B priority 1 [Step::tone(120, 10).slide(7).fade(-4).frames(26)]
    fuse on B priority 2 [note(1568, 4), Step::rest().frames(8), note(1568, 4), Step::rest().frames(8), note(2093, 14)]
    gem on B priority 3 [note(1047, 3), note(1319, 3), note(1568, 3), note(2093, 12)]
    extra_ship on B priority 4 [note(784, 6), note(1047, 6), note(1319, 6), note(1568, 10), note(1319, 5), note(1568, 24)]
    alarm on B priority 4 [SIREN, SIREN, SIREN]
    tally on B priority 5 [note(1319, 2), note(1760, 3)]

    theme_tune on B priority 5 [
        note(440, 8), note(523, 8), note(659, 8), note(880, 16), note(784, 8), note(659, 16),
        note(698, 8), note(880, 8), note(1047, 16), note(988, 8), note(784, 8), note(988, 16), note(880, 34),
    ]
    theme_bass on C priority 5 [
        note(110, 16), note(110, 16), note(131, 16), note(165, 16),
        note(87, 16), note(175, 16), note(98, 16), note(196, 16), note(110, 34),
    ]
    victory_tune on B priority 5 [
        note(523, 7), note(659, 7), note(784, 7), note(1047, 21), note(831, 14), note(932, 14), note(1047, 34),
    ]
    victory_bass on C priority 5 [note(131, 21), note(196, 21), note(208, 14), note(233, 14), note(262, 34)]
    defeat_tune on B priority 5 [note(659, 16), note(587, 16), note(523, 16), note(494, 16), note(440, 34)]
    defeat_bass on C priority 5 [note(175, 32), note(165, 32), note(110, 34)]
}

const SIREN: Step = Step::tone(260, 13).slide(-5).frames(24);
