use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[event]
struct Hit;

#[behavior(posts = E)]
struct Repeat<E>(std::marker::PhantomData<E>);

impl<E: 'static> Update for Repeat<E> {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Position, events = Hit, schedule = Repeat<Hit>)]
struct Game;

fn main() {}
