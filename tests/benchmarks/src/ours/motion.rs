//! The Attributes and Behaviors of the iteration and pipeline rows. This file is compiled once for
//! each variant of those rows, with the `Vec3` of the module that includes it.

use ecs_core::prelude::*;

use super::Vec3;

#[attribute]
#[derive(Clone, Copy)]
pub struct Position(pub Vec3);

#[attribute]
#[derive(Clone, Copy)]
pub struct Velocity(pub Vec3);

#[attribute]
#[derive(Clone, Copy)]
pub struct Rotation(pub Vec3);

#[attribute]
#[derive(Clone, Copy)]
pub struct Transform(pub [f32; 16]);

#[attribute]
#[derive(Clone, Copy)]
pub struct Acceleration(pub Vec3);

#[attribute]
#[derive(Clone, Copy)]
pub struct Turn(pub Vec3);

#[attribute]
#[derive(Clone, Copy)]
pub struct Stamina(pub f32);

#[attribute]
#[derive(Clone, Copy)]
pub struct Age(pub f32);

#[behavior(writes = Velocity)]
#[derive(Clone)]
pub struct Gravity;

impl Update for Gravity {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0.y -= 9.8 * cx.dt();
    }
}

#[behavior(reads = Acceleration, writes = Velocity)]
#[derive(Clone)]
pub struct Accelerate;

impl Update for Accelerate {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 += me.acceleration.0 * cx.dt();
    }
}

#[behavior(writes = Velocity)]
#[derive(Clone)]
pub struct Drag;

impl Update for Drag {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.velocity.0 *= 1.0 - 0.1 * cx.dt();
    }
}

#[behavior(reads = Velocity, writes = Position)]
#[derive(Clone)]
pub struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}

#[behavior(writes = (Position, Velocity))]
#[derive(Clone)]
pub struct Bounce;

impl Update for Bounce {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        if me.position.0.y < 0.0 {
            me.position.0.y = -me.position.0.y;
            me.velocity.0.y = -me.velocity.0.y;
        }
    }
}

#[behavior(reads = Turn, writes = Rotation)]
#[derive(Clone)]
pub struct Spin;

impl Update for Spin {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.rotation.0 += me.turn.0 * cx.dt();
    }
}

#[behavior(writes = Stamina)]
#[derive(Clone)]
pub struct Regenerate;

impl Update for Regenerate {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.stamina.0 = (me.stamina.0 + 2.0 * cx.dt()).min(100.0);
    }
}

#[behavior(writes = Age)]
#[derive(Clone)]
pub struct GrowOld;

impl Update for GrowOld {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.age.0 += cx.dt();
    }
}
