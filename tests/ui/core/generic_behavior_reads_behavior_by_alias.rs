use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[behavior(reads = T)]
struct Watch<T: ecs_core::Component>(std::marker::PhantomData<T>);

impl<T: ecs_core::Component> Update for Watch<T> {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

type Spy = Watch<Chase>;

#[world(attributes = Position, schedule = (Chase, Spy))]
struct Game;

fn main() {}
