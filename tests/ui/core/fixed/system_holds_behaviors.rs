use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[system]
struct Director {
    hunters: Vec<Entity>,
}

fn main() {}
