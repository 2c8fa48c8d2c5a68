//! Local events are delivered by shorter ways, in runs or mixed, as is a lone event that one sets off.
//! Listing the events as outputs rules those out, and must change nothing else.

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

/// It is on some doors, and stops or changes some knocks.
#[behavior(intercepts = Knock, posts = Reply)]
struct Latch;

impl Intercept<Knock> for Latch {
    fn intercept(&mut self, knock: &mut Knock, _: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        knock.0 ^= cx.rng().range(0..1000_u32);
        if knock.0.is_multiple_of(7) {
            cx.post(Reply(knock.0));
        }
        if knock.0.is_multiple_of(3) { Verdict::Cancel } else { Verdict::Pass }
    }
}

#[system(writes = Log, on = Knock)]
struct Porter;

impl On<Knock> for Porter {
    fn on(&mut self, knock: &Knock, me: Me<Self>, cx: &mut Cx<Self>) {
        me.log.0.extend(cx.target().map(|door| (door, "porter", knock.0)));
    }
}

/// It is on no entity. Peeking at what it writes rules the shorter ways out for a `Changed`.
#[behavior(on = Changed<Trail>, writes = Trail, peeks = Trail)]
struct Absent;

impl On<Changed<Trail>> for Absent {
    fn on(&mut self, _: &Changed<Trail>, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Trail, resources = Log, events = (Knock, Reply, Bell), schedule = (Door, Ear, Latch, Porter))]
struct Short;

#[world(attributes = Trail, resources = Log, outputs = (Knock, Reply, Bell), schedule = (Door, Ear, Latch, Porter, Absent))]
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
            let door = (Trail(0), Door { neighbour: doors[at] }, Ear);
            doors.push(if at % 4 == 0 { game.spawn((door, Latch)) } else { game.spawn(door) });
        }
        let knocks = *random.pick(&[0.0, 0.5, 1.0]).unwrap();
        for _ in 0..random.range(1..70) {
            let (door, seed) = (*random.pick(&doors).unwrap(), random.range(0..u32::MAX));
            match random.chance(knocks) {
                true => game.send(door, Knock(seed)),
                false => game.send(door, Reply(seed)),
            }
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
