use super::*;

fn shown(world: &dyn AnyWorld, entity: Option<Entity>, name: &str) -> String {
    serde_json::to_string(&world.get(entity, name).unwrap().data).unwrap()
}

#[test]
fn values_are_set_through_their_guards() {
    let mut game = game();
    let viper = Some(game.spawn_definition("viper", Armour(0)).unwrap());
    let world = game.as_any_world_mut();
    for (entity, name, given, kept) in [
        (viper, "Health", r#"{"now":9,"max":5}"#, r#"{"now":5,"max":5}"#),
        (viper, "Armour", r#""7""#, "7"),
        (viper, "Venom", r#"{"doses":-3,"label":"1v1"}"#, r#"{"doses":0,"label":"1v1"}"#),
        (viper, "Brood", r#"{"stirred":4.0}"#, r#"{"stirred":4}"#),
        (None, "Deaths", "3", "3"),
    ] {
        world.set(entity, name, &data(given)).unwrap();
        assert_eq!(shown(world, entity, name), kept);
    }
    world.set(viper, "Health", &data(r#"{"now":0,"max":5}"#)).unwrap();
    game.flush().unwrap();
    assert_eq!((game.len(), game.resource::<Deaths>().0), (0, 4));
}

#[test]
fn data_comes_back_exactly_or_is_not_edited() {
    let mut game = game();
    let by_number = [(-1, f32::INFINITY), (2, 0.1)].into();
    let odd = Odd { maybe: Some(Some(1)), large: u64::MAX, friend: Some(Entity::DEAD), by_number };
    let (fine, lossy) = (game.spawn(odd.clone()), game.spawn(Odd { maybe: Some(None), ..odd }));
    let before = game.checksum();
    let world = game.as_any_world_mut();
    let same = world.get(Some(fine), "Odd").unwrap().data.unwrap();
    world.set(Some(fine), "Odd", &same).unwrap();
    let error = world.set(Some(lossy), "Odd", &same).unwrap_err().to_string();
    assert_eq!(error, "`Odd` cannot be edited, since data cannot hold its value exactly");
    assert_eq!(game.checksum(), before);
}

#[test]
fn each_mistake_is_explained_and_changes_nothing() {
    let mut game = game();
    let viper = Some(game.spawn_definition("viper", Sprite).unwrap());
    let before = game.checksum();
    let world = game.as_any_world_mut();
    let age = |json| [("Age".to_owned(), data(json))];
    let errors = [
        world.set(viper, "Health", &data(r#"{"now":1.5,"max":5}"#)),
        world.set(viper, "Health", &data(r#"{"now":1,"mux":5}"#)),
        world.set(viper, "Health", &data("true")),
        world.set(viper, "Age", &data("-1")),
        world.set(viper, "Venom", &data(r#"{"doses":"many"}"#)),
        world.set(viper, "Venom", &data(r#"{"doses":100}"#)),
        world.set(viper, "Armour", &data("1")),
        world.set(viper, "Sprite", &data("null")),
        world.set(viper, "Deaths", &data("1")),
        world.set(None, "Age", &data("1")),
        world.set(Some(Entity::DEAD), "Age", &data("1")),
        world.send(viper, "Hit", &data("{}")),
        world.send(None, "Stir", &data("{}")),
        world.send(viper, "Age", &data("1")),
        world.send(viper, "ScriptRequest", &data("1")),
        world.spawn("sapling", &[]).map(drop),
        world.spawn("sapling", &age("true")).map(drop),
        world.spawn("night", &age("1")).map(drop),
        world.spawn("grave", &[age("1"), age("2")].concat()).map(drop),
    ];
    let expected = [
        "`now`: invalid type: floating point `1.5`, expected i32",
        "`Health` has no field `mux`; did you mean `max`?",
        "invalid type: boolean `true`, expected struct Health",
        "invalid value: integer `-1`, expected u32",
        "expected a whole number",
        "overdose",
        "entity 0v1 has no `Armour`",
        "`Sprite` lacks `Deserialize`",
        "entity 0v1 has no `Deaths`",
        "the world has no `Age`",
        "is not alive",
        "missing field `amount`",
        "`Stir` is a local event, so it needs an entity",
        "`Age` is not an event",
        "the world has no type `ScriptRequest`",
        "requires",
        "`Age`: invalid type: boolean",
        "did you mean `knight`?",
        "`Age` is given twice",
    ];
    for (error, expected) in errors.into_iter().zip(expected) {
        let error = error.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(game.checksum(), before);
}

#[test]
fn types_definitions_and_failures_are_listed() {
    let mut game = game();
    let world = game.as_any_world_mut();
    let sapling = world.spawn("sapling", &[("Age".to_owned(), data("4"))]).unwrap();
    let viper = world.spawn("viper", &[]).unwrap();
    assert_eq!(world.parts(viper), ["Health", "Age", "Mortal", "Brood", "Venom"]);
    assert!(
        world.has(viper, "Venom") && !world.has(sapling, "Venom") && !world.has(sapling, "Deaths")
    );
    assert_eq!(world.definition_of(sapling), Some("sapling"));
    let third = &world.definitions()[2];
    assert_eq!((third.name, &*third.requires), ("sapling", &["Age".to_owned()][..]));
    let example = |name| world.types().into_iter().find(|it| it.name == name).unwrap().example;
    assert_eq!(example("Hit"), Some(data(r#"{"amount":1,"by":null}"#)));
    assert_eq!(example("Curse"), Some(Data::Text(Entity::DEAD.to_string())));
    assert_eq!(example("Stir"), Some(data(r#"{"times":1}"#)));

    world.send(Some(viper), "Stir", &data(r#"{"times":0}"#)).unwrap();
    game.tick(1.0).unwrap();
    let taken = game.take_script_errors()[0].to_string();
    assert_eq!(game.as_any_world().script_errors(), [taken]);
    assert_eq!(game.get::<Age>(sapling).unwrap().0, 5);
}

#[test]
fn a_profile_counts_each_turn_and_changes_no_result() {
    let mut game = game();
    let viper = game.spawn_definition("viper", ()).unwrap();
    game.spawn_batch((0..3).map(|_| (Age(0), Grow)));
    game.as_any_world_mut().send(Some(viper), "Stir", &data("{}")).unwrap();
    let mut plain = game.clone();
    assert_eq!(game.profile(), None);
    game.set_profiling(true);
    for game in [&mut game, &mut plain] {
        (0..2).for_each(|_| play(game, &None));
    }
    let profile = game.profile().unwrap();
    let counts: Vec<_> =
        profile.entries.iter().map(|it| (&*it.name, it.updates, it.events)).collect();
    assert_eq!(
        (profile.runs, &*counts),
        (2, &[("Grow", 6, 0), ("Mortal", 0, 2), ("Brood", 0, 1)][..])
    );
    assert!(profile.time >= profile.entries.iter().map(|it| it.update_time + it.event_time).sum());
    assert_eq!(game.difference(&plain), None);
    game.set_profiling(false);
    assert_eq!(game.profile(), None);
}
