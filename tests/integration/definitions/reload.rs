//! What an edit does to living entities.

use super::*;
use crate::support::logged;

const GOBLIN: &str = "[goblin]\nSpeed = 2\nHealth = { current = 30, max = 30 }\n";

#[test]
fn a_tuned_value_shows_at_once_but_a_wounded_goblin_is_not_healed() {
    let mut game = game(GOBLIN);
    let [fresh, wounded, slowed] = [(); 3].map(|()| game.spawn_definition("goblin", ()).unwrap());
    let overridden = game.spawn_definition("goblin", Speed(9.0)).unwrap();
    let stranger = game.spawn((Speed(2.0), Health { current: 30, max: 30 }));
    game.modify(wounded, |health: &mut Health| health.current = 12);
    game.modify(slowed, |speed: &mut Speed| speed.0 = 1.0);

    let changes = load(&mut game, &GOBLIN.replace('2', "5").replace("30", "50")).unwrap();
    assert_eq!(changes.to_string(), "changed goblin; updated 4 entities");
    assert_eq!(
        [fresh, wounded, slowed, overridden, stranger].map(|entity| show(&game, entity)),
        [
            "Speed(5.0) Health { current: 50, max: 50 }",
            "Speed(5.0) Health { current: 12, max: 50 }",
            "Speed(1.0) Health { current: 50, max: 50 }",
            "Speed(9.0) Health { current: 50, max: 50 }",
            "Speed(2.0) Health { current: 30, max: 30 }",
        ]
    );
    assert_eq!(spawned(&mut game, "goblin"), show(&game, fresh));
}

#[test]
fn an_unchanged_or_broken_file_changes_nothing() {
    let text = format!("{GOBLIN}Herald.title = 'g'\n");
    let mut game = game(&text);
    let goblin = game.spawn_definition("goblin", ()).unwrap();
    game.modify(goblin, |speed: &mut Speed| speed.0 = 1.0);
    let before = (game.checksum(), logged().len());
    for same in [text.clone(), text.replace("= 2", "= 2.0 # as it was"), text.replace('\n', "\r\n")]
    {
        assert_eq!(load(&mut game, &same).unwrap().to_string(), "no definition changed");
    }
    load(&mut game, &text.replace("30", "40").replace("'g'", "5")).unwrap_err();
    assert_eq!((game.checksum(), logged().len() + 1), before);
    assert!(spawned(&mut game, "goblin").contains("max: 30"));
}

#[test]
fn an_update_is_a_write_and_a_behavior_keeps_its_state() {
    let text = |title, max| {
        format!("a = {{ Herald.title = '{title}', Health = {{ current = 999, max = {max} }} }}")
    };
    let mut game = game(&text("old", 30));
    let [full, hurt] = [(); 2].map(|()| game.spawn_definition("a", ()).unwrap());
    game.modify(hurt, |health: &mut Health| health.current = 20);
    game.flush().unwrap();
    logged();
    load(&mut game, &text("new", 10)).unwrap();
    game.flush().unwrap();
    assert_eq!(
        show(&game, hurt),
        r#"Health { current: 10, max: 10 } Herald { title: "new", heard: 2 }"#
    );
    assert!(logged().is_empty());
    // The file's 999 was never on an entity: what is compared is the value after the guard.
    load(&mut game, &text("new", 80)).unwrap();
    assert_eq!(game.get::<Health>(full), Some(&Health { current: 80, max: 80 }));
}

#[test]
fn added_and_removed_parts_follow_the_file_within_the_rules() {
    let mut game = game("a = { Speed = 1, Armor = 1, Position = [0, 0] }");
    let [plain, stripped, mover] = [(); 3].map(|()| game.spawn_definition("a", ()).unwrap());
    game.remove::<Armor>(stripped).unwrap();
    game.insert(mover, (Movement, Size(7.0))).unwrap();

    let changes =
        load(&mut game, "a = { Armor = 2, Position = [0, 0], Herald.title = 'h', 'Größe' = 1 }")
            .unwrap();
    assert_eq!((changes.updated, changes.refused, logged().len()), (2, 1, 3));
    let herald = r#"Herald { title: "h", heard: 0 }"#;
    assert_eq!(show(&game, plain), format!("Position(0.0, 0.0) Armor(2) Size(1.0) {herald}"));
    assert_eq!(show(&game, stripped), format!("Position(0.0, 0.0) Size(1.0) {herald}"));
    assert_eq!(
        show(&game, mover),
        format!("Position(0.0, 0.0) Speed(1.0) Armor(2) Size(7.0) Movement {herald}")
    );

    game.remove::<Position>(stripped).unwrap();
    let changes =
        load(&mut game, "a = { requires = 'Position', Speed = 3, Movement = {} }").unwrap();
    assert_eq!((changes.refused, logged()), (1, vec!["h detached: Removed".to_owned(); 3]));
    assert_eq!(show(&game, plain), "Position(0.0, 0.0) Speed(3.0) Movement");
    assert_eq!(show(&game, stripped), "Speed(3.0)");
}

#[test]
fn edits_reach_heirs_children_and_applied_definitions() {
    let text = "base = { abstract = true, Armor = 1 }
                a = { extends = 'base', Speed = 2, children.c.extends = 'base' }
                boots = { Speed = 3 }";
    let mut game = game(text);
    let [bare, shod] = [(); 2].map(|()| game.spawn_definition("a", ()).unwrap());
    let (summoner, coded) = (game.spawn(Summon), game.spawn(Armor(1)));
    game.apply_definition(coded, "boots", ()).unwrap();
    game.send(summoner, Call(Definition::named("boots"), Some(shod)));
    game.flush().unwrap();

    // `a` now has the value that `boots` had, which must not pass for the entity's own.
    let edit = text.replace('3', "6, 'Größe' = 9").replace('2', "3").replace('1', "4");
    assert_eq!(load(&mut game, &edit).unwrap().to_string(), "changed a, boots; updated 5 entities");
    assert_eq!(show(&game, bare), "Speed(3.0) Armor(4) [Armor(4)]");
    assert_eq!(show(&game, shod), "Speed(6.0) Armor(4) [Armor(4)]");
    assert_eq!(show(&game, coded), "Speed(6.0) Armor(1)");
}

#[test]
fn fields_of_a_variant_merge_only_while_the_variant_is_the_same() {
    let fire = |reach| format!("a.Element.Fire = {{ heat = 1, reach = {reach} }}");
    let mut game = game(&fire(1));
    let [hot, cold] = [Element::Fire { heat: 9, reach: 1.0 }, Element::Ice(1)]
        .map(|it| game.spawn_definition("a", it).unwrap());
    load(&mut game, &fire(2)).unwrap();
    load(&mut game, "a.Element = 'Plain'").unwrap();
    assert_eq!(
        [hot, cold].map(|entity| show(&game, entity)),
        ["Fire { heat: 9, reach: 2.0 }", "Ice(1)"]
    );
}

#[test]
fn a_deleted_definition_leaves_its_entities_and_can_come_back() {
    let mut game = game("a.Speed = 1");
    let (which, entity) = (game.definition("a").unwrap(), game.spawn_definition("a", ()).unwrap());
    assert_eq!(load(&mut game, "").unwrap().to_string(), "removed a");
    assert_eq!(show(&game, entity), "Speed(1.0)");
    assert!(game.spawn_definition(which, ()).is_err());
    assert_eq!(load(&mut game, "a.Speed = 2").unwrap().to_string(), "added a; updated 1 entity");
    assert!(game.spawn_definition(which, ()).is_ok());
}

#[test]
fn a_copy_keeps_the_version_that_it_was_made_with() {
    let mut game = game("a.Speed = 1");
    let mut copy = game.clone();
    load(&mut game, "a.Speed = 2").unwrap();
    assert_eq!(
        (spawned(&mut game, "a"), spawned(&mut copy, "a")),
        ("Speed(2.0)".into(), "Speed(1.0)".into())
    );
    game.clone_from(&copy);
    assert_eq!(spawned(&mut game, "a"), "Speed(1.0)");
}
