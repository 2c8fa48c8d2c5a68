use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone, PartialEq)]
struct Ammo(u32);

#[behavior(writes = Ammo)]
struct Reload;

impl Update for Reload {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.ammo.set(Ammo(6));
    }
}

fn main() {}
