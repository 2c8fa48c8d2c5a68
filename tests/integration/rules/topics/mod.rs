//! The same comparison for lifecycle, timers, states and relations. At random points the real world is
//! replaced with a copy, or with what a save of it loads as.

mod naive;
mod real;
mod script;

use super::real::HANDLES;
use crate::support::{Dice, Path, logged, mix};
use ecs_core::{Error, lifecycle::*, prelude::*, relations::*, timers::*};
use naive::{Naive, Refusal, Request};
use real::*;
use script::{Act, Kit, Mind, Rel, Who, act};
use std::collections::{BTreeMap, BTreeSet};

fn name(reason: &impl std::fmt::Debug) -> Refusal {
    let all = ["Dead", "Requires", "Cycle", "SwitchedOff", "SameEnds", "Taken"];
    all.into_iter().find(|name| format!("{reason:?}").starts_with(name)).unwrap()
}

fn refusal<T>(result: ecs_core::Result<T>) -> Result<(), Refusal> {
    match result {
        Ok(_) | Err(Error::Absent { .. }) => Ok(()),
        Err(Error::Missing { .. } | Error::Required { .. }) => Err("Requires"),
        Err(Error::LinkRefused { reason, .. }) => Err(name(&reason)),
        Err(other) => Err(name(&other)),
    }
}

/// Makes one random call on both.
fn host_call(game: &mut Game, naive: &mut Naive, dice: &mut Dice) {
    let own = dice.pick(&naive.roster);
    let mut act = act(dice, own, &naive.roster);
    if game.len() < 5 {
        act = Act::Spawn(None, Mind { key: dice.roll(), fuel: 3 });
    }
    let result = match act {
        Act::Spawn(parent, mind) => {
            let spawned = match parent.flatten() {
                Some(parent) => game.spawn_child(parent, Unit::new(mind)),
                None => Ok(game.spawn(Unit::new(mind))),
            };
            let request =
                Request::Spawn(*spawned.as_ref().unwrap_or(&Entity::DEAD), parent.flatten(), mind);
            return assert_eq!(refusal(spawned), naive.execute(Who::Host, request));
        }
        Act::Timer { aim: Some(target), delay, repeats, .. } => {
            let send = if repeats { Game::send_every } else { Game::send_after };
            send(game, delay, target, Ping);
            let timer = Act::Timer { aim: Some(target), delay, repeats, is_bound: false };
            return naive.request(Who::Host, own, vec![timer]);
        }
        Act::Send(Some(a)) => {
            game.send(a, Ping);
            return naive.request(Who::Host, own, vec![act]);
        }
        Act::Despawn(Some(a)) => game.despawn(a).then_some(()).ok_or("Dead"),
        Act::SetParent(Some(a), Some(Some(b))) => refusal(game.set_parent(a, b)),
        Act::Switch(Some(a), is_on) => refusal(game.set_enabled(a, is_on)),
        Act::Apply(Some(a), kit, mind) => {
            with_prefab!(kit, mind, it => refusal(game.insert(a, it)))
        }
        Act::InsertLoad(Some(a)) => refusal(game.insert(a, Load)),
        Act::Remove(Some(a), Who::Mood) => refusal(game.remove::<Mood>(a)),
        Act::Remove(Some(a), Who::Load) => refusal(game.remove::<Load>(a)),
        Act::Link(rel, Some(a), Some(b), value) if value < 60 => {
            with_relation!(rel, R => refusal(game.link(a, b, R(value))))
        }
        Act::Unlink(rel, Some(a), Some(Some(b))) => {
            with_relation!(rel, R => refusal(game.unlink::<R>(a, b)))
        }
        Act::Unlink(rel, Some(a), None) => {
            with_relation!(rel, R => refusal(game.unlink_all::<R>(a)))
        }
        _ if dice.below(3) == 0 => {
            game.flush().unwrap();
            return naive.flush();
        }
        _ => {
            let dt = dice.pick(&[0.5, 1.0, 3.0]);
            game.tick(dt).unwrap();
            return naive.tick(dt);
        }
    };
    assert_eq!(result, naive.execute(Who::Host, Request::Plain(act)), "{act:?}");
}

fn parts(game: &Game, entity: Entity) -> Vec<Who> {
    macro_rules! present {
        ($($name:ident)*) => { [$(game.get::<$name>(entity).map(|_| Who::$name)),*] };
    }
    present!(Mood Job Load Tool Walker Agent Digger Pacer).into_iter().flatten().collect()
}

/// Compares the two, and returns the handler log since the last call.
fn compare(game: &Game, naive: &mut Naive, place: &str) -> Vec<String> {
    let (log, expected) = (logged(), std::mem::take(&mut naive.log));
    for at in 0..log.len().max(expected.len()) {
        let before = &log[at.saturating_sub(6)..at];
        assert_eq!(log.get(at), expected.get(at), "{place}, after {before:#?}");
    }
    assert!(game.query_all::<Entity>().eq(naive.things.keys().copied()), "{place}");
    assert!(
        game.query::<Entity>().eq(naive.things.keys().copied().filter(|&it| !naive.is_off(it))),
        "{place}"
    );
    for (&entity, thing) in &naive.things {
        assert!(parts(game, entity).iter().eq(thing.parts.keys()), "{place}, {entity}");
        assert_eq!(game.get::<Agent>(entity).unwrap().0, thing.mind, "{place}, {entity}");
        assert_eq!(game.parent(entity), thing.parent, "{place}, {entity}");
        assert_eq!(
            game.descendants(entity).collect::<Vec<_>>(),
            naive.family(entity)[1..],
            "{place}"
        );
        for rel in Rel::ALL {
            let found = with_relation!(rel, R => [game.targets::<R>(entity), game.sources(entity)]
                .map(|links| links.map(|(other, value)| (other, value.0)).collect::<Vec<_>>()));
            let expected = [true, false].map(|is_source| naive.related(rel, entity, is_source));
            assert_eq!(found, expected, "{place}, {entity}, {rel:?}");
        }
    }
    let mut dropped = BTreeMap::new();
    for entry in game.dropped() {
        let key = (entry.sender.unwrap_or("Host".into()), name(&entry.reason));
        *dropped.entry(key).or_default() += entry.count;
    }
    assert_eq!(dropped, naive.dropped, "{place}");
    assert!(HANDLES.with_borrow(|handles| handles.is_empty()), "{place}: extra spawns");
    log
}

/// Puts a copy of `game` in its place. `spare` is an older one.
fn replace(game: &mut Game, spare: &mut Game, dice: &mut Dice) {
    match dice.below(8) {
        0 => *spare = game.clone(),
        1 => spare.load_bytes(game.to_text().unwrap().as_bytes()).unwrap(),
        2..5 => spare.load_bytes(game.to_bytes().unwrap()).unwrap(),
        _ => spare.clone_from(game),
    }
    assert_eq!(game.checksum(), spare.checksum(), "{:?}", game.difference(spare));
    std::mem::swap(game, spare);
}

/// Returns the whole handler log, and the last checksum.
fn play(seed: u64, path: Path, is_copied: bool) -> (Vec<String>, u64) {
    let (mut game, mut spare, mut naive) = (path.force(Game::new()), Game::new(), Naive::default());
    let (mut dice, mut copier, mut log) = (Dice(mix(seed, 11)), Dice(seed), Vec::new());
    naive.roster.push(Entity::DEAD);
    for call in 0..70 {
        // The roster keeps a stale handle among the live ones.
        naive.roster.reverse();
        naive.roster.truncate(1);
        naive.roster.extend(naive.things.keys());
        game.resource_mut::<Roster>().0.clone_from(&naive.roster);
        host_call(&mut game, &mut naive, &mut dice);
        if is_copied && copier.below(8) == 0 {
            replace(&mut game, &mut spare, &mut copier);
            game = path.force(game);
        }
        log.extend(compare(&game, &mut naive, &format!("seed {seed}, call {call}, {path:?}")));
        if game.len() > 25 {
            break;
        }
    }
    (log, game.checksum())
}

#[test]
fn random_programs_follow_the_rules_through_copies_and_saves() {
    let seeds = std::env::var("SEEDS").map_or(30, |seeds| seeds.parse().unwrap());
    let mut calls = BTreeSet::new();
    for seed in 0..seeds {
        let played = play(seed, Path::ALL[0], false);
        assert!(played == play(seed, Path::ALL[1 + seed as usize % 3], true), "seed {seed}");
        calls.extend(played.0.iter().map(|line| line.split(' ').take(3).collect::<String>()));
    }
    // The programs are worth little unless they reach every handler.
    let expected = "AgentDespawningat AgentSwitchedOffat AgentSwitchedOnat AgentAddedLoad
        AgentRemovingMood AgentUnlinkedRemoved AgentUnlinkedReplaced AgentUnlinkedDespawned
        AgentRefusedDead AgentRefusedSameEnds AgentRefusedCycle AgentRefusedTaken AgentPingSome(0)
        WatcherUnlinkedDespawned WalkerRemovedat WalkerReplacedat DiggerRemovedat";
    for call in expected.split_whitespace() {
        assert!(calls.contains(call), "{call} never ran");
    }
}
