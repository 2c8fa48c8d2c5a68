use super::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

type Cause = fn(&mut Game, Entity, Entity);

#[test]
fn a_panic_in_each_new_handler_leaves_a_sound_world() {
    let causes: [(&str, Cause); 12] = [
        ("added", |game, own, _| _ = game.insert(own, Cargo(1))),
        ("added", |game, own, _| _ = game.insert(own, hauling())),
        ("removing", |game, own, _| {
            _ = (game.insert(own, hauling()), game.insert(own, Idling(Task::Idle)))
        }),
        ("removing", |game, own, _| _ = (game.insert(own, hauling()), game.despawn(own))),
        ("despawning", |game, _, other| _ = game.despawn(other)),
        ("despawning", |game, _, other| {
            _ = (
                game.spawn(TakeAlong(other)),
                game.despawn(game.query::<(Entity, With<TakeAlong>)>().next().unwrap().0),
            )
        }),
        ("off", |game, _, other| _ = game.set_enabled(other, false)),
        ("on", |game, _, other| {
            _ = (game.set_enabled(other, false), game.set_enabled(other, true))
        }),
        ("linked", |game, own, other| _ = game.link(own, other, WorksOn)),
        ("unlinked", |game, own, other| {
            _ = (game.link(own, other, WorksOn), game.unlink_all::<WorksOn>(own))
        }),
        ("unlinked", |game, own, _| {
            let job = game.spawn(());
            _ = (game.link(own, job, WorksOn), game.despawn(job));
        }),
        ("refused", |game, own, _| _ = (game.insert(own, Claim(own)), game.tick(1.0))),
    ];
    for (at, (event, cause)) in causes.into_iter().enumerate() {
        let mut game = Game::new();
        let (own, parent, sack) = (listener(&mut game, event), game.spawn(()), game.spawn(()));
        game.set_parent(own, parent).unwrap();
        game.link(sack, own, StoredIn).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| cause(&mut game, own, parent))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("as ordered"), "case {at}");

        // A load checks every rule of the world's structure.
        let mut loaded = Game::new();
        loaded.load_bytes(game.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.difference(&game), None, "case {at}");
        game.remove::<Ear>(own).unwrap();
        game.tick(1.0).unwrap();
        game.despawn(parent);
        assert!(!game.contains(own) && !game.contains(sack), "case {at}");
    }
}
