use crate::*;
use arena::enemies::charge::Warning;
use arena::enemies::flee::{Flee, Recovered};
use arena::enemies::help::{CallForHelp, CryForHelp};
use arena::enemies::mind::{Mood, Prey};
use arena::enemies::patrol::Patrol;
use arena::health::Critical;
use ecs_core::Trial;

fn mood(arena: &Arena, enemy: Entity) -> Mood {
    *arena.get(enemy).unwrap()
}

#[test]
fn a_grunt_patrols_then_hunts_and_bites() {
    let (mut arena, player) = empty_field();
    let grunt = put(&mut arena, "grunt", 700.0, 300.0);
    wait(&mut arena, 1.0);
    assert_eq!(mood(&arena, grunt), Mood::Calm);
    assert!(place(&arena, grunt).distance(vec2(700.0, 300.0)) > 30.0);
    wait(&mut arena, 9.0);
    assert_eq!(mood(&arena, grunt), Mood::Hunting);
    assert_eq!(arena.linked::<Prey>(grunt), Some(player));
    assert!(arena.get::<Patrol>(grunt).is_none() && lost(&arena, player) >= 12);

    arena.despawn(player);
    wait(&mut arena, STEP);
    assert_eq!((mood(&arena, grunt), arena.linked::<Prey>(grunt)), (Mood::Calm, None));
    assert!(arena.get::<Patrol>(grunt).is_some());
}

#[test]
fn a_wounded_grunt_flees_and_those_in_earshot_come() {
    let (mut arena, _) = empty_field();
    let [wounded, near, far] = [500.0, 650.0, -650.0].map(|x| put(&mut arena, "grunt", x, 0.0));
    strike(&mut arena, wounded, 20, None);
    let moods = [wounded, near, far].map(|grunt| mood(&arena, grunt));
    assert_eq!(moods, [Mood::Afraid, Mood::Hunting, Mood::Calm]);
    wait(&mut arena, 1.0);
    assert!(place(&arena, wounded).x > 550.0);
    wait(&mut arena, 0.6);
    assert_eq!(mood(&arena, wounded), Mood::Hunting);
}

#[test]
fn fleeing_and_calling_for_help_each_work_alone() {
    let (mut arena, _) = empty_field();
    let grunt = put(&mut arena, "grunt", 30.0, 40.0);

    let mut calling = arena.trial_event::<CallForHelp, _>(Some(grunt), Critical);
    assert_eq!(calling.posted(), [(None, &CryForHelp { at: vec2(30.0, 40.0) })]);
    assert_eq!(mood(&arena, grunt), Mood::Calm);

    let mut fleeing = arena.trial_event::<Flee, _>(Some(grunt), Critical);
    assert_eq!((fleeing.delayed::<Recovered>().len(), fleeing.len()), (1, 2));
    assert_eq!(fleeing.inserted(), [(grunt, &Mood::Afraid)]);
}

#[test]
fn a_gunner_shoots_from_a_distance() {
    let (mut arena, player) = empty_field();
    let gunner = put(&mut arena, "gunner", 350.0, 0.0);
    wait(&mut arena, 10.0);
    assert!(lost(&arena, player) > 0);
    assert!(place(&arena, gunner).distance(place(&arena, player)) > 200.0);
}

#[test]
fn a_lancer_warns_before_it_rushes() {
    let (mut arena, player) = empty_field();
    let lancer = put(&mut arena, "lancer", 300.0, 0.0);
    wait(&mut arena, 0.5);
    assert_eq!(arena.get::<Warning>(lancer).map(|warning| warning.0), Some(-Vec2::X));
    assert_eq!(lost(&arena, player), 0);
    wait(&mut arena, 0.9);
    assert!(arena.get::<Warning>(lancer).is_none());
    assert_eq!(lost(&arena, player), 20);
}

#[test]
fn a_turret_rides_its_tank_fires_and_goes_with_it() {
    let (mut arena, _) = empty_field();
    let tank = put(&mut arena, "tank", -600.0, 0.0);
    let turret = arena.children(tank).next().unwrap();
    wait(&mut arena, 1.0);
    assert_eq!(place(&arena, turret), place(&arena, tank));
    assert_eq!(all(&arena, "plasma").len(), 5);
    strike(&mut arena, tank, 9999, None);
    assert!(!arena.contains(tank) && !arena.contains(turret));
}
