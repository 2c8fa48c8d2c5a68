use super::*;
use ecs_core::SaveErrorKind;
use std::time::Duration;

fn story() -> Recording {
    let (mut timeline, knight, _) = recording();
    idle(&mut timeline, 10);
    timeline.step(Some((knight, 4)));
    timeline.edit(|game| game.spawn_definition("viper", ())).unwrap();
    idle(&mut timeline, 10);
    timeline.step(Some((knight, 3)));
    idle(&mut timeline, 8);
    timeline
}

fn open(bytes: &[u8]) -> Result<Recording, ecs_core::SaveError> {
    Timeline::from_bytes(bytes, game(), play)
}

#[test]
fn a_replay_gives_each_world_again_and_can_be_saved_again() {
    let mut original = story();
    original.seek(4).unwrap();
    let path = std::env::temp_dir().join(format!("ecs-core-{}.replay", std::process::id()));
    original.save(&path).unwrap();
    let loaded: Recording = Timeline::load(&path, game(), play as Play).unwrap();
    std::fs::remove_file(&path).unwrap();
    let mut replay = open(&loaded.to_bytes().unwrap()).unwrap();
    assert_eq!((replay.present(), replay.steps()), (0, 30));
    for step in [12, 30, 0, 11, 10, 29] {
        replay.seek(step).unwrap();
        original.seek(step).unwrap();
        assert_eq!(replay.world().difference(original.world()), None);
    }
    let missing = Timeline::<_, Input, Play>::load(&path, game(), play).unwrap_err();
    assert!(missing.to_string().contains(".replay: the replay could not be read"));
}

#[test]
fn a_replay_in_format_1_still_plays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/integration/timeline/format_1.replay");
    let mut replay: Recording = Timeline::load(path, game(), play as Play).unwrap();
    replay.seek(30).unwrap();
    assert_eq!(replay.world().difference(story().world()), None);
}

#[test]
fn a_divergence_names_its_step_and_a_fixed_game_can_play_on() {
    let changed = |game: &mut Game, input: &Input| {
        play(game, &input.map(|(target, amount)| (target, amount.max(4))));
    };
    let mut replay = Timeline::from_bytes(story().to_bytes().unwrap(), game(), changed).unwrap();
    for _ in 0..2 {
        let error = replay.seek(30).unwrap_err().to_string();
        assert!(error.starts_with("the replay diverges at step 22; the game's code"), "{error}");
        assert_eq!((replay.present(), replay.world().ticks()), (22, 22));
    }
    assert!(replay.advance().is_err());
    replay.seek(21).unwrap();
    replay.forget_checksums();
    replay.seek(30).unwrap();
    assert_eq!(replay.world().query::<&Health>().next().unwrap().now, 4);

    let mut hasty = story();
    hasty.set_patience(Duration::ZERO);
    let mut replay = Timeline::from_bytes(hasty.to_bytes().unwrap(), game(), changed).unwrap();
    let Err(TimelineError::Diverged { step, agreed, .. }) = replay.seek(30) else { panic!() };
    assert!((11..22).contains(&agreed) && step >= 22);
}

#[test]
fn other_scripts_are_blamed() {
    let mut game = game();
    let viper = game.spawn_definition("viper", ()).unwrap();
    game.as_any_world_mut().send(Some(viper), "Stir", &data("{}")).unwrap();
    let mut timeline: Recording = Timeline::new(game.clone(), play);
    idle(&mut timeline, 2);
    game.load_definitions(Source::text("Brood.rhai", BROOD.replace('5', "7"))).unwrap();
    let mut replay = Timeline::from_bytes(timeline.to_bytes().unwrap(), game, play).unwrap();
    let expected =
        "the replay diverges at step 1; it was recorded with other definitions or scripts";
    assert_eq!(replay.seek(2).unwrap_err().to_string(), expected);
}

#[test]
fn a_cut_or_damaged_replay_is_refused() {
    let bytes = story().to_bytes().unwrap();
    for at in (0..bytes.len()).step_by(7) {
        let mut flipped = bytes.clone();
        flipped[at] ^= 0x10;
        for wrong in [&bytes[..at], &flipped] {
            let error =
                Timeline::<_, Input, Play>::from_bytes(wrong, Game::new(), play).unwrap_err();
            assert_eq!(error.kind(), SaveErrorKind::Damaged);
            assert!(error.to_string().starts_with("the replay is damaged: "));
        }
    }
}

#[test]
fn a_replay_with_a_mended_check_never_panics() {
    let (bytes, game) = (story().to_bytes().unwrap(), game());
    let sealed = |mut bytes: Vec<u8>| {
        let end = bytes.len() - 4;
        let check = crc32fast::hash(&bytes[..end]);
        bytes[end..].copy_from_slice(&check.to_le_bytes());
        Timeline::<_, Input, Play>::from_bytes(bytes, game.clone(), play)
    };
    let mut refused = 0;
    for at in (20..100).chain((100..640).step_by(5)) {
        let mut wrong = bytes.clone();
        wrong[at] = wrong[at].wrapping_add(0x41);
        refused += usize::from(!sealed(wrong).is_ok_and(|mut it| it.seek(it.steps()).is_ok()));
    }
    assert!(refused > 150, "{refused}");
    let mut newer = bytes;
    newer[8] = 2;
    assert_eq!(sealed(newer).unwrap_err().kind(), SaveErrorKind::Newer);
}

#[test]
fn what_is_foreign_is_refused() {
    #[world]
    #[derive(Clone, Serialize, Deserialize)]
    struct Other;

    let (bytes, save) = (story().to_bytes().unwrap(), game().to_bytes().unwrap());
    assert_eq!(open(&save).unwrap_err().to_string(), "this is a save, and not a replay");
    assert_eq!(open(b"dear diary").unwrap_err().to_string(), "this is not a replay");
    assert_eq!(game().load_bytes(&bytes).unwrap_err().kind(), SaveErrorKind::NotASave);

    let error =
        Timeline::from_bytes(&bytes, Other::new(), |_: &mut Other, _: &Input| ()).unwrap_err();
    assert_eq!(error.kind(), SaveErrorKind::UnknownType);
    assert!(error.to_string().starts_with("the start of the replay: "));
    let error = Timeline::from_bytes(&bytes, game(), |_: &mut Game, _: &String| ()).unwrap_err();
    assert!(error.to_string().starts_with("the replay's inputs are not those of this game: "));
}

#[test]
fn an_input_that_would_come_back_as_another_is_not_saved() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Vague {
        Wide(u64),
        Narrow(u8),
    }

    let mut timeline = Timeline::new(Game::new(), |_: &mut Game, _: &Vague| ());
    [Vague::Wide(1), Vague::Narrow(1)].into_iter().for_each(|input| timeline.step(input));
    let expected = "the inputs cannot be saved: that of step 2 comes back as another value";
    assert_eq!(timeline.to_bytes().unwrap_err().to_string(), expected);
}
