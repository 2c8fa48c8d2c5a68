use ecs_core::prelude::*;

#[attribute(guarded)]
#[derive(Clone)]
struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }
}

#[behavior(writes = Health)]
struct Poison;

impl Update for Poison {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.health.value.0 = -1;
    }
}

fn main() {}
