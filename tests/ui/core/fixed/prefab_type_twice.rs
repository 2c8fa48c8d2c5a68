use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[prefab]
struct Bullet {
    position: Position,
}

// ANCHOR: fix
#[prefab]
struct Rocket {
    bullet: Bullet,
    velocity: Velocity,
}
// ANCHOR_END: fix

fn main() {}
