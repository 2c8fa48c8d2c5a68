//! The code of the book's chapter.

use super::{Damage, Position, Speed};
use ecs_core::definitions::Source;
use ecs_core::prelude::*;

// ANCHOR: declaration
#[scripts(reads = Speed, writes = Position, on = Damage, intercepts = Damage)]
struct Mods;

#[world(attributes = (Position, Speed), events = Damage, schedule = ..Mods, definitions)]
struct Game;
// ANCHOR_END: declaration

#[test]
fn a_troll_that_is_hit_runs_faster() -> Result<(), Box<dyn std::error::Error>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/integration/scripts/book");
    // ANCHOR: host
    let mut game = Game::new();
    game.load_definitions(Source::path(folder))?;
    let troll = game.spawn_definition("troll", ())?;

    game.send(troll, Damage { amount: 40 });
    game.tick(0.5)?;
    for error in game.take_script_errors() {
        eprintln!("{error}");
    }
    assert_eq!(game.get::<Position>(troll).map(|position| position.x), Some(4.0));
    assert_eq!(game.script_field(troll, "Rage", "level"), Some(2.5));
    // ANCHOR_END: host
    Ok(())
}
