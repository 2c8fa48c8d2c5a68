//! The prelude beside a game's own names.

mod own {
    use ecs_core::prelude::*;
    use serde::{Deserialize, Serialize};

    #[attribute]
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Load(pub u32);

    pub struct Save(pub Vec<u8>);
    pub struct Timer(pub f32);
    pub struct Definitions(pub &'static str);
    pub struct Scripting(pub &'static str);
}

use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use own::*;

#[world(attributes = Load, definitions)]
#[derive(serde::Serialize, serde::Deserialize)]
struct World;

#[test]
fn a_games_own_names_neither_clash_nor_hide_methods() {
    let mut world = World::new();
    world.load_definitions(Source::text("a.toml", Definitions("[mule]\nLoad = 3").0)).unwrap();
    let mule = world.spawn_definition("mule", ()).unwrap();
    world.tick(Timer(0.5).0).unwrap();
    assert!(!world.has_script(mule, Scripting("Graze").0));

    let save = Save(world.to_bytes().unwrap());
    world.despawn(mule);
    world.load_bytes(save.0).unwrap();
    assert_eq!(world.get(mule), Some(&Load(3)));
}
