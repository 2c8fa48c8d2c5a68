//! `cx.rng()`: what its streams depend on, and what they do not.

use crate::support::Path;
use ecs_core::Random;
use ecs_core::prelude::*;
use std::collections::BTreeSet;

#[attribute]
#[derive(Default)]
struct Rolls(Vec<u64>);

#[event]
struct Poke;

#[behavior(writes = Rolls, on = Poke)]
struct Gambler;

impl Update for Gambler {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.rolls.0.extend([cx.rng().bits(), cx.rng().bits()]);
    }
}

impl On<Poke> for Gambler {
    fn on(&mut self, _: &Poke, me: Me<Self>, cx: &mut Cx<Self>) {
        me.rolls.0.push(cx.rng().bits());
    }
}

#[behavior(on = Poke)]
struct Rival(Vec<u64>);

impl Update for Rival {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.push(cx.rng().bits());
    }
}

impl On<Poke> for Rival {
    fn on(&mut self, _: &Poke, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.push(cx.rng().bits());
    }
}

struct Frame;

#[world(attributes = Rolls, events = Poke, schedule = Gambler, schedules = (Frame: Gambler))]
struct Alone;

#[world(attributes = Rolls, events = Poke, schedule = (Rival, Gambler))]
struct Crowded;

/// The rolls of `count` gamblers over two ticks, with two pokes before each.
macro_rules! play {
    ($game:ident, $count:expr, $($rival:expr)?) => {{
        let all = $game.spawn_batch((0..$count).map(|_| (Rolls::default(), Gambler, $($rival)?)));
        for _ in 0..2 {
            all.iter().chain(&all).for_each(|&entity| $game.send(entity, Poke));
            $game.tick(1.0).unwrap();
        }
        $game.query::<&Rolls>().flat_map(|rolls| rolls.0.clone()).collect::<Vec<_>>()
    }};
}

#[test]
fn rolls_do_not_depend_on_threads_other_behaviors_or_other_entities() {
    let mut game = Alone::new();
    let expected = play!(game, 600,);
    for path in Path::ALL {
        let mut game = path.force(Crowded::new());
        assert!(play!(game, 600, Rival(Vec::new())) == expected);
    }
    let mut game = Alone::new();
    assert_eq!(play!(game, 2,), expected[..16]);
}

#[test]
fn each_seed_tick_entity_behavior_and_call_gets_numbers_of_its_own() {
    let mut rolls = Vec::new();
    for seed in 0..4 {
        let mut game = Crowded::new();
        game.set_seed(seed);
        rolls.extend(play!(game, 300, Rival(Vec::new())));
        rolls.extend(game.query::<&Rival>().flat_map(|rival| &rival.0));
    }
    assert_eq!(rolls.iter().collect::<BTreeSet<_>>().len(), 4 * 300 * 14);
    for bit in 0..64 {
        let ones = rolls.iter().filter(|&roll| roll >> bit & 1 == 1).count();
        assert!(ones.abs_diff(rolls.len() / 2) < 300, "bit {bit} is set {ones} times");
    }
}

#[test]
fn a_further_schedule_rolls_afresh_each_run_and_leaves_the_main_one_alone() {
    let rolls = |frames| {
        let mut game = Alone::new();
        let entity = game.spawn((Rolls::default(), Gambler));
        game.tick(1.0).unwrap();
        (0..frames).for_each(|_| game.run::<Frame>(1.0).unwrap());
        game.tick(1.0).unwrap();
        game.remove::<Gambler>(entity).unwrap();
        game.remove::<Rolls>(entity).unwrap().0
    };
    assert_eq!(rolls(3).iter().collect::<BTreeSet<_>>().len(), 10);
    assert_eq!(rolls(3)[8..], rolls(0)[2..]);
}

/// Saves and replays depend on these.
#[test]
fn the_numbers_are_pinned() {
    // The published first outputs of SplitMix64 for the seed 0.
    let mut random = Random::new(0);
    assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    let mut random = Random::new(0);
    let drawn =
        (random.range(0..100), random.range(-5..=5), random.fraction(), random.range(1.0..3.0));
    assert_eq!(drawn, (88, -1, 0.026433766, 2.9417639_f32));
    let mut game = Alone::new();
    game.set_seed(42);
    assert_eq!(
        play!(game, 1,)[..4],
        [
            0xfe2b_4dd6_bd71_e030,
            0x1dc8_0d21_5fb0_49c5,
            0x0a30_0e54_2e86_1d89,
            0xa0dd_5241_62f9_12ef
        ]
    );
}

#[test]
fn ranges_reach_both_ends_and_nothing_beyond() {
    let mut random = Random::new(5);
    let mut seen = |draw: fn(&mut Random) -> i64| {
        (0..2000)
            .map(|_| draw(&mut random))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
    };
    assert_eq!(seen(|random| random.range(-2..2)), [-2, -1, 0, 1]);
    assert_eq!(seen(|random| random.range(i64::MAX - 1..=i64::MAX)), [i64::MAX - 1, i64::MAX]);
    assert_eq!(seen(|random| random.range(i64::MIN..=i64::MAX)).len(), 2000);
    assert_eq!(seen(|random| random.range(0..=u64::MAX) as i64).len(), 2000);
    assert_eq!(seen(|random| random.range(-1.0..2.0_f64).floor() as i64), [-1, 0, 1]);
    assert_eq!(seen(|random| random.range(f32::MIN..f32::MAX).is_finite().into()), [1]);
    assert_eq!(seen(|random| (random.range(1.0..1.0_f32.next_up()) == 1.0).into()), [1]);
    assert_eq!(seen(|random| (random.chance(0.0) || !random.chance(1.0)).into()), [0]);
    assert_eq!(seen(|random| *random.pick(&[7, 9]).unwrap()), [7, 9]);
    assert_eq!(random.pick::<u8>(&[]), None);
}

#[test]
#[should_panic = "`Random::range` was given an empty range"]
fn an_empty_range_panics() {
    Random::new(0).range(0..0_u8);
}

#[test]
fn it_works_with_the_rand_traits() {
    use rand::seq::SliceRandom;
    use rand::{Rng, RngExt};

    let mut bytes = [0; 11];
    Random::new(0).fill_bytes(&mut bytes);
    assert_eq!(bytes, [0xaf, 0xcd, 0x1d, 0x7b, 0x39, 0xa8, 0x20, 0xe2, 0xf4, 0x65, 0xb9]);
    let mut random = Random::new(0);
    assert_eq!((random.next_u32(), random.next_u64()), (0xe220_a839, 0x6e78_9e6a_a1b9_65f4));
    assert!((10..20).contains(&random.random_range(10..20)));
    let mut deck: Vec<_> = (0..52).collect();
    deck.shuffle(&mut random);
    assert!(!deck.is_sorted());
}

#[test]
fn a_shuffle_gives_each_order_equally_often() {
    let mut random = Random::new(1);
    random.shuffle::<u8>(&mut []);
    let mut counts = std::collections::BTreeMap::new();
    for _ in 0..24_000 {
        let mut items = [0, 1, 2, 3];
        random.shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 24);
    assert!(counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
}
