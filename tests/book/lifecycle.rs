use ecs_core::prelude::*;

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(i32);

// ANCHOR: spill
use ecs_core::lifecycle::*;

/// Leaves what it carries where it dies.
#[behavior(reads = Position, on = Despawning, inserts = Position, parents)]
struct Spill;

impl On<Despawning> for Spill {
    fn on(&mut self, _: &Despawning, me: Me<Self>, cx: &mut Cx<Self>) {
        for item in cx.children(cx.entity()) {
            cx.remove_parent(item);
            cx.insert(item, *me.position);
        }
    }
}
// ANCHOR_END: spill

// ANCHOR: census
#[attribute]
struct Beds(u32);

#[resource]
#[derive(Default)]
struct Housing(u32);

#[system(reads = Beds, writes = Housing, on = (Added<Beds>, Removing<Beds>))]
struct Census;

impl On<Added<Beds>> for Census {
    fn on(&mut self, _: &Added<Beds>, me: Me<Self>, cx: &mut Cx<Self>) {
        me.housing.0 += cx.target().and_then(|house| me.beds.get(house)).map_or(0, |beds| beds.0);
    }
}

impl On<Removing<Beds>> for Census {
    fn on(&mut self, _: &Removing<Beds>, me: Me<Self>, cx: &mut Cx<Self>) {
        me.housing.0 -= cx.target().and_then(|house| me.beds.get(house)).map_or(0, |beds| beds.0);
    }
}
// ANCHOR_END: census

#[world(attributes = (Position, Beds), resources = Housing, schedule = (Census, Spill))]
struct Game;

#[test]
fn a_sack_outlives_its_mule() -> ecs_core::Result {
    let mut game = Game::new();
    let mule = game.spawn((Position(4), Spill));
    let sack = game.spawn_child(mule, ())?;
    game.despawn(mule);
    assert_eq!(game.get(sack), Some(&Position(4)));
    Ok(())
}

#[test]
fn the_census_follows_the_houses() {
    let mut game = Game::new();
    let [hut, _] = [2, 5].map(|beds| game.spawn(Beds(beds)));
    game.despawn(hut);
    assert_eq!(game.resource::<Housing>().0, 5);
}

#[test]
fn a_family_is_switched_off_together() -> ecs_core::Result {
    let mut game = Game::new();
    // ANCHOR: off
    let level = game.spawn(());
    let guard = game.spawn_child(level, Position(1))?;
    game.set_enabled(level, false)?;

    assert!(!game.is_enabled(guard));
    assert_eq!(game.query::<&Position>().count(), 0);
    assert_eq!(game.query_all::<&Position>().count(), 1);
    assert_eq!(game.get(guard), Some(&Position(1)));
    // ANCHOR_END: off
    Ok(())
}
