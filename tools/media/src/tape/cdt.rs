//! The `.cdt` file, which is the ZX Spectrum's TZX under another name.

use super::{Block, Data, Leader, Tape};
use crate::{Result, bytes::Reader, error::error};

const SIGNATURE: &[u8] = b"ZXTape!\x1A";
const VERSION: [u8; 2] = [1, 10];
/// A few bytes can describe hours of tone. This is more than both sides of a C90 hold.
const MOST_PULSES: usize = 30_000_000;

const STANDARD_DATA: u8 = 0x10;
const TURBO_DATA: u8 = 0x11;
const TONE: u8 = 0x12;
const PULSES: u8 = 0x13;
const PURE_DATA: u8 = 0x14;
const PAUSE: u8 = 0x20;

pub(crate) fn is_cdt(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE)
}

impl Tape {
    /// Reads a `.cdt` file. Sampled sound, loops and jumps are refused.
    pub fn parse(file: &[u8]) -> Result<Self> {
        if !is_cdt(file) {
            return Err(error!("this is not a tape image"));
        }
        let mut reader = Reader::new("tape image", file);
        reader.take(SIGNATURE.len() + VERSION.len())?;
        let mut blocks = Vec::new();
        while !reader.is_at_end() {
            read_block(&mut reader, &mut blocks)?;
        }
        if blocks.iter().map(pulse_count).sum::<usize>() > MOST_PULSES {
            return Err(error!("the tape image has over {MOST_PULSES} pulses"));
        }
        Ok(Self { blocks })
    }

    /// Writes a `.cdt` file.
    pub fn to_cdt(&self) -> Vec<u8> {
        let mut file = [SIGNATURE, &VERSION].concat();
        let mut start = |id: u8, words: &[u16], rest: &[&[u8]]| {
            file.push(id);
            file.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            file.extend(rest.concat());
        };
        for block in &self.blocks {
            match block {
                Block::Pause(milliseconds) => start(PAUSE, &[*milliseconds], &[]),
                Block::Tone { pulse, count } => start(TONE, &[*pulse, *count], &[]),
                Block::Data(data) => {
                    let (pause, length) =
                        (data.pause.to_le_bytes(), data.bytes.len().to_le_bytes());
                    let rest = [
                        &[data.bits_in_last_byte],
                        &pause[..],
                        &length[..3],
                        &data.bytes,
                    ];
                    match data.leader {
                        Some(Leader { pulse, count, sync }) => {
                            let words = [pulse, sync[0], sync[1], data.zero, data.one, count];
                            start(TURBO_DATA, &words, &rest);
                        }
                        None => start(PURE_DATA, &[data.zero, data.one], &rest),
                    }
                }
            }
        }
        file
    }
}

fn pulse_count(block: &Block) -> usize {
    match block {
        Block::Pause(_) => 2,
        Block::Tone { count, .. } => usize::from(*count),
        Block::Data(data) => {
            data.leader.map_or(0, |l| usize::from(l.count)) + data.bytes.len() * 16
        }
    }
}

fn words<const N: usize>(reader: &mut Reader) -> Result<[u16; N]> {
    let bytes = reader.take(N * 2)?;
    Ok(std::array::from_fn(|i| crate::bytes::word(bytes, i * 2)))
}

fn read_data(reader: &mut Reader, leader: Option<Leader>, [zero, one]: [u16; 2]) -> Result<Block> {
    Ok(Block::Data(Data {
        leader,
        zero,
        one,
        bits_in_last_byte: reader.number(1)? as u8,
        pause: reader.number(2)? as u16,
        bytes: reader.counted(3)?.to_vec(),
    }))
}

fn read_block(reader: &mut Reader, blocks: &mut Vec<Block>) -> Result<()> {
    let offset = reader.position();
    match reader.number(1)? as u8 {
        STANDARD_DATA => blocks.push(Block::Data(Data {
            leader: Some(Leader {
                pulse: 2168,
                count: 3223,
                sync: [667, 735],
            }),
            zero: 855,
            one: 1710,
            bits_in_last_byte: 8,
            pause: reader.number(2)? as u16,
            bytes: reader.counted(2)?.to_vec(),
        })),
        TURBO_DATA => {
            let [pulse, first, second, zero, one, count] = words(reader)?;
            let sync = [first, second];
            blocks.push(read_data(
                reader,
                Some(Leader { pulse, count, sync }),
                [zero, one],
            )?);
        }
        TONE => {
            let [pulse, count] = words(reader)?;
            blocks.push(Block::Tone { pulse, count });
        }
        PULSES => {
            for _ in 0..reader.number(1)? {
                let [pulse] = words(reader)?;
                blocks.push(Block::Tone { pulse, count: 1 });
            }
        }
        PURE_DATA => {
            let lengths = words(reader)?;
            blocks.push(read_data(reader, None, lengths)?);
        }
        PAUSE => blocks.push(Block::Pause(reader.number(2)? as u16)),
        // The rest only describe the tape: groups, text, archive and hardware notes, joins.
        0x21 | 0x30 => _ = reader.counted(1)?,
        0x22 => {}
        0x31 => _ = (reader.take(1)?, reader.counted(1)?),
        0x32 => _ = reader.counted(2)?,
        0x33 => {
            let machines = reader.number(1)?;
            reader.take(machines * 3)?;
        }
        0x35 => _ = (reader.take(16)?, reader.counted(4)?),
        0x5A => _ = reader.take(9)?,
        id => {
            return Err(error!(
                "the tape image has a block of type &{id:02X} at byte {offset}, which is not \
                 supported"
            ));
        }
    }
    Ok(())
}
