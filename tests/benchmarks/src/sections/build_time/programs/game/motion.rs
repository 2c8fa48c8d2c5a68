use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

impl Position {
    pub fn distance(&self, other: &Self) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

#[attribute]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Velocity {
    pub x: f32,
    pub y: f32,
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Point,
    Circle { radius: f32 },
    Box { width: f32, height: f32 },
}

#[attribute]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sprite {
    pub sheet: String,
    pub frame: u16,
    pub tint: Option<[u8; 4]>,
}

#[resource]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    pub drag: f32,
    pub doors: Vec<(f32, f32)>,
}

#[behavior(reads = Level, writes = (Position, Velocity))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.x += me.velocity.x * cx.dt();
        me.position.y += me.velocity.y * cx.dt();
        me.velocity.x *= 1.0 - me.level.drag;
        me.velocity.y *= 1.0 - me.level.drag;
    }
}

#[behavior(reads = Velocity, writes = Sprite)]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Animate {
    pub walked: f32,
}

impl Update for Animate {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.walked += me.velocity.x.hypot(me.velocity.y) * cx.dt();
        me.sprite.frame = self.walked as u16 % 8;
    }
}
