use ecs_core::prelude::*;

#[event]
struct Hit;

#[system(on = Hit)]
struct Log(Vec<Entity>);

// ANCHOR: fix
impl On<Hit> for Log {
    fn on(&mut self, _: &Hit, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.extend(cx.target());
    }
}
// ANCHOR_END: fix

fn main() {}
