//! Converts pictures to Amstrad CPC data.
