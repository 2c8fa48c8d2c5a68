use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

#[system(reads = Score)]
struct Bonus;

impl Update for Bonus {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += 1;
    }
}

fn main() {}
