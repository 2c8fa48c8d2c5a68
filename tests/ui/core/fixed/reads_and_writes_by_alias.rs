use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

type Place = Velocity;

#[behavior(reads = Place, writes = Position)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += me.place.0;
    }
}

#[world(attributes = (Position, Velocity), schedule = Drift)]
struct Game;

fn main() {}
