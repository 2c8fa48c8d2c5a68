use ecs_core::{host::*, lifecycle::*, prelude::*};
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Debug, Serialize, Deserialize)]
struct Health(u32);

#[attribute]
#[derive(Serialize, Deserialize)]
struct Wields {
    weapon: Entity,
}

#[event]
#[derive(Debug, Serialize, Deserialize)]
struct Heal(u32);

#[world(attributes = (Health, Wields), events = Heal)]
#[derive(Serialize, Deserialize)]
struct Level;

#[test]
fn a_hero_is_shown_and_goes_to_another_level() -> Result<(), Box<dyn std::error::Error>> {
    let (mut cellar, mut tower) = (Level::new(), Level::new());
    tower.spawn(Health(1));
    // ANCHOR: inspect
    let hero = cellar.spawn(Health(30));
    let sword = cellar.spawn_child(hero, ())?;
    cellar.insert(hero, Wields { weapon: sword })?;
    cellar.send_after(2.5, hero, Heal(5));
    cellar.flush()?;
    println!("{}", cellar.inspect(hero).unwrap());
    // ANCHOR_END: inspect
    crate::output::assert_printed("inspection");

    // ANCHOR: export
    let party = cellar.export(&[hero])?;
    cellar.despawn(hero);
    let hero = tower.import(&party)?[0];
    let weapon = tower.get::<Wields>(hero).unwrap().weapon;
    assert_eq!(tower.parent(weapon), Some(hero));
    // ANCHOR_END: export
    Ok(())
}
