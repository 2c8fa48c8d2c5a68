//! Where things are, and how they move.

use crate::prelude::*;

/// Half the size of the field, whose centre is the origin. `y` points down.
pub const FIELD: Vec2 = vec2(770.0, 385.0);

/// The centre of an entity.
#[attribute(spatial)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec2);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        self.0.extend(0.0).into()
    }
}

/// Distance per second.
#[attribute]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// The size of an entity. Everything is a circle.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Radius(pub f32);

/// The direction in which an entity looks and shoots, of length 1.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Facing(pub Vec2);

/// Where an entity wants to go. A length of 1 asks for its usual speed.
///
/// Keys and minds only write this, so any of them can drive any body.
#[attribute]
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Heading(pub Vec2);

// ANCHOR: movement
/// Moves an entity by its velocity.
#[behavior(reads = Velocity, writes = Position)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}
// ANCHOR_END: movement

/// Eases the velocity towards the heading, or towards rest if there is none.
#[behavior(reads = Option<Heading>, writes = Velocity)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Steer {
    #[serde(default)]
    speed: f32,
    /// How quickly it responds, per second.
    grip: f32,
}

impl Update for Steer {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let wanted = me.heading.map_or(Vec2::ZERO, |heading| heading.0 * self.speed);
        me.velocity.0 = me.velocity.0.lerp(wanted, (self.grip * cx.dt()).min(1.0));
    }
}

/// Keeps an entity on the field.
#[behavior(reads = Radius, writes = Position)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Confine;

impl Update for Confine {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        let limit = (FIELD - me.radius.0).max(Vec2::ONE);
        me.position.0 = me.position.0.clamp(-limit, limit);
    }
}

/// A random point within `half` of the origin on each axis.
pub fn scatter(random: &mut ecs_core::Random, half: Vec2) -> Vec2 {
    vec2(random.range(-1.0..1.0), random.range(-1.0..1.0)) * half
}

/// `direction`, bent to the right by `slope`. Unlike `sin` and `cos`, this gives the same bits on
/// every platform.
pub fn veer(direction: Vec2, slope: f32) -> Vec2 {
    (direction + direction.perp() * slope).normalize_or_zero()
}
