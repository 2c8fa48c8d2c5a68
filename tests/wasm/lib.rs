//! The arena simulation as a WebAssembly module that imports nothing.
#![allow(unsafe_code, reason = "an export needs its own name")]

use arena::prelude::*;
use arena::{Arena, bot};
use std::cell::RefCell;

thread_local! {
    static SAVE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds a byte to the save from which [`arena_play`] starts.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn arena_push(byte: u8) {
    SAVE.with_borrow_mut(|save| save.push(byte));
}

/// The checksum after the built-in player has played `ticks` steps, from the save if there is one.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn arena_play(seed: u64, ticks: u64) -> u64 {
    let (mut arena, save) = (Arena::start(seed, 1), SAVE.take());
    if !save.is_empty() {
        arena.load_bytes(save).expect("the save loads");
    }
    for _ in 0..ticks {
        arena.step([0, 1].map(|seat| bot::play(&arena, seat))).expect("no chain runs away");
    }
    arena.checksum()
}
