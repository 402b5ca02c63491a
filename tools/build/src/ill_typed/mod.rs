//! Gets round a fault in rustc.
//!
//! The target has one address space for data and one for code, but rustc gives the `None` of an
//! `Option<&T>` and of an `Option<fn()>` one type: that of whichever it meets first in a crate. LLVM's passes
//! carry the wrong null into phis and calls, and LLVM then cannot read the bitcode that it writes.
//! `#[entry]` has data come first, so that the commoner kind is right.

mod bitstream;

use crate::{artifacts::Artifacts, freshness};
use bitstream::Field;
use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

const MODULE_BLOCK: u64 = 8;
const CONSTANTS_BLOCK: u64 = 11;
const FUNCTION_BLOCK: u64 = 12;
const TYPES_BLOCK: u64 = 17;
const BLOCKS: [u64; 4] = [MODULE_BLOCK, CONSTANTS_BLOCK, FUNCTION_BLOCK, TYPES_BLOCK];

const POINTER_TYPE: (u64, u64) = (TYPES_BLOCK, 25);
const FUNCTION: (u64, u64) = (MODULE_BLOCK, 8);
const ALIAS: (u64, u64) = (MODULE_BLOCK, 14);
const CONSTANT_CAST: (u64, u64) = (CONSTANTS_BLOCK, 11);
const CAST: (u64, u64) = (FUNCTION_BLOCK, 3);

/// A field's value, and what it becomes.
const CODE_TO_DATA: (u64, u64) = (1, 0);
const ADDRSPACECAST_TO_BITCAST: (u64, u64) = (12, 11);

/// The module with its code in the address space of data, as on a Z80, so that either null is right.
/// `None` if it is not bitcode.
pub(crate) fn with_one_address_space(bitcode: &[u8]) -> Option<Vec<u8>> {
    let mut mended = bitcode.to_vec();
    bitstream::for_each_record(bitcode, &BLOCKS, |kind, fields| {
        let (index, (old, new)) = match kind {
            POINTER_TYPE => (0, CODE_TO_DATA),
            FUNCTION => (18, CODE_TO_DATA),
            ALIAS => (3, CODE_TO_DATA),
            CONSTANT_CAST => (0, ADDRSPACECAST_TO_BITCAST),
            // An operand is a distance back, and is followed by its type if it lies ahead.
            CAST if fields.first().is_some_and(|it| it.value as i32 > 0) => {
                (2, ADDRSPACECAST_TO_BITCAST)
            }
            CAST => (3, ADDRSPACECAST_TO_BITCAST),
            _ => return,
        };
        if let Some(&Field {
            value,
            start: Some(start),
        }) = fields.get(index)
            && value == old
        {
            // The two differ only in low bits, so nothing moves.
            for bit in (0..3).filter(|bit| (old ^ new) >> bit & 1 == 1) {
                mended[(start + bit) / 8] ^= 1 << ((start + bit) % 8);
            }
        }
    })?;
    Some(mended)
}

/// rustc reads a library's bitcode itself, before it could be mended. These are added to the package's
/// flags in turn, until it can.
pub(crate) const LIBRARY_CURES: [&[&str]; 2] = [
    // Its functions are left to the last crate. Those that stay, as a static points to them, have no phis.
    &[
        "-Zcross-crate-inline-threshold=always",
        "-Cpasses=function(reg2mem)",
    ],
    // Those too are optimised only with the whole program.
    &["-Cno-prepopulate-passes"],
];

/// The package whose bitcode rustc could not read, if that is why a run of cargo failed.
pub(crate) fn unreadable_package<'a>(
    target_dir: &Path,
    start: SystemTime,
    artifacts: &'a Artifacts,
) -> Option<&'a str> {
    // FAT rounds times to two seconds.
    let is_new = |time: SystemTime| time + Duration::from_secs(2) >= start;
    let crates = fs::read_dir(freshness::fingerprints(target_dir)).ok()?;
    let files = crates.flatten().flat_map(|it| fs::read_dir(it.path()));
    // rustc's messages have gone straight to the user, but cargo keeps a copy.
    let mut copies = files.flatten().flatten().filter(|file| {
        file.file_name().as_encoded_bytes().starts_with(b"output-")
            && file
                .metadata()
                .and_then(|it| it.modified())
                .is_ok_and(is_new)
    });
    copies.find_map(|file| {
        let messages = fs::read_to_string(file.path()).ok()?;
        let (_, module) = messages.split_once(r#"failed to load bitcode of module \""#)?;
        artifacts.package_of(module.split_once('.')?.0)
    })
}
