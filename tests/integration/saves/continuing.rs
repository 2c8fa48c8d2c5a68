//! A world that was copied, or saved and loaded, goes on exactly as the original does.

use super::colony::*;
use crate::support::{Dice, Path};
use ecs_core::prelude::*;
use ecs_core::saves::QuickChecksum;

/// One random call from the host, and what it returned.
pub fn poke(colony: &mut Colony, dice: &mut Dice) -> String {
    let mut all: Vec<_> = colony.query::<Entity>().collect();
    all.push(Entity::DEAD);
    let (one, other) = (dice.pick(&all), dice.pick(&all));
    match dice.below(16) {
        0 => format!("{}", colony.spawn(Ant::new(3.0))),
        1 => format!("{}", colony.spawn((Queen { next: None }, Mood::Wary(1)))),
        2 => format!("{:?}", colony.spawn_batch((0..dice.below(150)).map(|_| Mood::Calm))),
        3 => format!("{}", colony.despawn(one)),
        4 => format!("{:?}", colony.set_parent(one, other)),
        5 => format!("{:?}", colony.insert(one, (Name("new".into()), Stock(vec![3_u8])))),
        6 => format!("{:?}", colony.modify(one, |health: &mut Health| health.current -= 4)),
        7 => format!("{:?}", colony.send_after(0.3, one, Bite(5))),
        8 => format!("{:?}", colony.drain::<Died>().collect::<Vec<_>>()),
        9 => format!("{:?}", colony.run::<Frame>(0.1)),
        10 | 11 => {
            let ants: Vec<_> = colony.query::<(Entity, &Health)>().map(|ant| ant.0).collect();
            ants.iter().take(3).for_each(|&ant| colony.send(ant, Bite(2)));
            format!("{:?}", (dice.below(2) == 0).then(|| colony.flush()))
        }
        _ => format!("{:?}", colony.tick(0.4)),
    }
}

/// All that the host can see, found without the code under test.
pub fn observe(colony: &Colony) -> String {
    let entities = colony.query::<Entity>().map(|entity| {
        let attributes = (
            colony.get::<Position>(entity),
            colony.get::<Health>(entity),
            colony.get::<Name>(entity),
            colony.get::<Mood>(entity),
            colony.get::<Stock<u8>>(entity),
            colony.get::<Stock<String>>(entity),
        );
        let behaviors = (
            colony.get::<Wander>(entity),
            colony.get::<Suffer>(entity),
            colony.get::<Queen>(entity),
        );
        (entity, attributes, behaviors, colony.parent(entity), colony.children(entity))
    });
    let clock = (colony.len(), colony.ticks(), colony.time(), colony.limits());
    let journal = colony.resource::<Journal>();
    format!("{:?}", (clock, journal, colony.dropped(), entities.collect::<Vec<_>>()))
}

/// Interrupts random runs with `copy`, which is also given a world with another history.
fn goes_on_alike(copy: impl Fn(&Colony, Colony) -> Colony) {
    for seed in 0..12 {
        let (mut original, mut dice) = (busy(), Dice(seed));
        let mut twin = Colony::new();
        for round in 0..4 {
            (0..10).for_each(|step| drop(poke(&mut twin, &mut Dice(seed * 100 + round + step))));
            twin = copy(&original, twin);
            assert_eq!(twin.difference(&original), None, "seed {seed}");
            for _ in 0..15 {
                let mut same = Dice(dice.0);
                assert_eq!(
                    poke(&mut twin, &mut same),
                    poke(&mut original, &mut dice),
                    "seed {seed}"
                );
            }
            assert_eq!(observe(&twin), observe(&original), "seed {seed}");
            assert_eq!(twin.checksum(), original.checksum(), "seed {seed}");
            assert_eq!(twin.quick_checksum(), original.quick_checksum(), "seed {seed}");
        }
    }
}

#[test]
fn after_clone() {
    goes_on_alike(|original, _| original.clone());
}

#[test]
fn after_clone_from() {
    goes_on_alike(|original, mut other| {
        other.clone_from(original);
        other
    });
}

#[test]
fn after_a_compact_save() {
    goes_on_alike(|original, mut other| {
        let bytes = original.to_bytes().unwrap();
        other.load_bytes(&bytes).unwrap();
        assert!(other.to_bytes().unwrap() == bytes);
        other
    });
}

#[test]
fn after_a_readable_save() {
    goes_on_alike(|original, mut other| {
        other.load_bytes(original.to_text().unwrap()).unwrap();
        other
    });
}

#[test]
fn after_a_format_that_does_not_describe_itself() {
    goes_on_alike(|original, _| {
        postcard::from_bytes(&postcard::to_allocvec(original).unwrap()).unwrap()
    });
}

#[test]
fn the_checksum_is_the_same_on_every_path() {
    let checksums = Path::ALL.map(|path| {
        let (mut colony, mut dice) = (path.force(busy()), Dice(3));
        colony.spawn_batch((0..700).map(|at| Ant::new(at as f32)));
        (0..30).for_each(|_| drop(poke(&mut colony, &mut dice)));
        colony.checksum()
    });
    assert_eq!(checksums, [checksums[0]; 4]);
}

#[test]
fn a_steady_clone_from_allocates_nothing() {
    let mut colony = Colony::new();
    let ants = colony.spawn_batch((0..3000).map(|at| Ant::new(at as f32)));
    colony.set_parent(ants[1], ants[0]).unwrap();
    colony.send_after(9.0, ants[0], Bite(1));
    colony.tick(0.1).unwrap();
    colony.send(ants[2], Bite(1));
    let mut snapshot = colony.clone();
    assert_eq!(crate::allocations::count(|| snapshot.clone_from(&colony)), 0);
}
