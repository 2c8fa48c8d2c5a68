use crate::*;
use arena::bot;
use arena::referee::Phase;
use arena::score::{Bounty, Score};
use arena::waves::Wave;
use ecs_core::DropReason;

fn bots(arena: &mut Arena) {
    arena.step([0, 1].map(|seat| bot::play(arena, seat))).unwrap();
}

#[test]
fn the_built_in_player_meets_every_enemy() {
    let mut arena = Arena::start(1, 2);
    let mut unmet = vec!["grunt", "mite", "gunner", "lancer", "bomber", "hive", "tank"];
    while arena.resource::<Wave>().0 < 8 {
        assert!(arena.time() < 300.0, "the waves have stalled");
        (0..20).for_each(|_| bots(&mut arena));
        unmet.retain(|name| all(&arena, name).is_empty());
    }
    assert_eq!(unmet, [""; 0]);
    let refused: Vec<_> =
        arena.dropped().into_iter().filter(|it| it.reason != DropReason::Dead).collect();
    assert_eq!(refused, []);
}

#[test]
fn a_copy_plays_on_like_the_original() {
    let mut arena = Arena::start(2, 2);
    (0..900).for_each(|_| bots(&mut arena));
    let mut copy = arena.clone();
    for game in [&mut arena, &mut copy] {
        (0..300).for_each(|_| bots(game));
    }
    assert_eq!(arena.checksum(), copy.checksum());
}

#[test]
fn pausing_stops_time_and_a_held_key_counts_once() {
    let mut arena = Arena::start(3, 1);
    let pause = Input { pause: true, ..Input::default() };
    let places = |arena: &Arena| arena.query::<&Position>().copied().collect::<Vec<_>>();
    wait(&mut arena, 5.0);
    hold(&mut arena, pause, STEP);
    let before = (arena.ticks(), places(&arena));
    hold(&mut arena, pause, 0.5);
    wait(&mut arena, 0.5);
    assert_eq!((arena.ticks(), places(&arena)), before);
    hold(&mut arena, pause, 0.5);
    assert_ne!(places(&arena), before.1);
}

#[test]
fn death_ends_the_game_and_a_restart_keeps_only_the_best_score() {
    let mut arena = Arena::start(4, 1);
    wait(&mut arena, STEP);
    let at_first = arena.len();
    (0..900).for_each(|_| bots(&mut arena));
    let player = arena.player(0).unwrap();
    arena.send(player, Damage { amount: 999, burn: true, ..Damage::default() });
    wait(&mut arena, STEP);
    assert_eq!(*arena.resource::<Phase>(), Phase::Over);
    let points = arena.resource::<Score>().points;
    assert!(points > 0);

    bots(&mut arena);
    wait(&mut arena, 1.1);
    assert_eq!(*arena.resource::<Phase>(), Phase::Playing);
    assert_eq!((arena.len(), arena.resource::<Wave>().0), (at_first, 1));
    assert_eq!((arena.resource::<Score>().points, arena.resource::<Score>().best), (0, points));
}

#[test]
fn a_fallen_partner_returns_with_the_next_wave() {
    let mut arena = Arena::start(5, 2);
    wait(&mut arena, STEP);
    let partner = arena.player(1).unwrap();
    strike(&mut arena, partner, 999, None);
    while arena.resource::<Wave>().0 == 1 {
        assert!(arena.player(1).is_none() && arena.time() < 60.0);
        for (enemy, ()) in arena.query::<(Entity, With<Bounty>)>().collect::<Vec<_>>() {
            arena.despawn(enemy);
        }
        wait(&mut arena, STEP);
    }
    assert!(arena.player(1).is_some());
}

#[test]
fn every_event_is_posted_and_heard() {
    let blueprint = Arena::blueprint();
    assert_eq!((blueprint.unposted(), blueprint.unheard()), (vec![], vec![]));
}
