use super::*;
use ecs_core::{Migrate, Migration, SaveErrorKind};
use std::collections::BTreeMap;

/// A hauler with a sack, who hates a wolf and lives in a hut. Returns those four.
fn household(game: &mut Game) -> [Entity; 4] {
    let (wolf, hut) = (game.spawn(()), game.spawn(()));
    let hauler = game.spawn_child(hut, (hauling(), Home(hut), Ear("hauler".into()))).unwrap();
    let sack = game.spawn_child(hauler, (Cargo(9), Home(hauler))).unwrap();
    game.link(hauler, wolf, Threat(1.0)).unwrap();
    game.link(hauler, sack, Threat(2.0)).unwrap();
    game.link(hauler, hut, WorksOn).unwrap();
    game.link(wolf, hauler, Targets).unwrap();
    [hauler, sack, wolf, hut]
}

fn threats(game: &Game, of: Entity) -> Vec<(Entity, f32)> {
    game.targets::<Threat>(of).map(|(target, threat)| (target, threat.0)).collect()
}

#[test]
fn an_import_brings_all_that_is_inside_and_nothing_else() {
    let (mut game, mut other) = (Game::new(), Game::new());
    let [hauler, sack, ..] = household(&mut game);
    game.tick(70.25).unwrap();
    let (before, export) = (game.checksum(), game.export(&[sack, hauler, hauler]).unwrap());
    assert_eq!(game.checksum(), before);

    household(&mut other);
    other.set_enabled(other.entities().next().unwrap(), false).unwrap();
    other.despawn(other.query::<(Entity, With<Walk>)>().next().unwrap().0);
    other.flush().unwrap();
    logged();
    let [copy] = other.import(&export).unwrap()[..] else { panic!("it has one root") };
    assert_eq!(logged(), ["hauler imported", "hauler added"]);
    let sack = other.children(copy).next().unwrap();
    assert_eq!((other.parent(copy), other.get(sack)), (None, Some(&Home(copy))));
    assert_eq!(other.get(copy), Some(&Home(Entity::DEAD)));
    assert_eq!((threats(&other, copy), other.linked::<WorksOn>(copy)), (vec![(sack, 2.0)], None));

    // Its timer began before this world did, and is still bound to a part of its state.
    other.load_bytes(other.to_bytes().unwrap()).unwrap();
    assert_eq!(tick(&mut other, 0.7), SILENCE);
    assert_eq!(tick(&mut other, 1.1), ["hauler bell 7"; 2]);
    other.insert(copy, Idling(Task::Idle)).unwrap();
    assert_eq!((tick(&mut other, 5.0), other.get::<Walk>(copy)), (vec![], None));
}

#[test]
fn a_duplicate_keeps_what_leads_outside_unless_that_is_refused() {
    let mut game = Game::new();
    let [hauler, _, wolf, hut] = household(&mut game);
    // Its timer has been asked for, and has not started.
    let copy = game.duplicate(hauler).unwrap();
    let sack = game.children(copy).next().unwrap();
    assert!(game.children(hut).eq([hauler, copy]));
    assert_eq!((game.get(copy), game.get(sack)), (Some(&Home(hut)), Some(&Home(copy))));
    assert_eq!(threats(&game, copy), [(wolf, 1.0), (sack, 2.0)]);
    assert_eq!((game.linked::<WorksOn>(copy), game.linked::<Targets>(wolf)), (None, Some(hauler)));
    assert_eq!(tick(&mut game, 2.0), ["hauler bell 7"; 4]);
    assert_eq!(game.dropped(), []);
}

#[test]
fn a_copy_is_off_by_its_own_switch_or_its_new_parent_and_its_timers_wait() {
    let mut game = Game::new();
    let [hauler, sack, _, hut] = household(&mut game);
    game.tick(0.5).unwrap();
    game.set_enabled(hut, false).unwrap();
    game.set_enabled(sack, false).unwrap();
    let (twin, export) = (game.duplicate(hauler).unwrap(), game.export(&[hauler]).unwrap());
    assert_eq!(tick(&mut game, 9.0), SILENCE);
    let free = game.import(&export).unwrap()[0];
    let sack = game.children(free).next().unwrap();
    assert_eq!([twin, free, sack].map(|it| game.is_enabled(it)), [false, true, false]);
    game.set_enabled(hut, true).unwrap();
    assert_eq!((tick(&mut game, 0.4).len(), tick(&mut game, 0.1).len()), (0, 3));
}

#[test]
fn scripts_and_definitions_come_along() {
    let script = r#"
        behavior(#{ state: #{ me: (), timer: () }, posts: ["Say", "Bell"], on: ["Attached", "Imported"] });
        fn on_attached() { this.me = entity(); this.timer = post_after(3, "Bell", 1); }
        fn on_imported() { post("Say", `${this.me == entity()} ${remaining(this.timer)}`); }
    "#;
    let mut game = with_files(&[("Test.rhai", script), ("all.toml", "it = { Test = {} }")]);
    let it = game.spawn_definition("it", ()).unwrap();
    game.tick(1.0).unwrap();
    let copies =
        [game.duplicate(it).unwrap(), game.import(&game.export(&[it]).unwrap()).unwrap()[0]];
    game.flush().unwrap();
    assert_eq!(game.take_script_errors(), []);
    let said: Vec<_> = game.drain::<Say>().map(|(_, say)| say.0[..8].to_owned()).collect();
    assert!(
        said.len() == 2 && said.iter().all(|it| it == "true 2.0" || it == "true 1.9"),
        "{said:?}"
    );
    assert_eq!(
        copies.map(|it| game.inspect(it).unwrap().definition),
        [(); 2].map(|()| Some("it".into()))
    );
}

/// Refuses a dead handle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Entity")]
struct Living(Entity);

impl TryFrom<Entity> for Living {
    type Error = &'static str;

    fn try_from(entity: Entity) -> Result<Self, Self::Error> {
        if entity.to_bits() as u32 == 257 { Err("it is unlucky") } else { Ok(Self(entity)) }
    }
}

data! {
    #[attribute] #[serde(tag = "sort")] enum Book { Debts { by: BTreeMap<Entity, u8>, due: Timer } }
    #[attribute] struct Picky(Living);
    #[attribute] struct Weight(f32);
    #[attribute] struct Glow;
    #[relation(symmetric)] struct Wed;
    #[relation] struct LivesAt;
}

#[resource]
#[derive(Default, Serialize, Deserialize)]
struct Gravity(f32);

/// Another world, of a later version.
#[world(
    attributes = (Glow, Weight, Book, Picky),
    resources = Gravity,
    relations = (Wed, LivesAt),
    events = Bell,
    transient = Glow,
)]
#[derive(Serialize, Deserialize)]
struct Moon;

impl Migrate for Moon {
    const VERSION: u32 = 1;

    fn migrate(save: &mut Migration<Self>) {
        if save.version() < 1 {
            save.take("Cargo", |moon, it, Cargo(mass)| {
                Ok(moon.insert(it, Weight(mass as f32 * moon.resource::<Gravity>().0))?)
            });
            save.take("Home", |moon, it, home| Ok(moon.link(it, home, LivesAt)?));
        }
    }
}

#[test]
fn handles_are_mapped_wherever_serde_finds_them() {
    let mut moon = Moon::new();
    let (outsider, a, b) = (moon.spawn(()), moon.spawn(Glow), moon.spawn(Weight(1.0)));
    let due = moon.send_after(2.0, b, Bell(0));
    moon.insert(a, Book::Debts { by: [(b, 1), (outsider, 2)].into(), due }).unwrap();
    moon.link(a, b, Wed).unwrap();
    let [d, c] = moon.import(&moon.export(&[b, a]).unwrap()).unwrap()[..] else {
        panic!("it has two roots")
    };
    let Book::Debts { by, due: copied } = moon.get(c).unwrap();
    assert_eq!(*by, [(d, 1), (Entity::DEAD, 2)].into());
    assert!(*copied != due && moon.remaining(*copied).is_some());
    assert_eq!((moon.linked::<Wed>(d), moon.get::<Glow>(c)), (Some(c), None));

    let single = moon.duplicate(a).unwrap();
    assert_eq!((moon.linked::<Wed>(single), moon.linked::<Wed>(b)), (None, Some(a)));
}

#[test]
fn an_export_is_migrated_as_a_save_is() {
    let (mut game, mut moon) = (Game::new(), Moon::with(Gravity(0.5)));
    let hut = game.spawn(Cargo(8));
    game.spawn_child(hut, Home(hut)).unwrap();
    let export = game.export(&[hut]).unwrap();
    for export in [
        serde_json::from_str(&serde_json::to_string(&export).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&export).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&export).unwrap()).unwrap(),
        Export::from_bytes(export.to_bytes()).unwrap(),
    ] {
        let hut = moon.import(&export).unwrap()[0];
        assert_eq!(moon.get(hut), Some(&Weight(4.0)));
        assert!(moon.sources::<LivesAt>(hut).map(|it| it.0).eq(moon.children(hut)));
    }
    assert_eq!(moon.len(), 8);
}

#[test]
fn a_failure_is_explained_and_changes_nothing() {
    let (mut game, mut moon) = (Game::new(), Moon::new());
    let (idler, homeless) = (game.spawn(Task::Idle), game.spawn(Home(Entity::DEAD)));
    let (picky, _) = (moon.spawn(()), moon.spawn(Glow));
    moon.insert(picky, Picky(Living(picky))).unwrap();
    let unlucky = moon.spawn(Glow);
    moon.despawn(unlucky);
    let glowing = moon.query::<(Entity, With<Glow>)>().next().unwrap().0;
    moon.insert(glowing, Picky(Living(glowing))).unwrap();
    let (before, save) = (moon.checksum(), Export::from_bytes(moon.to_bytes().unwrap()).unwrap());
    let newer = moon.export(&[picky]).unwrap();
    for (error, kind, text) in [
        (
            moon.import(&game.export(&[idler]).unwrap()).err(),
            SaveErrorKind::UnknownType,
            "holds `Task`",
        ),
        (
            moon.import(&game.export(&[homeless]).unwrap()).err(),
            SaveErrorKind::Migration,
            "is not alive",
        ),
        (moon.import(&save).err(), SaveErrorKind::NotASave, "a save of a whole world"),
        (moon.load_bytes(newer.to_bytes()).err(), SaveErrorKind::NotASave, "`import` it"),
        (
            moon.duplicate(glowing).err(),
            SaveErrorKind::Invalid,
            "`Picky` with its new handles: it is unlucky",
        ),
        (moon.duplicate(unlucky).err(), SaveErrorKind::Dead, "entity 257v1 is not alive"),
        (game.import(&newer).err(), SaveErrorKind::Newer, "version 1 of the game"),
        (Export::from_bytes("hello").err(), SaveErrorKind::NotASave, "not an export"),
    ] {
        let error = error.expect(text);
        assert!(error.kind() == kind && error.to_string().contains(text), "{error:?}");
    }
    assert_eq!(moon.checksum(), before);
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let mut game = Game::new();
    let hauler = household(&mut game)[0];
    let bytes = game.export(&[hauler]).unwrap().to_bytes();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x20;
        for damaged in [&bytes[..at], &flipped] {
            assert_eq!(
                Export::from_bytes(damaged).unwrap_err().kind(),
                SaveErrorKind::Damaged,
                "at {at}"
            );
        }
    }
}

#[test]
fn a_deep_family_and_nothing_at_all_can_be_exported() {
    let mut game = Game::new();
    let mut chain = vec![game.spawn(())];
    (0..20_000).for_each(|at| chain.push(game.spawn_child(chain[at], ()).unwrap()));
    chain.reverse();
    let roots = game.import(&game.export(&chain).unwrap()).unwrap();
    assert_eq!((roots.len(), game.descendants(roots[0]).count()), (1, 20_000));
    assert_eq!(game.import(&game.export(&[]).unwrap()).unwrap(), []);
}
