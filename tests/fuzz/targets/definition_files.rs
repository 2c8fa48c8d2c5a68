//! No definition file makes a load panic or leaves it half applied, and whatever loads can be
//! spawned, applied and run. An input is a file, which is tried as TOML and as RON. It is loaded as
//! an edit, with entities alive.
#![no_main]

use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::LazyLock;

macro_rules! data {
    ($(#[$($mark:tt)*] $item:item)*) => {$(
        #[$($mark)*]
        #[derive(Clone, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[attribute] struct Position(f32, f32);
    #[attribute(guarded)] struct Health { current: i32, max: i32 }
    #[attribute] struct Loot { common: Vec<Definition>, rare: Option<Definition> }
    #[attribute] enum Element { Plain, Fire { heat: u8, reach: f64 }, Ice(u128), Mix(char, bool) }
    #[attribute] struct Stock(BTreeMap<i16, Option<Tree>>);
    #[doc = "Unmarked."] #[serde(untagged)] enum Tree { Leaf(String), List(Vec<Tree>), Map(BTreeMap<String, Tree>) }
    #[attribute] #[serde(tag = "kind")] enum Order { Wait, Guard { post: Definition } }
    #[behavior(reads = Option<Health>, writes = Position)] struct Walk { #[serde(default)] speed: f32 }
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.min(self.max);
    }
}

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += self.speed * cx.dt();
    }
}

#[world(attributes = (Position, Health, Loot, Element, Stock, Order), schedule = Walk, definitions)]
#[derive(Clone, Serialize)]
struct Game;

const SEEDS: [(&str, &str); 2] = [
    ("a.toml", include_str!("../seeds/definition_files/all.toml")),
    ("a.ron", include_str!("../seeds/definition_files/all.ron")),
];

static STARTS: LazyLock<[Game; 2]> = LazyLock::new(|| {
    SEEDS.map(|(name, text)| {
        let mut game = Game::new();
        game.set_threads(1);
        game.load_definitions(Source::text(name, text)).expect("the seeds are sound");
        populate(&mut game);
        game
    })
});

fn populate(game: &mut Game) {
    let target = game.spawn(Position(0.0, 0.0));
    for which in game.definitions().into_iter().take(8) {
        let _ = game.spawn_definition(which, Position(1.0, 0.0));
        let _ = game.apply_definition(target, which, ());
    }
    let walkers = game.query::<With<Walk>>().count();
    assert_eq!(game.query::<(With<Walk>, &Position)>().count(), walkers);
    game.tick(0.5).expect("nothing is requested");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for ((name, _), start) in SEEDS.into_iter().zip(&*STARTS) {
        let mut game = start.clone();
        match game.load_definitions(Source::text(name, bytes)) {
            Ok(_) => populate(&mut game),
            Err(error) => {
                assert!(error.to_string().starts_with(name));
                assert_eq!(game.checksum(), start.checksum());
                assert_eq!(game.definitions(), start.definitions());
            }
        }
    }
});
