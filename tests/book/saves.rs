use ecs_core::prelude::*;

// ANCHOR: world
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Health {
    current: f32,
    #[serde(default)]
    shield: f32,
}

/// Belongs to the renderer, and means nothing in another process.
#[attribute]
struct Texture(u32);

#[world(attributes = (Health, Texture), transient = Texture)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;
// ANCHOR_END: world

#[test]
fn a_loaded_world_has_the_same_handles() -> Result<(), ecs_core::SaveError> {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("book.save");
    // ANCHOR: save
    let mut game = Game::new();
    let hero = game.spawn((Health { current: 80.0, shield: 5.0 }, Texture(3)));
    game.save(&path)?;

    let mut later = Game::new();
    later.load(&path)?;
    assert_eq!(later.get::<Health>(hero).map(|health| health.current), Some(80.0));
    assert_eq!(later.checksum(), game.checksum());
    // ANCHOR_END: save
    assert!(later.get::<Texture>(hero).is_none());
    Ok(())
}

#[test]
fn a_snapshot_undoes_what_came_after() {
    // ANCHOR: snapshot
    let mut game = Game::new();
    let hero = game.spawn((Health { current: 80.0, shield: 5.0 }, Texture(3)));
    let snapshot = game.clone();

    game.modify(hero, |health: &mut Health| health.current = 0.0);
    if let Some(difference) = game.difference(&snapshot) {
        println!("{difference}");
    }

    game.clone_from(&snapshot);
    assert_eq!(game.checksum(), snapshot.checksum());
    assert_eq!(game.get::<Texture>(hero).map(|texture| texture.0), Some(3));
    // ANCHOR_END: snapshot
    crate::output::assert_printed("difference");
}

// ANCHOR: migrate
use ecs_core::{Migrate, Migration};

impl Migrate for Game {
    const VERSION: u32 = 1;

    fn migrate(save: &mut Migration<Self>) {
        if save.version() < 1 {
            #[derive(Deserialize)]
            struct Hearts(u8);

            save.convert("Hearts", |old: Hearts| Health {
                current: f32::from(old.0) * 25.0,
                shield: 0.0,
            });
            save.drop("Mana");
        }
    }
}
// ANCHOR_END: migrate

#[test]
fn hearts_become_health() {
    #[attribute]
    #[derive(Serialize)]
    struct Hearts(u8);

    #[attribute]
    #[derive(Serialize)]
    struct Mana(u8);

    #[world(attributes = (Hearts, Mana))]
    #[derive(Serialize)]
    struct Old;

    let (mut old, mut game) = (Old::new(), Game::new());
    let hero = old.spawn((Hearts(3), Mana(1)));
    game.load_bytes(old.to_text().unwrap()).unwrap();
    assert_eq!(game.get::<Health>(hero).map(|health| health.current), Some(75.0));
}
