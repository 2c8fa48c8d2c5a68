use super::motion::Position;
use super::prefabs::{Meteor, Missile};
use super::screen::{HEIGHT, WIDTH};
use ecs_core::prelude::*;

#[event(game)]
pub struct Fire;

#[behavior(reads = Position, on = Fire, spawns = Missile)]
#[derive(Default)]
pub struct Gun {
    ready_at: f64,
}

impl On<Fire> for Gun {
    fn on(&mut self, _: &Fire, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.time() >= self.ready_at {
            self.ready_at = cx.time() + 0.3;
            cx.spawn(Missile::bullet(*me.position));
        }
    }
}

/// Drops meteors, more of them as time goes on.
#[system(spawns = Meteor)]
pub struct Shower;

impl Update for Shower {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        let chance = (3.0 + cx.time() as f32 / 5.0) * cx.dt();
        if cx.rng().chance(chance) {
            let (x, speed) = (cx.rng().range(0.0..WIDTH), cx.rng().range(2.0..6.0));
            cx.spawn(Meteor::new(x, speed));
        }
    }
}

/// Despawns its entity once it is off the screen.
#[behavior(reads = Position, despawns)]
pub struct Expire;

impl Update for Expire {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if !(0.0..HEIGHT).contains(&me.position.y) {
            cx.despawn(cx.entity());
        }
    }
}
