//! The rows in which entities gain an Attribute after they were spawned.

use ecs_core::prelude::*;

use super::motion::{Position, Rotation, Transform, Velocity};
use super::variants::checksum_four;
use super::variants::plain::four;
use crate::data::{HEAT, tenth};
use crate::harness::Case;

#[attribute]
struct Burning(f32);

#[behavior(reads = Burning, writes = Position)]
struct Burn;

impl Update for Burn {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0.y += me.burning.0 * cx.dt();
    }
}

#[world(attributes = (Position, Velocity, Rotation, Transform, Burning), schedule = Burn)]
struct Game;

fn populated(count: usize) -> (Game, Vec<Entity>) {
    let mut game = one_thread!(Game);
    let entities = game.spawn_batch((0..count).map(four)).into_iter().collect();
    (game, entities)
}

pub fn add_remove(count: usize) -> Case {
    let (mut game, entities) = populated(count);
    let run = move |removed: &mut u64| {
        for &entity in &entities {
            game.insert(entity, Burning(HEAT)).expect("the entity is alive");
        }
        *removed +=
            entities.iter().filter(|&&entity| game.remove::<Burning>(entity).is_ok()).count()
                as u64;
    };
    Case::new(0, run, |removed| *removed)
}

pub fn burning(count: usize) -> Case {
    let (mut game, entities) = populated(count);
    for entity in tenth(&entities) {
        game.insert(entity, (Burning(HEAT), Burn)).expect("the entity is alive");
    }
    Case::new(
        game,
        |game| {
            tick!(game);
        },
        |game| checksum_four!(game),
    )
}
