use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(reads = A, writes = Position)]
struct Follow<A: ecs_core::Attribute>(std::marker::PhantomData<A>);

impl<A: ecs_core::Attribute> Update for Follow<A> {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = (Position, Velocity), schedule = Follow<Position>)]
struct Game;

fn main() {}
