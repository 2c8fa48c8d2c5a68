use ecs_core::prelude::*;

#[event]
struct Hit;

#[attribute(on = Hit, posts = Hit)]
struct Link(Entity);

// ANCHOR: fix
impl On<Hit> for Link {
    fn on(&mut self, _: &Hit, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Hit);
    }
}
// ANCHOR_END: fix

fn main() {}
