//! Our media, judged by MAME with the real firmware, by libdsk and cpmtools, and by reading them back.

mod booting;
mod damage;
mod discs;
mod programs;
mod reading;
