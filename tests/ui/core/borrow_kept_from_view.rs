use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[system(reads = Position)]
struct Track(Vec<&'static Position>);

impl Update for Track {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        for (_, position) in join(&me.position) {
            self.0.push(position);
        }
    }
}

fn main() {}
