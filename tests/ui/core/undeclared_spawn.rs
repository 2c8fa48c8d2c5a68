use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab]
struct Bullet {
    position: Position,
}

#[behavior]
struct Gun;

impl Update for Gun {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn(Bullet { position: Position(0.0) });
    }
}

fn main() {}
