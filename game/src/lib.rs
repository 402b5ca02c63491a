//! A shooter for the Amstrad CPC.
