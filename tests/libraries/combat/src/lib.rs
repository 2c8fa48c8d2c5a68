//! A library that hurts things. It needs a [`Position`], but leaves it to the game to list one.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]

// The dependency is renamed in `Cargo.toml`. This line saves a `crate = ecs` on every macro.
extern crate ecs as ecs_core;

use ecs::prelude::*;
use physics::Position;

/// What is left of an entity's life.
#[attribute(guarded, on = Damage, posts = Died)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health(pub i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 0 && self.0 == 0 {
            cx.post(Died);
        }
    }
}

impl On<Damage> for Health {
    fn on(&mut self, damage: &Damage, (): Me<Self>, _: &mut Cx<Self>) {
        self.0 -= damage.0;
    }
}

/// Takes this much health.
#[event]
#[derive(Clone)]
pub struct Damage(pub i32);

/// The entity's health ran out.
#[event]
#[derive(Clone, Debug, PartialEq)]
pub struct Died;

/// Hurts whatever is on the ground.
#[system(reads = (Position, Health), posts = Damage)]
#[derive(Clone)]
pub struct Lava;

impl Update for Lava {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        for (entity, (position, _)) in join((&me.position, &me.health)) {
            if position.0 == 0 {
                cx.send(entity, Damage(1));
            }
        }
    }
}

// ANCHOR: groups
/// Health, and the events around it.
#[group(attributes = Health, events = Damage, outputs = Died)]
pub struct Vitals;

/// All of this library.
#[group(needs = Position, schedule = (..Vitals, Lava))]
pub struct Combat;
// ANCHOR_END: groups
