//! An emulated Amstrad CPC for tests.
