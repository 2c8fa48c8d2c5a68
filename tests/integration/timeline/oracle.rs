//! `why` on seeded programs whose logic notes each write as it makes it.

use crate::support::{Dice, Path};
use ecs_core::host::*;
use ecs_core::prelude::*;
use ecs_core::timeline::*;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::time::Duration;

/// Each event carries the numbers of itself and of those that led to it, the latest first.
type Trail = Vec<u32>;

#[derive(Debug, PartialEq)]
struct Write {
    step: u64,
    by: String,
    /// The values before and after. A death has none.
    values: [Option<u8>; 2],
    trail: Trail,
}

thread_local! {
    /// What has happened to whom. While it is `None`, steps are being replayed.
    static ORACLE: RefCell<Option<Vec<(Entity, Write)>>> = const { RefCell::new(None) };
}

fn note(entity: Entity, step: u64, by: &str, values: [Option<u8>; 2], trail: &[u32]) {
    let write = || Write { step, by: by.to_owned(), values, trail: trail.to_vec() };
    if values[0] != values[1] || values[0].is_none() {
        ORACLE.with_borrow_mut(|all| all.iter_mut().for_each(|all| all.push((entity, write()))));
    }
}

/// It has few values, so that many changes are undone.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Level(u8);

#[event]
#[derive(Clone, Serialize, Deserialize)]
struct Ping(Trail);

#[event(game)]
#[derive(Clone, Serialize, Deserialize)]
struct Roll(Trail);

#[prefab]
struct Node {
    level: Level,
    relay: Relay,
}

fn extended(trail: &[u32], number: u32) -> Trail {
    [&[number], trail].concat()
}

#[behavior(writes = Level, on = Ping, posts = (Ping, Roll), despawns)]
#[derive(Clone, Serialize, Deserialize)]
struct Relay(Vec<Entity>);

impl Relay {
    fn act(&self, trail: &[u32], level: &mut Level, cx: &mut Cx<Self>) {
        for _ in 0..if trail.len() < 7 { 3 } else { 0 } {
            let (choice, number) = (cx.rng().range(0..100), cx.rng().range(0..u32::MAX));
            let (peer, next) = (self.0[number as usize % self.0.len()], extended(trail, number));
            match choice {
                0..14 => cx.send(peer, Ping(next)),
                14..22 => _ = cx.send_after((number % 40) as f32, peer, Ping(next)),
                22..24 => cx.post(Roll(next)),
                _ => {}
            }
        }
        if cx.rng().range(0..3) == 0 {
            let old = std::mem::replace(&mut level.0, cx.rng().range(0..3));
            note(cx.entity(), cx.ticks(), "Relay", [Some(old), Some(level.0)], trail);
        }
    }
}

impl Update for Relay {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.rng().range(0..20) == 0 {
            self.act(&[], me.level, cx);
        }
    }
}

impl On<Ping> for Relay {
    fn on(&mut self, Ping(trail): &Ping, me: Me<Self>, cx: &mut Cx<Self>) {
        if trail[0] % 50 == 0 {
            note(cx.entity(), cx.ticks(), "Relay", [None, None], trail);
            return cx.despawn(cx.entity());
        }
        self.act(trail, me.level, cx);
    }
}

#[system(writes = Level, on = Roll)]
#[derive(Clone, Serialize, Deserialize)]
struct Shuffle;

impl On<Roll> for Shuffle {
    fn on(&mut self, Roll(trail): &Roll, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (entity, level) in join(&mut me.level) {
            if cx.rng().range(0..6) == 0 {
                let old = std::mem::replace(&mut level.0, cx.rng().range(0..3));
                note(entity, cx.ticks(), "Shuffle", [Some(old), Some(level.0)], trail);
            }
        }
    }
}

#[world(attributes = Level, events = (Ping, Roll), schedule = (Relay, Shuffle))]
#[derive(Clone, Serialize, Deserialize)]
struct Net;

fn spawn(net: &mut Net) -> Entity {
    let mut peers: Vec<_> = net.entities().collect();
    peers.push(Entity::DEAD);
    let node = net.spawn(Node { level: Level(0), relay: Relay(peers) });
    note(node, net.ticks(), "the host", [None, Some(0)], &[]);
    node
}

fn as_write(why: Why) -> Write {
    let level = |value: Option<InspectedValue>| Some(value?.data?.to_string().parse().unwrap());
    let events = why.chain.iter().filter(|cause| cause.what == "Ping" || cause.what == "Roll");
    let number =
        |cause: &Cause| cause.value.as_ref()?.data.as_ref()?.get("0")?.to_string().parse().ok();
    assert!(why.is_whole && why.skimmed.is_none());
    assert!(why.chain.is_sorted_by(|later, earlier| later.step >= earlier.step));
    let trail = events.map(|cause| number(cause).unwrap()).collect();
    Write { step: why.step, by: why.by.name, values: [why.before, why.after].map(level), trail }
}

#[test]
fn why_agrees_with_the_oracle() {
    let (mut longest, mut deaths) = (0, 0);
    for seed in 0..6 {
        let (mut net, mut dice) = (Path::ALONE.force(Net::new()), Dice(seed));
        net.set_seed(seed);
        let mut timeline =
            Timeline::new(net, |net: &mut Net, &(spawns, ping): &(bool, Option<(Entity, u32)>)| {
                ping.iter().for_each(|&(target, number)| net.send(target, Ping(vec![number])));
                net.tick(1.0).unwrap();
                spawns.then(|| spawn(net))
            });
        timeline.set_patience(Duration::MAX);
        timeline.set_memory_budget([usize::MAX, 30_000][seed as usize % 2]);
        ORACLE.set(Some(Vec::new()));
        let mut nodes = Vec::from_iter(timeline.step((true, None)));
        for _ in 0..400 {
            let ping = (dice.below(3) == 0).then(|| (dice.pick(&nodes), dice.roll() as u32));
            nodes.extend(timeline.step((dice.below(12) == 0, ping)));
            if dice.below(50) == 0 {
                nodes.push(timeline.edit(spawn));
            }
        }
        let oracle = ORACLE.take().unwrap();

        for present in [401, 40 + dice.below(300) as u64] {
            timeline.seek(present).unwrap();
            for &node in &nodes {
                let past =
                    oracle.iter().filter(|it| it.0 == node && it.1.step <= present).map(|it| &it.1);
                let (death, writes): (Vec<_>, Vec<_>) =
                    past.partition(|it| it.values == [None, None]);
                let answers = [timeline.why::<Level>(node), timeline.why_despawned(node)];
                for (answer, expected) in answers.into_iter().zip([writes.last(), death.last()]) {
                    assert_eq!(
                        answer.ok().map(as_write).as_ref(),
                        expected.copied(),
                        "seed {seed}, {node}"
                    );
                    longest = longest.max(expected.map_or(0, |write| write.trail.len()));
                }
                deaths += death.len();
            }
        }
    }
    assert!(longest >= 5 && deaths >= 20, "the programs are too tame: {longest}, {deaths}");
}
