//! The book's table of changes to a type, in both formats.

use ecs_core::prelude::*;
use ecs_core::saves::LoadReporting;
use ecs_core::{Migrate, Migration};
use serde::{Deserialize, Serialize};

macro_rules! saved {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

mod old {
    use super::*;

    saved! {
        pub struct Marker;
        pub enum Mood { #[default] Calm, Cross, Busy { task: u8, tool: String } }
        pub struct Last { pub gone: u8 }
        pub struct Parts {
            pub narrow: (u8, i8, f32, u16),
            pub plain: u8,
            pub text: String,
            pub list: Vec<Mood>,
            pub marker: Marker,
            pub last: Last,
            pub removed: Vec<Mood>,
            pub speed: u8,
            pub mana: u8,
        }
    }

    #[attribute]
    #[derive(Serialize)]
    pub struct Hero(pub Parts);

    #[attribute]
    #[derive(Serialize)]
    pub struct Stats(pub u8, pub u8);

    #[world(attributes = (Hero, Stats))]
    #[derive(Serialize)]
    pub struct Game;
}

saved! {
    struct Marker { #[serde(default)] added: u8 }
    enum Mood {
        #[default] New,
        Busy { task: Option<u64> },
        #[serde(alias = "Cross")] Angry,
        Calm { #[serde(default)] since: u8 },
    }
    struct Last;
    struct Parts {
        list: Option<Vec<Mood>>,
        text: Option<String>,
        plain: Option<u8>,
        narrow: (u64, i128, f64, f32),
        marker: Marker,
        last: Last,
        #[serde(alias = "speed")] pace: u8,
        #[serde(default)] magic: u8,
    }
}

#[attribute]
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Hero(Parts);

#[attribute]
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Might(u8);

#[attribute]
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Wits(u8);

#[world(attributes = (Hero, Might, Wits))]
#[derive(Serialize, Deserialize)]
struct Game;

impl Migrate for Game {
    const VERSION: u32 = 1;

    fn migrate(save: &mut Migration<Self>) {
        save.convert("Stats", |(might, wits): (u8, u8)| (Might(might), Wits(wits)));
    }
}

fn old_saves() -> ([Vec<u8>; 2], Vec<Entity>) {
    use old::*;
    let busy = Mood::Busy { task: 3, tool: "axe".into() };
    let parts = Parts {
        narrow: (200, -5, 0.5, 7),
        plain: 1,
        text: "None".into(),
        list: vec![Mood::Calm, Mood::Cross, busy.clone()],
        removed: vec![busy, Mood::Calm],
        speed: 6,
        mana: 9,
        ..Parts::default()
    };
    let mut game = Game::new();
    let heroes = game.spawn_batch((0..2).map(|at| (Hero(parts.clone()), Stats(at, 10 + at))));
    ([game.to_bytes().unwrap(), game.to_text().unwrap().into()], heroes)
}

#[test]
fn fields_and_variants_change_without_a_migration() {
    let expected = Hero(Parts {
        list: Some(vec![Mood::Calm { since: 0 }, Mood::Angry, Mood::Busy { task: Some(3) }]),
        text: Some("None".into()),
        plain: Some(1),
        narrow: (200, -5, 0.5, 7.0),
        pace: 6,
        ..Parts::default()
    });
    let (saves, heroes) = old_saves();
    for save in saves {
        let mut game = Game::new();
        game.load_bytes(save).unwrap();
        assert_eq!(game.get(heroes[1]), Some(&expected));
    }
}

#[test]
fn a_load_reports_the_fields_that_it_ignored() {
    for save in old_saves().0 {
        let mut game = Game::new();
        let ignored = game.load_bytes_reporting(save).unwrap();
        let listed: Vec<_> = ignored.iter().map(|it| (&*it.name, &*it.field, it.count)).collect();
        let fields = ["last.gone", "list.Busy.tool", "mana", "removed"];
        assert_eq!(listed, fields.map(|field| ("Hero", field, 2)));
        assert_eq!(
            ignored[2].to_string(),
            "`Hero` has no field `mana`, so 2 saved values were not loaded"
        );
        assert_eq!(game.load_bytes_reporting(game.to_text().unwrap()).unwrap(), []);
    }
}

#[test]
fn a_conversion_splits_a_type() {
    let (saves, heroes) = old_saves();
    for save in saves {
        let mut game = Game::new();
        game.load_bytes(save).unwrap();
        assert_eq!((game.get(heroes[1]), game.get(heroes[1])), (Some(&Might(1)), Some(&Wits(11))));
    }
}
