//! Any bytes are either refused, or open as a timeline that can be sought, asked and saved again.
#![no_main]

mod envelope;
mod village;

use ecs_core::host::*;
use ecs_core::prelude::*;
use village::{Health, Recording};

/// Returns whether it played to its end.
fn check(bytes: &[u8]) -> bool {
    let open = |bytes| Recording::from_bytes(bytes, village::empty(), village::play);
    let Ok(mut replay) = open(bytes) else { return false };
    let end = replay.steps().min(20);
    let has_played = replay.seek(end).is_ok();
    replay.forget_checksums();
    replay.seek(end).unwrap();
    if let Some(entity) = replay.world().entities().next() {
        _ = (replay.why::<Health>(entity), replay.why_spawned(entity));
    }
    let (sum, saved) = (replay.world().checksum(), replay.to_bytes().unwrap());
    let mut again = open(&saved).unwrap();
    again.seek(end).unwrap();
    assert_eq!(again.world().checksum(), sum);
    has_played
}

/// Mends the saves inside a replay, each of which has its length before it.
fn with_saves_resealed(data: &[u8]) -> Vec<u8> {
    let mut data = data.to_vec();
    for at in 8..data.len() {
        let length = u64::from_le_bytes(*data[at - 8..].first_chunk().unwrap());
        if let Some(save) = data[at..].get_mut(..length as usize)
            && let Some(mended) = envelope::resealed(save)
        {
            save.copy_from_slice(&mended);
        }
    }
    data
}

libfuzzer_sys::fuzz_target!(
    init: assert!(check(include_bytes!("../seeds/replays/village.replay"))),
    |data: &[u8]| {
        check(data);
        envelope::resealed(&with_saves_resealed(data)).map(|replay| check(&replay));
    }
);
