use super::*;
use crate::support::Dice;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

#[test]
fn any_mix_of_steps_edits_and_seeks_shows_the_recorded_world() {
    for (seed, memory) in [(1, usize::MAX), (2, 60_000), (3, 0)] {
        let ((mut timeline, knight, _), mut dice) = (recording(), Dice(seed));
        timeline.set_memory_budget(memory);
        let mut seen = vec![timeline.world().checksum()];
        for _ in 0..120 {
            let present = timeline.present() as usize;
            match dice.below(8) {
                0..3 => {
                    seen.truncate(present + 1);
                    for _ in 0..=dice.below(150) {
                        timeline.step(Some((knight, dice.below(4) as i32 - 1)));
                        seen.push(timeline.world().checksum());
                    }
                }
                3 => {
                    timeline.edit(|game| game.spawn((Age(0), Grow)));
                    seen.splice(present.., [timeline.world().checksum()]);
                }
                4 => assert_eq!(timeline.advance().unwrap().is_some(), present + 1 < seen.len()),
                _ => {
                    timeline.seek((seen.len() - 1 - dice.below(seen.len().min(90))) as u64).unwrap()
                }
            }
            assert_eq!(timeline.steps() as usize + 1, seen.len());
            assert_eq!(timeline.world().checksum(), seen[timeline.present() as usize]);
        }
        for step in (0..seen.len()).rev().step_by(37) {
            timeline.seek(step as u64).unwrap();
            assert_eq!(timeline.world().checksum(), seen[step], "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_seek_past_the_end_and_a_failed_edit_change_nothing() {
    let (mut timeline, ..) = recording();
    idle(&mut timeline, 5);
    timeline.seek(2).unwrap();
    let error = timeline.seek(6).unwrap_err();
    assert_eq!(error.to_string(), "there is no step 6, since only 5 are recorded");
    assert!(timeline.try_edit(|game| game.insert(Entity::DEAD, Age(1))).is_err());
    assert_eq!((timeline.present(), timeline.steps()), (2, 5));
}

#[test]
fn the_past_has_its_own_definitions_and_transient_values_stay() {
    let (mut timeline, knight, _) = recording();
    timeline.set_memory_budget(0);
    timeline.unrecorded().insert(knight, Sprite).unwrap();
    idle(&mut timeline, 2);
    timeline.edit(|game| game.load_definitions(Source::text("new.toml", "ghost = {}"))).unwrap();
    for (step, is_known) in [(1, false), (2, true)] {
        timeline.seek(step).unwrap();
        assert_eq!(timeline.world().definition("ghost").is_some(), is_known);
        assert!(timeline.world().get::<Sprite>(knight).is_some());
    }
}

#[test]
fn looking_back_visits_each_step_once_and_moves_nothing() {
    let (mut timeline, _, tree) = recording();
    idle(&mut timeline, 2500);
    timeline.seek(2400).unwrap();
    for time in [Duration::ZERO, Duration::MAX] {
        let mut seen = Vec::new();
        let before = timeline.look_back(time, |step, game| {
            assert_eq!(u64::from(game.get::<Age>(tree).unwrap().0), step);
            assert!(step != 2400 || timeline.why::<Age>(tree).is_ok());
            seen.push(step);
        });
        seen.sort_unstable();
        assert_eq!(seen, Vec::from_iter(before + 1..=2400));
        assert_eq!(before == 0, time == Duration::MAX);
    }
    assert_eq!(timeline.world().ticks(), 2400);
}

#[test]
fn a_step_that_panics_is_kept_for_the_replay() {
    let touchy = |game: &mut Game, input: &Input| {
        play(game, input);
        assert!(input.is_none(), "ouch");
    };
    let (timeline, knight, tree) = recording();
    let mut timeline = Timeline::new(timeline.into_world(), touchy);
    timeline.step(None);
    assert!(catch_unwind(AssertUnwindSafe(|| timeline.step(Some((knight, 3))))).is_err());
    timeline.step(None);
    let why = timeline.why::<Health>(knight).unwrap();
    assert_eq!((why.step, why.by.kind), (2, OriginatorKind::Panic));
    timeline.seek(1).unwrap();
    timeline.seek(3).unwrap();
    assert_eq!(timeline.world().get::<Age>(tree).unwrap().0, 3);

    let mut replay = Timeline::from_bytes(timeline.to_bytes().unwrap(), game(), touchy).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| replay.seek(2))).is_err());
    replay.seek(1).unwrap();
    assert_eq!(replay.world().get::<Health>(knight).unwrap().now, 10);
    replay.seek(3).unwrap();
    assert_eq!(replay.world().difference(timeline.world()), None);

    let gentle = |game: &mut Game, _: &Input| play(game, &None);
    let mut fixed = Timeline::from_bytes(timeline.to_bytes().unwrap(), game(), gentle).unwrap();
    fixed.forget_checksums();
    fixed.seek(3).unwrap();
    assert_eq!(fixed.world().get::<Health>(knight).unwrap().now, 10);
}
