//! A runtime and game engine for the Amstrad CPC.

#![no_std]
