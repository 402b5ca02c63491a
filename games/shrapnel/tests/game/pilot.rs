//! Finds `replays/complete.txt`. After a change to a level or a foe, run it with
//! `cargo test --test game find_a_replay -- --ignored --nocapture`.
//!
//! It holds fire, and picks the move that looks best if everything flies straight on. When it loses
//! a ship it goes back a little, and flies at random for that stretch.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use rustrad_harness::{Change, Config, Cpc, Drive, Key, Model, Object, Result, Script};
use rustrad_media::{Disc, FileName};

use crate::art;
use crate::marks::Mark;
use crate::support::*;

const STEP_FRAMES: u64 = 4;
/// How much slower than now the opening may become, before a replay's presses come too soon.
const SPARE_FRAMES: u64 = 40;

/// What an object is to the ship, by its picture.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Foe,
    LeftSpike,
    RightSpike,
    Harmless,
    Prize,
}

fn role(object: &Object) -> Role {
    static ROLES: LazyLock<Vec<(Range<u16>, Role)>> = LazyLock::new(|| {
        let spikes = art::frames("SPIKE");
        let mirrored = spikes.start.midpoint(spikes.end)..spikes.end;
        let mut roles = vec![(mirrored, Role::RightSpike), (spikes, Role::LeftSpike)];
        roles.extend(["BEACON", "BLAST"].map(|name| (art::frames(name), Role::Harmless)));
        roles.extend(["GEM", "POWER", "SHIELD"].map(|name| (art::frames(name), Role::Prize)));
        roles
    });
    let found = ROLES.iter().find(|it| it.0.contains(&object.frame));
    found.map_or(Role::Foe, |it| it.1)
}

/// Across and down: -1, 0 or 1.
pub type Move = (i16, i16);

fn keys((dx, dy): Move) -> impl Iterator<Item = Key> {
    let across = [Some(Key::JoyLeft), None, Some(Key::JoyRight)][(dx + 1) as usize];
    let down = [Some(Key::JoyUp), None, Some(Key::JoyDown)][(dy + 1) as usize];
    across.into_iter().chain(down)
}

pub struct Pilot {
    /// For each row from the bottom, the first clear pixel and the first after those.
    gaps: Vec<(i16, i16)>,
    first_frame: u64,
}

impl Pilot {
    /// For a level that has just begun.
    pub fn new(cpc: &Cpc) -> Pilot {
        let name = ["violet", "ruins", "ice", "furnace"][cpc.count_marks(Mark::LevelComplete)];
        let map = std::fs::read_to_string(format!("assets/{name}.tmx")).unwrap();
        let (_, data) = map.split_once("\"csv\">").unwrap();
        let cells: Vec<&str> = data.split('<').next().unwrap().split(',').collect();
        let gap = |row: &[&str]| {
            let is_clear = |cell: &&str| cell.trim() == "0";
            let (left, right) = (
                row.iter().position(is_clear),
                row.iter().rposition(is_clear),
            );
            (8 * left.unwrap() as i16, 8 * right.unwrap() as i16 + 8)
        };
        Pilot {
            gaps: cells.chunks(16).rev().map(gap).collect(),
            first_frame: cpc.frames(),
        }
    }

    pub fn gap(&self, frame: u64, y: i16) -> (i16, i16) {
        let seen = (HEIGHT + (frame - self.first_frame) as usize).min(self.gaps.len() * 8);
        self.gaps[(seen - 1 - y as usize) / 8]
    }

    /// Flies one step, by `whim` if there is one. `before` keeps the things as of the last step.
    pub fn fly(
        &self,
        cpc: &mut Cpc,
        before: &mut [Option<Object>],
        whim: Option<Move>,
    ) -> Result<Move> {
        let now = things(cpc);
        let moves = (0..9).map(|nth| ([0, -1, 1][nth % 3], [0, 1, -1][nth / 3]));
        let best = moves.min_by_key(|&it| self.cost(cpc.frames(), before, &now, it));
        let chosen = whim.or(best).unwrap();
        before.copy_from_slice(&now);
        keys(chosen).for_each(|key| _ = cpc.hold(key));
        cpc.run_frames(STEP_FRAMES)?;
        keys(chosen).for_each(|key| _ = cpc.release(key));
        Ok(chosen)
    }

    fn cost(
        &self,
        frame: u64,
        before: &[Option<Object>],
        now: &[Option<Object>],
        (dx, dy): Move,
    ) -> i32 {
        let ship = now[SHIP].unwrap();
        let others = (GUARDIAN..HAZARDS.end).filter_map(|slot| Some((slot, now[slot]?)));
        let others = others.filter(|(_, it)| role(it) != Role::Harmless);
        let mut cost = 0;
        for time in (2..=24).step_by(2) {
            let x = ship.x + dx * time.min(14);
            let y = (ship.y + 2 * dy * time.min(14)).clamp(48, 160);
            let (left, right) = self.gap(frame + time as u64, y + 4);
            let mut danger = i32::from(x < left + 1 || x + 10 > right);
            for (slot, it) in others.clone().filter(|(_, it)| role(it) != Role::Prize) {
                let was = before[slot].filter(|was| (was.y - it.y).abs() < 24);
                let was = was.unwrap_or(Object { y: it.y - 6, ..it });
                let ahead = |now: i16, was: i16| now + (now - was) * time / STEP_FRAMES as i16;
                let (width, height) = match slot {
                    GUARDIAN => (24, 32),
                    _ if matches!(role(&it), Role::LeftSpike | Role::RightSpike) => (16, 8),
                    _ if HAZARDS.contains(&slot) => (4, 6),
                    _ => (8, 14),
                };
                let left = ahead(it.x, was.x) - 8 * i16::from(role(&it) == Role::RightSpike);
                let (across, down) = (x + 4 - left, y + 8 - ahead(it.y, was.y));
                danger += i32::from(
                    (-5..width + 4).contains(&across) && (-9..height + 8).contains(&down),
                );
            }
            cost += danger * 20_000 / i32::from(time);
        }
        let is_quarry = |(slot, it): &(usize, Object)| *slot < FOES.end && it.y < ship.y + 8;
        let rank = |(slot, it): &(usize, Object)| {
            (
                role(it) == Role::Prize,
                *slot != GUARDIAN && it.y < ship.y - 40,
                it.y,
            )
        };
        let (left, right) = self.gap(frame + 16, ship.y);
        let quarry = others.filter(is_quarry).max_by_key(rank);
        let goal = quarry.map_or((left + right) / 2 - 4, |(slot, it)| {
            let drift = before[slot].map_or(0, |was| (it.x - was.x).clamp(-4, 4));
            it.x + if slot == GUARDIAN { 8 } else { 0 } + drift * (ship.y - it.y) / 28
        });
        let goal = goal.clamp(left + 4, right - 14);
        cost + i32::from(2 * (ship.x + 4 * dx - goal).abs() + (ship.y + 8 * dy - 148).abs())
    }
}

/// Flies to the level's end with no ship lost, and gives each step's frame and move.
fn win_level(cpc: &mut Cpc) -> Result<Vec<(u64, Move)>> {
    let ends = |cpc: &Cpc| cpc.count_marks(Mark::LevelComplete) + cpc.count_marks(Mark::Reward);
    let (pilot, level) = (Pilot::new(cpc), ends(cpc));
    // The machine before each step, and the move made in it.
    let mut steps: Vec<(Cpc, Move)> = Vec::new();
    let (mut random, mut before) = (Rng::with_seed(2), things(cpc));
    let (mut dodging_until, mut tries, mut whim, mut deaths) = (0, 0, None, Vec::new());
    while ends(cpc) == level {
        if things(cpc)[SHIP].is_none() {
            cpc.run_frames(STEP_FRAMES)?;
            continue;
        }
        if steps.len() >= dodging_until {
            whim = None;
        } else if random.usize(..3) == 0 {
            let mut way = || random.i16(-1..=1);
            whim = Some((way(), way())).filter(|_| random.usize(..3) != 0);
        }
        let saved = cpc.clone();
        steps.push((saved, pilot.fly(cpc, &mut before, whim)?));
        if cpc.count_marks(Mark::ShipLost) != 0 {
            if steps.len() > dodging_until + 8 {
                deaths.push(steps.len() * STEP_FRAMES as usize / 50);
                tries = 0;
            }
            tries += 1;
            dodging_until = dodging_until.max(steps.len());
            steps.truncate(steps.len() - 2 - random.usize(..6 + tries).min(steps.len() - 3));
            *cpc = steps.pop().unwrap().0;
            before = things(cpc);
        }
    }
    println!(
        "level {}: {} s, {} late frames so far; went back at {deaths:?} s",
        level + 1,
        (cpc.frames() - pilot.first_frame) / 50,
        cpc.late_frames()
    );
    Ok(steps.iter().map(|(cpc, it)| (cpc.frames(), *it)).collect())
}

/// Leaves the intro and the title, late enough for a machine that looks at its disc first. Gives that
/// script, and the frame at which to leave the first level's name.
fn opening() -> Result<(Script, u64)> {
    let (mut script, mut disc) = (Script::new(), Disc::new());
    disc.add(FileName::new("SHRAPNEL.BIN").unwrap(), b"game")
        .unwrap();
    let mut machines = [boot(Model::Cpc6128)?, boot(Model::Cpc6128)?];
    machines[1].insert_disc(Drive::B, disc);
    let mut frame = 0;
    for mark in [Mark::Intro, Mark::Title, Mark::Ready] {
        for cpc in &mut machines {
            cpc.skip_past(mark, SPARE_FRAMES)?;
            frame = frame.max(cpc.frames());
        }
        for cpc in &mut machines {
            cpc.run_frames(frame - cpc.frames())?;
            cpc.tap(Key::JoyFire)?;
        }
        if mark != Mark::Ready {
            script.push(frame, Change::Press(Key::JoyFire));
            script.push(frame + 4, Change::Release(Key::JoyFire));
        }
    }
    Ok((script, frame))
}

#[test]
#[ignore = "a tool: it writes replays/complete.txt"]
fn find_a_replay_that_wins() -> Result<()> {
    let (mut script, start) = opening()?;
    let mut cpc = boot(Config::new(Model::Cpc464).strict(false))?;
    cpc.set_picture(false).play(&script).run_frames(start)?;
    loop {
        // Play starts a fixed time after this press, however long the level took to load.
        script.push(cpc.frames(), Change::Press(Key::JoyFire));
        cpc.hold(Key::JoyFire).skip_past(Mark::Play, 0)?;
        let mut held = (0, 0);
        let steps = win_level(cpc.set_picture(false))?;
        for (frame, chosen) in steps.into_iter().chain([(cpc.frames(), (0, 0))]) {
            for key in keys(held).filter(|key| !keys(chosen).any(|it| it == *key)) {
                script.push(frame, Change::Release(key));
            }
            for key in keys(chosen).filter(|key| !keys(held).any(|it| it == *key)) {
                script.push(frame, Change::Press(key));
            }
            held = chosen;
        }
        script.push(cpc.frames(), Change::Release(Key::JoyFire));
        if cpc.count_marks(Mark::Reward) != 0 {
            break;
        }
        cpc.release(Key::JoyFire).skip_past(Mark::Ready, 60)?;
    }
    let text =
        format!("# Wins the game with no ship lost. Found by tests/game/pilot.rs.\n{script}");
    std::fs::write("replays/complete.txt", text).unwrap();
    Ok(())
}
