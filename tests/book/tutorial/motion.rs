use ecs_core::prelude::*;

/// A place on the screen, in characters from the top left.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

/// Characters per second.
#[attribute]
pub struct Velocity {
    pub x: f32,
    pub y: f32,
}

#[behavior(reads = Velocity, writes = Position)]
pub struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.x += me.velocity.x * cx.dt();
        me.position.y += me.velocity.y * cx.dt();
    }
}
