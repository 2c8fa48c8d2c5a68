//! The host's side: starting a world, handles, queries, and code that is generic over worlds.

use crate::allocations;
use crate::support::{Dice, Path, log, logged};
use ecs_core::prelude::*;
use ecs_core::{Disjoint, Error, Spawn};

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(i32);

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Velocity(i32);

#[attribute(sparse)]
struct Map([u8; 4096]);

#[attribute]
#[derive(Debug, PartialEq)]
struct Slot<const N: usize>(usize);

#[resource]
struct Gravity(i32);

#[resource]
#[derive(Default)]
struct Wind(i32);

#[behavior(reads = (Gravity, Wind), writes = Velocity, on = Attached)]
struct Fall;

impl Update for Fall {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.velocity.0 += me.gravity.0 + me.wind.0;
    }
}

impl On<Attached> for Fall {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        log(format!("{} {}", cx.entity(), me.velocity.0));
    }
}

#[world(attributes = (Position, Velocity, Map), resources = (Gravity, Wind), schedule = Fall)]
struct Game;

#[world(attributes = (Velocity, Position))]
struct Plain;

#[test]
fn with_supplies_some_resources_and_the_rest_start_from_default() {
    for (mut game, pull) in [(Game::with(Gravity(3)), 3), (Game::with((Wind(4), Gravity(3))), 7)] {
        let stone = game.spawn((Velocity(0), Fall));
        game.tick(1.0).unwrap();
        game.resource_mut::<Wind>().0 += 100;
        game.tick(1.0).unwrap();
        assert_eq!(game.get(stone), Some(&Velocity(2 * pull + 100)));
        // Resources belong to no entity, not even the first.
        game.despawn(stone);
        assert_eq!((game.resource::<Gravity>().0, game.len()), (3, 0));
    }
}

#[test]
fn a_handle_is_eight_bytes_and_survives_as_bits() {
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
    let entity = Plain::new().spawn(Position(0));
    assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    assert_eq!(Entity::from_bits(0), None);
}

#[test]
fn stale_and_made_up_handles_give_none_false_or_an_error() {
    let (mut game, mut dice) = (Plain::new(), Dice(1));
    let stale = game.spawn(Position(0));
    game.despawn(stale);
    let live = game.spawn(Position(1));
    let near = (0..600).flat_map(|slot| [1, 3, 5, u64::from(u32::MAX)].map(|n| n << 32 | slot));
    let bits: Vec<_> = near.chain((0..200).map(|_| dice.roll())).collect();
    let made_up = bits.into_iter().filter_map(Entity::from_bits).filter(|&entity| entity != live);
    for entity in made_up.chain([stale, Entity::DEAD]) {
        assert!(!game.contains(entity) && !game.despawn(entity));
        assert_eq!(game.get::<Position>(entity), None);
        assert_eq!(game.modify(entity, |position: &mut Position| position.0 = 9), None);
        assert!(matches!(game.insert(entity, Position(9)), Err(Error::Dead { .. })));
        assert!(matches!(game.remove::<Position>(entity), Err(Error::Dead { .. })));
        assert!(matches!(game.set_parent(entity, live), Err(Error::Dead { .. })));
        assert!(matches!(game.set_parent(live, entity), Err(Error::Dead { .. })));
        assert_eq!((game.parent(entity), game.remove_parent(entity)), (None, None));
        assert_eq!(game.children(entity).count(), 0);
    }
    assert_eq!((game.get(live), game.len()), (Some(&Position(1)), 1));
}

#[test]
fn queries_of_every_shape_match_a_filter() {
    for path in [Path::ALL[0], Path::ALONE] {
        let (mut game, mut dice) = (path.force(Plain::new()), Dice(2));
        let mut rows = Vec::new();
        for n in 0..1500 {
            let entity = game.spawn(());
            // Full stretches, ragged ones and empty ones.
            let position = (n < 400 || n > 800 && dice.below(2) == 0).then_some(Position(n));
            let velocity = (n % 300 < 170).then_some(Velocity(n));
            position.inspect(|&position| game.insert(entity, position).unwrap());
            velocity.inspect(|&velocity| game.insert(entity, velocity).unwrap());
            rows.push((entity, position, velocity));
        }
        rows.retain(|row| dice.below(200) != 0 || !game.despawn(row.0));
        game.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
        for (velocity, ()) in game.query_mut::<(Option<&mut Velocity>, Without<Position>)>() {
            velocity.into_iter().for_each(|velocity| velocity.0 *= -1);
        }
        for row in &mut rows {
            match row {
                (_, Some(position), Some(velocity)) => position.0 += velocity.0,
                (_, None, Some(velocity)) => velocity.0 *= -1,
                _ => {}
            }
        }
        let all = || game.query::<(Entity, Option<&Position>, Option<&Velocity>)>();
        assert!(all().map(|(e, p, v)| (e, p.copied(), v.copied())).eq(rows.iter().copied()));
        let both = |row: &&(Entity, Option<_>, Option<_>)| row.1.is_some() && row.2.is_some();
        let count = rows.iter().filter(both).count();
        assert_eq!(game.query::<Option<(&Position, &Velocity)>>().flatten().count(), count);
        assert_eq!(game.query::<(With<Position>, (&Velocity, &Velocity))>().count(), count);
        assert_eq!(game.query::<(&Position, Without<Position>)>().count(), 0);
        // A fold takes up where `next` left off, and the hint stays true.
        for taken in [0, 1, 64, 255, 256, 257, rows.len()] {
            let mut rest = all();
            (0..taken).for_each(|_| assert!(rest.next().is_some()));
            let (least, most) = rest.size_hint();
            assert!((least..=most.unwrap_or(usize::MAX)).contains(&(rows.len() - taken)));
            let mut expected = rows[taken..].iter();
            rest.for_each(|(entity, ..)| assert_eq!(entity, expected.next().unwrap().0));
            assert!(expected.next().is_none());
        }
    }
}

#[test]
fn spawn_batch_equals_single_spawns() {
    let outcome = |batched: bool| {
        let (mut game, mut dice, mut all) = (Game::with(Gravity(1)), Dice(3), Vec::new());
        for count in [0, 1, 300, 5, 700, 256] {
            let falling = (0..count).map(|n| (Fall, Velocity(n), Position(count)));
            // An iterator that cannot tell its length.
            let still = (0..count).filter(|n| n % 3 != 0).map(Position);
            if batched {
                all.extend(game.spawn_batch(falling));
                all.extend(game.spawn_batch(still));
            } else {
                all.extend(falling.map(|parts| game.spawn(parts)));
                all.extend(still.map(|parts| game.spawn(parts)));
            }
            all.retain(|&entity| dice.below(4) != 0 || !game.despawn(entity));
            game.tick(1.0).unwrap();
        }
        let rows = game.query::<(Entity, &Position, Option<&Velocity>)>();
        let rows: Vec<_> = rows.map(|(entity, p, v)| (entity, *p, v.copied())).collect();
        (all, rows, game.len(), logged())
    };
    assert!(outcome(true) == outcome(false));
}

#[test]
fn a_sparse_attribute_takes_memory_only_where_it_is() {
    let mut game = Game::with(Gravity(0));
    let all = game.spawn_batch((0..10_000).map(Position));
    let bytes = allocations::bytes(|| {
        all.iter().step_by(1000).for_each(|&entity| game.insert(entity, Map([7; 4096])).unwrap());
    });
    assert!(bytes < 10 * 4096 * 4, "{bytes} bytes for ten values");
    assert_eq!(game.query::<&Map>().map(|map| u32::from(map.0[4095])).sum::<u32>(), 70);
}

#[test]
fn a_type_takes_no_memory_for_the_kinds_that_lack_it() {
    let mut game = Game::with(Gravity(0));
    game.spawn_batch((0..100_000).map(Position));
    let bytes = allocations::bytes(|| _ = game.spawn(Velocity(0)));
    // Some of it may be the table of all slots, growing by a page.
    assert!(bytes < 100_000 * 12, "{bytes} bytes");
    let bytes = allocations::bytes(|| _ = game.spawn(Map([0; 4096])));
    assert!(bytes < 40_000, "{bytes} bytes");
}

fn launch<W: World>(world: &mut W) -> Option<Position>
where
    Position: Listed<W>,
    Velocity: Listed<W>,
    (Position, Velocity): Spawn<W>,
    for<'a> (&'a mut Position, &'a Velocity): Disjoint<W>,
{
    let entity = world.spawn((Position(1), Velocity(2)));
    world.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
    world.tick(1.0).ok()?;
    world.remove(entity).ok()
}

#[test]
fn generic_code_serves_worlds_that_share_types() {
    assert_eq!(launch(&mut Plain::new()), Some(Position(3)));
    assert_eq!(launch(&mut Game::with(Gravity(1))), Some(Position(3)));
}

#[test]
fn a_world_moves_between_threads_and_is_read_from_several() {
    let mut game = std::thread::spawn(Plain::new).join().unwrap();
    game.spawn_batch((0..100).map(Position));
    std::thread::scope(|scope| {
        let sum = || game.query::<&Position>().map(|position| position.0).sum::<i32>();
        assert_eq!([scope.spawn(sum), scope.spawn(sum)].map(|sum| sum.join().unwrap()), [4950; 2]);
    });
}

macro_rules! wide {
    ($($n:literal)*) => {
        #[world(attributes = ($(Slot<$n>,)* Position))]
        struct Wide;

        #[test]
        fn tuples_of_sixteen_nest() {
            let mut game = Wide::new();
            let entity = game.spawn((($(Slot::<$n>($n),)*), (Position(1),)));
            assert_eq!(game.query_mut::<(($(&mut Slot<$n>,)*), &Position)>().count(), 1);
            $(assert_eq!(game.get(entity), Some(&Slot::<$n>($n)));)*
        }
    };
}
wide!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
