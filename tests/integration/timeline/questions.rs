use super::*;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

#[track_caller]
fn told(why: Result<Why, TimelineError>, lines: &[&str]) {
    let text = why.map_or_else(|error| error.to_string(), |why| why.to_string());
    assert_eq!(text.lines().map(str::trim).collect::<Vec<_>>(), lines);
}

#[test]
fn a_death_is_traced_through_a_guard_an_interceptor_and_a_timer() {
    let mut game = game();
    let knight = game.spawn_definition("knight", Health { now: 3, max: 10 }).unwrap();
    let witch = game.spawn((Health { now: 1, max: 1 }, Mortal, Curse(knight)));
    let squire = game.spawn_child(knight, ()).unwrap();
    let mut timeline: Recording = Timeline::new(game, play);
    timeline.step(None);
    timeline.step(Some((witch, 1)));
    idle(&mut timeline, 5);

    let hit = "step 5: Hit { amount: 3, by: Some(Entity(256v1)) } to 0v1, from Curse on 256v1, amended by Armour";
    let curse = [
        "step 2: start a timer for Hit [Hit { amount: 4, by: Some(Entity(256v1)) }] to 0v1, from Curse on 256v1",
        "step 2: Despawning, from Mortal on 256v1",
        "step 2: despawn to 256v1, from Mortal on 256v1",
        "step 2: Fell to 256v1, from Health on 256v1",
        "step 2: write Health to 256v1, from Mortal on 256v1",
        "step 2: Hit { amount: 1, by: None } to 256v1, from the host",
    ];
    let death = [
        "entity 512v1 was despawned in step 5 by Mortal on 0v1 (knight)",
        "step 5: despawn to 0v1, from Mortal on 0v1 (knight)",
        "step 5: Fell to 0v1, from Health on 0v1 (knight)",
        "step 5: write Health to 0v1, from Mortal on 0v1 (knight)",
        hit,
    ];
    told(timeline.why_despawned(squire), &[&death[..], &curse].concat());
    let wound = [
        "Health of 0v1 (knight) was changed in step 5 by Mortal on 0v1 (knight)",
        "before: Health { now: 3, max: 10 }",
        "after:  Health { now: 0, max: 10 }",
        hit,
    ];
    told(timeline.why::<Health>(knight), &[&wound[..], &curse].concat());

    // Its `Changed` has been put ahead of the despawn, and still has the write as its cause.
    let aged = timeline.why::<Age>(witch).unwrap();
    let causes: Vec<_> = aged.chain.iter().map(|cause| &*cause.what).collect();
    assert_eq!(causes, ["insert Age", "Changed<Health>", "write Health", "Hit"]);

    let grave = timeline.world().entities().next().unwrap();
    let made = timeline.why_spawned(grave).unwrap();
    assert_eq!((made.step, &*made.by.name, &*made.chain[0].what), (2, "Curse", "spawn grave"));
    let counted = timeline.why_resource::<Deaths>().unwrap();
    assert_eq!(
        (counted.step, counted.by.kind, counted.by.entity),
        (5, OriginatorKind::System, None)
    );
}

#[test]
fn edits_and_the_start_are_named() {
    let (mut timeline, knight, tree) = recording();
    idle(&mut timeline, 2);
    let start = [
        "Health of 0v1 (knight) was set before the recording began",
        "after:  Health { now: 10, max: 10 }",
    ];
    told(timeline.why::<Health>(knight), &start);
    timeline.edit(|game| game.remove::<Armour>(knight).is_ok() && game.despawn(tree));
    timeline.edit(|game| game.send_after(2.0, knight, Hit { amount: 1, by: None }));
    idle(&mut timeline, 3);
    let removal = ["Armour of 0v1 (knight) was removed in step 2 by the host", "before: Armour: 1"];
    told(timeline.why::<Armour>(knight), &removal);
    told(timeline.why_despawned(tree), &["entity 256v1 was despawned in step 2 by the host"]);
    let chain = timeline.why::<Health>(knight).unwrap().chain;
    let chain: Vec<_> = chain.iter().map(|it| (it.step, &*it.what, it.by.kind)).collect();
    assert_eq!(
        chain,
        [(4, "Hit", OriginatorKind::Host), (3, "start a timer for Hit", OriginatorKind::Host)]
    );

    // A timer from before the recording.
    timeline.seek(3).unwrap();
    let mut late: Recording = Timeline::new(timeline.into_world(), play);
    idle(&mut late, 1);
    assert!(!late.why::<Health>(knight).unwrap().is_whole);
}

#[test]
fn a_question_without_an_answer_says_why() {
    let (mut timeline, knight, _) = recording();
    idle(&mut timeline, 2);
    let late = timeline.edit(|game| game.spawn(Age(1)));
    timeline.seek(1).unwrap();
    told(timeline.why::<Age>(knight), &["entity 0v1 has had no `Age` in this recording"]);
    told(timeline.why::<Age>(late), &["entity 512v1 has not been spawned at this step"]);
    told(timeline.why::<Sprite>(knight), &["`Sprite` is transient, so it has no past"]);
    told(timeline.why_despawned(knight), &["entity 0v1 is alive"]);
    let unknown = timeline.why_named(Some(knight), "Helth", &[]);
    told(unknown, &["the world has no type `Helth`; did you mean `Health`?"]);
}

#[test]
fn scripts_and_single_fields_are_traced() {
    let mut game = game();
    let viper = game.spawn_definition("viper", ()).unwrap();
    let mut timeline: Recording = Timeline::new(game, play);
    idle(&mut timeline, 1);
    timeline.edit(|game| game.as_any_world_mut().send(Some(viper), "Stir", &data("{}"))).unwrap();
    idle(&mut timeline, 2);

    let stir = "step 2: Stir: {times: 1} to 0v1, from the host";
    let doses = [
        "Venom.doses of 0v1 (viper) was changed in step 2 by the script Brood on 0v1 (viper)",
        "before: Venom.doses: 2",
        "after:  Venom.doses: 1",
        stir,
    ];
    told(timeline.why_named(Some(viper), "Venom", &["doses".into()]), &doses);
    assert_eq!(timeline.why::<Age>(viper).unwrap().by.name, "Brood");
    let chain = timeline.why::<Health>(viper).unwrap().chain;
    let hit = "Hit { amount: 1, by: None } to 0v1, from the script Brood on 0v1 (viper)";
    assert_eq!(chain.iter().map(Cause::to_string).collect::<Vec<_>>(), [hit, &stir[8..]]);
    let max = timeline.why_named(Some(viper), "Health", &["max".into()]).unwrap();
    assert_eq!(max.by.kind, OriginatorKind::Start);
}

#[test]
fn a_change_that_was_undone_is_found_or_else_owned_up_to() {
    let (mut timeline, knight, _) = recording();
    for (wait, amount) in [(5, 3), (2500, 2), (0, 0)] {
        idle(&mut timeline, wait);
        timeline.step(Some((knight, amount)));
    }
    idle(&mut timeline, 2500);
    timeline.set_patience(Duration::MAX);
    let patient = timeline.why::<Health>(knight).unwrap();
    assert_eq!((patient.step, patient.skimmed), (2508, None));

    timeline.set_patience(Duration::ZERO);
    let hasty = timeline.why::<Health>(knight).unwrap();
    let skimmed = hasty.skimmed.unwrap();
    assert!(hasty.step == 2508 || hasty.step == 6 && skimmed.contains(&2508));
    assert!(skimmed.start > hasty.step && skimmed.end == 5009);
}

#[test]
fn a_game_that_is_not_deterministic_gets_no_made_up_answer() {
    let blows = AtomicI32::new(0);
    let (timeline, knight, _) = recording();
    let mut timeline = Timeline::new(timeline.into_world(), |game: &mut Game, (): &()| {
        play(game, &Some((knight, 2 + blows.fetch_add(1, Ordering::Relaxed))));
    });
    timeline.step(());
    assert!(matches!(timeline.why::<Health>(knight), Err(TimelineError::Diverged { step: 1, .. })));
}

#[test]
fn a_step_may_replace_its_world() {
    let (timeline, _, tree) = recording();
    let start = timeline.into_world();
    let mut timeline = Timeline::new(start.clone(), |game: &mut Game, restarts: &bool| {
        if *restarts { *game = start.clone() } else { play(game, &None) }
    });
    [false, false, true].into_iter().for_each(|restarts| timeline.step(restarts));
    let why = timeline.why::<Age>(tree).unwrap();
    assert_eq!((why.step, why.by.kind), (3, OriginatorKind::Host));
}
