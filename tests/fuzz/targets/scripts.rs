//! No script makes a load panic or leaves it half applied, and a world goes on with whatever loads. An
//! input is loaded as an edit of a script Behavior, and of a script Attribute, that an entity has.
#![no_main]

mod village;

use ecs_core::definitions::Source;
use ecs_core::prelude::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["Brood.rhai", "Venom.rhai"] {
        let mut village = village::busy();
        let before = village.checksum();
        if village.load_definitions(Source::text(name, bytes)).is_err() {
            assert_eq!(village.checksum(), before);
            continue;
        }
        let viper = village.spawn_definition("viper", ()).ok();
        let mut copy = village.clone();
        [&mut village, &mut copy].into_iter().for_each(|it| village::play(it, &viper.zip(Some(1))));
        assert_eq!(village.difference(&copy), None);
    }
});
