use super::motion::Position;
use super::screen::WIDTH;
use ecs_core::prelude::*;

/// Where the player is steering: -1 is left, 1 is right.
#[resource]
#[derive(Default)]
pub struct Stick(pub f32);

#[behavior(reads = Stick, writes = Position)]
pub struct Pilot {
    pub speed: f32,
}

impl Update for Pilot {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let x = me.position.x + me.stick.0 * self.speed * cx.dt();
        me.position.x = x.clamp(0.5, WIDTH - 0.5);
    }
}
