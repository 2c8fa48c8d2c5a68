use ecs_core::prelude::*;

#[event]
struct Hit;

#[system(posts = Hit)]
struct Storm(Entity);

impl Update for Storm {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Hit);
    }
}

fn main() {}
