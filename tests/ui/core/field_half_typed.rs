use ecs_core::prelude::*;

#[attribute]
#[derive(Clone, serde::Serialize)]
struct Health {
    current: i32,
    max:
}

#[behavior(writes = Health)]
struct Heal;

impl Update for Heal {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.health.current = me.health.max;
    }
}

#[world(attributes = Health, schedule = Heal)]
struct Game;

fn main() {}
