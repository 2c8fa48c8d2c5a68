use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[system(reads = Position)]
struct Wind;

impl Update for Wind {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        for (_, position) in join(&mut me.position) {
            position.0 += 1.0;
        }
    }
}

fn main() {}
