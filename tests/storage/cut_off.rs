//! A save that stops after any sector leaves the old file or the new one, and all others, whole.

use std::collections::BTreeMap;

use rustrad_harness::{Drive, Model, Result};
use rustrad_media::Disc;

use crate::tools::Cpmtools;
use crate::{Operation, answer, change_directory, directory, name, noise, request, with_disc};

const FILE: &str = "file.dat";
const FULL: &str = "DISC IS FULL";

type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Copy, Debug)]
struct Case<'a> {
    /// The old file's length, and the places in the directory of its entries.
    old: Option<(usize, &'a [usize])>,
    new: usize,
    free_entries: &'a [usize],
    /// How many more blocks are free than the new file needs.
    spare_blocks: isize,
}

impl Case<'_> {
    /// Other files take all other entries and blocks.
    fn disc(self) -> (Disc, Files) {
        let (old, places) = self.old.unwrap_or_default();
        let others = 64 - places.len() - self.free_entries.len();
        let free = (self.new.div_ceil(1024)).saturating_add_signed(self.spare_blocks);
        let blocks = 178 - old.div_ceil(1024) - free;
        let mut files = Files::new();
        if self.old.is_some() {
            files.insert(FILE.to_owned(), noise(old));
        }
        for other in 0..others {
            let length = (blocks + other) / others * 1024 - other;
            files.insert(format!("other{other}"), noise(length));
        }
        let mut disc = Disc::new();
        for (file, bytes) in &files {
            disc.add(name(file), bytes).unwrap();
        }
        change_directory(&mut disc, |entries| {
            let rest = (0..64).filter(|at| !places.contains(at) && !self.free_entries.contains(at));
            let order = places.iter().copied().chain(rest);
            let order = order.chain(self.free_entries.iter().copied());
            for (at, entry) in order.zip(entries.to_vec()) {
                entries[at] = entry;
            }
        });
        (disc, files)
    }

    /// Returns the save's answer.
    fn check(self, tools: Option<&Cpmtools>) -> Result<String> {
        let (disc, old) = self.disc();
        let bytes: Vec<u8> = noise(self.new).iter().map(|byte| !byte).collect();
        let mut new = old.clone();
        new.insert(FILE.to_owned(), bytes.clone());
        let (states, outcome) = save(&bytes, disc)?;
        let wanted = if outcome == "0" { &new } else { &old };
        assert!(read(states.last().unwrap()) == *wanted, "{self:?}");

        for (sector, (before, disc)) in states.iter().zip(&states[1..]).enumerate() {
            let files = read(disc);
            assert!(files == old || files == new, "{self:?}, sector {sector}");
            // Until the directory changes, there is nothing new for the others to see.
            if directory(before) == directory(disc) {
                continue;
            }
            if let Some(tools) = tools {
                assert!(tools.files(disc) == files, "{self:?}, sector {sector}");
            }
            assert!(load(disc)?.as_ref() == files.get(FILE), "{self:?}");
            if files == old && outcome == "0" && self.old.is_some() {
                let (again, outcome) = save(&bytes, disc.clone())?;
                assert_eq!(outcome, "0", "{self:?}, again after sector {sector}");
                assert!(again.last() == states.last(), "{self:?}, sector {sector}");
            }
        }
        Ok(outcome)
    }
}

/// The disc at first and after each sector, and the answer.
fn save(bytes: &[u8], disc: Disc) -> Result<(Vec<Disc>, String)> {
    let mut cpc = with_disc(Operation::Save, bytes, disc.clone())?;
    let mut states = vec![disc];
    // A sector takes longer than a frame to pass the head, so none is missed.
    cpc.run_until(|cpc| {
        if cpc.disc(Drive::A) != states.last() {
            states.extend(cpc.disc(Drive::A).cloned());
        }
        cpc.exit_code().is_some()
    })?;
    Ok((states, cpc.output_text().into_owned()))
}

fn read(disc: &Disc) -> Files {
    let names = disc.files().unwrap().into_iter();
    names
        .map(|name| (name.to_string().to_lowercase(), disc.read(name).unwrap()))
        .collect()
}

fn load(disc: &Disc) -> Result<Option<Vec<u8>>> {
    let mut cpc = request(Model::Cpc6128, Operation::LoadIntoBanks, &[], 0, 0)?;
    let length = answer(cpc.insert_disc(Drive::A, disc.clone()))?.parse();
    Ok(length.ok().map(|n| cpc.ram()[0x1_0000..][..n].to_vec()))
}

fn check(
    old: Option<(usize, &[usize])>,
    new: usize,
    free_entries: &[usize],
    spare_blocks: isize,
) -> String {
    let case = Case {
        old,
        new,
        free_entries,
        spare_blocks,
    };
    case.check(Cpmtools::find().as_ref()).unwrap()
}

#[test]
fn a_small_file_is_replaced_on_a_disc_with_no_other_room() {
    assert_eq!(check(Some((64, &[20])), 900, &[], 0), "0");
}

#[test]
fn a_longer_file_in_three_sectors_of_the_directory_is_replaced() {
    assert_eq!(check(Some((33_000, &[50, 3, 17])), 100, &[40], 0), "0");
}

#[test]
fn two_entries_replace_two_in_different_sectors() {
    assert_eq!(check(Some((16_500, &[15, 16])), 17_000, &[2, 60], 0), "0");
}

#[test]
fn a_shorter_file_in_a_full_sector_is_replaced() {
    assert_eq!(check(Some((1000, &[37])), 16_385, &[5], 3), "0");
}

#[test]
fn a_new_file_appears_whole_or_not_at_all() {
    assert_eq!(check(None, 16_385, &[15, 16], 0), "0");
}

#[test]
fn without_room_to_do_it_safely_the_old_file_stays() {
    assert_eq!(check(Some((16_500, &[15, 16])), 100, &[], 0), FULL);
    assert_eq!(check(Some((100, &[0])), 16_385, &[], 0), FULL);
    assert_eq!(check(Some((100, &[0])), 2000, &[1], -1), FULL);
    assert_eq!(check(None, 16_385, &[9], 0), FULL);
}

/// `SAVE_ROUNDS` sets how many.
#[test]
fn so_it_is_for_random_directories() {
    let rounds = std::env::var("SAVE_ROUNDS").map_or(2, |text| text.parse().unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut places: Vec<usize> = (0..64).collect();
        random.shuffle(&mut places);
        let old = random.usize(1..36_000);
        let (own, rest) = places.split_at(old.div_ceil(16_384));
        let free = &rest[..random.choice([1, 2, 10, 40]).unwrap()];
        let outcome = check(Some((old, own)), random.usize(..24_000), free, 0);
        assert_eq!(outcome, "0", "seed {seed}");
    }
}
