//! A library that moves things. It owns [`Position`], which other libraries share.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

use ecs_core::prelude::*;

/// How high an entity is.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position(pub i32);

/// How far an entity rises each tick.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Velocity(pub i32);

/// How much speed a falling entity gains each tick.
#[resource]
#[derive(Clone, Default)]
pub struct Gravity(pub i32);

/// The entity hit the ground, at this speed.
#[event]
#[derive(Clone, Debug, PartialEq)]
pub struct Landed(pub i32);

/// Pulls an entity down.
#[behavior(reads = Gravity, writes = Velocity)]
#[derive(Clone)]
pub struct Fall;

impl Update for Fall {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.velocity.0 -= me.gravity.0;
    }
}

/// Moves an entity.
#[behavior(reads = Velocity, writes = Position)]
#[derive(Clone)]
pub struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += me.velocity.0;
    }
}

/// Keeps every entity above the ground.
#[system(writes = Position, posts = Landed)]
#[derive(Clone)]
pub struct Ground;

impl Update for Ground {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (entity, position) in join(&mut me.position) {
            if position.0 < 0 {
                cx.send(entity, Landed(-position.0));
                position.0 = 0;
            }
        }
    }
}

/// Something that falls.
#[prefab]
pub struct Body(Position, Velocity, Fall, Movement);

impl Body {
    /// A body at rest.
    #[must_use]
    pub fn at(height: i32) -> Self {
        Self(Position(height), Velocity(0), Fall, Movement)
    }
}

// ANCHOR: groups
/// The part that a game without motion still needs.
#[group(attributes = Position)]
pub struct Space;

/// All of this library. `Ground` runs both before and after the motion.
#[group(
    attributes = Velocity,
    resources = Gravity,
    events = Landed,
    schedule = (..Space, Ground, Fall, Movement, Ground),
)]
pub struct Physics;
// ANCHOR_END: groups
