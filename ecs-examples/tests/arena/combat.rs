use crate::*;
use arena::bullets::{Bullet, Owner};
use arena::collision::{Team, Touch};
use arena::defence::Shield;
use arena::fire::{Aflame, Burning, Ignite};
use arena::input::Stick;
use arena::motion::{FIELD, Velocity};
use arena::score::{Kills, Score};
use arena::sprint::Stamina;
use ecs_core::Trial;

fn bolt(arena: &mut Arena, at: Vec2, owner: Entity) -> Entity {
    let parts = (Position(at), Velocity(Vec2::X), Team::Players);
    let bolt = arena.spawn_definition("bolt", parts).unwrap();
    arena.link(bolt, owner, Owner).unwrap();
    bolt
}

// ANCHOR: trial
#[test]
fn a_bullet_damages_a_foe_in_its_owners_name_and_spares_a_friend() {
    let (mut arena, player) = empty_field();
    let grunt = put(&mut arena, "grunt", 100.0, 0.0);
    let bolt = bolt(&mut arena, Vec2::ZERO, player);

    let mut requests = arena.trial_event::<Bullet, _>(Some(bolt), Touch(grunt));
    let damage = Damage { amount: 10, by: Some(player), push: vec2(110.0, 0.0), burn: false };
    assert_eq!(requests.posted::<Damage>(), [(Some(grunt), &damage)]);
    assert_eq!(requests.despawned(), [bolt]);

    assert!(arena.trial_event::<Bullet, _>(Some(bolt), Touch(player)).is_empty());
}
// ANCHOR_END: trial

#[test]
fn a_bullet_between_two_foes_hits_one() {
    let (mut arena, player) = empty_field();
    let grunts = [-16.0, 16.0].map(|y| put(&mut arena, "grunt", 600.0, y));
    let bolt = bolt(&mut arena, vec2(600.0, 0.0), player);
    wait(&mut arena, STEP);
    assert_eq!(lost(&arena, grunts[0]) + lost(&arena, grunts[1]), 10);
    assert!(!arena.contains(bolt));
}

#[test]
fn shooting_kills_and_scores_for_the_shooter() {
    let (mut arena, player) = empty_field();
    let mite = put(&mut arena, "mite", 80.0, 0.0);
    hold(&mut arena, Input { aim: Stick(127, 0), fire: true, ..Input::default() }, 0.3);
    assert!(!arena.contains(mite));
    assert_eq!(arena.get::<Kills>(player).unwrap().0, 1);
    assert_eq!(arena.resource::<Score>().points, 10);

    let other = put(&mut arena, "mite", 500.0, 0.0);
    strike(&mut arena, other, 99, None);
    assert_eq!(arena.resource::<Score>().points, 10, "nobody earned that one");
}

#[test]
fn a_streak_multiplies_points_until_the_kills_stop() {
    let (mut arena, player) = empty_field();
    for _ in 0..5 {
        wait(&mut arena, 2.0);
        let mite = put(&mut arena, "mite", 700.0, 0.0);
        strike(&mut arena, mite, 99, Some(player));
    }
    assert_eq!(arena.resource::<Score>().points, 4 * 10 + 20);
    wait(&mut arena, 2.6);
    assert_eq!(arena.resource::<Score>().multiplier(), 1);
}

#[test]
fn armour_blunts_blows_but_not_burns() {
    let (mut arena, _) = empty_field();
    let hive = put(&mut arena, "hive", 600.0, 0.0);
    strike(&mut arena, hive, 10, None);
    assert_eq!(lost(&arena, hive), 7);
    strike(&mut arena, hive, 2, None);
    assert_eq!(lost(&arena, hive), 8);
    arena.send(hive, Damage { amount: 10, burn: true, ..Damage::default() });
    arena.flush().unwrap();
    assert_eq!(lost(&arena, hive), 18);
}

#[test]
fn a_shield_goes_first_and_refills_only_after_a_quiet_spell() {
    let (mut arena, _) = empty_field();
    let gunner = put(&mut arena, "gunner", 600.0, 0.0);
    let state = |arena: &Arena| (arena.get::<Shield>(gunner).unwrap().lost, lost(arena, gunner));
    strike(&mut arena, gunner, 15, None);
    assert_eq!(state(&arena), (15, 0));
    wait(&mut arena, 2.0);
    strike(&mut arena, gunner, 8, None);
    wait(&mut arena, 2.0);
    assert_eq!(state(&arena), (20, 3));
    wait(&mut arena, 1.1);
    assert_eq!(state(&arena), (0, 3));
}

#[test]
fn a_player_has_a_moment_of_grace() {
    let (mut arena, player) = empty_field();
    (0..3).for_each(|_| strike(&mut arena, player, 10, None));
    wait(&mut arena, 0.5);
    strike(&mut arena, player, 10, None);
    assert_eq!(lost(&arena, player), 20);
}

#[test]
fn fire_burns_for_a_time() {
    let (mut arena, player) = empty_field();
    let vent = put(&mut arena, "vent", 0.0, 0.0);
    wait(&mut arena, 1.0);
    arena.despawn(vent);
    assert!(arena.get::<Aflame>(player).is_some());
    wait(&mut arena, 6.0);
    assert_eq!(lost(&arena, player), 20);
    assert!(arena.get::<Aflame>(player).is_none() && arena.get::<Burning>(player).is_none());
}

#[test]
fn water_ends_fire() {
    let (mut arena, player) = empty_field();
    arena.send(player, Ignite { by: None });
    wait(&mut arena, 1.0);
    put(&mut arena, "pool", 0.0, 0.0);
    wait(&mut arena, 4.0);
    assert_eq!(lost(&arena, player), 4);
    assert!(arena.get::<Aflame>(player).is_none());
}

#[test]
fn barrels_set_each_other_off_once_and_credit_the_first_shot() {
    let (mut arena, player) = empty_field();
    let barrels = [300.0, 420.0, 540.0].map(|x| put(&mut arena, "barrel", x, 0.0));
    put(&mut arena, "grunt", 640.0, 0.0);
    strike(&mut arena, barrels[0], 99, Some(player));
    let cues = wait(&mut arena, STEP);
    assert_eq!(cues.iter().filter(|cue| matches!(cue, Cue::Blast(..))).count(), 3);
    assert_eq!((arena.get::<Kills>(player).unwrap().0, lost(&arena, player)), (1, 0));
}

#[test]
fn sprinting_spends_stamina_until_the_player_is_winded() {
    let (mut arena, player) = empty_field();
    let speed = |arena: &Arena| arena.get::<Velocity>(player).unwrap().0.length().round();
    let sprint = Input { walk: Stick(127, 0), sprint: true, ..Input::default() };
    hold(&mut arena, sprint, 1.0);
    assert_eq!(speed(&arena), 455.0);
    assert!((arena.get::<Stamina>(player).unwrap().0 - 0.4).abs() < 0.001);
    hold(&mut arena, sprint, 1.5);
    assert_eq!(speed(&arena), 260.0);
}

#[test]
fn pillars_and_walls_stop_a_player() {
    let (mut arena, player) = empty_field();
    let pillar = put(&mut arena, "pillar", 200.0, 0.0);
    hold(&mut arena, Input { walk: Stick(127, 0), ..Input::default() }, 1.5);
    assert_eq!((place(&arena, player).x.round(), place(&arena, pillar).x), (148.0, 200.0));
    hold(&mut arena, Input { walk: Stick(0, 127), ..Input::default() }, 2.0);
    assert_eq!(place(&arena, player).y, FIELD.y - 14.0);
}
