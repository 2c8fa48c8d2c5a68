//! Random programs, run by a real world and by a naive interpreter of the run-time rules. The two
//! must agree on every handler call, output, dropped request and value.

mod naive;
mod real;
mod script;
mod topics;

use crate::support::{Dice, Path, logged, mix};
use ecs_core::prelude::*;
use ecs_core::{DropReason, Error};
use naive::{BLANK, Naive, Refusal, Request, Thing, Who};
use real::*;
use script::{Kit, Note, Signal, Stat, hp_of};
use std::collections::{BTreeMap, BTreeSet};

fn refusal<T>(result: ecs_core::Result<T>) -> Result<(), Refusal> {
    match result {
        Ok(_) | Err(Error::Absent { .. }) => Ok(()),
        Err(Error::Dead { .. }) => Err(Refusal::Dead),
        Err(Error::Missing { .. } | Error::Required { .. }) => Err(Refusal::Requires),
        Err(other) => panic!("{other}"),
    }
}

/// Makes one random call on both.
fn host_call(game: &mut Game, naive: &mut Naive, dice: &mut Dice) {
    let entity = dice.pick(&naive.roster);
    let note = Note { key: dice.roll(), fuel: dice.below(4) as u8 };
    let insert = |kit| Request::Insert(entity, Thing::kit(kit, note));
    let (result, request) = match dice.below(24) {
        choice @ 0..5 => {
            let kit = if choice < 3 { Kit::Hero } else { Kit::Drone };
            // `Attached` may spawn, but the host's entity has its handle first.
            let spawned = match kit {
                Kit::Hero => game.spawn(Hero::new(note)),
                _ => game.spawn(Drone::new(note)),
            };
            HANDLES.with_borrow_mut(|handles| handles.push_front(spawned));
            (Ok(()), Request::Spawn(naive.next_handle(), Thing::kit(kit, note)))
        }
        5 => (refusal(game.insert(entity, Hero::new(note))), insert(Kit::Hero)),
        6 => (refusal(game.insert(entity, Ward::new(note))), insert(Kit::Ward)),
        7 => (refusal(game.insert(entity, Rage::new(note))), insert(Kit::Rage)),
        8 => (
            refusal(game.insert(entity, Hp(hp_of(note)))),
            Request::Insert(entity, Thing::stat(Stat::Hp, note)),
        ),
        9 => (refusal(game.remove::<Hp>(entity)), Request::Remove(entity, Stat::Hp)),
        10 => (refusal(game.remove::<Actor>(entity)), Request::Detach(entity, Who::Actor)),
        11 => (game.despawn(entity).then_some(()).ok_or(Refusal::Dead), Request::Despawn(entity)),
        12 => {
            game.modify(entity, |hp: &mut Hp| hp.0 -= hp_of(note));
            return naive.write_hp(entity, |hp| hp - hp_of(note));
        }
        13..20 => {
            use Signal::*;
            let signal = dice.pick(&[Ping, Ping, Tap, Tap, Poke, Heal, Low, Horn, Bell]);
            let burst = if signal == Horn { 1 } else { dice.pick(&[1, 2, 9, 40]) };
            for _ in 0..burst {
                let (entity, note) = (dice.pick(&naive.roster), Note { key: dice.roll(), ..note });
                match signal {
                    Ping => game.send(entity, real::Ping(note)),
                    Tap => game.send(entity, real::Tap(note)),
                    Poke => game.send(entity, real::Poke(note)),
                    Heal => game.send(entity, real::Heal(note)),
                    Low | Mute => game.send(entity, real::Low(note)),
                    Horn => game.post(real::Horn(note)),
                    Bell => game.post(real::Bell(note)),
                }
                naive.waiting.push((Who::Host, Request::Event(signal, entity, note)));
            }
            return;
        }
        20 => {
            game.flush().unwrap();
            return naive.flush();
        }
        _ => {
            game.tick(1.0).unwrap();
            return naive.tick();
        }
    };
    assert_eq!(result, naive.execute(request));
}

fn thing_of(game: &Game, entity: Entity) -> Thing {
    let behaviors = [
        game.get::<Shield>(entity).map(|_| (Who::Shield, BLANK)),
        game.get::<Actor>(entity).map(|actor| (Who::Actor, actor.0)),
        game.get::<Runner>(entity).map(|runner| (Who::Runner, runner.0)),
        game.get::<Counter>(entity).map(|_| (Who::Counter, BLANK)),
        game.get::<Fade>(entity).map(|_| (Who::Fade, BLANK)),
        game.get::<Tapper>(entity).map(|_| (Who::Tapper, BLANK)),
    ];
    Thing {
        hp: game.get::<Hp>(entity).map(|hp| hp.0),
        armor: game.get::<Armor>(entity).map(|armor| armor.0),
        mark: game.get::<Mark>(entity).map(|mark| mark.0),
        behaviors: behaviors.into_iter().flatten().collect(),
    }
}

/// Compares the two, and returns the handler log since the last call.
fn compare(game: &mut Game, naive: &mut Naive, place: &str) -> Vec<String> {
    let (log, expected) = (logged(), std::mem::take(&mut naive.log));
    for at in 0..log.len().max(expected.len()) {
        let before = &log[at.saturating_sub(6)..at];
        assert_eq!(log.get(at), expected.get(at), "{place}, after {before:#?}");
    }
    let things = game.query::<Entity>().map(|entity| (entity, thing_of(game, entity)));
    assert_eq!(things.collect::<BTreeMap<_, _>>(), naive.things, "{place}");
    assert_eq!(game.len(), naive.things.len(), "{place}");
    let outputs: Vec<_> = game.drain::<Ping>().map(|(target, ping)| (target, ping.0)).collect();
    assert_eq!(outputs, std::mem::take(&mut naive.outputs), "{place}");
    let mut dropped = BTreeMap::new();
    for entry in game.dropped() {
        let why = if entry.reason == DropReason::Dead { Refusal::Dead } else { Refusal::Requires };
        *dropped.entry((entry.sender.unwrap_or("Host".into()), why)).or_default() += entry.count;
    }
    assert_eq!(dropped, naive.dropped, "{place}");
    assert!(HANDLES.with_borrow(|handles| handles.is_empty()), "{place}: extra spawns");
    log
}

/// Returns the whole handler log, which names every handle.
fn play(seed: u64, path: Path) -> Vec<String> {
    let (mut game, mut naive) = (path.force(Game::new()), Naive::default());
    let (mut dice, mut log) = (Dice(mix(seed, 7)), Vec::new());
    naive.roster.push(Entity::DEAD);
    for call in 0..80 {
        // The roster keeps a few stale handles among the live ones.
        naive.roster.truncate(1 + dice.below(3));
        naive.roster.reverse();
        naive.roster.extend(naive.things.keys());
        game.resource_mut::<Roster>().0.clone_from(&naive.roster);
        host_call(&mut game, &mut naive, &mut dice);
        log.extend(compare(&mut game, &mut naive, &format!("seed {seed}, call {call}, {path:?}")));
        if game.len() > 80 {
            break;
        }
    }
    log
}

#[test]
fn random_programs_follow_the_rules_on_every_path() {
    let mut calls = BTreeSet::new();
    for seed in 0..60 {
        let log = play(seed, Path::ALL[0]);
        assert!(log == play(seed, Path::ALL[1 + seed as usize % 3]), "seed {seed}");
        calls.extend(log.iter().map(|line| line.split(' ').take(2).collect::<String>()));
    }
    // The programs are worth little unless they reach every handler.
    let expected = r#"Actor"Attached" ActorRemoved ActorReplaced ActorDespawned Actor(Ping,
        Actor(Horn, Actor(100, Runner(Tap, RunnerReplaced Shield(Ping, Shield(Horn, Counter(Poke,
        Hp(Heal, Mark(Ping, Mark(Horn, Refereeintercepts Referee(Low, Referee(Horn,"#;
    for call in expected.split_whitespace() {
        assert!(calls.contains(call), "{call} never ran");
    }
}
