//! Disc images and snapshots for the Amstrad CPC.
