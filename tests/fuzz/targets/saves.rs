//! Any bytes are either refused, with the running world untouched, or load as a world that runs and
//! that comes through another save unchanged.
#![no_main]

#[path = "../../integration/saves/colony.rs"]
#[allow(dead_code)]
mod colony;
mod envelope;

use colony::Colony;
use ecs_core::prelude::*;
use envelope::resealed;

fn check(save: &[u8]) {
    let mut world = Colony::new();
    let before = world.checksum();
    if world.load_bytes(save).is_err() {
        return assert_eq!(world.checksum(), before);
    }
    let mut again = Colony::new();
    again.load_bytes(world.to_bytes().unwrap()).unwrap();
    let mut copy = world.clone();
    for world in [&mut world, &mut again, &mut copy] {
        (0..3).for_each(|_| drop(world.tick(1.0)));
    }
    assert_eq!((world.difference(&again), world.difference(&copy)), (None, None));
}

libfuzzer_sys::fuzz_target!(
    init: {
        // The colony's guard panics on a negative `max`. A load turns that into an error, but the
        // fuzzer's hook would abort first. A panic that escapes is still reported.
        let abort = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !panic.payload_as_str().is_some_and(|message| message.contains("min > max")) {
                abort(panic);
            }
        }));
    },
    |data: &[u8]| {
        check(data);
        resealed(data).inspect(|save| check(save));
    }
);
