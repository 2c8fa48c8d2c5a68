use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute(watched)]
#[derive(Clone, PartialEq)]
struct Health(i32);
// ANCHOR_END: fix

#[behavior(on = Changed<Health>)]
struct Wince;

impl On<Changed<Health>> for Wince {
    fn on(&mut self, _: &Changed<Health>, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
