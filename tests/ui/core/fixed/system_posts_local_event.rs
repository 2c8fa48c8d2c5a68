use ecs_core::prelude::*;

#[event]
struct Hit;

#[system(posts = Hit)]
struct Storm(Entity);

// ANCHOR: fix
impl Update for Storm {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(self.0, Hit);
    }
}
// ANCHOR_END: fix

fn main() {}
