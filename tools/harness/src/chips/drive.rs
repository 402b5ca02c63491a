//! A disc drive: a head that steps, over a disc that turns five times a second.
//!
//! Sectors are taken to lie evenly round their track. Not modelled: gaps, and weak bits.

use std::sync::Arc;

use rustrad_media::{Disc, Sector};

/// One turn of the disc, in NOPs.
pub(crate) const TURN: u64 = 200_000;
/// The head's stop.
pub(crate) const LAST_CYLINDER: u8 = 83;

#[derive(Clone, Default)]
pub(crate) struct DiscDrive {
    pub disc: Option<Arc<Disc>>,
    pub write_protected: bool,
    pub cylinder: u8,
}

impl DiscDrive {
    pub fn track(&self, side: u8) -> &[Sector] {
        self.disc
            .as_ref()
            .map_or(&[], |disc| disc.track(self.cylinder, side))
    }

    pub fn track_mut(&mut self, side: u8) -> &mut [Sector] {
        self.disc.as_mut().map_or(&mut [], |disc| {
            Arc::make_mut(disc).track_mut(self.cylinder, side)
        })
    }

    /// The next `wanted` sector to come under the head: its place in the track, and when.
    pub fn next_sector(
        &self,
        side: u8,
        now: u64,
        wanted: impl Fn(&Sector) -> bool,
    ) -> Option<(usize, u64)> {
        let track = self.track(side);
        let arrival = |place: usize| {
            now + (place as u64 * TURN / track.len() as u64 + TURN - now % TURN) % TURN
        };
        (0..track.len())
            .filter(|place| wanted(&track[*place]))
            .map(|place| (place, arrival(place)))
            .min_by_key(|(_, time)| *time)
    }
}
