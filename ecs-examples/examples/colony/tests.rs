use crate::effects::Hastens;
use crate::hauling::{Claims, Goods, Stock};
use crate::motion::{Position, Speed};
use crate::prelude::*;
use crate::raids::Health;
use crate::tasks::Task;
use crate::world::{Colony, Map, STEP};

fn empty() -> Map {
    let mut map = Map::new();
    map.load_definitions(Map::embedded_definitions()).unwrap();
    map
}

fn put(map: &mut Map, name: &str, x: f32) -> Entity {
    map.spawn_definition(name, Position(vec2(x, 0.0))).unwrap()
}

/// One who has no needs.
fn worker(map: &mut Map, x: f32) -> Entity {
    let worker = put(map, "worker", x);
    map.modify(worker, |needs: &mut crate::needs::Needs| {
        (needs.hungry_at, needs.tired_at) = (1e9, 1e9);
    });
    worker
}

fn play_until(map: &mut Map, done: impl Fn(&Map) -> bool) {
    let reached = (0..3600).any(|_| map.tick(STEP).is_ok() && done(map));
    assert!(reached, "a minute was not enough");
}

#[test]
fn one_of_two_workers_hauls_a_basket_into_the_store() {
    let mut map = empty();
    let store = map.spawn((Position(vec2(90.0, 0.0)), crate::motion::Place::Store, Stock(0)));
    let (basket, _, _) =
        (put(&mut map, "basket", 30.0), worker(&mut map, 0.0), worker(&mut map, 1.0));
    play_until(&mut map, |map| map.find(&Task::Haul).count() > 0);
    assert_eq!((map.sources::<Claims>(basket).len(), map.find(&Task::Idle).count()), (1, 1));
    play_until(&mut map, |map| map.find(&Task::Idle).count() == 2);
    assert_eq!((map.get::<Stock>(store).unwrap().0, map.contains(basket)), (1, false));
}

#[test]
fn wounds_stack_and_the_dead_drop_their_load() {
    let mut map = empty();
    let (basket, victim) = (put(&mut map, "basket", 10.0), worker(&mut map, 0.0));
    play_until(&mut map, |map| map.get::<Task>(victim) == Some(&Task::Haul));
    put(&mut map, "raider", 50.0);
    play_until(&mut map, |map| map.get::<Health>(victim).unwrap().0 == 1);
    assert_eq!(map.get::<Speed>(victim).unwrap().bonus, -0.6);
    assert_eq!(map.query::<&Goods>().count(), 0);
    play_until(&mut map, |map| !map.contains(victim));
    assert!(map.is_enabled(basket) && map.sources::<Claims>(basket).len() == 0);
}

#[test]
fn effects_end_one_by_one() {
    let mut map = empty();
    let worker = worker(&mut map, 0.0);
    for effect in ["well_fed", "famished"] {
        let child = map.spawn_child(worker, ()).unwrap();
        map.apply_definition(child, effect, ()).unwrap();
    }
    map.flush().unwrap();
    assert_eq!(map.sources::<Hastens>(worker).len(), 2);
    for (seconds, bonus) in [(1.0, 0.0), (30.0, 0.25), (10.0, 0.0)] {
        map.tick(seconds).unwrap();
        assert_eq!(map.get::<Speed>(worker).unwrap().bonus, bonus);
    }
}

#[test]
fn the_caravan_comes_back_with_passengers_and_threads_change_nothing() {
    let [alone, shared] = [1, 2].map(|threads| {
        let mut colony = Colony::new(3, 1, None).unwrap();
        colony.home.unrecorded().set_threads(threads);
        colony.outpost.set_threads(threads);
        let mut tasks = std::collections::HashSet::<Task>::new();
        let is_back = (0..3600).any(|_| {
            colony.step().unwrap();
            tasks.extend(colony.maps()[0].query::<&Task>());
            colony.crossings == 2
        });
        colony.step().unwrap();
        assert!(is_back && tasks.len() == 5, "{tasks:?}");
        let aboard = |map: &Map| map.query_all::<&Task>().count() - map.query::<&Task>().count();
        assert_eq!(colony.maps().map(aboard), [8, 0]);
        colony
    });
    assert_eq!(alone.maps().map(Map::checksum), shared.maps().map(Map::checksum));

    let path = std::env::temp_dir().join(format!("colony-{}.replay", std::process::id()));
    alone.home.save(&path).unwrap();
    let mut replay = Colony::new(9, 1, Some(&path)).unwrap().home;
    std::fs::remove_file(path).unwrap();
    replay.seek(replay.steps()).unwrap();
    assert_eq!(replay.world().difference(alone.home.world()), None);
}
