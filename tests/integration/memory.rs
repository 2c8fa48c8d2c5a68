//! Memory follows what is alive, and no result depends on it.

use crate::allocations::{bytes, held};
use crate::support::{Dice, Path};
use ecs_core::{host::*, lifecycle::*, prelude::*, relations::*, search::*, timers::*};
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Stats([u64; 16]);

#[attribute(sparse)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Boxed(u64);

#[attribute(indexed)]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Name(String);

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Kind<const N: u8>;

#[relation]
#[derive(Clone, Serialize, Deserialize)]
struct Likes(u64);

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Wake;

#[behavior(writes = Stats, on = Wake)]
#[derive(Clone, Serialize, Deserialize)]
struct Age;

impl Update for Age {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.stats.0[1] += 1;
    }
}

impl On<Wake> for Age {
    fn on(&mut self, _: &Wake, me: Me<Self>, cx: &mut Cx<Self>) {
        me.stats.0[2] = cx.rng().bits();
    }
}

#[world(
    attributes = (Stats, Boxed, Name, Kind<0>, Kind<1>, Kind<2>, Kind<3>),
    relations = Likes,
    events = Wake,
    schedule = Age,
)]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

fn wave(game: &mut Game, kind: usize, ids: std::ops::Range<u64>) -> Vec<Entity> {
    let stats = |id| (Stats([id; 16]), Age);
    match kind {
        0 => game.spawn_batch(ids.map(|id| (stats(id), Kind::<0>))),
        1 => game.spawn_batch(ids.map(|id| (stats(id), Kind::<1>, Boxed(id)))),
        2 => ids.map(|id| game.spawn((stats(id), Kind::<2>, Name(id.to_string())))).collect(),
        _ => ids.map(|id| game.spawn((stats(id), Kind::<3>))).collect(),
    }
}

#[test]
fn dead_kinds_make_room_for_others_and_are_not_copied() {
    const COUNT: u64 = 20_000;
    let (mut game, before) = (Path::ALONE.force(Game::new()), held());
    let survivor = game.spawn((Stats([7; 16]), Age));
    let peaks = [0, 3, 1, 2].map(|kind| {
        for entity in wave(&mut game, kind, 0..COUNT) {
            game.link(entity, survivor, Likes(1)).unwrap();
            game.send_after(0.5, entity, Wake);
            game.send(entity, Wake);
        }
        game.tick(1.0).unwrap();
        game.entities().skip(1).collect::<Vec<_>>().into_iter().for_each(|it| _ = game.despawn(it));
        held() - before
    });
    let one_wave = (COUNT as usize * size_of::<Stats>()).cast_signed();
    // The queue takes two waves to reach its size.
    assert!(peaks[3] - peaks[1] < one_wave / 2, "{peaks:?}");

    game.tick(1.0).unwrap();
    game.shrink_to_fit();
    let slots = 4 * COUNT as usize;
    assert!(held() - before < (5 * slots + 50_000).cast_signed(), "{}", held() - before);
    wave(&mut game, 0, 0..COUNT).into_iter().for_each(|entity| _ = game.despawn(entity));
    assert!(bytes(|| drop(game.clone())) < 5 * slots + 60_000);
    assert_eq!(game.get::<Stats>(survivor).unwrap().0[..2], [7, 12]);
}

#[test]
fn moving_blocks_changes_no_value_and_no_result() {
    for seed in 0..4 {
        let (mut dice, mut alive, mut next) = (Dice(seed), Vec::<(Entity, u64)>::new(), 0);
        let [mut game, mut twin, mut spare] = [(); 3].map(|()| Path::ALONE.force(Game::new()));
        for _ in 0..40 {
            let (kind, ids) = (dice.below(4), next..next + dice.below(2500) as u64);
            let spawned = wave(&mut game, kind, ids.clone());
            assert_eq!(spawned, wave(&mut twin, kind, ids.clone()));
            alive.extend(spawned.into_iter().zip(ids.clone()));
            next = ids.end;
            let (share, (a, id), (b, _)) =
                (dice.pick(&[1, 2, 300, 300]), dice.pick(&alive), dice.pick(&alive));
            let doomed: Vec<_> = alive.extract_if(.., |_| dice.below(share) != 0).collect();
            let (delay, is_on) = (dice.below(4) as f32, dice.below(2) == 0);
            for game in [&mut game, &mut twin] {
                _ = (
                    game.link(a, b, Likes(id)),
                    game.set_enabled(b, is_on),
                    game.send_after(delay, a, Wake),
                );
                doomed.iter().for_each(|it| assert!(game.despawn(it.0)));
            }
            match dice.below(4) {
                0 => game.shrink_to_fit(),
                1 => {
                    spare.clone_from(&game);
                    std::mem::swap(&mut game, &mut spare);
                }
                _ => {}
            }
            [&mut game, &mut twin].into_iter().for_each(|game| game.tick(1.0).unwrap());
            assert_eq!(game.difference(&twin), None);
            assert_eq!(game.query_all::<&Stats>().count(), alive.len());
            for &(entity, id) in &alive {
                assert_eq!(game.get::<Stats>(entity).unwrap().0[15], id);
                assert!(game.get::<Boxed>(entity).is_none_or(|boxed| boxed.0 == id));
                if game.get::<Name>(entity).is_some() && game.is_enabled(entity) {
                    assert!(game.find(&Name(id.to_string())).eq([entity]));
                }
            }
        }
    }
}

#[test]
fn timers_that_have_ended_are_not_copied() {
    let mut game = Path::ALONE.force(Game::new());
    let sleeper = game.spawn((Stats([0; 16]), Age));
    (0..20_000).for_each(|_| _ = game.send_after(0.5, sleeper, Wake));
    let [late, cancelled] = [1.5, 1.75].map(|delay| game.send_after(delay, sleeper, Wake));
    game.tick(1.0).unwrap();
    game.tick(0.25).unwrap();

    // The places of the events stay, at 4 bytes each. The timers took 100 each.
    let mut copy = None;
    let size = bytes(|| copy = Some(game.clone()));
    assert!(size < 200_000, "{size}");
    let mut copy = copy.unwrap();
    for game in [&mut game, &mut copy] {
        assert!(game.remaining(late).is_some_and(|left| (left - 0.25).abs() < 1e-4));
        game.cancel(cancelled);
        game.tick(1.0).unwrap();
        assert_eq!((game.remaining(late), game.remaining(cancelled)), (None, None));
    }
    assert_eq!(game.difference(&copy), None);
}
