//! A save of format 1, in both encodings, that arena 0.1.0 wrote in the middle of wave 7:
//!
//! ```sh
//! arena --headless --seed 7 --players 2 --ticks 6580 --save format-1.save   # and format-1.ron
//! ```
//!
//! It has pending timers, parents with children, and two wisps whose scripts have state. Never write
//! the files again.
//!
//! Players' saves must go on loading, so a change to arena's types needs a migration if they stop.
//! The figures pin arena as well as the library: the checksum at the load depends on the saved
//! types, and the later game also on the rules, the assets and the built-in player. A deliberate
//! change to those may renew them. `tests/scripts/release-programs.sh` loads the same files with
//! the old arena on today's library, and its figures never change.

use super::{arena, value};

/// The ticks, score and checksum after `ticks` more steps from each encoding of the save.
fn after(ticks: u32) -> [[String; 3]; 2] {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saves/fixtures");
    ["save", "ron"].map(|extension| {
        let mut game = arena(&format!("--ticks {ticks} --load"));
        let output = game.arg(format!("{fixtures}/format-1.{extension}")).output().unwrap();
        ["ticks", "score", "checksum"].map(|name| value(&output, name))
    })
}

#[test]
fn it_loads_as_it_was_saved() {
    assert_eq!(after(0), [["6580 (110 s of play)", "25770 (best 25770)", "aff7ea9e5fd46682"]; 2]);
}

#[test]
fn it_plays_on_to_a_known_end() {
    let expected = ["7780 (130 s of play)", "56360 (best 56360)", "61a71d2e83c4e36a"];
    assert_eq!(after(1200), [expected; 2]);
}
