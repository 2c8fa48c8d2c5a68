use super::*;
use ecs_core::{Migrate, Migration};

mod old {
    use super::super::data;
    use super::*;

    data! {
        #[relation(many)] pub struct Grudge(pub u8);
        #[relation] pub struct Likes;
        #[attribute] pub struct Aim(pub Entity);
        #[attribute(name = "Job")] pub struct Job;
        #[attribute] pub struct Load(pub u32);
        #[event(game)] pub struct Gong(pub u32);
        #[prefab(state = Job)] pub struct Working(pub Job, pub Load);
    }

    #[world(attributes = (Aim, Job, Load), relations = (Grudge, Likes), events = Gong)]
    #[derive(Serialize)]
    pub struct Old;
}

#[world(attributes = (Task, Cargo), relations = (Targets, Threat), outputs = Chime)]
#[derive(Serialize, Deserialize)]
struct New;

impl Migrate for New {
    const VERSION: u32 = 1;

    fn migrate(save: &mut Migration<Self>) {
        if save.version() < 1 {
            save.convert("Grudge", |old: u8| Threat(old.into()));
            save.drop("Likes");
            save.take("Aim", |game, entity, aim: Entity| Ok(game.link(entity, aim, Targets)?));
            save.convert("Job", |()| Task::Haul);
            save.rename::<Cargo>("Load");
            save.rename::<Chime>("Gong");
        }
    }
}

#[test]
fn links_states_and_repeating_timers_follow_their_types() {
    let mut old = old::Old::new();
    let (a, b) = (old.spawn(old::Working(old::Job, old::Load(3))), old.spawn(()));
    old.insert(b, old::Aim(a)).unwrap();
    old.link(a, b, old::Grudge(4)).unwrap();
    old.link(a, b, old::Likes).unwrap();
    old.set_enabled(b, false).unwrap();
    old.post_every(1.0, old::Gong(2));
    old.flush().unwrap();
    for save in [old.to_bytes().unwrap(), old.to_text().unwrap().into_bytes()] {
        let mut new = New::new();
        new.load_bytes(save).unwrap();
        assert_eq!(new.targets(a).collect::<Vec<_>>(), [(b, &Threat(4.0))]);
        assert_eq!((new.linked::<Targets>(b), new.is_enabled(b)), (Some(a), false));
        new.tick(3.0).unwrap();
        assert_eq!((new.drain::<Chime>().count(), new.get(a)), (3, Some(&Cargo(3))));
        new.insert(a, Idling(Task::Idle)).unwrap();
        assert_eq!(new.get::<Cargo>(a), None);
    }

    old.insert(b, old::Aim(b)).unwrap();
    let error = New::new().load_bytes(old.to_bytes().unwrap()).unwrap_err();
    assert_eq!(error.kind(), ecs_core::SaveErrorKind::Migration);
}

#[test]
fn links_that_break_their_relations_rules_are_refused() {
    let mut game = Game::new();
    let [a, b, c] = [(); 3].map(|()| game.spawn(()));
    game.link(a, b, StoredIn).unwrap();
    game.link(b, c, StoredIn).unwrap();
    let text: String = game.to_text().unwrap().split_whitespace().collect();
    let second = r#"("1v1","2v1","#;
    assert!(text.contains(second), "{text}");
    for (ends, problem) in [
        (r#"("1v1","0v1","#, "closes a cycle"),
        (r#"("1v1","1v1","#, "closes a cycle"),
        (r#"("0v1","2v1","#, "more links than the relation allows"),
        (r#"("1v1","9v1","#, "its target is not alive"),
        (r#"("9v1","2v1","#, "the entity is not alive"),
    ] {
        let error = game.load_bytes(text.replace(second, ends)).unwrap_err().to_string();
        assert!(error.contains("`StoredIn`") && error.contains(problem), "{error}");
    }
    assert_eq!(game.linked::<StoredIn>(b), Some(c));
}
