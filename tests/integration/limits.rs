//! Long chains of requests finish, and loops are cut.

use ecs_core::prelude::*;
use ecs_core::{DropReason, Error, Limits, Runaway};

#[event]
struct Ignite;
#[event]
struct Ping;
#[event]
struct Pong;
#[event]
struct Split;
#[event]
struct Count(u32);
#[event]
struct Done;
#[event(game)]
struct Shout;
#[event(game)]
struct Roll;

#[behavior(on = Ignite, posts = Ignite, despawns)]
struct Barrel(Entity);

impl On<Ignite> for Barrel {
    fn on(&mut self, _: &Ignite, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(self.0, Ignite);
        cx.despawn(cx.entity());
    }
}

#[behavior(on = Ping, posts = Pong)]
struct Left;

impl On<Ping> for Left {
    fn on(&mut self, _: &Ping, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Pong);
    }
}

#[behavior(on = Pong, posts = Ping)]
struct Right;

impl On<Pong> for Right {
    fn on(&mut self, _: &Pong, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Ping);
    }
}

#[behavior(on = Split, posts = Split)]
struct Hydra;

impl On<Split> for Hydra {
    fn on(&mut self, _: &Split, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Split);
        cx.post(Split);
    }
}

/// Posts `self.0` events with a count one lower, and counts its calls.
#[behavior(on = Count, posts = Count)]
struct Tree(u32, u64);

impl On<Count> for Tree {
    fn on(&mut self, count: &Count, _: Me<Self>, cx: &mut Cx<Self>) {
        self.1 += 1;
        if let Some(lower) = count.0.checked_sub(1) {
            (0..self.0).for_each(|_| cx.post(Count(lower)));
        }
    }
}

/// Answers a shout with this many of its own.
#[behavior(on = Shout, posts = Shout)]
struct Echo(u8);

impl On<Shout> for Echo {
    fn on(&mut self, _: &Shout, _: Me<Self>, cx: &mut Cx<Self>) {
        (0..self.0).for_each(|_| cx.post(Shout));
    }
}

#[behavior(on = Roll, posts = Done)]
struct Answer;

impl On<Roll> for Answer {
    fn on(&mut self, _: &Roll, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Done);
    }
}

#[behavior(on = Attached, spawns = Cell)]
struct Divide(Vec<Entity>);

#[prefab]
struct Cell(Divide);

impl On<Attached> for Divide {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = (0..2).map(|_| cx.spawn(Cell(Divide(Vec::new())))).collect();
    }
}

#[behavior(on = Attached, spawns = (Hen, Egg))]
struct Breed(bool);

#[prefab]
struct Hen(Breed);

#[prefab]
struct Egg(Breed);

impl On<Attached> for Breed {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        _ = if self.0 { cx.spawn(Egg(Breed(false))) } else { cx.spawn(Hen(Breed(true))) };
    }
}

#[behavior(posts = (Ping, Done))]
struct Starter;

impl Update for Starter {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Ping);
        cx.post(Done);
    }
}

#[system(posts = Roll)]
struct Last;

impl Update for Last {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Roll);
    }
}

#[world(
    events = (Ignite, Ping, Pong, Split, Count, Shout, Roll),
    outputs = Done,
    schedule = (Barrel, Left, Right, Hydra, Tree, Echo, Answer, Divide, Breed, Starter, Last),
)]
struct Game;

fn limited(change: impl FnOnce(&mut Limits)) -> Game {
    let mut game = Game::new();
    let mut limits = game.limits();
    change(&mut limits);
    game.set_limits(limits);
    game
}

fn runaway(result: ecs_core::Result) -> Runaway {
    match result {
        Err(Error::Runaway(runaway)) => *runaway,
        other => panic!("expected a runaway, got {other:?}"),
    }
}

fn links(runaway: &Runaway) -> Vec<(&str, &str)> {
    let links = runaway.links.iter();
    let mut links: Vec<_> =
        links.map(|link| (link.sender.as_deref().unwrap_or("host"), &*link.request)).collect();
    links.sort_unstable();
    links
}

#[test]
fn a_chain_reaction_through_100_000_entities_finishes() {
    let mut game = Game::new();
    let first = (0..100_000).fold(Entity::DEAD, |next, _| game.spawn(Barrel(next)));
    game.send(first, Ignite);
    game.flush().unwrap();
    assert!(game.is_empty());
}

#[test]
fn the_default_limits_cut_an_endless_loop_and_name_it() {
    let mut game = Game::new();
    let table = game.spawn((Left, Right));
    game.send(table, Ping);
    assert_eq!(
        game.flush().unwrap_err().to_string(),
        "a chain of requests was cut at the `depth` limit of 1000000: `Ping` from `Right` -> \
         `Pong` from `Left`; end the loop, or raise the limit with `set_limits`"
    );
    game.flush().unwrap();
}

#[test]
fn a_doubling_loop_is_cut() {
    let mut game = limited(|limits| limits.requests = 1000);
    let hydra = game.spawn(Hydra);
    game.send(hydra, Split);
    let cut = runaway(game.flush());
    assert_eq!((cut.limit, cut.value, cut.count), ("requests", 1000, 1));
    assert_eq!(links(&cut), [("Hydra", "Split")]);
    let dropped = game.dropped();
    assert_eq!((dropped.len(), &dropped[0].reason), (1, &DropReason::Runaway));
}

#[test]
fn game_level_loops_are_cut_whether_all_repost_or_one() {
    for (everyone, limit) in [(1, "requests"), (0, "calls")] {
        let mut game = limited(|limits| (limits.requests, limits.calls) = (5000, 50_000));
        game.spawn(Echo(1));
        game.spawn_batch((0..500).map(|_| Echo(everyone)));
        game.post(Shout);
        let cut = runaway(game.flush());
        assert_eq!((cut.limit, links(&cut)), (limit, vec![("Echo", "Shout")]));
    }
}

#[test]
fn the_depth_limit_is_exact() {
    for (generations, calls, finishes) in [(10, 11, true), (11, 11, false)] {
        let mut game = limited(|limits| limits.depth = 10);
        let tree = game.spawn(Tree(1, 0));
        game.send(tree, Count(generations));
        assert_eq!(game.flush().is_ok(), finishes);
        assert_eq!(game.get::<Tree>(tree).unwrap().1, calls);
    }
}

#[test]
fn each_request_from_the_host_has_a_budget_of_its_own() {
    // One tree has 126 descendants.
    let mut game = limited(|limits| limits.requests = 126);
    let tree = game.spawn(Tree(2, 0));
    (0..50).for_each(|_| game.send(tree, Count(6)));
    game.flush().unwrap();
    assert_eq!(game.get::<Tree>(tree).unwrap().1, 50 * 127);
}

#[test]
fn local_events_leave_the_calls_limit_alone_however_they_are_delivered() {
    let mut game = limited(|limits| limits.calls = 50);
    let tree = game.spawn(Tree(100, 0));
    let first = (0..100).fold(Entity::DEAD, |next, _| game.spawn(Barrel(next)));
    game.send(tree, Count(2));
    game.send(first, Ignite);
    game.flush().unwrap();
    assert_eq!((game.get::<Tree>(tree).unwrap().1, game.len()), (10_101, 1));
}

#[test]
fn one_events_fan_out_does_not_use_up_the_limits() {
    let mut game = limited(|limits| (limits.requests, limits.calls) = (10, 10));
    game.spawn_batch((0..3000).map(|_| Answer));
    game.tick(1.0).unwrap();
    assert_eq!(game.drain::<Done>().count(), 3000);
}

#[test]
fn a_cut_spares_the_other_requests_and_the_rest_of_the_tick() {
    let mut game = limited(|limits| limits.depth = 100);
    let loopers = game.spawn_batch((0..3).map(|_| (Left, Right, Starter)));
    let bystander = game.spawn(Answer);
    for _ in 0..2 {
        let error = game.tick(1.0).unwrap_err();
        assert!(error.to_string().contains("(and 2 more chains)"), "{error}");
        assert_eq!(links(&runaway(Err(error))), [("Left", "Pong"), ("Right", "Ping")]);
        let done: Vec<_> = game.drain::<Done>().filter_map(|(target, _)| target).collect();
        assert_eq!(done, [&loopers[..], &[bystander]].concat());
    }
}

#[test]
fn the_handle_of_a_spawn_that_was_cut_never_comes_to_life() {
    let mut game = limited(|limits| limits.depth = 20);
    game.spawn(Cell(Divide(Vec::new())));
    assert_eq!(links(&runaway(game.flush())), [("Divide", "spawn")]);
    let promised = game.query::<&Divide>().flat_map(|divide| divide.0.iter().copied());
    let cut: Vec<_> = promised.filter(|&entity| !game.contains(entity)).collect();
    assert!(cut.len() >= 20);
    game.spawn_batch((0..300).map(|_| Cell(Divide(Vec::new()))));
    assert!(cut.iter().all(|&entity| !game.contains(entity)));
}

#[test]
fn earlier_cuts_leave_a_later_request_its_full_limits() {
    let mut game = limited(|limits| limits.depth = 2000);
    let (looping, sound) = (game.spawn(Tree(1, 0)), game.spawn(Tree(1, 0)));
    (0..10).for_each(|_| game.send(looping, Count(u32::MAX)));
    game.send(sound, Count(2000));
    assert_eq!(runaway(game.flush()).count, 10);
    assert_eq!(game.get::<Tree>(sound).unwrap().1, 2001);
}

fn turns(game: &Game) -> u64 {
    game.query::<&Tree>().map(|tree| tree.1).sum()
}

#[test]
fn a_thousand_looping_entities_cost_what_a_few_do() {
    for branches in [1, 2] {
        let mut game = limited(|limits| (limits.depth, limits.requests) = (40_000, 80_000));
        let trees = game.spawn_batch((0..1000).map(|_| Tree(branches, 0)));
        // The next call starts with the full limits again.
        for call in 1..3 {
            trees.iter().for_each(|&tree| game.send(tree, Count(u32::MAX)));
            assert_eq!(runaway(game.flush()).count, 1000);
            assert!((call * 80_000..call * 130_000).contains(&turns(&game)), "{}", turns(&game));
        }
    }
}

#[test]
fn ten_spawning_loops_leave_about_what_one_does() {
    let left = |count| {
        let mut game = limited(|limits| limits.requests = 100_000);
        game.spawn_batch((0..count).map(|_| Cell(Divide(Vec::new()))));
        assert_eq!(runaway(game.flush()).count, 2 * count);
        game.len()
    };
    assert!(left(10) < left(1) * 3 / 2);
}

#[test]
fn a_loop_through_two_prefabs_of_one_behavior_has_one_link() {
    let mut game = limited(|limits| limits.depth = 100);
    game.spawn(Hen(Breed(true)));
    assert_eq!(links(&runaway(game.flush())), [("Breed", "spawn")]);
}

#[test]
fn a_long_sound_chain_finishes_after_many_cuts() {
    let mut game = limited(|limits| limits.depth = 5000);
    let tables = game.spawn_batch((0..100).map(|_| (Left, Right)));
    let first = (0..4000).fold(Entity::DEAD, |next, _| game.spawn(Barrel(next)));
    let tree = game.spawn(Tree(1, 0));
    tables.iter().for_each(|&table| game.send(table, Ping));
    game.send(first, Ignite);
    game.send(tree, Count(4000));
    assert_eq!(runaway(game.flush()).count, 100);
    assert_eq!((game.len(), turns(&game)), (101, 4001));
}
