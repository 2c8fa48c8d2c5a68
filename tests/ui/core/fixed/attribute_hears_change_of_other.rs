use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone, PartialEq)]
struct Health(i32);

#[behavior(on = Changed<Health>)]
struct HealthBar;

impl On<Changed<Health>> for HealthBar {
    fn on(&mut self, _: &Changed<Health>, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
