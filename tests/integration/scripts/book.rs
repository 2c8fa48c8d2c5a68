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

#[test]
fn a_turret_keeps_its_pace_in_an_old_world() {
    #[event]
    #[derive(serde::Deserialize)]
    struct Fire;

    #[scripts(posts = Fire)]
    struct Guns;

    #[world(outputs = Fire, schedule = ..Guns, definitions)]
    struct Fort;

    let mut fort = Fort::new();
    fort.load_definitions(Source::text("Turret.rhai", include_str!("Turret.rhai"))).unwrap();
    fort.load_definitions(Source::text("all.toml", "gun = { Turret = {} }")).unwrap();
    fort.tick(1e8).unwrap();
    fort.spawn_definition("gun", ()).unwrap();
    (0..64).for_each(|_| fort.tick(1.0 / 16.0).unwrap());
    assert_eq!(fort.drain::<Fire>().count(), 16);
}
