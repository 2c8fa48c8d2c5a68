//! Each part of the state counts in the checksum, and `difference` names it.

use super::colony::*;
use ecs_core::prelude::*;
use ecs_core::saves::QuickChecksum;

fn named(colony: &Colony, name: &str) -> Entity {
    colony.query::<(Entity, &Name)>().find(|found| found.1.0 == name).unwrap().0
}

/// How two busy colonies differ after `edit` has changed each, knowing which it has.
fn differ(edit: impl Fn(&mut Colony, Entity, bool)) -> String {
    let [ours, theirs] = [false, true].map(|side| {
        let mut colony = busy();
        let zoe = named(&colony, "Zoë");
        edit(&mut colony, zoe, side);
        colony
    });
    assert_ne!(ours.checksum(), theirs.checksum());
    assert_ne!(ours.quick_checksum(), theirs.quick_checksum());
    let (found, reverse) = (ours.difference(&theirs).unwrap(), theirs.difference(&ours).unwrap());
    assert_eq!((&found.ours, &found.theirs), (&reverse.theirs, &reverse.ours));
    found.place
}

#[test]
fn every_sort_of_state_counts() {
    type Edit = fn(&mut Colony, Entity, bool);
    let cases: [(&str, Edit); 14] = [
        ("`Position` of entity 258v1", |colony, zoe, side| {
            colony.modify(zoe, |at: &mut Position| at.x = if side { at.x.next_up() } else { at.x });
        }),
        ("`Wander` of entity 258v1", |colony, zoe, side| {
            drop(side.then(|| colony.remove::<Wander>(zoe)));
        }),
        ("the entity in slot 258", |colony, zoe, side| assert!(!side || colony.despawn(zoe))),
        ("`Journal`", |colony, _, side| colony.resource_mut::<Journal>().trail += u64::from(side)),
        ("the clock", |colony, _, side| colony.set_seed(side.into())),
        ("the children of entity 0v1", |colony, zoe, side| {
            drop(side.then(|| colony.set_parent(zoe, colony.parent(zoe).unwrap())));
        }),
        ("waiting request 19", |colony, zoe, side| {
            colony.send(if side { zoe } else { Entity::DEAD }, Hatch);
        }),
        ("`Bite` number 6 of those in waiting requests", |colony, zoe, side| {
            colony.send(zoe, Bite(side.into()));
        }),
        ("timer 1", |colony, zoe, side| {
            colony.send_after(if side { 0.01 } else { 0.02 }, zoe, Hatch);
            colony.flush().unwrap();
        }),
        ("`Bite` number 1 of those on timers", |colony, zoe, side| {
            colony.send_after(0.01, zoe, Bite(side.into()));
            colony.flush().unwrap();
        }),
        ("`Died` number 1 of those kept for the host", |colony, _, side| {
            assert!(!side || colony.drain::<Died>().count() == 1);
        }),
        ("the history of slots, stretch 3", |colony, _, side| {
            for _ in 0..1 + u8::from(side) {
                let gone = colony.spawn(());
                colony.despawn(gone);
            }
        }),
        ("the limits", |colony, _, side| {
            let mut limits = colony.limits();
            limits.calls += u64::from(side);
            colony.set_limits(limits);
        }),
        ("`Label` of entity 258v1", |colony, zoe, side| {
            colony.insert(zoe, Name(if side { "Zoe" } else { "Zoé" }.into())).unwrap();
        }),
    ];
    assert_eq!(cases.map(|(_, edit)| differ(edit)), cases.map(|(place, _)| place));
}

#[test]
fn the_first_difference_is_at_the_lowest_entity() {
    let mut ours = Colony::new();
    let ants = ours.spawn_batch((0..400).map(|_| Ant::new(1.0)));
    let mut theirs = ours.clone();
    assert_eq!((ours.difference(&theirs), ours.difference(&ours)), (None, None));
    theirs.resource_mut::<Journal>().trail = 1;
    theirs.modify(ants[390], |health: &mut Health| health.current = 1);
    theirs.modify(ants[300], |wander: &mut Wander| wander.pace = 2.0);
    let found = ours.difference(&theirs).unwrap();
    assert_eq!((found.entity, found.name.as_deref()), (Some(ants[300]), Some("Wander")));
    assert_eq!(
        found.to_string(),
        "the worlds differ in `Wander` of entity 300v1: (pace: 1.5) against (pace: 2.0)"
    );
}

#[test]
fn nan_bits_and_the_sign_of_zero_are_saved_but_do_not_count() {
    let with = |x, y| {
        let mut colony = Colony::new();
        let entity = colony.spawn(Position { x, y });
        (colony, entity)
    };
    let ((plain, _), (odd, entity)) =
        (with(f32::NAN, 0.0), with(f32::from_bits(0xFFC0_0001), -0.0));
    assert_eq!((plain.checksum(), plain.difference(&odd)), (odd.checksum(), None));
    assert_eq!(plain.quick_checksum(), odd.quick_checksum());

    let mut loaded = Colony::new();
    loaded.load_bytes(odd.to_bytes().unwrap()).unwrap();
    let Position { x, y } = loaded.get::<Position>(entity).unwrap();
    assert_eq!((x.to_bits(), y.to_bits()), (0xFFC0_0001, 1 << 31));
    loaded.load_bytes(odd.to_text().unwrap()).unwrap();
    assert_eq!(loaded.checksum(), odd.checksum());
}

#[test]
fn both_checksums_tell_which_slot_has_been_used() {
    let sums = (0..40).map(|used| {
        let mut colony = Colony::new();
        let spawn = |colony: &mut Colony| colony.spawn(Position { x: 0.0, y: 0.0 });
        let mut all: Vec<_> = (0..40).map(|_| spawn(&mut colony)).collect();
        colony.despawn(all[used]);
        all[used] = spawn(&mut colony);
        all.into_iter().for_each(|entity| assert!(colony.despawn(entity)));
        [colony.checksum(), colony.quick_checksum()]
    });
    assert_eq!(sums.flatten().collect::<std::collections::BTreeSet<_>>().len(), 80);
}
