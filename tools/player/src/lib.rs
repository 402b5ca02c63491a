//! Plays an emulated Amstrad CPC in a window.
