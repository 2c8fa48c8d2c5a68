//! Spawning and applying, from the host and from logic.

use super::*;
use crate::support::logged;
use ecs_core::definitions::SpawnError;
use ecs_core::{DropReason, Trial};

const FAMILY: &str = r#"
    [tank]
    Speed = 1
    Herald.title = "tank"
    children.turret = { Herald.title = "turret", children.barrel.Armor = 1 }
    children.flag = { Armor = 2 }
"#;

#[test]
fn both_formats_give_the_same_entities() {
    for text in [TOML, RON] {
        let mut game = game(text);
        let names: Vec<_> = game.definitions().into_iter().map(Definition::name).collect();
        assert_eq!(names, ["coin", "goblin", "haste", "гоблин"]);
        assert_eq!(
            spawned(&mut game, "гоблин"),
            "Position(0.0, 0.0) Speed(2.5) Health { current: 30, max: 30 } \
             Loot { common: [Definition(\"coin\"), Definition(\"coin\")], rare: None } \
             Fire { heat: 9, reach: 1.5 } Pool(4) Size(2.0) Movement \
             Herald { title: \"Chief\\t\\\"Ω\\\"\", heard: 0 } [Plain [Ice(1)] [Ice(1)]]"
        );
        let goblin = game.spawn_definition(Definition::named("goblin"), ()).unwrap();
        game.tick(2.0).unwrap();
        assert_eq!(game.get::<Position>(goblin), Some(&Position(5.0, 0.0)));
        assert_eq!(game.get::<Loot>(goblin).unwrap().rare, game.definition("гоблин"));
    }
}

#[test]
fn guards_and_attached_run_as_they_do_in_code() {
    let mut game = game("[a]\nHerald.title = 'a'\nSpeed = 1\nHealth = { current = 99, max = 10 }");
    let herald = Herald { title: "a".into(), heard: 0 };
    let coded = game.spawn((herald, Speed(4.0), Health { current: 99, max: 10 }));
    let in_code = logged();
    let defined = game.spawn_definition("a", Speed(4.0)).unwrap();
    assert_eq!(logged(), in_code);
    assert_eq!(in_code, ["a attached: speed Some(4.0), parent false, children 0"]);
    game.flush().unwrap();
    assert_eq!(show(&game, defined), show(&game, coded));
    assert_eq!(game.get::<Health>(defined).unwrap().current, 10);
}

#[test]
fn overrides_replace_or_add_and_are_not_writes() {
    let mut game = game("[a]\nHerald.title = 'file'\nHealth = { current = 1, max = 10 }");
    let herald = Herald { title: "code".into(), heard: 0 };
    let entity =
        game.spawn_definition("a", (Health { current: 9, max: 5 }, herald, Texture)).unwrap();
    game.flush().unwrap();
    assert_eq!(logged(), ["code attached: speed None, parent false, children 0"]);
    assert_eq!(
        show(&game, entity),
        r#"Health { current: 5, max: 5 } Herald { title: "code", heard: 0 }"#
    );
    assert!(game.get::<Texture>(entity).is_some());
}

#[test]
fn a_refused_call_says_why_and_changes_nothing() {
    let mut game = game(TOML);
    let (bare, dead) = (game.spawn(Armor(1)), game.spawn(Armor(1)));
    game.despawn(dead);
    let before = game.checksum();
    let errors = [
        game.spawn_definition("gobiln", ()).unwrap_err(),
        game.spawn_definition("monster", ()).unwrap_err(),
        game.spawn_definition("haste", ()).unwrap_err(),
        game.spawn_definition("coin", (Movement, Speed(1.0))).unwrap_err(),
        game.apply_definition(bare, "haste", Armor(5)).unwrap_err(),
        game.apply_definition(dead, "coin", ()).unwrap_err(),
    ];
    assert_eq!(game.checksum(), before);
    assert_eq!(
        errors.map(|error| error.to_string()),
        [
            "no definition is named `gobiln`; did you mean `goblin`?",
            "`monster` is abstract; use a definition that extends it",
            "`haste` requires `Position`, which the entity would lack; pass one as an override",
            "`Movement` requires `Position`, which the entity would lack; pass one as an override",
            "`haste` requires `Position`, which the entity would lack; pass one as an override",
            "entity 1v1 is not alive",
        ]
    );
    assert!(matches!(Game::new().spawn_definition("a", ()), Err(SpawnError::Unknown { .. })));
}

#[test]
fn what_is_required_comes_from_an_override_or_the_target() {
    let mut game = game(TOML);
    let spawned = game.spawn_definition("haste", Position(1.0, 1.0)).unwrap();
    let target = game.spawn((Position(1.0, 1.0), Speed(0.0)));
    game.apply_definition(target, "haste", ()).unwrap();
    for entity in [spawned, target] {
        assert_eq!(show(&game, entity), "Position(1.0, 1.0) Speed(10.0) Movement");
    }
    assert_eq!(game.definition_of(spawned), Some(Definition::named("haste")));
    assert_eq!(game.definition_of(target), None);
}

#[test]
fn applying_over_parts_is_a_write_and_a_replacement() {
    let mut game = game("a.Herald.title = 'new'\nb.Health = { current = 1, max = 1 }");
    let entity =
        game.spawn((Herald { title: "old".into(), heard: 0 }, Health { current: 5, max: 5 }));
    logged();
    game.apply_definition(entity, "a", ()).unwrap();
    assert_eq!(
        logged(),
        ["old detached: Replaced", "new attached: speed None, parent false, children 0"]
    );
    game.apply_definition(entity, "b", ()).unwrap();
    game.flush().unwrap();
    assert_eq!(game.get::<Herald>(entity).unwrap().heard, 1);
}

#[test]
fn a_family_is_linked_before_anyone_hears_attached() {
    for by_request in [false, true] {
        let mut game = game(FAMILY);
        let summoner = game.spawn(Summon);
        if by_request {
            game.send(summoner, Call(Definition::named("tank"), None));
            game.flush().unwrap();
        } else {
            game.spawn_definition("tank", (Position(7.0, 8.0), Armor(99))).unwrap();
        }
        assert_eq!(
            logged(),
            [
                "turret attached: speed None, parent true, children 1",
                "tank attached: speed Some(1.0), parent false, children 2"
            ]
        );
        let (tank, _) = game.query::<(Entity, &Speed)>().next().unwrap();
        assert_eq!(
            show(&game, tank),
            "Position(7.0, 8.0) Speed(1.0) Armor(99) Herald { title: \"tank\", heard: 0 } \
             [Herald { title: \"turret\", heard: 0 } [Armor(1)]] [Armor(2)]"
        );
        let turret = game.children(tank).next().unwrap();
        assert_eq!(game.definition_of(turret).map(Definition::name), Some("tank/turret"));
        game.despawn(tank);
        assert_eq!(game.len(), 1);
        logged();
    }
}

#[test]
fn a_refused_request_is_dropped_whole_and_counted() {
    let mut game = game(&format!(
        "{FAMILY}[rider]\nextends = 'tank'\nrequires = 'Position'\nMovement = {{}}\n[big]\nrequires = 'Speed'"
    ));
    let (summoner, dead) = (game.spawn(Summon), game.spawn(Armor(0)));
    game.despawn(dead);
    for (name, target) in [
        ("tank", Some(dead)),
        ("rider", Some(summoner)),
        ("none", None),
        ("none", Some(summoner)),
        ("big", None),
    ] {
        game.send(summoner, Call(Definition::named(name), target));
    }
    game.flush().unwrap();
    assert_eq!((game.len(), show(&game, summoner)), (1, "Summon".to_owned()));
    let counts: Vec<_> = game.dropped().into_iter().map(|it| (it.reason, it.count)).collect();
    assert!(matches!(
        counts[..],
        [(DropReason::Dead, 1), (DropReason::Requires { .. }, 1), (DropReason::Undefined, 3)]
    ));
    let mut loaded = Game::new();
    loaded.load_bytes(game.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.dropped(), game.dropped());
}

#[test]
fn a_trial_shows_the_parts_of_a_definition() {
    let mut game = game(TOML);
    let summoner = game.spawn(Summon);
    let mut requests =
        game.trial_event::<Summon, _>(Some(summoner), Call(Definition::named("goblin"), None));
    assert_eq!(requests.spawned::<Speed>(), [&Speed(2.5)]);
}

#[test]
fn a_system_spawns_and_applies_a_handle_as_it_would_a_prefab() {
    #[system(spawns = Definition)]
    struct Waves;

    impl Update for Waves {
        fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
            let spawned = cx.spawn(Definition::named("a"));
            cx.apply(spawned, Definition::named("b"));
            assert_eq!(cx.spawn(Definition::named("c")), Entity::DEAD);
        }
    }

    #[world(attributes = (Speed, Armor), schedule = Waves, definitions)]
    struct Small;

    let mut world = Small::new();
    load(&mut world, "a.Speed = 1\nb.Armor = 2").unwrap();
    world.tick(0.0).unwrap();
    assert_eq!(world.query::<(&Speed, &Armor)>().collect::<Vec<_>>(), [(&Speed(1.0), &Armor(2))]);
}

#[test]
fn spawning_allocates_nothing_once_there_is_room() {
    let mut game = game("[a]\nPosition = [0, 0]\nSpeed = 1\nMovement = {}");
    let which = game.definition("a").unwrap();
    game.spawn_definition(which, ()).unwrap();
    let spawn =
        || (0..100).for_each(|_| assert!(game.spawn_definition(which, Position(1.0, 2.0)).is_ok()));
    assert_eq!(crate::allocations::count(spawn), 0);
}

#[test]
fn copies_and_saves_go_on_as_the_original_does() {
    let mut game = game(TOML);
    let summoner = game.spawn((Summon, Position(0.0, 0.0)));
    game.spawn_definition("гоблин", ()).unwrap();
    game.apply_definition(summoner, "haste", ()).unwrap();
    game.send(summoner, Call(Definition::named("гоблин"), None));

    let (mut restored, mut loaded) = (Game::new(), self::game(RON));
    restored.clone_from(&game);
    loaded.load_bytes(game.to_bytes().unwrap()).unwrap();
    let edit = |text: &str| {
        text.replace("2.5", "4")
            .replace("= 10", "= 20")
            .replace("1e1", "20")
            .replace("Ice = 1", "Ice = 2")
            .replace("Ice(1)", "Ice(2)")
    };
    let sums = [(game.clone(), TOML), (restored, TOML), (loaded, RON), (game, TOML)].map(
        |(mut world, text)| {
            world.tick(1.0).unwrap();
            // The summoner, two chiefs and their four coins.
            assert_eq!(load(&mut world, &edit(text)).unwrap().updated, 7);
            world.tick(1.0).unwrap();
            world.checksum()
        },
    );
    assert_eq!(sums, [sums[0]; 4]);
}

#[test]
fn a_kind_with_few_entities_takes_little_room() {
    const KINDS: usize = 1000;
    let file = |kind| format!("[k{kind}]\nPosition = [{kind}, 0]\nLoot = {{ common = [] }}\n");
    let mut game = game(&(0..KINDS).map(file).collect::<String>());
    let before = crate::allocations::held();
    for kind in (0..KINDS).cycle().take(3 * KINDS) {
        let entity = game.spawn_definition(format!("k{kind}").as_str(), ()).unwrap();
        assert_eq!(game.get::<Position>(entity), Some(&Position(kind as f32, 0.0)));
    }
    // With a whole block in each column, it would be 14 KB.
    let each = (crate::allocations::held() - before) / KINDS.cast_signed();
    assert!(each < 3500, "{each}");
}
