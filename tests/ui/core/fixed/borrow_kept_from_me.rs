use ecs_core::prelude::*;

#[attribute]
struct Name(String);

// ANCHOR: fix
#[behavior(reads = Name)]
struct Remember(String);

impl Update for Remember {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 = me.name.0.clone();
    }
}
// ANCHOR_END: fix

fn main() {}
