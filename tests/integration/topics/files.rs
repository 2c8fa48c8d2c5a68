use super::*;
use ecs_core::definitions::{Source, WorldDefinitionValues};

const STATES: &str = r#"
[idling]
state = "Task"
Task = "Idle"

[hauling]
state = "Task"
Task = "Haul"
Cargo = 4
Walk = {}

[porter]
extends = "hauling"
Limit = 3
children = ["hauling"]

[unlimited]
extends = "porter"
Limit = { None = true }
"#;

fn problems(text: &str) -> Vec<String> {
    let error = Game::new().load_definitions(Source::text("a.toml", text)).unwrap_err();
    error
        .to_string()
        .lines()
        .filter_map(|line| Some(line.strip_prefix("a.toml:")?.to_owned()))
        .collect()
}

#[test]
fn definitions_and_prefabs_are_states_of_one_machine() {
    let mut game = with_files(&[("a.toml", STATES)]);
    let porter = game.spawn_definition("porter", ()).unwrap();
    let child = game.children(porter).next().unwrap();
    game.apply_definition(porter, "idling", ()).unwrap();
    assert_eq!((game.get::<Cargo>(porter), game.get(porter)), (None, Some(&Limit(Some(3)))));
    assert_eq!(game.get(child), Some(&Cargo(4)));

    game.insert(porter, hauling()).unwrap();
    game.apply_definition(porter, "idling", ()).unwrap();
    game.insert(child, Idling(Task::Idle)).unwrap();
    assert_eq!(game.query::<&Walk>().count(), 0);
}

#[test]
fn a_reload_does_not_bring_back_a_state_that_was_left() {
    let (mut game, folder) = (Game::new(), Folder::new());
    folder.load(&mut game, &[("a.toml", STATES)]).unwrap();
    let [busy, idle] = [(); 2].map(|()| game.spawn_definition("hauling", ()).unwrap());
    game.apply_definition(idle, "idling", ()).unwrap();
    folder.load(&mut game, &[("a.toml", &STATES.replace("Cargo = 4", "Cargo = 6"))]).unwrap();
    assert_eq!((game.get(busy), game.get::<Cargo>(idle)), (Some(&Cargo(6)), None));
}

#[test]
fn values_are_read_without_spawning_and_toml_can_say_none() {
    let game = with_files(&[("a.toml", STATES)]);
    assert_eq!(game.definition_value("porter"), Some(&Limit(Some(3))));
    assert_eq!(game.definition_value("unlimited"), Some(&Limit(None)));
    assert_eq!(game.definition_value::<Limit>("idling"), None);
    assert_eq!((game.definition_value::<Limit>("nobody"), game.len()), (None, 0));
}

#[test]
fn links_and_handles_name_the_family_by_path() {
    let toml = r#"
        [tank]
        Home = "self"
        Ear = "tank"
        links = { Threat = { turret = 1, "turret/gunner" = 2 }, Targets = "parent" }
        [tank.children.turret]
        Home = "gunner"
        links.WorksOn = "parent"
        children.gunner = { Home = "../..", links.StoredIn = ".." }
    "#;
    let ron = r#"{ "tank": (
        Home: "self", Ear: "tank", links: (Threat: { "turret": 1, "turret/gunner": 2 }, Targets: "parent"),
        children: { "turret": (
            Home: "gunner", links: (WorksOn: "parent"),
            children: { "gunner": (Home: "../..", links: (StoredIn: "..")) },
        ) },
    ) }"#;
    for file in [("a.toml", toml), ("a.ron", ron)] {
        let mut game = with_files(&[file]);
        game.spawn_definition("tank", ()).unwrap();
        let (base, tank) = (game.spawn(()), game.spawn(()));
        game.set_parent(tank, base).unwrap();
        game.apply_definition(tank, "tank", ()).unwrap();
        let [turret, gunner] = game.descendants(tank).collect::<Vec<_>>()[..] else { panic!() };
        let homes = [tank, turret, gunner].map(|entity| game.get::<Home>(entity).unwrap().0);
        assert_eq!(homes, [tank, gunner, tank]);
        let threats: Vec<_> = game.targets(tank).collect();
        assert_eq!(threats, [(turret, &Threat(1.0)), (gunner, &Threat(2.0))]);
        let linked = (
            game.linked::<Targets>(tank),
            game.linked::<WorksOn>(turret),
            game.linked::<StoredIn>(gunner),
        );
        assert_eq!(linked, (Some(base), Some(tank), Some(turret)));
        assert_eq!(logged(), ["tank linked"; 2]);
        assert_eq!(
            dropped(&game),
            [("link Targets".into(), DropReason::Dead, 1)],
            "the first has no parent"
        );
    }
}

#[test]
fn mistakes_in_states_and_links_are_named() {
    let text = r#"[a]
state = "Task"
[b]
state = "Walk"
[c]
links = { Targets = ["x", "y"], Cargo = "x", Thret = "x", WorksOn = "self", StoredIn = "z" }
children = { x = {}, y = { Home = "../../.." } }
"#;
    let expected = [
        "2:9: `a` is a state of `Task`, which it lacks; give it one, or take `state` out",
        "4:9: `Walk` is a Behavior, not an Attribute",
        "6:27: `Targets` is not `many`, so it takes one target",
        "6:33: `Cargo` is an Attribute, not a relation",
        "6:46: unknown type `Thret`; did you mean `Threat`?",
        "6:69: an entity cannot be linked to itself",
        "6:88: `c` has no child `z`",
        "7:35: the path `../../..` leads beyond the parent of the whole definition",
    ];
    assert_eq!(problems(text), expected);
}

#[test]
fn a_games_own_types_win_over_the_keys() {
    data! {
        #[attribute(name = "state")] struct Region(String);
        #[attribute(name = "links")] struct Chain(u8);
    }

    #[world(attributes = (Region, Chain), definitions)]
    struct Atlas;

    let mut atlas = Atlas::new();
    atlas.load_definitions(Source::text("a.toml", "[town]\nstate = 'Ohio'\nlinks = 3")).unwrap();
    let town = atlas.spawn_definition("town", ()).unwrap();
    assert_eq!((atlas.get(town), atlas.get(town)), (Some(&Region("Ohio".into())), Some(&Chain(3))));
}
