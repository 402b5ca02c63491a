//! Closes the gap between the code and page-aligned constants, by putting a few functions after them.

use crate::map::{self, Placed};

/// What `code.x` says when all the code comes first.
pub(crate) const ALL_CODE: &str = "*(SORT_BY_ALIGNMENT(.text*))";
/// A smaller gain is not worth a second link.
const LEAST_GAIN: usize = 8;

/// The code that should come before the constants, if the `map` of a link with [`ALL_CODE`] can be
/// improved on. What the `panel` script has placed stays where it is.
pub(crate) fn code_script(map: &str, panel: &str) -> Option<String> {
    let code: Vec<Placed> = map::sections(map).filter(Placed::is_code).collect();
    let constants = map::sections(map).find(|it| it.name.starts_with(".rodata"))?;
    let end = code.last().map(|last| last.address + last.size)?;
    let gap = constants.address.checked_sub(end)?;
    if gap >= constants.alignment || !code.iter().all(Placed::has_plain_name) {
        return None;
    }
    let pattern = |section: &Placed| format!("*({})\n", section.name);
    let can_move = |section: &&Placed| {
        section.alignment == 1
            && !matches!(section.name, ".text.start" | ".text.below_banks")
            && !panel.contains(&pattern(section))
    };
    // For each gap, the first set of sections that leaves it.
    let mut ways: Vec<Option<Vec<&str>>> = vec![None; constants.alignment];
    ways[gap] = Some(Vec::new());
    for section in code.iter().rev().take_while(can_move) {
        for (left, moved) in ways.clone().into_iter().enumerate() {
            let way = &mut ways[(left + section.size) % constants.alignment];
            if let (None, Some(moved)) = (&way, moved) {
                *way = Some([moved, vec![section.name]].concat());
            }
        }
        if ways[0].is_some() {
            break;
        }
    }
    let moved = ways
        .into_iter()
        .take((gap + 1).saturating_sub(LEAST_GAIN))
        .flatten()
        .next()?;
    Some(
        code.iter()
            .filter(|it| !moved.contains(&it.name))
            .map(pattern)
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::code_script;

    const MAP: &str = "40 40 30 1 program.o:(.text.start)\n\
                       70 70 90 1 program.o:(.text.a)\n\
                       100 100 50 1 program.o:(.text.b)\n\
                       150 150 1c 1 program.o:(.text.c)\n\
                       200 200 10 256 program.o:(.rodata.table)\n";

    #[test]
    fn the_code_that_stays_ends_nearest_to_a_page() {
        assert_eq!(
            code_script(MAP, "").unwrap(),
            "*(.text.start)\n*(.text.a)\n"
        );
    }

    #[test]
    fn nothing_moves_for_no_gain_or_from_among_a_panel_or_under_an_odd_name() {
        assert_eq!(
            code_script(&MAP.replace("200 200 10 256", "170 170 10 8"), ""),
            None
        );
        assert_eq!(code_script(MAP, "*(.text.b)\n"), None);
        assert_eq!(code_script(&MAP.replace(".text.c", ".text.c*"), ""), None);
    }
}
