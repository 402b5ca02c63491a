//! No sprite's black corner hides another: the screen beside the pictures' files, through the replay.
//! The test that plays it runs each frame here.

use std::collections::HashSet;
use std::sync::LazyLock;

use rustrad_harness::{Cpc, Object, Result};

use crate::art::{Shape, shapes};
use crate::marks::Mark;
use crate::support::*;

/// Counts, in every sixth picture, the pixels that solid rectangles would black out.
#[derive(Default)]
pub struct Overlaps {
    /// The objects and the count of marks when the picture was listed.
    listed: Option<(Vec<Option<Object>>, usize)>,
    at_risk: usize,
    /// Those of `at_risk` that are black.
    lost: usize,
    pictures: usize,
    marred: usize,
}

impl Overlaps {
    /// Runs from the start of a frame to that of the next.
    pub fn run_frame(&mut self, cpc: &mut Cpc) -> Result<()> {
        let top = run_through_playfield(cpc)?;
        if let Some((things, marks)) = self.listed.take()
            && cpc.marks().len() == marks
            && cpc.marks().last().is_some_and(|mark| is_in_flight(mark.id))
        {
            self.count(cpc, &things, top);
        }
        if cpc.frames() % 6 == 5 {
            self.listed = Some((things(cpc).into(), cpc.marks().len()));
        }
        cpc.run_frames(1)
    }

    #[track_caller]
    pub fn assert_masked_in_all_but_the_thickest_crowds(&self) {
        let Self {
            at_risk,
            lost,
            pictures,
            marred,
            ..
        } = *self;
        println!("{lost} of {at_risk} pixels, in {marred} of {pictures} pictures");
        assert!(at_risk > 5000 && lost * 7 < at_risk && marred * 20 < pictures);
    }

    fn count(&mut self, cpc: &Cpc, things: &[Option<Object>], top: u8) {
        static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(shapes);
        let (mut lit, mut covered) = (HashSet::new(), HashSet::new());
        for thing in things[GUARDIAN..]
            .iter()
            .flatten()
            .filter(|it| !it.is_hidden)
        {
            let ((width, height), pixels) = &SHAPES[thing.frame as usize];
            let place = |(x, y): (i16, i16)| ((thing.x & !1) + x, thing.y + y);
            let all = (0..*height).flat_map(|y| (0..*width).map(move |x| place((x, y))));
            covered.extend(all.filter(|pixel| lit.contains(pixel)));
            for pixel in pixels.iter().copied().map(place) {
                covered.remove(&pixel);
                lit.insert(pixel);
            }
        }
        // The edges clip by pairs of lines, and a guardian's lid is meant to hide what is under it.
        let is_under_lid = |x: i16, y: i16| {
            things[GUARDIAN].is_some_and(|it| {
                (8..16).contains(&(x - (it.x & !1))) && (12..20).contains(&(y - it.y))
            })
        };
        covered.retain(|&(x, y)| (1..HEIGHT as i16 - 1).contains(&y) && !is_under_lid(x, y));
        let is_black = |&&(x, y): &&(i16, i16)| pen(cpc.ram(), top, x as usize, y as usize) == 0;
        let black = covered.iter().filter(is_black).count();
        self.at_risk += covered.len();
        self.lost += black;
        self.pictures += 1;
        self.marred += usize::from(black != 0);
    }
}

fn is_in_flight(mark: u8) -> bool {
    use Mark::*;
    [Play, Checkpoint, Guardian, PrizeTaken, MineBurst]
        .iter()
        .any(|&it| it as u8 == mark)
}
