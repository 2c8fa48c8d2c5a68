use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

#[prefab(requires = Position)]
struct Adrift(Drift);

#[behavior(spawns = Adrift)]
struct Current;

impl Update for Current {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn(Adrift(Drift));
    }
}

fn main() {}
