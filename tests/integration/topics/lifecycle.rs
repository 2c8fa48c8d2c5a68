use super::*;
use ecs_core::{Error, Trial};

#[test]
fn what_is_let_go_on_despawning_survives_though_that_behavior_is_last() {
    let mut game = Game::new();
    let (mule, rider, sack) = (game.spawn(Spill), game.spawn(()), game.spawn(()));
    game.set_parent(rider, mule).unwrap();
    game.link(sack, mule, StoredIn).unwrap();
    let killer = game.spawn(TakeAlong(mule));
    game.despawn(killer);
    assert_eq!(game.query::<Entity>().collect::<Vec<_>>(), [rider, sack]);
}

#[test]
fn despawns_start_despawns_through_children_and_owning_links_at_once() {
    let mut game = Game::new();
    let [root, child, owned, other, its_child] =
        ["root", "child", "owned", "other", "its child"].map(|name| listener(&mut game, name));
    game.set_parent(child, root).unwrap();
    game.link(child, root, StoredIn).unwrap();
    game.link(owned, child, StoredIn).unwrap();
    game.set_parent(its_child, other).unwrap();
    game.link(root, its_child, StoredIn).unwrap();
    game.insert(child, TakeAlong(other)).unwrap();
    game.insert(its_child, TakeAlong(root)).unwrap();
    assert!(game.despawn(root));
    let heard =
        ["root", "child", "other", "its child", "owned"].map(|it| format!("{it} despawning"));
    assert_eq!((logged(), game.len(), dropped(&game)), (heard.to_vec(), 0, vec![]));
}

#[test]
fn the_hosts_despawn_leaves_other_requests_waiting() {
    let mut game = Game::new();
    let (bystander, victim) = (listener(&mut game, "a"), game.spawn(()));
    let killer = game.spawn(TakeAlong(victim));
    game.send(bystander, Bell(1));
    game.despawn(killer);
    assert_eq!((game.contains(victim), logged()), (false, vec![]));
    game.flush().unwrap();
    assert_eq!(logged(), ["a bell 1"]);
}

#[test]
fn a_chain_100_000_deep_is_switched_and_despawned() {
    const DEPTH: usize = 100_000;
    let mut game = Game::new();
    let root = game.spawn(());
    let last = (1..DEPTH).fold(root, |above, _| game.spawn_child(above, ()).unwrap());
    assert_eq!(game.descendants(root).count(), DEPTH - 1);
    game.set_enabled(root, false).unwrap();
    assert!(!game.is_enabled(last));

    // Below the children hang links, and below those, handlers that each despawn the next.
    let last = (0..DEPTH).fold(last, |above, _| {
        let below = game.spawn(());
        game.link(below, above, StoredIn).unwrap();
        below
    });
    let first = (0..DEPTH).fold(game.spawn(()), |below, _| game.spawn(TakeAlong(below)));
    game.insert(last, TakeAlong(first)).unwrap();
    game.despawn(root);
    game.flush().unwrap();
    assert_eq!(game.len(), 0);
}

#[test]
fn a_despawn_that_is_cut_still_ends_and_the_next_call_reports_it() {
    let mut game = Game::new();
    let first = (0..50).fold(game.spawn(()), |below, _| game.spawn(TakeAlong(below)));
    let mut limits = game.limits();
    limits.depth = 10;
    game.set_limits(limits);
    assert!(game.despawn(first));
    assert!(!game.contains(first) && (30..50).contains(&game.len()), "{}", game.len());
    assert!(matches!(game.flush(), Err(Error::Runaway(_))));
    assert_eq!(game.flush(), Ok(()));
    let rest = game.query::<Entity>().last().unwrap();
    assert!(game.spawn_child(rest, ()).is_ok(), "nobody is left dying");
}

#[test]
fn attributes_are_heard_coming_once_and_going() {
    let mut game = Game::new();
    let entity = game.spawn((Cargo(1), Ear("a".into())));
    game.insert(entity, Cargo(2)).unwrap();
    assert_eq!(game.remove::<Cargo>(entity), Ok(Cargo(2)));
    game.spawn_batch([(Cargo(1), Ear("b".into()))]);
    assert_eq!(logged(), ["a added", "a removing", "b added"]);
}

#[test]
fn an_entity_that_is_off_is_skipped_but_can_be_reached() {
    let mut game = Game::new();
    let counter = game.spawn((Health(0), Count));
    let sleeper = game.spawn((Cargo(1), Health(5), Count, Ear("a".into())));
    game.spawn(Cargo(2));
    game.set_enabled(sleeper, false).unwrap();
    game.send(sleeper, Bell(1));
    game.post(Chime(1));
    assert_eq!(tick(&mut game, 1.0), SILENCE);
    assert_eq!((game.get(counter), game.get(sleeper)), (Some(&Health(1)), Some(&Health(5))));
    assert_eq!(dropped(&game), [("Bell".into(), DropReason::SwitchedOff, 1)]);
    assert_eq!(game.query_mut::<&mut Cargo>().count(), 1);
    assert_eq!((game.query::<&Cargo>().count(), game.query_all::<&Cargo>().count()), (1, 2));
    assert_eq!((game.len(), game.contains(sleeper)), (3, true));

    game.modify(sleeper, |health: &mut Health| health.0 = 4);
    assert_eq!(tick(&mut game, 1.0), ["a bell 99", "a changed"], "its guard's posts reach it");
    game.despawn(sleeper);
    let heir = game.spawn((Cargo(1), Health(5), Count, Ear("b".into())));
    assert!(game.is_enabled(heir) && !game.is_enabled(sleeper));
}

#[test]
fn a_trial_shows_each_new_request() {
    let mut game = Game::new();
    let (own, other) = (game.spawn(Obey), game.spawn(()));
    let mut requests = game.trial_event::<Obey, _>(Some(own), Order(Command::Everything(other)));
    assert_eq!(requests.spawned_children()[0].1, other);
    assert_eq!(requests.links(), [(own, other, &Threat(2.0))]);
    assert_eq!(requests.unlinks::<Threat>(), [(other, None)]);
    assert_eq!(requests.repeated(), [(requests.bound()[0], 0.5)]);
    assert_eq!(requests.delayed(), [(Some(own), &Bell(1))]);
    assert_eq!(requests.switched(), [(other, false)]);
    assert_eq!((game.len(), game.is_enabled(other)), (2, true));
}

#[test]
fn drops_name_the_entity_the_prefab_and_the_tick() {
    let mut game = Game::new();
    let (own, gone) = (game.spawn(Obey), game.spawn(()));
    game.despawn(gone);
    game.tick(1.0).unwrap();
    game.send(own, Order(Command::Everything(gone)));
    game.tick(1.0).unwrap();
    let lines: Vec<_> = game.dropped().iter().map(|it| format!("{it:#}")).collect();
    let expected = [
        "1 x `spawn` from `Obey`: the entity was not alive (last `Crate` from 0v1 for 512v1 in tick 2)",
        "1 x `switch off` from `Obey`: the entity was not alive (last from 0v1 for 256v1 in tick 2)",
        "1 x `link Threat` from `Obey`: the entity was not alive (last from 0v1 for 0v1 in tick 2)",
        "1 x `unlink Threat` from `Obey`: the entity was not alive (last from 0v1 for 256v1 in tick 2)",
    ];
    assert_eq!(lines, expected);
    assert_eq!(game.len(), 1, "a child of the dead is not spawned");
}

#[test]
fn the_blueprint_shows_relations_and_their_users() {
    let blueprint = Game::blueprint();
    let (obey, spill) = (blueprint.get("Obey").unwrap(), blueprint.get("Spill").unwrap());
    assert_eq!(
        (&obey.links[..], obey.disables, spill.disables),
        (&["Threat".to_owned()][..], true, false)
    );
    assert_eq!((&spill.peeks[0][..], &spill.on[0][..]), ("StoredIn", "Despawning"));
    assert_eq!(blueprint.get("StoredIn").unwrap().role, ecs_core::Role::Relation);
    assert!(blueprint.to_string().contains("Unlinked<WorksOn>"), "{blueprint}");
}
