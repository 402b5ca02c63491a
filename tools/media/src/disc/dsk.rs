//! The `.dsk` file, in its standard and extended kinds.

use super::{Disc, FILLER, SIZE_CODE, Sector};
use crate::{
    Result,
    bytes::{Reader, put, put_word, word},
    error::error,
};

const STANDARD: &[u8] = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n";
const EXTENDED: &[u8] = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n";
const TRACK: &[u8] = b"Track-Info\r\n";
/// Other tools vary the rest of each signature.
const SIGNATURE: usize = 8;
const HEADER: usize = 256;
const TRACK_SIZES_AT: usize = 0x34;
const SECTOR_LIST_AT: usize = 0x18;
const GAP: u8 = 0x4E;

pub(crate) fn is_dsk(file: &[u8]) -> bool {
    file.starts_with(&STANDARD[..SIGNATURE]) || file.starts_with(&EXTENDED[..SIGNATURE])
}

impl Disc {
    /// Reads a `.dsk` file of either kind.
    pub fn parse(file: &[u8]) -> Result<Self> {
        if !is_dsk(file) {
            return Err(error!("this is not a disc image"));
        }
        let extended = file.starts_with(&EXTENDED[..SIGNATURE]);
        let mut reader = Reader::new("disc image", file);
        let header = reader.take(HEADER)?;
        let (cylinders, sides) = (header[0x30], header[0x31]);
        let count = usize::from(cylinders) * usize::from(sides);
        if !(1..=2).contains(&sides) || count > HEADER - TRACK_SIZES_AT {
            return Err(error!(
                "the disc image is damaged: it claims {cylinders} tracks on {sides} sides"
            ));
        }
        let track = |index: usize| {
            let size = match extended {
                true => usize::from(header[TRACK_SIZES_AT + index]) * 256,
                false => word(header, 0x32).into(),
            };
            let cylinder = index / usize::from(sides);
            parse_track(reader.take(size)?, extended)
                .ok_or_else(|| error!("the disc image is damaged in track {cylinder}"))
        };
        let tracks = (0..count).map(track).collect::<Result<_>>()?;
        Ok(Self { sides, tracks })
    }

    /// Writes a `.dsk` file: the standard kind, which all tools read, if the tracks are alike.
    pub fn to_bytes(&self) -> Vec<u8> {
        let sectors = self.tracks.first().map_or(0, Vec::len);
        let is_plain = |sector: &Sector| sector.data.len() == 128 << SIZE_CODE;
        let standard = sectors > 0
            && (self.tracks.iter()).all(|t| t.len() == sectors && t.iter().all(is_plain));

        let mut file = vec![0; HEADER];
        put(&mut file, 0, if standard { STANDARD } else { EXTENDED });
        put(&mut file, STANDARD.len(), b"Rustrad");
        let sides = usize::from(self.sides);
        put(
            &mut file,
            0x30,
            &[(self.tracks.len() / sides) as u8, self.sides],
        );
        for (index, sectors) in self.tracks.iter().enumerate() {
            if sectors.is_empty() {
                continue;
            }
            let place = [(index / sides) as u8, (index % sides) as u8];
            let track = write_track(place, sectors, !standard);
            if standard {
                put_word(&mut file, 0x32, track.len() as u16);
            } else {
                file[TRACK_SIZES_AT + index] = (track.len() / 256) as u8;
            }
            file.extend(track);
        }
        file
    }
}

fn parse_track(track: &[u8], extended: bool) -> Option<Vec<Sector>> {
    if track.is_empty() {
        return Some(Vec::new());
    }
    let (header, mut data) = track.split_at_checked(HEADER)?;
    if !header.starts_with(&TRACK[..SIGNATURE]) {
        return None;
    }
    let list = header[SECTOR_LIST_AT..].get(..usize::from(header[0x15]) * 8)?;
    let sector = |entry: &[u8]| {
        let length = match (extended, header[0x14]) {
            (true, _) => word(entry, 6).into(),
            (false, code @ 0..=5) => 128 << code,
            // No more of a larger sector fits on a track.
            (false, _) => 0x1800,
        };
        Some(Sector {
            id: [entry[0], entry[1], entry[2], entry[3]],
            status: [entry[4], entry[5]],
            data: data.split_off(..length)?.to_vec(),
        })
    };
    list.chunks(8).map(sector).collect()
}

fn write_track(place: [u8; 2], sectors: &[Sector], extended: bool) -> Vec<u8> {
    let mut track = vec![0; HEADER];
    put(&mut track, 0, TRACK);
    put(&mut track, 0x10, &place);
    put(
        &mut track,
        0x14,
        &[SIZE_CODE, sectors.len() as u8, GAP, FILLER],
    );
    for (index, sector) in sectors.iter().enumerate() {
        let entry = SECTOR_LIST_AT + index * 8;
        put(&mut track, entry, &sector.id);
        put(&mut track, entry + 4, &sector.status);
        if extended {
            put_word(&mut track, entry + 6, sector.data.len() as u16);
        }
        track.extend(&sector.data);
    }
    track.resize(track.len().next_multiple_of(256), 0);
    track
}
