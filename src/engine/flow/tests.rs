//! The machine against the same rules written as plain nested loops.

use std::collections::BTreeSet;
use std::vec::Vec;
use std::{format, vec};

use super::machine::{Choice, Machine, Outcome, Phase};
use crate::engine::Random;

/// A phase, with the player, level and lives that it sees if it belongs to a game.
type Visit = (Phase, Option<(u8, u8, u8)>);

fn choose(random: &mut Random) -> Choice {
    match random.below(12) {
        0 => Choice::Quit,
        1 | 2 => Choice::Demo,
        _ => Choice::Play {
            players: random.below(6),
        },
    }
}

fn play(random: &mut Random) -> Outcome {
    match random.below(20) {
        0 => Outcome::Abort,
        1 => Outcome::GameOver,
        2..6 => Outcome::Continue,
        6..13 => Outcome::LifeLost,
        _ => Outcome::LevelComplete,
    }
}

fn by_machine(mut random: Random, levels: u8, lives: u8) -> Vec<Visit> {
    let mut machine = Machine::new();
    let mut visits = Vec::new();
    loop {
        let in_game = !matches!(machine.phase, Phase::Intro | Phase::FrontEnd | Phase::Quit);
        let player = machine.current;
        visits.push((
            machine.phase,
            in_game.then_some((player.number, player.level, player.lives)),
        ));
        match machine.phase {
            Phase::FrontEnd => machine.choose(choose(&mut random), lives),
            Phase::Playing => machine.judge(play(&mut random), levels),
            Phase::Quit => return visits,
            _ => machine.advance(),
        }
    }
}

fn by_loops(mut random: Random, levels: u8, starting_lives: u8) -> Vec<Visit> {
    let mut visits = vec![(Phase::Intro, None)];
    'front_end: loop {
        visits.push((Phase::FrontEnd, None));
        let (count, is_demo) = match choose(&mut random) {
            Choice::Play { players } => (players.clamp(1, 4), false),
            Choice::Demo => (1, true),
            Choice::Quit => break,
        };
        visits.push((Phase::NewGame, Some((0, 0, starting_lives))));
        let mut players = vec![Some((0, starting_lives)); count.into()];
        while players.iter().any(Option::is_some) {
            for (number, player) in (0..).zip(&mut players) {
                let Some((mut level, mut lives)) = player.take() else {
                    continue;
                };
                let mut visit =
                    |phase, level, lives| visits.push((phase, Some((number, level, lives))));
                visit(Phase::LevelStart, level, lives);
                let ending = loop {
                    visit(Phase::Playing, level, lives);
                    match play(&mut random) {
                        Outcome::Continue => continue,
                        outcome if is_demo || outcome == Outcome::Abort => continue 'front_end,
                        Outcome::LevelComplete if level == levels - 1 => {
                            break Some(Phase::GameComplete);
                        }
                        Outcome::LevelComplete => {
                            visit(Phase::LevelComplete, level, lives);
                            level += 1;
                            visit(Phase::LevelStart, level, lives);
                            continue;
                        }
                        Outcome::LifeLost => lives -= 1,
                        _ => lives = 0,
                    }
                    break (lives == 0).then_some(Phase::GameOver);
                };
                match ending {
                    Some(phase) => {
                        visit(phase, level, lives);
                        visit(Phase::HighScore, level, lives);
                    }
                    None => *player = Some((level, lives)),
                }
            }
        }
    }
    visits.push((Phase::Quit, None));
    visits
}

#[test]
fn random_games_take_the_same_path_and_cover_every_transition() {
    let mut seen = BTreeSet::new();
    for seed in 1..=600 {
        let (levels, lives) = (1 + (seed % 4) as u8, 1 + (seed % 3) as u8);
        let visits = by_machine(Random::new(seed), levels, lives);
        assert_eq!(
            visits,
            by_loops(Random::new(seed), levels, lives),
            "seed {seed}"
        );
        seen.extend(
            visits
                .windows(2)
                .map(|pair| format!("{:?} {:?}", pair[0].0, pair[1].0)),
        );
    }
    let every_transition = [
        "FrontEnd NewGame",
        "FrontEnd Quit",
        "GameComplete HighScore",
        "GameOver HighScore",
        "HighScore FrontEnd",
        "HighScore LevelStart",
        "Intro FrontEnd",
        "LevelComplete LevelStart",
        "LevelStart Playing",
        "NewGame LevelStart",
        "Playing FrontEnd",
        "Playing GameComplete",
        "Playing GameOver",
        "Playing LevelComplete",
        "Playing LevelStart",
        "Playing Playing",
    ];
    assert_eq!(Vec::from_iter(seen), every_transition);
}
