//! Makes room for a scroller's panel among the code.
//!
//! The CRTC takes each line of a character row from a different 2 KB of a bank, so a panel is eight
//! strips, 2 KB apart. They lie in the first 16 KB, and functions are packed between them.

use crate::map;
use std::{cmp::Reverse, collections::BTreeMap, fmt::Write};

/// Where the first strip starts: clear of the restart vectors and the start-up code.
pub(crate) const ADDRESS: usize = 0x100;
const PITCH: usize = 0x800;
const ORIGIN: usize = 0x40;
const START: &str = ".text.start";
/// It is packed first, since it may not come after the strips.
const BELOW_BANKS: &str = ".text.below_banks";

/// The part of the linker script that lays out a panel of `bytes`, given the map of a link without it.
pub(crate) fn script(map: &str, bytes: u16) -> String {
    let strip = usize::from(bytes) / 8;
    let mut sizes = movable_sections(map);
    let mut position = ORIGIN + sizes.remove(START).unwrap_or(0);
    let mut waiting: Vec<_> = sizes.into_iter().collect();
    waiting.sort_by_key(|&(name, size)| (name != BELOW_BANKS, Reverse(size)));

    let mut script = String::new();
    for line in 0..8 {
        let start = ADDRESS + line * PITCH;
        waiting.retain(|&(name, size)| {
            let fits = position + size <= start;
            if fits {
                position += size;
                let _ = writeln!(script, "*({name})");
            }
            !fits
        });
        // The labels tell the harness that these bytes are meant to be written.
        let _ = writeln!(
            script,
            ". += {start} - ABSOLUTE(.); __smc_begin_panel{line} = .; . += {strip}; __smc_end_panel{line} = .;"
        );
        position = start + strip;
    }
    script
}

/// The size of each code section that can start anywhere, and that a script can name as it is.
fn movable_sections(map: &str) -> BTreeMap<&str, usize> {
    let (mut sizes, mut aligned) = (BTreeMap::new(), Vec::new());
    for section in map::sections(map).filter(|it| it.is_code() && it.has_plain_name()) {
        *sizes.entry(section.name).or_default() += section.size;
        if section.alignment > 1 {
            aligned.push(section.name);
        }
    }
    sizes.retain(|name, _| !aligned.contains(name));
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_fill_the_gaps_largest_first_and_odd_ones_stay_out() {
        let map = "40 40 2e 1 program.o:(.text.start)\n\
                   0 0 90 1 program.o:(.text.small)\n\
                   0 0 700 1 program.o:(.text.large)\n\
                   0 0 800 1 program.o:(.text.huge)\n\
                   0 0 10 256 program.o:(.text.aligned)\n\
                   0 0 10 1 program.o:(.text.a*;b)\n\
                   0 0 10 1 program.o:(.rodata.x)\n";
        let script = script(map, 1536);
        let lines: Vec<_> = script.lines().collect();
        assert_eq!((lines[0], lines[2]), ("*(.text.small)", "*(.text.large)"));
        assert!(lines[3].starts_with(". += 2304 - ") && lines[3].contains(". += 192;"));
        assert_eq!(lines.len(), 10);
    }
}
