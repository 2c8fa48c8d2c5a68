//! The data of the Behaviors that are timed alone, and of their combinations.

use ecs_core::prelude::*;

use super::rules::{Point, confine};

#[attribute]
#[derive(Clone, Copy)]
pub struct Position(pub Point);

#[attribute]
pub struct Velocity(pub Point);

#[attribute]
pub struct Home(pub Point);

#[attribute]
pub struct Boost(pub f32);

#[attribute(guarded)]
#[derive(Clone)]
pub struct Level(pub f32);

impl Guard for Level {
    fn constrain(&mut self) {
        self.0 = confine(self.0);
    }
}

#[resource]
pub struct Wind(pub Point);

#[event]
pub struct Alarm;
