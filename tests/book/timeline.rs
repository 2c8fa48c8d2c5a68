use ecs_core::{prelude::*, timeline::*};
use serde::{Deserialize, Serialize};

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Health(i32);

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Ignite;

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Damage(i32);

#[behavior(on = Ignite, posts = Damage)]
#[derive(Clone, Serialize, Deserialize)]
struct Flammable;

impl On<Ignite> for Flammable {
    fn on(&mut self, _: &Ignite, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(2.0, Damage(4));
    }
}

#[behavior(writes = Health, on = Damage)]
#[derive(Clone, Serialize, Deserialize)]
struct Mortal;

impl On<Damage> for Mortal {
    fn on(&mut self, damage: &Damage, me: Me<Self>, _: &mut Cx<Self>) {
        me.health.0 -= damage.0;
    }
}

#[world(attributes = Health, events = (Ignite, Damage), schedule = (Flammable, Mortal))]
#[derive(Clone, Serialize, Deserialize)]
struct Game;

// ANCHOR: play
#[derive(Default, Serialize, Deserialize)]
struct Input {
    torches: Option<Entity>,
}

fn play(game: &mut Game, input: &Input) -> ecs_core::Result {
    if let Some(victim) = input.torches {
        game.send(victim, Ignite);
    }
    game.tick(1.0)
}
// ANCHOR_END: play

#[test]
fn a_burn_is_explained_and_replayed() -> Outcome {
    let mut game = Game::new();
    let goblin = game.spawn((Health(10), Flammable, Mortal));
    // ANCHOR: record
    let mut timeline = Timeline::new(game, play);
    timeline.step(Input { torches: Some(goblin) })?;
    for _ in 0..9 {
        timeline.step(Input::default())?;
    }
    // ANCHOR_END: record
    // ANCHOR: why
    println!("{}", timeline.why::<Health>(goblin)?);
    // ANCHOR_END: why
    crate::output::assert_printed("why");

    let report = std::env::temp_dir().join(format!("ecs-book-{}.replay", std::process::id()));
    timeline.save(&report)?;
    // ANCHOR: test
    let mut replay = Timeline::load(&report, Game::new(), play)?;
    replay.forget_checksums();
    replay.seek(replay.steps())?;
    assert!(replay.world().query::<&Health>().all(|health| health.0 > 0));
    // ANCHOR_END: test
    assert_eq!(replay.world().difference(timeline.world()), None);
    Ok(std::fs::remove_file(report)?)
}
