use ecs_core::{host::*, prelude::*};
use std::collections::BTreeMap;

#[attribute]
#[derive(Clone, PartialEq)]
struct Position(f32);

#[resource]
#[derive(Default)]
struct Input(f32);

#[event(game)]
struct Sound(&'static str);

#[behavior(reads = Input, writes = Position, posts = Sound)]
struct Walk;

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.input.0 * cx.dt();
        cx.post(Sound("step"));
    }
}

/// Stands for the other engine.
#[derive(Default)]
struct Engine {
    stick: f32,
    sounds: Vec<&'static str>,
    sprites: BTreeMap<Entity, f32>,
}

// ANCHOR: frame
#[world(attributes = Position, resources = Input, outputs = Sound, schedule = Walk)]
struct Game;

const STEP: f32 = 1.0 / 64.0;

struct Simulation {
    game: Game,
    mirror: Mirror<Position>,
    /// Real time that has not been simulated yet.
    lag: f32,
}

impl Simulation {
    /// The engine calls this once a frame.
    fn frame(&mut self, engine: &mut Engine, elapsed: f32) -> ecs_core::Result {
        self.game.resource_mut::<Input>().0 = engine.stick;

        // After a long stall, lose the time rather than fall further behind.
        self.lag = (self.lag + elapsed).min(0.25);
        while self.lag >= STEP {
            self.lag -= STEP;
            self.game.tick(STEP)?;
        }

        engine.sounds.extend(self.game.drain::<Sound>().map(|(_, sound)| sound.0));
        for change in self.mirror.sync(&self.game) {
            match change {
                Change::Left { entity, .. } => engine.sprites.remove(&entity),
                Change::Entered { entity, now, .. } | Change::Changed { entity, now, .. } => {
                    engine.sprites.insert(entity, now.0)
                }
            };
        }
        Ok(())
    }
}
// ANCHOR_END: frame

#[test]
fn frames_of_any_length_give_whole_ticks() {
    fn send_and_sync(_: &(impl Send + Sync + 'static)) {}

    let mut simulation = Simulation { game: Game::new(), mirror: Mirror::new(), lag: 0.0 };
    send_and_sync(&simulation);
    let hero = simulation.game.spawn((Position(0.0), Walk));
    let mut engine = Engine { stick: 64.0, ..Engine::default() };
    for elapsed in [0.5 * STEP, 2.0 * STEP, 0.5 * STEP, 60.0] {
        simulation.frame(&mut engine, elapsed).unwrap();
    }
    assert_eq!((engine.sprites[&hero], engine.sounds.len()), (19.0, 19));

    simulation.game.despawn(hero);
    simulation.frame(&mut engine, 0.0).unwrap();
    assert!(engine.sprites.is_empty());
}
