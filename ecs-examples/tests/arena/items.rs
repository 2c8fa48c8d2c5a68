use crate::*;
use arena::health::Killed;
use arena::loot::Loot;
use arena::power::Power;
use arena::weapons::Weapon;

#[test]
fn a_hive_leaves_mites_and_gems() {
    let (mut arena, _) = empty_field();
    let hive = put(&mut arena, "hive", 600.0, 0.0);
    strike(&mut arena, hive, 999, None);
    assert_eq!((all(&arena, "mite").len(), all(&arena, "gem").len()), (6, 3));
}

#[test]
fn loot_falls_as_often_as_its_table_says() {
    use ecs_core::Trial;
    let (mut arena, _) = empty_field();
    let mites: Vec<_> = (0..500).map(|_| put(&mut arena, "mite", 0.0, 0.0)).collect();
    let drops = mites
        .into_iter()
        .filter(|&mite| !arena.trial_event::<Loot, _>(Some(mite), Killed { by: None }).is_empty());
    assert!((160..250).contains(&drops.count()), "about two in five mites leave something");
}

#[test]
fn a_medkit_between_two_players_heals_one() {
    let (mut arena, first) = empty_field();
    let second = (Player { seat: 1 }, Position(vec2(30.0, 0.0)));
    let players = [first, arena.spawn_definition("player", second).unwrap()];
    players.iter().for_each(|&player| strike(&mut arena, player, 50, None));
    put(&mut arena, "medkit", 15.0, 0.0);
    wait(&mut arena, 0.5);
    assert_eq!(lost(&arena, players[0]) + lost(&arena, players[1]), 70);
}

#[test]
fn a_crate_gives_a_weapon_until_its_ammo_is_spent() {
    let (mut arena, player) = empty_field();
    let name = |arena: &Arena| arena.get::<Weapon>(player).unwrap().name.clone();
    let fire = Input { fire: true, ..Input::default() };
    put(&mut arena, "shotgun_crate", 0.0, 0.0);
    wait(&mut arena, STEP);
    hold(&mut arena, fire, STEP);
    assert_eq!((name(&arena), all(&arena, "pellet").len()), ("shotgun".to_owned(), 8));
    hold(&mut arena, fire, 15.0);
    assert_eq!(name(&arena), "blaster");
}

#[test]
fn gems_fly_to_a_player_and_speed_up_their_fire() {
    let (mut arena, player) = empty_field();
    let rounds = |arena: &mut Arena| {
        let cues = hold(arena, Input { fire: true, ..Input::default() }, 4.0);
        cues.iter().filter(|cue| matches!(cue, Cue::Fired(_))).count()
    };
    let before = rounds(&mut arena);
    let cost = Power::default().cost();
    (0..cost).for_each(|_| _ = put(&mut arena, "gem", 120.0, 0.0));
    let out_of_reach = put(&mut arena, "gem", 400.0, 0.0);
    wait(&mut arena, 1.0);
    assert_eq!(arena.get::<Power>(player).map(|power| (power.level, power.gems)), Some((1, 0)));
    assert!(rounds(&mut arena) > before);
    assert!(arena.contains(out_of_reach));
    wait(&mut arena, 8.0);
    assert!(!arena.contains(out_of_reach), "it has expired");
}
