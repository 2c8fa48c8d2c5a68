//! Any bytes are either refused, with the world untouched, or import into a world that stays sound.
#![no_main]

mod envelope;
mod village;

use ecs_core::host::*;
use ecs_core::prelude::*;

/// Returns whether it was imported.
fn check(bytes: &[u8]) -> bool {
    let Ok(export) = Export::from_bytes(bytes) else { return false };
    let mut village = village::busy();
    let before = village.checksum();
    let Ok(roots) = village.import(&export) else {
        assert_eq!(village.checksum(), before);
        return false;
    };
    assert!(roots.iter().all(|&root| village.contains(root) && village.parent(root).is_none()));
    village::assert_sound(&mut village);
    true
}

libfuzzer_sys::fuzz_target!(
    init: assert!(check(include_bytes!("../seeds/exports/village.save"))),
    |data: &[u8]| {
        check(data);
        envelope::resealed(data).map(|export| check(&export));
    }
);
