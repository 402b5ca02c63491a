//! The CPC's own ROMs, which the user supplies.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::chips::memory::{BLOCK, Rom};
use crate::{Error, Model, Result, files};

const DISC_ROM_NAMES: [&str; 2] = ["cpcados.rom", "amsdos.rom"];

/// The operating system, BASIC and AMSDOS. Rustrad's programs need none of them; other people's
/// discs and tapes do.
#[derive(Clone)]
pub struct Firmware {
    pub(crate) system: Rom,
    pub(crate) basic: Rom,
    pub(crate) disc: Option<Rom>,
}

impl Firmware {
    /// Frames from power-on until BASIC takes keys, with room to spare.
    pub const BOOT_FRAMES: u64 = 100;

    /// Takes 32 KB of operating system then BASIC, and 16 KB of AMSDOS if discs are wanted.
    pub fn new(system: &[u8], disc: Option<&[u8]>) -> Result<Self> {
        let [system, basic] = roms(system, &"the system ROM")?;
        let disc = disc
            .map(|disc| roms(disc, &"the disc ROM"))
            .transpose()?
            .map(|[disc]| disc);
        Ok(Self {
            system,
            basic,
            disc,
        })
    }

    /// Reads `cpc464.rom`, `cpc664.rom` or `cpc6128.rom` from `directory`, and `cpcados.rom` or
    /// `amsdos.rom`. Only a 464 can do without the second.
    pub fn load(directory: impl AsRef<Path>, model: Model) -> Result<Self> {
        fn read<const COUNT: usize>(path: &Path) -> Result<[Rom; COUNT]> {
            roms(&files::read(path, 4 * BLOCK as u64)?, &path.display())
        }
        let directory = directory.as_ref();
        let [system, basic] = read(&directory.join(format!("cpc{model}.rom")))?;
        let disc = match DISC_ROM_NAMES
            .iter()
            .map(|name| directory.join(name))
            .find(|path| path.exists())
        {
            Some(path) => read(&path).map(|[disc]| Some(disc))?,
            None if model == Model::Cpc464 => None,
            None => {
                let (directory, names) = (directory.display(), DISC_ROM_NAMES.join(" or "));
                return Err(Error::Invalid(format!(
                    "{directory}: a CPC {model} needs the disc ROM too, as {names}"
                )));
            }
        };
        Ok(Self {
            system,
            basic,
            disc,
        })
    }
}

fn roms<const COUNT: usize>(bytes: &[u8], name: &dyn fmt::Display) -> Result<[Rom; COUNT]> {
    match bytes.as_chunks() {
        (blocks, []) if blocks.len() == COUNT => Ok(std::array::from_fn(|n| Arc::new(blocks[n]))),
        _ => Err(Error::Invalid(format!(
            "{name}: it should be {} bytes with no header, and is {}",
            COUNT * BLOCK,
            bytes.len()
        ))),
    }
}

impl fmt::Debug for Firmware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Firmware").finish_non_exhaustive()
    }
}
