use ecs_core::prelude::*;

// ANCHOR: declare
#[attribute]
#[derive(Debug, PartialEq)]
struct Gold(u32);

#[attribute]
struct Bankrupt;

#[resource]
struct Interest(u32);

#[world(attributes = (Gold, Bankrupt), resources = Interest)]
#[derive(Debug)]
struct Game;
// ANCHOR_END: declare

// ANCHOR: host
#[test]
fn the_host_reads_and_changes_entities() {
    // `Interest` has no `Default`, so `Game::new()` would not compile.
    let mut game = Game::with(Interest(5));
    let rich = game.spawn(Gold(100));
    let poor = game.spawn((Gold(0), Bankrupt));

    let interest = game.resource::<Interest>().0;
    for (gold, ()) in game.query_mut::<(&mut Gold, Without<Bankrupt>)>() {
        gold.0 += interest;
    }
    game.modify(poor, |gold: &mut Gold| gold.0 += 1);
    assert_eq!(game.get(rich), Some(&Gold(105)));
    assert_eq!(game.remove(poor), Ok(Gold(1)));

    game.despawn(rich);
    let heir = game.spawn(Gold(7));
    assert_ne!(heir, rich);
    assert_eq!(game.get::<Gold>(rich), None);
}
// ANCHOR_END: host

// ANCHOR: order
#[test]
fn entities_are_visited_kind_by_kind() {
    let mut game = Game::with(Interest(0));
    game.spawn(Gold(1));
    game.spawn((Gold(2), Bankrupt));
    game.spawn(Gold(3));
    assert_eq!(game.query::<&Gold>().map(|gold| gold.0).collect::<Vec<_>>(), [1, 3, 2]);
}
// ANCHOR_END: order
