//! Ten million entities in one world, which move, hear events, die and are replaced.

use ecs_core::prelude::*;

const COUNT: u64 = 10_000_000;

#[attribute]
struct Position(u64);

#[attribute]
struct Velocity(u64);

#[attribute(sparse)]
struct Diary([u64; 128]);

#[resource]
#[derive(Default)]
struct Deaths(u64);

#[event]
struct Expired;

#[event(game)]
struct Gust;

#[behavior(reads = Velocity, writes = Position, on = Gust)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += me.velocity.0;
    }
}

impl On<Gust> for Movement {
    fn on(&mut self, _: &Gust, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += 1000;
    }
}

#[behavior(writes = Position, posts = Expired)]
struct Age(u64);

impl Update for Age {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += 1;
        if me.position.0 == self.0 {
            cx.post(Expired);
        }
    }
}

#[prefab]
struct Spark(Position, Age);

#[system(writes = Deaths, on = Expired, spawns = Spark, despawns)]
struct Rebirth;

impl On<Expired> for Rebirth {
    fn on(&mut self, _: &Expired, me: Me<Self>, cx: &mut Cx<Self>) {
        me.deaths.0 += 1;
        cx.despawn(cx.target().unwrap());
        cx.spawn(Spark(Position(0), Age(10)));
    }
}

#[world(
    attributes = (Position, Velocity, Diary),
    resources = Deaths,
    events = (Expired, Gust),
    schedule = (Movement, Age, Rebirth),
)]
struct Game;

#[test]
fn ten_million_entities_in_one_world() {
    let (mut game, half) = (Game::new(), COUNT / 2);
    let movers = game.spawn_batch((0..half).map(|n| (Position(0), Velocity(n), Movement)));
    let sparks = game.spawn_batch((0..half).map(|n| Spark(Position(0), Age(1 + n % 10))));
    for &mover in movers.iter().step_by(10_000) {
        game.insert(mover, Diary([1; 128])).unwrap();
    }
    game.post(Gust);
    for tick in 1..=100 {
        game.tick(1.0).unwrap();
        assert_eq!((game.len() as u64, game.resource::<Deaths>().0), (COUNT, tick * half / 10));
    }
    assert!(
        (0..)
            .zip(&movers)
            .all(|(n, &mover)| game.get::<Position>(mover).unwrap().0 == 1000 + 100 * n)
    );
    assert!(sparks.iter().all(|&spark| !game.contains(spark)));
    assert_eq!(game.query::<&Diary>().map(|diary| diary.0[127]).sum::<u64>(), half / 10_000);

    // Fifty million spawns have reused the slots of the dead.
    let all: Vec<_> = game.query::<Entity>().collect();
    assert!(all.iter().all(|entity| u64::from(entity.to_bits() as u32) < COUNT + 10_000));
    assert!(all.into_iter().all(|entity| game.despawn(entity)) && game.is_empty());
    assert_eq!(game.dropped(), []);
}
