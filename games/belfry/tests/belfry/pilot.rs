//! Finds `replays/complete.txt`. After a change to a level or a foe, run it with
//! `cargo test --test belfry find_a_replay -- --ignored --nocapture`.
//!
//! It follows the planner's routes, and stops to ring at any foe ahead. When Wren is hurt, or a pass is
//! nearly late, it goes back to a copy of the machine from a little before, and tries something else at random.

use art::frames;
use fastrand::Rng;
use rustrad_harness::{Change, Config, Cpc, Key, Model, Object, Result, Script};
use rustrad_media::Medium;

use crate::chart::{Cell, NAMES};
use crate::marks::Mark;
use crate::model::{Body, Stance, Stick};
use crate::planner::{Move, Quest};
use crate::support::*;

/// How long each page shows. That is time to read it, and for a slower drive or compiler to get there.
const PAGE_FRAMES: u64 = 150;
/// The most passes that she stands and rings for, before she goes on regardless.
const PATIENCE: u8 = 24;
/// After so many failures in one place, a pass there need only be on time.
const FUSSY_TRIES: u32 = 30;

/// All that going back restores.
#[derive(Clone)]
struct Moment {
    cpc: Cpc,
    level: usize,
    quest: Quest,
    body: Body,
    /// The rest of the route, from its end.
    route: Vec<Move>,
    passes_standing: u8,
    /// The last move failed for want of time.
    was_short_of_time: bool,
}

impl Moment {
    /// How far ahead the nearest foe that a chime could hit is.
    fn foe_ahead(&self) -> Option<i16> {
        let all = things(&self.cpc);
        let wren = all[WREN].unwrap();
        let foes = all[FOES]
            .iter()
            .flatten()
            .filter(|it| !it.is_dying && it.frame > frames::MISSILE);
        let level = foes.filter(|it| (-12..22).contains(&(it.y - wren.y)));
        let ahead = level.map(|it| {
            if wren.faces_right {
                it.x - wren.x
            } else {
                wren.x - it.x
            }
        });
        ahead.filter(|distance| (0..56).contains(distance)).min()
    }

    fn should_ring(&self, stick: Stick) -> bool {
        let (x, y) = self.body.feet;
        let is_cracked =
            |ahead: i16| self.quest.chart.cell(x + ahead * stick.dx, y - 12) == Cell::Cracked;
        let boss = things(&self.cpc)[BOSS];
        self.foe_ahead().is_some()
            || (2..28).any(is_cracked)
            || boss.is_some_and(|it| (it.x + 14 - x).abs() < 60)
    }

    /// Keeps a chime's reach from the boss and faces it, and at last fetches what it leaves.
    fn move_in_arena(&self) -> Move {
        let all = things(&self.cpc);
        let (x, y) = self.body.feet;
        let Some(boss) = all[BOSS] else {
            let clapper = all[PROPS].iter().flatten().next().map_or(x, |it| it.x + 4);
            return if y < 144 {
                Move {
                    dy: 1,
                    ..Move::WAIT
                }
            } else {
                Move::run((clapper - x).signum())
            };
        };
        let across = boss.x + 14 - x;
        let is_facing = all[WREN].unwrap().faces_right == (across > 0);
        // In its leaping or diving pose, but on the floor.
        let is_charging =
            boss.y == 96 && boss.frame == frames::BOSS + if self.level == 8 { 3 } else { 2 };
        let is_overhead = boss.y < 80 && across.abs() < 26;
        match across.abs() {
            24..48 if is_charging && y == 144 => Move {
                jump: 9,
                ..Move::run(across.signum())
            },
            _ if is_overhead => Move::run(if (boss.x < 50 || across < -8) && x < 116 || x < 12 {
                1
            } else {
                -1
            }),
            _ if y < 144 && self.passes_standing > 12 => Move {
                dy: 1,
                ..Move::WAIT
            },
            distance if distance > 50 || !is_facing => Move::run(across.signum()),
            _ => Move::WAIT,
        }
    }

    fn choose(&mut self) -> Option<Move> {
        let (x, y) = self.body.feet;
        let is_low_and_near =
            |it: &Object| (8..24).contains(&(it.x + 2 - x).abs()) && (0..26).contains(&(y - it.y));
        if things(&self.cpc)[MISSILES]
            .iter()
            .flatten()
            .any(is_low_and_near)
            && self.passes_standing > 0
        {
            self.route.clear();
            return Some(Move {
                jump: 9,
                ..Move::WAIT
            });
        } else if self.level % 3 == 2 {
            return Some(self.move_in_arena());
        }
        let can_stand = self.body.stance == Stance::Standing && self.passes_standing < PATIENCE;
        if can_stand && self.foe_ahead().is_some_and(|distance| distance < 44) {
            self.route.clear();
            return Some(Move::WAIT);
        }
        if self.route.is_empty() {
            self.route = self.quest.plan(self.body)?;
            self.route.reverse();
        }
        self.route.pop()
    }

    /// Makes a move on the machine, and gives each pass's frame and joystick, unless she was hurt or a pass was nearly late.
    fn make(&mut self, chosen: Move, may_be_tight: bool) -> Result<Option<Vec<(u64, Stick)>>> {
        let Some(expected) = chosen.try_from(self.body, &self.quest.chart) else {
            return Ok(None);
        };
        let (hurts, ends) = (
            self.cpc.count_marks(Mark::Hurt),
            self.cpc.count_marks(Mark::LevelComplete),
        );
        let (mut sticks, late) = (Vec::new(), self.cpc.late_frames());
        let (mut expected, mut is_astray) = (expected.into_iter(), false);
        loop {
            let next = expected.next();
            // The model leaves out a few things, such as the pass in which a door opens.
            let (mut stick, mut body) = match next {
                Some(next) => next,
                None if is_astray => (Stick::default(), self.body),
                None => break,
            };
            stick.ring = self.should_ring(stick);
            sticks.push((self.cpc.frames(), stick));
            let had_time = pass(&mut self.cpc, stick)?;
            // What follows a level's last pass is no part of the loop.
            let has_ended = self.cpc.count_marks(Mark::LevelComplete) != ends;
            self.was_short_of_time =
                !(had_time || has_ended || may_be_tight) || self.cpc.late_frames() != late;
            if self.cpc.count_marks(Mark::Hurt) != hurts || self.was_short_of_time {
                return Ok(None);
            } else if has_ended {
                break;
            }
            let feet = feet(&self.cpc);
            if feet != body.feet || next.is_none() {
                let chart = &self.quest.chart;
                let is_climbing =
                    chart.cell(feet.0, feet.1 - 1) == Cell::Ladder && !chart.has_floor(feet);
                let stance = if is_climbing {
                    Stance::Climbing
                } else {
                    Stance::Standing
                };
                is_astray = next.is_some() || !(chart.has_floor(feet) || sticks.len() > 40);
                body = Body::new(feet, stance, self.body.passes + 1);
                self.route.clear();
            }
            self.quest.note(stick, &body);
            self.body = body;
        }
        self.passes_standing = if chosen.dx == 0 {
            self.passes_standing.saturating_add(2)
        } else {
            0
        };
        Ok(Some(sticks))
    }
}

/// Plays from the middle of a level's first pass to its end, unhurt, and gives each pass's frame and joystick.
pub fn win_level(cpc: &mut Cpc, level: usize) -> Result<Vec<(u64, Stick)>> {
    let quest = Quest::new(level);
    let body = Body::new(quest.chart.start, Stance::Standing, 1);
    let mut now = Moment {
        cpc: cpc.clone(),
        level,
        quest,
        body,
        route: Vec::new(),
        passes_standing: 0,
        was_short_of_time: false,
    };
    // The moment before each move, and what the move was.
    let mut past: Vec<(Moment, Vec<(u64, Stick)>)> = Vec::new();
    let (mut random, moves) = (Rng::with_seed(level as u64), Move::all());
    let (mut furthest, mut tries, mut setbacks, mut whims) = (0, 0, 0, Vec::new());
    let mut lates = 0;
    while now.cpc.count_marks(Mark::LevelComplete) == cpc.count_marks(Mark::LevelComplete) {
        assert!(
            tries < 400 && now.body.passes < 12_000,
            "{}: stuck before pass {furthest}, at {:?}, and {lates} times short of time",
            NAMES[level],
            now.body
        );
        let before = now.clone();
        let whim = whims.pop().inspect(|_| now.route.clear());
        let sticks = match whim.or_else(|| now.choose()) {
            Some(chosen) => now.make(
                chosen,
                tries > FUSSY_TRIES && now.body.passes < furthest + 20,
            )?,
            None => None,
        };
        if let Some(sticks) = sticks {
            past.push((before, sticks));
            continue;
        }
        tries = if now.body.passes > furthest + 20 {
            1
        } else {
            tries + 1
        };
        lates += usize::from(now.was_short_of_time);
        if tries == 2 * FUSSY_TRIES {
            println!("{}: hard going at {:?}", NAMES[level], now.body.feet);
        }
        (furthest, setbacks) = (furthest.max(now.body.passes), setbacks + 1);
        // A small change of step is often enough to save time.
        let reach = if now.was_short_of_time { 6 } else { 16 };
        let back_to = now
            .body
            .passes
            .saturating_sub(random.u32(3..reach + tries.min(60)));
        now = before;
        while now.body.passes > back_to
            && let Some((earlier, _)) = past.pop()
        {
            now = earlier;
        }
        let whim = [
            Move::WAIT,
            Move::run(1),
            Move::run(-1),
            moves[random.usize(..moves.len())],
        ][random.usize(..4)];
        whims = vec![
            whim;
            if whim.jump == 0 {
                random.usize(1..8)
            } else {
                1
            }
        ];
    }
    println!(
        "{}: {} s, {} coins left, {setbacks} setbacks, {lates} of them for want of time",
        NAMES[level],
        now.body.passes / 25,
        now.quest.coins(),
    );
    *cpc = now.cpc;
    Ok(past.into_iter().flat_map(|(_, sticks)| sticks).collect())
}

/// Presses fire on each page until a level starts or the title is back. All that follows a press takes
/// a fixed time, however long the page took to come.
fn turn_pages(cpc: &mut Cpc, script: &mut Script) -> Result<()> {
    let mut seen = cpc.marks().len();
    loop {
        cpc.run_frames(1)?;
        let Some(mark) = cpc.marks().get(seen).map(|mark| mark.id) else {
            continue;
        };
        seen += 1;
        let is_title = mark == Mark::Title as u8;
        if mark == Mark::Play as u8 || is_title && cpc.count_marks(Mark::Ending) > 0 {
            return cpc.run_frames(1);
        } else if is_title || mark == Mark::Page as u8 {
            cpc.run_frames(PAGE_FRAMES)?;
            script.push(cpc.frames(), Change::Press(Key::JoyFire));
            cpc.hold(Key::JoyFire).run_frames(2)?;
            script.push(cpc.frames(), Change::Release(Key::JoyFire));
            cpc.release(Key::JoyFire);
        }
    }
}

#[test]
#[ignore = "a tool: it writes replays/complete.txt"]
fn find_a_replay_that_wins() -> Result<()> {
    let mut script = Script::new();
    let mut cpc = boot_from(Medium::Disc, Config::new(Model::Cpc6128).strict(false))?;
    cpc.set_picture(false);
    for level in 0..NAMES.len() {
        turn_pages(&mut cpc, &mut script)?;
        let mut held = Stick::default();
        for (frame, stick) in win_level(&mut cpc, level)?
            .into_iter()
            .chain([(cpc.frames(), Stick::default())])
        {
            for ((key, was), (_, is)) in switches(held).into_iter().zip(switches(stick)) {
                if was != is {
                    script.push(
                        frame,
                        if is {
                            Change::Press(key)
                        } else {
                            Change::Release(key)
                        },
                    );
                }
            }
            held = stick;
        }
        pass(&mut cpc, held)?;
    }
    turn_pages(&mut cpc, &mut script)?;
    let text = format!("# Wins the game unhurt. Found by tests/belfry/pilot.rs.\n{script}");
    std::fs::write("replays/complete.txt", text).unwrap();
    Ok(())
}
