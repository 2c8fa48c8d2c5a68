use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

#[prefab(requires = Position)]
struct Adrift(Drift);

#[behavior(spawns = Adrift)]
struct Current;

// ANCHOR: fix
impl Update for Current {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply(cx.entity(), Adrift(Drift));
    }
}
// ANCHOR_END: fix

fn main() {}
