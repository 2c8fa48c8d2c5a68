use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use game::motion::Level;
use game::waves::{NextWave, Progress};
use game::world::Game;

const HERO: &str = r#"
[hero]
Position = { x = 0, y = 0 }
Velocity = { x = 0, y = 0 }
Health = { current = 100, max = 100 }
Inventory = { items = [], gold = 0 }
Name = { given = "Ada" }
Faction = "Heroes"
SecondWind = { charges = 2 }
Movement = {}
Mortal = {}
Collect = {}
Drift = {}
"#;

const DRIFT: &str = r#"
behavior(#{ writes: "Velocity" });
fn update(dt) { this.velocity.x += dt; }
"#;

fn with_content() -> Result<Game, Box<dyn std::error::Error>> {
    let mut game = Game::new();
    game.load_definitions(Source::text("Drift.rhai", DRIFT))?;
    game.load_definitions(Source::text("hero.toml", HERO))?;
    Ok(game)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = with_content()?;
    let hero = game.spawn_definition("hero", ())?;
    game.resource_mut::<Progress>().hero = Some(hero);
    game.resource_mut::<Level>().doors = vec![(-5.0, 0.0), (5.0, 2.0)];
    game.post(NextWave { strength: 1 });
    for _ in 0..100 {
        game.tick(0.05)?;
    }
    assert!(game.take_script_errors().is_empty());

    game.save("game.save")?;
    let mut loaded = with_content()?;
    loaded.load("game.save")?;
    assert_eq!(loaded.checksum(), game.checksum());
    assert_eq!(game.clone().checksum(), game.checksum());
    println!("{:?}", game.checksum());
    Ok(())
}
