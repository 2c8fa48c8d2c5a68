//! rapier2d inside a world, where snapshots and saves include it.

use ecs_core::{lifecycle::*, prelude::*};
use rapier2d::prelude as rapier;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub f32, pub f32);

// ANCHOR: state
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Body {
    Ball { radius: f32 },
    Floor { width: f32 },
}

#[resource]
#[derive(Default, Serialize, Deserialize)]
pub struct Physics {
    pub world: rapier::PhysicsWorld,
    pub bodies: BTreeMap<Entity, rapier::RigidBodyHandle>,
}

/// It copies what rapier saves. The rest is room to work in.
impl Clone for Physics {
    fn clone(&self) -> Self {
        let from = &self.world;
        let world = rapier::PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            impulse_joints: from.impulse_joints.clone(),
            multibody_joints: from.multibody_joints.clone(),
            soft_bodies: from.soft_bodies.clone(),
            ..Default::default()
        };
        Self { world, bodies: self.bodies.clone() }
    }
}
// ANCHOR_END: state

// ANCHOR: system
#[system(reads = Body, writes = (Position, Physics), on = (Added<Body>, Removing<Body>))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Simulate;

impl On<Added<Body>> for Simulate {
    fn on(&mut self, _: &Added<Body>, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(entity) = cx.target() else { return };
        let (Some(body), Some(at)) = (me.body.get(entity), me.position.get(entity)) else { return };
        let (body, collider) = match *body {
            Body::Ball { radius } => {
                (rapier::RigidBodyBuilder::dynamic(), rapier::ColliderBuilder::ball(radius))
            }
            Body::Floor { width } => (
                rapier::RigidBodyBuilder::fixed(),
                rapier::ColliderBuilder::cuboid(width / 2.0, 0.5),
            ),
        };
        let (handle, _) = me.physics.world.insert(body.translation([at.0, at.1].into()), collider);
        me.physics.bodies.insert(entity, handle);
    }
}

impl On<Removing<Body>> for Simulate {
    fn on(&mut self, _: &Removing<Body>, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(handle) = cx.target().and_then(|entity| me.physics.bodies.remove(&entity)) {
            me.physics.world.remove_body(handle);
        }
    }
}

impl Update for Simulate {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.physics.world.integration_parameters.dt = cx.dt();
        me.physics.world.step();
        for (&entity, &handle) in &me.physics.bodies {
            let at = me.physics.world.bodies[handle].translation();
            if let Some(position) = me.position.get_mut(entity) {
                *position = Position(at.x, at.y);
            }
        }
    }
}

#[world(attributes = (Position, Body), resources = Physics, schedule = Simulate)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Game;
// ANCHOR_END: system

#[cfg(test)]
mod tests {
    use super::*;

    /// Balls rain into a heap, and the oldest are taken away.
    fn play(game: &mut Game, ticks: u64) {
        for _ in 0..ticks {
            let tick = game.ticks();
            if tick.is_multiple_of(6) {
                game.spawn((Position((tick % 7) as f32 * 0.1, 3.0), Body::Ball { radius: 0.4 }));
            }
            if tick % 25 == 24 {
                let (ball, _) = game.query::<(Entity, &Body)>().nth(2).unwrap();
                game.despawn(ball);
            }
            game.tick(1.0 / 60.0).unwrap();
        }
    }

    fn with_floor() -> Game {
        let mut game = Game::new();
        game.spawn((Position(0.0, -0.5), Body::Floor { width: 60.0 }));
        game
    }

    #[test]
    fn bodies_come_and_go_with_their_attribute() {
        let mut game = with_floor();
        let ball = game.spawn((Position(0.0, 3.0), Body::Ball { radius: 0.4 }));
        (0..120).for_each(|_| game.tick(1.0 / 60.0).unwrap());
        assert!((game.get::<Position>(ball).unwrap().1 - 0.4).abs() < 0.01);
        game.remove::<Body>(ball).unwrap();
        assert_eq!(game.resource::<Physics>().world.bodies.len(), 1);
    }

    #[test]
    fn a_snapshot_and_a_save_go_on_to_equal_checksums() {
        let mut game = with_floor();
        play(&mut game, 150);
        let mut copies = [game.clone(), Game::new(), Game::new()];
        copies[1].load_bytes(game.to_bytes().unwrap()).unwrap();
        copies[2].load_bytes(game.to_text().unwrap()).unwrap();
        let at_the_copy = game.checksum();
        play(&mut game, 150);
        assert_ne!(game.checksum(), at_the_copy);
        assert_eq!(game.resource::<Physics>().world.bodies.len(), game.len());
        for mut copy in copies {
            play(&mut copy, 150);
            assert_eq!(copy.difference(&game).map(|it| it.to_string()), None);
            assert_eq!(copy.checksum(), game.checksum());
        }
    }
}
