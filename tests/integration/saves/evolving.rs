//! Saves outlive the code that wrote them.

use ecs_core::prelude::*;
use ecs_core::{Migrate, Migration, SaveErrorKind};
use serde::{Deserialize, Serialize};

macro_rules! saved {
    ($(#[$mark:meta] $item:item)*) => {$(
        #[$mark]
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

mod first {
    use super::*;

    saved! {
        #[attribute] pub struct Hp(pub u8);
        #[attribute] pub struct Mana(pub u8);
        #[attribute] pub struct Speed { pub walk: f32, pub crawl: f32 }
        #[attribute] pub enum Side { Red, Blue }
        #[resource] #[derive(Default)] pub struct Score(pub u32);
        #[event] pub struct Hit(pub u8);
        #[event] pub struct Cast(pub u8);
        #[behavior(writes = Hp, on = Hit)] pub struct Mortal;
    }

    impl On<Hit> for Mortal {
        fn on(&mut self, hit: &Hit, me: Me<Self>, _: &mut Cx<Self>) {
            me.hp.0 -= hit.0;
        }
    }

    #[world(attributes = (Hp, Mana, Speed, Side), resources = Score, events = (Hit, Cast), schedule = Mortal)]
    #[derive(Serialize, Deserialize)]
    pub struct Game;

    /// Its saves in both formats, its hero and its checksum.
    pub fn saves() -> ([Vec<u8>; 2], Entity, u64) {
        let mut game = Game::new();
        game.resource_mut::<Score>().0 = 70;
        let hero =
            game.spawn((Hp(9), Mana(4), Speed { walk: 2.0, crawl: 0.5 }, Side::Blue, Mortal));
        game.send_after(1.0, hero, Cast(1));
        game.send_after(1.0, hero, Hit(2));
        game.flush().unwrap();
        game.send(hero, Cast(2));
        game.send(hero, Hit(1));
        ([game.to_bytes().unwrap(), game.to_text().unwrap().into()], hero, game.checksum())
    }
}

#[test]
fn types_are_added_reordered_and_moved() {
    use first::{Cast, Hit, Hp, Mortal, Score, Side, Speed};
    saved! {
        #[attribute] struct Armor;
        #[attribute(name = "Mana")] struct Magic(u8);
    }
    #[world(
        attributes = (Side, Armor, Speed, Magic, Hp),
        resources = Score,
        events = (Cast, Hit),
        schedule = Mortal,
    )]
    #[derive(Serialize, Deserialize)]
    struct Renamed;

    let (saves, hero, checksum) = first::saves();
    for save in saves {
        let mut game = Renamed::new();
        game.load_bytes(save).unwrap();
        assert_eq!(game.checksum(), checksum);
        game.tick(1.0).unwrap();
        assert_eq!((game.get(hero), game.get(hero)), (Some(&Hp(6)), Some(&Magic(4))));
        assert_eq!(game.get::<Armor>(hero), None);
    }
}

mod second {
    use super::*;

    saved! {
        #[attribute] pub struct Health { pub current: f32 }
        #[attribute] pub struct Speed {
            #[serde(default = "sprint")] pub run: f32,
            pub walk: f64,
        }
        #[attribute] pub enum Side { Green, Blue, Red }
        #[attribute] pub struct Stamina(pub u8);
        #[resource] #[derive(Default)] pub struct Score(pub u64, #[serde(default)] pub u8);
        #[resource] #[derive(Default)] pub struct Weather(pub u8);
        #[resource] pub struct Rules(pub u8);
        #[event] pub struct Damage(pub u8);
        #[behavior(reads = Stamina, writes = Health, on = Damage)]
        pub struct Mortal { #[serde(default)] pub hits: u8 }
    }

    fn sprint() -> f32 {
        5.0
    }

    impl On<Damage> for Mortal {
        fn on(&mut self, damage: &Damage, me: Me<Self>, _: &mut Cx<Self>) {
            self.hits += 1;
            me.health.current -= f32::from(damage.0);
        }
    }

    #[world(
        attributes = (Health, Speed, Side, Stamina),
        resources = (Score, Weather, Rules),
        events = Damage,
        schedule = Mortal,
    )]
    #[derive(Serialize, Deserialize)]
    pub struct Game;

    thread_local! {
        /// The step of the migration that a test does without.
        pub static WITHOUT: std::cell::Cell<&'static str> = const { std::cell::Cell::new("") };
    }

    impl Migrate for Game {
        const VERSION: u32 = 2;

        fn migrate(save: &mut Migration<Self>) {
            let old = save.version() < 2;
            let step = |name| old && WITHOUT.get() != name;
            if step("values") {
                save.convert("Hp", |hp: first::Hp| Health { current: f32::from(hp.0) * 10.0 });
                save.convert("Score", |score: first::Score| Score(score.0.into(), 1));
                save.rename::<Damage>("Hit");
            }
            ["Mana", "Cast"].into_iter().filter(|name| step(name)).for_each(|name| save.drop(name));
            if step("Stamina") {
                save.supply(|| Stamina(3));
            }
            if step("Rules") {
                save.supply(|| Rules(8));
            }
            if old {
                save.then(|game| {
                    game.resource_mut::<Score>().0 += game.len() as u64;
                    if WITHOUT.get() == "luck" { Err("no luck".into()) } else { Ok(()) }
                });
            }
        }
    }
}

#[test]
fn a_migration_renames_converts_drops_and_supplies() {
    use second::*;
    let (saves, hero, _) = first::saves();
    for save in saves {
        let mut game = Game::with((Rules(0), Weather(9)));
        game.load_bytes(save).unwrap();
        // A save of the new version is not migrated again.
        game.load_bytes(game.to_bytes().unwrap()).unwrap();
        game.tick(1.0).unwrap();
        assert_eq!(game.get(hero), Some(&Health { current: 87.0 }));
        assert_eq!(game.get(hero), Some(&Speed { run: 5.0, walk: 2.0 }));
        assert_eq!(game.get(hero), Some(&Mortal { hits: 2 }));
        assert_eq!((game.get(hero), game.get(hero)), (Some(&Side::Blue), Some(&Stamina(3))));
        assert_eq!(
            (game.resource(), game.resource(), game.resource()),
            (&Score(71, 1), &Weather(0), &Rules(8))
        );
    }
}

#[test]
fn what_a_migration_leaves_open_is_an_error() {
    use SaveErrorKind::*;
    let cases = [
        ("Mana", UnknownType, "the save holds `Mana`, which the world `Game` does not list"),
        ("Cast", UnknownType, "the save holds `Cast`"),
        ("Stamina", Invalid, "`Mortal` requires `Stamina`, which entity 0v1 lacks in the save"),
        ("Rules", Invalid, "the save lacks `Rules`, which has no default"),
        ("luck", Migration, "the save's migration failed: no luck"),
    ];
    for save in first::saves().0 {
        for (without, kind, words) in cases {
            second::WITHOUT.set(without);
            let mut game = second::Game::with(second::Rules(1));
            let before = game.checksum();
            let error = game.load_bytes(&save).unwrap_err();
            assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
            assert_eq!(game.checksum(), before);
        }
    }
}

#[test]
fn an_older_game_refuses_a_newer_save() {
    let save = second::Game::with(second::Rules(1)).to_bytes().unwrap();
    let error = first::Game::new().load_bytes(save).unwrap_err();
    assert_eq!(error.kind(), SaveErrorKind::Newer);
    assert!(error.to_string().contains("from version 2 of the game, and this is version 0"));
}

#[test]
fn transient_types_are_left_out_and_their_resources_stay() {
    use first::{Hit, Hp, Mortal, Score, Side, Speed};
    #[attribute]
    struct Mana;
    #[event]
    struct Cast;
    #[resource]
    #[derive(Default)]
    struct Atlas(u8);
    #[world(
        attributes = (Hp, Mana, Speed, Side),
        resources = (Score, Atlas),
        events = (Hit, Cast),
        schedule = Mortal,
        transient = (Mana, Cast, Atlas),
    )]
    #[derive(Serialize, Deserialize)]
    struct Game;

    let ([save, _], hero, _) = first::saves();
    let mut game = Game::with(Atlas(5));
    game.load_bytes(save).unwrap();
    assert!(game.resource::<Atlas>().0 == 5 && game.get::<Mana>(hero).is_none());

    let (checksum, save) = (game.checksum(), game.to_bytes().unwrap());
    game.insert(hero, Mana).unwrap();
    game.send(hero, Cast);
    game.resource_mut::<Atlas>().0 = 6;
    assert!(game.checksum() == checksum && game.to_bytes().unwrap() == save);
}

#[test]
fn what_cannot_be_saved_is_named() {
    mod other {
        #[ecs_core::attribute]
        #[derive(serde::Serialize)]
        pub struct Pool<T>(pub T);
    }
    saved! {
        #[attribute] struct Pool<T>(T);
        #[attribute] enum Socket { #[serde(skip)] Open }
    }
    #[world(attributes = (Pool<u8>, other::Pool<u8>))]
    #[derive(Serialize)]
    struct Clash;
    #[world(attributes = Socket)]
    #[derive(Serialize)]
    struct Wired;

    let mut wired = Wired::new();
    wired.spawn(Socket::Open);
    for (error, words) in [
        (Clash::new().to_bytes().unwrap_err(), "two types are both known as `Pool<u8>`"),
        (wired.to_bytes().unwrap_err(), "`Socket` cannot be saved: "),
        (wired.to_text().unwrap_err(), "`Socket` cannot be saved: "),
    ] {
        assert!(
            error.kind() == SaveErrorKind::Unsaveable && error.to_string().contains(words),
            "{error}"
        );
    }
}
