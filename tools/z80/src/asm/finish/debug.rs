//! Turns `.loc` and `.remark` into offsets, and checks the places that they name.

use super::Finisher;
use crate::error::{Error, Result};
use crate::object::{DebugInfo, Remark, Span};

const MAX_INLINING: usize = 256;

impl Finisher<'_> {
    pub(super) fn debug_info(&self) -> Result<DebugInfo> {
        let notes = &self.program.debug;
        let mut info = DebugInfo {
            files: notes.files.clone(),
            ..DebugInfo::default()
        };

        let mut marks: Vec<_> = notes.marks.iter().collect();
        marks.sort_by_key(|(at, ..)| at.section);
        for (index, &&(at, place, site)) in marks.iter().enumerate() {
            let Some(place) = place else { continue };
            self.keep_place(place, &mut info)
                .map_err(|error| self.source.locate(error, site))?;
            let (section, start) = (at.section, self.offset(at));
            let end = match marks.get(index + 1) {
                Some((next, ..)) if next.section == section => self.offset(*next),
                _ => self.object.sections[section].bytes.len(),
            };
            if start < end {
                info.spans.push(Span {
                    section,
                    offsets: start..end,
                    place,
                });
            }
        }

        info.remarks
            .extend(notes.remarks.iter().map(|(at, text)| Remark {
                section: at.section,
                offset: self.offset(*at),
                text: text.clone(),
            }));
        Ok(info)
    }

    /// Copies a place to `info`, with those that it is inlined at.
    fn keep_place(&self, mut id: usize, info: &mut DebugInfo) -> Result<()> {
        let notes = &self.program.debug;
        let missing = |what: &str, id| {
            Error::new(
                format!("{what} {id} is not defined"),
                format!("add its `.{what}` line"),
            )
        };
        if info.places.contains_key(&id) {
            return Ok(());
        }
        for _ in 0..MAX_INLINING {
            let (place, site) = notes.places.get(&id).ok_or_else(|| missing("place", id))?;
            if !notes.files.contains_key(&place.file) {
                return Err(self.source.locate(missing("file", place.file), *site));
            }
            info.places.entry(id).or_insert_with(|| place.clone());
            match place.inlined_at {
                Some(caller) => id = caller,
                None => return Ok(()),
            }
        }
        let cause = format!("this place is inlined over {MAX_INLINING} deep");
        Err(Error::new(
            cause,
            "look for a place that is inlined at itself",
        ))
    }
}
