//! An event with one subscriber is delivered by a shorter way, as is a lone event that it sets off.
//! Listing the events as outputs rules that way out, and must change nothing else.

use ecs_core::Random;
use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone, Debug, PartialEq)]
struct Trail(u32);

#[resource]
#[derive(Default)]
struct Log(Vec<(Entity, &'static str, u32)>);

/// Each carries the seed of what it sets off.
#[event]
struct Knock(u32);
#[event]
struct Reply(u32);
#[event(game)]
struct Bell(u32);

#[behavior(writes = (Trail, Log), on = (Knock, Reply, Changed<Trail>), posts = (Knock, Reply, Bell), despawns)]
struct Door {
    neighbour: Entity,
}

impl Door {
    fn react(&self, name: &'static str, seed: u32, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.log.0.push((cx.entity(), name, seed));
        let mut random = Random::new(seed.into());
        for _ in 0..[0, 0, 1, 1, 1, 1, 2, 3][random.range(0..8_usize)] {
            let seed = random.range(0..u32::MAX);
            match random.range(0..100) {
                0 => cx.despawn(self.neighbour),
                1..10 => cx.post(Bell(seed)),
                10..30 => me.trail.set(Trail(seed)),
                30..60 => cx.send(self.neighbour, Knock(seed)),
                _ => cx.post(Reply(seed)),
            }
        }
    }
}

impl On<Knock> for Door {
    fn on(&mut self, knock: &Knock, me: Me<Self>, cx: &mut Cx<Self>) {
        self.react("knock", knock.0, me, cx);
    }
}

impl On<Reply> for Door {
    fn on(&mut self, reply: &Reply, me: Me<Self>, cx: &mut Cx<Self>) {
        self.react("reply", reply.0, me, cx);
    }
}

impl On<Changed<Trail>> for Door {
    fn on(&mut self, change: &Changed<Trail>, me: Me<Self>, cx: &mut Cx<Self>) {
        self.react("change", change.after.0.wrapping_sub(change.before.0), me, cx);
    }
}

#[behavior(writes = Log, on = Bell)]
struct Ear;

impl On<Bell> for Ear {
    fn on(&mut self, bell: &Bell, me: Me<Self>, cx: &mut Cx<Self>) {
        me.log.0.push((cx.entity(), "bell", bell.0));
    }
}

/// A second subscriber, on no entity.
#[behavior(on = Changed<Trail>)]
struct Absent;

impl On<Changed<Trail>> for Absent {
    fn on(&mut self, _: &Changed<Trail>, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Trail, resources = Log, events = (Knock, Reply, Bell), schedule = (Door, Ear))]
struct Short;

#[world(attributes = Trail, resources = Log, outputs = (Knock, Reply, Bell), schedule = (Door, Ear, Absent))]
struct Long;

macro_rules! play {
    ($world:ty, $seed:expr) => {{
        let (mut game, mut random) = (<$world>::new(), Random::new($seed));
        let mut limits = game.limits();
        (limits.depth, limits.requests) = (random.range(0..9), random.range(0..12));
        limits.calls = random.range(0..60);
        game.set_limits(limits);
        let mut doors = vec![Entity::DEAD];
        for at in 0..30 {
            doors.push(game.spawn((Trail(0), Door { neighbour: doors[at] }, Ear)));
        }
        for _ in 0..random.range(1..50) {
            game.send(doors[random.range(0..doors.len())], Knock(random.range(0..u32::MAX)));
        }
        let result = game.flush();
        let mut dropped: Vec<_> = game.dropped().iter().map(|count| format!("{count:?}")).collect();
        dropped.sort_unstable();
        (result, dropped, std::mem::take(&mut game.resource_mut::<Log>().0))
    }};
}

#[test]
fn order_drops_and_cuts_are_the_same_either_way() {
    let mut cut = 0;
    for seed in 0..400 {
        let short = play!(Short, seed);
        assert_eq!(short, play!(Long, seed), "seed {seed}");
        cut += usize::from(short.0.is_err());
    }
    assert!((100..400).contains(&cut), "{cut} runs were cut");
}
