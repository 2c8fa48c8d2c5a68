use ecs_core::prelude::*;

#[event]
struct Hit;

#[system(on = Hit)]
struct Log(Vec<Entity>);

impl On<Hit> for Log {
    fn on(&mut self, _: &Hit, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.push(cx.entity());
    }
}

fn main() {}
